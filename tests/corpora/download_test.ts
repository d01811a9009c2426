/** Downloads and mirrors, against local servers that throttle, redirect and cut off. */
import { create } from "npm:tar@7.5.24";
import { assert, assertEquals, assertMatch, assertRejects } from "#assert";
import { catalogueEntry } from "../../lib/corpora/catalogue.ts";
import { download } from "../../lib/corpora/download.ts";
import { corpusDigest, fetchCorpus, mirrorCorpus } from "../../lib/corpora/fetch.ts";
import { ParselabError } from "../../lib/support/errors.ts";
import { exists } from "../../lib/support/files.ts";
import { packagePath } from "../../lib/support/paths.ts";
import {
  output,
  parselab,
  run,
  scratch,
  shared,
  testWith,
  withVariables,
} from "../support/harness.ts";
import { redirect, refusal, serve } from "../support/server.ts";

const NAMES = Array.from({ length: 30 }, (_, i) => `${i + 10} #é.mrg`);
const PATHS = NAMES.map((name) => `trees/${name}`);
const ARCHIVE = "/tar.gz/c0ffee";
const TEXT = new TextEncoder().encode("0123456789".repeat(100));
const namesIn = (folder) => [...Deno.readDirSync(folder)].map(({ name }) => name).sort();

/** A repository with a corpus of 30 files: each of them, and an archive with a top folder. */
function withRepository(name, test) {
  Deno.test(name, async () => {
    await using folder = scratch();
    using _ = withVariables({
      PARSELAB_CACHE: folder.path("cache"),
      PARSELAB_MIRROR: "",
      GITHUB_TOKEN: "",
    });
    Deno.mkdirSync(folder.path("repo-c0ffee", "trees"), { recursive: true });
    const files = new Map();
    for (const path of PATHS) {
      const file = folder.file(`repo-c0ffee/${path}`, `(S (NN ${path}))\n`.repeat(200));
      files.set(`/c0ffee/${path}`, Deno.readFileSync(file));
    }
    const file = folder.path("sample.tar.gz");
    create({ file, cwd: folder.path(), gzip: true, sync: true }, ["repo-c0ffee"]);
    files.set(ARCHIVE, Deno.readFileSync(file));
    const digest = await corpusDigest(folder.path("repo-c0ffee"), PATHS);
    const entry = (source, route = "archive") => ({
      ...catalogueEntry("sample"),
      source,
      route,
      commit: "c0ffee",
      digest,
      folder: "trees/",
      files: { train: NAMES, dev: [], test: [] },
    });
    const fetched = async (source, route?) => {
      const found = await fetchCorpus(entry(source, route));
      assertEquals([namesIn(found), await corpusDigest(found, PATHS)], [["trees"], digest]);
      assertEquals(leftovers(), [`sample-${digest.slice(0, 8)}`]);
    };
    const leftovers = () =>
      namesIn(folder.path("cache", "corpora")).filter((name) => !name.endsWith(".lock"));
    await test({ folder, files, entry, fetched, leftovers });
  });
}

withRepository(
  "a corpus may come in its repository's archive, through a cut",
  async ({ files, fetched }) => {
    await using server = serve(files, { cuts: 1 });
    await fetched(server.url);
    assertEquals(server.requests.map(({ path }) => path), [ARCHIVE, ARCHIVE]);
  },
);

withRepository("no archive is tried unless the catalogue names that route", async (repository) => {
  await using server = serve(repository.files);
  await fetchCorpus({ ...repository.entry(server.url), route: catalogueEntry("en-masc").route });
  assertEquals(server.requests.map(({ path }) => path), PATHS.map((path) => `/c0ffee/${path}`));
  assertEquals(catalogueEntry("en-masc-3").route, undefined);
});

withRepository("a long wait is named, and a rerun fetches only the rest", async (repository) => {
  const answer = () =>
    server.requests.length === 16 ? refusal(429, { "retry-after": "3600" }) : undefined;
  await using server = serve(repository.files, { answer });
  const { message } = await repository.fetched(server.url, "files").catch((error) => error);
  assertMatch(
    message,
    /limiting requests \(429\); try again in 60 minute.*\n.*resumes.*\n.*GITHUB_TOKEN/,
  );
  assert(!message.includes("internet"), message);
  await repository.fetched(server.url, "files");
  assertEquals(server.requests.length, 16 + 15);
});

withRepository("GITHUB_TOKEN goes to GitHub, and to no other source", async (repository) => {
  using _ = withVariables({ GITHUB_TOKEN: "secret" });
  await using server = serve(repository.files);
  await repository.fetched(server.url);
  assertEquals(server.requests[0].authorization, null);

  Deno.removeSync(repository.folder.path("cache"), { recursive: true });
  const realFetch = globalThis.fetch;
  const asked = new Set();
  // Nothing leaves this process.
  globalThis.fetch = (url, { headers }) => {
    asked.add(`${url.href.split("c0ffee")[0]} ${headers.get("authorization")}`);
    return Promise.resolve(refusal(404));
  };
  try {
    for (const route of ["archive", "files"]) {
      const fetching = () => repository.fetched("https://github.com/o/r", route);
      await assertRejects(fetching, ParselabError, "GITHUB_TOKEN has expired");
    }
  } finally {
    globalThis.fetch = realFetch;
  }
  assertEquals([...asked], [
    "https://codeload.github.com/o/r/tar.gz/ Bearer secret",
    "https://raw.githubusercontent.com/o/r/ Bearer secret",
  ]);
});

