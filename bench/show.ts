import { print } from "../lib/cli/output.ts";
import { table } from "../lib/mod.ts";

export async function show(caption: string, rows: object[]): Promise<void> {
  print(`${(await table(rows, caption)).bundle["text/plain"]}\n`);
}
