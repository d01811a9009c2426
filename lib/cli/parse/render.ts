/** A sentence's trees as `parse` prints them: in brackets, as CoNLL-U or as JSON. */
import type { Ranked } from "../../decode/k_best.ts";
import type { AnyTree } from "../../evaluate/calibration.ts";
import { formatIndented, formatTree, withId } from "../../treebank/brackets.ts";
import { formatConllu } from "../../treebank/conll.ts";
import { type DependencyTree, unparsed, withArcs } from "../../treebank/dependency.ts";
import { codePointRange } from "../../treebank/sentence.ts";
import { brackets, leaves, type Phrase } from "../../treebank/tree.ts";
import { comment, fieldComments, jsonLine } from "./fields.ts";
import type { Entry, Settings } from "./item.ts";

/** The best tree, or the k best. A refused sentence has neither. */
export type Result = AnyTree | Ranked<AnyTree>[] | undefined;

function tagsOf(tree: AnyTree): string[] {
  return "words" in tree ? tree.words.map(({ upos }) => upos) : leaves(tree).map(({ tag }) => tag);
}

function treeJson(tree: AnyTree, { confidence }: Settings): object {
  const tags = tagsOf(tree);
  if (!("words" in tree)) {
    const phrases = confidence ? brackets(tree).slice(1) : undefined;
    return { tags, tree: formatTree(tree), phrases };
  }
  const heads = tree.words.map(({ head }) => head);
  const labels = tree.words.map(({ deprel }) => deprel);
  const confidences = confidence ? tree.words.map((word) => word.confidence) : undefined;
  return { tags, heads, labels, confidences };
}

function resultJson(entry: Entry, result: Result, settings: Settings): object {
  if (result === undefined) return { error: entry.fault };
  if (!Array.isArray(result)) return treeJson(result, settings);
  return { trees: result.map(({ tree, score }) => ({ score, ...treeJson(tree, settings) })) };
}

function asJson(entry: Entry, result: Result, settings: Settings): string {
  const { file, line, id, words, places, fields } = entry;
  const ranges = settings.offsets === "code-points" ? places?.map(codePointRange) : places;
  const offsets = ranges?.map(({ start, end }) => [start, end]);
  const own = { file, line, sent_id: id, words, offsets, ...resultJson(entry, result, settings) };
  return jsonLine(fields, own, settings.note);
}

/** The words of a refused sentence as a tree can hold them: at least one, and none blank. */
function printable({ words }: Entry): string[] {
  const forms = words.map((word) => word.replace(/[\t\n\r]/g, " ").trim() || "_");
  return forms.length > 0 ? forms : ["_"];
}

function asBrackets(entry: Entry, result: Result, { pretty, kBest }: Settings): string {
  // A CoNLL-U sentence's id stays out, since EVALB would take it for a word.
  const id = entry.tree ? undefined : entry.id;
  const text = (tree: AnyTree): string =>
    `${(pretty ? formatIndented : formatTree)(withId(tree as Phrase, id))}\n`;
  const end = pretty || kBest !== undefined ? "\n" : "";
  if (Array.isArray(result)) return result.map(({ tree }) => text(tree)).join("") + end;
  if (result) return text(result) + end;
  const children = printable(entry).map((word) => ({ tag: "X", word }));
  return text({ label: "TOP", children: [{ label: "REFUSED", children }] }) + end;
}

/** The CoNLL-U sentence that a dependency parser fills in. */
export function sentenceOf(entry: Entry, { note }: Settings): DependencyTree {
  if (entry.tree) return entry.tree;
  const { words, fault, number, places, multiwords, id, opens, fields } = entry;
  // CoNLL-U requires composed accents.
  const forms = (fault ? printable(entry) : words).map((word) => word.normalize());
  const tokens = multiwords?.map((token) => ({ ...token, form: token.form.normalize() }));
  const tree = unparsed(forms, id ?? number, places, tokens);
  const comments = [
    ...opens === undefined ? [] : [comment("newdoc id", JSON.stringify(opens))],
    ...tree.comments,
    ...fields ? fieldComments(fields, note) : [],
  ];
  return { ...tree, comments };
}

/** CoNLL-U says which of a sentence's trees it is, and keeps its sentence ids distinct. */
function ranked(tree: DependencyTree, score: number, rank: number): DependencyTree {
  const own = tree.comments
    .map((line) => rank > 1 && /^#\s*sent_id\b/.test(line) ? `${line}-${rank}` : line)
    .filter((line) => rank === 1 || !/^#\s*(newdoc|newpar|global\.columns)\b/.test(line));
  return { ...tree, comments: [...own, `# rank = ${rank}`, `# score = ${score.toFixed(4)}`] };
}

/** A valid tree that claims nothing: every word hangs from the first. */
function refusedSentence(entry: Entry, settings: Settings): DependencyTree {
  const tree = sentenceOf(entry, settings);
  const arcs = tree.words.map((_, i) => i ? { head: 1, label: "dep" } : { head: 0, label: "root" });
  const comments = [...tree.comments, comment("error", JSON.stringify(entry.fault))];
  return withArcs({ ...tree, comments }, arcs, arcs.map(() => "X"));
}

function* asConllu(entry: Entry, result: Result, settings: Settings): Generator<string> {
  if (!Array.isArray(result)) {
    return yield formatConllu(result as DependencyTree ?? refusedSentence(entry, settings));
  }
  for (const [r, { tree, score }] of result.entries()) {
    yield formatConllu(ranked(tree as DependencyTree, score, r + 1));
  }
}

/** In pieces, since each of many trees may carry a record's large fields. */
export function render(entry: Entry, result: Result, settings: Settings): Iterable<string> {
  const { task, json, pretty, note } = settings;
  const { fields, words, fault } = entry;
  if (json || (fields && task === "constituency" && !pretty)) {
    return [asJson(entry, result, settings)];
  }
  if (words.length === 0 && !fault) {
    note("Records with no text are left out; --json keeps them.");
    return [];
  }
  if (task === "dependency") return asConllu(entry, result, settings);
  if (fields?.size) note("--pretty leaves out the records' other fields.");
  return [asBrackets(entry, result, settings)];
}
