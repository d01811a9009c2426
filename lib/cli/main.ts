/** The command line. Each command loads only what it needs, so `score` never loads TensorFlow. */
import { Command, InvalidArgumentError, Option } from "npm:commander@15.1.0";
import { exitOnError } from "../support/errors.ts";

function numberFrom(least: number, whole: boolean): (text: string) => number {
  return (text) => {
    const value = text.trim() === "" ? NaN : Number(text);
    if (value >= least && (whole ? Number.isSafeInteger(value) : Number.isFinite(value))) {
      return value;
    }
    throw new InvalidArgumentError(
      `It must be a ${whole ? "whole " : ""}number, ${least} or more.`,
    );
  };
}

const choice = (flags: string, help: string, ...values: string[]): Option =>
  new Option(flags, help).choices(values);
const scale = (): Option =>
  choice("--scale <scale>", "model sizes and schedule", "smoke", "compact", "paper").default(
    "compact",
  );
const punct = (): Option =>
  choice(
    "--punct <rule>",
    "dependencies: skip punctuation, or keep it (default)",
    "tag",
    "form",
    "keep",
  );
const json = (): Option => new Option("--json", "print JSON");

const program = new Command("parselab")
  .description("Train, run and score constituency and dependency parsers.");

program.command("score")
  .description("score predicted trees against gold ones, in brackets or a CoNLL format")
  .argument("<gold>").argument("<predicted>", "a file, or - for standard input")
  .option("--params <rules>", "brackets: collins (default), spmrl, or an EVALB parameter file")
  .option(
    "--evalb",
    "brackets: remove words by each file's own tags, and drop mismatched sentences",
  )
  .addOption(punct())
  .option("--subtypes", "dependencies: count label subtypes, as in nmod:poss")
  .addOption(json())
  .action(async (gold, predicted, flags) =>
    (await import("./score.ts")).score(gold, predicted, flags)
  );

program.command("parse")
  .description("print a bracketed tree a line, or CoNLL-U")
  .argument("<model>", "a model folder, en-constituency or en-dependency")
  .argument("[file]", "plain or gzipped; standard input by default", "-")
  .addOption(choice(
    "--input <format>",
    "tokens is a sentence a line, split at spaces (default: by the file's ending, else text)",
    ...["text", "tokens", "conllu", "brackets"],
  ))
  .option("--language <code>", "such as en or fr: which of a joint model's, and how text is split")
  .option("--k-best <k>", "print each sentence's k best trees", numberFrom(1, true))
  .addOption(
    new Option("--confidence", "give each phrase (as JSON) or arc its probability").conflicts(
      "kBest",
    ),
  )
  .option("--json", "print a JSON object a line")
  .action(async (model, file, flags) => (await import("./parse.ts")).parse(model, file, flags));

function trainingCommand(name: string): Command {
  return program.command(name)
    .requiredOption("--out <folder>", "where the model and its record go")
    .addOption(scale())
    .option("--steps <n>", "train for this many updates", numberFrom(1, true))
    .addOption(
      new Option("--minutes <m>", "train for this long, evaluation and tagging apart")
        .argParser(numberFrom(0.001, false)).conflicts("steps"),
    )
    .option("--licence <text>", "of your own data, for the model to carry")
    .option("--credit <text>", "who made your own data")
    .option("--seed <n>", "the random seed", numberFrom(0, true), 1)
    .option(
      "--set <path=value>",
      "change any setting of the run's spec, as in training.learningRate=0.001; repeatable",
      (item: string, items: string[] = []) => [...items, item],
    )
    .addOption(json());
}

trainingCommand("train")
  .description("train a parser; after an interrupt or a kill, the same command goes on")
  .addArgument(program.createArgument("<task>").choices(["constituency", "dependency"]))
  .addOption(
    new Option("--corpus <id>", "see `data list`; several joined by + train one joint model")
      .conflicts(["train", "dev", "test"]),
  )
  .option("--train <file>", "your own training trees")
  .option("--dev <file>", "your own dev trees, which pick the best model")
  .option("--test <file>", "your own test trees, scored once at the end")
  .option(
    "--words <spec>",
    "characters, table, glove[:FILE], vectors:FILE, elmo[:FOLDER], word-order[:FOLDER] or bert:NAME, joined by +",
  )
  .addOption(choice("--params <rules>", "brackets: the scoring rules", "collins", "spmrl"))
  .addOption(punct())
  .addOption(
    choice("--decoder <name>", "dependencies (default: eisner)", "eisner", "spanning-tree"),
  )
  .option("--no-tags", "dependencies: train no tagger, and read no tags")
  .action(async (task, flags) => (await import("./train.ts")).trainCommand(task, flags));

