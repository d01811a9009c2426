/** What a user's code waits for, in seconds. A program, a notebook and a page run the same steps. */
import type * as parselab from "../lib/mod.ts";

type Library = typeof parselab;

export interface Inputs {
  readonly model: string;
  readonly sentence: string;
  readonly book: string;
  /** The file that holds the book. */
  readonly path: string;
  readonly corpus: string;
}

export type Waits = Record<string, { sentence?: number; book?: number }>;

/** A page is sent this function as text, so it uses nothing from outside. */
export async function parsingWaits(
  library: Pick<Library, "scoreAttachments" | "scoreBrackets" | "drawArcs" | "drawTree">,
  open: () => Promise<parselab.Parser>,
  { sentence, book }: Inputs,
  compare?: Library["compare"],
): Promise<Waits> {
  const waits: Waits = {};
  async function timed<T>(step: string, on: "sentence" | "book", work: () => T): Promise<T> {
    const started = performance.now();
    const result = await work();
    waits[step] = { ...waits[step], [on]: (performance.now() - started) / 1000 };
    return result;
  }
  // The two tasks take the same calls, on their own kinds of tree.
  const parser = await timed("open", "sentence", open) as parselab.DependencyParser;
  const [score, draw] = parser.task === "dependency"
    ? [library.scoreAttachments, library.drawArcs]
    : [
      library.scoreBrackets as unknown as Library["scoreAttachments"],
      library.drawTree as unknown as Library["drawArcs"],
    ];
  for (const [on, text] of [["sentence", sentence], ["book", book]] as const) {
    const best = await timed("parse", on, () => parser.parse(text));
    await timed("confidence", on, () => parser.parse(text, { confidence: true }));
    const ranked = await timed("k-best", on, () => parser.kBest(text, 5));
    const worse = ranked.map((trees) => trees.at(-1)!.tree);
    await timed("score", on, () => score(best, worse));
    if (compare) await timed("compare", on, () => compare(best, { best, worse }));
    await timed("draw", on, async () => {
      for (const tree of best.slice(0, 100)) await draw(tree);
    });
  }
  parser[Symbol.dispose]();
  return waits;
}

async function untilFirstStep(
  library: Library,
  task: parselab.Parser["task"],
  options: parselab.TrainOptions,
): Promise<number> {
  const started = performance.now();
  const stop = new AbortController();
  const onProgress = (): void => stop.abort(performance.now());
  await library.train(task, { ...options, signal: stop.signal, onProgress }).catch((error) => {
    if (!(error instanceof library.Interrupted)) throw error;
  });
  return (stop.signal.reason - started) / 1000;
}

export async function libraryWaits(inputs: Inputs): Promise<Waits> {
  const { model, corpus, path } = inputs;
  const started = performance.now();
  const library = await import("../lib/mod.ts");
  const imported = (performance.now() - started) / 1000;
  const task = model.includes("dependency") ? "dependency" : "constituency";
  const waits = await parsingWaits(
    library,
    () => library.loadParser(model),
    inputs,
    library.compare,
  );
  const distil = { teacher: model, text: [path] };
  return {
    import: { sentence: imported },
    ...waits,
    train: { book: await untilFirstStep(library, task, { corpus }) },
    distil: { book: await untilFirstStep(library, task, { corpus, distil }) },
  };
}

if (import.meta.main) {
  console.log(JSON.stringify(await libraryWaits(JSON.parse(Deno.readTextFileSync(Deno.args[0])))));
}
