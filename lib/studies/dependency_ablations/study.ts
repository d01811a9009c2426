/** Wang et al., Tables 1 and 2, their remark on tags, and a control that they lack. */
import { kit, ParselabError, type Results } from "../../mod.ts";
import {
  after,
  type Change,
  claimsOn,
  licensedOr,
  mirrored,
  ours,
  seeded,
  SHARDS,
  SMALL,
  SMALL_ELMO,
  theirs,
  WANG,
  wangRow,
} from "../rows.ts";

const ABLATED = kit.shippedFolder("en-word-order-no-attention");

const MAIN: Record<string, Change> = {
  "baseline": {},
  "wo": { add: "word-order" },
  "lm": { add: "elmo" },
  "lm-wo": { add: "elmo+word-order" },
};
const WITHOUT_ATTENTION: Record<string, Change> = {
  "wo-no-attention": { add: `word-order:${ABLATED}` },
  "lm-wo-no-attention": { add: `elmo+word-order:${ABLATED}` },
};
const REMARKS: Record<string, Change> = {
  "no-tags": { tags: false },
  "no-tags-wo": { tags: false, add: "word-order" },
  "wo-untrained": { add: "word-order", set: { "words.2.pretrained": false } },
};

const ADDS = "Word ordering adds to a language model";
const ATTENDS = "The ordering model's attention helps the parser";

/** Published effects are differences in LAS, on the Penn Treebank or, for GUM, on CoNLL 2009. */
const claimsWith = (other: string) => ({
  "ordering": theirs("Word ordering helps a dependency parser", ["wo", "baseline"], {
    published: 0.56,
    longer: { better: "long-wo", worse: "long-baseline" },
  }),
  "language-model": theirs("A language model helps a dependency parser", ["lm", "baseline"], {
    published: 0.9,
  }),
  "ordering-beside-lm-first": theirs(ADDS, ["lm-wo", "lm"], {
    published: 0.37,
    firstRoundOf: "ordering-beside-lm",
  }),
  "attention-first": theirs(`${ATTENDS}, with no language model`, ["wo", "wo-no-attention"], {
    published: 0.27,
    firstRoundOf: "attention",
  }),
  "attention-beside-lm-first": theirs(
    `${ATTENDS}, beside a language model`,
    ["lm-wo", "lm-wo-no-attention"],
    { published: 0.27, firstRoundOf: "attention" },
  ),
  "ordering-no-tags": theirs("Word ordering helps a parser with no tags", [
    "no-tags-wo",
    "no-tags",
  ]),
  "ordering-width": ours("A trained ordering model beats an untrained one", ["wo", "wo-untrained"]),
  "ordering-full": after("Word ordering helps on all of EWT", ["full-wo", "full-baseline"], {
    published: 0.56,
  }),
  "ordering-beside-lm-full": after(`${ADDS} on all of EWT`, ["full-lm-wo", "full-lm"], {
    published: 0.37,
  }),
  "ordering-gum": after("Word ordering helps on GUM", ["gum-wo", "gum-baseline"], {
    published: 0.57,
    corpus: other,
  }),
  "ordering-beside-lm-gum": after(`${ADDS} on GUM`, ["gum-lm-wo", "gum-lm"], {
    published: 0.35,
    corpus: other,
  }),
  // The paper gives "about 0.2", and does not say for which model.
  "tags": theirs("Tags help a dependency parser", ["baseline", "no-tags"], {
    published: 0.2,
    afterResults: true,
  }),
  "tags-beside-ordering": theirs(
    "Tags help a parser that has word ordering",
    ["wo", "no-tags-wo"],
    {
      published: 0.2,
      afterResults: true,
    },
  ),
});

export function dependencyAblations(scale: kit.Scale): kit.Experiment {
  const rows = (
    prefix: string,
    changes: Record<string, Change>,
    shared: Change,
  ): kit.DeclaredRun[] =>
    Object.entries(changes).map(([row, own]) =>
      wangRow(prefix + row, scale, { ...shared, ...own })
    );
  const ablations = { ...MAIN, ...WITHOUT_ATTENTION, ...REMARKS };
  const small = rows("", ablations, licensedOr("ptb-sd", scale, SMALL)).flatMap((row) =>
    seeded(row, scale)
  );
  const large = [
    ...rows("full-", MAIN, licensedOr("ptb-sd", scale, {})),
    ...rows("gum-", MAIN, licensedOr("conll09", scale, { ...SMALL, corpus: "ud-en-gum" })),
  ];
  // Three times the steps: a gain that only shows who learns sooner would close. `paper` needs no
  // such check, since it trains until the dev score stops rising.
  const { baseline, wo } = MAIN;
  if (scale === "compact") {
    large.push(...rows("long-", { baseline, wo }, { ...SMALL, steps: 6000 }));
  }
  const licensed = scale === "paper" ? ["ptb-sd", "conll09"] : [];
  const tables = {
    "table-1": Object.keys(MAIN).flatMap((row) => [row, `gum-${row}`]),
    "table-2": ["wo", "lm-wo", ...Object.keys(WITHOUT_ATTENTION)],
  };
  const runs = scale === "smoke" ? small : [...small, ...large];
  const [first, second] = [runs[0], large[Object.keys(MAIN).length]].map(({ spec }) => spec.corpus);
  const claims = claimsOn(WANG, "test LAS", `${first}`, claimsWith(`${second}`));
  return { runs, claims, licensed, tables, standIns: [SMALL_ELMO] };
}

