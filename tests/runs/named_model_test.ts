/** Every command takes any name of a model. An archive stands here for those that are no folder. */
import { assert, assertEquals, assertMatch, assertStringIncludes } from "#assert";
import { compare, loadCorpus, train } from "../../lib/mod.ts";
import { readCard } from "../../lib/network/folder.ts";
import { modelFolder } from "../../lib/parsing/locate.ts";
import { packModel } from "../../lib/parsing/shared_model.ts";
import { output, parselab, sample, scratch } from "../support/harness.ts";

Deno.test("an archive is a base, a teacher, a system and a model to calibrate", async () => {
  await using folder = scratch();
  const quick = { corpus: "sample", scale: "smoke", steps: 2, onProgress() {} };
  const first = await train("constituency", quick);
  const card = await readCard(first.folder);
  const archive = folder.path("first.tar.gz");
  await packModel(first.folder, archive);

  const text = [folder.file("text.txt", "Goats nibble the thistles .\n")];
  const distil = { teacher: archive, text };
  const { record } = await train("constituency", { ...quick, from: archive, distil });
  assertEquals([record.data.from, record.data.teacher], [card.weights, card.weights]);

  const { test } = await loadCorpus("constituency", "sample");
  const { scores } = await compare(test, { packed: archive, plain: first.folder });
  assertMatch(scores.toMarkdown(), /packed/);

  const calibrate = ["calibrate", archive, "--dev", sample("test.mrg")];
  assertStringIncludes((await parselab(calibrate)).err, "give --out FOLDER");
  await output([...calibrate, "--out", folder.path("copy")]);
  const copy = await readCard(folder.path("copy"));
  assertEquals([copy.weights, copy.calibration.corpus], [card.weights, "test.mrg"]);
  assert((await readCard(await modelFolder(archive))).calibration.corpus === "sample");
});
