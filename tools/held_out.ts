/** `deno run -A tools/held_out.ts`: writes data/held_out.json, after a change to the catalogue. */
import { markedCorpora, MARKS_FILE, marksOfCorpus } from "../lib/corpora/benchmarks.ts";
import { digestOf } from "../lib/runs/hash.ts";
import { exitOnError } from "../lib/support/errors.ts";
import { writeAtomically } from "../lib/support/files.ts";

await exitOnError(async () => {
  const corpora: Record<string, object> = {};
  for (const id of markedCorpora()) {
    corpora[id] = { digest: digestOf(id), marks: (await marksOfCorpus(id)).join("") };
  }
  await writeAtomically(MARKS_FILE, `${JSON.stringify({ format: 1, corpora }, null, 2)}\n`);
});
