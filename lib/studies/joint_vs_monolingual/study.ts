/** Kitaev et al., Tables 2, 4 and 6. */
import { kit, ParselabError } from "../../mod.ts";
import {
  allOf,
  MINILM,
  modelOf,
  monolingualRows,
  parserDropout,
  treebanksAt,
  type Variation,
} from "../languages.ts";
import { after, claimsOn, KITAEV, ours, theirs } from "../rows.ts";
import { type System, SYSTEMS, testCounts } from "./table.ts";

/** The first steps of the `paper` scale's joint model, on short sentences, to show that it learns. */
function paperTrial(treebanks: readonly string[]): kit.DeclaredRun {
  const spec = kit.specify("constituency", {
    corpus: treebanks.join("+"),
    scale: "paper",
    steps: 40,
    words: "bert:google-bert/bert-base-multilingual-cased",
    joint: { share: 0.25, longest: 12, devSentences: 20, testSentences: 0 },
    set: { "training.schedule.checks": 4 },
  });
  return { row: "paper-trial", spec };
}

/** A monolingual run less its BERT: what pre-training adds, with nothing else changed. */
function withoutBert(id: string): kit.DeclaredRun {
  const { spec } = modelOf(id, "compact", [id]);
  const words = spec.words.filter(({ kind }) => kind !== "bert");
  return { row: `without-bert-${id}`, spec: { ...spec, words } };
}

function chinese(): kit.DeclaredRun {
  const words = "bert:google-bert/bert-base-chinese";
  return {
    row: "chinese",
    spec: kit.specify("constituency", { corpus: "ctb5", scale: "paper", words }),
  };
}

/** The mean over some treebanks of one system's test F1 less another's. */
const gain =
  (better: System, worse: System, corpora: readonly string[]): kit.Effect => (results) => {
    const terms = corpora.flatMap((corpus) =>
      [better, worse].map((system) => ({
        row: system(corpus),
        testSet: corpus,
        weight: (system === better ? 1 : -1) / corpora.length,
        seeds: testCounts(results, system, corpus),
        runs: kit.seedsOf(results, system(corpus)),
      }))
    );
    return kit.weigh(results, terms, "f1");
  };

const SEPARATE = "One model per language beats the joint model";

/** Published effects are the differences of Table 2's averages, each over ten languages. */
function claimsAbout(treebanks: readonly string[]): kit.Claim[] {
  const { none, monolingual, joint, withoutBert } = SYSTEMS;
  const beats = "The joint model beats no pre-training";
  const each = treebanks.map((corpus) => {
    const claim = `${beats} in ${kit.corpusFacts(corpus)!.language}`;
    return [`joint-${corpus}`, after(claim, gain(joint, none, [corpus]), { corpus })];
  });
  return claimsOn(KITAEV, "test F1", allOf(treebanks), {
    "joint": theirs(`${beats}, on average`, gain(joint, none, treebanks), { published: 2.28 }),
    "monolingual-first": theirs(
      `${SEPARATE} that trains twice as long`,
      gain(monolingual, joint, treebanks),
      { published: 0.28, firstRoundOf: "monolingual" },
    ),
    ...Object.fromEntries(each),
    "multilingual-bert": ours(
      "Multilingual BERT helps a monolingual parser, on average",
      gain(monolingual, withoutBert, treebanks),
      { afterResults: true },
    ),
  });
}

