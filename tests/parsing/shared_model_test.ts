import { assertEquals, assertNotEquals, assertRejects, assertStringIncludes } from "#assert";
import { dirname, join } from "node:path";
import { gainsByEightBits } from "../../lib/engine/tf.ts";
import { loadParser, ParselabError } from "../../lib/mod.ts";
import { readCard } from "../../lib/network/folder.ts";
import { SHIPPED as NAMES, shippedFolder } from "../../lib/network/shipped.ts";
import { packModel } from "../../lib/parsing/shared_model.ts";
import { filesOf, tinyHub } from "../support/encoders.ts";
import { output, parselab, run, scratch, withVariables } from "../support/harness.ts";
import { notices } from "../support/notices.ts";

const SHIPPED = shippedFolder("en-constituency-tiny");

async function parsedBy(model) {
  using parser = await loadParser(model);
  return parser.parse("The ferry didn't wait for us.", { confidence: true });
}

Deno.test("a packed model parses as its folder does, and so does one that tar packed", async () => {
  await using folder = scratch();
  const [ours, theirs] = [folder.path("ours.tar.gz"), folder.path("theirs.tgz")];
  await output(["pack", "en-constituency-tiny", ours]);
  assertStringIncludes((await run("tar", ["-tzf", ours])).out, "model.json\nweights.safetensors\n");
  await run("tar", ["-czf", theirs, "-C", dirname(SHIPPED), "en-constituency-tiny"]);
  using _ = withVariables(folder.emptyCache());
  const expected = await parsedBy("en-constituency-tiny");
  assertEquals([await parsedBy(ours), await parsedBy(theirs)], [expected, expected]);
});

Deno.test("the hub is asked for hf:NAME, and for nothing else", async () => {
  await using folder = scratch();
  const commit = "a".repeat(40);
  await using hub = tinyHub(folder, { [commit]: filesOf(SHIPPED) }, { main: commit, v1: commit });
  await assertRejects(() => loadParser("org/tiny"), ParselabError, "neither a model folder");
  assertEquals(hub.requests.length, 0);
  const expected = await parsedBy("en-constituency-tiny");
  assertEquals([await parsedBy("hf:org/tiny"), await parsedBy("hf:org/tiny@v1")], [
    expected,
    expected,
  ]);
  await assertRejects(() => loadParser("hf:org/absent"), ParselabError, "org/absent");
  await assertRejects(() => loadParser("hf:../tiny"), ParselabError, "../tiny");
});

Deno.test("what is no model's archive is refused, and pack overwrites no other kind of file", async () => {
  await using folder = scratch();
  const notes = folder.file("notes.txt", "mine");
  const { code, err } = await parselab(["pack", "en-constituency-tiny", notes]);
  assertEquals([code, Deno.readTextFileSync(notes)], [1, "mine"]);
  assertStringIncludes(err, "must end in .tar.gz");
  await run("tar", ["-czf", folder.path("notes.tgz"), "-C", folder.path(), "notes.txt"]);
  using _ = withVariables(folder.emptyCache());
  await assertRejects(() => loadParser(folder.path("notes.tgz")), ParselabError, "no model.json");
  await assertRejects(() => loadParser(notes), ParselabError, "neither a model folder");
});

const namesIn = (folder) => Array.from(Deno.readDirSync(folder), ({ name }) => name).sort();

/** A copy of a shipped model, with these changes to its card. */
function copyOf(name, folder, changes = {}) {
  const { "model.json": card, "weights.safetensors": weights } = filesOf(shippedFolder(name));
  Deno.mkdirSync(folder, { recursive: true });
  const changed = { ...JSON.parse(new TextDecoder().decode(card)), ...changes };
  Deno.writeTextFileSync(join(folder, "model.json"), `${JSON.stringify(changed)}\n`);
  Deno.writeFileSync(join(folder, "weights.safetensors"), weights);
  return folder;
}

