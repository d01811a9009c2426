/** Installs an environment file with whichever conda client there is, from conda-forge alone. */
import { basename, join } from "node:path";
import { notify, ParselabError } from "../support/errors.ts";
import { exists } from "../support/files.ts";
import { findProgram, runQuietly } from "../support/process.ts";
import { statusLine } from "../support/status.ts";

function findConda(): string {
  const named = ["MAMBA_EXE", "CONDA_EXE"].map((name) => Deno.env.get(name) ?? "").find(exists);
  const client = findProgram("micromamba", "mamba", "conda") ?? named;
  if (client) return client;
  throw new ParselabError(
    "parselab needs a conda client to install TensorFlow and Jupyter, and found none on the PATH. " +
      'Install micromamba with `"${SHELL}" <(curl -L micro.mamba.pm/install.sh)` or ' +
      "`brew install micromamba` (mamba and conda serve too), then run this command again.",
  );
}

/** The packages of an environment file, by installer. */
export async function packagesOf(text: string): Promise<{ conda: string[]; pip: string[] }> {
  const { parse } = await import("npm:yaml@2.9.1");
  const dependencies: (string | { pip: string[] })[] = parse(text).dependencies;
  return {
    conda: dependencies.filter((item) => typeof item === "string"),
    pip: dependencies.flatMap((item) => typeof item === "string" ? [] : item.pip),
  };
}

/**
 * Arguments that all three clients read alike. They differ over a file's channels, and add the user's
 * own: Anaconda's would mix in other builds, and stop to ask for consent to its terms.
 */
function createArguments(prefix: string, packages: readonly string[]): string[] {
  const channels = ["--override-channels", "--channel", "conda-forge"];
  // Not --quiet: micromamba would then not say why it failed.
  return ["create", "--yes", "--prefix", prefix, ...channels, ...packages];
}

function stageOf(prefix: string): string {
  const records = join(prefix, "conda-meta");
  const names = exists(records) ? [...Deno.readDirSync(records)].map(({ name }) => name) : [];
  const installed = names.filter((name) => name.endsWith(".json")).length;
  return installed > 0 ? `${installed} packages in place` : "solving and downloading";
}

/** Installs what the `text` of an environment file lists. */
export async function createEnvironment(prefix: string, text: string, what: string): Promise<void> {
  const client = findConda();
  const { conda, pip } = await packagesOf(text);
  notify(`First start: installing ${what} in ${prefix}`);
  using status = statusLine();
  const start = performance.now();
  const timer = setInterval(() => {
    const seconds = Math.round((performance.now() - start) / 1000);
    status.show(`${basename(client)}: ${stageOf(prefix)}, ${seconds} s`);
  }, 1000);
  try {
    const log = `${prefix}.log`;
    await runQuietly(`Installing ${what}`, client, createArguments(prefix, conda), log);
    if (pip.length === 0) return;
    const python = join(prefix, "bin", "python");
    await runQuietly(`Installing ${what}`, python, ["-s", "-m", "pip", "install", ...pip], log);
  } finally {
    clearInterval(timer);
  }
}
