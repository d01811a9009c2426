/// <reference lib="dom" />
/** The playground in Chromium: how soon it opens, and how soon it answers a sentence of 25 words. */
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "npm:playwright-core@1.66.1";
import { loadCorpus } from "../lib/mod.ts";
import { PLAYGROUND, writePlayground } from "../lib/site/playground.ts";
import { median } from "../lib/support/arrays.ts";
import { remove } from "../lib/support/files.ts";
import { findProgram } from "../lib/support/process.ts";
import { show } from "./show.ts";

/** Runs in the page: from the keystroke until both trees are in place, in milliseconds. */
function answer(text: string): Promise<number> {
  const box = document.querySelector("textarea")!;
  const status = document.getElementById("status")!;
  return new Promise((resolve) => {
    const started = performance.now();
    box.value = text;
    box.dispatchEvent(new Event("input"));
    const observer = new MutationObserver(() => {
      if (!status.textContent.includes("shown")) return;
      observer.disconnect();
      resolve(performance.now() - started);
    });
    observer.observe(status, { childList: true });
  });
}

export async function benchPlayground(): Promise<object> {
  const { dev } = await loadCorpus("dependency", "ud-en-ewt");
  const texts = dev.filter(({ words }) => words.length === 25)
    .map(({ comments }) => comments.find((line) => line.startsWith("# text = "))!.slice(9));
  const folder = await Deno.makeTempDir();
  const browser = await chromium.launch({ executablePath: findProgram("chromium") });
  try {
    await writePlayground(folder);
    const page = await browser.newPage({ offline: true });
    const started = performance.now();
    await page.goto(pathToFileURL(join(folder, PLAYGROUND)).href);
    await page.getByText("Sentences shown").waitFor();
    const opening = performance.now() - started;
    const times = [];
    for (const text of texts) times.push(await page.evaluate(answer, text));
    const result = {
      opening,
      sentences: texts.length,
      median: median(times),
      longest: Math.max(...times),
    };
    await show("The playground, in milliseconds", [result]);
    return result;
  } finally {
    await browser.close();
    await remove(folder);
  }
}
