/** CITATION.cff gives the same. */
export const VERSION = "0.2.0";

/** The first with `Uint8Array.fromBase64`. `deno bundle` came just before. */
export const LEAST_DENO = "2.5.0";

export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, "en", { numeric: true }) < 0;
}
