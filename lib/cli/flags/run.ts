/** The arguments of the commands for experiments: `run`, `reproduce`, `playground` and `lab`. */
import type { Command } from "npm:commander@15.1.0";
import { choice, collect, numberFrom, scale } from "./common.ts";

export function addRun(program: Command): void {
  program.command("run")
    .description("train an experiment's missing runs, and print its table as CSV")
    .argument("<experiment>", "one of ours, such as pretraining_comparison, or your own FILE.ts")
    .argument("[sbatch...]", "after --: your own options for sbatch")
    // A user's file may have a scale of its own.
    .addOption(scale().default(undefined))
    .option(
      "--only <pattern...>",
      "these alone: rows, patterns such as 'bert-*', or a paper's table-1",
    )
    .option("--seeds <n>", "give every row so many seeds", numberFrom(1, true))
    .option(
      "--real <name=path>",
      "the real elmo or fasttext, for its stand-in; repeatable",
      collect,
    )
    .addOption(
      choice("--on <where>", "slurm submits the runs, and shows their state", "local", "slurm")
        .default("local"),
    )
    .option("--jobs <n>", "how many runs at once", numberFrom(1, true))
    .option("--dry-run", "list the runs, their cost or state, and what they lack; start nothing")
    .action(async (name, sbatch, flags) => (await import("../run.ts")).run(name, sbatch, flags));
}

export function addNotebooks(program: Command): void {
  program.command("reproduce")
    .description("execute notebooks from the stored records, and export them as HTML")
    .argument(
      "[notebook...]",
      "such as 00_tour, or the path of your own; by default, all that are numbered",
    )
    .option("--save", "also store the new outputs in each notebook's own file")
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
