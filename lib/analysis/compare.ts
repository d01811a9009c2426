/** Where two systems differ: tables, figures and drawn sentences. */
import { drawArcs } from "../display/arcs.ts";
import { type Drawing, drawPanels } from "../display/drawing.ts";
import { escapeMarkup } from "../display/escape.ts";
import { figure } from "../display/figure.ts";
import type { Displayable } from "../display/notebook.ts";
import { type Table, table } from "../display/table.ts";
import { drawTree } from "../display/tree.ts";
import { ATTACHMENT_OPTIONS, type AttachmentRules } from "../evaluate/attachments.ts";
import { band, bandName, LENGTHS, WIDTHS } from "../evaluate/counts.ts";
import { pairedBootstrap } from "../evaluate/bootstrap.ts";
import {
  BRACKET_OPTIONS,
  type BRACKET_RULES,
  type BracketOptions,
  type BracketRules,
  chooseRules,
} from "../evaluate/bracket_rules.ts";
import { sidesOf } from "../evaluate/brackets.ts";
import { type AnyTree, wordsIn } from "../evaluate/calibration.ts";
import {
  confusionsOf,
  examineArcs,
  examineBrackets,
  type Examined,
  type Part,
  scoresBy,
} from "../evaluate/errors.ts";
import { range } from "../support/arrays.ts";
import { ParselabError } from "../support/errors.ts";
import { checkOptions } from "../support/options.ts";
import type { DependencyTree } from "../treebank/dependency.ts";
import type { Phrase } from "../treebank/tree.ts";
import { type Listed, listed, predictionsOf, type System } from "./sources.ts";

export interface CompareOptions extends AttachmentRules, BracketOptions {
  /** For phrases; `collins` by default. */
  readonly rules?: BracketRules | keyof typeof BRACKET_RULES;
}

/**
 * What `compare` finds: tables, and pictures that are drawn on request.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { compare, type Comparison } from "./lib/mod.ts";
 *
 * const gold = "data/sample/test.mrg";
 * const both: Comparison = await compare(gold, { one: gold, other: gold });
 * assert.equal(both.bootstrap.data.get("difference", 0), 0);
 * ```
 */
export interface Comparison {
  readonly scores: Table;
  /** The first system less the second, with a 95% interval and the papers' one-sided p. */
  readonly bootstrap: Table;
  readonly byLabel: Table;
  /** By the words of the sentence. */
  readonly byLength: Table;
  /** By the words of the phrase, or the length of the arc. */
  readonly byWidth: Table;
  /** Phrases or arcs in the right place under the wrong label, the commonest first. */
  readonly confusions: Table;
  /** Bars of one of the three breakdowns; of labels, the 15 commonest. */
  figure(by: "label" | "length" | "width"): Promise<Displayable>;
  /** The sentences in which one system has the most errors more than the other, drawn together. */
  differences(count?: number): Promise<Drawing>;
}

type Group = { name: string; count: number; scores: (Record<string, number> | undefined)[] };

function groups<Key>(
  both: Examined[],
  groupOf: (part: Part, sentence: number) => Key,
): (Group & { key: Key })[] {
  const scores = both.map(({ sentences }) => scoresBy(sentences, groupOf));
  return Array.from(new Set(scores.flatMap((each) => [...each.keys()])), (key) => (
    {
      key,
      name: `${key}`,
      count: scores[0].get(key)?.gold ?? 0,
      scores: scores.map((s) => s.get(key)),
    }
  ));
}

function breakdowns(
  both: Examined[],
  lengths: number[],
): Record<"label" | "length" | "width", Group[]> {
  const banded = (starts: number[], size: (part: Part, sentence: number) => number): Group[] =>
    groups(both, (part, i) => band(starts, size(part, i))).sort((a, b) => a.key - b.key)
      .map((group) => ({ ...group, name: bandName(starts, group.key) }));
  return {
    label: groups(both, ({ label }) => label).sort((a, b) => b.count - a.count),
    length: banded(LENGTHS, (_, i) => lengths[i]),
    width: banded(WIDTHS, ({ width }) => width),
  };
}

function confusionRows(both: Examined[], names: string[]): object[] {
  const all = both.flatMap(({ sentences }, system) =>
    confusionsOf(sentences).map((pair) => ({ ...pair, system }))
  );
  return [...Map.groupBy(all, ({ gold, predicted }) => `${gold} ${predicted}`).values()]
    .sort((a, b) => b.length - a.length).map((cases) => {
      const counts = names.map((
        name,
        s,
      ) => [`in ${name}`, cases.filter((c) => c.system === s).length]);
      return { gold: cases[0].gold, predicted: cases[0].predicted, ...Object.fromEntries(counts) };
    });
}

/** A failed parse has no words to set against the gold ones. */
function draw(tree: AnyTree, gold?: AnyTree): Promise<Drawing> {
  if (wordsIn(tree).length === 0) gold = undefined;
  return "words" in tree ? drawArcs(tree, gold as DependencyTree) : drawTree(tree, gold as Phrase);
}

/** How a system's trees are set against the gold ones, which are made ready once for both. */
function examiner(
  gold: Listed,
  rules: BracketRules,
  arcRules: AttachmentRules,
): (own: Listed) => Examined {
  if ("words" in gold.trees[0]) {
    const trees = gold.trees as DependencyTree[];
    return (own) => examineArcs(trees, own.trees as DependencyTree[], arcRules, [gold, own]);
  }
  const sides = sidesOf(gold.trees as Phrase[], rules);
  return (own) => examineBrackets(sides, own.trees as Phrase[], rules, [gold, own]);
}

/** The usual 10,000 up to 5,000 sentences. A larger set gets fewer, which bounds the time. */
function drawsFor(sentences: number): number {
  return Math.min(10_000, Math.max(1000, Math.floor(5e7 / sentences)));
}

