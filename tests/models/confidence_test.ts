/** Marginals and k-best lists against enumeration, and confidences against what is right. */
import { assert, assertAlmostEquals, assertEquals, assertThrows } from "#assert";
import { spanCount, spanIndex } from "../../lib/decode/cky.ts";
import { arcForest, marginals, phraseForest } from "../../lib/decode/forest.ts";
import { kBest, kBestSpanning } from "../../lib/decode/k_best.ts";
import { spanningMarginals, spanningTree } from "../../lib/decode/spanning_tree.ts";
import { withoutGradient } from "../../lib/engine/gradient.ts";
import { nativeTensorCount } from "../../lib/engine/tf.ts";
import { soften, treeConfidence, wordsIn } from "../../lib/evaluate/calibration.ts";
import {
  loadCorpus,
  loadParser,
  parseBrackets,
  ParselabError,
  reliability,
  train,
} from "../../lib/mod.ts";
import { annotating } from "../../lib/parsing/annotated.ts";
import { arcDecoding } from "../../lib/models/arcs/decoding.ts";
import { graphParser } from "../../lib/models/graph/parser.ts";
import { arcMatrices, labelScores } from "../../lib/models/graph/scores.ts";
import { Network } from "../../lib/models/network.ts";
import { collapse } from "../../lib/models/span/chains.ts";
import { code as spanCode } from "../../lib/models/span/code.ts";
import { spanParser } from "../../lib/models/span/parser.ts";
import { analyserOf } from "../../lib/parsing/analyser.ts";
import { arcSteps, phraseSteps } from "../../lib/parsing/tasks.ts";
import { specify } from "../../lib/runs/specify.ts";
import { range, sum } from "../../lib/support/arrays.ts";
import { Random } from "../../lib/support/random.ts";
import { brackets } from "../../lib/treebank/tree.ts";
import { dependencyTrees, isProjective, phraseTrees } from "../support/enumerate.ts";
import { output, sample, scratch, shared, testWith, withVariables } from "../support/harness.ts";

const random = new Random("doubt");
const noise = (count, scale) => range(count).map(() => scale * (random.uniform() - 0.5));

/** The probability of the trees that pass a test, given each tree's score. */
function chance(trees, scores, holds) {
  const top = scores.reduce((a, b) => Math.max(a, b));
  const weights = scores.map((s) => Math.exp(s - top));
  return sum(weights.filter((_, t) => holds(trees[t]))) / sum(weights);
}

const arcsOf = (n) => (heads) => heads.map((head, d) => d * (n + 1) + head);
const spansOf = (n) => (tree) => tree.map(({ start, end }) => spanIndex(n, start, end));

Deno.test("the enumerator gives the little Schröder numbers, twice over for each word", () => {
  assertEquals([1, 2, 3, 4].map((n) => phraseTrees(0, n, [0]).length), [1, 4, 3 * 8, 11 * 16]);
});

Deno.test("forests give the enumeration's marginals, and all its trees in order", () => {
  for (let n = 1; n <= 5; n++) {
    const cases = [
      [arcForest(n), dependencyTrees(n).filter(isProjective).map(arcsOf(n))],
      ...[false, true].map((
        bare,
      ) => [phraseForest(n, bare), phraseTrees(0, n, [0], bare).map(spansOf(n))]),
    ];
    for (const [forest, trees] of cases) {
      for (const scale of [0, 4, 200]) {
        const scores = noise(forest.parts, scale);
        const totals = trees.map((t) => sum(t.map((p) => scores[p])));
        marginals(forest, scores).forEach((p, part) =>
          assertAlmostEquals(p, chance(trees, totals, (tree) => tree.includes(part)), 1e-9)
        );
        const found = kBest(forest, scores, 300).toArray();
        const sorted = totals.toSorted((a, b) => b - a);
        const key = (parts) => `${parts.toSorted()}`;
        const byKey = new Map(trees.map((t, i) => [key(t), totals[i]]));
        assertEquals(found.length, Math.min(300, trees.length));
        found.forEach(({ tree, score }, rank) => {
          const parts = key(tree.map(({ part }) => part));
          assertAlmostEquals(score, sorted[rank], 1e-9);
          assertAlmostEquals(score, byKey.get(parts), 1e-9);
          byKey.delete(parts); // No tree comes twice.
        });
      }
    }
  }
});

