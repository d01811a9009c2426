/** `serve`, a pipe to `parse`, and `models`, as processes. */
import { Buffer } from "node:buffer";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { assertEquals, assertMatch, assertRejects } from "#assert";
import { loadParser, ParselabError } from "../../lib/mod.ts";
import { SHIPPED, studiedFolder } from "../../lib/network/shipped.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { CLI, output, run, start, testWith } from "../support/harness.ts";

const MODEL = "en-dependency-tiny";

Deno.test("serve answers each line before the next is sent, whatever it holds", async () => {
  const child = start(Deno.execPath(), [...CLI, "serve", MODEL, "--confidence"]);
  const replies = createInterface(Readable.fromWeb(child.stdout))[Symbol.asyncIterator]();
  const pipe = child.stdin.getWriter();
  const send = async (line) => {
    await pipe.write(Buffer.concat([Buffer.from(line), Buffer.from("\n")]));
    return (await replies.next()).value;
  };
  const ask = async (line) => JSON.parse(await send(line));

  const faults = [
    ["", /not a JSON object/],
    ["Go.", /not a JSON object/],
    ['{"text": "a\rb', /not a JSON object/],
    ['["Go"]', /a list/],
    ["{}", /either "text" or "words"/],
    ['{"text": "a", "words": ["a"]}', /either/],
    ['{"text": 7}', /text/],
    ['{"txet": "Go."}', /nearest is "text"/],
    ['{"words": ["a", " "]}', /word 2 is blank/],
    ['{"text": "Va.", "language": "fr"}', /not French/],
    [JSON.stringify({ words: Array(1001).fill("a") }), /1001 words/],
    [`{"id": ${"[".repeat(100_000)}${"]".repeat(100_000)}}`, /nested too deeply/],
    [Uint8Array.of(0xff, 0, 0xfe), /not UTF-8/],
    ["x".repeat(9 * 2 ** 20), /over 8 MB/],
  ];
  for (const [line, message] of faults) {
    assertMatch((await ask(line)).error ?? `${line}`.slice(0, 40), message);
  }

  const text = "She didn't go.\nWhy?";
  const printed = await output(["parse", MODEL, "--json", "--confidence"], { stdin: text });
  const sentences = printed.trim().split("\n").map((line) => JSON.parse(line));
  assertEquals(await ask(`\ufeff${JSON.stringify({ text })}\r`), { sentences });
  assertEquals(await ask('{"text": " "}'), { sentences: [] });
  assertEquals((await ask('{"words": ["New York", "sleeps"]}')).sentences[0].heads, [2, 0]);
  assertMatch(await send('{"id": 12345678901234567890}'), /^{"id":12345678901234567890,"error":/);
  assertMatch(await send('{"words": ["a\u2028b", "\\ud800"]}'), /^{"sentences":[ -~]*$/);

  await pipe.write(Buffer.from('{"text": "The last line has no end."}'));
  await pipe.close();
  assertEquals(JSON.parse((await replies.next()).value).sentences.length, 1);
  assertEquals((await replies.next()).done, true);
  assertEquals([(await child.status).code, await new Response(child.stderr).text()], [0, ""]);
});

Deno.test("parse answers a pipe at once, though a segmenter works in batches", async () => {
  const command = [Deno.execPath(), ...CLI, "parse", studiedFolder("en-dependency"), "--json"];
  const child = start("timeout", ["300", ...command]); // So that a fault does not hang the tests.
  const replies = createInterface(Readable.fromWeb(child.stdout))[Symbol.asyncIterator]();
  const pipe = child.stdin.getWriter();
  for (const text of ["We left.", "Read https://example.org/terms before you sign."]) {
    await pipe.write(Buffer.from(`${text}\n`));
    assertEquals(
      JSON.parse((await replies.next()).value).words.join(" "),
      text.replace(/\.$/, " ."),
    );
  }
  await pipe.close();
  assertEquals((await replies.next()).done, true);
  await Promise.all([child.status, child.stderr.cancel()]);
});

testWith(["nltk-python"], "the manual's Python recipe gives NLTK trees", async () => {
  const page = Deno.readTextFileSync(packagePath("docs", "parsing.md"));
  const [, recipe] = /```python\n([^]*?)```/.exec(page);
  const env = { PATH: `${dirname(Deno.execPath())}:${Deno.env.get("PATH")}` };
  const { out, err } = await run("nltk-python", ["-c", recipe], { cwd: packagePath(), env });
  assertEquals(out.trimEnd().split("\n"), [
    `['The', 'ferry', 'did', "n't", 'wait', '.']`,
    "['We', 'swam', '-LRB-', 'slowly', '-RRB-', '.']",
  ], err);
});

Deno.test("models lists every shipped parser, with its size and languages", async () => {
  const [, ...lines] = (await output(["models"])).trim().split("\n");
  assertEquals(lines.map((line) => line.split(" ")[0]), SHIPPED);
  const lineOf = (name) => lines[SHIPPED.indexOf(name)];
  assertMatch(lineOf(MODEL), / \d MB +nothing +en \(English\)$/);
  assertMatch(lineOf("multi-constituency"), /xlm-roberta-base .* fr \(French\)/);
});

Deno.test("a wrong name points to the right one", async () => {
  const hints = {
    "fr-dependency": "For French, use multi-dependency with --language fr.",
    "Japanese-constituency": "multi-constituency with --language ja",
    "sw-dependency": "No shipped dependency parser was trained on the language sw.",
    "en-dependancy": "The nearest of those is en-dependency.",
    "my-parser": "The nearest of those is",
  };
  for (const [name, hint] of Object.entries(hints)) {
    await assertRejects(() => loadParser(name), ParselabError, hint);
  }
});
