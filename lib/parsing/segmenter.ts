export { learnedSplitter } from "../models/segmenter/splitter.ts";
