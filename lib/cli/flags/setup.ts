/** The arguments of the commands that prepare a machine: `kernel`, `doctor` and `data`. */
import type { Command } from "npm:commander@15.1.0";

export function addSetup(program: Command): void {
  program.command("kernel")
    .description("register the notebook kernel for your own Jupyter or VS Code")
    .option("--name <name>", "the kernel's name; parselab's notebooks ask for deno", "deno")
    .option("--force", "replace another kernel of that name")
    .action(async (flags) => (await import("../kernel.ts")).kernel(flags));

  program.command("doctor")
    .description("report the kernel, library and device, and check each op against its equation")
    .action(async () => (await import("../doctor.ts")).doctor());
}

export function addData(program: Command): void {
  const data = program.command("data").description("list, fetch and export the catalogued corpora");
  data.command("list").description("show the catalogue, with licences")
    .action(async () => (await import("../data.ts")).list());
  data.command("get").description("fetch and verify a corpus, and print its folder")
    .argument("<id>")
    .action(async (id) => (await import("../data.ts")).get(id));
  data.command("mirror")
    .description("write archives for PARSELAB_MIRROR, to take to a machine with no internet")
    .argument("<folder>")
    .argument("[ids...]", "every open corpus, if none is named")
    .action(async (folder, ids) => (await import("../data.ts")).mirror(folder, ids));
  data.command("link").description("name the folder of a licensed corpus that you have")
    .argument("<id>", "ptb, ptb-sd, ctb5, conll09, or spmrl for all its languages")
    .argument("<folder>")
    .action(async (id, folder) => (await import("../data.ts")).link(id, folder));
  data.command("export").description("print one split, as the parsers see it").argument("<id>")
    .addArgument(program.createArgument("<split>").choices(["train", "dev", "test"]))
    .action(async (id, split) => (await import("../data.ts")).exportSplit(id, split));
}
