/** The `parse` command with the shipped models: its first tree, streaming, and long sentences. */
import { join } from "node:path";
import { loadParser } from "../lib/mod.ts";
import { median, range } from "../lib/support/arrays.ts";
import { notify } from "../lib/support/errors.ts";
import { writeAtomically } from "../lib/support/files.ts";
import { packagePath } from "../lib/support/paths.ts";
import { DENO, type Job, measure, type Usage } from "./job.ts";

const LENGTHS = [10, 30, 100, 300, 1000];

export interface CommandResult {
  /** From the start of the process to the first byte of output. */
  readonly firstTreeSeconds: number;
  /** A whole command, start-up included. */
  readonly streaming: Usage & { words: number };
  /** In a running program. */
  readonly wordsPerSecond: number;
  readonly longest: Usage;
  /** One sentence alone, in a running program. */
  readonly lengths: { words: number; seconds: number }[];
}

/** Every so many sentences, so that each model takes some seconds. */
function textFor(model: string, sentences: string[][]): string[][] {
  if (model.endsWith("-tiny")) return [...sentences, ...sentences];
  const step = model.endsWith("-large") ? 12 : 2;
  return sentences.filter((_, i) => i % step === 0);
}

export async function firstTreeSeconds(
  [program, ...args]: string[],
  env: Record<string, string> = {},
): Promise<number> {
  const started = performance.now();
  const child = new Deno.Command(program, { args, env, stdout: "piped" }).spawn();
  const reader = child.stdout.getReader();
  await reader.read();
  const seconds = (performance.now() - started) / 1000;
  child.kill();
  await Promise.all([reader.cancel(), child.status]);
  return seconds;
}

export async function timeCommand(model: string, job: Job, rounds: number): Promise<CommandResult> {
  notify(`${model}: timing the parse command`);
  const file = join(job.folder, "input.txt");
  const words = job.sentences.flat();
  const command = [
    ...DENO,
    packagePath("lib", "cli", "main.ts"),
    "parse",
    model,
    file,
    "--input=tokens",
  ];
  const repeated = async (sentences: string[][], take: () => Promise<Usage>): Promise<Usage> => {
    await writeAtomically(file, sentences.map((sentence) => `${sentence.join(" ")}\n`).join(""));
    const all: Usage[] = [];
    while (all.length < rounds) all.push(await take());
    return {
      seconds: median(all.map((u) => u.seconds)),
      megabytes: median(all.map((u) => u.megabytes)),
    };
  };

  const first = await repeated(job.sentences.slice(0, 1), async () => (
    { seconds: await firstTreeSeconds(command), megabytes: 0 }
  ));
  const text = textFor(model, job.sentences);
  const streaming = { words: text.flat().length, ...await repeated(text, () => measure(command)) };
  const longest = await repeated([words.slice(0, 1000)], () => measure(command));

  using parser = await loadParser(model);
  const secondsFor = (sentences: string[][]): number =>
    median(
      range(rounds).map(() => {
        const started = performance.now();
        parser.parse(sentences);
        return (performance.now() - started) / 1000;
      }),
    );
  const wordsPerSecond = streaming.words / secondsFor(text);
  const lengths = LENGTHS.map((n) => ({ words: n, seconds: secondsFor([words.slice(0, n)]) }));
  return { firstTreeSeconds: first.seconds, streaming, wordsPerSecond, longest, lengths };
}
