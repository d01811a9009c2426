/**
 * The catalogue: `data/corpora.json` says where each open corpus comes from and how it is split,
 * and `data/licensed.json` how to find a licensed one in a folder that its user has linked.
 */
import OPEN from "../../data/corpora.json" with { type: "json" };
import LICENSED from "../../data/licensed.json" with { type: "json" };
import { PUNCTUATION_RULES } from "../evaluate/attachments.ts";
import { ParselabError } from "../support/errors.ts";
import { exists } from "../support/files.ts";
import { homePath } from "../support/paths.ts";
import { count, parseVersioned, validate, z } from "../support/schema.ts";
import { Conventions } from "../treebank/conventions.ts";
import { type Cut, udMany } from "./ud_many.ts";

export const SPLITS = ["train", "dev", "test"] as const;
export type Split = typeof SPLITS[number];
export const TASKS = ["constituency", "dependency"] as const;
export type Task = typeof TASKS[number];

const names = z.array(z.string());
const Files = z.strictObject({ train: names, dev: names, test: names });
const Sizes = z.record(z.enum(SPLITS), z.int().nonnegative());
const SomeSizes = z.partialRecord(z.enum(SPLITS), count);

const Common = z.strictObject({
  task: z.enum(TASKS),
  language: z.string(),
  /** The language's, in BCP 47. */
  code: z.string(),
  /** Its branch of a language family, and an annotation scheme that it shares with others. */
  family: z.string().optional(),
  scheme: z.string().optional(),
  /** How its English is split, where that is not as UD does it. */
  tokens: z.literal("penn").optional(),
  description: z.string(),
  licence: z.string(),
  commercialUse: z.boolean(),
  credit: z.string(),
  scoring: z.enum(["collins", "spmrl"]).optional(),
  /** A dependency treebank's scoring, where it is not UD's. */
  attachments: z.strictObject({ punctuation: z.enum(PUNCTUATION_RULES), subtypes: z.boolean() })
    .optional(),
  /** Brackets by default. `ctb` is brackets between lines of markup, in GB 2312 or UTF-8. */
  notation: z.enum(["ancora", "sinica", "ctb"]).optional(),
  conventions: Conventions.optional(),
  /** Longer sentences are left out. */
  longest: SomeSizes.optional(),
});

const Open = Common.extend({
  /** The GitHub repository. A corpus that ships in `data/sample` has none. */
  source: z.string().optional(),
  commit: z.string().optional(),
  /** File by file, unless `archive`: the whole repository, in one request. Some are gigabytes. */
  route: z.enum(["files", "archive"]).optional(),
  /** SHA-256 over the sorted paths and contents of the files. */
  digest: z.string(),
  /** The folder, in the repository, of the files that are named below. */
  folder: z.string(),
  files: Files.optional(),
  /** For one unsplit file, or zip's `member`: runs of `run` trees go to `cycle`'s splits in turn. */
  rotation: z.strictObject({
    file: z.string(),
    member: z.string().optional(),
    run: count,
    cycle: z.array(z.enum(SPLITS)),
  }).optional(),
  /** Of each of these files the first eight tenths are train, the next dev, and the last test. */
  tenths: names.optional(),
  /** For each file, the first and last lines of its records with broken bracketing. */
  brokenLines: z.record(z.string(), z.array(z.tuple([count, count]))).optional(),
  /** Leave out training sentences of six words or more that are also in dev or test. */
  removeOverlap: z.boolean().optional(),
  /** For a corpus with a test file for each domain: their names, in the order of the files. */
  domains: names.optional(),
  /** For each of other people's parsers, its trees for the test files, in the same order. */
  peers: z.record(z.string(), names).optional(),
  /** The corpora that this one is made of, in order. It has no files of its own. */
  parts: names.optional(),
  /** Last of all, its trees are brought closer to the Penn Treebank's guidelines. */
  pennStyle: z.boolean().optional(),
  sentences: Sizes,
});
export type CorpusEntry = z.infer<typeof Open> & {
  readonly id: string;
  readonly linked?: string;
  /** Its files are made from its makers' by this rule. */
  readonly cut?: Cut;
  /** Files that only the commit pins. `sentences` gives a lower bound for their split. */
  readonly undigested?: readonly string[];
  /** A corpus whose archive in a mirror holds this one's files too. */
  readonly within?: string;
};

const Licensed = Common.extend({
  /** `name` is a pattern for file names. Its group is among a split's words or ranges of numbers. */
  layout: Files.extend({ name: z.string(), example: z.string() }),
  published: SomeSizes,
});
export type LicensedEntry = z.infer<typeof Licensed> & { readonly id: string };

export const LINK_FORMAT = 1;
const Link = z.object({
  format: z.literal(LINK_FORMAT),
  /** The user's folder. */
  linked: z.string(),
  files: Files,
  digest: z.string(),
  sentences: Sizes,
});
export type Link = z.infer<typeof Link>;

export const linkPath = (id: string): string => homePath("links", `${id}.json`);

function entriesIn<T extends object>(
  name: string,
  data: unknown,
  schema: z.ZodType<T>,
): () => (T & { id: string })[] {
  let entries: (T & { id: string })[] | undefined;
  return () => {
    entries ??= Object.entries(validate(z.record(z.string(), schema), data, `data/${name}`))
      .map(([id, entry]) => ({ id, ...entry }));
    return entries;
  };
}

const listedCorpora = entriesIn("corpora.json", OPEN, Open);
const UD_MANY = udMany();
const openCorpora = (): CorpusEntry[] => [...listedCorpora(), ...UD_MANY];
export const licensedCorpora: () => LicensedEntry[] = entriesIn(
  "licensed.json",
  LICENSED,
  Licensed,
);

export const isLinked = (id: string): boolean => exists(linkPath(id));

function linkedEntry(entry: LicensedEntry): CorpusEntry {
  const path = linkPath(entry.id);
  const link = parseVersioned(Deno.readTextFileSync(path), Link, LINK_FORMAT, path);
  return { ...entry, ...link, folder: "" };
}

/** The open corpora, and the licensed ones that are linked. */
export function catalogue(): readonly CorpusEntry[] {
  return [...openCorpora(), ...licensedCorpora().filter(({ id }) => isLinked(id)).map(linkedEntry)];
}

export function howToLink(id: string): string {
  return `${id} is licensed; name your copy's folder with: parselab data link ${id} FOLDER`;
}

/** What is known of a corpus even without its files. */
export function corpusFacts(id: string): CorpusEntry | LicensedEntry | undefined {
  return [...openCorpora(), ...licensedCorpora()].find((entry) => entry.id === id);
}

export function catalogueEntry(id: string): CorpusEntry {
  const entry = corpusFacts(id);
  if (!entry) {
    const known = catalogue().map((entry) => entry.id).join(", ");
    throw new ParselabError(`no corpus is called "${id}"; the catalogue has ${known}`);
  }
  if ("digest" in entry) return entry;
  if (isLinked(id)) return linkedEntry(entry);
  throw new ParselabError(howToLink(id));
}

/** The corpora whose files an id stands for: its parts, or itself. */
export function partsOf(id: string): string[] {
  const entry = corpusFacts(id);
  return (entry && "parts" in entry && entry.parts) || [id];
}

/** The paths of the files that are read, sorted. */
export function pathsOf({ folder, files, rotation, tenths, peers }: CorpusEntry): string[] {
  const names = rotation ? [rotation.file] : tenths ?? Object.values(files ?? {}).flat();
  return [...names, ...Object.values(peers ?? {}).flat()].map((name) => folder + name).sort();
}
