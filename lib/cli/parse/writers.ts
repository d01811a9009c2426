/** A sentence's trees as `parse` prints them: in brackets, or as CoNLL-U, JSON or CSV. */
import type { Ranked } from "../../decode/k_best.ts";
import { type AnyTree, treeConfidence } from "../../evaluate/calibration.ts";
import { WORD_COLUMNS, wordRows } from "../../evaluate/tabulate.ts";
import type { Opened } from "../../parsing/model.ts";
import { treesOf } from "../../parsing/parser.ts";
import { quote } from "../../support/errors.ts";
import { formatIndented, formatTree, withId } from "../../treebank/brackets.ts";
import { formatConllu } from "../../treebank/conll.ts";
import { type DependencyTree, unparsed, withArcs, type Word } from "../../treebank/dependency.ts";
import type { Fields } from "../../treebank/records.ts";
import { codePointRange, isBlank } from "../../treebank/sentence.ts";
import { brackets, leaves, type Phrase } from "../../treebank/tree.ts";
import { cellOf, comment, fieldColumns, fieldComments, jsonObject } from "./fields.ts";
import type { Item } from "./readers.ts";
import type { Settings } from "./settings.ts";

/** A sentence in its place among all the command's input. */
export interface Entry extends Item {
  /** From 1, over all files. */
  readonly number: number;
  /** Its file, where the command may read several. */
  readonly file?: string;
  /** The name of the file or record that it opens, if it opens one that is not the whole input. */
  readonly opens?: string;
}

/** The best tree, or several in order. A refused sentence has neither. */
type Result = AnyTree | Ranked<AnyTree>[] | undefined;

/** In pieces, since each of many trees may carry a record's large fields. */
export type Writer = (entry: Entry, result: Result) => Iterable<string>;

/** The words of a refused sentence as a tree can hold them: at least one, and none blank. */
function printable({ words }: Entry): string[] {
  const forms = words.map((word) => isBlank(word) ? "_" : word.replace(/[\t\n\r]/g, " ").trim());
  return forms.length > 0 ? forms : ["_"];
}

/** The CoNLL-U sentence that a dependency parser fills in. */
function sentenceOf(entry: Entry, { output, note }: Settings): DependencyTree {
  if (entry.tree) return entry.tree;
  const { words, fault, number, places, multiwords, id, opens, fields } = entry;
  const tree = unparsed(fault ? printable(entry) : words, id ?? number, places, multiwords);
  if (output !== "conllu") return tree;
  const comments = [
    ...opens === undefined ? [] : [comment("newdoc id", JSON.stringify(opens))],
    ...tree.comments,
    ...fields ? fieldComments(fields, note) : [],
  ];
  return { ...tree, comments };
}

export function resultsOf(model: Opened, entries: readonly Entry[], settings: Settings): Result[] {
  const { task, k, readings, confidence } = settings;
  const inputs = entries.filter(({ fault }) => !fault).map((entry) => {
    const { words, given } = entry;
    return { words, given, tree: task === "dependency" ? sentenceOf(entry, settings) : undefined };
  });
  const results = k === undefined
    ? treesOf(model, inputs, confidence).values()
    : model.analyser[readings ? "readings" : "kBest"](inputs, k).values();
  return entries.map(({ fault }) => fault ? undefined : results.next().value);
}

/** A valid tree that claims nothing: every word hangs from the first, or from one phrase. */
function refusedTree(entry: Entry, settings: Settings): AnyTree {
  if (settings.task === "constituency") {
    const children = printable(entry).map((word) => ({ tag: "X", word }));
    return { label: "TOP", children: [{ label: "REFUSED", children }] };
  }
  const tree = sentenceOf(entry, settings);
  const arcs = tree.words.map((_, i) => i ? { head: 1, label: "dep" } : { head: 0, label: "root" });
  const comments = [...tree.comments, comment("error", JSON.stringify(entry.fault))];
  return withArcs({ ...tree, comments }, arcs, arcs.map(() => "X"));
}

function treeJson(tree: AnyTree, settings: Settings): object {
  const confidence = settings.confidence ? treeConfidence(tree) : undefined;
  if (!("words" in tree)) {
    const phrases = settings.confidence ? brackets(tree).slice(1) : undefined;
    return {
      tags: leaves(tree).map(({ tag }) => tag),
      tree: formatTree(tree),
      phrases,
      confidence,
    };
  }
  const column = (name: keyof Word): unknown[] => tree.words.map((word) => word[name]);
  return {
    lemmas: column("lemma"),
    tags: column("upos"),
    xpos: column("xpos"),
    features: column("feats"),
    heads: column("head"),
    labels: column("deprel"),
    confidences: settings.confidence ? column("confidence") : undefined,
    confidence,
  };
}

function resultJson(entry: Entry, result: Result, settings: Settings): object {
  if (result === undefined) return { error: entry.fault };
  if (!Array.isArray(result)) return treeJson(result, settings);
  return { trees: result.map(({ tree, score }) => ({ score, ...treeJson(tree, settings) })) };
}

