import { modelFolder } from "../parsing/locate.ts";
import { packModel } from "../parsing/shared_model.ts";
import { notify } from "../support/errors.ts";
import { userPath } from "../support/paths.ts";

export async function packCommand(model: string, archive: string): Promise<void> {
  const path = userPath(archive);
  await packModel(await modelFolder(model), path);
  notify(`The model is in ${path}`);
}
