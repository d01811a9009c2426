/** The pre-training text, which only training needs; see docs/data.md. Its digests stand in for it. */
import { join } from "node:path";
import type { PinnedText } from "../runs/planting.ts";
import { folderSetting } from "../support/paths.ts";

/** Each is a random tenth. */
export const SHARDS: readonly PinnedText[] = [
  "4487d99301c1484b0d774196a4ad3478f3e9f0c0200a173cece5e1ebd9860426",
  "390ed8243000ddb82e650f19a47165257801855f5d99a30f67f8152047e54472",
  "0d3025636dc3d14bd17e0a3f927cc029008ee8512998c773f8cb8c5b678d8445",
  "1eef5ca91f6073684fbd349581b22e4bf38dcf3f41c68e73239756aa0f950147",
  "9d94d3c9702ee9c7bd7d98f6c751995606551444a36ba923c48578b33a51a716",
  "26f7786b5f1176bebfbad31089babbae7e5045156ea700d9b6cd7bd0ef36cc39",
  "d5ea238ed4e759ba7aa46aaef196f8bd46a23fe2edead319d7b12ffdfbe501db",
  "14edca04242e0242eedc71c45788ac0aaa4aa90217a53e52240ed31c2f48ecc3",
  "ed1fd617f71ac6a0c878081f35140ca2a5ccb9cba63f98010129163d4eb8790f",
  "db26af2f79b25b9e5fe29752877cf24e4835104af5a58995a710ae06e901b576",
].map((sha256, i) => ({ path: `en-text/train-0${i}.txt.gz`, sha256 }));

export const HELD_OUT: PinnedText = {
  path: "en-text/valid.txt.gz",
  sha256: "4991e5029a1e694dacc03449571d04e73903e68447063867bc4d95f23b1f63cb",
};

export function mirrored({ path }: PinnedText): string {
  return join(folderSetting("PARSELAB_MIRROR") ?? "", path);
}
