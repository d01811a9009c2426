/** Files as a .tar.gz: a model, a mirror's corpus, or what GitHub makes of a repository. */
import { join } from "node:path";
import { messageOf, notify, ParselabError } from "../support/errors.ts";
import {
  checkSize,
  exists,
  fileDigest,
  fileError,
  isWebPage,
  remove,
  writeAtomically,
} from "../support/files.ts";
import { LARGEST_JSON } from "../support/schema.ts";

const LARGEST_FILE = 8e9;
/** tar inflates all that it has read before it looks at any, and that may be a thousand times more. */
const READING = { sync: true, strict: true, maxReadSize: 2 ** 16 } as const;

/** The folder and the path in it, if a member is one of `paths`, at the top or in one folder. */
function placeOf(
  name: string,
  paths: ReadonlySet<string>,
): [top: string, path: string] | undefined {
  const whole = name.replace(/^\.\//, "");
  if (paths.has(whole)) return ["", whole];
  const cut = whole.indexOf("/") + 1;
  return paths.has(whole.slice(cut)) ? [whole.slice(0, cut), whole.slice(cut)] : undefined;
}

async function unpackingError(archive: string, source: string, cause: string): Promise<Error> {
  // tar gives the system's faults its own code, so only their words tell them apart.
  if (/^E[A-Z]+:|\(os error \d+\)/.test(cause)) {
    return new ParselabError(`could not unpack ${archive}: ${cause}`);
  }
  if (await isWebPage(archive)) return new ParselabError(`${source}: a web page, and no archive`);
  if (/Unrecognized archive|checksum failure/.test(cause) && !await isGzipped(archive)) {
    return new ParselabError(`${source}: not a .tar.gz archive`);
  }
  return new ParselabError(`${source}: damaged archive (${cause})`);
}

async function isGzipped(path: string): Promise<boolean> {
  using file = await Deno.open(path);
  const start = new Uint8Array(2);
  await file.read(start);
  return start[0] === 0x1f && start[1] === 0x8b;
}

/** Makes `folder` anew from the `paths` of an archive, in which they may all lie under one top folder. */
export async function unpack(
  archive: string,
  paths: readonly string[],
  folder: string,
  source: string = archive,
): Promise<void> {
  const { extract, ReadEntry } = await import("npm:tar@7.5.24");
  const wanted = new Set(paths);
  const taken = new Set<string>();
  let first: [top: string, path: string] | undefined;
  const take = (name: string, entry: unknown): boolean => {
    const place = placeOf(name, wanted);
    if (!place || !(entry instanceof ReadEntry)) return false;
    const [top, path] = place;
    first ??= place;
    if (top !== first[0] || taken.has(path)) {
      const rival = first[0] + (taken.has(path) ? path : first[1]);
      throw new ParselabError(`${source}: holds both ${rival} and ${top}${path}; keep one of them`);
    }
    if (entry.type.endsWith("Link")) {
      throw new ParselabError(`${source}: ${name} is only a link; make the archive with tar -h`);
    }
    checkSize(
      `${source}: ${name}`,
      entry.size,
      path.endsWith(".json") ? LARGEST_JSON : LARGEST_FILE,
    );
    taken.add(path);
    entry.path = path;
    return entry.type === "File";
  };
  await remove(folder);
  await Deno.mkdir(folder, { recursive: true });
  try {
    extract({ ...READING, file: archive, cwd: folder, filter: take, preserveOwner: false });
  } catch (error) {
    if (error instanceof ParselabError) throw error;
    throw await unpackingError(archive, source, messageOf(error));
  }
}

/** Whether a file is an archive of some of `paths`, and of nothing else. */
async function holdsOnly(archive: string, paths: readonly string[]): Promise<boolean> {
  const { list } = await import("npm:tar@7.5.24");
  const wanted = new Set(paths);
  let found = false;
  try {
    list({
      ...READING,
      file: archive,
      onReadEntry({ type, path }): void {
        if (type === "Directory") return;
        // The rest may be gigabytes.
        if (!placeOf(path, wanted)) throw new Error("another kind of file");
        found = true;
      },
    });
  } catch {
    return false;
  }
  return found;
}

/**
 * Writes an archive of those of `paths` that a folder has. It takes the place only of an archive of
 * such files, and keeps that one beside it if they differ.
 */
export async function pack(
  archive: string,
  paths: readonly string[],
  folder: string,
): Promise<void> {
  if (exists(archive) && !await holdsOnly(archive, paths)) {
    throw new ParselabError(`${archive}: exists, and holds something else; move it away first`);
  }
  const { create } = await import("npm:tar@7.5.24");
  const options = { cwd: folder, gzip: true, portable: true, noMtime: true, strict: true };
  const present = paths.filter((path) => exists(join(folder, path)));
  // The hub's own cache holds a model as links.
  const bytes = ReadableStream.from(create({ ...options, follow: true }, present));
  const draft = `${archive}.${crypto.randomUUID()}.tmp`;
  try {
    await writeAtomically(draft, bytes);
    const before = exists(archive) && await fileDigest(archive);
    if (before && before !== await fileDigest(draft)) {
      const kept = archive.replace(/(\.tar)?\.\w+$/i, `.previous-${before.slice(0, 8)}$&`);
      await Deno.rename(archive, kept);
      notify(`${archive} held another version, which is kept as ${kept}`);
    }
    await Deno.rename(draft, archive);
  } catch (error) {
    await remove(draft).catch(() => {});
    throw fileError(archive, error instanceof ParselabError ? error.cause ?? error : error);
  }
}
