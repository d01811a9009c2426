import { assert, assertAlmostEquals, assertEquals, assertRejects, assertThrows } from "#assert";
import { pretrain } from "../../lib/api.ts";
import { withoutGradient } from "../../lib/engine/gradient.ts";
import { nativeTensorCount, tf } from "../../lib/engine/tf.ts";
import { BASELINES, scoreConnections } from "../../lib/evaluate/connections.ts";
import { bleuCounts, scoresOf } from "../../lib/evaluate/counts.ts";
import {
  drawConnections,
  Interrupted,
  loadCorpus,
  loadWordOrderer,
  ParselabError,
  train,
  wordsOf,
} from "../../lib/mod.ts";
import { Network } from "../../lib/models/network.ts";
import { WORD_ORDER } from "../../lib/models/word_order/entry.ts";
import { uniformNats, wordOrderModel } from "../../lib/models/word_order/model.ts";
import { bestOrders } from "../../lib/models/word_order/ordering.ts";
import { readModel } from "../../lib/network/folder.ts";
import { range, sum } from "../../lib/support/arrays.ts";
import { Random } from "../../lib/support/random.ts";
import { unparsed, withArcs } from "../../lib/treebank/dependency.ts";
import { speller } from "../../lib/words/word_order.ts";
import { output, parselab, scratch } from "../support/harness.ts";
import * as plain from "../../lib/engine/plain.ts";

const inventory = { words: ["a", "bc"], alphabet: [..."abcd"] };

/** Weights large enough that orders differ much in probability. */
function untrained(settings = WORD_ORDER.smoke.model) {
  const description = { words: [], vocabularies: [], settings, inventory };
  const network = new Network(wordOrderModel, description, { seed: 1 });
  const random = new Random(1);
  for (const p of network.parameters.all.values()) {
    p.assign(p.read().map(() => random.normal() / 2));
  }
  return network;
}

function ordersOf(bag) {
  if (bag.length === 0) return [[]];
  return [...new Set(bag)].flatMap((word) =>
    ordersOf(bag.toSpliced(bag.indexOf(word), 1)).map((rest) => [word, ...rest])
  );
}

/** The forward and backward models' probabilities of a sentence. */
function chances({ model }, words) {
  const n = words.length;
  const rows = withoutGradient(() => tf.softmax(model.score([{ words }]).logits).arraySync());
  return [words, words.toReversed()].map((order, d) =>
    order.reduce(
      (p, word, t) => p * sum(rows[d * n + t].filter((_, k) => order[t + k] === word)),
      1,
    )
  );
}

const BAGS = [["a"], ["a", "bc", "d", "dd"], ["a", "bc", "a", "d", "a"]];

Deno.test("the forward model is Eq. 1-6", () => {
  using network = untrained();
  const words = ["bc", "d", "a"];
  const { encoder } = WORD_ORDER.smoke.model;
  const H = 2 * encoder.hidden;
  const weights = network.parameters.snapshot();
  const matrix = (name) => {
    const { shape, values } = weights.get(name);
    const width = shape.at(-1);
    return range(values.length / width).map((r) => [...values.slice(r * width, (r + 1) * width)]);
  };
  const spell = (scope) => {
    using own = new DisposableStack();
    const parameters = new network.parameters.constructor({ weights });
    own.defer(() => parameters.dispose());
    const { embed } = speller(parameters.scope(scope), encoder, inventory.alphabet);
    return withoutGradient(() => embed([{ words }]).arraySync());
  };
  const additive = (scope, a, b) => {
    const W = ["query", "key"].flatMap((part) => matrix(`${scope}.${part}.weight`));
    const hidden = plain.relu(plain.affine([[...a, ...b]], W, matrix(`${scope}.query.bias`)));
    return plain.affine(hidden, matrix(`${scope}.v.weight`))[0][0];
  };
  const c = spell("encoder.characters");
  const bag = c.slice(1, -1);
  let inputs = c.slice(0, 3).map((own) => {
    const a = plain.softmax(bag.map((other) => additive("encoder.attention", own, other)));
    return [...own, ...plain.affine([a], bag)[0]];
  });
  for (const l of [0, 1]) {
    const W = [...matrix(`encoder.${l}.0.input`), ...matrix(`encoder.${l}.recurrent`).slice(0, H)];
    let [h] = plain.affine([bag.map(() => 1 / 3)], bag);
    let cell = h.map(() => 0);
    inputs = inputs.map((x) => {
      const [g] = plain.affine([[...x, ...h]], W, matrix(`encoder.${l}.0.bias`));
      const gate = (k, j) => plain.sigmoid(g[k * H + j]);
      cell = cell.map((before, j) => gate(1, j) * before + gate(0, j) * Math.tanh(g[2 * H + j]));
      return h = cell.map((value, j) => gate(3, j) * Math.tanh(value));
    });
  }
  const cd = spell("output.characters").slice(1);
  const w = [4, 0, 3].map((r) => matrix("output.table")[r]);
  const expected = inputs.map((h, t) => {
    const [hM] = plain.affine([h], matrix("output.M.weight"));
    const so = range(3).map((j) => additive("output", h, cd[j]) + plain.dot(hM, w[j]));
    return plain.softmax(so.slice(t))[0];
  });
  assertAlmostEquals(chances(network, words)[0] / expected.reduce((a, b) => a * b), 1, 1e-4);
});

