/** Against a real Slurm, which `deno task test:slurm` starts. It is never pointed at any other. */
import { setTimeout } from "node:timers/promises";
import { assert, assertEquals, assertMatch, assertStringIncludes } from "#assert";
import { exists } from "../../lib/support/files.ts";
import { output, parselab, run, scratch, withVariables } from "../support/harness.ts";

function onSlurm(name, test) {
  const ignore = !Deno.env.get("PARSELAB_SLURM_INSIDE");
  Deno.test({
    name: ignore ? `${name} (SKIPPED: run deno task test:slurm)` : name,
    ignore,
    async fn() {
      await using folder = scratch();
      using _ = withVariables({ ...folder.emptyCache("a cache's 100%a"), PARSELAB_THREADS: "1" });
      await test(folder);
    },
  });
}

const RUN = ["run", "pretraining_comparison", "--scale=smoke"];
const SUBMIT = [...RUN, "--on=slurm"];

function statesIn(text) {
  const rows = text.trimEnd().split("\n").map((line) => line.split("\t"));
  return Object.fromEntries(
    rows.map(([row, hash, state, job, log]) => [row, { hash, state, job, log }]),
  );
}
const words = (states) => Object.values(states).map(({ state }) => state).join(" ");
const queue = async (format = "%i") =>
  (await run("squeue", ["--noheader", "--array", `--format=${format}`])).out.trim();
const read = (path) => exists(path) ? Deno.readTextFileSync(path) : "";

async function until(what, holds) {
  for (const end = Date.now() + 180_000; !await holds(); await setTimeout(50)) {
    assert(Date.now() < end, what);
  }
}
const drained = () => until("the queue empties", async () => await queue() === "");
const withoutSeconds = (csv) =>
  csv.split("\n").map((line) => line.split(",").toSpliced(7, 1).join());

onSlurm(
  "arrays wait for their members, repeat nothing, and resume when requeued",
  async (folder) => {
    assertEquals(
      words(statesIn(await output([...SUBMIT, "--dry-run"]))),
      "missing missing missing",
    );
    const first = statesIn(await output([...SUBMIT, "--", "--hold", "--partition=other"]));
    assertEquals(words(first), "pending pending pending");
    const listed = await queue("%i %P %E");
    assertMatch(
      listed,
      new RegExp(`${first.ensemble.job} other afterok:${first.none.job}.*${first["none@2"].job}`),
    );
    assertEquals(statesIn(await output(SUBMIT)), first);
    assertEquals(await queue("%i %P %E"), listed);

    const { job, log } = first.none;
    await run("scontrol", ["release", Object.values(first).map(({ job }) => job).join()]);
    await until("training starts", () => read(log).includes("training a constituency parser"));
    await setTimeout(1000);
    assertEquals((await run("scontrol", ["requeue", job])).err, "");
    await drained();
    assertMatch(read(log), /stopped at step (\d+)[^]*Resuming from step \1\./);
    assert(!read(first.ensemble.log).includes("training a"), read(first.ensemble.log));

    assertEquals(words(statesIn(await output(SUBMIT))), "finished finished finished");
    assertEquals(await queue(), "");
    const table = await parselab(RUN);
    const alone = await output(RUN, { env: folder.emptyCache("local") });
    assertEquals(table.err, "");
    assertEquals(withoutSeconds(table.out), withoutSeconds(alone));
  },
);

onSlurm(
  "a failed job is named with its log, and only what is missing is submitted again",
  async () => {
    const { none } = statesIn(await output([...SUBMIT, "--dry-run"]));
    const damaged = `${Deno.env.get("PARSELAB_CACHE")}/runs/${none.hash}`;
    Deno.mkdirSync(damaged, { recursive: true });
    Deno.writeTextFileSync(`${damaged}/checkpoint.safetensors`, "not a checkpoint");
    await output(SUBMIT);
    await drained();
    const after = statesIn(await output([...SUBMIT, "--dry-run"]));
    assertEquals(words(after), "failed finished missing");
    assertStringIncludes(read(after.none.log), "Delete this checkpoint");

    Deno.removeSync(damaged, { recursive: true });
    const { out, err } = await parselab([...SUBMIT, "--", "--hold"]);
    assertStringIncludes(err, `none had failed, and is submitted again; see ${after.none.log}`);
    assertEquals(words(statesIn(out)), "pending finished pending");
    await run("scancel", ["--me"]);
    await drained();

    const refused = await parselab([...SUBMIT, "--", "--partition=absent"]);
    assertMatch(refused.err, /^parselab: sbatch failed: .*invalid partition/);
    assertEquals(
      words(statesIn(await output([...SUBMIT, "--dry-run"]))),
      "missing finished missing",
    );
  },
);
