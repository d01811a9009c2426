/** `parse`: files in, a result for each sentence out. */
import { inLanguage } from "../../parsing/model.ts";
import { openModel } from "../../parsing/named.ts";
import { ParselabError } from "../../support/errors.ts";
import { holdsRecords, namedFormat } from "../../treebank/formats.ts";
import { write } from "../output.ts";
import { fieldNames, formatsOf, type InputFile, inputFiles, Progress } from "./files.ts";
import { Job } from "./job.ts";
import { checkAgainstInput, checkAgainstModel, type Flags, settingsOf } from "./settings.ts";
import { writerOf } from "./writers.ts";

/** @param output takes the results, in place of standard output */
export async function parse(
  name: string,
  paths: readonly string[],
  flags: Flags,
  output: (text: string) => void = write,
): Promise<void> {
  const found = inputFiles(paths.length > 0 ? paths : ["-"], flags);
  const unreadable = found.filter((file) => file instanceof ParselabError);
  if (unreadable.length > 0 && !flags.keepGoing) throw unreadable[0];
  const files = found.filter((file): file is InputFile => !(file instanceof ParselabError));
  using opened = await openModel(name);
  const model = inLanguage(opened, flags.language);
  using progress = new Progress(files);
  const records = flags.field !== undefined || flags.carry !== undefined ||
    files.some(({ path }) => holdsRecords(namedFormat(path, flags)));
  const settings = settingsOf(flags, model.task, (text) => progress.tellOnce(text), records);
  checkAgainstModel(settings, name);
  const writer = await writerOf(settings, () => fieldNames(files, flags));
  const job = new Job(model, settings, progress, writer, output);
  await checkAgainstInput(flags, formatsOf(files));
  for (const fault of unreadable) job.refuseFile(fault);
  for (const file of files) await job.read(file);
  job.end();
}
