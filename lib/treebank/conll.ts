/** Reads CoNLL-U, CoNLL-U Plus, CoNLL-X and CoNLL 2009, and writes the first two. */
import { errorAt, ParselabError, quote } from "../support/errors.ts";
import { type LineReader, parseItems, readItems } from "../support/lines.ts";
import { requirePath, requireText, requireTree } from "./arguments.ts";
import {
  COLUMNS,
  type DependencyTree,
  type EmptyNode,
  type Extended,
  findCycle,
  type MultiwordToken,
  type Word,
} from "./dependency.ts";

export interface LocatedSentence {
  readonly tree: DependencyTree;
  /** The line of its first word. */
  readonly line: number;
}

interface Row extends Extended {
  /** CoNLL-U's ten. */
  readonly columns: string[];
}

type Fail = (cause: string) => Error;

/** The comment with which a CoNLL-U Plus file names its columns. */
const HEADER = /^#\s*global\.columns\s*=/;

/** The columns that a header names, unless they are just CoNLL-U's. */
function declaredLayout(header: string, fail: Fail): string[] | undefined {
  const layout = header.replace(HEADER, "").trim().split(/\s+/);
  const lacking = ["ID", "FORM"].find((name) => !layout.includes(name));
  if (lacking) throw fail(`global.columns names no ${lacking} column`);
  if (new Set(layout).size < layout.length) throw fail("global.columns names a column twice");
  return layout.join() === COLUMNS.join() ? undefined : layout;
}

/** CoNLL 2009 has 12 columns before its semantic roles, which are not read. */
function byCount(cells: string[], fail: Fail): Row {
  if (cells.length === 10) return { columns: cells };
  if (cells.length < 12 || !cells.slice(8, 10).every((cell) => /^(\d+|_)$/.test(cell))) {
    throw fail(
      `${cells.length} tab-separated column(s) in ${quote(cells.join("\t"))}; ` +
        "CoNLL-U and CoNLL-X have 10, " +
        "CoNLL 2009 has 12 or more, with heads in the 9th and 10th, " +
        "and CoNLL-U Plus names its own in a first line, # global.columns = ID FORM …",
    );
  }
  const [id, form, lemma, , pos, , feats, , head, phead, deprel, pdeprel] = cells;
  // A system's output may fill only the predicted columns.
  const arc = head === "_" ? [phead, pdeprel] : [head, deprel];
  return { columns: [id, form, lemma, pos, pos, feats, ...arc, "_", "_"] };
}

function byLayout(cells: string[], layout: readonly string[], fail: Fail): Row {
  // `cut -f 1-10` makes plain CoNLL-U of such a file, and leaves its header.
  const isCut = cells.length === 10 && COLUMNS.every((name, i) => layout[i] === name);
  if (cells.length !== layout.length && !isCut) {
    throw fail(
      `${cells.length} tab-separated column(s), and global.columns names ${layout.length}`,
    );
  }
  const values = new Map(layout.map((name, i) => [name, cells[i] ?? "_"]));
  const extra = [...values].filter(([name]) => !COLUMNS.includes(name));
  const empty = extra.find(([, cell]) => cell.trim() === "");
  if (empty) throw fail(`${quote(empty[0])} is empty; write _ for no value`);
  const columns = COLUMNS.map((name) => values.get(name) ?? "_");
  return { columns, extra: Object.fromEntries(extra) };
}

function rowOf(text: string, layout: readonly string[] | undefined, fail: Fail): Row {
  // Spaces may stand inside a form, but around a value they are only padding.
  const cells = text.replace(/^ +|[ \t]+$/g, "").split("\t")
    .map((cell) => cell.replace(/^ +| +$/g, ""));
  const row = layout ? byLayout(cells, layout, fail) : byCount(cells, fail);
  const empty = row.columns.findIndex((cell) => cell.trim() === "");
  if (empty >= 0) throw fail(`${COLUMNS[empty]} is empty; write _ for no value`);
  return row;
}

function cellsOf({ columns, extra }: Row, layout?: readonly string[]): string[] {
  return layout?.map((name) => columns[COLUMNS.indexOf(name)] ?? extra?.[name] ?? "_") ?? columns;
}