Deno.test("each direction's orders of a bag sum to one, so no order leaks in", () => {
  using network = untrained();
  for (const bag of BAGS) {
    const orders = ordersOf(bag);
    const both = orders.map((words) => chances(network, words));
    for (const d of [0, 1]) assertAlmostEquals(sum(both.map((p) => p[d])), 1, 1e-4);
    network.predict(orders.map((words) => ({ words }))).forEach((nats, k) =>
      assertAlmostEquals(nats, -Math.log(both[k][0] * both[k][1]) / 2, 1e-3)
    );
    assertAlmostEquals(uniformNats({ words: bag }), Math.log(orders.length));
  }
});

Deno.test("shuffling the bag changes no word's x, and no first step", () => {
  using network = untrained();
  const [first, ...others] = ordersOf(BAGS[1]).map((words) =>
    withoutGradient(() => {
      const { x, mean } = network.model.encoder.bags([{ words }]);
      const rows = x.arraySync();
      const [logits] = network.model.score([{ words }]).logits.arraySync();
      const places = BAGS[1].map((word) => words.indexOf(word));
      return [
        ...mean.dataSync(),
        ...rows[0],
        ...places.flatMap((i) => [...rows[i + 1], logits[i]]),
      ];
    })
  );
  for (const other of others) other.forEach((x, k) => assertAlmostEquals(x, first[k], 1e-4));
});

Deno.test("a wide beam gives every order of the enumeration, likeliest first, with no leak", () => {
  using network = untrained();
  for (const bag of BAGS) {
    const found = bestOrders(network.model, bag, 30);
    const all = ordersOf(bag).map((words) => ({ words, p: chances(network, words)[0] }))
      .sort((a, b) => b.p - a.p);
    assertEquals(found.map(({ words }) => words), all.map(({ words }) => words));
    found.forEach(({ logProbability: x }, k) => assertAlmostEquals(x, Math.log(all[k].p), 1e-3));
    const before = nativeTensorCount();
    assertEquals(bestOrders(network.model, bag.toReversed(), 30), found);
    assertEquals(nativeTensorCount(), before);
  }
});

Deno.test("the paper scale has the published sizes, and the ablation has no attention", () => {
  const { encoder, ...rest } = WORD_ORDER.paper.model;
  const settings = { ...rest, encoder: { ...encoder, attention: false } };
  using network = new Network(
    wordOrderModel,
    { words: [], vocabularies: [], settings, inventory },
    {
      seed: 1,
    },
  );
  const { all } = network.parameters;
  assertEquals(all.get("encoder.0.0.input").shape, [2048, 4 * 1024]);
  assertEquals(all.get("encoder.1.1.input").shape, [1024, 4 * 1024]);
  assertEquals(all.get("output.M.weight").shape, [1024, 64]);
  assert(![...all.keys()].some((name) => name.includes("attention")));
  const [x] = withoutGradient(() => network.model.encoder.bags([{ words: ["a"] }]).x.arraySync());
  assertEquals(x.slice(0, 1024), x.slice(1024));
});

Deno.test("BLEU is sacreBLEU's, without its tokeniser and smoothing", () => {
  const split = (lines) => lines.map((line) => line.split(" "));
  const counts = bleuCounts(split(["the cat sat on the mat by the door", "we go", "a b c d e f"]), {
    ordered: split(["the mat sat on the cat by the door", "go we", "b c d e f a"]),
  });
  assertAlmostEquals(scoresOf(counts, "bleu").bleu, 51.8274, 1e-3);
});

const chain = (words, heads) =>
  withArcs(unparsed(words, 1), heads.map((head) => ({ head, label: "dep" })));

