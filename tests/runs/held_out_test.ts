/** No dev or test sentence is learned from, wherever a user has put a copy. */
import {
  assert,
  assertEquals,
  assertNotEquals,
  assertRejects,
  assertStringIncludes,
} from "#assert";
import { pretrain } from "../../lib/api.ts";
import { markedCorpora } from "../../lib/corpora/benchmarks.ts";
import { formatTree, loadCorpus, ParselabError, train, wordsOf } from "../../lib/mod.ts";
import { readCard } from "../../lib/network/folder.ts";
import { digestOf } from "../../lib/runs/hash.ts";
import { exists } from "../../lib/support/files.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { sample, scratch, withVariables } from "../support/harness.ts";
import { notices } from "../support/notices.ts";

const quick = { scale: "smoke", steps: 2, onProgress() {} };
const corpus = await loadCorpus("constituency", "sample");
const treesOf = (trees) => trees.map((tree) => `${formatTree(tree)}\n`).join("");
const linesOf = (trees) => trees.map((tree) => `${wordsOf(tree).join(" ")}\n`).join("");
const weightsOf = async ({ folder }) => (await readCard(folder)).weights;
const SOME = corpus.train.slice(0, 20);

Deno.test("training files lose their dev and test sentences, and the record counts them", async () => {
  await using folder = scratch();
  const over = (text) =>
    train("constituency", {
      ...quick,
      corpus: {
        train: folder.file("t.mrg", text),
        dev: sample("dev.mrg"),
        test: sample("test.mrg"),
      },
    });
  const clean = await over(treesOf(SOME));
  const recased = treesOf(corpus.test.slice(0, 3)).replaceAll(" The)", " THE)");
  let leaky;
  const said = await notices(async () => {
    leaky = await over(recased + treesOf([...SOME, ...corpus.dev]));
  });
  assertEquals(await weightsOf(leaky), await weightsOf(clean));
  assertEquals([clean, leaky].map(({ record }) => record.leftOut), [{ train: 0 }, { train: 19 }]);
  assertEquals(said.match(/.*left out.*/g), [
    "19 training sentence(s) are also in dev or test, and are left out.",
  ]);
  // So a record that learned from them, under the hash of the same files, is never found.
  assertEquals(leaky.record.data["corpus.leftOut"], "19");
});

Deno.test("a training set that is all held out is refused", async () => {
  const same = { train: sample("dev.conllu"), dev: sample("dev.conllu") };
  await assertRejects(
    () => train("dependency", { ...quick, corpus: same }),
    ParselabError,
    "give dev and test sentences of their own",
  );
});

/** A mirror from which no corpus can be read, and an empty cache. */
function withoutCorpora(folder) {
  folder.file("en-masc.tar.gz", "not an archive");
  return withVariables({ ...folder.emptyCache(), PARSELAB_MIRROR: folder.path() });
}

const OF_EWT = "President Bush on Tuesday nominated two individuals to replace retiring jurists " +
  "on federal courts in the Washington area .\n";

Deno.test("pre-training text loses the catalogue's held-out sentences and the user's, and no corpus is fetched", async () => {
  await using folder = scratch();
  using _ = withoutCorpora(folder);
  const over = (text, more = {}) =>
    pretrain("language-model", { ...quick, text: [folder.file("text.txt", text)], ...more });
  const clean = await over(linesOf(SOME));
  const leaky = await over(OF_EWT + linesOf([...SOME, ...corpus.dev]).replaceAll(" .\n", " !\n"));
  const alike = await over(linesOf(SOME).replaceAll(" .\n", " !\n"));
  assertEquals(await weightsOf(leaky), await weightsOf(alike));
  assertNotEquals(await weightsOf(clean), await weightsOf(alike));
  assertEquals([clean, leaky].map(({ record }) => record.leftOut), [{ text: 0 }, { text: 17 }]);

  const mine = corpus.train.slice(20, 23);
  const without = [folder.file("mine.mrg", treesOf(mine))];
  const own = await over(linesOf([...mine, ...SOME]), { without });
  assertEquals([await weightsOf(own), own.record.leftOut], [await weightsOf(clean), { text: 3 }]);
  assert(!exists(folder.path("cache", "corpora")));
});

Deno.test("a teacher's text loses them too, and no corpus is fetched", async () => {
  await using folder = scratch();
  using _ = withoutCorpora(folder);
  const text = [folder.file("text.txt", OF_EWT + linesOf([corpus.dev[0], ...SOME.slice(0, 2)]))];
  const distil = { teacher: "en-constituency-tiny", text };
  let record;
  const said = await notices(async () => {
    ({ record } = await train("constituency", { ...quick, corpus: "sample", distil }));
  });
  assertStringIncludes(said, "The teacher has parsed 2 of 2 sentences.");
  assertEquals(record.leftOut, { train: 0, text: 2 });
  assert(!exists(folder.path("cache", "corpora")));
});

Deno.test("the shipped marks are those of the catalogue as it stands", () => {
  const { corpora } = JSON.parse(Deno.readTextFileSync(packagePath("data", "held_out.json")));
  assertEquals(
    Object.entries(corpora).map(([id, { digest }]) => [id, digest]),
    markedCorpora().map((id) => [id, digestOf(id)]),
    "write them again: deno run -A tools/held_out.ts",
  );
});
