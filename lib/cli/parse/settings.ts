/** What the flags of `parse` and `serve` ask for. One that would have no effect is refused. */
import type { Task } from "../../corpora/catalogue.ts";
import { checkedK } from "../../parsing/parser.ts";
import { ParselabError } from "../../support/errors.ts";
import { type FormatFlags, type InputFormat, UNTOKENISED } from "../../treebank/formats.ts";

export interface Flags extends FormatFlags {
  /** The fields of a record that go out with its results; by default, all. */
  readonly carry?: readonly string[];
  readonly conventions?: string;
  readonly functionTags?: boolean;
  readonly given?: readonly ("tags" | "brackets")[];
  readonly language?: string;
  readonly kBest?: number;
  readonly readings?: number;
  readonly confidence?: boolean;
  readonly output?: "brackets" | "conllu" | "json" | "csv";
  readonly json?: boolean;
  readonly pretty?: boolean;
  readonly offsets?: "utf-16" | "code-points";
  readonly predictAll?: boolean;
  readonly keepGoing?: boolean;
}

/** The flags, with what both readers and writers need of the job. */
export interface Settings extends Flags {
  readonly task: Task;
  readonly output: NonNullable<Flags["output"]>;
  /** How many best trees, or readings, each sentence gets, if it is to get a list. */
  readonly k?: number;
  /** Tells the user something, unless it has been told already. */
  note(message: string): void;
}

/** @param records whether the input is known to hold records */
export function settingsOf(
  flags: Flags,
  task: Task,
  note: Settings["note"],
  records = false,
): Settings {
  // Brackets have no place for a confidence, or for a record's fields.
  const isJson = task === "constituency" && !flags.pretty && (flags.confidence || records);
  const usual = task === "dependency" ? "conllu" : isJson ? "json" : "brackets";
  const output = flags.json ? "json" : flags.output ?? usual;
  const k = flags.readings ?? flags.kBest;
  return { ...flags, task, output, note, k: k === undefined ? k : checkedK(k) };
}

/** @param name the model's */
export function checkAgainstModel(settings: Settings, name: string): void {
  const { task, output, given, pretty, confidence, k, predictAll } = settings;
  const constrained = given?.includes("brackets");
  const needs = (kind: string): string => `needs a ${kind} parser, and ${name} is a ${task} parser`;
  const arcs = task === "dependency";
  const fault = [
    arcs && pretty && `--pretty ${needs("constituency")}`,
    arcs && constrained && `--given brackets ${needs("constituency")}`,
    arcs && output === "brackets" && `--output brackets ${needs("constituency")}`,
    !arcs && output === "conllu" && `--output conllu ${needs("dependency")}`,
    output !== "brackets" && pretty && `--pretty cannot be used with --output ${output}`,
    output === "brackets" && confidence && "brackets have no place for --confidence",
    output === "csv" && k && "--output csv has one tree for each sentence",
    !arcs && predictAll && `--predict-all ${needs("dependency")}`,
    constrained && (confidence || k) &&
    "--given brackets cannot be used with --confidence, --k-best or --readings",
    settings.functionTags && !constrained && "--function-tags needs --given brackets",
    settings.offsets && output !== "json" && "--offsets needs --json",
    settings.carry && pretty && "--carry cannot be used with --pretty, which prints no fields",
  ].find(Boolean);
  if (fault) throw new ParselabError(fault);
}

/** The formats to which a flag applies. */
const FORMATS: [key: keyof Flags, flag: string, formats: readonly InputFormat[]][] = [
  ["field", "--field", ["csv", "jsonl"]],
  ["carry", "--carry", ["csv", "jsonl"]],
  ["conventions", "--conventions", ["brackets"]],
  ["predictAll", "--predict-all", ["conllu"]],
  ["offsets", "--offsets", UNTOKENISED],
];

/**
 * It is enough that a flag applies to one of several files.
 *
 * @param formats of the inputs, which are looked into only as far as is needed
 */
export async function checkAgainstInput(
  flags: Flags,
  formats: AsyncIterable<InputFormat>,
): Promise<void> {
  let unmet = FORMATS.filter(([key]) => (flags[key] ?? false) !== false);
  if (unmet.length === 0) return;
  const found = new Set<InputFormat>();
  for await (const format of formats) {
    found.add(format);
    unmet = unmet.filter(([, , fitting]) => !fitting.includes(format));
    if (unmet.length === 0) return;
  }
  // With nothing readable, each file's own fault says more.
  if (found.size === 0) return;
  const [[, flag, fitting]] = unmet;
  throw new ParselabError(
    `${flag} applies to ${fitting.join(" or ")}, and the input is read as ${
      [...found].join(" and ")
    }`,
  );
}
