/** Our worker for a trained model: it parses one input, and prints the seconds and the trees. */
import { loadParser } from "../lib/mod.ts";

export interface Parsing {
  readonly model: string;
  /** Running text, or sentences. */
  readonly input: string | string[][];
}

const { model, input }: Parsing = JSON.parse(Deno.readTextFileSync(Deno.args[0]));
using parser = await loadParser(model);
parser.parse(input.slice(0, Math.ceil(input.length / 20)));
const started = performance.now();
const trees = parser.parse(input);
console.log(JSON.stringify({ seconds: (performance.now() - started) / 1000, trees }));
