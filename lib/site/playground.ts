/** The playground: one page that carries the library and the tiny parsers. */
import { join } from "node:path";
import { writeAtomically } from "../support/files.ts";
import { packagePath } from "../support/paths.ts";
import { bundled, DEFAULT_MODELS, modelJson, TINY_MODELS, webModule } from "./bundle.ts";
import { pageHtml } from "./page.ts";

export const PLAYGROUND = "playground.html";

function asset(name: string): string {
  return Deno.readTextFileSync(packagePath("lib", "web", "playground", name));
}

/** Data as a classic script, which is all that a page opened from a file may load from beside it. */
const scriptOf = (json: string): string => `document.currentScript.data = ${json};`;

/** The JSON holds only base64, in which nothing can end the element early. */
const carried = (id: string, json: string): string =>
  `<script id="${id}">${scriptOf(json)}</script>`;

/**
 * Writes the page, and beside it `parselab.js`, the same library for other pages.
 *
 * @param onSite whether the folder holds the site. The default parsers then go into `playground/`,
 * and the page takes them when it finds them there.
 */
export async function writePlayground(folder: string, { onSite = false } = {}): Promise<void> {
  const library = await webModule();
  const code = [library, await bundled("playground/worker.ts")]
    .map((text) => new TextEncoder().encode(text).toBase64());
  const body = [
    `<style>${asset("style.css")}</style>`,
    asset("body.html"),
    carried("code", JSON.stringify(code)),
    `<div id="models" hidden>`,
    ...await Promise.all(TINY_MODELS.map(async (name) => carried(name, await modelJson(name)))),
    "</div>",
    `<script type="module">${await bundled("playground/page.ts")}</script>`,
  ].join("\n");
  const page = { title: "parselab playground", body, headings: [] };
  await writeAtomically(join(folder, "parselab.js"), library);
  await writeAtomically(join(folder, PLAYGROUND), pageHtml(page, []));
  if (!onSite) return;
  const beside = (name: string, json: string): Promise<void> =>
    writeAtomically(join(folder, "playground", `${name}.js`), scriptOf(json));
  for (const name of DEFAULT_MODELS) await beside(name, await modelJson(name));
  await beside("models", JSON.stringify(DEFAULT_MODELS));
}
