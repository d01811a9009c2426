/** Requests that are tried again, wait when a server says so, and keep a secret to its own host. */
import { setTimeout as sleep } from "node:timers/promises";
import pRetry, { type RetryContext } from "npm:p-retry@9.0.0";
import { messageOf, notify, ParselabError } from "../support/errors.ts";

/** Failures in a row. */
export const MOST_FAILURES = 3;
/** Orders to wait, in a row. */
const MOST_WAITS = 5;
const LONGEST_WAIT_SECONDS = 300;
const MOST_REDIRECTS = 10;
const STALL_SECONDS = 60;
/** A timer cannot be set much later than this. */
const LONGEST_STALL_SECONDS = 2_000_000;

export interface Access {
  /** It goes to the address's own origin, and to no other. */
  readonly token?: string;
  /** How long the server may be silent. */
  readonly stallSeconds?: number;
}

type Answer = Pick<Response, "status" | "headers">;

/** GitHub may say with a 403 that it has had too many requests. */
function isThrottling({ status, headers }: Answer): boolean {
  if (status === 429 || headers.get("x-ratelimit-remaining") === "0") return true;
  return (status === 403 || status === 503) && headers.has("retry-after");
}

/** A fault of the network or the server, as opposed to one of the disk. */
export class DownloadError extends ParselabError {
  /** The server's refusal, if it answered. */
  constructor(url: string, cause: string, readonly answer?: Answer) {
    super(`could not download ${url}: ${cause}`);
  }

  get throttled(): boolean {
    return this.answer !== undefined && isThrottling(this.answer);
  }

  /** Whether asking again would bring the same answer. */
  get final(): boolean {
    const status = this.answer?.status ?? 500;
    return status < 500 && status !== 408 && status !== 416 && !this.throttled;
  }
}

/** A failed download's message, with what the user can do about it. */
export function withAdvice(error: DownloadError, ...advice: string[]): ParselabError {
  const resumes = error.final ? [] : ["Run the command again, and it resumes where it stopped."];
  return new ParselabError([error.message, ...resumes, ...advice].join("\n"), { cause: error });
}

export function webPageError(url: string, answer: Answer): DownloadError {
  const cause = "it is a web page, perhaps one that asks you to sign in, and not the file itself";
  return new DownloadError(url, cause, answer);
}

/** How long the server asks us to wait: a number of seconds, a date, or the end of a quota. */
function secondsAsked(headers: Headers): number | undefined {
  const retryAfter = headers.get("retry-after") ?? "";
  if (/^\d+$/.test(retryAfter)) return Number(retryAfter);
  // The hub's `"resolvers";r=0;t=55` gives, for each quota, the requests and the seconds left.
  const spent = (headers.get("ratelimit") ?? "").split(",")
    .filter((quota) => !/;\s*r=[1-9]/.test(quota))
    .flatMap((quota) => /;\s*t=(\d+)/.exec(quota)?.[1] ?? []);
  if (spent.length > 0) return Math.max(...spent.map(Number));
  const end = Date.parse(retryAfter) || 1000 * Number(headers.get("x-ratelimit-reset"));
  // The server's own clock, since ours may be wrong.
  const now = Date.parse(headers.get("date") ?? "") || Date.now();
  return end ? Math.max(0, Math.ceil((end - now) / 1000)) : undefined;
}

function refusalOf(url: string, answer: Answer): DownloadError {
  const { status, headers } = answer;
  if (!isThrottling(answer)) return new DownloadError(url, `the server answered ${status}`, answer);
  const minutes = Math.max(1, Math.ceil((secondsAsked(headers) ?? 0) / 60));
  const limiting = `${new URL(url).host} is limiting requests (${status})`;
  return new DownloadError(url, `${limiting}; try again in ${minutes} minute(s)`, answer);
}

/** Whether another try may succeed at once. */
export function isPassing(error: unknown): boolean {
  return error instanceof DownloadError && !error.final && !error.throttled;
}

