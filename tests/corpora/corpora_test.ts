import { create } from "npm:tar@7.5.24";
import { assert, assertEquals, assertRejects, assertStringIncludes } from "#assert";
import { catalogue, catalogueEntry, pathsOf } from "../../lib/corpora/catalogue.ts";
import { readEntry } from "../../lib/corpora/corpus.ts";
import { corpusDigest, fetchCorpus, fileUrl } from "../../lib/corpora/fetch.ts";
import { cutSplits } from "../../lib/corpora/ud_many.ts";
import { loadCorpus, ParselabError, wordsOf } from "../../lib/mod.ts";
import { exists } from "../../lib/support/files.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { formsOf } from "../../lib/treebank/dependency.ts";
import { brackets } from "../../lib/treebank/tree.ts";
import {
  output,
  parselab,
  sample,
  scratch,
  shared,
  testWith,
  withVariables,
} from "../support/harness.ts";
import { refusal, serve } from "../support/server.ts";

const local = catalogueEntry("sample");
const paths = pathsOf(local);
const contents = () =>
  new Map(paths.map((p) => [`/c0ffee/${p}`, Deno.readFileSync(packagePath("data", p))]));
const remote = (source) => ({ ...local, source, commit: "c0ffee" });

function assertWhole(folder) {
  for (const p of paths) {
    assertEquals(Deno.readFileSync(`${folder}/${p}`), contents().get(`/c0ffee/${p}`));
  }
}

function inEmptyCache(name, test) {
  Deno.test(name, async () => {
    await using folder = scratch();
    using _ = withVariables(folder.emptyCache());
    await test(folder);
  });
}

inEmptyCache(
  "a corpus is downloaded once, by two callers, and again if the cache is damaged",
  async () => {
    await using server = serve(contents());
    const [folder] = await Promise.all([1, 2].map(() => fetchCorpus(remote(server.url))));
    assertEquals(server.requests.length, 3);
    Deno.writeTextFileSync(`${folder}/${paths[0]}`, "(A b)");
    assertWhole(await fetchCorpus(remote(server.url)));
    assertEquals(server.requests.length, 6);
  },
);

for (const ranges of [true, false]) {
  inEmptyCache(`a cut-off transfer ${ranges ? "goes on" : "starts again"}`, async () => {
    await using server = serve(contents(), { cuts: 2, ranges });
    assertWhole(await fetchCorpus(remote(server.url)));
    assertEquals(server.requests.map(({ from }) => from > 0), [
      false,
      ranges,
      ranges,
      false,
      false,
    ]);
  });
}

inEmptyCache(
  "a transfer that keeps failing says what to do, and the next call finishes it",
  async () => {
    const answer = () => [2, 3].includes(server.requests.length) ? refusal(502) : undefined;
    await using server = serve(contents(), { cuts: 1, answer });
    await assertRejects(
      () => fetchCorpus(remote(server.url)),
      ParselabError,
      "set PARSELAB_MIRROR",
    );
    assertWhole(await fetchCorpus(remote(server.url)));
    assert(server.requests[3].from > 0);
  },
);

inEmptyCache("a corrupt or missing file is refused, and nothing of it is kept", async () => {
  const files = contents();
  const name = `/c0ffee/${paths[1]}`;
  await using server = serve(files);
  files.get(name)[10] ^= 1;
  await assertRejects(
    () => fetchCorpus(remote(server.url)),
    ParselabError,
    "do not have the catalogue's digest",
  );
  files.delete(name);
  await assertRejects(
    () => fetchCorpus(remote(server.url)),
    ParselabError,
    "the server answered 404",
  );
  files.set(name, contents().get(name));
  assertWhole(await fetchCorpus(remote(server.url)));
});

inEmptyCache("a mirror stands in for the download, and is verified too", async (folder) => {
  await using server = serve(contents());
  using _ = withVariables({ PARSELAB_MIRROR: folder.path() });
  const fetched = () => fetchCorpus(remote(server.url));
  const file = folder.path("sample.tar.gz");
  await assertRejects(fetched, ParselabError, "PARSELAB_MIRROR is set, but has no");
  const pack = (names) => create({ file, cwd: packagePath("data"), gzip: true, sync: true }, names);
  pack(paths.slice(1));
  await assertRejects(fetched, ParselabError, "do not have the catalogue's digest");
  Deno.truncateSync(file, 300);
  await assertRejects(fetched, ParselabError, "damaged archive");
  pack([...paths, "corpora.json"]);
  const found = await fetched();
  assertWhole(found);
  assertEquals([exists(`${found}/corpora.json`), server.requests], [false, []]);
});