Deno.test("connections count in either direction, and ties share", async () => {
  const tree = chain(["<b>", "old", "dog", "old"], [3, 3, 0, 1]);
  const attention = [[0.7, 0, 0.3, 0], [0.5, 0, 0.2, 0.3], [0.2, 0.4, 0, 0.4], [0.9, 0, 0.1, 0]];
  const linked = (affinity, distance) => {
    const { counts } = scoreConnections([tree, chain(["Go"], [0])], () => affinity, distance);
    return [sum(counts.linked), sum(counts.words)];
  };
  assertEquals(linked((i, j) => attention[i][j], 1), [2.5, 4]);
  assertEquals(linked((i, j) => attention[i][j], 2), [3, 4]);
  // Three arcs have six ends, and each end is chosen one time in three.
  assertEquals(linked(BASELINES.random, 1), [2, 4]);
  assertEquals(linked(BASELINES.nearest, 1), [1, 4]);
  // With "<b>" as punctuation, each "old" goes to the other or to "dog", and "dog" to both.
  const marked = { ...tree, words: tree.words.with(0, { ...tree.words[0], upos: "PUNCT" }) };
  const { counts } = scoreConnections([marked], () => (i, j) => attention[i][j], 1, false);
  assertEquals([counts.linked, counts.words], [[0.5], [3]]);
  const { svg } = await drawConnections(tree, attention);
  assertEquals([svg.match(/dasharray/g).length, svg.includes("<b>")], [1, false]);
  await assertRejects(() => drawConnections(tree, [[1]]), ParselabError, "must be 4 × 4");
});

Deno.test("pre-training learns, resumes, reports overlap, and serves both parsers frozen", async () => {
  await using folder = scratch();
  const { train: trees, test } = await loadCorpus("constituency", "sample");
  const lines = trees.map((tree) => wordsOf(tree).join(" "));
  const out = folder.path("wo");
  const leaked = test.map(wordsOf).filter(({ length }) => length >= 6).slice(0, 2)
    .map((words) => words.join("-").toUpperCase());
  const text = folder.file("text.txt", [...lines, ...leaked].join("\n"));
  const { err } = await parselab(
    ["pretrain", "word-order", text, "--scale=smoke", `--out=${out}`, "--licence=Mine"],
    { env: folder.emptyCache() },
  );
  assert(err.includes("2 unlabelled sentence(s) are also in dev or test"), err);

  const stop = new AbortController();
  const options = { text: [text], scale: "smoke", onProgress() {} };
  const onProgress = ({ step }) => void (step === 17 && stop.abort());
  await assertRejects(
    () => pretrain("word-order", { ...options, onProgress, signal: stop.signal }),
    Interrupted,
  );
  const { record, folder: resumed } = await pretrain("word-order", options);
  const { weights } = (await readModel(out)).networks["word-order"];
  assertEquals((await readModel(resumed)).networks["word-order"].weights, weights);
  const { loss, uniformLoss } = record.dev.scores;
  assert(
    loss < 0.85 * uniformLoss && record.leftOut.text === 2,
    JSON.stringify(record.dev.scores),
  );

  using orderer = await loadWordOrderer(out);
  const bag = lines[0].split(" ").sort();
  const [best] = orderer.order(bag);
  assertEquals([orderer.training.licence, best.words.toSorted()], ["Mine", bag]);
  assertEquals(
    await output(["order", out], { stdin: `\ufeff${bag.join(" ")}\r\n\r\n` }),
    `${best.words.join(" ")}\n`,
  );
  for (const row of orderer.attention(bag)) assertAlmostEquals(sum(row), 1, 1e-5);
  assertEquals([orderer.order([]), orderer.attention([])], [
    [{ words: [], logProbability: 0 }],
    [],
  ]);
  assertThrows(() => orderer.order(bag, { beam: 0 }), ParselabError, "the beam");
  await assertRejects(() => loadWordOrderer(folder.path()), ParselabError, "neither");

  const held = async (task, corpus, pretrained) => {
    const { folder } = await train(task, {
      corpus,
      scale: "smoke",
      steps: 3,
      tags: false,
      trainSentences: 20,
      onProgress() {},
      words: `word-order:${out}`,
      set: { "words.0.pretrained": pretrained },
    });
    const stored = (await readModel(folder)).networks.parser.weights;
    assert(stored.get("words.0.mix.scale").values[0] !== 1);
    return `${stored.get("words.0.0.recurrent").values}` ===
      `${weights.get("encoder.0.recurrent").values}`;
  };
  assertEquals(
    [await held("constituency", "sample", true), await held("dependency", "ud-sample", false)],
    [true, false],
  );
});

Deno.test("a run on a sample of the training set sees so many sentences, whatever its seed", async () => {
  const records = [];
  for (const seed of [1, 2]) {
    const set = { "training.schedule.length": 1 };
    const options = { corpus: "ud-sample", scale: "smoke", trainSentences: 20, seed, set };
    records.push((await train("dependency", { ...options, onProgress() {} })).record);
  }
  const [{ steps, words, test }, other] = records;
  assertEquals([steps, words], [2, other.words]);
  assertEquals(Object.keys(test.byArcLength).sort().slice(0, 3), ["1", "2", "3–6"]);
  for (const key of ["words", "labelled"]) {
    assertEquals(sum(Object.values(test.byArcLength).map((t) => t[key])), sum(test.counts[key]));
  }
});