function jointVsMonolingual(scale: kit.Scale): kit.Experiment {
  const { licensed, treebanks } = treebanksAt(scale);
  const paper = scale === "paper";
  return {
    runs: [
      ...treebanks.map((id) =>
        modelOf(`none-${id}`, scale, [id], { pretrained: false, budget: 2 })
      ),
      ...monolingualRows(scale, treebanks),
      // A small treebank has few sentences in a joint batch, so the joint run is longer.
      modelOf("joint", scale, treebanks, { budget: 2 }),
      ...scale === "compact" ? [...treebanks.map(withoutBert), paperTrial(treebanks)] : [],
      ...paper && kit.isLinked("ctb5") ? [chinese()] : [],
    ],
    claims: claimsAbout(treebanks),
    licensed: paper ? [...licensed, "ctb5"] : [],
    tables: {
      "table-2": [...treebanks.map((id) => `none-${id}`), ...treebanks, "joint"],
      "table-4": [...treebanks.filter((id) => id !== "ptb"), "joint"],
      "table-6": paper && kit.isLinked("ctb5") ? ["chinese"] : ["zh-sinica"],
    },
  };
}

/** Above, the joint model has twice the updates of the others. Here each side also has the other's. */
function equalBudgets(scale: kit.Scale): kit.Experiment {
  if (scale === "paper") {
    throw new ParselabError("at the paper scale there are no budgets: runs stop by the dev score");
  }
  const { treebanks } = treebanksAt(scale);
  const others = [
    modelOf("short-joint", scale, treebanks),
    modelOf("joint", scale, treebanks, { budget: 2 }),
    ...treebanks.map((id) => modelOf(`long-${id}`, scale, [id], { budget: 2 })),
  ];
  const seeds = scale === "smoke" ? [1] : [1, 2];
  const { monolingual, joint, longMonolingual, shortJoint } = SYSTEMS;
  return {
    runs: [
      ...monolingualRows(scale, treebanks),
      ...others.flatMap((run) => kit.withSeeds(run, seeds)),
    ],
    claims: claimsOn(KITAEV, "test F1", allOf(treebanks), {
      monolingual: theirs(SEPARATE, gain(monolingual, shortJoint, treebanks), {
        published: 0.28,
        longer: { effect: gain(longMonolingual, joint, treebanks) },
      }),
    }),
  };
}

const BOTH = `${MINILM}+characters`;
const NARROW = { "parser.encoder.width": 256, "parser.labelHidden": 128, ...parserDropout(0.1) };

function rates(rate: number, share: number): Record<string, number> {
  return { "training.learningRate": rate, "words.0.rateShare": share };
}

/** German has the largest treebank and French the smallest; Yiddish is foreign to the model. */
const [DE, FR, YI] = ["de-ipchg", "fr-sequoia", "yi-ppchy"];
const TRIALS: Record<string, [treebanks: string[], trial?: Variation["trial"]]> = {
  english: [[DE, FR, YI], { words: MINILM, set: {} }],
  faster: [[DE], { words: MINILM, set: rates(2e-3, 0.25) }],
  characters: [[DE, FR], { words: BOTH, set: rates(2e-3, 0.25) }],
  narrow: [[DE], { words: MINILM, set: { ...rates(2e-3, 0.5), ...NARROW } }],
  shallow: [[DE], {
    words: BOTH,
    set: { ...rates(3e-3, 0.2), ...NARROW, "words.0.tunedLayers": 2 },
  }],
  dropout: [[FR], { words: BOTH, set: rates(2e-3, 0.5) }],
  chosen: [[DE, FR, YI]],
};

/** The trials behind the multilingual model at `compact`. Only their dev scores count. */
function multilingualTuning(scale: kit.Scale): kit.Experiment {
  if (scale !== "compact") return { runs: [] };
  const rows = Object.entries(TRIALS).flatMap(([name, [treebanks, trial]]) => {
    // The English settings alone were also scored on test, before the others were tried.
    const joint = { testSentences: name === "english" ? null : 0 };
    return treebanks.map((id) => modelOf(`${name}-${id}`, scale, [id], { joint, trial }));
  });
  return { runs: rows };
}

export const studies: kit.Study[] = [
  { name: "joint_vs_monolingual", at: jointVsMonolingual },
  { name: "equal_budgets", at: equalBudgets },
  { name: "multilingual_tuning", at: multilingualTuning },
];
