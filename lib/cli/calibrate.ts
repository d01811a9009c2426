import { join } from "node:path";
import { readCard } from "../network/folder.ts";
import { SHIPPED } from "../network/shipped.ts";
import { isPassedOn, modelFolder } from "../parsing/locate.ts";
import { checkDestination, checkWritable, deliver } from "../runs/destination.ts";
import { readRecord } from "../runs/record.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { exists } from "../support/files.ts";
import { userPath } from "../support/paths.ts";
import { calibrate } from "../train/calibrate.ts";
import { print } from "./output.ts";

type Flags =
  & Partial<Record<"corpus" | "conventions" | "language" | "out", string>>
  & Partial<Record<"dev" | "test", string[]>>
  & { json?: boolean };

/** A copy in `out`; or else the model itself, if it is the user's own folder. */
async function writableFolder(model: string, source: string, out?: string): Promise<string> {
  if (out === undefined) {
    if (!SHIPPED.includes(model) && !isPassedOn(model)) return source;
    throw new ParselabError("that model is read-only; give --out FOLDER for a calibrated copy");
  }
  const folder = userPath(out);
  const path = join(source, "record.json");
  await checkWritable(folder);
  await checkDestination(folder, source);
  const record = exists(path) ? await readRecord(path) : undefined;
  await deliver({ folder: source, record }, folder, {});
  return folder;
}

export async function calibrateCommand(model: string, flags: Flags): Promise<void> {
  const dev = flags.dev?.map(userPath);
  const test = flags.test?.map(userPath);
  const corpus = flags.corpus ?? (dev && { dev, test, conventions: flags.conventions });
  if (!corpus) throw new ParselabError("give --corpus ID, or --dev PATH");
  const source = await modelFolder(model);
  if (flags.language !== undefined && !(await readCard(source)).languages) {
    throw new ParselabError(`--language picks one of a joint model's, and ${model} is not joint`);
  }
  const folder = await writableFolder(model, source, flags.out);
  const calibration = await calibrate(folder, corpus, flags.language, notify);
  const errors = (["dev", "test"] as const)
    .flatMap((split) =>
      calibration[split] ? `${calibration[split].error.toFixed(3)} on ${split}` : []
    );
  const fitted = `temperature ${calibration.temperature}, softening ${calibration.softening}`;
  print(
    flags.json
      ? JSON.stringify(calibration)
      : `${fitted}; expected calibration error ${errors.join(", ")}`,
  );
}
