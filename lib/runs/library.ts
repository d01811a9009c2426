/** parselab's own exports, as a fingerprint of a user's code sees them. */

const modules: object[] = [];

/**
 * Code that says `import * as parts` refers to the whole module. It is hashed with these names
 * alone, those of format 1, so that a later export does not lose the user their records.
 */
const HASHED_NAMES = new Set(
  `
  GraphParser Interrupted LAYER_NORM_EPSILON Layout Network Parameters ParselabError Random
  SPECIAL_SYMBOLS START STOP SpanParser UNKNOWN add affine arcMargin arcMatrices biLstm cky
  collapse compare constant crossEntropy defineLoss defineWords device differentiable distinct
  drawArcs drawConnections drawTree dropout dropoutMask eisner factoredEncoder featureDropout
  figure formatConllu formatTree formsOf gather gelu graphParser headSoftmax highway indices
  jointTable judge labelMargin labelScores layerNorm layoutOf learningCurves leaves linear
  loadBracketRules loadCorpus loadParser loadWordOrderer lookUp normal normalisation numbering
  pairTable pairedBootstrap parseBrackets parseConll prepareTree published readConll readTrees
  reliability reliabilityDiagram relu rowMaxima runExperiment samplingShares scalarMix scale
  scoreAttachments scoreBrackets scoreInterval sigmoid spanIndex spanParser spanningTree specify
  spelling summarise symbolRows table tagger tf train trainNetwork uniform weightedSum
  withBfloat16 withoutGradient wordsOf z
`.trim().split(/\s+/),
);

/** `lib/parts.ts`, through which all users' code is defined, names itself and `lib/mod.ts`. */
export function declareLibrary(...namespaces: object[]): void {
  modules.push(...namespaces);
}

export function libraryExports(): Record<string, unknown> {
  return Object.assign({}, ...modules);
}

/** An object's own entries, as they are hashed. */
export function entriesOf(value: object): [string, unknown][] {
  const entries = Object.entries(value);
  if (!modules.includes(value)) return entries;
  // A login node and its cluster's GPU must give a run one hash.
  return entries.filter(([name]) => HASHED_NAMES.has(name))
    .map(([name, entry]) => [name, name === "device" ? "cpu" : entry]);
}