trainingCommand("pretrain")
  .description(
    "train an ELMo or a word-ordering model on unlabelled text, for --words; it resumes likewise",
  )
  .addArgument(program.createArgument("<model>").choices(["language-model", "word-order"]))
  .argument("<text...>", "files of one sentence a line, split at spaces; plain or gzipped")
  .action(async (task, text, flags) =>
    (await import("./pretrain.ts")).pretrainCommand(task, text, flags)
  );

program.command("order")
  .description("put each line's words in their likeliest order")
  .argument("<model>", "a word-ordering model's folder, or en-word-order")
  .argument("[file]", "a bag a line, split at spaces; standard input by default", "-")
  .option("--beam <n>", "the orders kept at each step (default: 8)", numberFrom(1, true))
  .option("--json", "print each line's whole beam as a JSON object")
  .action(async (model, file, flags) => (await import("./order.ts")).order(model, file, flags));

program.command("calibrate")
  .description("fit a model's confidences to other dev trees than those that it was trained with")
  .argument("<model>", "a model folder, which is updated")
  .addOption(new Option("--corpus <id>", "see `data list`").conflicts(["dev", "test"]))
  .option("--dev <file>", "your own trees, which choose the temperature")
  .option("--test <file>", "your own trees, on which it is checked")
  .option("--language <code>", "which of a joint model's (default: that of --corpus)")
  .addOption(json())
  .action(async (model, flags) => (await import("./calibrate.ts")).calibrateCommand(model, flags));

const data = program.command("data").description("list, fetch and export the catalogued corpora");
data.command("list").description("show the catalogue, with licences")
  .action(async () => (await import("./data.ts")).list());
data.command("get").description("fetch and verify a corpus, and print its folder").argument("<id>")
  .action(async (id) => (await import("./data.ts")).get(id));
data.command("link").description("name the folder of a licensed corpus that you have")
  .argument("<id>", "ptb, ptb-sd, ctb5, conll09, or spmrl for all its languages").argument(
    "<folder>",
  )
  .action(async (id, folder) => (await import("./data.ts")).link(id, folder));
data.command("export").description("print one split, as the parsers see it").argument("<id>")
  .addArgument(program.createArgument("<split>").choices(["train", "dev", "test"]))
  .action(async (id, split) => (await import("./data.ts")).exportSplit(id, split));

program.command("run")
  .description("train an experiment's missing runs, and print its table as CSV")
  .argument("<experiment>", "baselines, or a notebook's, such as pretraining_comparison")
  .argument("[sbatch...]", "after --: your own options for sbatch")
  .addOption(scale())
  .option("--only <row>", "train this row alone")
  .addOption(
    choice("--on <where>", "slurm submits the runs, and shows their state", "local", "slurm")
      .default("local"),
  )
  .option("--jobs <n>", "how many runs at once", numberFrom(1, true))
  .option("--dry-run", "list the runs, their cost or state, and what they lack; start nothing")
  .action(async (name, sbatch, flags) => (await import("./run.ts")).run(name, sbatch, flags));

program.command("reproduce")
  .description("execute notebooks from the stored records, and export them as HTML")
  .argument("[notebook...]", "such as 00_tour; all by default")
  .option("--retrain", "train the runs here first, whatever records there are")
  .option("--only <row>", "retrain this row alone")
  .addOption(scale())
  .action(async (names, flags) => (await import("./notebooks.ts")).reproduce(names, flags));

program.command("lab")
  .description("open the notebooks in JupyterLab; other arguments go to JupyterLab")
  .argument("[arguments...]").allowUnknownOption()
  .action(async (args) => (await import("./notebooks.ts")).lab(args));

program.command("kernel")
  .description("register the notebook kernel for your own Jupyter or VS Code")
  .option("--name <name>", "the kernel's name; parselab's notebooks ask for deno", "deno")
  .option("--force", "replace another kernel of that name")
  .action(async (flags) => (await import("./kernel.ts")).kernel(flags));

program.command("doctor")
  .description("report the kernel, library and device, and check each op against its equation")
  .action(async () => (await import("./doctor.ts")).doctor());

await exitOnError(() => program.parseAsync(Deno.args, { from: "user" }));
