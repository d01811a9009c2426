/** Cards that claim absurd sizes. */
import { readdirSync } from "node:fs";
import { Readable } from "node:stream";
import { createGzip } from "node:zlib";
import { Header } from "npm:tar@7.5.24";
import { assert, assertEquals, assertRejects } from "#assert";
import { loadParser, ParselabError } from "../../lib/mod.ts";
import { readModelBytes } from "../../lib/network/folder.ts";
import { shippedFolder } from "../../lib/network/shipped.ts";
import { cachePath } from "../../lib/support/paths.ts";
import { fixture, smoke } from "../support/encoders.ts";
import { scratch, withVariables } from "../support/harness.ts";

/** The path to each number under `value` that counts layers, subwords or heads. */
function sizesIn(value, path = []) {
  if (typeof value === "number") {
    return /^(layers|heads|vocab_size|num_\w+)$/.test(path.at(-1)) ? [path] : [];
  }
  if (!value || typeof value !== "object" || path.at(-1) === "tokenizer") return [];
  return Object.entries(value).flatMap(([key, inner]) => sizesIn(inner, [...path, key]));
}

Deno.test("a card with a billion layers, subwords or heads is refused by name", async () => {
  await using folder = scratch();
  const { folder: encoder } = await smoke("constituency", {}, `bert:${fixture("bert")}`);
  const tried = new Set();
  for (const model of [encoder, shippedFolder("en-dependency-tiny")]) {
    const bytes = await readModelBytes(model);
    folder.file("weights.safetensors", bytes.weights);
    const fresh = () => JSON.parse(new TextDecoder().decode(bytes.card));
    for (const path of sizesIn(fresh())) {
      const card = fresh();
      path.slice(0, -1).reduce((part, key) => part[key], card)[path.at(-1)] = 1e9;
      folder.file("model.json", JSON.stringify(card));
      for (const named of [folder.path(), "model.json"]) {
        await assertRejects(() => loadParser(folder.path()), ParselabError, named);
      }
      tried.add(path.at(-1));
    }
  }
  assertEquals(
    tried,
    new Set(["layers", "heads", "vocab_size", "num_hidden_layers", "num_attention_heads"]),
  );
});

Deno.test("a card of a gigabyte is refused unread, and nothing of it stays", async () => {
  await using folder = scratch();
  using _ = withVariables(folder.emptyCache());
  // The archive ends after the header, so only a refusal that reads no further names the limit.
  const header = new Header({ path: "model.json", size: 1e9, type: "File", mode: 0o644 });
  header.encode();
  await Deno.writeFile(
    folder.path("m.tgz"),
    Readable.toWeb(Readable.from([header.block]).pipe(createGzip())),
  );
  Deno.truncateSync(folder.file("model.json", "{"), 1e9);
  for (const model of [folder.path("m.tgz"), folder.path()]) {
    await assertRejects(
      () => loadParser(model),
      ParselabError,
      "model.json: over the limit of 200 MB",
    );
  }
  const left = readdirSync(cachePath("shared-models"), { recursive: true });
  assert(!left.some((name) => name.endsWith(".json")), left.join());
});
