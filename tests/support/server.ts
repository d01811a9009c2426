/**
 * A local file server that honours ranges, and can cut its answers short. `answer` may answer a
 * request in its place, to throttle or redirect, and `headers` gives more headers for a path. With
 * `conditions`, it holds If-Range and If-None-Match against the validators among those.
 */
export function serve(
  files: Map<string, Uint8Array>,
  {
    cuts = 0,
    ranges = true,
    conditions = true,
    answer = (_asked) => undefined,
    headers = (_path) => ({}),
  } = {},
) {
  const requests = [];
  const sent = [];
  const server = Deno.serve({
    hostname: "127.0.0.1",
    port: 0,
    onListen() {},
    onError: () => new Response(),
  }, (request) => {
    const { method } = request;
    const path = decodeURIComponent(new URL(request.url).pathname);
    const own = headers(path);
    const condition = (name) => conditions ? request.headers.get(name) : null;
    const isCurrent = [null, own.etag, own["last-modified"]].includes(condition("if-range"));
    const from = ranges && isCurrent
      ? Number(request.headers.get("range")?.match(/\d+/)[0] ?? 0)
      : 0;
    const asked = { method, path, from, authorization: request.headers.get("authorization") };
    requests.push(asked);
    const special = answer(asked);
    if (special) return special;
    const bytes = files.get(path);
    if (!bytes) return new Response("", { status: 404 });
    if (condition("if-none-match") === own.etag) return new Response(null, { status: 304 });
    if (from > 0 && from >= bytes.length) return new Response("", { status: 416 });
    const body = bytes.subarray(from);
    const status = from > 0 ? 206 : 200;
    sent.push(body.length);
    if (method === "HEAD" || cuts <= 0) return new Response(body, { status, headers: own });
    cuts -= 1;
    const cut = new ReadableStream({
      start: (controller) => controller.enqueue(body.slice(0, body.length >> 1)),
      pull: (controller) =>
        new Promise((done) => setTimeout(done, 50)).then(() => controller.close()),
    });
    return new Response(cut, { status, headers: { ...own, "content-length": `${body.length}` } });
  });
  return {
    url: `http://127.0.0.1:${server.addr.port}`,
    requests,
    /** The length of each answer that was a file, or the rest of one. */
    sent,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}

export const refusal = (status, headers = {}) => new Response("", { status, headers });
export const redirect = (location, headers = {}) => refusal(302, { location, ...headers });
