/** Kitaev et al., section 3: Tables 1 and 5, and the remarks beside them. */
import { kit, ParselabError, published } from "../../mod.ts";
import { after, claimsOn, KITAEV, licensedOr, ours, seeded, SMALL_ELMO, theirs } from "../rows.ts";

const bert = (name: string) => ({ words: `bert:google-bert/bert-${name}` });
const miniLm = (layers: number, set: kit.Choices["set"] = {}) => (
  { words: `bert:sentence-transformers/all-MiniLM-L${layers}-v2`, set }
);

type Rows = Record<string, Partial<kit.Choices>>;

const SMALL_FASTTEXT: kit.StandIn = {
  name: "fasttext",
  file: kit.cachePath("vectors", "en-text.vec"),
  about: "fastText vectors of our own small text, for the published ones",
  real: "FILE.vec",
};

const SMALL: Rows = {
  none: {},
  fasttext: { words: `vectors:${SMALL_FASTTEXT.file}` },
  elmo: { words: "elmo" },
  "minilm-6": miniLm(6),
  "minilm-12": miniLm(12),
};
/** Of fastText's file, which only training needs; see docs/runs.md. */
const digests = { "words.0": "1d9ff68d924a19867120a35bdf7ea030bb3f9611609e18fb460071f452cb772c" };

/**
 * Three times the 4,400 steps that these rows have on en-masc. They ask again, in the same
 * direction, whether fastText beats no pre-training and whether ELMo beats fastText.
 */
const LONG: Rows = {
  "long-none": { ...SMALL.none, steps: 13_200 },
  "long-fasttext": { ...SMALL.fasttext, steps: 13_200 },
  "long-elmo": { ...SMALL.elmo, steps: 13_200 },
};

const BASE: Rows = {
  "bert-base-uncased": bert("base-uncased"),
  "bert-base-cased": bert("base-cased"),
  "bert-base-multilingual": bert("base-multilingual-cased"),
  "bert-base-chinese": bert("base-chinese"),
};
const LARGE: Rows = {
  "bert-large-uncased": bert("large-uncased"),
  "bert-large-cased": bert("large-cased"),
};
const REMARKS: Rows = {
  "minilm-6-random": miniLm(6, { "words.0.pretrained": false }),
  "minilm-6-no-layers": miniLm(6, { "parser.encoder.layers": 0 }),
  "minilm-6-first-subword": miniLm(6, { "words.0.subword": "first" }),
};
/** As many training trees as en-masc has. */
const INDONESIAN = { corpus: "id-icon", trainSentences: 3500 };
const WRONG_LANGUAGE: Rows = {
  "indonesian-none": INDONESIAN,
  "indonesian-minilm-6": { ...miniLm(6), ...INDONESIAN },
};

/** Published effects are differences of Table 1's dev scores. */
const CLAIMS = {
  "bert": theirs("BERT beats no pre-training", ["bert-base-uncased", "none"], { published: 1.71 }),
  "small-bert": ours("A small BERT beats no pre-training", ["minilm-6", "none"]),
  "bert-elmo": theirs("BERT beats ELMo", ["bert-base-uncased", "elmo"], { published: 0.11 }),
  "elmo-fasttext": theirs("ELMo beats fastText", ["elmo", "fasttext"], {
    published: 1.49,
    longer: { better: "long-elmo", worse: "long-fasttext" },
  }),
  "fasttext": theirs("fastText beats no pre-training", ["fasttext", "none"], {
    published: 0.11,
    longer: { better: "long-fasttext", worse: "long-none" },
  }),
  "deeper-minilm": after("A small BERT of 12 layers beats one of 6", ["minilm-12", "minilm-6"]),
  "english-bert": theirs(
    "English BERT beats multilingual BERT",
    ["bert-base-cased", "bert-base-multilingual"],
    { published: 0.27 },
  ),
  "ensemble-of-two": after("An ensemble of two beats cased BERT-base", [
    "ensemble",
    "bert-base-cased",
  ]),
  "random-weights": theirs("A pre-trained BERT beats a random one", [
    "minilm-6",
    "minilm-6-random",
  ]),
  "top-layers": theirs("Layers on top of BERT help", ["minilm-6", "minilm-6-no-layers"]),
  "chinese-bert": ours("Pre-training on Chinese helps English", ["bert-base-chinese", "none"]),
  "wrong-language": ours(
    "Pre-training on English helps Indonesian",
    ["indonesian-minilm-6", "indonesian-none"],
    { corpus: INDONESIAN.corpus },
  ),
  // The paper sees no difference to speak of. The directions are those of its table and its choice.
  "uncased": ours("Uncased BERT beats cased BERT", ["bert-base-uncased", "bert-base-cased"], {
    published: 0.08,
    afterResults: true,
  }),
  "last-subword": ours(
    "A word's last subword serves better than its first",
    ["minilm-6", "minilm-6-first-subword"],
    { afterResults: true },
  ),
};
const SMOKE_CLAIMS = { ensemble: after("An ensemble beats its member", ["ensemble", "none"]) };

