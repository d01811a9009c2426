import { packagePath } from "../support/paths.ts";
import { validate, z } from "../support/schema.ts";

const Tables = z.record(
  z.string(),
  z.object({
    caption: z.string(),
    rows: z.array(z.record(z.string(), z.union([z.string(), z.number(), z.null()]))),
  }),
);

export type PublishedTable = z.infer<typeof Tables>[string];

/**
 * A table of one of the papers, with a caption that marks it as published.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { published } from "./lib/mod.ts";
 *
 * const { caption, rows } = published("kitaev-1");
 * assert.match(caption, /^Published: Kitaev/);
 * assert.equal(rows.find(({ row }) => row === "elmo")?.F1, 95.21);
 * ```
 */
export function published(
  name: `kitaev-${1 | 2 | 3 | 4 | 5 | 6}` | `wang-${1 | 2}`,
): PublishedTable {
  const path = packagePath("data", "published.json");
  const { caption, rows } = validate(Tables, JSON.parse(Deno.readTextFileSync(path)), path)[name];
  return { caption: `Published: ${caption}`, rows };
}
