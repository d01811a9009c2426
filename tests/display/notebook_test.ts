import { once } from "node:events";
import http from "node:http";
import { json } from "node:stream/consumers";
import { assertEquals, assertMatch, assertStringIncludes } from "#assert";
import { describe } from "../../lib/display/progress.ts";
import { ensureJupyter, kernelSettings } from "../../lib/setup/jupyter.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { CLI, run, scratch, start, withVariables } from "../support/harness.ts";

/** Carries out groups of the steps of tests/support/kernel.py, in order, in one kernel. */
async function drive(cwd, groups, transport = "tcp") {
  const { program, env } = await ensureJupyter();
  const driver = packagePath("tests", "support", "kernel.py");
  const stdin = JSON.stringify(Object.values(groups).flat());
  const { code, out, err } = await run(program("python"), [driver, transport], { env, cwd, stdin });
  assertEquals(code, 0, err);
  const results = JSON.parse(out);
  return Object.fromEntries(
    Object.entries(groups).map(([name, steps]) => [name, results.splice(0, steps.length)]),
  );
}

Deno.test("a new notebook's kernel", async (t) => {
  await using folder = scratch();
  const typed = ['"é"; Math.flo', '"😀😀" + Math.flo', "// 中文\nMath.flo", "é", "'😀", "中文."];
  const amid = ["Math.flo‸(2.5);\nkept", '"é"; [Math.flo‸, 1]', "if (kept) {\n  Math.flo‸\n}"];
  const loop = 'console.log("go"); while (true);';
  const pause = "await new Promise((done) => setTimeout(done, 10));";
  const endless = [loop, `${pause} ${loop}`, 'console.log("go"); await new Promise(() => {});'];
  const ask = 'answer = prompt("Who?")';
  const page = Deno.readTextFileSync(packagePath("docs", "figures.md"));
  // The manual's examples start from the top of the checkout, and write there.
  for (const name of ["lib", "data", "models", "results", "environment.yml", "deno.lock"]) {
    Deno.symlinkSync(packagePath(name), folder.path(name));
  }
  const got = await drive(folder.path(), {
    opening: [{ run: "let kept = 42; let ran = false; let answer;" }],
    completed: typed.map((code) => ({ complete: code })),
    amid: amid.map((code) => ({ complete: code })),
    queues: [
      { runAll: [ask, `${pause} throw new Error("no")`, "ran = true", "ran = true"], typed: "a" },
      { runAll: [ask, "ran = true"], typed: "é", interrupt: true },
    ],
    stopped: endless.map((code) => ({ run: code, interruptAt: "go" })),
    idle: [{ interrupt: true }],
    values: [{
      run: `import * as parselab from "./lib/mod.ts";
      const parser = await parselab.loadParser("en-dependency-tiny");
      const shown = await parselab.table([{ a: 1 }]);`,
    }],
    help: ["await drawTree(", "parselab.table", "parser.parse(", "shown.toLatex", "shown.save("]
      .map((code) => ({ inspect: code })),
    noHelp: ["kept", "JSON.parse(", "console.table(", "nothing.train(", '"a".split(']
      .map((code) => ({ inspect: code })),
    stages: [{
      run: `import { progressDisplay } from "./lib/display/progress.ts";
      const display = progressDisplay();
      for (const stage of ["tagger, fold 1 of 2", "tagger, fold 2 of 2", "parser", "annotator"]) {
        const curve = [{ epoch: 1, loss: 1, dev: 50 }];
        await display.update({ stage, metric: "F1", step: 1, seconds: 1, wordsPerSecond: 1, curve });
      }
      await display[Symbol.asyncDispose]();`,
    }],
    state: [{ run: `${pause} [kept, ran, answer].join()` }],
    example: [{ run: page.match(/^```ts\n([^]*?)^```/m)[1] }],
  });

  await t.step("completes after any script, and never harms the cell", () => {
    assertEquals(got.completed, typed.map((code) => code.replace(/flo$/, "floor")));
    assertEquals(got.amid, amid.map((code) => code.replace("flo‸", "floor")));
  });
  await t.step("stops Run All at an error, or at an interrupt that its cell outlives", () => {
    assertEquals(got.queues, [["ok", "no", "aborted", "aborted"], ["ok", "aborted"]]);
  });
  await t.step("stops a cell at an interrupt, with one line, before any import", () => {
    const line = "Interrupted: the cell was stopped, and variables are kept";
    assertEquals(got.stopped.map(({ traceback }) => traceback), endless.map(() => [line]));
  });
  await t.step("gives help on an export or a method of ours, and not on a namesake", () => {
    assertEquals(got.values[0].traceback, null);
    assertMatch(got.help[0], /function drawTree\(tree[^]*@example/);
    assertMatch(got.help[1], /^async function table/);
    assertMatch(got.help[2], /^parse\(input[^]*A tree for each sentence/);
    assertMatch(got.help[3], /^toLatex\(/);
    assertMatch(got.help[4], /^save\(path/);
    assertEquals(got.noHelp, got.noHelp.map(() => null));
  });
  await t.step("keeps a curve for each part that is trained", () => {
    const curves = Object.values(got.stages[0].displays).filter((text) => /^Learning/.test(text));
    const parts = ["tagger, fold 2 of 2", "parser", "annotator"];
    assertEquals(curves, parts.map((part) => `Learning curves of ${part}`));
  });
  await t.step("keeps its variables through all that", () => {
    assertStringIncludes(got.state[0].value, "42,false,é");
  });
  await t.step("runs an example of the manual as it is written", () => {
    assertEquals(got.example[0].traceback, null);
    assertStringIncludes(Deno.readTextFileSync(folder.path("paper", "tree.svg")), ">bark<");
  });
});

Deno.test("a kernel serves over ipc, counts the cells that it withdraws, and shuts down", async () => {
  await using folder = scratch();
  const got = await drive(folder.path(), {
    counts: [{ counts: ['prompt("Go?")', 'throw new Error("no")', "1"] }],
    stopped: [{ run: 'console.log("go"); while (true);', interruptAt: "go" }],
    end: [{ shutDown: true }],
  }, "ipc");
  assertEquals(got.counts, [[["ok", 1], ["error", 2], ["aborted", 2]]]);
  assertMatch(got.stopped[0].traceback[0], /^Interrupted/);
  assertEquals(got.end, [["ping", 0]]);
});

Deno.test("a registered kernel keeps every setting but the scale", () => {
  using _ = withVariables({ PARSELAB_PRODUCTS: "single", PARSELAB_SCALE: "smoke" });
  const { PARSELAB_PRODUCTS, PARSELAB_SCALE } = kernelSettings();
  assertEquals([PARSELAB_PRODUCTS, PARSELAB_SCALE], ["single", undefined]);
});

Deno.test("the tour's kernel", async (t) => {
  const { cells } = JSON.parse(Deno.readTextFileSync(packagePath("notebooks", "00_tour.ipynb")));
  // Training is cut short, and its second run is the cached one.
  const code = cells.filter(({ cell_type }) => cell_type === "code")
    .map(({ source }) => source.join("").replace("again: true", "steps: 5"));
  const texts = /^(const (?:text|ambiguous) = )".*"/m;
  assertEquals(code.filter((cell) => texts.test(cell)).length, 2);
  const parsing = code.slice(1, code.findIndex((cell) => cell.includes("reliabilityDiagram(")));
  const edited = (text) => [...parsing, code.at(-1)].map((c) => c.replace(texts, `$1"${text}"`));
  const training = {
    run: `await train("constituency", { corpus: "sample", scale: "smoke", steps: 999999,
      set: { "training.schedule.checks": 99999 } });`,
    interruptAt: "image/png",
  };
  const hash = {
    run: `(await identify(specify("constituency", { corpus: "sample", loss: "mine" }))).hash`,
  };
  const got = await drive(packagePath("notebooks"), {
    all: [{ runAll: code }],
    trainings: [training, training],
    again: [
      // Backwards, so that no cell relies on the one before it having just run.
      { runAll: code.toReversed() },
      { runAll: edited("Rain fell.") },
      { runAll: edited("Rain fell. We left. Who stayed?") },
    ],
    loss: [
      `import { defineLoss, specify, tf } from "../lib/parts.ts";
      import { identify } from "../lib/runs/identify.ts";`,
      "const rate: number = 1; function scaled(x) { return tf.mul(x, rate); }",
      `defineLoss("mine", (model, scores, gold, batch) => scaled(model.loss(scores, gold, batch)));`,
    ].map((cell) => ({ run: cell })),
    edits: ["0", "const gold = [1];", "const rate = 2;", "function scaled(x) { return tf.neg(x); }"]
      .flatMap((cell) => [{ run: cell }, hash]),
  });

  await t.step("stops training with one line, and the same cell goes on", () => {
    for (const { traceback } of got.trainings) {
      assertMatch(traceback.join("\n"), /^Interrupted: stopped at step \d+; [^\n]*$/);
    }
    assertEquals(got.trainings.map(({ printed }) => printed.includes("Resuming")), [false, true]);
  });
  await t.step("runs any cell again after Run All, with one sentence or several", () => {
    for (const ends of [...got.all, ...got.again]) assertEquals(ends, ends.map(() => "ok"));
  });
  await t.step("changes a run's hash when a helper in another cell is edited", () => {
    const hashes = got.edits.flatMap(({ value }) => value?.match(/[\da-f]{16}/) ?? []);
    assertEquals(hashes.map((one) => hashes.indexOf(one)), [0, 0, 2, 3]);
  });
});

Deno.test("lab opens at the top of the checkout, and offers the Deno kernel alone", async () => {
  await using folder = scratch();
  const socket = folder.path("lab.sock");
  const args = ["lab", "--no-browser", `--sock=${socket}`, "--IdentityProvider.token=t"];
  const env = { JUPYTER_RUNTIME_DIR: folder.path(), JUPYTER_CONFIG_DIR: folder.path() };
  const lab = start(Deno.execPath(), [...CLI, ...args], { env, cwd: packagePath() });
  try {
    let log = "";
    for await (const bytes of lab.stderr.values({ preventCancel: true })) {
      log += new TextDecoder().decode(bytes);
      if (log.includes("Use Control-C")) break;
    }
    assertStringIncludes(log, "Use Control-C");
    const get = async (path) => {
      const request = http.get({ socketPath: socket, path: `/api/${path}?token=t` });
      return await json((await once(request, "response"))[0]);
    };
    const { default: first, kernelspecs } = await get("kernelspecs");
    assertEquals([first, Object.keys(kernelspecs)], ["deno", ["deno"]]);
    assertEquals(kernelspecs.deno.spec.argv, (await ensureJupyter()).kernel.argv);
    assertEquals((await get("contents/lib/mod.ts")).name, "mod.ts");
  } finally {
    lab.kill();
    await lab.stdin.close();
    await lab.output();
  }
});

Deno.test("progress names its row and which run it is", () => {
  const progress = {
    stage: "parser",
    step: 5,
    steps: 10,
    seconds: 1,
    wordsPerSecond: 9,
    curve: [],
  };
  assertMatch(describe(progress), /^parser: step 5 of 10/);
  const run = { label: "wo@2", index: 3, total: 9 };
  assertMatch(describe({ ...progress, run }), /^wo@2, run 3 of 9, parser: step 5 of 10/);
});
