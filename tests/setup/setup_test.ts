import { assert, assertEquals, assertMatch, assertRejects, assertStringIncludes } from "#assert";
import { createEnvironment, packagesOf } from "../../lib/setup/conda.ts";
import {
  compilerCall,
  cudaVariables,
  environmentFile,
  environmentName,
} from "../../lib/setup/environment.ts";
import { cards } from "../../lib/setup/cards.ts";
import { buildOnce } from "../../lib/support/build_once.ts";
import { exists, writeAtomically } from "../../lib/support/files.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { parselab, scratch, start, withVariables } from "../support/harness.ts";

Deno.test("callers that start at once share one build", async () => {
  await using folder = scratch();
  let builds = 0;
  const build = (into) => writeAtomically(`${into}/made`, `${++builds}`);
  const found = await Promise.all([1, 2, 3].map(() => buildOnce(folder.path("home"), build)));
  assertEquals([builds, new Set(found).size], [1, 1]);
});

Deno.test("a build that failed, or was killed, is made again", async () => {
  await using folder = scratch();
  const home = folder.path("home");
  const module = packagePath("lib", "support", "build_once.ts");
  await assertRejects(
    () => buildOnce(home, () => Promise.reject(new Error("cut off"))),
    Error,
    "cut off",
  );
  const child = start(Deno.execPath(), [
    "eval",
    `
    const { buildOnce } = await import(${JSON.stringify(module)});
    await buildOnce(${JSON.stringify(home)}, async (into) => {
      await Deno.mkdir(into + "/half", { recursive: true });
      Deno.kill(Deno.pid, "SIGKILL");
    });`,
  ]);
  await child.stdin.close();
  assertEquals((await child.output()).signal, "SIGKILL");
  const built = await buildOnce(home, (into) => writeAtomically(`${into}/whole`, ""));
  assertEquals([exists(`${built}/whole`), exists(`${built}/half`)], [true, false]);
});

Deno.test("with no conda client, the message says how to get one", async () => {
  await using folder = scratch();
  const env = { PARSELAB_CACHE: folder.path(), PATH: folder.path(), MAMBA_EXE: "", CONDA_EXE: "" };
  const { code, err } = await parselab(["doctor"], { env });
  assertEquals([code, err.trim().split("\n").length], [1, 1], err);
  assertStringIncludes(err, "Install micromamba with");
  assertStringIncludes(err, "work without TensorFlow");
});

Deno.test("one setting selects the CUDA build", async () => {
  assertMatch(environmentFile(), /libtensorflow=[\d.]+=cpu\*/);
  using _ = withVariables({ PARSELAB_DEVICE: "cuda" });
  const { conda } = await packagesOf(environmentFile());
  assertEquals(conda[1], "libtensorflow=2.19.1=cuda*");
  // What that TensorFlow opens or runs, and its package does not depend on.
  const needs = `cuda-nvcc-tools cuda-cudart cuda-cupti libcublas libcufft libcurand libcusolver
    libcusparse libnvjitlink cudnn=9 nccl`.split(/\s+/);
  assertEquals(needs.filter((name) => !conda.includes(name)), []);
  assertStringIncludes(
    (await parselab(["doctor"], { env: { PARSELAB_DEVICE: "tpu" } })).err,
    'must be "cpu" or "cuda"',
  );
});

Deno.test("CUDA's TensorFlow is told where its tools are, and keeps the user's flags", () => {
  const given = (XLA_FLAGS) => {
    using _ = withVariables({ XLA_FLAGS });
    return Object.values(cudaVariables("/my cache/env"));
  };
  assertEquals(given("--a=1"), ['--a=1 --xla_gpu_cuda_data_dir="/my cache/env"']);
  assertEquals(given("--xla_gpu_cuda_data_dir=/c"), ["--xla_gpu_cuda_data_dir=/c"]);
});

