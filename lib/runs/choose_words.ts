/** Reads `--words` and `--adapters`. */
import type { Task } from "../corpora/catalogue.ts";
import type { WordsSpec } from "../network/description.ts";
import { shippedFolder } from "../network/shipped.ts";
import { ParselabError } from "../support/errors.ts";
import { exists } from "../support/files.ts";
import { userPath } from "../support/paths.ts";
import { definedWords } from "../words/kinds.ts";
import { isEncoder } from "../words/origin.ts";

const DEFAULT_FILES = new Map([
  ["glove", "glove.840B.300d"],
  ["elmo", shippedFolder("en-elmo")],
  ["word-order", shippedFolder("en-word-order")],
]);

export function wordsFrom(text: string, task: Task, builtIn: Record<string, object>): WordsSpec[] {
  const presets = {
    ...builtIn,
    ...Object.fromEntries(definedWords().keys().map((name) => [name, {}])),
  };
  // A path may hold "+", so the text is cut only before a name.
  const names = [...Object.keys(presets), "glove"].join("|");
  const chosen = text.split(new RegExp(`\\+(?=(?:${names})(?:[:+]|$))`)).map((part): WordsSpec => {
    const [name, given] = part.split(/:(.*)/s);
    const kind = name === "glove" ? "vectors" : name;
    const file = given || DEFAULT_FILES.get(name);
    const needsFile = ["vectors", "bert", "elmo", "word-order"].includes(kind);
    if (!Object.hasOwn(presets, kind) || kind === "tags" || needsFile !== Boolean(file)) {
      throw new ParselabError(
        `--words: "${part}" is not characters, table, glove, vectors:FILE, elmo[:FOLDER], word-order[:FOLDER] or bert:NAME; join several with +`,
      );
    }
    if (kind === "bert" && !exists(userPath(file!))) return { kind, ...presets[kind], hub: file };
    return { kind, ...presets[kind], ...(file && { file }) };
  });
  // Static vectors start Wang et al.'s word table; they do not replace the characters.
  const alone = chosen.length === 1 && chosen[0].kind === "vectors" && task === "dependency";
  return alone ? [...chosen, { kind: "characters", ...presets.characters }] : chosen;
}

/** Adapters start at zero, and need larger steps than the weights that they stand in for. */
const ADAPTER_RATE = 10;

export function withAdapters(words: readonly WordsSpec[], rank: number): WordsSpec[] {
  if (!words.some(isEncoder)) {
    throw new ParselabError("adapters are for an encoder: add the words bert:NAME");
  }
  return words.map((spec) => {
    if (!isEncoder(spec)) return spec;
    return { ...spec, adapters: { rank }, rateShare: ADAPTER_RATE * Number(spec.rateShare) };
  });
}
