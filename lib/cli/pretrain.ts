import { pretrain } from "../api.ts";
import type { PretrainOptions } from "../launch/train_model.ts";
import { print } from "./output.ts";
import { describeRun, settings } from "./train.ts";

type Flags = Omit<PretrainOptions, "text" | "set"> & { set?: string[]; json?: boolean };

export async function pretrainCommand(
  task: "language-model" | "word-order",
  text: string[],
  { json, ...flags }: Flags,
): Promise<void> {
  const set = settings(flags.set);
  const trained = await pretrain(task, { ...flags, text, set });
  const summary = describeRun(trained);
  const { scores, rule } = trained.record.dev;
  const [loss, uniform] = [scores.loss, scores.uniformLoss].map((x) => x?.toFixed(3));
  const rest = task === "language-model"
    ? `perplexity ${scores.perplexity.toFixed(1)}`
    : `against ${uniform} for a uniform choice; BLEU ${scores.bleu.toFixed(1)}, ` +
      `against ${scores.randomBleu.toFixed(1)} for a random order`;
  print(json ? JSON.stringify(summary) : `loss ${loss} nats a word, ${rest} (${rule})`);
}
