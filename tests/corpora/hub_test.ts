import { dirname } from "node:path";
import { assert, assertEquals, assertMatch, assertRejects } from "#assert";
import { openHubModel } from "../../lib/corpora/hub.ts";
import { ParselabError } from "../../lib/support/errors.ts";
import { sha256 } from "../../lib/support/files.ts";
import { scratch, withVariables } from "../support/harness.ts";
import { redirect, refusal, serve } from "../support/server.ts";

const [OLD, NEW] = ["a", "b"].map((digit) => digit.repeat(40));
const bytes = (text) => new TextEncoder().encode(text);
const read = async (path) => Deno.readTextFileSync(await path);

function write(path, text) {
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(path, text);
}

/** A hub with two commits of org/m. As on the real one, the weights lie on another origin. */
function onHub(name, test, { cuts = 0 } = {}) {
  Deno.test(name, async () => {
    await using folder = scratch();
    const stored = new Map([OLD, NEW].map((commit) => [`/${commit}`, bytes(`weights ${commit}`)]));
    await using storage = serve(stored, { cuts });
    const state = { refs: { main: OLD, "refs/pr/1": NEW }, down: false, token: undefined };
    await using hub = serve(new Map(), {
      answer({ path, authorization }) {
        if (state.silence) return state.silence.then(() => refusal(502));
        if (state.page) return new Response("<html>", { headers: { "content-type": "text/html" } });
        if (state.down) return refusal(502);
        if (state.token && authorization !== `Bearer ${state.token}`) return refusal(401);
        if (path.startsWith("/m/")) return redirect(`/org${path}`);
        const [, revision, file] = /^\/org\/m\/resolve\/(.+)\/(.+)$/.exec(path) ?? [];
        const commit = state.refs[revision] ?? revision;
        if (![OLD, NEW].includes(commit)) {
          return refusal(404, { "x-error-code": "RevisionNotFound" });
        }
        const headers = { "x-repo-commit": commit };
        if (file === "model.safetensors") {
          const tag = `"${sha256(`weights ${commit}`)}"`;
          return redirect(`${storage.url}/${commit}`, { ...headers, "x-linked-etag": tag });
        }
        if (file === "tokenizer.json") return refusal(404, { "x-error-code": "EntryNotFound" });
        return new Response(`${file} ${commit}`, { headers });
      },
    });
    using _ = withVariables({
      PARSELAB_CACHE: folder.path("cache"),
      HF_ENDPOINT: `${hub.url}/`,
      HF_HOME: folder.path("hf"),
      HF_HUB_CACHE: "",
      HF_HUB_OFFLINE: "",
      HF_TOKEN: "",
      HF_TOKEN_PATH: "",
      HUGGING_FACE_HUB_TOKEN: "",
    });
    await test({ folder, hub, storage, stored, state });
  });
}

onHub("all files come from one commit, though main moves", async ({ state, storage }) => {
  const model = await openHubModel("org/m");
  assertEquals(await read(model.file("config.json")), `config.json ${OLD}`);
  state.refs.main = NEW;
  const later = await openHubModel("org/m");
  assertEquals(await later.digest("model.safetensors"), sha256(`weights ${OLD}`));
  assertEquals([model.commit, later.commit], [OLD, OLD]);
  assertEquals(storage.requests.map(({ from }) => from > 0), [false, true]);
}, { cuts: 1 });

onHub("a revision is a branch or a commit, and an old name is followed", async () => {
  for (const [name, commit] of [["org/m@refs/pr/1", NEW], [`org/m@${NEW}`, NEW], ["m", OLD]]) {
    const model = await openHubModel(name);
    assertEquals([model.commit, await read(model.file("vocab.txt"))], [
      commit,
      `vocab.txt ${commit}`,
    ]);
  }
  await assertRejects(() => openHubModel("org/m@v9"), ParselabError, "Check the name org/m@v9");
  await assertRejects(() => openHubModel("org/m@../x"), ParselabError, "NAME@REVISION");
  const unknown = await openHubModel(`org/m@${"c".repeat(40)}`);
  await assertRejects(() => unknown.optionalFile("vocab.txt"), ParselabError, "404");
});

