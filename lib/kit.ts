/**
 * What a study stands on, ours or a user's, as `kit` of `mod.ts`. It loads no TensorFlow, so a
 * study's records can be read without it. What trains a network by hand is in `parts.ts`.
 */

// Declaring runs
export { corpusFacts, isLinked, licensedCorpora } from "./corpora/catalogue.ts";
export { corporaIn } from "./corpora/pooled.ts";
export { sentencesOf } from "./corpora/sentences.ts";
export type { DeclaredRun, Experiment, StandIn, Study } from "./experiments/experiment.ts";
export { labelOf, withSeeds } from "./experiments/experiment.ts";
export { epochs, pretraining, type Scale } from "./models/presets.ts";
export { readCard } from "./network/folder.ts";
export { MANY, shippedFolder, studiedFolder } from "./network/shipped.ts";
export type { OfShipped, Scores } from "./runs/evaluation.ts";
export { specifyParts } from "./runs/parts.ts";
export { type Pretraining, pretrainingOf, specifyPretraining } from "./runs/pretraining.ts";
export { type Choices, specify } from "./runs/specify.ts";
export { findRecord, folderOf } from "./runs/store.ts";
export { fileDigest } from "./support/files.ts";
export { cachePath, folderSetting, packagePath } from "./support/paths.ts";

// Judging their records
export { central, scoreDraws } from "./evaluate/bootstrap.ts";
export { BASELINES, scoreConnections } from "./evaluate/connections.ts";
export { type Counts, scoresOf, sliceCounts } from "./evaluate/counts.ts";
export { estimate, intervalOf, meanScore, type Seeds } from "./evaluate/estimate.ts";
export type { Claim, Contrast, Effect, RunsTerm, VerdictLine } from "./experiments/claims.ts";
export { sentencesP, weigh } from "./experiments/claims.ts";
export { pool, type RowSummary, seedsOf } from "./experiments/summary.ts";
export { byTreebank } from "./runs/joint.ts";
export { type EvaluationRecord, readRecord } from "./runs/record.ts";
export { argMax, boundsOf, cut, mean, range, sum, variance } from "./support/arrays.ts";
export { Random } from "./support/random.ts";

// Showing them
export { type ChartCell, drawChart, drawLayers } from "./display/diagrams.ts";
export { BLUE, type Drawing, drawPanels, GREY, INK } from "./display/drawing.ts";
export { effectPlot, errorBars, listAxis, matrixPlot } from "./display/plots.ts";
export type { Figure } from "./display/figure.ts";
export type { Table } from "./display/table.ts";
