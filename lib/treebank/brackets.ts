/** Reads and writes bracketed trees, in the Penn, SPMRL and Penn-historical layouts. */
import { errorAt, quote } from "../support/errors.ts";
import { type LineReader, parseItems } from "../support/lines.ts";
import { requireText, requireTree } from "./arguments.ts";
import { type Blank, blankFinder, checkContinuous, loneMark } from "./bracket_faults.ts";
import { isLeaf, type Leaf, type Phrase, type Tree, walk } from "./tree.ts";

export interface LocatedTree {
  readonly tree: Tree;
  /** The lines on which it opens and closes. */
  readonly line: number;
  readonly lastLine: number;
  /** The text of an `(ID …)` node beside the sentence. */
  readonly id?: string;
}

/** Nodes inside a terminal that annotate its word, as in GreynirCorpus. */
const WORD_NOTES = new Set(["lemma", "exp_seg", "exp_abbrev"]);
/** Nodes whose content is free text. */
const FREE_TEXT = new Set([...WORD_NOTES, "CODE", "COMMENT", "ID", "URL"]);

// A label ends at any kind of space. SPMRL features follow it between ## and ##, spaces and all.
const LABEL = /\s*((?:(?!##.*##)[^\s()])*)(?:##.*?##)?/y;
// A word ends only at ASCII space: a no-break space may be part of it.
const WORD = /(?:\\\(|[^ \t\f\v()])+/y;
const ESCAPED_WORD = /(?:\\[()]|[^ \t\f\v()])+/y;

/** A line between trees: a comment, or a line of the Penn Treebank's copyright notice. */
export const COMMENT_LINE = /^\s*(#|\*x\*)/;

interface OpenNode {
  readonly line: number;
  label: string;
  readonly words: string[];
  readonly children: Tree[];
  /** Unusual spaces, which are spacing unless the node holds nothing else. */
  spaces?: string;
}

function close({ label, words, children, spaces, line }: OpenNode, source: string): Tree {
  if (words.length === 0) {
    return spaces && children.length === 0 ? { tag: label, word: spaces } : { label, children };
  }
  const annotated = children.length > 0 &&
    children.every((child) => WORD_NOTES.has("tag" in child ? child.tag : child.label));
  if (children.length > 0 && !annotated) {
    throw errorAt(source, line, `the word ${quote(words[0])} in (${label} …) has no tag`);
  }
  if (words.length > 1 && !annotated && !FREE_TEXT.has(label)) {
    const cause = `(${label} …) holds several words, ${quote(words.join(" "))}; each needs a tag`;
    throw errorAt(source, line, cause);
  }
  const word = words.join("_").replace(/-LRB-|\\\(/g, "(").replace(/-RRB-|\\\)/g, ")");
  return { tag: label, word };
}

function located(tree: Tree, line: number, lastLine: number): LocatedTree {
  const id = isLeaf(tree)
    ? undefined
    : tree.children.filter(isLeaf).find(({ tag }) => tag === "ID");
  return id ? { tree, line, lastLine, id: id.word } : { tree, line, lastLine };
}

/** @param checked whether to refuse trees that would be misread: see `bracket_faults.ts` */
function bracketReader(
  source: string,
  emit: (tree: LocatedTree) => void,
  checked: boolean,
): LineReader {
  const open: OpenNode[] = [];
  const blanks: Blank[] = [];
  const checkBlanks = blankFinder(source);
  // `(SYM \)` is a backslash in the Penn Treebank, so \) is an escape only in a file that has shown
  // \( or a lemma node.
  let word = WORD;
  const unclosed = (): Error =>
    errorAt(source, open[0].line, `the tree that starts here lacks ${open.length} closing ")"`);
  const closeInnermost = (line: number, unspaced: boolean): void => {
    const node = open.pop()!;
    let tree = close(node, source);
    if (checked && !isLeaf(tree) && tree.children.length === 0 && !FREE_TEXT.has(tree.label)) {
      const mark = unspaced && open.length > 0 ? loneMark(tree.label) : undefined;
      if (mark) tree = mark;
      else blanks.push(node);
    }
    if (open.length > 0) return void open.at(-1)!.children.push(tree);
    if (checked) {
      checkBlanks(tree, blanks.splice(0));
      checkContinuous(tree, source, node.line);
    }
    emit(located(tree, node.line, line));
  };
  return {
    line(text, line): void {
      if (open.length === 0 && COMMENT_LINE.test(text)) return;
      const take = (pattern: RegExp, from: number): RegExpExecArray => {
        pattern.lastIndex = from;
        return pattern.exec(text)!;
      };
      for (let at = 0; at < text.length;) {
        const character = text[at];
        const node = open.at(-1);
        if (" \t\f\v".includes(character)) at++;
        else if (character === "(") {
          const [matched, label] = take(LABEL, at + 1);
          // Only a root has no label, so this one starts the next tree.
          if (node && at === 0 && label === "" && node.children.length > 0) throw unclosed();
          if (WORD_NOTES.has(label)) word = ESCAPED_WORD;
          open.push({ line, label, words: [], children: [] });
          at += 1 + matched.length;
          // One unusual space before a word parts it from the tag.
          if (/^[^\S \t][^\s()]/.test(text.slice(at, at + 2))) at++;
        } else if (character === ")") {
          if (!node) throw errorAt(source, line, `a ")" closes nothing (column ${at + 1})`);
          closeInnermost(line, text.endsWith(`(${node.label}`, at));
          at++;
        } else {
          const [token] = take(word, at);
          at += token.length;
          if (token.includes("\\(")) word = ESCAPED_WORD;
          if (token.trim() === "") {
            if (node) node.spaces = token;
          } else if (!node) throw errorAt(source, line, `${quote(token)} is outside any bracket`);
          else if (node.label === "" && node.children.length === 0) node.label = token;
          else node.words.push(token);
        }
      }
    },
    end(): void {
      if (open.length > 0) throw unclosed();
    },
  };
}

/** The bracket format, for `readItems`. Trees come as written, wrapper and empty elements too. */
export function bracketFormat(source: string, emit: (tree: LocatedTree) => void): LineReader {
  return bracketReader(source, emit, true);
}

/** The same for a published treebank, whose faults its catalogue entry has already dealt with. */
export function publishedFormat(source: string, emit: (tree: LocatedTree) => void): LineReader {
  return bracketReader(source, emit, false);
}

/**
 * The trees of a text, as written.
 *
 * @example
 * ```ts
 * import { deepEqual } from "node:assert/strict";
 * import { parseBrackets } from "./lib/mod.ts";
 *
 * const trees = parseBrackets("(NP-SBJ (NN Rain))");
 * deepEqual(trees, [{ label: "NP-SBJ", children: [{ tag: "NN", word: "Rain" }] }]);
 * ```
 */
export function parseBrackets(text: string): Tree[] {
  requireText(text, "parseBrackets", "readTrees");
  return parseItems(text, bracketFormat).map(({ tree }) => tree);
}

function escape(text: string): string {
  return text.replaceAll("(", "-LRB-").replaceAll(")", "-RRB-").replace(/[ \t-\r]/g, "\u00a0");
}

/** A space parts a final backslash from the bracket, which NLTK would take for an escaped one. */
function leafText({ tag, word }: Leaf): string {
  return `(${escape(tag)} ${escape(word)}${word.endsWith("\\") ? " " : ""})`;
}

/**
 * A tree on one line. In words, brackets become -LRB- and -RRB-, and spaces no-break spaces.
 *
 * @example
 * ```ts
 * import { equal } from "node:assert/strict";
 * import { formatTree } from "./lib/mod.ts";
 *
 * const tree = { label: "NP", children: [{ tag: "NN", word: "pen(s)" }] };
 * equal(formatTree(tree), "(NP (NN pen-LRB-s-RRB-))");
 * ```
 */
export function formatTree(tree: Tree): string {
  requireTree(tree, "formatTree");
  const pieces: string[] = [];
  walk(tree, {
    leaf: (leaf) => pieces.push(` ${leafText(leaf)}`),
    enter: ({ label }) => pieces.push(` (${escape(label)}`),
    leave: () => pieces.push(")"),
  });
  return pieces.join("").slice(1);
}

/** Deeper phrases are indented no further, so that the text grows no faster than the tree. */
const DEEPEST_INDENT = 100;

/**
 * A tree over several lines, as in the Penn Treebank. Each phrase starts a line, indented by its
 * depth, and words follow on the line of their phrase until another phrase comes between.
 *
 * @example
 * ```ts
 * import { equal } from "node:assert/strict";
 * import { formatIndented, parseBrackets } from "./lib/mod.ts";
 *
 * const [tree] = parseBrackets("(S (NP (NN Rain)) (VP (VBD fell)))");
 * equal(formatIndented(tree), "(S\n  (NP (NN Rain))\n  (VP (VBD fell)))");
 * ```
 */
export function formatIndented(tree: Tree): string {
  requireTree(tree, "formatIndented");
  const pieces: string[] = [];
  let depth = 0;
  const newLine = (): string => `\n${"  ".repeat(Math.min(depth, DEEPEST_INDENT))}`;
  walk(tree, {
    leaf(leaf): void {
      const gap = pieces.at(-1) === ")" ? newLine() : " ";
      pieces.push(gap + leafText(leaf));
    },
    enter({ label }): void {
      const gap = pieces.at(-1)?.endsWith("(") ? " " : newLine();
      pieces.push(`${gap}(${escape(label)}`);
      depth++;
    },
    leave(): void {
      pieces.push(")");
      depth--;
    },
  });
  return pieces.join("").slice(1);
}

/**
 * A parsed tree with its sentence's id, if it has one, for writing. It is laid out as the Penn
 * historical corpora are, and as CorpusSearch wants it: `( (IP-MAT …) (ID text,1.2))`.
 */
export function withId(tree: Phrase, id: string | undefined): Phrase {
  if (id === undefined) return tree;
  const sentence = tree.label === "TOP" ? tree.children : [tree];
  return { label: "", children: [...sentence, { tag: "ID", word: id }] };
}
