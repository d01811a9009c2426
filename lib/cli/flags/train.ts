/** The arguments of `train`, `pretrain` and `calibrate`. */
import { type Command, Option } from "npm:commander@15.1.0";
import { INPUT_FORMATS } from "../../treebank/formats.ts";
import { choice, collect, json, numberFrom, punct, scale } from "./common.ts";

const conventions = (): Option =>
  new Option(
    "--conventions <name>",
    "brackets: how your files are cleaned: penn-historical, a catalogued corpus's id, or a JSON file",
  );

const TEXT = "files that `parse` reads, or of one tokenised sentence a line; plain or gzipped";
const input = (): Option =>
  choice(
    "--input <format>",
    "the text's, as for `parse` (default: by each file's ending or its first lines)",
    ...INPUT_FORMATS,
  );
const field = (): Option =>
  new Option("--field <name>", "the field of jsonl or csv that holds the text (default: text)");

function trainingCommand(program: Command, name: string): Command {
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
      collect,
    )
    .addOption(json());
}

/** A command that trains a parser. */
function parserCommand(program: Command, name: string): Command {
  return trainingCommand(program, name)
    .addOption(
      new Option(
        "--corpus <id>",
        "see `data list`; several joined by + train a joint model, and by commas are pooled",
      )
        .conflicts(["train", "dev", "test"]),
    )
    .option("--train <path>", "your own training trees: a file or a folder; repeatable", collect)
    .option("--dev <path>", "your own dev trees, which pick the best model; likewise", collect)
    .option("--test <path>", "your own test trees, scored once at the end; likewise", collect)
    .addOption(conventions())
    .option("--function-tags", "brackets: keep function tags, as in NP-SBJ")
    .option(
      "--words <spec>",
      "characters, table, glove[:FILE], vectors:FILE, elmo[:FOLDER], word-order[:FOLDER] or bert:NAME, joined by +",
    )
    .option(
      "--adapters <rank>",
      "with bert:NAME: train low-rank adapters alone",
      numberFrom(1, true),
    )
    .option("--from <model>", "go on from this parser, which brings its words and sizes")
    .option("--language <code>", "which of a joint model's to go on from; for distil, the text's")
    .option("--train-sentences <n>", "train on a fixed sample of so many", numberFrom(1, true))
    .option("--architecture <name>", "dependencies: graph (Wang et al.; the default) or biaffine")
    .addOption(choice("--params <rules>", "brackets: the scoring rules", "collins", "spmrl"))
    .addOption(punct())
    .addOption(
      choice("--decoder <name>", "dependencies (default: eisner)", "eisner", "spanning-tree"),
    )
    .option("--no-tags", "dependencies: train no tagger, and read no tags")
    .option(
      "--annotate",
      "dependencies: learn tags, features and lemmas (the default, unless --no-tags, or the model of --from has none)",
    )
    .option("--no-annotate", "learn none of them")
    .option("--segment", "also learn sentences, tokens and multiword tokens, for parsing text");
}

export function addTrain(program: Command): void {
  parserCommand(program, "train")
    .description("train a parser; after an interrupt or a kill, the same command goes on")
    .addArgument(program.createArgument("<task>").choices(["constituency", "dependency"]))
    .action(async (task, flags) => (await import("../train.ts")).trainCommand(task, flags));

  parserCommand(program, "distil")
    .description("train a parser on a teacher's trees for unlabelled text, and on gold trees")
    .argument("<teacher>", "a model, named as for parse; its corpus is the default one")
    .argument("<text...>", TEXT)
    .addOption(input())
    .addOption(field())
    .option("--sentences <n>", "use only the first so many of the text", numberFrom(1, true))
    .option("--gold-repeats <n>", "see each gold tree so many times an epoch", numberFrom(1, true))
    .option("--soft", "learn from the teacher's doubts too, and not from its best tree alone")
    .action(async (teacher, text, flags) =>
      (await import("../train.ts")).distilCommand(teacher, text, flags)
    );

  trainingCommand(program, "pretrain")
    .description(
      "train an ELMo or a word-ordering model on unlabelled text, for --words; it resumes likewise",
    )
    .addArgument(program.createArgument("<model>").choices(["language-model", "word-order"]))
    .argument("<text...>", TEXT)
    .addOption(input())
    .addOption(field())
    .option("--language <code>", "whose rules split running text (default: en)")
    .addOption(conventions())
    .option("--without <file>", "your own dev or test sentences, to leave out; repeatable", collect)
    .action(async (task, text, flags) =>
      (await import("../train.ts")).pretrainCommand(task, text, flags)
    );

  program.command("pack")
    .description("write a model as one file, which `parse` and `loadParser` open")
    .argument("<model>", "a parser's folder or shipped name")
    .argument("<archive>", "the file to write, such as my-parser.tar.gz")
    .action(async (model, archive) => (await import("../models.ts")).packCommand(model, archive));

  program.command("calibrate")
    .description("fit a model's confidences to other dev trees than those that it was trained with")
    .argument(
      "<model>",
      "a model, named as for parse; its folder is updated, unless --out is given",
    )
    .addOption(new Option("--corpus <id>", "see `data list`").conflicts(["dev", "test"]))
    .option("--dev <path>", "your own trees, which choose the temperature; repeatable", collect)
    .option("--test <path>", "your own trees, on which it is checked; likewise", collect)
    .addOption(conventions().conflicts("corpus"))
    .option("--language <code>", "which of a joint model's (default: that of --corpus)")
    .option("--out <folder>", "calibrate a copy there, as a shipped or shared model needs")
    .addOption(json())
    .action(async (model, flags) =>
      (await import("../calibrate.ts")).calibrateCommand(model, flags)
    );
}
