/** Parses sentences in lots, and writes their results in the order of the input. */
import type { Opened } from "../../parsing/model.ts";
import { checkedK, treesOf } from "../../parsing/parser.ts";
import type { Entry, Settings } from "./item.ts";
import type { Progress } from "./progress.ts";
import { render, type Result, sentenceOf } from "./render.ts";

/** The first trees go out at once; later sentences are parsed in larger, quicker lots. */
const FIRST_LOT = 8;
const LOT_TREES = 4000;
/** Results are written whenever they come to so many characters. */
const WRITE_AT = 2 ** 20;

function resultsOf(model: Opened, entries: readonly Entry[], settings: Settings): Result[] {
  const { task, kBest, confidence, json } = settings;
  // JSON has no comments, so their names are nothing to remark on.
  const quiet = json ? { ...settings, note: (): void => {} } : settings;
  const inputs = entries.filter(({ fault }) => !fault).map((entry) => {
    const { words, given } = entry;
    return { words, given, tree: task === "dependency" ? sentenceOf(entry, quiet) : undefined };
  });
  const results = kBest === undefined
    ? treesOf(model, inputs, confidence).values()
    : model.analyser.kBest(inputs, kBest).values();
  return entries.map(({ fault }) => fault ? undefined : results.next().value);
}

export class Lots {
  #waiting: Entry[] = [];
  #written = 0;
  readonly #size: number;

  constructor(
    private readonly model: Opened,
    private readonly settings: Settings,
    private readonly progress: Progress,
    private readonly write: (text: string) => void,
  ) {
    this.#size = LOT_TREES / checkedK(settings.kBest ?? 1);
    // A model that cannot give what the flags ask for says so before any input is read.
    resultsOf(model, [], settings);
  }

  get waiting(): number {
    return this.#waiting.length;
  }

  add(entry: Entry): void {
    this.#waiting.push(entry);
    const size = this.#written === 0 ? Math.min(FIRST_LOT, this.#size) : this.#size;
    if (this.waiting >= size) this.flush();
  }

  flush(): void {
    const entries = this.#waiting.splice(0);
    if (entries.length === 0) return;
    const results = resultsOf(this.model, entries, this.settings);
    this.progress.makeWay();
    let text = "";
    for (const [i, entry] of entries.entries()) {
      for (const piece of render(entry, results[i], this.settings)) {
        text += piece;
        if (text.length < WRITE_AT) continue;
        this.write(text);
        text = "";
      }
    }
    this.write(text);
    this.#written += entries.length;
    this.progress.show(this.#written);
  }
}
