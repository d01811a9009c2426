import { isOlder, LEAST_DENO } from "./version.ts";

/** Text without the passwords and keys of the addresses in it, since messages end up in logs. */
function withoutSecrets(text: string): string {
  return text.replace(/:\/\/([^\s/:]*:\S[^\n/]*|[^\s/]*)@/g, "://***@").replace(
    /([?&][\w-]{0,40}(?:token|key|sig|signature|secret|password|credential)=)[^\s&#:)]+/gi,
    "$1***",
  );
}

/**
 * A fault that the user can mend. The command line prints its message with no stack trace.
 *
 * @example
 * ```ts
 * import { throws } from "node:assert/strict";
 * import { parseBrackets, ParselabError } from "./lib/mod.ts";
 *
 * throws(() => parseBrackets("(S (NP (PRP It)"), ParselabError);
 * ```
 */
export class ParselabError extends Error {
  override name = "ParselabError";

  constructor(message = "", options?: ErrorOptions) {
    super(withoutSecrets(message), options);
  }
}

/** An error in the form `file:line: fault`. */
export class LineError extends ParselabError {
  constructor(source: string, readonly line: number, readonly fault: string) {
    super(`${source}:${line}: ${fault}`);
  }
}

export function errorAt(source: string, line: number, cause: string): LineError {
  return new LineError(source, line, cause);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** User text, shortened and with control characters made visible, for a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

export function inNotebook(): boolean {
  try {
    return Boolean(Deno.jupyter);
  } catch {
    return false; // Outside the kernel, merely reading Deno.jupyter throws.
  }
}

/** Whether `reproduce` is executing this notebook, for a page that others will read later. */
export function isUnattended(): boolean {
  return inNotebook() && Boolean(Deno.env.get("PARSELAB_UNATTENDED"));
}

/** Tells the user something: on standard error, except in a notebook, where that looks like a fault. */
export function notify(message: string): void {
  (inNotebook() && !isUnattended() ? console.log : console.error)(withoutSecrets(message));
}

/** An older Deno would fail later, for want of some function. */
export function checkDeno(version = Deno.version.deno): void {
  if (!isOlder(version, LEAST_DENO)) return;
  throw new ParselabError(
    `this is Deno ${version}, and parselab needs ${LEAST_DENO} or later; run \`deno upgrade\``,
  );
}

/** Runs a command. A fault that the user can mend ends it with one message, and no stack trace. */
export async function exitOnError(command: () => Promise<unknown>): Promise<void> {
  try {
    checkDeno();
    await command();
  } catch (error) {
    // The reader of a pipe, such as `head`, has all that it wants.
    if (error instanceof Deno.errors.BrokenPipe) Deno.exit(0);
    if (!(error instanceof ParselabError)) throw error;
    notify(`parselab: ${error.message}`);
    Deno.exit(error.name === "Interrupted" ? 130 : 1);
  }
}
