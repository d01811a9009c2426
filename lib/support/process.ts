import { delimiter, join } from "node:path";
import { ParselabError } from "./errors.ts";
import { exists } from "./files.ts";

/** The first of `names` that is on the PATH. */
export function findProgram(...names: string[]): string | undefined {
  const folders = (Deno.env.get("PATH") ?? "").split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(exists);
}

/** Runs a program to its end, its output sent to standard error, and fails if it does. */
export async function runProgram(
  what: string,
  program: string,
  args: string[],
  options: Pick<Deno.CommandOptions, "cwd" | "env"> = {},
): Promise<void> {
  const child = new Deno.Command(program, { ...options, args, stdin: "null", stdout: "piped" })
    .spawn();
  await child.stdout.pipeTo(Deno.stderr.writable, { preventClose: true });
  const { success, code } = await child.status;
  if (!success) throw new ParselabError(`${what} failed (exit code ${code}); see the output above`);
}
