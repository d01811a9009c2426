/** `deno task verdicts`: writes `tables/verdicts.csv` in the store, from the records. */
import { join } from "node:path";
import { writableStore } from "../lib/runs/store.ts";
import { verdictsCsv } from "../lib/studies/registry.ts";
import { exitOnError } from "../lib/support/errors.ts";
import { writeAtomically } from "../lib/support/files.ts";

await exitOnError(async () => {
  const path = join(writableStore(), "tables", "verdicts.csv");
  await writeAtomically(path, await verdictsCsv());
  console.log(path);
});
