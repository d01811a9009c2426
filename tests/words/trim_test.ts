import { assert, assertEquals, assertRejects } from "#assert";
import { ParselabError } from "../../lib/mod.ts";
import { Subwords } from "../../lib/words/bert/subwords.ts";
import { filesOf, fixture, open, TINY } from "../support/encoders.ts";
import { scratch } from "../support/harness.ts";

Deno.test("a trimmed encoder reads its training words as before, and spells out the rest", async () => {
  const training = [["The", "unhappiest", "dog"]];
  using whole = await open({ file: TINY }, training);
  using small = await open({ file: TINY, trimmed: true }, training);
  assertEquals(small.vectors(training), whole.vectors(training));
  assert(small.parameters.size < whole.parameters.size);
  const { vocab } = whole.state.tokenizer.model;
  const ids = (encoder) => new Subwords(encoder.state.tokenizer).of("cat");
  assertEquals(ids(whole), [vocab.cat]);
  assertEquals(ids(small), [vocab.c, vocab["##a"], vocab["##t"]]);
});

Deno.test("only WordPiece is trimmed, and not under adapters", async () => {
  await assertRejects(
    () => open({ file: fixture("roberta"), trimmed: true }),
    ParselabError,
    "only a WordPiece",
  );
  await assertRejects(
    () => open({ file: TINY, trimmed: true, adapters: { rank: 2 } }),
    ParselabError,
    "whole vocabulary",
  );
});

Deno.test("an encoder's lowest layer acts as a one-layer encoder with the same weights", async () => {
  await using folder = scratch();
  const files = filesOf(TINY);
  for (const [name, bytes] of Object.entries(files)) Deno.writeFileSync(folder.path(name), bytes);
  const config = JSON.parse(new TextDecoder().decode(files["config.json"]));
  folder.file("config.json", JSON.stringify({ ...config, num_hidden_layers: 1 }));
  using whole = await open({ file: TINY });
  using lower = await open({ file: TINY, layers: 1 });
  using shallow = await open({ file: folder.path() });
  const text = [["The", "dog"]];
  assertEquals(lower.vectors(text), shallow.vectors(text));
  assert(lower.parameters.size < whole.parameters.size);
  await assertRejects(() => open({ file: TINY, layers: 3 }), ParselabError, "has 2 layers, not 3");
});
