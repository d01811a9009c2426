/** Every reader, on the same ordinary variations and on damage. */
import { gzipSync } from "node:zlib";
import fc from "npm:fast-check@4.3.0";
import { assert, assertEquals, assertRejects } from "#assert";
import { readRecord } from "../../lib/runs/record.ts";
import { loadBracketRules, ParselabError, readConll, readTrees } from "../../lib/mod.ts";
import { readItems } from "../../lib/support/lines.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { decodeWeights, encodeWeights } from "../../lib/support/safetensors.ts";
import { readCheckpoint, writeCheckpoint } from "../../lib/train/checkpoint.ts";
import { textFormat, tokensFormat } from "../../lib/treebank/raw_text.ts";
import { spelling } from "../../lib/treebank/spelling.ts";
import { readVectors } from "../../lib/words/vector_file.ts";
import { scratch } from "../support/harness.ts";

const wordsBy = (format) => async (path) =>
  (await readItems(path, format)).map(({ words }) => words);
const conll = (...rows) => `${rows.join("\n").replaceAll(" ", "\t")}\n\n`;
const READERS = {
  brackets: [readTrees, "(S (N café) (V shut))\n(S (V Go))\n"],
  "CoNLL-U": [readConll, conll("1 café _ N _ _ 2 x _ _", "2 shut _ V _ _ 0 root _ _").repeat(2)],
  "CoNLL 2009": [readConll, conll("1 café _ _ N N _ _ 0 0 root root _ _").repeat(2)],
  tokens: [wordsBy(tokensFormat), "café shut .\nGo\n"],
  text: [wordsBy(textFormat("en")), "The café didn't open. Why?\nGo on.\n"],
  vectors: [(path) => readVectors(path, () => true), "2 2\ncafé 0.5 -1\ngo 1e-2 3\n"],
  "EVALB parameters": [loadBracketRules, "# Mine\nLABELED 1\nEQ_WORD café cafe\n"],
};

for (const [name, [read, clean]] of Object.entries(READERS)) {
  Deno.test(`${name}: a file reads alike however it was saved`, async () => {
    await using folder = scratch();
    const expected = await read(folder.file("file", clean));
    const tabbed = name.startsWith("CoNLL");
    const saved = [
      ...["\r\n", "\r", " \n"].map((end) => clean.replaceAll("\n", end)),
      `\ufeff${clean}`,
      clean.trimEnd(),
      `\n \n${clean}\n\t\n`,
      gzipSync(`\ufeff${clean}`),
      clean.replaceAll(tabbed ? "\n\n" : "\n", "\n\n\n"),
      ...tabbed ? [] : [clean.replaceAll(" ", " \t "), clean.replace(/^/gm, "  ")],
    ];
    for (const content of saved) {
      assertEquals(await read(folder.file("file", content)), expected, JSON.stringify(content));
    }
    // Files keep their own accents, and models see them composed.
    const decomposed = await read(folder.file("file", clean.normalize("NFD")));
    assertEquals(spelling(JSON.stringify(decomposed)), JSON.stringify(expected));
    const latin = Uint8Array.from(clean, (character) => character.charCodeAt(0));
    await assertRejects(() => read(folder.file("file", latin)), ParselabError, "not UTF-8");
  });

  Deno.test(`${name}: any damage gives a result, or an error that names the file`, () =>
    survivesDamage(new TextEncoder().encode(clean), read));
}

/** Cuts, overwrites and inserts a few bytes. `accepted` judges a damaged file that still reads. */
async function survivesDamage(clean, read, accepted = () => {}) {
  await using folder = scratch();
  const byte = fc.oneof(
    fc.nat(255),
    fc.constantFrom(...'0123456789-.e \t\n()#_{}[]",:').map((c) => c.charCodeAt(0)),
  );
  const edit = fc.tuple(
    fc.nat(clean.length),
    fc.constantFrom(0, 1, 1, 1, 5, 1e9),
    fc.array(byte, { maxLength: 2 }),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
      const bytes = edits.reduce((all, [at, cut, added]) => all.toSpliced(at, cut, ...added), [
        ...clean,
      ]);
      const path = folder.file("file", Uint8Array.from(bytes));
      await read(path).then(
        accepted,
        (error) => assert(error instanceof ParselabError && error.message.includes(path), error),
      );
    }),
    { seed: 1, numRuns: 400 },
  );
}

Deno.test("any vectors survive writing and reading", async () => {
  await using folder = scratch();
  const row = fc.array(fc.float({ noNaN: true, min: -65504, max: 65504 }).map((x) => x + 0 || 0), {
    minLength: 3,
    maxLength: 3,
  });
  const rows = fc.uniqueArray(fc.tuple(fc.stringMatching(/^[a-zé#(_,][!-~]{0,5}$/), row), {
    minLength: 1,
    selector: ([key]) => key,
  });
  await fc.assert(
    fc.asyncProperty(rows, async (rows) => {
      const read = await readVectors(
        folder.file("v", rows.map((r) => r.flat().join(" ")).join("\n")),
        () => true,
      );
      assertEquals(read.keys.map((key, i) => [key, [...read.rows[i]]]), rows);
    }),
    { seed: 1 },
  );
});

Deno.test("any weights survive writing and reading", () => {
  const entry = fc.float32Array().map((values) => ({ shape: [values.length], values }));
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.string().map((name) => `w.${name}`), entry)), (entries) => {
      assertEquals(decodeWeights(encodeWeights(new Map(entries)), "").weights, new Map(entries));
    }),
    { seed: 1 },
  );
});

Deno.test("a damaged or newer checkpoint is refused by name, and never misread", async () => {
  await using folder = scratch();
  const part = new Map([["w", { shape: [40], values: new Float32Array(40).map((_, i) => i) }]]);
  const position = { step: 3, seconds: 1, words: 9, loss: 2, curve: [] };
  const path = folder.path("saved");
  await writeCheckpoint(path, { current: part, best: part, adam: part, position });
  const whole = await readCheckpoint(path);
  await survivesDamage(
    Deno.readFileSync(path),
    readCheckpoint,
    (read) => assertEquals(read, whole),
  );
  Deno.writeFileSync(path, encodeWeights(part, "F32", { position: '{"format": 2}' }));
  await assertRejects(() => readCheckpoint(path), ParselabError, "saved: format 2 is newer");
});

Deno.test("a damaged record is refused by name, or has its scores whole", async () => {
  const path = packagePath("results", "runs", "3aab9da85534d548.json");
  const { dev } = await readRecord(path);
  await survivesDamage(
    Deno.readFileSync(path),
    readRecord,
    (read) => assertEquals(read.dev.scores.f1, dev.scores.f1),
  );
});