const seedsAt = (scale: kit.Scale): number[] => scale === "smoke" ? [1] : [1, 2, 3];

/** With seed 1, this is the run that made the shipped model. */
export function orderingPretraining(seed: number, attention: boolean): kit.Pretraining {
  const set = { "model.encoder.attention": attention };
  const text = SHARDS.map(mirrored);
  const spec = kit.specifyPretraining("word-order", { text, steps: 12_500, seed, set });
  return kit.pretrainingOf(spec, SHARDS.map(({ sha256 }) => sha256));
}

/** The parsers' seeds are new, since training a run again for its weights would replace its record. */
function runsOf(scale: kit.Scale, seed: number): kit.DeclaredRun[] {
  const shared = { ...scale === "smoke" ? { trainSentences: 20 } : SMALL, seed: 3 + seed };
  const run = (row: string, add: string): kit.DeclaredRun => {
    const label = seed === 1 ? row : `${row}@${shared.seed}`;
    return { ...wangRow(row, scale, { ...shared, add }), label };
  };
  const arm = (row: string, shipped: string, attention: boolean): kit.DeclaredRun[] => {
    const own = seed === 1 ? undefined : orderingPretraining(seed, attention);
    const words = `word-order:${own ? kit.folderOf(own.hash) : shipped}`;
    return [run(row, words), run(`lm-${row}`, `elmo+${words}`)]
      .map((one) => ({ ...one, pretraining: own }));
  };
  return [
    run("lm", "elmo"),
    ...arm("wo", kit.shippedFolder("en-word-order"), true),
    ...arm("wo-no-attention", ABLATED, false),
  ];
}

/** For each seed of a row, the test sentences and then the unused ones. None, while one is missing. */
export function heldOutCounts(results: Results, row: string): kit.Counts[] {
  const { test = [], outside = [] } = kit.pool(results).get(row) ?? {};
  if (outside.length !== seedsAt(results.scale).length) return [];
  return test.map(({ counts }, seed) => {
    const unused = outside[seed].counts;
    return Object.fromEntries(
      Object.keys(counts).map((name) => [name, counts[name].concat(unused[name])]),
    );
  });
}

/** A side is the mean of some rows. They share their ordering models, so their luck is one. */
const heldOutGain = (better: string[], worse: string[]): kit.Effect => (results) => {
  const terms = [better, worse].flatMap((side) =>
    side.map((row) => ({
      row: side.join("+"),
      weight: (side === better ? 1 : -1) / side.length,
      seeds: heldOutCounts(results, row),
      runs: kit.seedsOf(results, row),
    }))
  );
  return kit.weigh(results, terms, "las");
};

/**
 * The paper's two small effects, which the rows above cannot tell from zero. Here each seed has
 * ordering models of its own, and its parsers are also scored on the training trees they never see.
 */
function orderingSeeds(scale: kit.Scale): kit.Experiment {
  if (scale === "paper") {
    throw new ParselabError("ordering_seeds has no paper scale, where no training tree is unused");
  }
  const runs = seedsAt(scale).flatMap((seed) => runsOf(scale, seed));
  const corpus = scale === "smoke" ? "ud-sample" : "ud-en-ewt";
  const evaluations = runs.map(({ row, label }) => (
    { row, label, members: [label!], corpus, unused: true as const }
  ));
  const attention = heldOutGain(["wo", "lm-wo"], ["wo-no-attention", "lm-wo-no-attention"]);
  const claims = claimsOn(WANG, "held-out LAS", corpus, {
    "attention": theirs(ATTENDS, attention, { published: 0.27 }),
    "ordering-beside-lm": theirs(ADDS, heldOutGain(["lm-wo"], ["lm"]), { published: 0.37 }),
  });
  return { runs, evaluations, claims, standIns: [SMALL_ELMO] };
}

export const studies: kit.Study[] = [
  { name: "dependency_ablations", at: dependencyAblations },
  { name: "ordering_seeds", at: orderingSeeds },
];
