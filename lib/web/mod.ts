/** parselab for web pages and for Node. `site/bundle.ts` makes one ES module of this file. */
import { parseTarGzip } from "npm:nanotar@0.3.0";
import type { Task } from "../corpora/catalogue.ts";
import type { TreeOf } from "../corpora/corpus.ts";
import type { Ranked } from "../decode/k_best.ts";
import { ARCHIVE, CARD, decodeModel, type ModelBytes, WEIGHTS } from "../network/stored.ts";
import { inLanguage } from "../parsing/model.ts";
import {
  checkedK,
  type ConstituencyParser,
  type DependencyParser,
  type ParseOptions,
  type Parser,
  parserOf,
  treesOf,
} from "../parsing/parser.ts";
import { splitterOf } from "../parsing/splitter.ts";
import { messageOf, ParselabError } from "../support/errors.ts";
import { checkWords, type Tokens } from "../treebank/sentence.ts";

export type { ConstituencyParser, DependencyParser, ModelBytes, ParseOptions, Parser };
export { ParselabError };
export { sourcesOf } from "../network/stored.ts";
export { type Leaf, leaves, type Phrase, type Tree, wordsOf } from "../treebank/tree.ts";
export { formatTree, parseBrackets } from "../treebank/brackets.ts";
export { prepareTree } from "../treebank/prepare.ts";
export { type DependencyTree, formsOf, type Word } from "../treebank/dependency.ts";
export { formatConllu, parseConll } from "../treebank/conll.ts";
export { scoreBrackets } from "../evaluate/brackets.ts";
export { scoreAttachments } from "../evaluate/attachments.ts";
export { scoreConll18 } from "../evaluate/conll18.ts";
export { pairedBootstrap, scoreInterval } from "../evaluate/bootstrap.ts";
export { reliability, treeConfidence } from "../evaluate/calibration.ts";
export { drawArcs } from "../display/arcs.ts";
export { drawTree } from "../display/tree.ts";

/** The npm package's models, each a module that holds its two files in base64. A page's has none. */
declare const MODELS: Record<string, () => Promise<{ default: Record<keyof ModelBytes, string> }>>;

/** A sentence of a text, which is checked and parsed only when it is asked for. */
export interface Sentence {
  readonly start: number;
  readonly end: number;
  parse(options?: Pick<ParseOptions, "confidence">): TreeOf[Task];
  kBest(k: number): Ranked<TreeOf[Task]>[];
  readings(k: number): Ranked<TreeOf[Task]>[];
}

export type WebParser<P extends Parser = Parser> = P & {
  split(text: string, options?: Pick<ParseOptions, "language">): Sentence[];
};

/** @param name what messages call the model */
export async function openParser(bytes: ModelBytes, name = "the model"): Promise<WebParser> {
  // These start WebAssembly. Awaited at the top, that would bar `require`, and some bundlers.
  const { borrowedBy } = await import("../words/borrowed.ts");
  const { openStored } = await import("../parsing/open.ts");
  const stored = decodeModel(bytes, name);
  const [hub] = Object.values(stored.networks).flatMap(({ description }) =>
    borrowedBy(description)
  );
  if (hub !== undefined) {
    throw new ParselabError(`${name}: it holds only adapters for ${hub}, and so needs Deno`);
  }
  const model = await openStored(stored, name);
  return {
    ...parserOf(model) as Parser,
    split(text, { language } = {}): Sentence[] {
      const opened = (): ReturnType<typeof model.in> => inLanguage(model, language);
      return splitterOf(opened(), language).split(text).map((tokens, i): Sentence => {
        const checked = (): Tokens[] => {
          checkWords(tokens.words, `sentence ${i + 1}`);
          return [tokens];
        };
        return {
          start: tokens.places![0].start,
          end: tokens.places!.at(-1)!.end,
          parse: ({ confidence } = {}) => treesOf(opened(), checked(), confidence)[0],
          kBest: (k) => opened().analyser.kBest(checked(), checkedK(k))[0],
          readings: (k) => opened().analyser.readings(checked(), checkedK(k))[0],
        };
      });
    },
  };
}

async function membersOf(archive: File): Promise<File[]> {
  try {
    const members = await parseTarGzip(await archive.arrayBuffer());
    // Deeper ones are no rivals: `train` keeps a folder's earlier models in previous/HASH.
    return members.filter(({ name }) => /^(\.\/)?([^/]+\/)?[^/]+$/.test(name)).map((
      { name, data = "" },
    ) => new File([data as BlobPart], name.split("/").at(-1)!));
  } catch (error) {
    throw new ParselabError(`${archive.name}: not a whole .tar.gz archive (${messageOf(error)})`);
  }
}

/** @param chosen a model's two files, or the one archive that `parselab pack` makes of them */
export async function modelIn(chosen: ArrayLike<File>): Promise<ModelBytes> {
  const given = Array.from(chosen);
  const isArchive = given.length === 1 && ARCHIVE.test(given[0].name);
  const files = isArchive ? await membersOf(given[0]) : given;
  const bytesOf = async (wanted: string): Promise<Uint8Array<ArrayBuffer>> => {
    const found = files.filter(({ name }) => name === wanted);
    if (found.length === 1) return new Uint8Array(await found[0].arrayBuffer());
    throw new ParselabError(
      `${given.map(({ name }) => name).join(", ") || "no file"}: a model is one ${CARD} and one ` +
        `${WEIGHTS}, given together or in a .tar.gz archive`,
    );
  };
  return { card: await bytesOf(CARD), weights: await bytesOf(WEIGHTS) };
}

/** Node 24 lacks `Uint8Array.fromBase64`. */
function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

async function modelCalled(name: string): Promise<ModelBytes> {
  if (Object.hasOwn(MODELS, name)) {
    const { card, weights } = (await MODELS[name]()).default;
    return { card: fromBase64(card), weights: fromBase64(weights) };
  }
  // An import would stop a bundler that builds for pages.
  const fs = globalThis.process?.getBuiltinModule?.("node:fs");
  const paths = ARCHIVE.test(name) ? [name] : [CARD, WEIGHTS].map((file) => `${name}/${file}`);
  if (fs && paths.every(fs.existsSync)) {
    return await modelIn(
      paths.map((path) => new File([fs.readFileSync(path)], path.replace(/.*\//, ""))),
    );
  }
  const carried = Object.keys(MODELS).join(", ") || "none";
  throw new ParselabError(
    `${name}: neither a model's folder or archive, nor one that this package carries (${carried})`,
  );
}

/**
 * Opens a parser that the package carries or, under Node, a model's folder or archive. Naming the
 * `task` refuses a model of the other kind.
 */
export function loadParser(
  model: "en-constituency" | "en-constituency-tiny",
): Promise<WebParser<ConstituencyParser>>;
export function loadParser(
  model: "en-dependency" | "en-dependency-tiny",
): Promise<WebParser<DependencyParser>>;
export function loadParser<T extends Task>(
  model: string,
  task: T,
): Promise<WebParser & { task: T }>;
export function loadParser(model: string): Promise<WebParser>;
export async function loadParser(model: string, task?: Task): Promise<WebParser> {
  const parser = await openParser(await modelCalled(model), model);
  if ((task ?? parser.task) === parser.task) return parser;
  parser[Symbol.dispose]();
  throw new ParselabError(`${model} is a ${parser.task} parser`);
}
