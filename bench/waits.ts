/// <reference lib="dom" />
/** All that a user waits for, on a sentence and on a book: by command, library, notebook and page. */
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "npm:playwright-core@1.66.1";
import { formatConllu, loadCorpus } from "../lib/mod.ts";
import { textOf } from "../lib/models/segmenter/scores.ts";
import { writtenText } from "../lib/models/segmenter/written.ts";
import { readCard } from "../lib/network/folder.ts";
import { SHIPPED, shippedFolder } from "../lib/network/shipped.ts";
import { CARD, WEIGHTS } from "../lib/network/stored.ts";
import { ensureJupyter } from "../lib/setup/jupyter.ts";
import { PLAYGROUND, writePlayground } from "../lib/site/playground.ts";
import { median } from "../lib/support/arrays.ts";
import { notify } from "../lib/support/errors.ts";
import { remove } from "../lib/support/files.ts";
import { cachePath, packagePath } from "../lib/support/paths.ts";
import { findProgram } from "../lib/support/process.ts";
import { borrowedBy } from "../lib/words/borrowed.ts";
import { DENO, measure, runWorker, show, type Usage } from "./job.ts";
import { type Inputs, parsingWaits, type Waits } from "./steps.ts";

const ARCS = { model: "en-dependency", corpus: "ud-en-ewt" };
const PHRASES = { model: "en-constituency", corpus: "en-masc" };
const COMMAND = [...DENO, packagePath("lib", "cli", "main.ts")];
const SIZES = ["sentence", "book"] as const;

/** The two texts, and a folder that has each as `SIZE.txt`, with its gold trees as `SIZE.conllu`. */
interface Desk extends Pick<Inputs, "sentence" | "book" | "path"> {
  readonly folder: string;
  readonly words: Record<typeof SIZES[number], number>;
}

/** The book is EWT's dev and test text, which is as long as a short novel. */
async function deskIn(folder: string): Promise<Desk> {
  const { dev, test } = await loadCorpus("dependency", ARCS.corpus);
  const trees = {
    sentence: [dev.find(({ words }) => words.length === 25)!],
    book: [...dev, ...test],
  };
  const [sentence, book] = SIZES.map((size) => {
    const text = textOf(writtenText(trees[size]).paragraphs);
    Deno.writeTextFileSync(join(folder, `${size}.txt`), text);
    Deno.writeTextFileSync(join(folder, `${size}.conllu`), trees[size].map(formatConllu).join(""));
    return text;
  });
  const words = { sentence: 25, book: trees.book.flatMap(({ words }) => words).length };
  return { folder, sentence, book, path: join(folder, "book.txt"), words };
}

/** Settings under which nothing has been trained or merged yet, and nothing needs a download. */
async function freshCache({ folder }: Desk): Promise<Record<string, string>> {
  const cache = await Deno.makeTempDir({ dir: folder });
  for (const kept of ["environments", "hub", "corpora"]) {
    await Deno.symlink(cachePath(kept), join(cache, kept));
  }
  return { PARSELAB_CACHE: cache, PARSELAB_HOME: cache, PARSELAB_RESULTS: cache };
}

async function medianUsage(rounds: number, command: string[], env = {}): Promise<Usage> {
  const all: Usage[] = [];
  while (all.length < rounds) all.push(await measure(command, env));
  const [seconds, megabytes] = (["seconds", "megabytes"] as const)
    .map((key) => median(all.map((usage) => usage[key])));
  return { seconds, megabytes };
}

/** With nothing cached, so it parses on WebAssembly. `packages` is their size on disk, in MB. */
async function firstStart({ folder }: Desk, args: string[]): Promise<object> {
  const empty = await Deno.makeTempDir({ dir: folder });
  const env = { DENO_DIR: empty, PARSELAB_CACHE: empty };
  const { seconds } = await measure([Deno.execPath(), ...args], env);
  const { lines: [size] } = await measure(["du", "-sk", join(empty, "npm")]);
  return { seconds, packages: parseInt(size) * 1024 / 1e6 };
}

async function firstStarts(desk: Desk): Promise<Record<string, object>> {
  const program = join(desk.folder, "program.ts");
  await Deno.writeTextFile(
    program,
    `import { loadParser } from "${pathToFileURL(packagePath("lib", "mod.ts"))}";
    (await loadParser("${ARCS.model}")).parse(${JSON.stringify(desk.sentence)});`,
  );
  const task = ["task", `--config=${packagePath("deno.json")}`, "parselab"];
  return {
    command: await firstStart(desk, [
      ...task,
      "parse",
      ARCS.model,
      join(desk.folder, "sentence.txt"),
    ]),
    program: await firstStart(desk, ["run", "-A", program]),
  };
}

interface ModelWaits extends Record<typeof SIZES[number], Usage> {
  /** The sentence, when the weights that it borrows have yet to be merged. */
  readonly unmerged?: Usage;
  /** Past the start. */
  readonly wordsPerSecond: number;
  readonly wasm?: Usage;
}

async function modelWaits(desk: Desk, model: string, rounds: number): Promise<ModelWaits> {
  notify(`waits: ${model}`);
  const { networks, languages } = await readCard(shippedFolder(model));
  const [short, long] = SIZES.map((size) => [
    ...COMMAND,
    "parse",
    model,
    join(desk.folder, `${size}.txt`),
    ...languages ? ["--language=en"] : [],
  ]);
  await measure(short); // It may download.
  const env = await freshCache(desk);
  const borrows = Object.values(networks).flatMap(borrowedBy).length > 0;
  const other = borrows
    ? { unmerged: await medianUsage(1, short, env) }
    : { wasm: await medianUsage(rounds, short, { PARSELAB_BACKEND: "wasm" }) };
  const sentence = await medianUsage(rounds, short, env);
  const book = await medianUsage(1, long, env);
  await remove(env.PARSELAB_CACHE);
  const wordsPerSecond = desk.words.book / (book.seconds - sentence.seconds);
  return { sentence, book, wordsPerSecond, ...other };
}

