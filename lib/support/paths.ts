import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";

/** A path inside the checkout or the installed package. */
export function packagePath(...parts: string[]): string {
  return resolve(fileURLToPath(new URL("../..", import.meta.url)), ...parts);
}

/**
 * What has a Deno take the packages' pinned versions. deno.json does not name the lock, since
 * `deno task` would then fetch every package in it before anything ran.
 */
export function pinningFlags(): string[] {
  return [`--config=${packagePath("deno.json")}`, `--lock=${packagePath("deno.lock")}`];
}

/** Whether parselab is being worked on. A clone that is used from elsewhere is an installation. */
export function isCheckout(): boolean {
  return existsSync(packagePath(".git")) && `${Deno.cwd()}${sep}`.startsWith(packagePath() + sep);
}

/** The absolute form of a path that the user gave. */
export function userPath(path: string): string {
  // `deno task` moves to the package's folder, and leaves the caller's in INIT_CWD.
  const moved = Deno.cwd() === packagePath();
  return resolve((moved && Deno.env.get("INIT_CWD")) || Deno.cwd(), path);
}

/** Before starting a shell or tests: a `deno task` inside them would keep this one's INIT_CWD. */
export function forgetCaller(): void {
  Deno.env.delete("INIT_CWD");
}

const FOLDER_SETTINGS = [
  "PARSELAB_CACHE",
  "PARSELAB_HOME",
  "PARSELAB_MIRROR",
  "PARSELAB_RESULTS",
] as const;

export function folderSetting(name: typeof FOLDER_SETTINGS[number]): string | undefined {
  const value = Deno.env.get(name);
  return value ? userPath(value) : undefined;
}

/** The folder settings made absolute, for a child process that starts elsewhere. */
export function folderSettings(): Record<string, string> {
  return Object.fromEntries(FOLDER_SETTINGS.map((name) => [name, folderSetting(name) ?? ""]));
}

/** A path inside the per-user cache, which holds only what can be fetched or built again. */
export function cachePath(...parts: string[]): string {
  const root = folderSetting("PARSELAB_CACHE") ??
    join(Deno.env.get("XDG_CACHE_HOME") || join(homedir(), ".cache"), "parselab");
  return join(root, ...parts);
}

/** A path among the user's own models and records, of which there may be no other copy. */
export function homePath(...parts: string[]): string {
  const root = folderSetting("PARSELAB_HOME") ??
    join(Deno.env.get("XDG_DATA_HOME") || join(homedir(), ".local", "share"), "parselab");
  return join(root, ...parts);
}
