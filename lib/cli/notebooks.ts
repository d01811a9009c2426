/** The `reproduce`, `playground` and `lab` commands. */
import { basename, join } from "node:path";
import { resultsCsv } from "../experiments/results.ts";
import { runExperiment } from "../mod.ts";
import type { Scale } from "../models/presets.ts";
import { writableStore } from "../runs/store.ts";
import { ensureJupyter, importLine, type Jupyter } from "../setup/jupyter.ts";
import { isNumbered, sameResults } from "../site/notebooks.ts";
import { PLAYGROUND, writePlayground } from "../site/playground.ts";
import { writeSite } from "../site/site.ts";
import { isExperiment } from "../studies/registry.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { exists, remove, writeAtomically } from "../support/files.ts";
import {
  cachePath,
  folderSetting,
  forgetCaller,
  isCheckout,
  packagePath,
  userPath,
} from "../support/paths.ts";
import { runProgram } from "../support/process.ts";
import { print, write } from "./output.ts";

const FOLDER = packagePath("notebooks");

function chosen(given: string[]): string[] {
  const all = [...Deno.readDirSync(FOLDER)].map(({ name }) => name)
    .filter((name) => name.endsWith(".ipynb")).map((name) => basename(name, ".ipynb")).sort();
  return given.length === 0 ? all.filter(isNumbered) : given.map((argument) => {
    const name = basename(argument, ".ipynb");
    if (all.includes(name)) return name;
    throw new ParselabError(`no notebook is called "${argument}"; there are ${all.join(", ")}`);
  });
}

/** Executes a notebook, and returns the text of the result. Its own file is left as it is. */
async function execute(name: string, scale: Scale, jupyter: Jupyter): Promise<string> {
  const draft = await Deno.makeTempDir();
  const args = [
    join(FOLDER, `${name}.ipynb`),
    "--to=notebook",
    "--execute",
    "--ExecutePreprocessor.record_timing=False",
    "--CoalesceStreamsPreprocessor.enabled=True",
    "--log-level=ERROR",
    `--output-dir=${draft}`,
  ];
  const env = {
    ...jupyter.env,
    PARSELAB_SCALE: scale,
    PARSELAB_RESULTS: writableStore(),
    NO_COLOR: "1",
  };
  try {
    await runProgram(`Executing ${name}`, jupyter.program("jupyter-nbconvert"), args, { env });
    return await Deno.readTextFile(join(draft, `${name}.ipynb`));
  } finally {
    await remove(draft);
  }
}

function siteFolder(scale: Scale): string {
  return join(isCheckout() ? packagePath("build") : cachePath("build"), scale);
}

export async function playground(): Promise<void> {
  const folder = siteFolder("compact");
  await writePlayground(folder);
  print(join(folder, PLAYGROUND));
}

export async function reproduce(
  given: string[],
  { retrain, only, scale }: { retrain?: boolean; only?: string; scale: Scale },
): Promise<void> {
  const names = chosen(given);
  const experiments = names.map((name) => name.replace(/^\d+_/, "")).filter(isExperiment);
  if (only !== undefined && (!retrain || experiments.length !== 1)) {
    throw new ParselabError("--only goes with --retrain and one experiment's notebook");
  }
  // Training comes first and happens here, where its progress shows and Ctrl-C reaches it.
  for (const name of experiments) {
    const train = retrain ? "all" : "nothing";
    const results = await runExperiment(name, { scale, only, train });
    if (retrain) write(resultsCsv(results));
  }
  const jupyter = await ensureJupyter();
  const pages = siteFolder(scale);
  await writePlayground(pages);
  // The committed notebooks show the committed records, and nothing else.
  const inPlace = isCheckout() && scale === "compact" && !folderSetting("PARSELAB_RESULTS");
  const pathOf = (name: string): string => join(inPlace ? FOLDER : pages, `${name}.ipynb`);
  const shown = [...new Set([...chosen([]), ...names])];
  for (const name of names) {
    notify(`Executing ${name}`);
    const notebook = await execute(name, scale, jupyter);
    const unchanged = inPlace && sameResults(Deno.readTextFileSync(pathOf(name)), notebook);
    if (!unchanged) await writeAtomically(pathOf(name), notebook);
    // After each, so that a later notebook's error leaves this one its page.
    await writeSite(pages, shown.map(pathOf).filter((path) => exists(path)), scale);
    print(join(pages, `${name}.html`));
  }
  print(join(pages, "index.html"));
}

export async function lab(args: string[]): Promise<void> {
  const { program, env } = await ensureJupyter();
  // A new notebook is made in the folder that is open, and the manual's paths start at the top of
  // the checkout. An installed package is never written to, so there it is the user's own folder.
  const root = isCheckout() ? packagePath() : userPath(".");
  notify(
    isCheckout() ? "Start with notebooks/00_tour.ipynb" : `Begin a notebook with: ${importLine()}`,
  );
  forgetCaller();
  // JupyterLab asks before it stops, so Ctrl-C is left to it.
  Deno.addSignalListener("SIGINT", () => {});
  const child = new Deno.Command(program("jupyter-lab"), {
    args: [
      `--ServerApp.root_dir=${root}`,
      "--MappingKernelManager.default_kernel_name=deno",
      "--KernelSpecManager.allowed_kernelspecs=deno",
      "--allow-root", // As in a container.
      ...args,
    ],
    env,
  }).spawn();
  Deno.addSignalListener("SIGTERM", () => child.kill());
  Deno.exit((await child.status).code);
}
