/** The files that `parse` is to read. */
import { basename, join, relative } from "node:path";
import { notify, ParselabError } from "../../support/errors.ts";
import { filesAt, type Found } from "../../support/folders.ts";
import { inputPath, isOutput, refuseOutput } from "../output.ts";

export interface InputFile {
  /** Absolute, or `-`. */
  readonly path: string;
  /** As the user would write it, where the arguments may stand for several files. */
  readonly name?: string;
  /** In bytes. A pipe has none. */
  readonly size?: number;
}

/** Papers about the texts beside them, editors' copies and locks, and Windows' own files. */
const NOT_INPUT =
  /^(readme|licen[cs]e|copying|changelog)(\.\w+)?$|\.(bak|orig)$|[~#]$|^~\$|^(thumbs\.db|desktop\.ini)$/i;

/** Whether something in a folder is to be parsed, or else refused if it cannot be read. */
function isInput({ path, info }: Found): boolean {
  if (NOT_INPUT.test(basename(path))) return false;
  return info instanceof ParselabError || (info.isFile && !isOutput(path));
}

function inputOf({ path, info }: Found, name?: string): InputFile | ParselabError {
  if (info instanceof ParselabError) return info;
  return { path, name, size: info.isFile ? info.size : undefined };
}

/** Each argument's files, in order. One that cannot be read is a fault in its place. */
export function inputFiles(names: readonly string[]): (InputFile | ParselabError)[] {
  if (names.filter((name) => name === "-").length > 1) {
    throw new ParselabError("standard input can be read only once");
  }
  return names.flatMap((name) => {
    const root = inputPath(name);
    refuseOutput(root);
    const shown = names.length > 1 ? name : undefined;
    if (root === "-") return [{ path: root, name: shown }];
    const all = filesAt(root);
    if (all[0]?.path === root) return [inputOf(all[0], shown)];
    const files = all.flatMap((found) => {
      const own = join(name, relative(root, found.path));
      if (isInput(found)) return [inputOf(found, own)];
      notify(`Left out ${own}.`);
      return [];
    });
    if (files.length === 0) throw new ParselabError(`${name}: the folder holds no file to parse`);
    return files;
  });
}
