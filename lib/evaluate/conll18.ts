/** The measures of the CoNLL 2018 shared task (Zeman et al. 2018), for parses of raw text. */
import { ParselabError } from "../support/errors.ts";
import { requireTrees } from "../treebank/arguments.ts";
import { type DependencyTree, withoutSubtype } from "../treebank/dependency.ts";
import { IN_MEMORY, type Origins } from "./alignment.ts";
import { type Counts, type Evaluation, scoresOf } from "./counts.ts";
import {
  alignWords,
  type PlacedWord,
  requireSameText,
  type Segmented,
  segmented,
  type Span,
  UNALIGNED,
} from "./word_alignment.ts";

/** Our name for each measure, and that of UD's scorer. */
export const CONLL18_TITLES = {
  tokens: "Tokens",
  sentences: "Sentences",
  words: "Words",
  upos: "UPOS",
  ufeats: "UFeats",
  lemmas: "Lemmas",
  uas: "UAS",
  las: "LAS",
  clas: "CLAS",
  mlas: "MLAS",
  blex: "BLEX",
};
type Measure = keyof typeof CONLL18_TITLES;
export type Conll18Evaluation = Evaluation<Record<Measure, number>>;

const listed = (names: string): Set<string> => new Set(names.split(/\s+/));

const CONTENT_RELATIONS = listed(`acl advcl advmod amod appos ccomp compound conj csubj dep
  discourse dislocated expl fixed flat goeswith iobj list nmod nsubj nummod obj obl orphan parataxis
  reparandum root vocative xcomp`);
const FUNCTION_RELATIONS = listed("aux case cc clf cop det mark");
/** Those that were universal in 2018. */
const FEATURES = listed(`Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood Number
  NumType Person Polarity Polite Poss PronType Reflex Tense VerbForm Voice`);

/** The head of a root, beside words' positions and `UNALIGNED`. */
const ROOT = -2;

/** What is compared of a word. Other words are named by their positions in the whole file. */
interface Analysis {
  readonly lemma: string;
  readonly upos: string;
  readonly feats: string;
  readonly head: number;
  readonly relation: string;
  readonly functionWords: number[];
}

function analyses(trees: readonly DependencyTree[], name: string): Analysis[] {
  const all: Analysis[] = [];
  for (const [i, { words }] of trees.entries()) {
    const first = all.length;
    for (const [k, { lemma, upos, feats, head, deprel }] of words.entries()) {
      if (head === null) {
        throw new ParselabError(`word ${k + 1} of ${name} sentence ${i + 1} has no head`);
      }
      const universal = feats.split("|").filter((feature) => FEATURES.has(feature.split("=")[0]));
      all.push({
        lemma: lemma.normalize(),
        upos,
        feats: universal.sort().join("|"),
        head: head === 0 ? ROOT : first + head - 1,
        relation: withoutSubtype(deprel),
        functionWords: [],
      });
    }
  }
  for (const [position, { head, relation }] of all.entries()) {
    if (head !== ROOT && FUNCTION_RELATIONS.has(relation)) all[head].functionWords.push(position);
  }
  return all;
}

/** The columns in which an aligned pair of words may be counted, and whether it is. */
function judge(
  gold: Analysis[],
  predicted: Analysis[],
  goldOf: Int32Array,
  position: number,
): Record<string, boolean> {
  const ours = gold[goldOf[position]];
  const theirs = predicted[position];
  const sameMorphology = (a: Analysis, b: Analysis): boolean =>
    a.upos === b.upos && a.feats === b.feats;
  const sameFunctionWords = ours.functionWords.length === theirs.functionWords.length &&
    theirs.functionWords.every((p, k) => {
      const g = ours.functionWords[k];
      return goldOf[p] === g && gold[g].relation === predicted[p].relation &&
        sameMorphology(gold[g], predicted[p]);
    });
  // A treebank that gives a word no lemma takes any.
  const lemmas = ours.lemma === "_" || ours.lemma === theirs.lemma;
  const attached = ours.head === (theirs.head === ROOT ? ROOT : goldOf[theirs.head]);
  const labelled = attached && ours.relation === theirs.relation;
  const clas = labelled && CONTENT_RELATIONS.has(ours.relation);
  return {
    matchedWords: true,
    upos: ours.upos === theirs.upos,
    ufeats: ours.feats === theirs.feats,
    lemmas,
    attached,
    labelled,
    clas,
    mlas: clas && sameMorphology(ours, theirs) && sameFunctionWords,
    blex: clas && lemmas,
  };
}