Deno.test("a model's card chooses its arithmetic, whatever the model is called", async () => {
  for (const name of NAMES) {
    const { products } = await readCard(shippedFolder(name));
    assertEquals(products, name === "en-constituency-tiny" ? undefined : "8-bit", name);
  }
  await using folder = scratch();
  const copy = copyOf("en-constituency", folder.path("copy"), { products: "8-bit" });
  const parsedIn = async (products, model) => {
    using _ = withVariables({ PARSELAB_PRODUCTS: products });
    return await parsedBy(model);
  };
  const single = await parsedIn(
    "",
    copyOf("en-constituency", folder.path("plain"), { products: undefined }),
  );
  const rounded = await parsedIn("8-bit", "en-constituency");
  assertNotEquals(rounded, single);
  assertEquals(await parsedIn("", copy), gainsByEightBits() ? rounded : single);
  assertEquals(await parsedIn("single", copy), single);
});

Deno.test("pack replaces no archive of other files, and keeps that of another model", async () => {
  await using folder = scratch();
  copyOf("en-constituency-tiny", folder.path("mine"));
  folder.file("mine/notes.txt", "mine");
  const corpus = folder.path("corpus.tar.gz");
  await run("tar", ["-czf", corpus, "-C", folder.path(), "mine"]);
  const before = Deno.readFileSync(corpus);
  await assertRejects(() => packModel(SHIPPED, corpus), ParselabError, `${corpus}: exists`);
  assertEquals(Deno.readFileSync(corpus), before);

  const archive = folder.path("out", "m.tar.gz");
  for (const _ of [1, 2]) await packModel(SHIPPED, archive);
  assertEquals(namesIn(folder.path("out")), ["m.tar.gz"]);
  const said = await notices(() => packModel(shippedFolder("en-dependency-tiny"), archive));
  const kept = /kept as (.*m\.previous-\w{8}\.tar\.gz)$/.exec(said)[1];
  assertEquals(await parsedBy(kept), await parsedBy("en-constituency-tiny"));
  assertEquals(await parsedBy(archive), await parsedBy("en-dependency-tiny"));
});

Deno.test("a folder of links is packed as the model, and an archive of links is named", async () => {
  await using folder = scratch();
  Deno.mkdirSync(folder.path("links"));
  for (const name of namesIn(SHIPPED)) {
    Deno.symlinkSync(join(SHIPPED, name), folder.path("links", name));
  }
  const [ours, theirs] = [folder.path("ours.tgz"), folder.path("theirs.tgz")];
  await packModel(folder.path("links"), ours);
  await run("tar", ["-xzf", ours, "-C", folder.path()]);
  for (const [name, bytes] of Object.entries(filesOf(SHIPPED))) {
    assertEquals([Deno.lstatSync(folder.path(name)).isFile, Deno.readFileSync(folder.path(name))], [
      true,
      bytes,
    ]);
  }
  await run("tar", ["-czf", theirs, "-C", folder.path(), "links"]);
  await assertRejects(() => loadParser(theirs), ParselabError, "is only a link");
});

Deno.test("an archive of two models is refused, but not one with a folder's earlier models", async () => {
  await using folder = scratch();
  copyOf("en-constituency-tiny", folder.path("a"));
  copyOf("en-dependency-tiny", folder.path("a", "previous", "0123abcd"));
  copyOf("en-dependency-tiny", folder.path("b"));
  const packed = async (...members) => {
    await run("tar", ["-cf", folder.path("m.tgz"), "-C", folder.path(), "--sort=name", ...members]);
    return folder.path("m.tgz");
  };
  for (const members of [["a", "b"], ["b", "-C", "a", "."], ["-C", "b", ".", "-C", "../a", "."]]) {
    await assertRejects(
      async () => loadParser(await packed(...members)),
      ParselabError,
      "holds both",
    );
  }
  assertEquals(await parsedBy(await packed("a")), await parsedBy("en-constituency-tiny"));
});

Deno.test("a shipped name is refused where another model's folder has it", async () => {
  await using folder = scratch();
  using _ = withVariables({ INIT_CWD: folder.path() });
  const expected = await parsedBy("en-constituency-tiny");
  copyOf("en-constituency-tiny", folder.path("en-constituency-tiny"));
  assertEquals(await parsedBy("en-constituency-tiny"), expected);
  copyOf("en-constituency-tiny", folder.path("en-constituency"));
  await assertRejects(
    () => loadParser("en-constituency"),
    ParselabError,
    "write ./en-constituency",
  );
  assertEquals(await parsedBy("./en-constituency"), expected);
});