async function commandWaits(desk: Desk, rounds: number): Promise<Waits> {
  const seconds = async (count: number, args: string[], env = {}): Promise<number> =>
    (await medianUsage(count, [...COMMAND, ...args], env)).seconds;
  const onBoth = async (args: (stem: string) => string[]): Promise<Waits[string]> => ({
    sentence: await seconds(rounds, args(join(desk.folder, "sentence"))),
    book: await seconds(1, args(join(desk.folder, "book"))),
  });
  const parse = (...flags: string[]) => (stem: string): string[] => [
    "parse",
    ARCS.model,
    `${stem}.txt`,
    ...flags,
  ];
  const firstStep = async (...args: string[]): Promise<Waits[string]> => {
    const env: Record<string, string> = { ...await freshCache(desk), UNTIL: "step \\d" };
    return {
      book: await seconds(1, [
        ...args,
        `--corpus=${ARCS.corpus}`,
        `--out=${env.PARSELAB_HOME}/model`,
      ], env),
    };
  };
  return {
    parse: await onBoth(parse()),
    confidence: await onBoth(parse("--confidence")),
    "k-best": await onBoth(parse("--k-best=5")),
    score: await onBoth((stem) => ["score", `${stem}.conllu`, `${stem}.conllu`]),
    train: await firstStep("train", "dependency"),
    distil: await firstStep("distil", ARCS.model, desk.path),
  };
}

async function programWaits(desk: Desk, parser: typeof ARCS): Promise<Waits> {
  return (await runWorker<Waits>("steps.ts", { ...desk, ...parser }, await freshCache(desk)))
    .result;
}

async function notebookWaits(desk: Desk): Promise<Waits> {
  const { program, env } = await ensureJupyter();
  const cells = [program("python"), packagePath("tests", "support", "cells.py")];
  const inputs = join(desk.folder, "inputs.json");
  await Deno.writeTextFile(inputs, JSON.stringify({ ...desk, ...ARCS }));
  const { seconds } = await measure([...cells, "console.log(0)"], env);
  const cell = `import { libraryWaits } from "${import.meta.resolve("./steps.ts")}";
    const waits = await libraryWaits(JSON.parse(Deno.readTextFileSync(${JSON.stringify(inputs)})));
    console.log(JSON.stringify(waits));`;
  const { lines } = await measure([...cells, cell], { ...env, ...await freshCache(desk) });
  return { start: { sentence: seconds }, ...JSON.parse(lines.at(-1)!) };
}

/** The playground to its first trees, and then the steps in a page of one's own, with the tiny model. */
async function pageWaits(desk: Desk): Promise<Waits> {
  await writePlayground(desk.folder);
  await Deno.writeTextFile(join(desk.folder, "own.html"), "<input type=file multiple>");
  const address = (file: string): string => pathToFileURL(join(desk.folder, file)).href;
  const args = ["--allow-file-access-from-files", "--disable-background-networking"];
  await using browser = await chromium.launch({ executablePath: findProgram("chromium"), args });
  const page = await browser.newPage({ offline: true });
  const started = performance.now();
  await page.goto(address(PLAYGROUND));
  await page.getByText("Sentences shown").waitFor();
  const start = { sentence: (performance.now() - started) / 1000 };
  await page.goto(address("own.html"));
  const model = shippedFolder(`${ARCS.model}-tiny`);
  await page.setInputFiles("input", [CARD, WEIGHTS].map((file) => join(model, file)));
  const waits: Waits = await page.evaluate(`import("${address("parselab.js")}").then((library) => {
    const open = () => library.modelIn(document.querySelector("input").files).then(library.openParser);
    return (${parsingWaits})(library, open, ${JSON.stringify(desk)});
  })`);
  return { start, ...waits };
}

export async function benchWaits(rounds: number): Promise<object> {
  const folder = await Deno.makeTempDir();
  try {
    const desk = await deskIn(folder);
    const first = await firstStarts(desk);
    await show("The first start", Object.entries(first).map(([by, usage]) => ({ by, ...usage })));

    const models: Record<string, ModelWaits> = {};
    for (const model of SHIPPED) models[model] = await modelWaits(desk, model, rounds);
    await show(
      "The parse command",
      Object.entries(models).map(([model, { sentence, book, wordsPerSecond }]) => (
        {
          model,
          sentence: sentence.seconds,
          MB: sentence.megabytes,
          book: book.seconds,
          wordsPerSecond,
        }
      )),
    );

    const ways = {
      command: await commandWaits(desk, rounds),
      library: await programWaits(desk, ARCS),
      phrases: await programWaits(desk, PHRASES),
      notebook: await notebookWaits(desk),
      page: await pageWaits(desk),
    };
    await show(
      "Seconds",
      Object.entries(ways).flatMap(([way, waits]) =>
        Object.entries(waits).map(([step, { sentence, book }]) => ({ way, step, sentence, book }))
      ),
    );
    return { words: desk.words, first, models, ways };
  } finally {
    await remove(folder);
  }
}

export async function benchReproduce(): Promise<object> {
  const one = await medianUsage(1, [...COMMAND, "reproduce", "04_dependency_ablations"]);
  const all = await medianUsage(1, [...COMMAND, "reproduce"]);
  await show("reproduce", [{ notebooks: "04", ...one }, { notebooks: "all", ...all }]);
  return { one, all };
}
