export { judgeEffects } from "./estimate.ts";
