import { applicableChecks, describeBackend, errorsOf, TOLERANCE } from "../engine/checks.ts";
import { useNative } from "../engine/choice.ts";
import { device } from "../engine/tf.ts";
import { hardware } from "../runs/record.ts";
import { cards } from "../setup/cards.ts";
import { ensureJupyter } from "../setup/jupyter.ts";
import { ParselabError } from "../support/errors.ts";
import { cachePath } from "../support/paths.ts";
import { print } from "./output.ts";

async function kernelVersion(): Promise<string> {
  const { program } = await ensureJupyter();
  const { stdout } = await new Deno.Command(program("deno"), { args: ["--version"] }).output();
  return new TextDecoder().decode(stdout).split("\n")[0];
}

export async function doctor(): Promise<void> {
  await useNative();
  const { library, ops, trains } = describeBackend();
  const { processor, cores, memoryGB, card } = hardware(device);
  // Notebooks come with the environment for training.
  if (trains) print(`kernel    ${await kernelVersion()}`);
  print(`library   ${library}`);
  print(`device    ${device} (${processor}, ${cores} cores, ${memoryGB} GB)`);
  if (card) {
    const products = cards()[0].tf32 ? "TF32" : "single precision";
    print(`card      ${card.name}, ${card.memoryGB} GB, with products in ${products}`);
  }
  print(`ops       ${ops}`);
  print(`cache     ${cachePath()}`);
  print(`\nLargest error against the plain equation${trains ? ", gradients included" : ""}:`);
  const failed: string[] = [];
  for (const check of applicableChecks()) {
    const errors = Object.entries(errorsOf(check));
    const passed = errors.every(([, error]) => error < TOLERANCE);
    const shown = errors.map(([kind, error]) => `${kind} ${error.toExponential(0)}`);
    print(`  ${passed ? "ok  " : "FAIL"}  ${check.name.padEnd(26)}${shown.join("  ")}`);
    if (!passed) failed.push(check.name);
  }
  if (failed.length > 0) {
    throw new ParselabError(`wrong results on this device from: ${failed.join(", ")}`);
  }
}
