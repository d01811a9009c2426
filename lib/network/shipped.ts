/** The models that come with parselab. */
import { packagePath } from "../support/paths.ts";

/** The parsers in `models`. */
export const SHIPPED = [
  ...["en-constituency", "en-dependency"].flatMap((
    name,
  ) => [name, `${name}-large`, `${name}-tiny`]),
  "multi-constituency",
  "multi-dependency",
];

/** The treebanks of the two parsers of many languages. */
export const MANY = {
  constituency: "en-masc+de-ipchg+ja-keyaki+es-ancora+id-icon+is-greynir+fo-farpahc+fr-sequoia",
  dependency: "ud-many",
};

/** A model that the studies read: a pre-trained one, or a teacher or a baseline of theirs. */
export function studiedFolder(name: string): string {
  return packagePath("results", "models", name);
}

export function shippedFolder(name: string): string {
  return SHIPPED.includes(name) ? packagePath("models", name) : studiedFolder(name);
}