/**
 * Compares two systems, by name, on gold trees or a file of them. A system is a list of trees, a
 * parser, a file of predictions, a model's folder or a shipped model's name.
 *
 * @example
 * ```ts
 * import { equal } from "node:assert/strict";
 * import { compare, parseBrackets, prepareTree } from "./lib/mod.ts";
 *
 * const trees = (text: string) => parseBrackets(text).map(prepareTree);
 * const gold = trees("(S (NP (NNS Dogs)) (VP (VBP bark)))");
 * const other = trees("(S (NP (NNS Dogs)) (NP (NN bark)))");
 * const { confusions } = await compare(gold, { right: gold, other });
 * equal(confusions.data.get("gold", 0), "VP");
 * ```
 */
export async function compare(
  goldTrees: readonly AnyTree[] | string,
  systems: Readonly<Record<string, System>>,
  options: CompareOptions = {},
): Promise<Comparison> {
  const forPhrases = ["rules", ...BRACKET_OPTIONS];
  checkOptions("compare", options, [...forPhrases, ...ATTACHMENT_OPTIONS]);
  if (typeof systems !== "object" || systems === null) {
    throw new ParselabError("compare takes gold trees, then two systems by name: { ours, theirs }");
  }
  const names = Object.keys(systems);
  if (names.length !== 2) throw new ParselabError(`compare takes two systems, not ${names.length}`);
  const rules = chooseRules(options.rules ?? "collins", options);
  const reading = { conventions: options.conventions, functionTags: rules.functionTags };
  const gold = await listed(goldTrees, "gold", reading);
  if (gold.trees.length === 0) throw new ParselabError(`${gold.name}: no sentences to score`);
  const arcs = "words" in gold.trees[0];
  if (arcs) checkOptions("compare, for dependencies,", options, ATTACHMENT_OPTIONS);
  else checkOptions("compare, for phrases,", options, forPhrases);
  const metric = arcs ? "las" : "f1";
  const examine = examiner(gold, rules, options);
  const predicted: (readonly AnyTree[])[] = [];
  const both: Examined[] = [];
  for (const name of names) {
    const own = await predictionsOf(systems[name], name, gold, reading);
    predicted.push(own.trees);
    both.push(examine(own));
  }
  const [first, second] = both.map(({ evaluation }) => evaluation);
  const { rule } = first;
  const draws = drawsFor(gold.trees.length);
  const { difference, interval: [low, high], p } = pairedBootstrap(first, second, metric, {
    draws,
  });
  const parts = breakdowns(both, gold.trees.map((tree) => wordsIn(tree).length));
  const titles = {
    label: "label",
    length: "sentence length",
    width: arcs ? "arc length" : "phrase length",
  };
  const breakdown = (by: keyof typeof parts): Promise<Table> => {
    const shown = by === "label" ? ["precision", "recall", "f1"] : ["f1"];
    const rows = parts[by].map(({ name, count, scores }) => ({
      [titles[by]]: name,
      gold: count,
      ...Object.fromEntries(
        names.flatMap((name, s) => shown.map((key) => [`${name} ${key}`, scores[s]?.[key]])),
      ),
      difference: (scores[0]?.f1 ?? 0) - (scores[1]?.f1 ?? 0),
    }));
    return table(rows, `Labelled ${arcs ? "arcs" : "phrases"} by ${titles[by]} (${rule})`);
  };
  return {
    scores: await table(
      names.map((system, s) => ({ system, ...both[s].evaluation.scores })),
      `${gold.trees.length} sentences (${rule})`,
    ),
    bootstrap: await table(
      [{ difference, low, high, p }],
      `${metric.toUpperCase()} of ${names.join(" less that of ")}, with a 95% interval` +
        (draws < 10_000 ? ` from ${draws} draws` : ""),
    ),
    byLabel: await breakdown("label"),
    byLength: await breakdown("length"),
    byWidth: await breakdown("width"),
    confusions: await table(confusionRows(both, names), "Right place, wrong label"),
    figure(by): Promise<Displayable> {
      const shown = parts[by].slice(0, 15);
      const x = shown.map(({ name }) => escapeMarkup(name));
      const data = names.map((name, s) => (
        {
          type: "bar",
          name: escapeMarkup(name),
          x,
          y: shown.map(({ scores }) => scores[s]?.f1 ?? 0),
        }
      ));
      const xaxis = { type: "category", title: { text: titles[by] } };
      const margin = { l: 60, r: 20, t: 20, b: 80 };
      const layout = { xaxis, yaxis: { title: { text: "labelled F1" } }, margin };
      return figure({ data, layout }, `Labelled F1 by ${titles[by]}`);
    },
    async differences(count = 3): Promise<Drawing> {
      const errors = (s: number, i: number): number =>
        both[s].sentences[i].missed.length + (arcs ? 0 : both[s].sentences[i].spurious.length);
      const gap = (i: number): number => Math.abs(errors(0, i) - errors(1, i));
      const worst = range(gold.trees.length).filter(gap).sort((a, b) => gap(b) - gap(a));
      const rows = worst.slice(0, count).map(async (i) => [
        // Arc diagrams carry their gold arcs below the words.
        ...arcs ? [] : [{ title: `Sentence ${i + 1}, gold`, drawing: await draw(gold.trees[i]) }],
        ...await Promise.all(names.map(async (name, s) => ({
          title: `Sentence ${i + 1}, ${name}: ${errors(s, i)} error(s)`,
          drawing: await draw(predicted[s][i], gold.trees[i]),
        }))),
      ]);
      return await drawPanels(await Promise.all(rows), "In no sentence has either more errors.");
    },
  };
}
