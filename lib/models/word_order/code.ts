/** The word-ordering model as the registry loads it. */
import { bleuCounts, type Evaluation, scoresOf } from "../../evaluate/counts.ts";
import { Random } from "../../support/random.ts";
import type { PretrainedCode } from "../entry.ts";
import { orderInventory, uniformNats, type WordOrderModel, wordOrderModel } from "./model.ts";
import { BEAM, bestOrders } from "./ordering.ts";

export const code: PretrainedCode = {
  blueprint: wordOrderModel,
  inventory: orderInventory,
  endMarks: 0,
  report(loss, { model }, heldOut): Evaluation {
    const random = new Random("orders");
    const counts = {
      ...loss,
      uniform: heldOut.map((words) => Number(uniformNats({ words }).toFixed(3))),
      ...bleuCounts(heldOut, {
        ordered: heldOut.map((bag) => bestOrders(model as WordOrderModel, bag, BEAM)[0].words),
        shuffled: heldOut.map((bag) => random.shuffled(bag)),
      }),
    };
    return {
      rule: `held-out sentences; loss is the mean of both directions, BLEU by a beam of ${BEAM}`,
      scores: scoresOf(counts, "loss", "uniformLoss", "bleu", "randomBleu"),
      counts,
    };
  },
};
