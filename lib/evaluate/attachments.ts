/** Unlabelled and labelled attachment scores. */
import { ParselabError } from "../support/errors.ts";
import { type DependencyTree, formsOf, type Word } from "../treebank/dependency.ts";
import { IN_MEMORY, type Origins, requireAligned } from "./alignment.ts";
import { columns, type Evaluation, scoresOf } from "./counts.ts";

export const PUNCTUATION_RULES = ["keep", "tag", "form"] as const;

/** The defaults are those of UD's official scorer. */
export interface AttachmentRules {
  /** Count punctuation (`keep`), or skip it by its gold `tag` or by its `form`. */
  readonly punctuation?: typeof PUNCTUATION_RULES[number];
  /** Whether nmod:poss differs from nmod. */
  readonly subtypes?: boolean;
}

export type AttachmentEvaluation = Evaluation<{ uas: number; las: number }>;

const PENN_PUNCTUATION = new Set([",", ":", ".", "``", "''"]);

export function punctuationRule(
  rule: AttachmentRules["punctuation"],
  gold: readonly DependencyTree[],
): [name: string, skips: (word: Word) => boolean] {
  if (rule === "keep") return ["punctuation counted", () => false];
  if (rule === "form") return ["punctuation skipped by form", (w) => /^\p{P}+$/u.test(w.form)];
  const byTag: ReturnType<typeof punctuationRule>[] = [
    [
      "punctuation skipped by Penn tag",
      (w) => [w.xpos, w.upos].some((t) => PENN_PUNCTUATION.has(t)),
    ],
    ["punctuation skipped by the tag PUNCT", (w) => w.upos === "PUNCT"],
  ];
  return byTag.find(([, skips]) => gold.some((tree) => tree.words.some(skips))) ??
    ["punctuation counted, as no gold tag marks any", () => false];
}

export function scoreListedAttachments(
  gold: readonly DependencyTree[],
  predicted: readonly DependencyTree[],
  { punctuation = "keep", subtypes = false }: AttachmentRules,
  origins: Origins,
): AttachmentEvaluation {
  // UD's scorer disregards spaces inside a form.
  const bare = (form: string): string => form.replace(/\p{Zs}/gu, "").normalize();
  requireAligned(
    { ...origins[0], words: gold.map(formsOf) },
    { ...origins[1], words: predicted.map(formsOf) },
    (a, b) => a === b || bare(a) === bare(b),
  );
  const [name, skips] = punctuationRule(punctuation, gold);
  const label = ({ deprel }: Word): string => subtypes ? deprel : deprel.split(":")[0];
  const rows = gold.map((tree, i) => {
    const row = { words: 0, attached: 0, labelled: 0 };
    tree.words.forEach((word, k) => {
      if (word.head === null) {
        throw new ParselabError(`word ${k + 1} of gold sentence ${i + 1} has no head`);
      }
      if (skips(word)) return;
      const guess = predicted[i].words.at(k), attached = guess?.head === word.head;
      row.words++;
      row.attached += Number(attached);
      row.labelled += Number(attached && label(guess) === label(word));
    });
    return row;
  });
  const counts = columns(rows, "words", "attached", "labelled");
  const rule = `${name}, subtypes ${subtypes ? "counted" : "ignored"}`;
  return { rule, scores: scoresOf(counts, "uas", "las"), counts };
}

/** Scores predicted dependency trees against gold ones over the same words. */
export function scoreAttachments(
  gold: readonly DependencyTree[],
  predicted: readonly DependencyTree[],
  rules: AttachmentRules = {},
): AttachmentEvaluation {
  return scoreListedAttachments(gold, predicted, rules, IN_MEMORY);
}
