/**
 * Layers, decoders and the training loop, for people who build their own models. As with
 * `lib/mod.ts`, what the manual shows of it keeps working in later releases. Importing this file
 * loads TensorFlow.
 *
 * @module
 */
// The types of a tensor's methods, such as `a.add(b)`, whose code is loaded on demand.
import type {} from "npm:@tensorflow/tfjs@4.22.0";
import * as mod from "./mod.ts";
import * as parts from "./parts.ts";
import { declareLibrary } from "./runs/library.ts";

export { device, tf } from "./engine/tf.ts";
export { differentiable, withoutGradient } from "./engine/gradient.ts";
export * from "./engine/ops.ts";
export { constant, normal, type Parameter, Parameters, uniform } from "./engine/parameters.ts";
export * from "./nn/layers.ts";
export { Layout } from "./nn/layout.ts";
export { biLstm } from "./nn/bilstm.ts";
export { factoredEncoder } from "./nn/factored_attention.ts";
export * from "./network/representation.ts";
export { spelling } from "./treebank/spelling.ts";
export { defineWords } from "./words/kinds.ts";
export { defineLoss } from "./train/losses.ts";
export { distinct, numbering } from "./support/vocabulary.ts";
export { SpanParser, spanParser } from "./models/span/parser.ts";
export { GraphParser, graphParser } from "./models/graph/parser.ts";
export { arcMatrices, labelScores } from "./models/graph/scores.ts";
export { arcMargin, headSoftmax, labelMargin } from "./models/graph/losses.ts";
export { collapse } from "./models/span/chains.ts";
export { tagger } from "./models/tagger/tagger.ts";
export { cky, spanIndex } from "./decode/cky.ts";
export { eisner } from "./decode/eisner.ts";
export { spanningTree } from "./decode/spanning_tree.ts";
export type { Architecture, BatchFacts, Example, Model } from "./network/model.ts";
export { Network } from "./models/network.ts";
export { openParserNetwork } from "./parsing/network.ts";
export { openOrderingNetwork } from "./parsing/word_orderer.ts";
export type { WordOrderModel } from "./models/word_order/model.ts";
export { predictWith } from "./network/predict.ts";
export type { Sentence } from "./treebank/sentence.ts";
export { trainNetwork } from "./train/loop.ts";
export { specify } from "./runs/specify.ts";
export { Random } from "./support/random.ts";
export { z } from "./support/schema.ts";

declareLibrary(parts, mod);
