import { bert, roberta } from "./bert.ts";
import { distilbert } from "./distilbert.ts";
import type { Family } from "./family.ts";
import { modernbert } from "./modernbert.ts";

/** By the `model_type` of `config.json`. */
export const FAMILIES = new Map<string, Family>([
  ["bert", bert],
  ["roberta", roberta],
  ["xlm-roberta", roberta],
  ["camembert", roberta],
  ["distilbert", distilbert],
  ["modernbert", modernbert],
]);
