/** Slurm's option --clusters, against stand-ins for sbatch and squeue that keep a queue in a file each. */
import { assertEquals, assertMatch, assertRejects } from "#assert";
import { asksForGpu, statesOf, submit } from "../../lib/experiments/slurm.ts";
import { ParselabError } from "../../lib/support/errors.ts";
import { parselab, scratch, withVariables } from "../support/harness.ts";

const OPTIONS = `#!/bin/sh
cd "$(dirname "$0")"
clusters=$SBATCH_CLUSTERS
[ "$(basename "$0")" = sbatch ] && echo "$@" >> calls || clusters=
while [ $# -gt 0 ]; do
  case $1 in
    -M|--clusters) clusters=$2 ;;
    -M*) clusters=\${1#-M} ;;
    --clusters=*|--cluster=*) clusters=\${1#*=} ;;
    --job-name=*) name=\${1#*=} ;;
  esac
  shift
done
`;
// Of several clusters, sbatch takes the last. Each array here has one job.
const SBATCH = `cluster=\${clusters##*,}
queue=\${cluster:-home}.queue
[ -f $queue ] || { echo "No cluster '$cluster' known by database." >&2; exit 1; }
number=$(($(wc -l < $queue) + 1))
echo "0 \${number}_0 PENDING $name" >> $queue
[ -f silent ] && { echo "Socket timed out" >&2; exit 1; }
echo "$number\${cluster:+;$cluster}"`;
const SQUEUE = `[ -n "$SQUEUE_STATES$SQUEUE_PARTITION" ] && exit 0
[ -n "$clusters" ] && echo "CLUSTER: $clusters"
cat \${clusters:-home}.queue`;

const member = { label: "member", key: "m", needs: [] };
const ensemble = { label: "ensemble", key: "e", needs: [member] };

function withClusters(name, test) {
  Deno.test(name, async () => {
    await using folder = scratch();
    Deno.chmodSync(folder.file("sbatch", OPTIONS + SBATCH), 0o755);
    Deno.chmodSync(folder.file("squeue", OPTIONS + SQUEUE), 0o755);
    for (const file of ["home.queue", "a.queue", "b.queue", "calls"]) folder.file(file, "");
    using _ = withVariables({
      PARSELAB_CACHE: folder.path("cache"),
      PATH: `${folder.path()}:${Deno.env.get("PATH")}`,
      SBATCH_CLUSTERS: "",
      SLURM_CLUSTERS: "",
    });
    await test({
      folder,
      send: (jobs, ...options) =>
        submit(() => Promise.resolve(jobs), { command: ["true"], env: {} }, { options }),
      calls: () => Deno.readTextFileSync(folder.path("calls")).trim().split("\n"),
      places: async () =>
        [...(await statesOf([member, ensemble])).values()]
          .map(({ state, cluster = "home" }) => `${state} ${cluster}`),
    });
  });
}

const SPELLINGS = [["-M", "b"], ["-Mb"], ["--clusters", "b"], ["--cluster=b"], ["-Ma", "-Ma,b"]];
for (const options of SPELLINGS) {
  withClusters(`jobs sent with ${options.join(" ")} are found, and sent once`, async (slurm) => {
    await slurm.send([member, ensemble], ...options);
    assertEquals(await slurm.places(), ["pending b", "pending b"]);
    await slurm.send([member, ensemble]);
    assertEquals(slurm.calls().length, 2);
    assertMatch(slurm.calls()[1], /--clusters=b --parsable .*afterok:1_0 /);
  });
}

withClusters(
  "the default cluster, or that of sbatch's variable, needs no option",
  async (slurm) => {
    await slurm.send([member]);
    assertEquals(await slurm.places(), ["pending home", "missing home"]);
    slurm.folder.file("home.queue", "");
    Deno.env.set("SBATCH_CLUSTERS", "a");
    await slurm.send([member, ensemble]);
    assertEquals(await slurm.places(), ["pending a", "pending a"]);
  },
);

withClusters("no job is made to wait for a number of another cluster", async (slurm) => {
  await slurm.send([member], "-Ma");
  for (const options of [["-Mb"], []]) await slurm.send([member, ensemble], ...options);
  assertEquals([slurm.calls().length, await slurm.places()], [1, ["pending a", "missing home"]]);
});

withClusters("a mistyped cluster does no harm, and an unanswered job is found", async (slurm) => {
  await assertRejects(() => slurm.send([member], "-Mc"), ParselabError, "No cluster 'c'");
  assertEquals(await slurm.places(), ["missing home", "missing home"]);
  slurm.folder.file("silent", "");
  await assertRejects(() => slurm.send([member], "-Ma,b"), ParselabError, "timed out");
  assertEquals(await slurm.places(), ["pending b", "missing home"]);
});

withClusters(
  "a user's filters for squeue hide no job, so none is sent twice",
  async ({ folder, send }) => {
    using _ = withVariables({ SQUEUE_STATES: "RUNNING", SQUEUE_PARTITION: "other" });
    await send([member]);
    await send([member]);
    assertEquals(Deno.readTextFileSync(folder.path("home.queue")).trim().split("\n").length, 1);
  },
);

Deno.test("each way of asking sbatch for a GPU is known, and no other option is taken for one", () => {
  const asking =
    `--gres=gpu:1|--gres gpu|--gres=scratch:9,gpu:a100:2|--gpus=1|--gpus 2|-G1|-G a100:1|\
--gpus-per-node=1|--gpus-per-task 1|--tres-per-task=gres/gpu:1|--gpus=10`;
  const others = "|-p gpu|--partition=gpu|--gres=gpu:0|--gpus=0|--gres=scratch:9|--mem-per-gpu=1G";
  const asks = (options) => asksForGpu(options.split(" "));
  assertEquals(asking.split("|").filter((options) => !asks(options)), []);
  assertEquals(others.split("|").filter(asks), []);
  using _ = withVariables({ SBATCH_GRES: "gpu:1" });
  assertEquals([asks(""), asks("--gres=gpu:0")], [true, false]);
});

Deno.test("asking Slurm for a GPU sets up for one, unless PARSELAB_DEVICE says otherwise", async () => {
  await using folder = scratch();
  Deno.chmodSync(folder.file("conda", '#!/bin/sh\necho "$@" >&2; exit 1'), 0o755);
  const build = async (option, PARSELAB_DEVICE = "") => {
    const env = { PARSELAB_CACHE: folder.path("cache"), PATH: folder.path(), PARSELAB_DEVICE };
    const { err } = await parselab(["run", "baselines", "--on=slurm", "--", option], { env });
    return /libtensorflow=[\d.]+=(\w+)/.exec(err)[1];
  };
  assertEquals(
    [await build("--gres=gpu:1"), await build("--mem=1G"), await build("--gpus=1", "cpu")],
    ["cuda", "cpu", "cpu"],
  );
});
