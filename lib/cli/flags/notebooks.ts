/** The arguments of `reproduce`, `playground` and `lab`. */
import type { Command } from "npm:commander@15.1.0";
import { scale } from "./common.ts";

export function addNotebooks(program: Command): void {
  program.command("reproduce")
    .description("execute notebooks from the stored records, and export them as HTML")
    .argument("[notebook...]", "such as 00_tour; by default, all that are numbered")
    .option("--retrain", "train the runs here first, whatever records there are")
    .option("--only <row>", "retrain this row alone")
    .addOption(scale())
    .action(async (names, flags) => (await import("../notebooks.ts")).reproduce(names, flags));

  program.command("playground")
    .description("write a web page that parses with no server, and an ES module for your own")
    .action(async () => (await import("../notebooks.ts")).playground());

  program.command("lab")
    .description("open the notebooks in JupyterLab; other arguments go to JupyterLab")
    .argument("[arguments...]").allowUnknownOption()
    .action(async (args) => (await import("../notebooks.ts")).lab(args));
}
