import { pretrain, type PretrainOptions } from "../api.ts";
import { print } from "./output.ts";
import { describeRun, setting } from "./train.ts";

type Flags = Omit<PretrainOptions, "text" | "set"> & { set?: string[]; json?: boolean };

export async function pretrainCommand(
  task: "language-model",
  text: string[],
  flags: Flags,
): Promise<void> {
  const set = Object.fromEntries((flags.set ?? []).map(setting));
  const trained = await pretrain(task, { ...flags, text, set });
  const summary = describeRun(trained), { scores: { loss, perplexity }, rule } = trained.record.dev;
  print(
    flags.json
      ? summary
      : `loss ${loss.toFixed(3)} nats a word, perplexity ${perplexity.toFixed(1)} (${rule})`,
  );
}
