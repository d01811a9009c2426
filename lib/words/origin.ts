/** Which weights on the hub a model started from. A run's hash has only the name that it was given. */
import { cachedHubFile } from "../corpora/hub.ts";
import type { Description, WordsSpec } from "../network/description.ts";
import { notify } from "../support/errors.ts";
import { fileDigest } from "../support/files.ts";
import { z } from "../support/schema.ts";

export const WEIGHT_FILE = "model.safetensors";

export const HubOrigin = z.object({
  /** As the spec gives it: `NAME` or `NAME@REVISION`. */
  hub: z.string(),
  /** Absent where the server named none. */
  commit: z.string().optional(),
  /** The SHA-256 of the weight file. */
  weights: z.string(),
});
export type HubOrigin = z.infer<typeof HubOrigin>;

export const isEncoder = ({ kind }: WordsSpec): boolean => kind === "bert";

/** The origins of a network's encoders, or nothing if none came from the hub. */
export function hubOrigins({ words, vocabularies }: Description): HubOrigin[] | undefined {
  const states = vocabularies.filter((_, i) => isEncoder(words[i])) as { origin?: HubOrigin }[];
  const origins = states.flatMap(({ origin }) => origin ?? []);
  return origins.length > 0 ? origins : undefined;
}

/** Says so if a run's encoder now stands for other weights in this cache. It makes no request. */
export async function noteMovedEncoders(
  { hash, encoders = [] }: { hash: string; encoders?: readonly HubOrigin[] },
): Promise<void> {
  for (const { hub, commit, weights } of encoders) {
    const now = cachedHubFile(hub, WEIGHT_FILE);
    if (!now || (commit && now.commit === commit)) continue;
    if (await fileDigest(now.path) === weights) continue;
    const advice = now.commit ? ` To train on those, name ${now.name}@${now.commit}.` : "";
    notify(`Run ${hash} started from other weights than those now cached for ${hub}.${advice}`);
  }
}