withRepository("a mirror opens with a top folder, and as it was written", async (repository) => {
  const { folder, entry, fetched } = repository;
  const source = "https://github.com/o/r";
  Deno.env.set("PARSELAB_MIRROR", folder.path());
  await fetched(source);
  await mirrorCorpus(entry(source), folder.path("usb"));
  const { out } = await run("tar", ["tzf", folder.path("usb", "sample.tar.gz")]);
  assertEquals(out.trim().split("\n").length, 30);
  Deno.removeSync(folder.path("cache"), { recursive: true });
  Deno.env.set("PARSELAB_MIRROR", folder.path("usb"));
  await fetched(source);
});

testWith(["../shared"], "`data mirror` writes what `data get` reads", async () => {
  await using folder = scratch();
  const on = (machine, mirror) => ({
    env: { PARSELAB_CACHE: folder.path(machine), PARSELAB_MIRROR: mirror },
  });
  await output(["data", "mirror", folder.path("usb"), "fr-sequoia"], on("a", shared("data")));
  const found = await output(["data", "get", "fr-sequoia"], on("b", folder.path("usb")));
  assertEquals(namesIn(found.trim()), ["TD_#2"]);
  const { err } = await parselab(["data", "mirror", folder.path("usb"), "sample"]);
  assertMatch(err, /sample is never downloaded/);
});

withRepository("a full disk is named as the cause, and nothing stays", async (repository) => {
  const { folder, files, entry, leftovers } = repository;
  await using server = serve(files);
  const module = JSON.stringify(packagePath("lib", "corpora", "fetch.ts"));
  const script = `const { fetchCorpus } = await import(${module});
    await fetchCorpus(${JSON.stringify(entry(server.url))}).catch((e) => console.log(e.message));`;
  // A limit on a file's size fails a write just as a full disk does, and needs no privilege.
  const limited = [
    "-c",
    'trap "" XFSZ; ulimit -f 1; exec "$@"',
    "sh",
    Deno.execPath(),
    "eval",
    script,
  ];
  for (const mirror of ["", folder.path()]) {
    const { out, err } = await run("sh", limited, { env: { PARSELAB_MIRROR: mirror } });
    assertMatch(out, /file too large/i, err);
    assert(!/damaged|internet/.test(out), out);
    assertEquals(leftovers(), []);
  }
  assertEquals(server.requests.length, 1);
});

/** Downloads one file from a server that first gives `answers`. */
async function through(answers, options = {}) {
  await using folder = scratch();
  await using server = serve(new Map([["/a", TEXT]]), {
    answer: () => answers.shift(),
    ...options,
  });
  const said = [];
  const realError = console.error;
  console.error = (message) => said.push(message.replace(/^\S+ is limiting requests; /, ""));
  try {
    await download(`${server.url}/a`, folder.path("a"), undefined, { token: "secret" });
  } finally {
    console.error = realError;
  }
  assertEquals([Deno.readFileSync(folder.path("a")), exists(folder.path("a.part"))], [TEXT, false]);
  return { said, requests: server.requests };
}

Deno.test("a server's wait is kept, as seconds, a date or the end of a quota", async () => {
  const date = "Sun, 06 Nov 1994 08:49:37 GMT";
  const { said } = await through([
    refusal(429, { "retry-after": "0" }),
    refusal(503, { date, "retry-after": "Sun, 06 Nov 1994 08:49:38 GMT" }),
    refusal(403, { date, "x-ratelimit-remaining": "0", "x-ratelimit-reset": "784111777" }),
    refusal(429, { ratelimit: '"resolvers";r=0;t=0' }),
    refusal(429, { ratelimit: '"api";r=12;t=280, "resolvers";r=0;t=0' }),
  ]);
  assertEquals(said, [0, 1, 0, 0, 0].map((seconds) => `waiting ${seconds} s`));
  const later = [refusal(429, { ratelimit: '"resolvers";r=0;t=590' })];
  await assertRejects(() => through(later), ParselabError, "try again in 10 minute(s)");
  const endless = Array.from({ length: 9 }, () => refusal(429, { "retry-after": "0" }));
  await assertRejects(() => through(endless), ParselabError, "is limiting requests");
});

Deno.test("a transfer goes on for as long as each try brings more", async () => {
  const { requests } = await through([], { cuts: 4 });
  assertEquals(requests.map(({ from }) => from), [0, 500, 750, 875, 937]);
  await assertRejects(() => through([], { cuts: 9, ranges: false }), ParselabError, "could not");
});

Deno.test("a token follows a redirect within its origin, and no further", async () => {
  await using other = serve(new Map([["/b", TEXT]]));
  const { requests } = await through([redirect("/moved"), redirect(`${other.url}/b`)]);
  assertEquals(
    [...requests, ...other.requests].map(({ authorization }) => authorization),
    ["Bearer secret", "Bearer secret", null],
  );
});

Deno.test("a transfer that was cut off is not joined to a newer file", async () => {
  const newer = TEXT.toReversed();
  for (const conditions of [true, false]) {
    await using folder = scratch();
    const files = new Map([["/a", TEXT]]);
    const headers = () => ({ etag: `"${files.get("/a")[0]}"` });
    await using server = serve(files, { cuts: 1, conditions, headers });
    await download(`${server.url}/a`, folder.path("a"), () => files.set("/a", newer));
    assertEquals([Deno.readFileSync(folder.path("a")), namesIn(folder.path())], [newer, ["a"]]);
    assertEquals(server.sent, conditions ? [1000, 1000] : [1000, 500, 1000]);
  }
});

withRepository("a mirror takes the place of no other archive", async ({ folder, files, entry }) => {
  await using server = serve(files);
  const theirs = folder.file("sample.tar.gz", "mine");
  const mirroring = () => mirrorCorpus(entry(server.url), folder.path());
  await assertRejects(mirroring, ParselabError, "holds something else");
  assertEquals(Deno.readTextFileSync(theirs), "mine");
});