Deno.test("the matrix-tree marginals are the enumeration's, however sure the scores", () => {
  for (let n = 1; n <= 5; n++) {
    const trees = dependencyTrees(n).map(arcsOf(n));
    for (const scale of [0, 4, 40, 200, 200, 200]) {
      const scores = noise(n * (n + 1), scale);
      const totals = trees.map((t) => sum(t.map((p) => scores[p])));
      spanningMarginals(scores, n).forEach((p, part) =>
        assertAlmostEquals(p, chance(trees, totals, (tree) => tree.includes(part)), 1e-9)
      );
    }
  }
});

Deno.test("the k best spanning trees are the enumeration's, with ties and forbidden arcs", () => {
  const draws = [
    () => random.normal(),
    () => 100 * random.normal(),
    () => random.below(3),
    () => random.below(8) === 0 ? -Infinity : random.normal(),
  ];
  for (let n = 1; n <= 5; n++) {
    const trees = dependencyTrees(n);
    for (const draw of range(5).flatMap(() => draws)) {
      const scores = Object.freeze(range(n * (n + 1)).map(draw));
      const total = (heads) => sum(arcsOf(n)(heads).map((arc) => scores[arc]));
      const left = new Map(
        trees.filter((t) => total(t) > -Infinity).map((t) => [`${t}`, total(t)]),
      );
      if (left.size === 0) continue;
      const sorted = [...left.values()].sort((a, b) => b - a);
      const found = kBestSpanning(scores, n, 100).toArray();
      assertEquals(found.length, Math.min(100, sorted.length));
      assertEquals(found[0].tree, spanningTree(scores, n));
      found.forEach(({ tree, score }, rank) => {
        assertAlmostEquals(score, sorted[rank], 1e-9);
        assertAlmostEquals(score, left.get(`${tree}`), 1e-9);
        left.delete(`${tree}`);
      });
    }
  }
});

/** Of trees in order, those that differ from all that were taken before. */
const greedy = (trees, differ) =>
  trees.reduce((taken, t) => taken.every((u) => differ(t, u)) ? [...taken, t] : taken, []);

const untrained = (architecture, task, examples, set = {}) => {
  const spec = specify(task, { corpus: { train: "", dev: "" }, scale: "smoke", tags: false, set });
  return Network.create(architecture, { ...spec, settings: spec.parser }, examples);
};
const BATCH = [["a", "bc", ",", "ef"], ["g"], ["hi", "a", "d"]].map((words) => ({ words }));

Deno.test("a span parser's k best trees and confidences are the enumeration's", async () => {
  const [gold] = parseBrackets("(TOP (S (S (N a) (S (NP (N b))))))");
  const network = await untrained(spanParser, "constituency", [{ words: ["a", "b"], gold }]);
  using _ = network;
  const analyser = analyserOf(spanCode.decoding([network.model]), phraseSteps);
  const { model } = network;
  const { chains } = model.inventory;
  assertEquals(chains.toSorted(), ["S NP", "S S"]);
  const [lists, doubts] = [analyser.kBest(BATCH, 40), analyser.confident(BATCH, [1, 0.3])];
  BATCH.forEach(({ words }, s) => {
    const n = words.length;
    const all = range(n).flatMap((i) => range(n - i).map((k) => [i, i + k + 1]));
    const table = withoutGradient(() =>
      model.classifier.score(
        model.score([{ words }]).fenceposts,
        all.map(([i]) => i),
        all.map(([, j]) => j),
      )
        .arraySync()
    );
    assertEquals(table.length, spanCount(n));
    const scoreOf = (tree) =>
      sum(tree.map((p) => table[spanIndex(n, p.start, p.end)][chains.indexOf(p.label)]));
    const trees = phraseTrees(0, n, chains);
    const totals = trees.map(scoreOf);
    const sorted = totals.toSorted((a, b) => b - a);
    assertEquals(lists[s][0].tree, analyser.best([{ words }])[0]);
    assertEquals(
      new Set(lists[s].map(({ tree }) => JSON.stringify(tree))).size,
      Math.min(40, trees.length),
    );
    lists[s].forEach(({ tree, score }, rank) => {
      assertAlmostEquals(score, sorted[rank], 1e-4);
      assertAlmostEquals(
        score,
        scoreOf(collapse(tree).map((p) => ({ ...p, label: p.chain }))),
        1e-4,
      );
    });
    [1, 0.3].forEach((temperature, t) => {
      const phrases = brackets(doubts[s][t]).slice(1);
      phrases.forEach(({ start, end, label, confidence }, p) => {
        const here = (other) => other.start === start && other.end === end;
        const times = phrases.slice(0, p + 1).filter((q) => here(q) && q.label === label).length;
        const holds = (tree) =>
          tree.some((q) =>
            here(q) && q.label.split(" ").filter((l) => l === label).length >= times
          );
        assertAlmostEquals(
          confidence,
          chance(trees, totals.map((x) => x / temperature), holds),
          1e-4,
        );
      });
    });
  });
});

