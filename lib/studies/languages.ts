/** The ten treebanks of Kitaev et al.'s section 4, and the runs that its two experiments share. */
import { kit } from "../mod.ts";
import { seeded } from "./rows.ts";

/** The largest first. */
const OPEN = [
  "de-ipchg",
  "ja-keyaki",
  "yi-ppchy",
  "es-ancora",
  "id-icon",
  "zh-sinica",
  "is-greynir",
  "en-masc",
  "fo-farpahc",
  "fr-sequoia",
];

const spmrl = (): string[] =>
  kit.licensedCorpora().map(({ id }) => id).filter((id) => id.startsWith("spmrl-"));

/** The licensed treebanks that an experiment would use, and those that it does use. */
export function treebanksAt(scale: kit.Scale): { licensed: string[]; treebanks: string[] } {
  if (scale === "smoke") return { licensed: [], treebanks: ["sample", "sample-qaa", "sample-qab"] };
  const licensed = scale === "paper" ? ["ptb", ...spmrl()] : [];
  const linked = licensed.filter(kit.isLinked);
  return { licensed, treebanks: linked.length > 1 ? linked : OPEN };
}

/** Two cores get a quarter of each treebank, and its shorter sentences. */
const CAPS = { share: 0.25, longest: 40, devSentences: 500 };

export const MINILM = "bert:sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

export function parserDropout(rate: number): Record<string, number> {
  return Object.fromEntries(
    ["content", "attention", "residual"].map((at) => [`parser.encoder.${at}Dropout`, rate]),
  );
}

/** A thousand small updates leave a parser under-fitted: see `multilingual_tuning`. */
const TUNED = {
  "training.learningRate": 2e-3,
  "words.0.rateShare": 0.5,
  ...parserDropout(0),
  "parser.encoder.reluDropout": 0,
};

export interface Variation {
  readonly joint?: kit.Choices["joint"];
  /** A multiple of the usual number of updates. */
  readonly budget?: number;
  readonly pretrained?: boolean;
  /** In place of the pre-trained model's words and settings at `compact`. */
  readonly trial?: { readonly words: string; readonly set: Record<string, number> };
}

/** One model for the treebanks given. Its batch grows with their number, to eight times at most. */
export function modelOf(
  row: string,
  scale: kit.Scale,
  treebanks: readonly string[],
  { joint, budget = 1, pretrained = true, trial }: Variation = {},
): kit.DeclaredRun {
  const corpus = treebanks.join("+");
  const compact = scale === "compact";
  const words = !pretrained ? "characters" : {
    smoke: "characters+table", // It downloads nothing.
    compact: trial?.words ?? `${MINILM}+characters`,
    paper: "bert:google-bert/bert-base-multilingual-cased",
  }[scale];
  const spec = kit.specify("constituency", {
    corpus,
    scale,
    words,
    joint: { ...compact && CAPS, ...joint },
    steps: { smoke: 20 * budget, compact: 1000 * budget, paper: undefined }[scale],
    set: {
      ...scale !== "paper" && { "training.schedule.checks": 4 },
      ...compact && pretrained && { "words.0.tunedLayers": 3, ...trial?.set ?? TUNED },
    },
  });
  // The matrix is of dev scores, so where the length is set they choose nothing.
  const keepLast = scale !== "paper" || undefined;
  return { row, spec: { ...spec, training: { ...spec.training, keepLast } } };
}

export function pairsOf(treebanks: readonly string[]): string[][] {
  return treebanks.flatMap((first, i) => treebanks.slice(i + 1).map((id) => [first, id]));
}

/** Each treebank alone, with every seed. The noise of the matrix needs two even in a smoke run. */
export function monolingualRows(scale: kit.Scale, treebanks: readonly string[]): kit.DeclaredRun[] {
  return treebanks.flatMap((id) => seeded(modelOf(id, scale, [id]), scale, 2));
}

/** In words, for a claim about them all. */
export function allOf(treebanks: readonly string[]): string {
  return `${treebanks.length} treebanks, one for each language`;
}
