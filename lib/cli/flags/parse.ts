/** The arguments of the commands that take a trained model. */
import { type Command, InvalidArgumentError, Option } from "npm:commander@15.1.0";
import { INPUT_FORMATS } from "../../treebank/formats.ts";
import { choice, numberFrom } from "./common.ts";

/** `--given tags,brackets`, or the flag once for each. */
function addGiven(text: string, earlier: string[] = []): string[] {
  const kinds = text.split(",");
  if (kinds.every((kind) => kind === "tags" || kind === "brackets")) return [...earlier, ...kinds];
  throw new InvalidArgumentError("It must be tags, brackets or tags,brackets.");
}

/** `--carry id,date`, or the flag once for each. */
function addNames(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",").filter((name) => name !== "")];
}

const MODEL = "a name that `models` lists; or a model's folder, archive, address or hf:NAME";

/** A command with the flags that `parse` and `serve` share. */
function parsingCommand(program: Command, name: string): Command {
  return program.command(name)
    .argument("<model>", MODEL)
    .option(
      "--language <code>",
      "such as en or fr: one of a model's many, or that of a model of your own files",
    )
    .option("--k-best <k>", "give each sentence's k best trees", numberFrom(1, true))
    .addOption(
      new Option("--readings <k>", "the same, but each tree attaches some word otherwise")
        .argParser(numberFrom(1, true)).conflicts("kBest"),
    )
    .addOption(
      new Option(
        "--confidence",
        "give each tree a confidence, and each phrase or arc its probability",
      )
        .conflicts(["kBest", "readings"]),
    )
    .addOption(choice(
      "--offsets <unit>",
      "what JSON's offsets count: utf-16 as in JavaScript (default), or code-points as in Python",
      "utf-16",
      "code-points",
    ));
}

export function addParse(program: Command): void {
  parsingCommand(program, "parse")
    .description("print a bracketed tree a line, or CoNLL-U")
    .argument("[paths...]", "files, plain or gzipped, and folders; standard input by default")
    .addOption(choice(
      "--input <format>",
      "lines is a sentence a line, and tokens the same, already split at spaces " +
        "(default: by the file's ending or its first lines, else text)",
      ...INPUT_FORMATS,
    ))
    .option("--field <name>", "the field of jsonl or csv that holds the text (default: text)")
    .option(
      "--carry <names>",
      'the other fields to write beside each result, as id,date; "" for none (default: all)',
      addNames,
    )
    .option("--conventions <name>", "how bracketed input is written, such as penn-historical")
    .option("--given <what>", "keep the input's tags, or its brackets, or tags,brackets", addGiven)
    .option("--function-tags", "given brackets keep their function tags, as in NP-SBJ")
    .option("--predict-all", "keep none of the tags, features and lemmas of CoNLL-U input")
    .addOption(choice(
      "--output <format>",
      "csv has a row for each word (default: brackets or conllu, by the model)",
      "brackets",
      "conllu",
      "json",
      "csv",
    ))
    .addOption(new Option("--json", "print a JSON object a line").conflicts("output"))
    .addOption(
      new Option("--pretty", "indent each bracketed tree").conflicts(["json", "confidence"]),
    )
    .option("--keep-going", "name what is refused, mark its place in the output, and go on")
    .action(async (model, paths, flags) => {
      const { parse } = await import("../parse/command.ts");
      await parse(model, paths, flags);
    });

  parsingCommand(program, "serve")
    .description('answer each line of standard input, such as {"text": "…"}, with a line of JSON')
    .action(async (model, flags) => (await import("../serve.ts")).serve(model, flags));

  program.command("models")
    .description("list the shipped parsers, with their languages and sizes")
    .action(async () => (await import("../models.ts")).list());

  program.command("order")
    .description("put each line's words in their likeliest order")
    .argument("<model>", "a word-ordering model's folder, or en-word-order")
    .argument("[file]", "a bag a line, split at spaces; standard input by default", "-")
    .option("--beam <n>", "the orders kept at each step (default: 8)", numberFrom(1, true))
    .option("--json", "print each line's whole beam as a JSON object")
    .action(async (model, file, flags) => (await import("../order.ts")).order(model, file, flags));
}
