import { chromium } from "npm:playwright-core@1.66.1";
import { findProgram } from "../../lib/support/process.ts";

/** A page in Chromium. It notes every script error, and every request that leaves the disk. */
export async function browserPage(options = { offline: true }) {
  const browser = await chromium.launch({
    executablePath: findProgram("chromium"),
    args: ["--disable-background-networking"],
  });
  const page = await browser.newPage(options);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "request",
    (request) => /^(file|data|blob):/.test(request.url()) || faults.push(request.url()),
  );
  return { page, faults, [Symbol.asyncDispose]: () => browser.close() };
}
