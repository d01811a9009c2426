/** What the parts of `parse` hand each other. */
import type { Task } from "../../corpora/catalogue.ts";
import type { Input } from "../../parsing/analyser.ts";
import type { FormatFlags } from "../../treebank/formats.ts";
import type { Fields } from "../../treebank/records.ts";
import type { Tokens } from "../../treebank/sentence.ts";

export interface Flags extends FormatFlags {
  /** The fields of a record that go out with its results; by default, all. */
  readonly carry?: readonly string[];
  readonly conventions?: string;
  readonly functionTags?: boolean;
  readonly given?: readonly ("tags" | "brackets")[];
  readonly language?: string;
  readonly kBest?: number;
  readonly confidence?: boolean;
  readonly json?: boolean;
  readonly pretty?: boolean;
  readonly offsets?: "utf-16" | "code-points";
  readonly predictAll?: boolean;
  readonly keepGoing?: boolean;
}

/** The flags, with what both readers and writers need of the job. */
export interface Settings extends Flags {
  readonly task: Task;
  /** Tells the user something, unless it has been told already. */
  note(message: string): void;
}

/** A sentence as a reader gives it. Only an empty record, or a broken item, has no words. */
export interface Item extends Input, Pick<Tokens, "line" | "multiwords"> {
  /** The id that its treebank gives it. */
  readonly id?: string;
  /** Its record's other fields. */
  readonly fields?: Fields;
  /** Why it cannot be parsed. */
  readonly fault?: string;
}

/** A sentence in its place among all the command's input. */
export interface Entry extends Item {
  /** From 1, over all files. */
  readonly number: number;
  /** Its file, where the command may read several. */
  readonly file?: string;
  /** The name of the file or record that it opens, if it opens one that is not the whole input. */
  readonly opens?: string;
}
