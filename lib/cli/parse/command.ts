/** `parse`: files in, a result for each sentence out. */
import { inLanguage } from "../../parsing/model.ts";
import { openModel } from "../../parsing/named.ts";
import { splitterOf } from "../../parsing/splitter.ts";
import { ParselabError } from "../../support/errors.ts";
import { sourceName, streamItems } from "../../support/lines.ts";
import { withoutAnnotation } from "../../treebank/annotation.ts";
import {
  holdsRecords,
  type InputFormat,
  namedFormat,
  openSource,
  type Source,
} from "../../treebank/formats.ts";
import { checkWords } from "../../treebank/sentence.ts";
import { write } from "../output.ts";
import { copiedNote, filledColumns } from "./copied.ts";
import { type InputFile, inputFiles } from "./files.ts";
import type { Flags, Item } from "./item.ts";
import { Lots } from "./lots.ts";
import { checkAgainstInput, checkAgainstModel } from "./misfits.ts";
import { Progress } from "./progress.ts";
import { readerOf, type Reading } from "./readers.ts";

/** Small files share a lot, until it has this many sentences. */
const WORTH_A_LOT = 256;

/** Opens each file once, when it is first asked for: a pipe cannot be looked into twice. */
function opener(flags: Flags): (file: InputFile) => Promise<Source> {
  const sources = new Map<InputFile, Promise<Source>>();
  return (file) => {
    if (!sources.has(file)) {
      sources.set(file, openSource(file.path, flags, file.size !== undefined));
    }
    return sources.get(file)!;
  };
}

/** The formats of the files that open. The others are refused in their turn. */
async function* formatsOf(
  files: readonly InputFile[],
  open: (file: InputFile) => Promise<Source>,
): AsyncGenerator<InputFormat> {
  for (const file of files) yield* await open(file).then(({ format }) => [format], () => []);
}

/** A file's sentences as they arrive, and then the fault that ends it early, if one does. */
async function* itemsOf(
  path: string,
  source: Promise<Source>,
  reading: Reading,
  progress: Progress,
): AsyncGenerator<Item[] | ParselabError> {
  try {
    const { format, bytes } = await source;
    const reader = await readerOf(format, reading, sourceName(path));
    yield* streamItems(path, reader, progress.watch(bytes));
  } catch (error) {
    if (!(error instanceof ParselabError)) throw error;
    yield error;
  }
}

function faultOf({ fault, words }: Item, number: number): string | undefined {
  try {
    checkWords(words, `sentence ${number}`);
    return fault;
  } catch (error) {
    if (!(error instanceof ParselabError)) throw error;
    return error.message;
  }
}

/** Takes each file's sentences to the parser, and keeps count of what it refuses. */
class Job {
  /** The columns in which CoNLL-U input has had a value. */
  readonly filled = new Set<string>();
  sentences = 0;
  refused = 0;
  brokenFiles = 0;

  constructor(
    private readonly reading: Reading,
    private readonly lots: Lots,
    private readonly progress: Progress,
  ) {}

  async read(file: InputFile, source: Promise<Source>): Promise<void> {
    let previous: Item | undefined;
    for await (const items of itemsOf(file.path, source, this.reading, this.progress)) {
      if (items instanceof ParselabError) return this.refuseFile(items);
      for (const item of items) {
        this.#add(item, file, !previous || previous.fields !== item.fields);
        previous = item;
      }
      // Whoever writes to a pipe may be waiting for the answer.
      if (file.size === undefined || this.lots.waiting >= WORTH_A_LOT) this.lots.flush();
    }
    if (!previous) this.progress.tell(`${sourceName(file.path)} holds no sentence.`);
  }

  refuseFile({ message }: ParselabError): void {
    this.#refuse(message);
    this.brokenFiles += 1;
  }

  /** @param first whether it is the first sentence of its file or record */
  #add(item: Item, { path, name }: InputFile, first: boolean): void {
    this.sentences += 1;
    const fault = faultOf(item, this.sentences);
    if (fault) {
      this.#refuse(`${sourceName(path)}:${item.line}: ${fault}`, " (--keep-going goes on past it)");
      this.refused += 1;
    }
    const tree = item.tree && this.reading.predictAll ? withoutAnnotation(item.tree) : item.tree;
    for (const column of tree ? filledColumns(tree) : []) this.filled.add(column);
    const document = item.fields ? `${name ?? "line"}:${item.line}` : name;
    const opens = first ? document : undefined;
    this.lots.add({ ...item, tree, fault, opens, number: this.sentences, file: name });
  }

  #refuse(message: string, hint = ""): void {
    if (this.reading.keepGoing) return this.progress.tell(`Refused: ${message}`);
    this.lots.flush(); // The sentences before it are still parsed.
    throw new ParselabError(message + hint);
  }
}

/** @param output takes the results, in place of standard output */
export async function parse(
  name: string,
  paths: readonly string[],
  flags: Flags,
  output: (text: string) => void = write,
): Promise<void> {
  const found = inputFiles(paths.length > 0 ? paths : ["-"]);
  const unreadable = found.filter((file) => file instanceof ParselabError);
  if (unreadable.length > 0 && !flags.keepGoing) throw unreadable[0];
  const files = found.filter((file): file is InputFile => !(file instanceof ParselabError));
  using opened = await openModel(name);
  const model = inLanguage(opened, flags.language);
  using progress = new Progress(files);
  const common = { ...flags, task: model.task, note: (text: string) => progress.tellOnce(text) };
  // Brackets have no place for a confidence, or for a record's fields.
  const records = flags.field !== undefined || flags.carry !== undefined ||
    files.some(({ path }) => holdsRecords(namedFormat(path, flags)));
  const needsJson = model.task === "constituency" && !flags.pretty && (flags.confidence || records);
  const writing = { ...common, json: flags.json || needsJson };
  checkAgainstModel(writing, name);
  const lots = new Lots(model, writing, progress, output);
  const open = opener(flags);
  await checkAgainstInput(flags, formatsOf(files, open));
  const job = new Job(
    { ...common, splitter: () => splitterOf(model, flags.language) },
    lots,
    progress,
  );
  for (const fault of unreadable) job.refuseFile(fault);
  for (const file of files) await job.read(file, open(file));
  lots.flush();

  const copied = model.task === "dependency" && copiedNote(job.filled, model, flags);
  if (copied) progress.tell(copied);
  const failures = [
    ...job.refused > 0 ? [`${job.refused} of ${job.sentences} sentence(s) refused`] : [],
    ...job.brokenFiles > 0 ? [`${job.brokenFiles} file(s) not read to the end`] : [],
  ];
  if (failures.length > 0) throw new ParselabError(failures.join(", and "));
}
