/** Reads an experiment's results, and trains nothing. */
import { type Grid, judge, learningCurves, runExperiment, summarise } from "../../../lib/mod.ts";

export async function recordsOf(grid: Grid) {
  const { name, scale, rows, declared, missing, claims } = await runExperiment(grid, {
    train: "nothing",
  });
  return { name, scale, rows, declared, missing, claims };
}

export async function report(grid: Grid) {
  const results = await runExperiment(grid, { train: "nothing" });
  const curves = await learningCurves(results.rows, { title: "Curves", metric: "F1" });
  return {
    summary: summarise(results).map(({ row, seeds }) => [row, seeds]),
    claims: judge(results).map(({ claim }) => claim),
    drawn: "image/png" in curves.bundle,
  };
}