onHub("what is cached, or known to be absent, needs no request", async ({ hub }) => {
  const use = async () => {
    const model = await openHubModel("org/m");
    assertEquals(await model.optionalFile("tokenizer.json"), undefined);
    assertEquals(await read(model.optionalFile("vocab.txt")), `vocab.txt ${OLD}`);
    await assertRejects(() => model.file("tokenizer.json"), ParselabError, "has no tokenizer.json");
  };
  await Promise.all([use(), use()]);
  assertEquals(hub.requests.filter(({ method }) => method === "GET").length, 1);
  const before = hub.requests.length;
  await use();
  await (await openHubModel(`org/m@${OLD}`)).file("vocab.txt");
  assertEquals(hub.requests.length, before);
});

onHub(
  "the token, set or in its file, goes to the hub alone",
  async ({ folder, state, storage }) => {
    state.token = "hf_file";
    await assertRejects(() => openHubModel("org/m"), ParselabError, "set HF_TOKEN");
    write(folder.path("hf", "token"), "hf_file\r\n");
    const model = await openHubModel("org/m");
    state.token = "hf_set";
    await assertRejects(
      () => model.file("vocab.txt"),
      ParselabError,
      "your token must give access",
    );
    using _ = withVariables({ HF_TOKEN: "hf_set" });
    await model.file("model.safetensors");
    assertEquals(storage.requests.map(({ authorization }) => authorization), [null]);
  },
);

onHub("the cache of the hub's own clients is used", async ({ folder, hub, state, storage }) => {
  const theirs = (...parts) => folder.path("hf", "hub", "models--org--m", ...parts);
  write(theirs("refs", "main"), OLD);
  write(theirs("blobs", "1"), "their weights");
  Deno.mkdirSync(theirs("snapshots", OLD), { recursive: true });
  Deno.symlinkSync("../../blobs/1", theirs("snapshots", OLD, "model.safetensors"));
  const weights = async () => read((await openHubModel("org/m")).file("model.safetensors"));
  {
    using _ = withVariables({ HF_HUB_OFFLINE: "true" });
    assertEquals(await weights(), "their weights");
    const model = await openHubModel("org/m");
    await assertRejects(() => model.file("vocab.txt"), ParselabError, "HF_HUB_OFFLINE forbids");
    assertEquals([model.commit, hub.requests], [OLD, []]);
  }
  for (const down of [true, false]) {
    state.down = down;
    assertEquals(await weights(), "their weights");
  }
  assertEquals(storage.requests, []);
});

onHub("cached files of an unknown commit are fetched again", async ({ folder }) => {
  write(folder.path("cache", "hub", "org", "m", "config.json"), "old");
  assertEquals(await read((await openHubModel("org/m")).file("config.json")), `config.json ${OLD}`);
});

onHub("weights that differ from the hub's digest are not kept", async ({ stored }) => {
  const model = await openHubModel("org/m");
  stored.get(`/${OLD}`)[0] ^= 1;
  await assertRejects(() => model.file("model.safetensors"), ParselabError, "arrived damaged");
  stored.get(`/${OLD}`)[0] ^= 1;
  assert((await read(model.file("model.safetensors"))).startsWith("weights"));
});

onHub("a network's sign-in page is taken for neither a commit nor a file", async ({ state }) => {
  state.page = true;
  await assertRejects(() => openHubModel("org/m"), ParselabError, "it is a web page");
  state.page = false;
  const model = await openHubModel("org/m");
  state.page = true;
  await assertRejects(() => model.file("config.json"), ParselabError, "it is a web page");
  state.page = false;
  assertEquals([model.commit, await read(model.file("config.json"))], [OLD, `config.json ${OLD}`]);
});

onHub("a silent hub is given up after the time that the user allows", async ({ state }) => {
  const { promise, resolve } = Promise.withResolvers();
  state.silence = promise;
  using _ = withVariables({ HF_HUB_ETAG_TIMEOUT: "0.05" });
  const { message } = await openHubModel("org/m").catch((error) => error).finally(resolve);
  assertMatch(message, /no data for 0.05 s\n.*resumes/);
});
