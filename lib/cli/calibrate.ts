import { readCard } from "../network/folder.ts";
import { SHIPPED } from "../network/shipped.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { userPath } from "../support/paths.ts";
import { calibrate } from "../train/calibrate.ts";
import { print } from "./output.ts";

type Flags =
  & Partial<Record<"corpus" | "conventions" | "language", string>>
  & Partial<Record<"dev" | "test", string[]>>
  & { json?: boolean };

export async function calibrateCommand(model: string, flags: Flags): Promise<void> {
  if (SHIPPED.includes(model)) {
    throw new ParselabError(`${model} is read-only; copy its folder from results/models first`);
  }
  const dev = flags.dev?.map(userPath);
  const test = flags.test?.map(userPath);
  const corpus = flags.corpus ?? (dev && { dev, test, conventions: flags.conventions });
  if (!corpus) throw new ParselabError("give --corpus ID, or --dev PATH");
  if (flags.language !== undefined && !(await readCard(userPath(model))).languages) {
    throw new ParselabError(`--language picks one of a joint model's, and ${model} is not joint`);
  }
  const calibration = await calibrate(userPath(model), corpus, flags.language, notify);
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