Deno.test("a corpus is fetched from its makers at a fixed commit", () => {
  for (const entry of catalogue().filter(({ source }) => source)) {
    const url = fileUrl(entry, "a b/c.mrg");
    assert(
      /^https:\/\/raw\.githubusercontent\.com\/[^/]+\/[^/]+\/[0-9a-f]{40}\/a%20b\/c\.mrg$/.test(
        url,
      ),
      url,
    );
  }
});

Deno.test("a user's own files give what the catalogue gives, and exported ones too", async () => {
  await using folder = scratch();
  for (const id of ["sample", "ud-sample"]) {
    const { task } = catalogueEntry(id);
    const files = {};
    for (const split of ["train", "dev", "test"]) {
      files[split] = folder.file(split, await output(["data", "export", id, split]));
    }
    assertEquals(await loadCorpus(task, files), await loadCorpus(task, id));
  }
});

Deno.test("training sentences that are also in the dev set draw a warning", async () => {
  await using folder = scratch();
  const files = [
    "--train",
    sample("dev.mrg"),
    "--dev",
    sample("dev.mrg"),
    "--out",
    folder.path("model"),
  ];
  const { err } = await parselab(["train", "constituency", ...files, "--scale=smoke", "--steps=1"]);
  assertStringIncludes(err, "16 training sentence(s) are also in dev or test");
});

/** Words in train, dev and test, and distinct labels, as an independent conversion counted them. */
const COUNTS = {
  "de-ipchg": [370945, 64017, 70264, 72],
  "ja-keyaki": [268444, 41100, 40029, 21],
  "yi-ppchy": [154710, 21006, 24833, 51],
  "es-ancora": [411531, 54344, 51231, 23],
  "zh-sinica": [80269, 10581, 10746, 87],
  "is-greynir": [76642, 10357, 9152, 13],
  "fo-farpahc": [48374, 6162, 6048, 34],
};

// `ud-many` reads every treebank that is cut.
for (const { id, task, source, parts, sentences } of catalogue().filter(({ cut }) => !cut)) {
  testWith(
    source || parts ? ["../shared"] : [],
    `${id} has the catalogue's digest and counts`,
    async () => {
      using _ = withVariables({ PARSELAB_MIRROR: shared("data") });
      const { train, dev, test } = await loadCorpus(task, id);
      assertEquals({ train: train.length, dev: dev.length, test: test.length }, sentences);
      if (!COUNTS[id]) return;
      const labels = new Set(
        [train, dev, test].flat().flatMap((tree) => brackets(tree).slice(1).map((b) => b.label)),
      );
      assertEquals(
        [...[train, dev, test].map((all) => all.flatMap(wordsOf).length), labels.size],
        COUNTS[id],
      );
    },
  );
}

const sentence = (id, ...forms) =>
  `# sent_id = ${id}\n` +
  forms.map((form, i) => `${i + 1}\t${form}\t_\tX\t_\t_\t${i}\tdep\t_\t_\n`).join("") + "\n";

inEmptyCache("a whole UD treebank is tested officially, and has our dev set", async (folder) => {
  const dev = Array.from({ length: 30 }, (_, i) => sentence(`dev-${i}`, `word${i}`));
  const official = {
    train: sentence("train", "a"),
    dev: dev.join(""),
    test: sentence("t", "word0"),
  };
  await using server = serve(
    new Map(
      Object.entries(official).map((
        [split, text],
      ) => [`/c0ffee/de_gsd-ud-${split}.conllu`, new TextEncoder().encode(text)]),
    ),
  );
  // The first is a copy of the test sentence; of the rest, every 25th.
  folder.file("de.dev.conllu", dev[1] + dev[26]);
  folder.file("de.test.conllu", official.test);
  const digest = await corpusDigest(folder.path(), ["de.dev.conllu", "de.test.conllu"]);
  const entry = { ...catalogueEntry("ud-de-gsd"), source: server.url, commit: "c0ffee", digest };
  const corpus = await readEntry(entry, await fetchCorpus(entry));
  assertEquals(
    Object.values(corpus).map((trees) => trees.flatMap(formsOf)),
    [["a"], ["word1", "word26"], ["word0"]],
  );
});

testWith(["../shared"], "the rule cuts EWT's official files into those of ud-many", async () => {
  using _ = withVariables({ PARSELAB_MIRROR: shared("data") });
  const part = catalogueEntry("ud-en-ewt-part");
  const [whole, ours] = [await fetchCorpus(catalogueEntry("ud-en-ewt")), await fetchCorpus(part)];
  const texts = cutSplits(part.cut, (name) => Deno.readTextFileSync(`${whole}/${name}`));
  for (const [split, text] of Object.entries(texts)) {
    assert(text === Deno.readTextFileSync(`${ours}/en.${split}.conllu`), split);
  }
});
