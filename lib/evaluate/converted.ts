export { convertGold, convertPredictions } from "./brackets.ts";
