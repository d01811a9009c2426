/** Models by their addresses, on local servers. */
import { assert, assertEquals, assertMatch } from "#assert";
import { loadParser } from "../../lib/mod.ts";
import { shippedFolder } from "../../lib/network/shipped.ts";
import { readParser } from "../../lib/parsing/locate.ts";
import { packModel } from "../../lib/parsing/shared_model.ts";
import { sha256 } from "../../lib/support/files.ts";
import { scratch, withVariables } from "../support/harness.ts";
import { notices } from "../support/notices.ts";
import { redirect, refusal, serve } from "../support/server.ts";

async function archiveOf(task) {
  await using folder = scratch();
  await packModel(shippedFolder(`en-${task}-tiny`), folder.path("m.tgz"));
  return Deno.readFileSync(folder.path("m.tgz"));
}

const [PHRASES, ARCS] = [await archiveOf("constituency"), await archiveOf("dependency")];
const taskAt = async (url) => (await readParser(url)).task;
const failure = (url) => loadParser(url).then(() => "it opened", ({ message }) => message);

/** The second model is the older file, as when one is put back. */
const VALIDATORS = {
  "a tag": (bytes) => ({ etag: `"${sha256(bytes)}"` }),
  "a date": (bytes) => ({
    "last-modified": `Sun, 06 Nov ${bytes === PHRASES ? 2022 : 1994} 08:49:37 GMT`,
  }),
  "nothing": () => ({}),
};

/** `state.answer` may answer in the place of the file. */
function atAddress(name, test, { validator = VALIDATORS["a tag"], cuts = 0 } = {}) {
  Deno.test(name, async () => {
    await using folder = scratch();
    using _ = withVariables(folder.emptyCache());
    const files = new Map([["/m.tgz", PHRASES]]);
    const state = { answer() {}, put: (bytes) => files.set("/m.tgz", bytes) };
    await using server = serve(files, {
      cuts,
      answer: (asked) => state.answer(asked),
      headers: () => validator(files.get("/m.tgz")),
    });
    await test({ url: `${server.url}/m.tgz`, server, state });
  });
}

for (const [kind, validator] of Object.entries(VALIDATORS)) {
  atAddress(`an address gives the model that is there now, told by ${kind}`, async (site) => {
    const { url, state } = site;
    assertEquals([await taskAt(url), await taskAt(url)], ["constituency", "constituency"]);
    state.put(ARCS);
    assertEquals(await taskAt(url), "dependency");
  }, { validator });

  atAddress(`a model that changes as it is fetched is not mixed, told by ${kind}`, async (site) => {
    const { url, state, server } = site;
    state.answer = () => server.requests.length > 1 ? refusal(404) : undefined;
    assertMatch(await failure(url), /answered 404/);
    state.answer = () => {};
    state.put(ARCS);
    assertEquals(await taskAt(url), "dependency");
  }, { validator, cuts: 1 });
}

atAddress("a model is resumed, sent once, and serves when its server is down", async (site) => {
  const { url, state, server } = site;
  assertEquals([await taskAt(url), await taskAt(url)], ["constituency", "constituency"]);
  assertEquals(server.sent, [PHRASES.length, Math.ceil(PHRASES.length / 2)]);
  state.answer = () => refusal(502);
  const said = await notices(async () => assertEquals(await taskAt(url), "constituency"));
  assertMatch(said, /cannot be reached/);
  state.answer = () => refusal(404);
  assertMatch(await failure(url), /answered 404/);
}, { cuts: 1 });

atAddress("the cached model does not stand in for a newer one that was cut off", async (site) => {
  const { url, state } = site;
  await taskAt(url);
  const cut = new ReadableStream({
    start: (controller) => controller.enqueue(ARCS.slice(0, 9)),
    pull: (controller) =>
      new Promise((done) => setTimeout(done, 50)).then(() => controller.close()),
  });
  const answers = [new Response(cut, { headers: { etag: '"new"', "content-length": "99" } })];
  state.answer = () => answers.shift() ?? refusal(502);
  assertMatch(await failure(url), /answered 502\n.*resumes/);
});

atAddress("what an address serves in a model's place is named, and not kept", async (site) => {
  const { url, state, server } = site;
  const page = '\uFEFF\n<!-- portal -->\n<!DOCTYPE html>\n<html lang="en">Sign in</html>';
  for (
    const [answer, cause] of [
      [() => new Response(page), /it is a web page, perhaps one that asks you to sign in[^\n]*$/],
      [() => redirect("/m.tgz"), /redirects without end[^\n]*$/],
      [() => redirect("ftp://127.0.0.1/m.tgz"), /redirects to ftp:[^\n]*$/],
      [() => new Response("PK\x03\x04".repeat(400)), /m\.tgz: not a \.tar\.gz archive$/],
      [() => new Response("{}"), /m\.tgz: not a \.tar\.gz archive$/],
      [() => new Response(PHRASES.slice(0, 9000)), /m\.tgz: damaged archive/],
    ]
  ) {
    state.answer = answer;
    assertMatch(await failure(url), cause);
  }
  assertEquals(server.requests.length, 5 + 11);
  state.answer = () => {};
  assertEquals(await taskAt(url), "constituency");
});

atAddress("an address's password goes to its own host, and into no message", async (site) => {
  const { url, state, server } = site;
  await using other = serve(new Map([["/m.tgz", PHRASES]]));
  const secret = `${url.replace("//", "//ann:s3cr3t @%C3%A9@")}?v=2&access_token=s3cr3t`;
  const answers = [redirect(`${server.url}/moved`), redirect(`${other.url}/m.tgz`)];
  state.answer = () => answers.shift();
  const said = [await notices(() => taskAt(secret))];
  const basic = `Basic ${new TextEncoder().encode("ann:s3cr3t @é").toBase64()}`;
  const sent = [...server.requests, ...other.requests].map(({ authorization }) => authorization);
  assertEquals(sent, [basic, basic, null]);

  said.push(await loadParser(secret, "dependency").catch(({ stack }) => stack));
  for (const answer of [() => refusal(401), () => new Response("no archive")]) {
    state.answer = answer;
    said.push(await failure(secret));
  }
  for (const message of said) assertMatch(message, /\/\/\*\*\*@127.*\?v=2&access_token=\*\*\*/);
  said.push(await notices(async () => said.push(await failure(secret.replace(" @", "/")))));
  assert(!said.join().includes("s3cr3t"), said.join("\n"));
});