/** Gathers one sentence, checking each row against those before it. */
class SentenceBuilder implements DependencyTree {
  readonly comments: string[] = [];
  readonly words: Word[] = [];
  readonly multiwordTokens: MultiwordToken[] = [];
  readonly emptyNodes: EmptyNode[] = [];
  readonly wordLines: number[] = [];
  #tokenLine = 0;
  #emptyRun = 0;
  started = false;

  constructor(private readonly source: string) {}

  row([id, ...columns]: string[], extended: Extended, line: number): void {
    const fail = (cause: string): Error => errorAt(this.source, line, cause);
    const parts = /^(0|[1-9]\d*)(?:([-.])([1-9]\d*))?$/.exec(id);
    if (!parts) throw fail(`the id ${quote(id)} is not like 3, 3-4 or 3.1`);
    const first = Number(parts[1]);
    const second = Number(parts[3]);
    const count = this.words.length;
    const token = this.multiwordTokens.at(-1);
    this.started = true;
    if (parts[2] === ".") {
      this.#emptyRun++;
      const expected = `${count}.${this.#emptyRun}`;
      if (id !== expected) throw fail(`the empty node ${id} stands where ${expected} belongs`);
      if (token?.first === count + 1) {
        throw fail(`the empty node ${id} parts a range from its word`);
      }
      this.emptyNodes.push({ after: count, columns, ...extended });
    } else if (parts[2] === "-") {
      if (second < first) throw fail(`the range ${id} runs backwards`);
      if (first !== count + 1) throw fail(`the range ${id} must stand just before word ${first}`);
      if (token && token.last >= first) throw fail(`the range ${id} overlaps the one before it`);
      this.multiwordTokens.push({ first, last: second, columns, ...extended });
      this.#tokenLine = line;
    } else {
      if (first !== count + 1) {
        const hint = first === 1 ? "; is a blank line missing?" : "";
        throw fail(`word ${id} stands where word ${count + 1} belongs${hint}`);
      }
      const [form, lemma, upos, xpos, feats, head, deprel, deps, misc] = columns;
      if (!/^(0|[1-9]\d*|_)$/.test(head)) throw fail(`the head ${quote(head)} is not a word's id`);
      const headId = head === "_" ? null : Number(head);
      const word = { form, lemma, upos, xpos, feats, head: headId, deprel, deps, misc };
      this.words.push({ ...word, ...extended });
      this.wordLines.push(line);
      this.#emptyRun = 0;
    }
  }