Deno.test("macOS may take an earlier TensorFlow", async () => {
  const { conda } = await packagesOf(environmentFile("darwin"));
  assertEquals(conda[1], "libtensorflow >=2.18,<=2.19.1 cpu*");
  assertEquals(compilerCall("/env", [], "darwin")[0], "/env/bin/clang++");
});

Deno.test("an environment is built again for a new package, and not for a comment", () => {
  const text = environmentFile("linux");
  const name = environmentName(text);
  assertEquals(environmentName(`# New.\r\n${text.replaceAll("\n", "\r\n")}`), name);
  assert(environmentName(text.replace("python=3.12", "python=3.13")) !== name);
});

function program(folder, name, script) {
  Deno.chmodSync(folder.file(name, `#!/bin/sh\n${script}`), 0o755);
}

Deno.test("every client is held to conda-forge, and pip's packages go to pip", async () => {
  const text = "channels: [conda-forge, nodefaults]\ndependencies:\n- a=1\n- pip:\n  - b==2";
  for (const client of ["conda", "mamba", "micromamba"]) {
    await using folder = scratch();
    using _ = withVariables({ PATH: folder.path() });
    Deno.mkdirSync(folder.path("bin"));
    for (const name of [client, "bin/python"]) program(folder, name, 'echo "$@" > "$0.args"');
    await createEnvironment(folder.path(), text, "a test");
    assertMatch(
      Deno.readTextFileSync(folder.path(`${client}.args`)),
      /^create --yes .* --override-channels --channel conda-forge a=1\n$/,
    );
    assertMatch(Deno.readTextFileSync(folder.path("bin/python.args")), /pip install b==2\n$/);
  }
});

Deno.test("with no driver, as on a login node, conda is told that there is CUDA", async () => {
  await using folder = scratch();
  program(folder, "conda", 'echo "CUDA is [$CONDA_OVERRIDE_CUDA]" >&2; exit 1');
  const told = async (PARSELAB_DEVICE, CONDA_OVERRIDE_CUDA) => {
    const env = { PARSELAB_CACHE: folder.path("cache"), PATH: folder.path(), PARSELAB_DEVICE };
    const { err } = await parselab(["kernel"], { env: { ...env, CONDA_OVERRIDE_CUDA } });
    return /CUDA is \[(.*)\]/.exec(err)[1];
  };
  assertEquals(
    [await told("cuda", ""), await told("cuda", "12.4"), await told("cpu", "")],
    [cards().length > 0 ? "" : "12", "12.4", ""],
  );
});

Deno.test("a failed installation shows the end of its log, and leaves no half", async () => {
  await using folder = scratch();
  const script = `until [ "$1" = --prefix ]; do shift; done; /bin/mkdir "$2"
    /usr/bin/seq 500; echo "nothing provides x" >&2; exit 1`;
  program(folder, "conda", script);
  const env = { PARSELAB_CACHE: folder.path("cache"), PATH: folder.path() };
  const { code, err } = await parselab(["kernel"], { env });
  assertMatch(err, /exit code 1\):\n {2}472\n[^]*nothing provides x\n[^]*work without TensorFlow/);
  const log = /The whole log is in (.*)/.exec(err)[1];
  assertMatch(Deno.readTextFileSync(log), /^1\n2\n/);
  assertEquals([code, exists(log.replace(/\.log$/, ""))], [1, false]);
});

Deno.test("a registered kernel keeps the settings of the machine", async () => {
  await using folder = scratch();
  const kept = { PARSELAB_DEVICE: "cpu", PARSELAB_KERNELS: "stock", PARSELAB_THREADS: "3" };
  const others = { JUPYTER_DATA_DIR: folder.path(), PARSELAB_SCALE: "smoke", HF_TOKEN: "secret" };
  const { out } = await parselab(["kernel"], { env: { ...kept, ...others } });
  assertStringIncludes(out, "keeps PARSELAB_DEVICE=cpu");
  const { env } = JSON.parse(Deno.readTextFileSync(folder.path("kernels/deno/kernel.json")));
  assertEquals({ ...env, ...kept }, env);
  assertEquals(Object.keys(others).filter((name) => name in env), []);
});
