/** The files that `parse` is to read, and how far it has come in them. */
import { basename, join, relative } from "node:path";
import { notify, ParselabError } from "../../support/errors.ts";
import { filesAt, type Found } from "../../support/folders.ts";
import { streamItems } from "../../support/lines.ts";
import { statusLine } from "../../support/status.ts";
import { type InputFormat, openSource, recordReader, type Source } from "../../treebank/formats.ts";
import { fieldIndex } from "../../treebank/records.ts";
import { inputPath, isOutput, refuseOutput } from "../output.ts";
import type { Flags } from "./settings.ts";

export interface InputFile {
  /** Absolute, or `-`. */
  readonly path: string;
  /** As the user would write it. */
  readonly name: string;
  /** Whether the arguments may stand for several files. */
  readonly oneOfMany: boolean;
  /** In bytes. A pipe has none. */
  readonly size?: number;
  /** Every call gives the same, since a pipe cannot be looked into twice. */
  open(): Promise<Source>;
}

/** Papers about the texts beside them, editors' copies and locks, and Windows' own files. */
const NOT_INPUT =
  /^(readme|licen[cs]e|copying|changelog)(\.\w+)?$|\.(bak|orig)$|[~#]$|^~\$|^(thumbs\.db|desktop\.ini)$/i;

/** Whether something in a folder is to be parsed, or else refused if it cannot be read. */
function isInput({ path, info }: Found): boolean {
  if (NOT_INPUT.test(basename(path))) return false;
  return info instanceof ParselabError || (info.isFile && !isOutput(path));
}

/** Each argument's files, in order. One that cannot be read is a fault in its place. */
export function inputFiles(names: readonly string[], flags: Flags): (InputFile | ParselabError)[] {
  if (names.filter((name) => name === "-").length > 1) {
    throw new ParselabError("standard input can be read only once");
  }
  const inputAt = (path: string, name: string, oneOfMany: boolean, size?: number): InputFile => {
    let source: Promise<Source> | undefined;
    const open = (): Promise<Source> => {
      source ??= openSource(path, flags, size !== undefined);
      return source;
    };
    return { path, name, oneOfMany, size, open };
  };
  const inputOf = (
    { path, info }: Found,
    name: string,
    oneOfMany: boolean,
  ): InputFile | ParselabError =>
    info instanceof ParselabError
      ? info
      : inputAt(path, name, oneOfMany, info.isFile ? info.size : undefined);
  return names.flatMap((name) => {
    const root = inputPath(name);
    refuseOutput(root);
    if (root === "-") return [inputAt(root, name, names.length > 1)];
    const all = filesAt(root);
    if (all[0]?.path === root) return [inputOf(all[0], name, names.length > 1)];
    const files = all.flatMap((found) => {
      const own = join(name, relative(root, found.path));
      if (isInput(found)) return [inputOf(found, own, true)];
      notify(`Left out ${own}.`);
      return [];
    });
    if (files.length === 0) throw new ParselabError(`${name}: the folder holds no file to parse`);
    return files;
  });
}

/** The formats of the files that open. The others are refused in their turn. */
export async function* formatsOf(files: readonly InputFile[]): AsyncGenerator<InputFormat> {
  for (const { open } of files) yield* await open().then(({ format }) => [format], () => []);
}

/** The fields that are carried from the records of the files. A pipe's cannot be read ahead. */
export async function fieldNames(files: readonly InputFile[], flags: Flags): Promise<string[]> {
  const found = new Set<string>();
  for (const { path, open } of files.filter(({ size }) => size !== undefined)) {
    try {
      const { format } = await open();
      // One table's first row shows them all.
      if (format !== "jsonl" && (format !== "csv" || files.length === 1)) continue;
      for await (const records of streamItems(path, await recordReader(format, flags))) {
        for (const { fields } of records) fields.forEach((_, name) => found.add(name));
      }
    } catch (error) {
      if (!(error instanceof ParselabError)) throw error; // It is refused in its turn.
    }
  }
  const names = [...found];
  return flags.carry?.flatMap((name) => names[fieldIndex(names, name)] ?? []) ?? names;
}

/** How far a long job has come, on standard error. */
export class Progress implements Disposable {
  readonly #status = statusLine();
  readonly #told = new Set<string>();
  readonly #files: number;
  /** The bytes of all input, or NaN where a pipe or a gzipped file hides them. */
  readonly #total: number = 0;
  #opened = 0;
  #read = 0;

  constructor(files: readonly InputFile[]) {
    this.#files = files.length;
    for (const { path, size = NaN } of files) this.#total += /\.gz$/i.test(path) ? NaN : size;
  }

  /** Passes on the next file's bytes, and counts those that have been dealt with. */
  async *watch(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    this.#opened += 1;
    for await (const chunk of bytes) {
      yield chunk;
      this.#read += chunk.length;
    }
  }

  show(sentences: number): void {
    const share = this.#read / this.#total;
    const parts = [
      `Parsed ${sentences} sentences`,
      ...this.#files > 1 ? [`file ${this.#opened} of ${this.#files}`] : [],
      ...share <= 1 ? [`${Math.floor(100 * share)}% of the input`] : [],
    ];
    this.#status.show(parts.join(", "));
  }

  /** Makes way for results, where they go to the same terminal. */
  makeWay(): void {
    if (Deno.stdout.isTerminal()) this.#status.clear();
  }

  tell(message: string): void {
    this.#status.clear();
    notify(message);
  }

  tellOnce(message: string): void {
    if (!this.#told.has(message)) this.tell(message);
    this.#told.add(message);
  }

  [Symbol.dispose](): void {
    this.#status[Symbol.dispose]();
  }
}
