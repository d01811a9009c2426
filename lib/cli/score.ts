import type { AttachmentRules } from "../evaluate/attachments.ts";
import { BRACKET_RULES, chooseRules, loadBracketRules } from "../evaluate/bracket_rules.ts";
import { summarise } from "../evaluate/brackets.ts";
import { CONLL18_TITLES } from "../evaluate/conll18.ts";
import { totals } from "../evaluate/counts.ts";
import {
  scoreBracketFiles,
  scoreConll18Files,
  scoreConllFiles,
  type TextFile,
} from "../evaluate/files.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { readLines, sourceName } from "../support/lines.ts";
import { userPath } from "../support/paths.ts";
import { isConll, refuseForeign } from "../treebank/recognise.ts";
import { inputPath, print, scoreLine } from "./output.ts";

interface Flags {
  readonly params?: string;
  readonly evalb?: boolean;
  readonly functionTags?: boolean;
  readonly conventions?: string;
  readonly removeNml?: boolean;
  readonly conll18?: boolean;
  readonly punct?: AttachmentRules["punctuation"];
  readonly subtypes?: boolean;
  readonly json?: boolean;
}

async function readFile(argument: string): Promise<TextFile> {
  const path = inputPath(argument);
  const file = { name: sourceName(path), lines: await readLines(path) };
  refuseForeign(file.lines, file.name);
  return file;
}

async function scoreTrees(files: [TextFile, TextFile], flags: Flags): Promise<void> {
  const { params = "collins", evalb = false } = flags;
  const nameOrPath = Object.hasOwn(BRACKET_RULES, params) ? params : userPath(params);
  const rules = chooseRules(await loadBracketRules(nameOrPath), flags);
  const evaluation = scoreBracketFiles(files, rules, evalb, flags.conventions);
  const { sentences, rule } = evaluation;
  const all = summarise(sentences);
  const short = summarise(sentences.filter(({ length }) => length <= rules.cutoff));
  const fates = {
    failed: "have no predicted tree, and count as missed",
    skip: "were dropped: the prediction has no words",
    error: "were dropped: the words differ",
    voided: "were dropped: the lengths differ",
  };
  for (const [status, fate] of Object.entries(fates)) {
    const numbers = sentences.flatMap((sentence, i) => sentence.status === status ? [i + 1] : []);
    const shown = numbers.slice(0, 20).join(", ") + (numbers.length > 20 ? ", …" : "");
    if (numbers.length > 0) notify(`${numbers.length} sentence(s) ${fate} (${shown})`);
  }
  if (flags.json) {
    return print(JSON.stringify({ ...all, rule, short: { ...short, cutoff: rules.cutoff } }));
  }
  print(`${scoreLine(evaluation)}  ${all.sentences} sentences, ${all.dropped} dropped`);
  print(
    `complete match ${all.completeMatch.toFixed(2)}  tagging ${all.taggingAccuracy.toFixed(2)}  ` +
      `average crossing ${all.averageCrossing.toFixed(2)}  ` +
      `F1 up to ${rules.cutoff} words ${short.f1.toFixed(2)}`,
  );
}

function scoreDependencies(files: [TextFile, TextFile], { punct, subtypes, json }: Flags): void {
  const evaluation = scoreConllFiles(files, { punctuation: punct, subtypes });
  const { scores, rule, counts } = evaluation;
  const sums = totals(counts);
  const sentences = counts.words.length;
  print(
    json
      ? JSON.stringify({ ...scores, rule, sentences, ...sums })
      : `${scoreLine(evaluation)}  ${sentences} sentences, ${sums.words} words scored`,
  );
}

function scoreFromText(files: [TextFile, TextFile], flags: Flags): void {
  const other = flagAmong(flags, ["punct", "subtypes"]);
  if (other) throw new ParselabError(`${other} does not go with --conll18, whose rules are fixed`);
  const { scores } = scoreConll18Files(files);
  if (flags.json) return print(JSON.stringify(scores));
  print(`${"Measure".padEnd(10)}${"F1".padStart(7)}`);
  for (const [name, title] of Object.entries(CONLL18_TITLES)) {
    print(`${title.padEnd(10)}${scores[name as keyof typeof scores].toFixed(2).padStart(7)}`);
  }
}

/** The first of these flags that was given, as it is typed. */
function flagAmong(flags: Flags, names: (keyof Flags)[]): string | undefined {
  const name = names.find((name) => flags[name] !== undefined);
  return name && `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

export async function score(gold: string, predicted: string, flags: Flags): Promise<void> {
  if (gold === "-" && predicted === "-") {
    throw new ParselabError("standard input can be read only once");
  }
  const files: [TextFile, TextFile] = [await readFile(gold), await readFile(predicted)];
  if (files[0].lines.every((line) => line.trim() === "")) {
    throw new ParselabError(`${files[0].name}: no sentences to score`);
  }
  const conll = isConll(files[0].lines);
  const misplaced = conll
    ? flagAmong(flags, ["params", "evalb", "functionTags", "conventions", "removeNml"])
    : flagAmong(flags, ["punct", "subtypes", "conll18"]);
  if (misplaced) {
    const kind = conll ? "dependencies" : "bracketed trees";
    throw new ParselabError(`${misplaced} does not apply to ${files[0].name}, which holds ${kind}`);
  }
  if (!conll) await scoreTrees(files, flags);
  else if (flags.conll18) scoreFromText(files, flags);
  else scoreDependencies(files, flags);
}
