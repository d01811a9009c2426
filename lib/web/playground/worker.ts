/** The playground's worker, which holds the parsers and draws their trees. */
import { expose, proxy, type ProxyMarked } from "npm:comlink@4.4.2";
import type { Task } from "../../corpora/catalogue.ts";
import type { TreeOf } from "../../corpora/corpus.ts";
import type { Source } from "../../network/stored.ts";
import type { DependencyTree, Phrase } from "../mod.ts";
import type * as Library from "../mod.ts";

/** About five minutes of parsing on a laptop, if all of it is saved. */
const MOST_CHARACTERS = 1_000_000;
/** The readings of a sentence that can be stepped through. */
const K = 10;

/** The ES module that other pages get. */
let library: typeof Library;

export interface Drawn {
  readonly svg: string;
  readonly latex: string;
  /** Brackets or CoNLL-U. */
  readonly text: string;
  /** The best tree's, if the model is calibrated. */
  readonly confidence?: number;
  /** How far its score is below the best tree's. */
  readonly behind?: number;
}

function written(tree: TreeOf[Task]): string {
  return "words" in tree ? library.formatConllu(tree) : `${library.formatTree(tree)}\n`;
}

/** What differs from `best` is marked. */
async function drawn(tree: TreeOf[Task], best?: TreeOf[Task]): Promise<Drawn> {
  const { svg, latex } = "words" in tree
    ? await library.drawArcs(tree, best as DependencyTree, ["this one", "the first"])
    : await library.drawTree(tree, best as Phrase);
  return { svg, latex, text: written(tree) };
}

/** A parser, and the sentences of the last text that it was given. */
class Model {
  #sentences: Library.Sentence[] = [];
  #language?: string;

  constructor(private readonly parser: Library.WebParser) {}

  about(): Pick<Library.Parser, "task" | "languages"> & { sources: Source[] } {
    const { task, training, languages } = this.parser;
    return { task, languages, sources: library.sourcesOf(training) };
  }

  /** Each sentence's place in the text. The language is for a joint model. */
  split(text: string, language?: string): { start: number; end: number }[] {
    if (text.length > MOST_CHARACTERS) {
      const most = MOST_CHARACTERS.toLocaleString("en");
      throw new Error(`the page takes up to ${most} characters; the command takes more`);
    }
    this.#language = language;
    this.#sentences = this.parser.split(text, { language });
    return this.#sentences.map(({ start, end }) => ({ start, end }));
  }

  async best(index: number): Promise<Drawn> {
    const own = this.parser.languages?.find(({ corpus }) => corpus === this.#language);
    const confidence = Boolean((own ?? this.parser).calibration);
    const tree = this.#sentences[index].parse({ confidence });
    return { ...await drawn(tree), ...confidence && { confidence: library.treeConfidence(tree) } };
  }

  /** The readings after the first. */
  async others(index: number): Promise<Drawn[]> {
    const [best, ...others] = this.#sentences[index].readings(K);
    return await Promise.all(others.map(async ({ tree, score }) => (
      { ...await drawn(tree, best.tree), behind: best.score - score }
    )));
  }

  /** The best tree of every sentence, as one file. */
  all(text: string, language?: string): string {
    return this.parser.parse(text, { language }).map(written).join("");
  }

  close(): void {
    this.parser[Symbol.dispose]();
  }
}

/** A model that the page carries, or has beside it: its two files in base64. */
export type Carried = Record<keyof Library.ModelBytes, string>;

const service = {
  /** A page opened from a file may start only a classic worker, so the library comes this way. */
  async start(code: Blob): Promise<void> {
    library = await import(URL.createObjectURL(code));
  },
  async open(model: Carried | File[], name: string): Promise<Model & ProxyMarked> {
    const bytes = Array.isArray(model) ? await library.modelIn(model) : {
      card: Uint8Array.fromBase64(model.card),
      weights: Uint8Array.fromBase64(model.weights),
    };
    return proxy(new Model(await library.openParser(bytes, name)));
  },
};
export type Service = typeof service;
export type { Model };

expose(service);