/** Repeats `attempt` while that may help. */
export function persist<T>(
  url: string,
  attempt: () => Promise<T>,
  tries = MOST_FAILURES,
): Promise<T> {
  const waitedOut = async ({ error, attemptNumber }: RetryContext): Promise<boolean> => {
    if (!(error instanceof DownloadError && error.throttled)) return false;
    const seconds = secondsAsked(error.answer!.headers) ?? 2 ** attemptNumber;
    if (seconds > LONGEST_WAIT_SECONDS) return false;
    notify(`${new URL(url).host} is limiting requests; waiting ${seconds} s`);
    await sleep(1000 * seconds);
    return true;
  };
  const shouldRetry = ({ error }: RetryContext): boolean => isPassing(error);
  return pRetry(
    () => pRetry(attempt, { retries: tries - 1, minTimeout: 200, shouldRetry }),
    { retries: MOST_WAITS, minTimeout: 0, shouldRetry: waitedOut },
  );
}

/** Moves an address's user and password into a header, so that redirects treat them as a token. */
function authorise(address: URL, headers: Headers, token?: string): void {
  const { username, password } = address;
  if (token) headers.set("authorization", `Bearer ${token}`);
  if (!username && !password) return;
  const bytes = `${username}:${password}`
    .replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  headers.set("authorization", `Basic ${btoa(bytes)}`);
  address.username = "";
  address.password = "";
}

interface Asking {
  readonly method: "GET" | "HEAD";
  readonly headers?: Record<string, string>;
  readonly token?: string;
  readonly signal: AbortSignal;
}

/** Follows redirects by itself, since fetch hides their headers and gives subdomains the token. */
export async function ask(url: string, asking: Asking): Promise<Response> {
  const { method, token, signal } = asking;
  const headers = new Headers({ "accept-encoding": "identity", ...asking.headers });
  let address = new URL(url);
  authorise(address, headers, token);
  for (let redirects = 0;; redirects++) {
    const response = await fetch(address, { method, headers, signal, redirect: "manual" });
    if (response.ok || response.status === 304) return response;
    await response.body?.cancel();
    const location = response.headers.get("location");
    if (response.status >= 400 || !location) throw refusalOf(url, response);
    const next = URL.parse(location, address);
    if (!next || !/^https?:$/.test(next.protocol)) {
      throw new DownloadError(url, `it redirects to ${location}`, response);
    }
    if (redirects === MOST_REDIRECTS) {
      const cause = "it redirects without end, as an address may that wants you to sign in";
      throw new DownloadError(url, cause, response);
    }
    if (next.origin !== address.origin) {
      // The hub describes a large file in the redirect to its storage, which does not.
      if (method === "HEAD" && response.headers.has("x-repo-commit")) return response;
      headers.delete("authorization");
    }
    address = next;
  }
}

export function networkError(url: string, error: unknown): ParselabError {
  if (error instanceof ParselabError) return error;
  // fetch says only "fetch failed", and keeps the reason in the cause.
  const cause = error instanceof Error && error.cause ? error.cause : error;
  return new DownloadError(url, messageOf(cause).split("\n")[0]);
}

/** Aborts its signal unless it is fed in time. */
export function watchdog(
  seconds = STALL_SECONDS,
): Disposable & { signal: AbortSignal; feed(): void } {
  const controller = new AbortController();
  const abort = (): void => controller.abort(new Error(`no data for ${seconds} s`));
  const delay = 1000 * Math.min(seconds, LONGEST_STALL_SECONDS);
  let timer = setTimeout(abort, delay);
  return {
    signal: controller.signal,
    feed(): void {
      clearTimeout(timer);
      timer = setTimeout(abort, delay);
    },
    [Symbol.dispose]: () => clearTimeout(timer),
  };
}

/** The headers of a file, which is no web page. */
export function headersOf(url: string, { token, stallSeconds }: Access = {}): Promise<Headers> {
  return persist(url, async () => {
    using stalled = watchdog(stallSeconds);
    try {
      const response = await ask(url, { method: "HEAD", token, signal: stalled.signal });
      await response.body?.cancel();
      const { ok, headers } = response;
      if (ok && headers.get("content-type")?.startsWith("text/html")) {
        throw webPageError(url, response);
      }
      return headers;
    } catch (error) {
      throw networkError(url, error);
    }
  });
}
