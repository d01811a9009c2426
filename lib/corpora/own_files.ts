/** Finds the treebank files among those that a user names, looking through folders. */
import { Buffer } from "node:buffer";
import { basename } from "node:path";
import { ParselabError } from "../support/errors.ts";
import { fileError } from "../support/files.ts";
import { filesAt, type Found } from "../support/folders.ts";
import { openBytes } from "../support/lines.ts";
import { recogniseTrees, type TreeFormat } from "../treebank/recognise.ts";
import type { Task } from "./catalogue.ts";

const FORMAT_OF: Record<Task, TreeFormat> = { constituency: "brackets", dependency: "conll" };

/** Names that promise a format. Such a file is read even if it is broken, so that it is refused. */
const NAMED: Record<TreeFormat, RegExp> = {
  brackets: /\.(mrg|psd|ptb|trees?|gld)(\.gz)?$/i,
  conll: /\.(conll\w*|cupt)(\.gz)?$/i,
};
/** Papers about a treebank, which may quote its trees, and editors' copies of its files. */
const NEVER = /^(readme|licen[cs]e|copying|changelog)\b|\.(md|bak|orig)$|[~#]$/i;

const HEAD_BYTES = 2 ** 16;

async function firstLines(path: string): Promise<string[]> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of openBytes(path)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size >= HEAD_BYTES) break;
  }
  // Trees in another encoding are to be refused by their reader, and not passed over here.
  const text = Buffer.concat(chunks).toString().replace(/[\0\ufeff\ufffd]/g, "");
  return text.split(/\r\n|\n|\r/);
}

async function formatOf({ path, info }: Found): Promise<TreeFormat | undefined> {
  const name = basename(path);
  if (info instanceof ParselabError && !NEVER.test(name)) throw info;
  if (NAMED.brackets.test(name)) return "brackets";
  if (NAMED.conll.test(name)) return "conll";
  if (NEVER.test(name)) return undefined;
  try {
    return recogniseTrees(await firstLines(path));
  } catch (error) {
    throw fileError(path, error);
  }
}

/**
 * The files that a split's paths stand for, in the order in which they are read. A path that is no
 * folder is taken as it is, and is not opened, so it may be a pipe. A folder gives the files under
 * it that hold trees for the task, and `onSkipped` hears of the rest.
 */
export async function treebankFiles(
  paths: string | readonly string[],
  task: Task,
  onSkipped: (path: string) => void = () => {},
): Promise<string[]> {
  const files: string[] = [];
  for (const path of [paths].flat()) {
    const all = filesAt(path);
    if (all[0]?.path === path) {
      files.push(path);
      continue;
    }
    for (const found of all) {
      if (await formatOf(found) === FORMAT_OF[task]) files.push(found.path);
      else onSkipped(found.path);
    }
  }
  return files;
}