Deno.test("a span parser's readings are those of the enumerated bracketings", async () => {
  const [gold] = parseBrackets("(TOP (S (NP (N a)) (VP (S (N b) (N c)))))");
  using network = await untrained(spanParser, "constituency", [{ words: ["a", "b", "c"], gold }]);
  const { model } = network;
  const analyser = analyserOf(spanCode.decoding([model]), phraseSteps);
  const batch = ["a", "a b", "c a , b", "b c a b .", "a b c b a c"]
    .map((text) => ({ words: text.split(" ") }));
  const lists = analyser.readings(batch, 1000);
  assert(lists.at(-1).length > 3);
  batch.forEach(({ words }, s) => {
    const n = words.length;
    const [chart] = withoutGradient(() => {
      const { fenceposts, layout } = model.score([{ words }]);
      return model.classifier.charts(fenceposts, layout);
    });
    const scoreOf = ({ start, end }) => chart.scores[spanIndex(n, start, end)];
    const chainOf = ({ start, end }) =>
      model.inventory.chains[chart.labels[spanIndex(n, start, end)]];
    const alone = range(n).filter((i) => n === 1 || scoreOf({ start: i, end: i + 1 }) > 0);
    const trees = phraseTrees(0, n, [0])
      .filter((t) => `${t.flatMap((p) => p.end - p.start === 1 ? p.start : [])}` === `${alone}`)
      .map((t) => ({ spans: t, score: sum(t.map(scoreOf)) })).sort((a, b) => b.score - a.score);
    const counted = range(n).filter((i) => /\w/.test(words[i]));
    /** The words of the longest phrase with a label whose first word is the one given; or 0. */
    const reach = ({ spans }, label, first) =>
      Math.max(
        0,
        ...spans.filter((p) => chainOf(p).split(" ").includes(label))
          .map((p) => counted.filter((i) => p.start <= i && i < p.end))
          .map((held) => held[0] === first ? held.length : 0),
      );
    const expected = greedy(
      trees,
      (t, u) =>
        ["S", "NP", "VP"].some((label) =>
          counted.some((first) => {
            const [one, other] = [t, u].map((tree) => reach(tree, label, first));
            return one > 0 && other > 0 && one !== other;
          })
        ),
    );
    assertEquals(
      lists[s].map(({ tree }) => collapse(tree)),
      expected.map(({ spans }) =>
        spans.map((p) => ({ start: p.start, end: p.end, chain: chainOf(p) }))
      ),
    );
    lists[s].forEach(({ score }, rank) => assertAlmostEquals(score, expected[rank].score, 1e-4));
    assertEquals(lists[s][0].tree, analyser.best([{ words }])[0]);
  });
});

