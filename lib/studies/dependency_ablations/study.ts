/** Wang et al., Tables 1 and 2, their remark on tags, and a control that they lack. */
import type { Claim, DeclaredRun, Experiment, Study } from "../../experiments/experiment.ts";
import type { Scale } from "../../models/presets.ts";
import { shippedFolder } from "../../network/shipped.ts";
import {
  type Change,
  licensedOr,
  ours,
  seeded,
  SMALL,
  SMALL_ELMO,
  theirs,
  wangRow,
} from "../rows.ts";
import { orderingSeeds, orderingVerdicts } from "./ordering_seeds.ts";

const ABLATED = shippedFolder("en-word-order-no-attention");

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

/** Published effects are differences in LAS, on the Penn Treebank or, for GUM, on CoNLL 2009. */
const CLAIMS: Claim[] = [
  theirs("Word ordering helps", "wo", "baseline", {
    published: 0.56,
    longer: { better: "long-wo", worse: "long-baseline" },
  }),
  theirs("The language model helps", "lm", "baseline", { published: 0.9 }),
  theirs("Word ordering adds to the language model", "lm-wo", "lm", { published: 0.37 }),
  theirs("Self-attention is part of the gain", "wo", "wo-no-attention", { published: 0.27 }),
  theirs("So it is beside the language model", "lm-wo", "lm-wo-no-attention", { published: 0.27 }),
  theirs("Word ordering helps without tags", "no-tags-wo", "no-tags"),
  ours("The gain is from pre-training, and not from width", "wo", "wo-untrained"),
  theirs("Word ordering helps on all of EWT", "full-wo", "full-baseline", { published: 0.56 }),
  theirs("It adds to the language model on all of EWT", "full-lm-wo", "full-lm", {
    published: 0.37,
  }),
  theirs("Word ordering helps on GUM", "gum-wo", "gum-baseline", { published: 0.57 }),
  theirs("It adds to the language model on GUM", "gum-lm-wo", "gum-lm", { published: 0.35 }),
  // The paper gives "about 0.2", and does not say for which model.
  theirs("Tags help", "baseline", "no-tags", { published: 0.2, afterResults: true }),
  theirs("Tags help beside word ordering", "wo", "no-tags-wo", {
    published: 0.2,
    afterResults: true,
  }),
];

export function dependencyAblations(scale: Scale): Experiment {
  const rows = (prefix: string, changes: Record<string, Change>, shared: Change): DeclaredRun[] =>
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
  return { runs, claims: CLAIMS, licensed, tables, standIns: [SMALL_ELMO] };
}

export const studies: Study[] = [
  { name: "dependency_ablations", at: dependencyAblations },
  { name: "ordering_seeds", at: orderingSeeds, verdicts: orderingVerdicts },
];
