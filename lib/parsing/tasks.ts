/** The way into a parser and out of it, for phrases and for arcs. */
import type { Network } from "../models/network.ts";
import { annotatedIn, isOpen, UNIVERSAL_TAGS, withAnnotation } from "../treebank/annotation.ts";
import { type DependencyTree, unparsed, withArcs } from "../treebank/dependency.ts";
import type { Sentence } from "../treebank/sentence.ts";
import { brackets, fromBrackets, leaves, type Phrase } from "../treebank/tree.ts";
import { predictAll, type TaskSteps } from "./analyser.ts";
import type { Annotated } from "./annotated.ts";

export const phraseSteps: TaskSteps<Phrase, Phrase> = {
  prepare: (inputs) => inputs,
  empty: { label: "TOP", children: [] },
  finish(tree, { words, places, given }): Phrase {
    if (words.length === 0 || (!places && !given?.tags)) return tree;
    const placed = leaves(tree).map((leaf, i) => ({
      ...leaf,
      tag: isOpen(given?.tags?.[i] ?? "") ? leaf.tag : given!.tags![i],
      ...places?.[i],
    }));
    return fromBrackets(brackets(tree), placed);
  },
};

/**
 * A tree with the given tags. Those in `asUpos` go to UPOS. Any other, such as a Penn tag, goes to
 * XPOS, unless the `input` has its own there.
 */
function withGivenTags(
  tree: DependencyTree,
  input: DependencyTree,
  tags: readonly string[],
  asUpos: ReadonlySet<string>,
): DependencyTree {
  const words = tree.words.map((word, i) => {
    if (isOpen(tags[i])) return word;
    if (asUpos.has(tags[i])) return { ...word, upos: tags[i] };
    return input.words[i].xpos === "_" ? { ...word, xpos: tags[i] } : word;
  });
  return { ...tree, words };
}

/**
 * @param tagger whose tags the parser reads
 * @param annotated the UPOS tags of its annotator
 */
export function arcSteps(
  tagger?: Network<string[]>,
  annotated: readonly string[] = [],
): TaskSteps<Annotated, DependencyTree> {
  const readable = new Set(tagger?.description.inventory as string[] | undefined);
  // A model of a CoNLL-X treebank has that treebank's own tags in UPOS.
  const known = new Set([...UNIVERSAL_TAGS, ...readable, ...annotated]);
  /** Tag sets share a few names, as Penn's and UD's do SYM, so most of a sentence's must be known. */
  const asUpos = (tags: readonly string[]): Set<string> => {
    const filled = tags.filter((tag) => !isOpen(tag));
    const fitting = filled.filter((tag) => known.has(tag));
    return new Set(fitting.length > filled.length / 2 ? fitting : []);
  };
  return {
    prepare(inputs): readonly Sentence[] {
      if (!tagger) return inputs;
      const { model } = tagger;
      const predicted = predictAll((some) => model.decode(model.score(some)), inputs, []);
      return inputs.map(({ words, given }, i) => {
        const own = given?.tags ?? [];
        const read = asUpos(own).intersection(readable);
        return { words, tags: predicted[i].map((tag, k) => read.has(own[k]) ? own[k] : tag) };
      });
    },
    empty: { arcs: [], annotation: {} },
    finish({ arcs, annotation }, input, { tags }, i): DependencyTree {
      const { words, places, multiwords, tree, given } = input;
      const sentence = tree ?? unparsed(words, i + 1, places, multiwords);
      // The input's own columns stay, except that a model that can always gives UPOS.
      const givesUpos = Boolean(tagger || annotation.upos);
      const kept = annotatedIn(sentence).filter((column) => column !== "upos" || !givesUpos);
      const parsed = withAnnotation(withArcs(sentence, arcs, tags), annotation, kept);
      return given?.tags ? withGivenTags(parsed, sentence, given.tags, asUpos(given.tags)) : parsed;
    },
  };
}
