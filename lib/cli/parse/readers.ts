/** A reader of sentences for each input format. Nothing here needs a model's weights. */
import type { Input } from "../../parsing/analyser.ts";
import { LineError, notify, ParselabError, quote } from "../../support/errors.ts";
import type { Format, LineReader } from "../../support/lines.ts";
import { isOpen } from "../../treebank/annotation.ts";
import { bracketFormat, type LocatedTree } from "../../treebank/brackets.ts";
import { conllFormat } from "../../treebank/conll.ts";
import { type Conventions, converter } from "../../treebank/conventions.ts";
import { type DependencyTree, formsOf, idOf } from "../../treebank/dependency.ts";
import {
  type InputFormat,
  proseReader,
  recordReader,
  type TextSplitter,
} from "../../treebank/formats.ts";
import {
  LEMMA_SAMPLE,
  lemmaFault,
  refuseTraces,
  resolveConventions,
} from "../../treebank/named_conventions.ts";
import { prepareTreeWith } from "../../treebank/prepare.ts";
import { fieldIndex, type Fields, type TextRecord } from "../../treebank/records.ts";
import type { Tokens } from "../../treebank/sentence.ts";
import { brackets, leaves, type Phrase, wordsOf } from "../../treebank/tree.ts";
import type { Settings } from "./settings.ts";

/** A sentence as a reader gives it. Only an empty record, or a broken item, has no words. */
export interface Item extends Input, Pick<Tokens, "line" | "multiwords"> {
  /** The id that its treebank gives it. */
  readonly id?: string;
  /** Its record's other fields. */
  readonly fields?: Fields;
  /** Why it cannot be parsed. */
  readonly fault?: string;
}

function sentencesOf(record: TextRecord, splitter: TextSplitter): Item[] {
  const { line, fields } = record;
  if ("fault" in record) return [{ words: [], line, fields, fault: record.fault }];
  if (Array.isArray(record.text)) return [{ words: record.text, line, fields }];
  const sentences = splitter.split(record.text);
  if (sentences.length === 0) return [{ words: [], places: [], line, fields }];
  return sentences.map((sentence) => ({ ...sentence, line, fields }));
}

/**
 * Records with only the fields that `--carry` names. A name that none of them has is refused: in a
 * table at once, and in JSON Lines, whose records may differ, at the end.
 */
function carrying(
  records: Format<TextRecord>,
  wanted: readonly string[],
  isTable: boolean,
): Format<TextRecord> {
  return (source, emit) => {
    const met = new Set<string>();
    let sound = false;
    const check = (): void => {
      const absent = sound ? wanted.find((name) => fieldIndex([...met], name) < 0) : undefined;
      if (absent === undefined) return;
      const some = [...met].slice(0, 20).map(quote).join(", ") || "none";
      throw new ParselabError(
        `${source}: --carry names ${quote(absent)}, and the fields beside the text are: ${some}`,
      );
    };
    const reader = records(source, (record) => {
      const names = [...record.fields.keys()];
      const kept = wanted.map((name) => names[fieldIndex(names, name)]);
      for (const name of names) met.add(name);
      sound ||= "text" in record;
      if (isTable) check();
      emit({
        ...record,
        fields: new Map([...record.fields].filter(([name]) => kept.includes(name))),
      });
    });
    return {
      line: reader.line,
      end(lines): void {
        reader.end?.(lines);
        check();
      },
    };
  };
}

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

function bracketItems(settings: Settings): Format<Item> {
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
    const attempt = (step: () => void): boolean => {
      try {
        step();
        return true;
      } catch (error) {
        // A fresh reader would not know the columns of CoNLL-U Plus.
        if (!(error instanceof LineError) || hasHeader) throw error;
        emit({ words: [], line: error.line, fault: error.fault });
        reader = format(source, emit);
        return false;
      }
    };
    return {
      line(text, line): void {
        hasHeader ||= /^#\s*global\.columns\b/.test(text);
        if (!skipping) skipping = !attempt(() => reader.line(text, line));
        if (text.trim() === "") skipping = false;
      },
      end(lines): void {
        attempt(() => reader.end?.(lines));
      },
    };
  };
}

function conllItems(settings: Settings): Format<Item> {
  return recovering((source, emit) =>
    conllFormat(source, ({ tree, line }) => {
      const given = settings.given && givenByConll(tree, settings);
      emit({ words: formsOf(tree), line, tree, id: idOf(tree), given });
    })
  );
}

/** Every file must have what `--given` takes from it. */
function checkGiven(format: InputFormat, { given }: Settings, source: string): void {
  if (format === "brackets") return;
  const misfit = (flag: string, needs: string): Error =>
    new ParselabError(`${source} is read as ${format}, and ${flag} needs ${needs}`);
  if (given?.includes("brackets")) throw misfit("--given brackets", "bracketed trees");
  if (given && format !== "conllu") throw misfit("--given tags", "bracketed trees or CoNLL-U");
}

/** @param splitter is called only for input that is to be split */
export async function readerOf(
  format: InputFormat,
  settings: Settings,
  splitter: () => TextSplitter,
  source: string,
): Promise<Format<Item>> {
  checkGiven(format, settings, source);
  if (format === "brackets") return bracketItems(settings);
  if (format === "conllu") return conllItems(settings);
  if (format !== "jsonl" && format !== "csv") return await proseReader(format, splitter);
  const all = await recordReader(format, settings);
  const records = settings.carry ? carrying(all, settings.carry, format === "csv") : all;
  const splitting = splitter();
  return (name, emit) =>
    records(name, (record) => sentencesOf(record, splitting).forEach((item) => emit(item)));
}
