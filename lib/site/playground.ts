/** The playground: one page that carries the library and the two default parsers. */
import { join } from "node:path";
import { readModelBytes } from "../network/folder.ts";
import { shippedFolder } from "../network/shipped.ts";
import { writeAtomically } from "../support/files.ts";
import { packagePath } from "../support/paths.ts";
import { bundled, webModule } from "./bundle.ts";
import { pageHtml } from "./page.ts";

export const PLAYGROUND = "playground.html";
const MODELS = ["en-constituency", "en-dependency"];

function asset(name: string): string {
  return Deno.readTextFileSync(packagePath("lib", "web", "playground", name));
}

/** In base64, in which nothing can end the element early. */
function embedded(id: string, contents: Uint8Array | string): string {
  const bytes = typeof contents === "string" ? new TextEncoder().encode(contents) : contents;
  return `<script type="application/octet-stream" id="${id}">${bytes.toBase64()}</script>`;
}

async function embeddedModel(name: string): Promise<string> {
  const { card, weights } = await readModelBytes(shippedFolder(name));
  const files = embedded(`${name}-card`, card) + embedded(`${name}-weights`, weights);
  return `<div hidden data-model="${name}">${files}</div>`;
}

/** Writes the page, and beside it `parselab.js`, the same library for other pages. */
export async function writePlayground(folder: string): Promise<void> {
  const library = await webModule();
  const body = [
    `<style>${asset("style.css")}</style>`,
    asset("body.html"),
    embedded("library", library),
    embedded("worker", await bundled("playground/worker.ts")),
    ...await Promise.all(MODELS.map(embeddedModel)),
    `<script type="module">${await bundled("playground/page.ts")}</script>`,
  ].join("\n");
  const page = { title: "parselab playground", body, headings: [] };
  await writeAtomically(join(folder, "parselab.js"), library);
  await writeAtomically(
    join(folder, PLAYGROUND),
    pageHtml(page, [{ text: "parselab", href: "index.html" }]),
  );
}
