/** Flags that several commands share. */
import { type Command, InvalidArgumentError, Option } from "npm:commander@15.1.0";
import { ParselabError } from "../../support/errors.ts";

export function numberFrom(least: number, whole: boolean): (text: string) => number {
  return (text) => {
    const value = text.trim() === "" ? NaN : Number(text);
    if (value >= least && (whole ? Number.isSafeInteger(value) : Number.isFinite(value))) {
      return value;
    }
    throw new InvalidArgumentError(
      `It must be a ${whole ? "whole " : ""}number, ${least} or more.`,
    );
  };
}

export const choice = (flags: string, help: string, ...values: string[]): Option =>
  new Option(flags, help).choices(values);
export const scale = (): Option =>
  choice("--scale <scale>", "model sizes and schedule", "smoke", "compact", "paper").default(
    "compact",
  );
export const punct = (): Option =>
  choice(
    "--punct <rule>",
    "dependencies: skip punctuation, or keep it (default)",
    "tag",
    "form",
    "keep",
  );
export const json = (): Option => new Option("--json", "print JSON");

/** For a flag that may be repeated. */
export function collect(item: string, items: string[] = []): string[] {
  return [...items, item];
}

/** Any other flag takes one value, and to keep only the last would drop what the user asked for. */
export function refuseRepeats(command: Command): void {
  for (const option of command.options.filter(({ required }) => required)) {
    const values = new Set<string>();
    command.on(`option:${option.name()}`, (value: string) => values.add(value));
    command.hook("preAction", () => {
      if (values.size < 2 || Array.isArray(command.getOptionValue(option.attributeName()))) return;
      throw new ParselabError(`${option.long} takes one value, not ${[...values].join(" and ")}`);
    });
  }
  command.commands.forEach(refuseRepeats);
}
