import { assert, assertEquals, assertMatch, assertNotEquals, assertRejects } from "#assert";
import { ParselabError } from "../../lib/mod.ts";
import { readModel } from "../../lib/network/folder.ts";
import { remove, sha256 } from "../../lib/support/files.ts";
import { cachePath } from "../../lib/support/paths.ts";
import { decodeWeights, encodeWeights } from "../../lib/support/safetensors.ts";
import { fetchBert } from "../../lib/words/bert/files.ts";
import { Subwords } from "../../lib/words/bert/subwords.ts";
import { filesOf, open, smoke, TINY, tinyHub } from "../support/encoders.ts";
import { scratch, withVariables } from "../support/harness.ts";
import { notices } from "../support/notices.ts";

const [OLD, NEW] = ["a", "b"].map((digit) => digit.repeat(40));
const FILES = filesOf(TINY);
const json = (name) => JSON.parse(new TextDecoder().decode(FILES[name]));
const tinyWeights = () =>
  decodeWeights(FILES["model.safetensors"], "tiny", (name) => !name.endsWith("_ids")).weights;

Deno.test("a record and its model name the commit and the weights, and a moved name is told of", async () => {
  await using folder = scratch();
  const halved = encodeWeights(tinyWeights(), "F16");
  const refs = { main: OLD, v2: NEW };
  const commits = { [OLD]: FILES, [NEW]: { ...FILES, "model.safetensors": halved } };
  await using _ = tinyHub(folder, commits, refs);
  const trained = (name) => smoke("constituency", {}, `bert:${name}`);

  const bare = await trained("org/tiny");
  const origin = { hub: "org/tiny", commit: OLD, weights: sha256(FILES["model.safetensors"]) };
  assertEquals(bare.record.encoders, [origin]);
  assertEquals(Object.keys(bare.record.data), ["corpus"]);
  const { description } = (await readModel(bare.folder)).networks.parser;
  assertEquals(description.vocabularies[0].origin, origin);

  const { record } = await trained("org/tiny@v2");
  assertEquals(record.encoders, [{ hub: "org/tiny@v2", commit: NEW, weights: sha256(halved) }]);
  assertNotEquals(record.hash, bare.record.hash);
  assert(!(await notices(() => trained("org/tiny"))).includes("other weights"));

  refs.main = NEW;
  await remove(cachePath("hub", "org/tiny"));
  await fetchBert("org/tiny");
  const said = await notices(async () => {
    assertEquals((await trained("org/tiny")).record, bare.record);
  });
  assertMatch(said, new RegExp(`other weights.*name org/tiny@${NEW}`));
});

Deno.test("vocab.txt serves for tokenizer.json, and what was fetched works offline", async () => {
  await using folder = scratch();
  const { "tokenizer.json": _, ...rest } = FILES;
  const lines = Object.keys(json("tokenizer.json").model.vocab).map((piece) => `${piece}\r\n`);
  const plain = { ...rest, "vocab.txt": lines.join("") };
  const told = (settings) => ({ ...plain, "tokenizer_config.json": JSON.stringify(settings) });
  const named = (tokenizer_class) => ({
    "config.json": JSON.stringify({ ...json("config.json"), tokenizer_class }),
  });
  await using hub = tinyHub(folder, {
    [OLD]: plain,
    cased: { ...told({ do_lower_case: false }), "added_tokens.json": '{"Dog": 71}' },
    japanese: told({ tokenizer_class: "BertJapaneseTokenizer" }),
    renamed: told({ unk_token: { content: "<unk>" } }),
    none: rest,
    mecab: { ...plain, ...named("BertJapaneseTokenizer") },
    converted: { ...FILES, ...named("BertJapaneseTokenizer") },
    other: { ...plain, ...named("PhobertTokenizer") },
    overruled: { ...told({ tokenizer_class: "BertTokenizer" }), ...named("PhobertTokenizer") },
    pytorch: { ...FILES, "model.safetensors": undefined, "pytorch_model.bin": "PK" },
  }, { main: OLD });
  const refused = (name, message) => assertRejects(() => fetchBert(name), ParselabError, message);
  await refused("org/absent", "Check the name org/absent");
  await refused("org/tiny@japanese", "supports only BertTokenizer");
  for (const name of ["mecab", "converted", "other"]) {
    await refused(`org/tiny@${name}`, "config.json: tokenizer_class");
  }
  await fetchBert("org/tiny@overruled");
  await refused("org/tiny@pytorch", "NAME@refs/pr/NUMBER");
  await refused("org/tiny@renamed", "vocab.txt: there is no line <unk>");
  await refused("org/tiny@none", "has no tokenizer.json");
  using cased = await open({ hub: "org/tiny@cased" });
  const ofCased = new Subwords(cased.state.tokenizer);
  assertEquals(["the", "The", "Dog"].map((word) => ofCased.of(word)), [[64], [1], [71]]);

  await fetchBert("org/tiny");
  const asked = hub.requests.length;
  using _offline = withVariables({ HF_HUB_OFFLINE: "1" });
  using bert = await open({ hub: "org/tiny" });
  const subwords = new Subwords(bert.state.tokenizer);
  const { ids } = json("reference.json");
  assertEquals(ids.map(([word]) => [word, subwords.of(word)]), ids);
  assertEquals(subwords.special, [2, 3, 1]);
  await refused("org/tiny@v2", "HF_HUB_OFFLINE");
  assertEquals(hub.requests.length, asked);
});

Deno.test("weights in bfloat16 are read exactly", () => {
  const header = JSON.stringify({ x: { dtype: "BF16", shape: [2, 2], data_offsets: [0, 8] } });
  const bytes = new Uint8Array([
    ...new Uint8Array(BigUint64Array.of(BigInt(header.length)).buffer),
    ...new TextEncoder().encode(header),
    ...new Uint8Array(Uint16Array.of(0x3f80, 0xc049, 0x7e00, 0x0001).buffer),
  ]);
  const { shape, values } = decodeWeights(bytes, "x").weights.get("x");
  assertEquals([shape, [...values]], [[2, 2], [1, -3.140625, 2 ** 125, 2 ** -133]]);
});