const COLUMNS = listed(`tokens predictedTokens matchedTokens sentences predictedSentences
  matchedSentences words predictedWords matchedWords upos ufeats lemmas attached labelled content
  predictedContent clas mlas blex`);

/** Counts for each gold sentence. Anything is counted with the sentence in which it starts. */
class Tally {
  readonly counts: Counts;
  readonly #sentenceAt: Int32Array;

  constructor({ text, sentences }: Segmented) {
    this.counts = Object.fromEntries([...COLUMNS].map((name) => [name, sentences.map(() => 0)]));
    this.#sentenceAt = new Int32Array(text.length + 1);
    for (const [i, { start, end }] of sentences.entries()) this.#sentenceAt.fill(i, start, end + 1);
  }

  add(column: string, spans: readonly Span[]): void {
    for (const { start } of spans) this.counts[column][this.#sentenceAt[start]]++;
  }
}

function matching(gold: Span[], predicted: Span[]): Span[] {
  const ends = new Map(predicted.map(({ start, end }) => [start, end]));
  return gold.filter(({ start, end }) => ends.get(start) === end);
}

function contentWords(words: PlacedWord[], analysed: Analysis[]): PlacedWord[] {
  return words.filter((_, i) => CONTENT_RELATIONS.has(analysed[i].relation));
}

export function scoreListedConll18(
  goldTrees: readonly DependencyTree[],
  predictedTrees: readonly DependencyTree[],
  origins: Origins,
): Conll18Evaluation {
  const gold = segmented(goldTrees);
  const predicted = segmented(predictedTrees);
  requireSameText([gold, predicted], origins);
  const ours = analyses(goldTrees, "gold");
  const theirs = analyses(predictedTrees, "predicted");
  // A blank line of input gives a tree with no words, which a file does not show.
  const [goldSentences, predictedSentences] = [gold, predicted]
    .map(({ sentences }) => sentences.filter(({ start, end }) => start < end));

  const tally = new Tally(gold);
  tally.add("tokens", gold.tokens);
  tally.add("predictedTokens", predicted.tokens);
  tally.add("matchedTokens", matching(gold.tokens, predicted.tokens));
  tally.add("sentences", goldSentences);
  tally.add("predictedSentences", predictedSentences);
  tally.add("matchedSentences", matching(goldSentences, predictedSentences));
  tally.add("words", gold.words);
  tally.add("predictedWords", predicted.words);
  tally.add("content", contentWords(gold.words, ours));
  tally.add("predictedContent", contentWords(predicted.words, theirs));
  const goldOf = alignWords(gold.words, predicted.words);
  for (const [position, g] of goldOf.entries()) {
    if (g === UNALIGNED) continue;
    for (const [column, isRight] of Object.entries(judge(ours, theirs, goldOf, position))) {
      if (isRight) tally.add(column, [gold.words[g]]);
    }
  }
  const { counts } = tally;
  const scores = scoresOf(counts, ...Object.keys(CONLL18_TITLES) as Measure[]);
  return { rule: "CoNLL 2018, aligned over characters", scores, counts };
}

/**
 * The eleven F1 measures of UD's scorer. The predicted trees may split the text into other
 * sentences, tokens and words, as long as their tokens spell it. `scoreInterval` and
 * `pairedBootstrap` take the result, and the name of any of its scores.
 *
 * @example
 * ```ts
 * import { deepEqual, equal } from "node:assert/strict";
 * import { parseConll, scoreConll18, scoreInterval } from "./lib/mod.ts";
 *
 * const conll = (...rows: string[]) => parseConll(rows.join("\n").replaceAll(" ", "\t"));
 * const gold = conll("1 Go go VERB _ _ 0 root _ _", "2 ! ! PUNCT _ _ 1 punct _ _");
 * const predicted = conll("1 Go! go VERB _ _ 0 root _ _");
 * const result = scoreConll18(gold, predicted);
 * equal(result.scores.sentences, 100);
 * deepEqual(scoreInterval(result, "words"), [0, 0]);
 * ```
 */
export function scoreConll18(
  gold: readonly DependencyTree[],
  predicted: readonly DependencyTree[],
): Conll18Evaluation {
  requireTrees(gold, "scoreConll18", "dependency");
  requireTrees(predicted, "scoreConll18", "dependency");
  return scoreListedConll18(gold, predicted, IN_MEMORY);
}
