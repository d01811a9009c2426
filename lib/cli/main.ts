/** The command line. Each command loads only what it needs, so `score` never loads TensorFlow. */
import { Command } from "npm:commander@15.1.0";
import { exitOnError } from "../support/errors.ts";
import { VERSION } from "../support/version.ts";
import { refuseRepeats } from "./flags/common.ts";
import { addParse } from "./flags/parse.ts";
import { addNotebooks, addRun } from "./flags/run.ts";
import { addScore } from "./flags/score.ts";
import { addData, addSetup } from "./flags/setup.ts";
import { addTrain } from "./flags/train.ts";

const program = new Command("parselab")
  .description("Train, run and score constituency and dependency parsers.")
  .version(VERSION);
addScore(program);
addParse(program);
addTrain(program);
addData(program);
addRun(program);
addNotebooks(program);
addSetup(program);
refuseRepeats(program);

await exitOnError(() => program.parseAsync(Deno.args, { from: "user" }));
