import { assert, assertEquals, assertMatch, assertRejects, assertStringIncludes } from "#assert";
import { runLocally } from "../../lib/experiments/jobs.ts";
import { Interrupted, ParselabError } from "../../lib/mod.ts";
import { parselab, scratch } from "../support/harness.ts";

/** Jobs that note their start and end. `a` ends only once `b` has begun, and `bad` fails. */
function standIn(folder) {
  const script = `row=\${0#--only=}; echo "+$row" >> "$LOG"
    while [ $row = a ] && ! grep -q +b "$LOG"; do sleep 0.02; done
    echo "-$row" >> "$LOG"; [ $row != bad ]`;
  return { command: ["sh", "-c", script], env: { LOG: folder.path("log") } };
}
const job = (label, ...needs) => ({ label, key: label, needs });

Deno.test("local jobs overlap, keep to their number, and wait for what they need", async () => {
  await using folder = scratch();
  const [a, b, bad] = [job("a"), job("b"), job("bad")];
  const jobs = [a, b, bad, job("both", a, b), job("never", bad)];
  const { signal } = new AbortController();
  await assertRejects(
    () => runLocally(jobs, standIn(folder), 2, signal),
    ParselabError,
    "did not finish: bad, never",
  );
  const events = Deno.readTextFileSync(folder.path("log")).trim().split("\n");
  let running = 0;
  assertEquals(Math.max(...events.map((event) => running += event[0] === "+" ? 1 : -1)), 2);
  assert(events.indexOf("+both") > Math.max(events.indexOf("-a"), events.indexOf("-b")));
  assert(!events.includes("+never"));
});

Deno.test("jobs spread over the cards, and share them when there are more", async () => {
  await using folder = scratch();
  const script = 'echo "${0#--only=} $CUDA_VISIBLE_DEVICES" >> "$LOG"';
  const launch = { command: ["sh", "-c", script], env: { LOG: folder.path("log") } };
  const { signal } = new AbortController();
  await runLocally([job("a"), job("b"), job("c")], launch, 3, signal, ["2", "GPU-5f"]);
  const lines = Deno.readTextFileSync(folder.path("log")).trim().split("\n");
  assertEquals(lines.sort(), ["a 2", "b GPU-5f", "c 2"]);
});

Deno.test("an interrupt stops the running jobs, and starts no more", async () => {
  await using folder = scratch();
  const stopped = runLocally([job("a"), job("b")], standIn(folder), 1, AbortSignal.timeout(300));
  await assertRejects(() => stopped, Interrupted);
  assert(!Deno.readTextFileSync(folder.path("log")).includes("+b"));
});

Deno.test("--jobs trains each row in a process of its own, and prints the whole table", async () => {
  await using folder = scratch();
  const args = ["run", "pretraining_comparison", "--scale=smoke"];
  const env = folder.emptyCache();
  const { code, out, err } = await parselab([...args, "--jobs=2"], { env });
  assertEquals([code, out.trim().split("\n").length], [0, 7], err);
  assertEquals(err.match(/^.*(?= Run \w+: training)/gm).sort(), ["[none@2]", "[none]"]);
  assertMatch(err, /^\[ensemble\] Scoring ensemble/m);
  assertStringIncludes(
    (await parselab([...args, "--", "--hold"], { env })).err,
    "needs --on slurm",
  );
});
