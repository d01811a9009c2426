/** Sentences from a treebank's files: their words and ids, and what `--given` takes of them. */
import { notify, ParselabError } from "../../support/errors.ts";
import type { Format, LineReader } from "../../support/lines.ts";
import { isOpen } from "../../treebank/annotation.ts";
import { bracketFormat, type LocatedTree } from "../../treebank/brackets.ts";
import { conllFormat } from "../../treebank/conll.ts";
import { type Conventions, converter } from "../../treebank/conventions.ts";
import { type DependencyTree, formsOf } from "../../treebank/dependency.ts";
import {
  LEMMA_SAMPLE,
  lemmaFault,
  refuseTraces,
  resolveConventions,
} from "../../treebank/named_conventions.ts";
import { prepareTreeWith } from "../../treebank/prepare.ts";
import { brackets, leaves, type Phrase, wordsOf } from "../../treebank/tree.ts";
import type { Item, Settings } from "./item.ts";

function givenByBrackets(tree: Phrase, { given = [] }: Settings): Item["given"] {
  const spans = brackets(tree).slice(1)
    .map(({ start, end, label }) => isOpen(label) ? { start, end } : { start, end, label });
  return {
    ...(given.includes("tags") && { tags: leaves(tree).map(({ tag }) => tag) }),
    ...(given.includes("brackets") && { brackets: spans }),
  };
}

/** A constituency parser's tags are a treebank's own, which CoNLL-U keeps in XPOS. */
function givenByConll({ words }: DependencyTree, { task }: Settings): Item["given"] {
  const own = task === "constituency" && words.some(({ xpos }) => xpos !== "_");
  return { tags: words.map(({ upos, xpos }) => own ? xpos : upos) };
}

/** Bracketed trees, rewritten by conventions. None goes out before the sample is read. */
function convertedFormat(conventions: Conventions): Format<LocatedTree> {
  return (source, emit) => {
    const held: LocatedTree[] = [];
    let convert: ReturnType<typeof converter> | undefined;
    const release = (): void => {
      convert ??= converter(conventions, held.map(({ tree }) => tree));
      for (const item of held.splice(0)) emit({ ...item, tree: convert(item.tree) });
    };
    const reader = bracketFormat(source, (item) => {
      held.push(item);
      if (convert || held.length === LEMMA_SAMPLE) release();
    });
    return {
      line: reader.line,
      end(lines): void {
        release();
        reader.end?.(lines);
      },
    };
  };
}

/**
 * Bracketed trees as they are, unless they evidently need conventions. While the first ones seem to
 * have lemmas they are held back, since later ones may show that their hyphens are their own.
 */
function plainFormat(source: string, emit: (item: LocatedTree) => void): LineReader {
  const sample: LocatedTree[] = [];
  const held: LocatedTree[] = [];
  let fault: Error | undefined;
  const reader = bracketFormat(source, (item) => {
    refuseTraces(item, source);
    if (sample.length === LEMMA_SAMPLE) return emit(item);
    sample.push(item);
    held.push(item);
    fault = lemmaFault(sample, source);
    if (!fault) held.splice(0).forEach((one) => emit(one));
    else if (sample.length === LEMMA_SAMPLE) throw fault;
  });
  return {
    line: reader.line,
    end(lines): void {
      if (fault) throw fault;
      reader.end?.(lines);
    },
  };
}

export function bracketItems(settings: Settings): Format<Item> {
  const { conventions, given } = settings;
  const format = conventions === undefined
    ? plainFormat
    : convertedFormat(resolveConventions(conventions));
  return (source, emit) =>
    format(source, ({ tree: written, line, id }) => {
      const tree = prepareTreeWith(written, settings);
      const words = wordsOf(tree);
      if (words.length === 0) return notify(`${source}:${line}: left out a tree with no words`);
      emit({ words, line, id, given: given && givenByBrackets(tree, settings) });
    });
}

/** Turns a broken CoNLL sentence into a fault of its own, and reads on after the next blank line. */
function recovering(format: Format<Item>): Format<Item> {
  return (source, emit) => {
    let reader = format(source, emit);
    let skipping = false;
    let hasHeader = false;
    const attempt = (line: number, step: () => void): boolean => {
      try {
        step();
        return true;
      } catch (error) {
        // A fresh reader would not know the columns of CoNLL-U Plus.
        if (!(error instanceof ParselabError) || hasHeader) throw error;
        const [, at = line, fault = error.message] =
          /^:(\d+): (.*)/s.exec(error.message.slice(source.length)) ?? [];
        emit({ words: [], line: Number(at), fault });
        reader = format(source, emit);
        return false;
      }
    };
    return {
      line(text, line): void {
        hasHeader ||= /^#\s*global\.columns\b/.test(text);
        if (!skipping) skipping = !attempt(line, () => reader.line(text, line));
        if (text.trim() === "") skipping = false;
      },
      end(lines): void {
        attempt(lines, () => reader.end?.(lines));
      },
    };
  };
}

export function conllItems(settings: Settings): Format<Item> {
  return recovering((source, emit) =>
    conllFormat(source, ({ tree, line }) => {
      const id = tree.comments.join("\n").match(/^#\s*sent_id[ \t]*=[ \t]*(.*\S)/m)?.[1];
      const given = settings.given && givenByConll(tree, settings);
      emit({ words: formsOf(tree), line, tree, id, given });
    })
  );
}