for (const decoder of ["eisner", "spanning-tree"]) {
  Deno.test(`a graph parser's doubts are the enumeration's, with ${decoder}`, async () => {
    const gold = [{ head: 0, label: "root" }, { head: 1, label: "x" }, { head: 1, label: "y" }];
    const examples = [{ words: ["a", "bc", "d"], gold }];
    const network = await untrained(graphParser, "dependency", examples, {
      "parser.decoder": decoder,
    });
    using _ = network;
    const analyser = analyserOf(
      annotating(arcDecoding([network.model]), network.model),
      arcSteps(),
    );
    analyser.confident(BATCH, [0.01]).forEach(([{ words: arcs }], s) => {
      const n = arcs.length;
      const heads = arcs.map(({ head }) => head);
      const [matrix, labels] = withoutGradient(() => {
        const scores = network.model.score([BATCH[s]]);
        return [arcMatrices(scores)[0], labelScores(scores, [heads]).arraySync()];
      });
      const trees = dependencyTrees(n).filter((tree) => decoder !== "eisner" || isProjective(tree));
      const totals = trees.map((tree) => sum(arcsOf(n)(tree).map((arc) => matrix[arc])));
      arcs.forEach(({ head, confidence }, d) => {
        const [, x, y] = labels[d];
        const label = head === 0 ? 1 : 1 / (1 + Math.exp(-Math.abs(x - y) / 0.01));
        const attached = chance(trees, totals.map((x) => x / 0.01), (tree) => tree[d] === head);
        assertAlmostEquals(confidence, attached * label, 1e-4);
      });
      const sorted = range(trees.length).sort((a, b) => totals[b] - totals[a]).map((t) => trees[t]);
      const headsOf = (list) => list.map(({ tree }) => tree.words.map(({ head }) => head));
      assertEquals(headsOf(analyser.kBest(BATCH, 8)[s]), sorted.slice(0, 8));
      assertEquals(
        headsOf(analyser.readings(BATCH, 100)[s]),
        greedy(sorted, (t, u) => t.some((head, d) => BATCH[s].words[d] !== "," && head !== u[d])),
      );
    });
  });
}

Deno.test("softening takes a root of the odds", () => {
  [[0.9, 2, 0.75], [1 / 9, 3, 1 / 3], [0.3, 1, 0.3], [0, 2, 0], [1.000001, 1, 1]]
    .forEach(([p, by, expected]) => assertAlmostEquals(soften(p, by), expected, 1e-9));
});

Deno.test("the calibration error is the weighted gap within tenths", () => {
  const tree = (...words) => ({
    words: words.map(([head, confidence]) => ({ form: "w", head, deprel: "x", confidence })),
  });
  const { error, bins } = reliability([tree([0], [1], [1], [1])], [
    tree([0, 1], [1, 0.9], [2, 0.95], [1, 0.25]),
  ]);
  assertEquals(bins.map(({ count }) => count), [1, 3]);
  assertAlmostEquals(error, (0.75 + 3 * (0.95 - 2 / 3)) / 4);
  assertThrows(() => reliability([tree([0])], [tree([0])]), ParselabError, "confidence: true");
});

Deno.test("a tree's confidence is its parts' product, and AUROC counts pairs of trees", () => {
  const tree = (wrong, confidences) => ({
    words: confidences.map((confidence, d) => (
      { form: "w", head: d, deprel: wrong && d === 0 ? "y" : "x", confidence }
    )),
  });
  assertAlmostEquals(treeConfidence(tree(false, [0.5, 0.8])), 0.4);
  const cases = range(60).map(() => ({
    wrong: random.below(3) === 0,
    confidences: range(1 + random.below(3)).map(() => (1 + random.below(4)) / 4),
  }));
  const pairs = (value) => {
    const [wrong, right] = [true, false].map((kind) => cases.filter((c) => c.wrong === kind));
    const wins = wrong.flatMap((w) => right.map((r) => (1 + Math.sign(value(w) - value(r))) / 2));
    return sum(wins) / wins.length;
  };
  const { wrongTrees } = reliability(
    cases.map(({ confidences }) => tree(false, confidences)),
    cases.map(({ wrong, confidences }) => tree(wrong, confidences)),
  );
  assertAlmostEquals(wrongTrees.share, cases.filter(({ wrong }) => wrong).length / 60);
  assertAlmostEquals(wrongTrees.confidence, pairs((c) => -c.confidences.reduce((a, b) => a * b)));
  assertAlmostEquals(wrongTrees.length, pairs((c) => c.confidences.length));

  // A tree that lacks a phrase is wrong, though all that it has is right.
  const [gold] = parseBrackets("(TOP (S (NP (N a)) (V b)))");
  const flat = {
    label: "S",
    confidence: 0.5,
    children: [{ tag: "N", word: "a" }, { tag: "V", word: "b" }],
  };
  const lacking = { label: "TOP", children: [flat] };
  assertEquals(reliability([gold, lacking], [lacking, lacking]).wrongTrees.share, 0.5);
});

