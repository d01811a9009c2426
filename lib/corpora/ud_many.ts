/** The 26 treebanks of `ud-many` as entries of the catalogue, and the rule that makes their splits. */
import TREEBANKS from "../../data/ud_many.json" with { type: "json" };
import { sum } from "../support/arrays.ts";
import { sha256 } from "../support/files.ts";
import type { CorpusEntry, Split } from "./catalogue.ts";

/** How our training and dev files are cut from a treebank's official ones. */
export interface Cut {
  /** The official files that they come from, and the official test file. */
  readonly from: readonly string[];
  readonly test: string;
  /** One sentence in so many is used. */
  readonly every: number;
}

const DEV_EVERY = 25;
const SCHEME = "Universal Dependencies";

/** The text of each split's file, from the text of official files. */
export function cutSplits(cut: Cut, textOf: (name: string) => string): Record<Split, string> {
  const sentencesIn = (name: string): string[] => textOf(name).split("\n\n").filter(Boolean);
  const formsOf = (sentence: string): string =>
    [...sentence.matchAll(/(?<=^|\n)\d+\t([^\t]*)/g)].map(([, form]) => form).join("\t");
  const without = (all: string[], others: string[]): string[] => {
    const known = new Set(others.map(formsOf));
    return all.filter((sentence) => !known.has(formsOf(sentence)));
  };
  const joined = (all: string[]): string => all.map((sentence) => `${sentence}\n\n`).join("");
  const test = sentencesIn(cut.test);
  const used = without(cut.from.flatMap(sentencesIn).filter((_, i) => i % cut.every === 0), test);
  const dev = used.filter((_, i) => i % DEV_EVERY === 0);
  return { train: joined(without(used, dev)), dev: joined(dev), test: joined(test) };
}

/** The treebank as `ud-many` has it; then, if that lacks its training file, the treebank with it. */
function entriesOf(row: typeof TREEBANKS[number]): CorpusEntry[] {
  const { treebank, code, commit, licence, from, every, sentences, digest, heldOutDigest } = row;
  const [language, title] = treebank.split("-");
  const id = `ud-${code}-${title.toLowerCase()}`;
  const official = (split: string): string => `${code}_${title.toLowerCase()}-ud-${split}.conllu`;
  const ours = (split: Split): string[] => [`${code}.${split}.conllu`];
  const share = every > 1 ? `1 in ${every} of its training sentences` : `its ${from.join(" and ")}`;
  const part: CorpusEntry = {
    id: every > 1 || heldOutDigest ? `${id}-part` : id,
    task: "dependency",
    language,
    code,
    scheme: SCHEME,
    description: `UD ${treebank}: train and dev are cut from ${share}`,
    source: `https://github.com/UniversalDependencies/UD_${treebank}`,
    commit,
    licence: licence + (title.startsWith("GSD") ? ", for the annotations and not the text" : ""),
    commercialUse: true,
    credit: `The contributors to UD ${treebank}, whom its README names`,
    digest,
    sentences,
    folder: "",
    files: { train: ours("train"), dev: ours("dev"), test: ours("test") },
    cut: { from: from.map(official), test: official("test"), every },
    within: "ud-many",
  };
  if (!heldOutDigest) return [part];
  // The official dev file is no split of it, since multi-dependency learned from that.
  return [part, {
    ...part,
    id,
    description: `UD ${treebank}: its whole training file; dev is ${part.id}'s`,
    digest: heldOutDigest,
    files: { ...part.files!, train: [official("train")] },
    undigested: [official("train")],
    within: undefined,
  }];
}

export function udMany(): CorpusEntry[] {
  const treebanks = TREEBANKS.map(entriesOf);
  const parts = treebanks.map(([part]) => part);
  const total = (split: Split): number => sum(parts.map(({ sentences }) => sentences[split]));
  return [{
    id: "ud-many",
    task: "dependency",
    language: `${parts.length} languages`,
    code: "mul",
    scheme: SCHEME,
    description: "What multi-dependency learned from",
    licence: "CC BY-SA 4.0, and CC BY 4.0",
    commercialUse: true,
    credit: "The contributors to each treebank",
    digest: sha256(parts.map(({ digest }) => digest).join()),
    sentences: { train: total("train"), dev: total("dev"), test: total("test") },
    folder: "",
    parts: parts.map(({ id }) => id),
  }, ...treebanks.flat()];
}
