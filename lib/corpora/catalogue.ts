/** The catalogue in `data/corpora.json`: where each corpus comes from, and how it is split. */
import { ParselabError } from "../support/errors.ts";
import { packagePath } from "../support/paths.ts";
import { count, validate, z } from "../support/schema.ts";

export const SPLITS = ["train", "dev", "test"] as const;
export type Split = typeof SPLITS[number];
export const TASKS = ["constituency", "dependency"] as const;
export type Task = typeof TASKS[number];

const names = z.array(z.string());

const Entry = z.strictObject({
  task: z.enum(TASKS),
  language: z.string(),
  description: z.string(),
  /** The GitHub repository. A corpus that ships in `data/sample` has none. */
  source: z.string().optional(),
  commit: z.string().optional(),
  /** SHA-256 over the sorted paths and contents of the files. */
  digest: z.string(),
  licence: z.string(),
  commercialUse: z.boolean(),
  credit: z.string(),
  scoring: z.enum(["collins", "spmrl"]).optional(),
  /** The folder, in the repository, of the files that `files` and `rotation` name. */
  folder: z.string(),
  files: z.strictObject({ train: names, dev: names, test: names }).optional(),
  /** For one unsplit file: runs of `run` trees go to the splits of `cycle` in turn. */
  rotation: z.strictObject({ file: z.string(), run: count, cycle: z.array(z.enum(SPLITS)) })
    .optional(),
  /** For each file, the first and last lines of its records with broken bracketing. */
  brokenLines: z.record(z.string(), z.array(z.tuple([count, count]))).optional(),
  /** Leave out training sentences of six words or more that are also in dev or test. */
  removeOverlap: z.boolean().optional(),
  sentences: z.record(z.enum(SPLITS), count),
});
export type CorpusEntry = z.infer<typeof Entry> & { readonly id: string };

let entries: CorpusEntry[] | undefined;

export function catalogue(): readonly CorpusEntry[] {
  const path = packagePath("data", "corpora.json");
  return entries ??= Object
    .entries(validate(z.record(z.string(), Entry), JSON.parse(Deno.readTextFileSync(path)), path))
    .map(([id, entry]) => ({ id, ...entry }));
}

export function catalogueEntry(id: string): CorpusEntry {
  const entry = catalogue().find((entry) => entry.id === id);
  if (entry) return entry;
  const known = catalogue().map((entry) => entry.id).join(", ");
  throw new ParselabError(`no corpus is called "${id}"; the catalogue has ${known}`);
}

/** The repository paths of the files that are read, sorted. */
export function pathsOf({ folder, files, rotation }: CorpusEntry): string[] {
  const names = rotation ? [rotation.file] : Object.values(files ?? {}).flat();
  return names.map((name) => folder + name).sort();
}
