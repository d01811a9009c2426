import { assert, assertEquals, assertMatch } from "#assert";
import {
  compare,
  loadParser,
  ParselabError,
  readConll,
  readTrees,
  scoreAttachments,
  train,
} from "../../lib/mod.ts";
import { sample } from "./harness.ts";

Deno.test("an option that is unknown, or does not apply, is refused with the nearest real one", async () => {
  using parser = await loadParser("en-constituency-tiny");
  const [phrases, arcs] = [
    await readTrees(sample("dev.mrg")),
    await readConll(sample("dev.conllu")),
  ];
  const quick = { corpus: "sample", scale: "smoke", steps: 1 };
  const calls = [
    [() => train("constituency", { ...quick, epochs: 50 }), /no option "epochs".*is [^;]*"steps"/],
    [() => readTrees(sample("dev.mrg"), { functionTag: true }), /nearest is "functionTags"/],
    [() => scoreAttachments(arcs, arcs, { subtype: true }), /nearest is "subtypes"/],
    [() => parser.parse("Go.", { confidance: true }), /nearest is "confidence"/],
    [() => parser.parse("Go.", { predictAll: true }), /parse has no option "predictAll"/],
    [() => parser.kBest("Go.", 2, { confidence: true }), /kBest has no option "confidence"/],
    [
      () => compare(arcs, { a: arcs, b: arcs }, { rules: "spmrl" }),
      /for dependencies, has no option "rules"/,
    ],
    [
      () => compare(phrases, { a: phrases, b: phrases }, { punctuation: "tag" }),
      /for phrases, has no option "punctuation"/,
    ],
  ];
  for (const [call, message] of calls) {
    const error = await Promise.try(call).catch((error) => error);
    assert(error instanceof ParselabError, `${message}`);
    assertMatch(error.message, message);
  }
  assertEquals(parser.parse("Go.", { predictAll: undefined }).length, 1);
});
