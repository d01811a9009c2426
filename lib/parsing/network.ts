/** A stored parser's bare network, for looking at its scores. */
import type { Task } from "../corpora/catalogue.ts";
import { useNative } from "../engine/choice.ts";
import { type Network, openNetwork } from "../models/network.ts";
import { parserEntry } from "../models/registry.ts";
import { readyToParse } from "../words/borrowed.ts";
import { readParser } from "./locate.ts";

export async function openParserNetwork(name: string): Promise<Network<unknown>> {
  await useNative();
  const { task, architecture, networks } = await readParser(name);
  const code = await parserEntry({ task: task as Task, architecture }).load();
  return openNetwork(code.architecture, await readyToParse(networks.parser));
}