export function asJson(entry: Entry, result: Result, settings: Settings): string {
  const { file, line, id, words, places, fields } = entry;
  const ranges = settings.offsets === "code-points" ? places?.map(codePointRange) : places;
  const offsets = ranges?.map(({ start, end }) => [start, end]);
  const own = { file, line, sent_id: id, words, offsets, ...resultJson(entry, result, settings) };
  return jsonObject(JSON.stringify(own).slice(1, -1), fields, settings.note);
}

function asBrackets(entry: Entry, result: Result, settings: Settings): string {
  const { pretty, k } = settings;
  // A CoNLL-U sentence's id stays out, since EVALB would take it for a word.
  const id = entry.tree ? undefined : entry.id;
  const trees = Array.isArray(result)
    ? result.map(({ tree }) => tree)
    : [result ?? refusedTree(entry, settings)];
  const format = pretty ? formatIndented : formatTree;
  const end = pretty || k ? "\n" : "";
  return trees.map((tree) => `${format(withId(tree as Phrase, id))}\n`).join("") + end;
}

/** CoNLL-U says which of a sentence's trees it is, and keeps its sentence ids distinct. */
function ranked(tree: DependencyTree, score: number, rank: number): DependencyTree {
  const own = tree.comments
    .map((line) => rank > 1 && /^#\s*sent_id\b/.test(line) ? `${line}-${rank}` : line)
    .filter((line) => rank === 1 || !/^#\s*(newdoc|newpar|global\.columns)\b/.test(line));
  return { ...tree, comments: [...own, `# rank = ${rank}`, `# score = ${score.toFixed(4)}`] };
}

function* asConllu(entry: Entry, result: Result, settings: Settings): Generator<string> {
  if (Array.isArray(result)) {
    for (const [r, { tree, score }] of result.entries()) {
      yield formatConllu(ranked(tree as DependencyTree, score, r + 1));
    }
    return;
  }
  const tree = (result ?? refusedTree(entry, settings)) as DependencyTree;
  // Like its arcs' confidences, that of an earlier parse goes.
  const comments = tree.comments.filter((line) => !/^# confidence = [\d.]+$/.test(line));
  // With no exponent, so that `sort -n` reads it.
  if (result && settings.confidence) {
    comments.push(`# confidence = ${treeConfidence(tree).toFixed(6)}`);
  }
  yield formatConllu({ ...tree, comments });
}

/** @param known the fields of the records to come, as far as they can be told */
async function csvWriter(settings: Settings, known: readonly string[]): Promise<Writer> {
  const { from } = await import("../../support/arquero.ts");
  const { toCsv } = await import("../../support/csv.ts");
  const { task, confidence, keepGoing, note } = settings;
  const own = [
    ...WORD_COLUMNS[task],
    ...confidence && task === "dependency" ? ["confidence"] : [],
    ...confidence ? ["tree_confidence"] : [],
    ...keepGoing ? ["error"] : [],
  ];
  /** From each field's name to its column's. */
  let carried: Fields | undefined;
  return function* (entry, result): Generator<string> {
    const { file = "", id, number, fault, fields = new Map() } = entry;
    if (!carried) {
      carried = fieldColumns([...known, ...fields.keys()], note);
      yield toCsv(from([], [...own, ...carried.values()]));
    }
    for (const name of fields.keys().filter((name) => !carried!.has(name))) {
      note(
        `The field ${
          quote(name)
        } is left out, as the first record lacks it; give a file, not a pipe.`,
      );
    }
    const tree = result as AnyTree ?? refusedTree(entry, settings);
    const cells = [...carried.keys()].map((name) => cellOf(fields.get(name)));
    const sure = result && confidence ? treeConfidence(tree) : undefined;
    const common = { file, sentence: id ?? number, tree_confidence: sure, error: fault };
    const rows = wordRows(tree, common).map((row) => [...own.map((name) => row[name]), ...cells]);
    yield toCsv(from(rows), false);
  };
}

/** @param fieldNames is called only for a table, whose header must name them all */
export async function writerOf(
  settings: Settings,
  fieldNames: () => Promise<string[]>,
): Promise<Writer> {
  const { output, pretty, note } = settings;
  const csv = output === "csv" && await csvWriter(settings, await fieldNames());
  return (entry, result) => {
    const { fields, words, fault } = entry;
    if (output === "json" || (fields && output === "brackets" && !pretty)) {
      return [`${asJson(entry, result, settings)}\n`];
    }
    if (words.length === 0 && !fault) {
      note("Records with no text are left out; --json keeps them.");
      return [];
    }
    if (csv) return csv(entry, result);
    if (output === "conllu") return asConllu(entry, result, settings);
    if (fields?.size) note("--pretty leaves out the records' other fields.");
    return [asBrackets(entry, result, settings)];
  };
}
