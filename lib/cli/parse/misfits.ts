/** Refuses a flag of `parse` that would have no effect, on this model or on any of the input. */
import { ParselabError } from "../../support/errors.ts";
import type { InputFormat } from "../../treebank/formats.ts";
import type { Flags, Settings } from "./item.ts";

/** @param name the model's */
export function checkAgainstModel(settings: Settings, name: string): void {
  const { task, given, pretty, confidence, kBest, predictAll } = settings;
  const constrained = given?.includes("brackets");
  const needs = (kind: string): string => `needs a ${kind} parser, and ${name} is a ${task} parser`;
  const arcs = task === "dependency";
  const fault = [
    arcs && pretty && `--pretty ${needs("constituency")}`,
    arcs && constrained && `--given brackets ${needs("constituency")}`,
    !arcs && predictAll && `--predict-all ${needs("dependency")}`,
    constrained && (confidence || kBest !== undefined) &&
    "--given brackets cannot be used with --confidence or --k-best",
    settings.functionTags && !constrained && "--function-tags needs --given brackets",
    settings.offsets && !settings.json && "--offsets needs --json",
    settings.carry && pretty && "--carry cannot be used with --pretty, which prints no fields",
  ].find(Boolean);
  if (fault) throw new ParselabError(fault);
}

/** The formats to which a flag applies. */
const FORMATS: [key: keyof Flags, flag: string, formats: InputFormat[]][] = [
  ["field", "--field", ["csv", "jsonl"]],
  ["carry", "--carry", ["csv", "jsonl"]],
  ["conventions", "--conventions", ["brackets"]],
  ["predictAll", "--predict-all", ["conllu"]],
  ["offsets", "--offsets", ["text", "lines", "csv", "jsonl"]],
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
