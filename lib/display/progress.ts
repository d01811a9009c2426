/** Live progress of training: a line in a terminal, a line and a growing curve in a notebook. */
import { inNotebook, isUnattended, notify } from "../support/errors.ts";
import { statusLine } from "../support/status.ts";
import type { StageProgress } from "../train/progress.ts";
import { learningCurves, PLOTLY } from "./figure.ts";
import { type Bundle, claimInterrupts, liveOutput } from "./notebook.ts";

export interface ProgressDisplay extends AsyncDisposable {
  update(progress: StageProgress): void | Promise<void>;
}

function clock(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${`${Math.floor(seconds % 60)}`.padStart(2, "0")}`;
}

/** Such as "wo@2, run 3 of 9, parser"; outside an experiment, the stage alone. */
function nameOf({ run, stage }: StageProgress): string {
  return run ? `${run.label}, run ${run.index} of ${run.total}, ${stage}` : stage;
}

export function describe(progress: StageProgress): string {
  const { step, steps, seconds, wordsPerSecond, curve, metric } = progress;
  const last = curve.at(-1);
  return [
    `${nameOf(progress)}: step ${step}${steps ? ` of ${steps}` : ""}`,
    last && `loss ${last.loss.toFixed(2)}, dev ${metric} ${last.dev.toFixed(2)}`,
    `${Math.round(wordsPerSecond)} words/s`,
    steps && step < steps
      ? `${clock(seconds * (steps / step - 1))} left`
      : `${clock(seconds)} trained`,
  ].filter(Boolean).join(", ");
}

function inTerminal(): ProgressDisplay {
  const status = statusLine();
  return {
    update(progress): void {
      if (progress.step !== progress.steps) return status.show(describe(progress));
      status[Symbol.dispose]();
      notify(describe(progress));
    },
    [Symbol.asyncDispose]: () => Promise.resolve(status[Symbol.dispose]()),
  };
}

async function curveOf(progress: StageProgress): Promise<Bundle> {
  const { stage, curve, metric } = progress;
  const title = `Training: ${nameOf(progress)}`;
  return (await learningCurves([{ row: stage, record: { curve } }], { title, metric })).bundle;
}

interface Curve {
  readonly show: ReturnType<typeof liveOutput>;
  latest: StageProgress;
  /** Which run the picture shows, and how much of it. */
  drawn?: string;
}

function inCell(): ProgressDisplay {
  const claim = claimInterrupts();
  const line = liveOutput();
  // One for each part of a model. Its folds, and an experiment's runs, take turns in it.
  const curves = new Map<string, Curve>();
  // A page keeps the curves, and has no use for the clock.
  const isWatched = !isUnattended();
  let latest: StageProgress | undefined;
  let shownAt = -Infinity;
  return {
    async update(progress): Promise<void> {
      latest = progress;
      const [part] = progress.stage.split(",");
      const curve = curves.get(part) ?? { show: liveOutput(), latest };
      if (progress.curve.length > 0) curves.set(part, Object.assign(curve, { latest }));
      if (!isWatched || performance.now() - shownAt < 500) return;
      await line({ "text/plain": describe(progress) });
      const frame = `${nameOf(progress)} ${progress.curve.length}`;
      if (progress.curve.length > 0 && frame !== curve.drawn) {
        // JupyterLab draws a Plotly output once and ignores its updates, so only the last frame is one.
        const { [PLOTLY]: _, ...still } = await curveOf(progress);
        await curve.show(still);
      }
      shownAt = performance.now();
      curve.drawn = frame;
    },
    async [Symbol.asyncDispose](): Promise<void> {
      await using _ = claim;
      if (latest && isWatched) await line({ "text/plain": describe(latest) });
      for (const { show, latest } of curves.values()) await show(await curveOf(latest));
    },
  };
}

export function progressDisplay(): ProgressDisplay {
  return inNotebook() ? inCell() : inTerminal();
}
