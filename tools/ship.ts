/**
 * `deno task ship NAME`: trains a shipped model by its recipe, and puts it and its record in place.
 * With `--keep-parser` it needs no GPU: the shipped parser stays, and its other parts are made again.
 */
import { join } from "node:path";
import { crc32, gunzipSync, gzipSync } from "node:zlib";
import { readModel, writeModel } from "../lib/network/folder.ts";
import { shippedFolder } from "../lib/network/shipped.ts";
import { provenanceOf, sourcesOf } from "../lib/network/stored.ts";
import { identify } from "../lib/runs/identify.ts";
import { languagesOf } from "../lib/runs/joint.ts";
import { runParser, withParts } from "../lib/runs/parser.ts";
import { OF_TEXT, provenance } from "../lib/runs/provenance.ts";
import { readRecord, writeRecord } from "../lib/runs/record.ts";
import { mirrored, SHARDS } from "../lib/studies/rows.ts";
import { recipeOf, RECIPES, TAUGHT } from "../lib/studies/shipped/recipes.ts";
import { exitOnError, ParselabError } from "../lib/support/errors.ts";
import { writeAtomically } from "../lib/support/files.ts";
import { calibrate } from "../lib/train/calibrate.ts";
import { withoutBorrowed } from "../lib/words/borrowed.ts";

const TEXT_TERMS = {
  licence: "CC BY-SA 4.0",
  credit: "OpenStax, Wikipedia's and Wikinews' contributors, PLOS's authors, the US government, " +
    "Standard Ebooks, and Vajjala and Lučić",
};

/** All questions, exclamations and short sentences of the pre-training text, and 55% of the others. */
function taughtText(): string {
  const lines = SHARDS.flatMap((shard) =>
    gunzipSync(Deno.readFileSync(mirrored(shard))).toString().split(/(?<=\n)/)
  );
  return lines.flatMap((line) => {
    const tokens = line.trimEnd().split(" ");
    const h = crc32(line);
    if (!/^[?!]$/.test(tokens.at(-1)!) && tokens.length > 12 && h % 100 >= 55) return [];
    // People write no stop after "etc.", and sometimes none at all.
    const isBare = /\p{L}\. \.\n$/u.test(line) || Math.floor(h / 100) % 100 < 6;
    if (tokens.length > 3 && tokens.at(-1) === "." && isBare) tokens.pop();
    return `${tokens.join(" ")}\n`;
  }).join("");
}

await exitOnError(async () => {
  const [name, flag] = Deno.args;
  if (!RECIPES.has(name) || flag && flag !== "--keep-parser") {
    throw new ParselabError(`name one of ${[...RECIPES.keys()].join(", ")}`);
  }
  const { spec, parts } = recipeOf(name);
  const out = shippedFolder(name);
  if (spec.distil) await writeAtomically(TAUGHT, gzipSync(taughtText()));
  const planned = await identify(spec);
  const { folder, record } = flag
    ? { folder: out, record: await readRecord(join(out, "record.json")) }
    : await runParser(planned, {});
  const run = { ...planned, hash: record.hash };
  const origin = provenance(run);
  const sources = sourcesOf(origin)
    .map((source) => source.licence === OF_TEXT ? { ...source, ...TEXT_TERMS } : source);
  const stored = await readModel(folder);
  const languages = languagesOf(spec);
  const { model } = await withParts(run, parts, {
    ...stored,
    training: provenanceOf(origin.run, origin.corpus, sources),
    products: RECIPES.get(name)!.products,
    languages,
    networks: { parser: withoutBorrowed(stored.networks.parser) },
  }, {});
  await writeModel(out, model, spec.precision);
  await writeRecord(join(out, "record.json"), { ...record, companions: parts });
  // Training calibrated multi-dependency, and its 26 test sets take long to parse.
  const isPooled = languages && spec.task === "dependency";
  const corpora = languages?.map(({ corpus }) => corpus) ?? [spec.corpus as string];
  for (const corpus of isPooled ? [] : corpora) await calibrate(out, corpus);
  console.log(out);
});
