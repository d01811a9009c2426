/** The tables and figures of `06_across_papers`. */
import { kit } from "../../mod.ts";

export { rows, scores } from "../figures.ts";

export function crossedModels(): Promise<kit.Drawing> {
  return kit.drawLayers([
    [["word ordering", "the same frozen model, which gives each word a vector"]],
    [["joined to characters", "nothing else is pre-trained"], ["joined to BERT", "frozen too"]],
    [["span parser", "phrases, scored by F1"], ["graph parser", "arcs, scored by LAS"]],
  ]);
}
