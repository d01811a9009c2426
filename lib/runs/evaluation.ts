/** Evaluation alone as a run, and its hash. */
import { weightsDigest } from "../network/folder.ts";
import { shippedFolder } from "../network/shipped.ts";
import { digestOf, hashOf } from "./hash.ts";
import type { EvaluationRecord, EvaluationSpec } from "./record.ts";

/** The word-ordering model whose attention connects words. */
export const CONNECTOR = "en-word-order";

/** Raised when a change to ensembling or sampling alters results. */
const REVISION = 1;

export type EvaluationRun = Pick<EvaluationRecord, "hash" | "spec" | "data">;

export async function identifyEvaluation(spec: EvaluationSpec): Promise<EvaluationRun> {
  const data: Record<string, string> = { corpus: digestOf(spec.corpus) };
  if (spec.connections?.by === "attention" || spec.planting) {
    data.model = await weightsDigest(shippedFolder(CONNECTOR));
  }
  if (spec.shipped) data.model = await weightsDigest(shippedFolder(spec.shipped));
  return { hash: hashOf({ spec, data, revisions: [REVISION] }), spec, data };
}
