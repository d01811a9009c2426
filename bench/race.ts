/** How soon our dependency parser reaches the dev LAS that SuPar has after 15 minutes, or 1 on a card. */
import { join } from "node:path";
import { runParser } from "../lib/runs/parser.ts";
import { Interrupted, loadCorpus, scoreAttachments } from "../lib/mod.ts";
import { identify } from "../lib/runs/identify.ts";
import { baselines } from "../lib/studies/baselines/study.ts";
import { sum } from "../lib/support/arrays.ts";
import { notify } from "../lib/support/errors.ts";
import { exists, remove, writeAtomically } from "../lib/support/files.ts";
import { type Arc, formsOf, withArcs } from "../lib/treebank/dependency.ts";
import { device, type Job, runWorker } from "./job.ts";

export interface Target {
  readonly seconds: number;
  readonly parameters: number;
  readonly uas: number;
  readonly las: number;
  readonly lasWithSubtypes: number;
}

/** SuPar is trained once on a machine. Its weights stay in the cache, for timing its parsing. */
export async function suparTarget(job: Job): Promise<Target> {
  const path = join(job.folder, "supar.json");
  const minutes = device === "cuda" ? 1 : 15;
  const seconds = 60 * minutes;
  if (!exists(path)) {
    notify(`dependency: training SuPar for ${minutes} min`);
    const { dev } = await loadCorpus("dependency", job.spec.corpus);
    const { result: { parses, parameters } } = await runWorker<
      { parses: Arc[][][]; parameters: number }
    >(
      "peers/run_supar.py",
      { ...job, sentences: dev.map(formsOf), raceSeconds: seconds },
    );
    const [best] = parses.map((arcs): Target => {
      const trees = dev.map((tree, i) => withArcs(tree, arcs[i]));
      const lasWithSubtypes = scoreAttachments(dev, trees, { subtypes: true }).scores.las;
      return { seconds, parameters, ...scoreAttachments(dev, trees).scores, lasWithSubtypes };
    }).sort((a, b) => b.las - a.las);
    await writeAtomically(path, JSON.stringify(best));
  }
  return JSON.parse(await Deno.readTextFile(path));
}

export interface Race {
  readonly target: Target;
  /** Training time up to the first dev score at or above the target; absent if there was none. */
  readonly reached?: { tagger: number; parser: number; las: number };
}

/** The committed configuration, with its whole schedule, from an empty cache of runs and taggers. */
export async function race(target: Target, job: Job): Promise<Race> {
  notify(`dependency: training ours until its dev LAS is ${target.las.toFixed(2)}`);
  const { spec } = baselines("compact").runs.find(({ row }) => row === "en-ewt")!;
  const stop = new AbortController();
  const stages = new Map<string, number>();
  const cache = await Deno.makeTempDir();
  const before = Deno.env.get("PARSELAB_CACHE") ?? "";
  await Deno.symlink(join(job.folder, "..", "..", "corpora"), join(cache, "corpora"));
  let reached: Race["reached"];
  try {
    Deno.env.set("PARSELAB_CACHE", cache);
    await runParser(await identify(spec), {
      signal: stop.signal,
      onProgress({ stage, seconds, curve }): void {
        const las = curve.at(-1)?.dev ?? 0;
        if (stage !== "parser") stages.set(stage, seconds);
        else if (las >= target.las) {
          reached = { tagger: sum(stages.values()), parser: seconds, las };
          stop.abort();
        }
      },
    });
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
  } finally {
    Deno.env.set("PARSELAB_CACHE", before);
    await remove(cache);
  }
  return { target, reached };
}
