/** A word's tags and features, chosen together so that they agree with each other and with its relation. */
import { argMax } from "../../support/arrays.ts";
import { z } from "../../support/schema.ts";
import { distinct, extended, frequencies, numbering } from "../../support/vocabulary.ts";
import { withoutSubtype } from "../../treebank/dependency.ts";

/** A word's features are one class together, so no set is given that the treebank never has. */
export const TAG_COLUMNS = ["upos", "xpos", "feats"] as const;
export type TagColumn = typeof TAG_COLUMNS[number];

const names = z.array(z.string()).optional();

export const Tags = z.object({
  /** Each head's classes. */
  upos: names,
  xpos: names,
  feats: names,
  /** The values that the three have on one word, with tabs between. */
  together: names,
  /** Each relation of the treebank, and the UPOS tags that it allows. */
  relations: z.record(z.string(), z.array(z.string())).optional(),
});
export type Tags = z.infer<typeof Tags>;

type Tagged = Partial<Record<TagColumn, string>> & { readonly deprel: string };

/** UD restricts the tags of these relations' words. Any word may bear another relation. */
const CLOSED = new Set("advmod aux case cc cop det expl mark nummod punct".split(" "));
/** A tag that stands under a relation less often than this is taken for a slip. */
const LEAST_SHARE = 0.002;

export function tagsIn(words: readonly Tagged[]): Tags {
  const columns = TAG_COLUMNS.filter((column) => words.some((word) => word[column] !== undefined));
  const whole = words.filter((word) => columns.every((column) => word[column] !== undefined));
  const groups = Map.groupBy(words, ({ deprel }) => withoutSubtype(deprel));
  const allowed = (relation: string): string[] => {
    const tags = groups.get(withoutSubtype(relation))!.flatMap(({ upos }) => upos ?? []);
    return [...frequencies(tags)].flatMap(([tag, n]) => n >= LEAST_SHARE * tags.length ? tag : []);
  };
  const relations = distinct(words.map(({ deprel }) => deprel));
  return {
    ...Object.fromEntries(
      columns.map((one) => [one, distinct(words.flatMap((w) => w[one] ?? []))]),
    ),
    together: distinct(whole.map((word) => TAG_COLUMNS.map((one) => word[one] ?? "").join("\t"))),
    relations: Object.fromEntries(relations.map((relation) => [relation, allowed(relation)])),
  };
}

/** A few trees cannot say what never goes together, so only what was restricted stays so. */
export function extendTags(known: Tags, found: Tags): Tags {
  const columns = TAG_COLUMNS.filter((column) => known[column] || found[column]);
  const isAlike = columns.every((column) => known[column]);
  const relations = { ...known.relations };
  for (const [relation, tags] of Object.entries(found.relations ?? {})) {
    relations[relation] = extended(relations[relation] ?? [], tags);
  }
  return {
    ...Object.fromEntries(
      columns.map((one) => [one, extended(known[one] ?? [], found[one] ?? [])]),
    ),
    together: known.together && isAlike ? extended(known.together, found.together!) : undefined,
    relations: known.relations && relations,
  };
}

/** The relations that a word may bear, the parser's own first, with their scores. It is read lazily. */
export type Relations = Iterable<readonly [relation: string, score: number]>;

/**
 * Gives a word's best relation, and its best class in each of the tags' columns, among those that
 * the treebank has together. A choice's score is the sum of the parser's and the heads'.
 */
export function agreeing(
  tags: Tags,
): (scores: Float32Array[], relations: Relations) => { classes: number[]; relation: string } {
  const columns = TAG_COLUMNS.filter((column) => tags[column]);
  const ids = columns.map((column) => numbering(tags[column]!));
  const all = (tags.together ?? []).map((values) => {
    const each = values.split("\t");
    return columns.map((column, c) => ids[c].get(each[TAG_COLUMNS.indexOf(column)]) ?? -1);
  }).filter((classes) => !classes.includes(-1));
  const keyOf = (classes: number[]): number => classes.reduce((key, id) => key * 2 ** 16 + id, 0);
  const choicesOf = (some: number[][]) => ({ some, keys: new Set(some.map(keyOf)) });
  const free = choicesOf(all);
  const closed = new Map(
    Object.entries(tags.upos && tags.relations || {})
      .filter(([relation]) => CLOSED.has(withoutSubtype(relation)))
      .map((
        [relation, allowed],
      ) => [relation, choicesOf(all.filter(([upos]) => allowed.includes(tags.upos![upos])))]),
  );
  const sumOf = (scores: Float32Array[], classes: number[]): number => {
    let sum = 0;
    for (let c = 0; c < classes.length; c++) sum += scores[c][classes[c]];
    return sum;
  };
  return (scores, relations) => {
    const apart = scores.map((row) => argMax(row));
    let best = { classes: apart, relation: "", score: -Infinity };
    for (const [relation, own] of relations) {
      const { some, keys } = closed.get(relation) ?? free;
      const fits = some.length === 0 || keys.has(keyOf(apart));
      const classes = fits ? apart : some[argMax(some.map((one) => sumOf(scores, one)))];
      const score = own + sumOf(scores, classes);
      if (score > best.score) best = { classes, relation, score };
      // No later relation scores more, or allows better tags.
      if (fits || !closed.has(relation)) break;
    }
    return best;
  };
}
