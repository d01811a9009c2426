/** What the playground asks of its worker. The worker holds the parsers, and draws their trees. */
import type { Task } from "../../corpora/catalogue.ts";
import type { TreeOf } from "../../corpora/corpus.ts";
import type { Language, ModelBytes, Provenance } from "../../network/stored.ts";
import { ParselabError } from "../../support/errors.ts";
import { brackets } from "../../treebank/tree.ts";
import type * as Library from "../mod.ts";

/** About five minutes of parsing on a laptop, if all of it is saved. */
const MOST_CHARACTERS = 1_000_000;
/** The trees of a sentence that can be stepped through. */
const K = 10;

export interface Opened {
  readonly task: Task;
  readonly name: string;
  readonly training: Provenance;
  readonly languages?: readonly Language[];
}

/** One parser's sentence, and its place in the text. */
export interface Found {
  readonly task: Task;
  readonly index: number;
  readonly start: number;
  readonly end: number;
}

export interface Drawn {
  readonly svg: string;
  readonly latex: string;
  /** Brackets or CoNLL-U. */
  readonly text: string;
  /** The least confidence of its phrases or arcs. */
  readonly least?: number;
  /** How far its score is below the best tree's. */
  readonly behind?: number;
}

interface Held {
  readonly parser: Library.WebParser;
  sentences: Library.Sentence[];
}

export class Service {
  readonly #held = new Map<Task, Held>();
  #language?: string;

  /** @param library the ES module that other pages get */
  constructor(private readonly library: typeof Library) {}

  /** It replaces the parser of its task. */
  async open(model: ModelBytes | File[], name: string): Promise<Opened> {
    const bytes = Array.isArray(model) ? await this.library.modelIn(model) : model;
    const parser = await this.library.openParser(bytes, name);
    const { task, training, languages } = parser;
    this.#held.get(task)?.parser[Symbol.dispose]();
    this.#held.set(task, { parser, sentences: [] });
    return { task, name, training, languages };
  }

  /** Every parser's sentences, in the order of the text. The language is for a joint model. */
  split(text: string, language?: string): Found[] {
    if (text.length > MOST_CHARACTERS) {
      const most = MOST_CHARACTERS.toLocaleString("en");
      throw new ParselabError(`the page takes up to ${most} characters; the command takes more`);
    }
    this.#language = language;
    const found: Found[] = [];
    for (const [task, held] of this.#held) {
      held.sentences = held.parser.split(text, { language: this.#languageOf(held) });
      held.sentences.forEach(({ start, end }, index) => found.push({ task, index, start, end }));
    }
    return found.sort((a, b) => a.start - b.start);
  }

  async best({ task, index }: Found): Promise<Drawn> {
    const { parser, sentences } = this.#held.get(task)!;
    const ofLanguage = parser.languages?.find(({ corpus }) => corpus === this.#language);
    const confidence = Boolean((ofLanguage ?? parser).calibration);
    const tree = sentences[index].parse({ confidence });
    const parts = "words" in tree ? tree.words : brackets(tree);
    const least = Math.min(1, ...parts.map((part) => part.confidence ?? 1));
    return { ...await this.#draw(tree), least: confidence ? least : undefined };
  }

  /** The trees after the best. */
  async runnersUp({ task, index }: Found): Promise<Drawn[]> {
    const [best, ...others] = this.#held.get(task)!.sentences[index].kBest(K);
    return await Promise.all(others.map(async ({ tree, score }) => (
      { ...await this.#draw(tree), behind: best.score - score }
    )));
  }

  /** The best tree of every sentence, as one file. */
  all(task: Task, text: string): string {
    const held = this.#held.get(task)!;
    const trees = held.parser.parse(text, { language: this.#languageOf(held) });
    return trees.map((tree) => this.#write(tree)).join("");
  }

  #languageOf({ parser }: Held): string | undefined {
    return parser.languages && this.#language;
  }

  #write(tree: TreeOf[Task]): string {
    const { formatConllu, formatTree } = this.library;
    return "words" in tree ? formatConllu(tree) : `${formatTree(tree)}\n`;
  }

  async #draw(tree: TreeOf[Task]): Promise<Drawn> {
    const { drawArcs, drawTree } = this.library;
    const { svg, latex } = await ("words" in tree ? drawArcs(tree) : drawTree(tree));
    return { svg, latex, text: this.#write(tree) };
  }
}
