/** Unlabelled text of any size, dealt into shuffled shards on disk so that memory stays flat. */
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { buildOnce } from "../support/build_once.ts";
import { range } from "../support/arrays.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { fileError, writeAtomically } from "../support/files.ts";
import { cachePath } from "../support/paths.ts";
import { Random } from "../support/random.ts";
import { readVersioned, z } from "../support/schema.ts";
import { HeldOut } from "./held_out.ts";
import { sentencesOf, type TextReading } from "./sentences.ts";

const HELD_OUT = 1000;
const SHARD_WORDS = 500_000;
const MOST_TYPES = 2_000_000;

const Summary = z.object({
  format: z.literal(1),
  /** The sentences of each shard. */
  sizes: z.array(z.int()),
  words: z.int(),
  /** Words and their counts, the most frequent first. */
  types: z.array(z.tuple([z.string(), z.int()])),
  /** Its own dev set. No copy of one is in a shard, or in the counts. */
  heldOut: z.array(z.array(z.string())),
  /** The copies of excluded sentences. */
  leftOut: z.int(),
});

export interface Text extends Omit<z.infer<typeof Summary>, "format"> {
  read(shard: number): string[][];
}

export interface TextSource {
  readonly paths: readonly string[];
  readonly reading?: TextReading;
  /** The sentences that it must not teach. It is called only if the text is dealt anew. */
  excluded?(): Promise<HeldOut>;
}

/** A word may hold a space, as "20 000" does, but no tab. */
const BETWEEN_WORDS = "\t";

/** Counts the words, and holds out the sentences of least checksum: a sample that needs no total. */
async function survey(
  { paths, reading }: TextSource,
  excluded: HeldOut,
): Promise<Pick<Text, "words" | "heldOut" | "leftOut">> {
  const kept = new Map<string, number>();
  const least = (): [string, number][] => [...kept].sort((a, b) => a[1] - b[1]);
  let words = 0;
  let bound = Infinity;
  for await (const run of sentencesOf(paths, reading)) {
    for (const sentence of run.filter((words) => excluded.admits(words))) {
      const line = sentence.join(BETWEEN_WORDS);
      const checksum = crc32(sentence.join(" "));
      words += sentence.length;
      if (checksum < bound) kept.set(line, checksum);
      if (kept.size <= 40 * HELD_OUT) continue;
      const dropped = least().slice(20 * HELD_OUT);
      for (const [line] of dropped) kept.delete(line);
      bound = dropped[0][1];
    }
  }
  const { leftOut } = excluded;
  if (kept.size < 2) {
    const but = leftOut > 0 ? " that are in no dev or test set" : "";
    throw new ParselabError(
      `${paths.join(", ")}: pre-training needs two different sentences${but}`,
    );
  }
  const count = Math.min(HELD_OUT, Math.ceil(kept.size / 20));
  const heldOut = least().slice(0, count).map(([line]) => line.split(BETWEEN_WORDS));
  return { words, heldOut, leftOut };
}

async function deal(source: TextSource, folder: string, shardWords: number): Promise<void> {
  const excluded = await source.excluded?.() ?? new HeldOut("alike", []);
  const { words: total, heldOut, leftOut } = await survey(source, excluded);
  const ownDev = new HeldOut("identical", heldOut);
  const sizes = range(Math.ceil(total / shardWords)).map(() => 0);
  const random = new Random("shards");
  const pending = new Map<number, string>();
  const counts = new Map<string, number>();
  const flush = async (): Promise<void> => {
    for (const [shard, text] of pending) {
      await Deno.writeTextFile(join(folder, `${shard}.txt`), text, { append: true });
    }
    pending.clear();
  };
  let words = 0;
  let floor = 0;
  let flushed = 0;
  await Deno.mkdir(folder);
  for await (const run of sentencesOf(source.paths, source.reading)) {
    for (const sentence of run) {
      if (!excluded.admits(sentence) || !ownDev.admits(sentence)) continue;
      const line = sentence.join(BETWEEN_WORDS);
      const shard = random.below(sizes.length);
      pending.set(shard, `${pending.get(shard) ?? ""}${line}\n`);
      sizes[shard]++;
      words += sentence.length;
      for (const word of sentence) counts.set(word, (counts.get(word) ?? 0) + 1);
    }
    if (words - flushed > shardWords) {
      await flush();
      flushed = words;
    }
    // Forgetting the rarest words bounds memory, and hardly changes which are most frequent.
    if (counts.size > MOST_TYPES) {
      floor++;
      for (const [word, count] of counts) if (count <= floor) counts.delete(word);
    }
  }
  await flush();
  const types = [...counts].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
  const summary = { format: 1, sizes, words, types, heldOut, leftOut };
  await writeAtomically(join(folder, "summary.json"), JSON.stringify(summary));
}

/** @param key names the files' contents and how they are read; the shards stay in the cache under it */
export async function openText(
  source: TextSource,
  key: string,
  shardWords = SHARD_WORDS,
): Promise<Text> {
  const folder = await buildOnce(cachePath("texts", key), async (folder) => {
    notify("Counting and shuffling the text");
    await deal(source, folder, shardWords).catch((error) =>
      Promise.reject(fileError(folder, error))
    );
  });
  const summary = await readVersioned(join(folder, "summary.json"), Summary, 1);
  const linesOf = (shard: number): string[] =>
    Deno.readTextFileSync(join(folder, `${shard}.txt`)).split("\n").slice(0, -1);
  return { ...summary, read: (shard) => linesOf(shard).map((line) => line.split(BETWEEN_WORDS)) };
}
