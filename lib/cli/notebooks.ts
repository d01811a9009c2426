/** The `reproduce`, `playground` and `lab` commands. */
import { basename, dirname, join } from "node:path";
import { resultsCsv } from "../experiments/results.ts";
import { runExperiment } from "../mod.ts";
import type { Scale } from "../models/presets.ts";
import { writableStore } from "../runs/store.ts";
import { ensureJupyter, importLine } from "../setup/jupyter.ts";
import { readCells } from "../site/notebook.ts";
import { PLAYGROUND, writePlayground } from "../site/playground.ts";
import { sharedPage, writeSite } from "../site/site.ts";
import { isExperiment } from "../studies/registry.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { exists, readBytes, remove, sha256, writeAtomically } from "../support/files.ts";
import { cachePath, forgetCaller, isCheckout, packagePath, userPath } from "../support/paths.ts";
import { runProgram } from "../support/process.ts";
import { print, write } from "./output.ts";

const FOLDER = packagePath("notebooks");

/** The site's notebooks: such as "00_tour", but not JupyterLab's "Untitled" or "00_tour-Copy1". */
export function ourNotebooks(): string[] {
  const names = Array.from(Deno.readDirSync(FOLDER), ({ name }) => name);
  return names.filter((name) => /^\d\d_\w+\.ipynb$/.test(name)).sort()
    .map((name) => join(FOLDER, name));
}

/** A path, or else the name of a notebook in `notebooks`. */
function located(argument: string): string {
  const places = [userPath(argument), join(FOLDER, `${argument.replace(/\.ipynb$/, "")}.ipynb`)];
  const path = places.find((place) => /\.ipynb$/i.test(place) && exists(place));
  if (path) return path;
  const names = ourNotebooks().map((path) => basename(path, ".ipynb")).join(", ");
  throw new ParselabError(
    `no notebook is called "${argument}"; give the path of an .ipynb file, or one of ${names}`,
  );
}

/** Executes a notebook in its own folder, and writes the result to `copy`. */
async function execute(path: string, copy: string, env: Record<string, string>): Promise<void> {
  const jupyter = await ensureJupyter();
  const draft = await Deno.makeTempFile();
  const args = ["-I", packagePath("lib", "site", "execute.py"), path, draft];
  try {
    await runProgram(`Executing ${basename(path)}`, jupyter.program("python"), args, {
      env: { ...jupyter.env, ...env, PARSELAB_UNATTENDED: "1", NO_COLOR: "1" },
    });
    await writeAtomically(copy, await readBytes(draft));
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

/** Our notebooks as they were last executed: for this site, or in their own files. */
function latestIn(site: string): string[] {
  const age = (path: string): number => exists(path) ? Number(Deno.statSync(path).mtime) : 0;
  return ourNotebooks().map((path) => {
    const copy = join(site, basename(path));
    return age(copy) > age(path) ? copy : path;
  });
}

interface ReproduceFlags {
  readonly retrain?: boolean;
  readonly only?: string;
  readonly save?: boolean;
  readonly scale: Scale;
}

/**
 * A notebook's own file is written only with `save`. What a network computes differs in its last
 * digits between processors, so no two executions can be relied on to give the same file.
 */
export async function reproduce(given: string[], flags: ReproduceFlags): Promise<void> {
  const { retrain, only, save, scale } = flags;
  const ours = ourNotebooks();
  const paths = given.length > 0 ? given.map(located) : ours;
  for (const path of paths) await readCells(path);
  const experiments = paths.filter((path) => ours.includes(path))
    .map((path) => basename(path, ".ipynb").replace(/^\d+_/, "")).filter(isExperiment);
  if (only !== undefined && (!retrain || experiments.length !== 1)) {
    throw new ParselabError("--only goes with --retrain and one experiment's notebook");
  }
  // Training comes first and happens here, where its progress shows and Ctrl-C reaches it.
  for (const name of retrain ? experiments : []) {
    write(resultsCsv(await runExperiment(name, { scale, only, train: "all" })));
  }
  const site = siteFolder(scale);
  const hasSite = paths.some((path) => ours.includes(path));
  if (hasSite) await writePlayground(site, { onSite: true });
  for (const path of paths) {
    const isOurs = ours.includes(path);
    // A folder for each place, so that no name can meet the site's or another notebook's.
    const folder = isOurs ? site : join(site, "shared", sha256(dirname(path)).slice(0, 8));
    const copy = join(folder, basename(path));
    const page = copy.replace(/ipynb$/i, "html");
    notify(`Executing ${basename(path)}`);
    // A user's notebook has the store that it has in JupyterLab.
    const store: Record<string, string> = isOurs ? { PARSELAB_RESULTS: writableStore() } : {};
    await execute(path, copy, { ...store, PARSELAB_SCALE: scale, INIT_CWD: dirname(path) });
    if (save) await writeAtomically(path, await readBytes(copy));
    // After each, so that a later notebook's error leaves this one its page.
    if (isOurs) await writeSite(site, latestIn(site));
    else await writeAtomically(page, await sharedPage(path, copy));
    print(page);
  }
  if (hasSite) print(join(site, "index.html"));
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