for (const name of ["en-constituency", "en-dependency"].flatMap((n) => [n, `${n}-tiny`])) {
  Deno.test(`${name} has both attachments of a phrase among its first three readings`, async () => {
    using parser = await loadParser(name);
    const [readings] = parser.readings("I saw the man with the telescope.", 3);
    const hosts = readings.map(({ tree }) => {
      if (tree.words) return tree.words[tree.words[6].head - 1].form;
      const above = brackets(tree).findLast(({ start, end }) => start < 4 && end >= 7);
      return { VP: "saw", NP: "man" }[above.label];
    });
    assert(hosts.includes("saw") && hosts.includes("man"), `${hosts}`);
  });
}

Deno.test("training fits a temperature on dev alone, and calibrate fits it again", async () => {
  await using folder = scratch();
  const options = {
    corpus: "sample",
    scale: "smoke",
    steps: 60,
    out: folder.path(),
    onProgress() {},
  };
  const { record: { calibration } } = await train("constituency", options);
  using parser = await loadParser(folder.path());
  const { test } = await loadCorpus("constituency", "sample");
  assertEquals(
    reliability(test, parser.parse(test.map(wordsIn), { confidence: true })),
    calibration.test,
  );
  const again = JSON.parse(
    await output(["calibrate", folder.path(), "--dev", sample("dev.mrg"), "--json"]),
  );
  assertEquals([again.temperature, again.corpus, again.test], [
    calibration.temperature,
    "dev.mrg",
    undefined,
  ]);
  using ensemble = await loadParser([folder.path(), folder.path()]);
  assertEquals(ensemble.kBest("Dogs bark.", 3)[0].length, 3);
  assertThrows(() => ensemble.parse("Go.", { confidence: true }), ParselabError, "a single model");
});

for (const name of ["en-constituency", "en-dependency"]) {
  Deno.test(`${name} gives its doubts without a leak, and on the command line`, async () => {
    using parser = await loadParser(name);
    const stdin = "We watched the children with binoculars from the hill.";
    const input = [stdin.split(" "), []];
    const ask = () => [parser.kBest(input, 5), parser.parse(input, { confidence: true })];
    const [lists] = ask();
    const before = nativeTensorCount();
    assertEquals([ask()[0].map(({ length }) => length), nativeTensorCount()], [[5, 1], before]);
    assertEquals(lists.map(([{ tree }]) => tree), parser.parse(input));
    assertThrows(() => parser.kBest(input, 0), ParselabError, "the number of best trees");
    const printed = async (flag) =>
      JSON.parse(await output(["parse", name, flag, "--json"], { stdin }));
    assertEquals(
      (await printed("--k-best=3")).trees.map(({ score }) => score),
      parser.kBest(stdin, 3)[0].map(({ score }) => score),
    );
    const { phrases, confidences = phrases.map((p) => p.confidence) } = await printed(
      "--confidence",
    );
    assert(confidences.every((p) => p > 0 && p <= 1) && confidences.some((p) => p < 0.9));
  });

  testWith(
    ["../shared"],
    `${name}'s calibration error on test is under 0.05, as it says`,
    async () => {
      using _ = withVariables({ PARSELAB_MIRROR: shared("data") });
      using parser = await loadParser(name);
      const { test } = await loadCorpus(parser.task, parser.training.corpus);
      const { error } = reliability(test, parser.parse(test.map(wordsIn), { confidence: true }));
      assert(error < 0.05, `${error}`);
      assertAlmostEquals(error, parser.calibration.test.error, 1e-3);
    },
  );
}
