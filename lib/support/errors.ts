/** A fault that the user can mend. The command line prints its message with no stack trace. */
export class ParselabError extends Error {
  override name = "ParselabError";
}

/** An error in the form `file:line: cause`. */
export function errorAt(source: string, line: number, cause: string): ParselabError {
  return new ParselabError(`${source}:${line}: ${cause}`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** User text, shortened and with control characters made visible, for a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

/** Tells the user something without touching standard output, which carries results. */
export function notify(message: string): void {
  console.error(message);
}