  finish(line: number): LocatedSentence {
    const { comments, words, multiwordTokens, emptyNodes, wordLines, source } = this;
    if (words.length === 0) throw errorAt(source, line, "the sentence that ends here has no words");
    if ((multiwordTokens.at(-1)?.last ?? 0) > words.length) {
      throw errorAt(source, this.#tokenLine, `the range runs past the last word, ${words.length}`);
    }
    const heads = words.map((word) => word.head);
    const stray = heads.findIndex((head) => (head ?? 0) > words.length);
    if (stray >= 0) {
      const cause = `the head ${heads[stray]} is past the last word, ${words.length}`;
      throw errorAt(source, wordLines[stray], cause);
    }
    const cycle = findCycle(heads);
    if (cycle) {
      throw errorAt(source, wordLines[cycle - 1], `the heads of word ${cycle} form a cycle`);
    }
    return { tree: { comments, words, multiwordTokens, emptyNodes }, line: wordLines[0] };
  }
}

/** The CoNLL formats, for `readItems`. A header, or else the number of columns, tells them apart. */
export function conllFormat(source: string, emit: (item: LocatedSentence) => void): LineReader {
  let sentence = new SentenceBuilder(source);
  let layout: readonly string[] | undefined;
  const finish = (line: number): void => {
    // Comments set off by a blank line go with the next sentence.
    if (!sentence.started) return;
    const item = sentence.finish(line);
    emit(layout ? { ...item, tree: { ...item.tree, layout } } : item);
    sentence = new SentenceBuilder(source);
  };
  return {
    line(text, line): void {
      const fail = (cause: string): Error => errorAt(source, line, cause);
      if (text.trim() === "") return finish(line);
      if (HEADER.test(text)) layout = declaredLayout(text, fail);
      if (text.startsWith("#")) return void sentence.comments.push(text);
      const { columns, ...extended } = rowOf(text, layout, fail);
      sentence.row(columns, extended, line);
    },
    end(lines): void {
      finish(lines);
      if (sentence.comments.length > 0) {
        throw errorAt(source, lines, "the file ends with comments that belong to no sentence");
      }
    },
  };
}

/** Refuses a sentence that lacks a head, for training and scoring. */
export function requireHeads({ tree, line }: LocatedSentence, source: string): void {
  const missing = tree.words.findIndex((word) => word.head === null);
  if (missing >= 0) throw errorAt(source, line, `word ${missing + 1} of this sentence has no head`);
}

/**
 * The sentences of a text in CoNLL-U, CoNLL-U Plus, CoNLL-X or CoNLL 2009.
 *
 * @example
 * ```ts
 * import { equal } from "node:assert/strict";
 * import { parseConll } from "./lib/mod.ts";
 *
 * const [tree] = parseConll("1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\t_");
 * equal(tree.words[0].deprel, "root");
 * ```
 */
export function parseConll(text: string): DependencyTree[] {
  requireText(text, "parseConll", "readConll");
  return parseItems(text, conllFormat).map(({ tree }) => tree);
}

/**
 * The sentences of a file in one of those formats, plain or gzipped.
 *
 * @example
 * ```ts
 * import { equal } from "node:assert/strict";
 * import { readConll } from "./lib/mod.ts";
 *
 * equal((await readConll("data/sample/dev.conllu")).length, 16);
 * ```
 */
export async function readConll(path: string): Promise<DependencyTree[]> {
  requirePath(path, "readConll");
  return (await readItems(path, conllFormat)).map(({ tree }) => tree);
}

/**
 * One sentence as CoNLL-U, with its closing blank line; one that was read from CoNLL-U Plus keeps
 * its columns. A sentence with no words is "".
 *
 * @example
 * ```ts
 * import { equal } from "node:assert/strict";
 * import { formatConllu, readConll } from "./lib/mod.ts";
 *
 * const trees = await readConll("data/sample/dev.conllu");
 * equal(trees.map(formatConllu).join(""), Deno.readTextFileSync("data/sample/dev.conllu"));
 * ```
 */
export function formatConllu(tree: DependencyTree): string {
  requireTree(tree, "formatConllu", "dependency");
  if (tree.words.length === 0) return "";
  const { layout } = tree;
  const broken = tree.comments.find((comment) => !/^#[^\n\r]*$/.test(comment));
  if (broken) throw new ParselabError(`the comment ${quote(broken)} is not one line led by #`);
  const lines = tree.comments.map((comment) =>
    layout && HEADER.test(comment) ? `# global.columns = ${layout.join(" ")}` : comment
  );
  const write = (id: string, columns: readonly string[], { extra }: Extended): void => {
    const cells = cellsOf({ columns: [id, ...columns], extra }, layout);
    const bad = cells.find((cell) => !/^[^\t\n\r]+$/.test(cell));
    if (bad === undefined) return void lines.push(cells.join("\t"));
    throw new ParselabError(
      `word ${id}: CoNLL-U cannot hold ${quote(bad)}, which is empty or has a tab or line break`,
    );
  };
  const empty = Map.groupBy(tree.emptyNodes, (node) => node.after);
  const tokens = new Map(tree.multiwordTokens.map((token) => [token.first, token]));
  for (let id = 0; id <= tree.words.length; id++) {
    const token = tokens.get(id);
    if (token) write(`${id}-${token.last}`, token.columns, token);
    if (id > 0) {
      const word = tree.words[id - 1];
      const { form, lemma, upos, xpos, feats, head, deprel, deps, misc } = word;
      write(`${id}`, [form, lemma, upos, xpos, feats, `${head ?? "_"}`, deprel, deps, misc], word);
    }
    empty.get(id)?.forEach((node, i) => write(`${id}.${i + 1}`, node.columns, node));
  }
  return `${lines.join("\n")}\n\n`;
}