export function pretrainingComparison(scale: kit.Scale): kit.Experiment {
  // A smoke run downloads nothing, so its ensemble is of seeds.
  const smoke = scale === "smoke";
  const { corpus } = licensedOr("ptb", scale, { corpus: smoke ? "sample" : "en-masc" });
  const rowsOf = (rows: Rows): kit.DeclaredRun[] =>
    Object.entries(rows).map(([row, choices]) => {
      // A MiniLM is half as wide as BERT-base, and learns at twice its rate: see `fine_tuning`.
      const faster = scale === "compact" && row.includes("minilm") && { "words.0.rateShare": 0.2 };
      const set = { ...faster, ...choices.set };
      return {
        row,
        digests,
        spec: kit.specify("constituency", { corpus, scale, ...choices, set }),
      };
    });
  // Rows that train in under ten minutes get three seeds.
  const quick = (rows: Rows): kit.DeclaredRun[] =>
    rowsOf(rows).flatMap((row) => seeded(row, scale));
  const table = smoke
    ? seeded(rowsOf({ none: {} })[0], scale, 2)
    : [...quick(SMALL), ...rowsOf({ ...BASE, ...(scale === "paper" && LARGE) })];
  const english = smoke ? table : [...table, ...quick(REMARKS)];
  const names = english.map(kit.labelOf);
  const members = smoke ? names : names.filter((row) => /^bert-\w+-(un)?cased$/.test(row));
  const outside = smoke ? { corpus, sample: 8 } : { corpus: "en-craft", sample: 2000 };
  return {
    runs: [
      ...english,
      ...smoke ? [] : quick(WRONG_LANGUAGE),
      ...scale === "compact" ? rowsOf(LONG) : [],
    ],
    evaluations: [
      { row: "ensemble", members, corpus },
      { row: "ensemble", members, ...outside },
      ...english.map((run) => ({
        row: run.row,
        label: run.label,
        members: [kit.labelOf(run)],
        ...outside,
      })),
    ],
    claims: claimsOn(KITAEV, "test F1", corpus, smoke ? SMOKE_CLAIMS : CLAIMS),
    licensed: scale === "paper" ? ["ptb"] : [],
    tables: {
      "table-1": published("kitaev-1").rows.map(({ row }) => `${row}`),
      "table-5": [...members, "ensemble"],
    },
    standIns: [SMALL_ELMO, SMALL_FASTTEXT],
  };
}

const BASE_ROWS = ["bert-base-uncased", "bert-base-cased"];
const LARGE_ROWS = Object.keys(LARGE);
/** Rows with three seeds, whose variance the intervals borrow. */
const LENDERS = ["minilm-6", "minilm-12"];

/** Published effects are differences of Table 1's dev scores. */
const LARGE_CLAIMS = {
  "large-uncased": theirs(
    "Uncased BERT-large beats BERT-base",
    ["bert-large-uncased", "bert-base-uncased"],
    { published: 0.34 },
  ),
  "large-cased": theirs(
    "Cased BERT-large beats BERT-base",
    ["bert-large-cased", "bert-base-cased"],
    {
      published: 0.46,
    },
  ),
  "ensemble-of-four": theirs(
    "An ensemble of four beats cased BERT-large",
    ["ensemble", "bert-large-cased"],
    { published: 0.17 },
  ),
};

/** The last rows of Table 1: BERT-large, and the ensemble of four. */
function bertLarge(scale: kit.Scale): kit.Experiment {
  if (scale !== "compact") {
    throw new ParselabError(
      "bert_large has only the compact scale; at paper its rows are in pretraining_comparison",
    );
  }
  const corpus = "en-masc";
  const large = LARGE_ROWS.map((row): kit.DeclaredRun => {
    const words = `bert:google-bert/${row}`;
    // The wider an encoder, the lower its rate: BERT-large has the paper's own, 0.00005.
    const set = { "words.0.rateShare": 0.05 };
    return { row, spec: kit.specify("constituency", { corpus, scale, words, seed: 2, set }) };
  });
  const { runs } = pretrainingComparison(scale);
  const shared = runs.filter(({ row }) => BASE_ROWS.includes(row) || LENDERS.includes(row));
  return {
    runs: [...shared, ...large],
    evaluations: [{ row: "ensemble", members: [...BASE_ROWS, ...LARGE_ROWS], corpus }],
    claims: claimsOn(KITAEV, "test F1", corpus, LARGE_CLAIMS),
  };
}

/** The rate of the new layers, BERT's share of it, and whether products are in bfloat16. */
const TRIALS = [[2e-3, 0.05, false], [2e-3, 0.1, true], [1e-3, 0.2, true]] as const;

/** The trials behind `compact`'s fine-tuning schedule. Only their dev scores count. */
function fineTuning(scale: kit.Scale): kit.Experiment {
  if (scale !== "compact") return { runs: [] };
  const rows = TRIALS.map(([rate, share, bfloat16]) => ({
    row: `${rate}-${rate * share}`,
    spec: kit.specify("constituency", {
      corpus: "en-masc",
      words: "bert:sentence-transformers/all-MiniLM-L6-v2",
      set: {
        "training.learningRate": rate,
        "words.0.rateShare": share,
        "training.bfloat16": bfloat16 || undefined,
      },
    }),
  }));
  return { runs: rows };
}

export const studies: kit.Study[] = [
  { name: "pretraining_comparison", at: pretrainingComparison },
  { name: "bert_large", at: bertLarge },
  { name: "fine_tuning", at: fineTuning },
];
