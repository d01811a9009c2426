/**
 * `deno task pack [FILE]`: an archive of all that parselab needs to run under Deno. A FILE that ends in
 * `-npm.tgz` is the npm package instead. Without FILE, both go to `build`.
 */
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { create } from "npm:tar@7.5.24";
import { readCard } from "../lib/network/folder.ts";
import { shippedFolder } from "../lib/network/shipped.ts";
import { sourcesOf } from "../lib/network/stored.ts";
import { DEFAULT_MODELS, modelJson, TINY_MODELS, webModule } from "../lib/site/bundle.ts";
import { remove, writeAtomically } from "../lib/support/files.ts";
import { packagePath, userPath } from "../lib/support/paths.ts";
import { VERSION } from "../lib/support/version.ts";

const CONTENTS = [
  "lib",
  "data",
  "models",
  "notebooks",
  "results",
  "docs",
  "deno.json",
  "deno.lock",
  "environment.yml",
  "README.md",
  "CHANGELOG.md",
  "LICENSE",
  "CITATION.cff",
];

const MANIFEST = {
  name: "parselab",
  version: VERSION,
  description: "Constituency and dependency parsers of English, with their scorers and drawings",
  license: "SEE LICENSE IN README.md",
  type: "module",
  engines: { node: ">=24" },
  types: "./index.d.ts",
  exports: { ".": { types: "./index.d.ts", default: "./index.js" } },
};

async function archive(file: string, cwd: string, prefix: string, paths: string[]): Promise<void> {
  const draft = `${file}.part`;
  await Deno.mkdir(dirname(file), { recursive: true });
  create({ file: draft, cwd, prefix, gzip: true, portable: true, follow: true, sync: true }, paths);
  await Deno.rename(draft, file);
  console.log(file);
}

/** The declarations of `lib/web/mod.ts` and of what it imports, by their paths in the package. */
async function declarations(): Promise<Map<string, string>> {
  const { default: ts } = await import("npm:typescript@5.9.3");
  // Some public types are inferred from schemas, so zod's declarations come along.
  const [specifier] = Deno.readTextFileSync(packagePath("lib/support/schema.ts")).match(
    /npm:zod@[^"]+/,
  )!;
  const zod = dirname(fileURLToPath(import.meta.resolve(specifier)));
  const program = ts.createProgram([packagePath("lib/web/mod.ts")], {
    declaration: true,
    emitDeclarationOnly: true,
    noCheck: true,
    strict: true,
    allowImportingTsExtensions: true,
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.Preserve,
    paths: { [specifier]: [join(zod, "index.d.ts")] },
    types: [],
  });
  const files = new Map<string, string>();
  program.emit(undefined, (path, text) => {
    const local = text.replaceAll(
      specifier,
      `${relative(dirname(path), packagePath("zod"))}/index.js`,
    );
    // Inner files name TensorFlow.js and Deno, whose types no public name needs.
    files.set(`types/${relative(packagePath(), path)}`, `// @ts-nocheck\n${local}`);
  });
  for (const { fileName, text } of program.getSourceFiles()) {
    if (fileName.startsWith(zod)) files.set(`types/zod/${relative(zod, fileName)}`, text);
  }
  files.set("types/zod/LICENSE", Deno.readTextFileSync(join(zod, "LICENSE")));
  const entry =
    '/// <reference lib="esnext.disposable" />\nexport * from "./types/lib/web/mod.js";\n';
  return files.set("index.d.ts", entry);
}

/** The manual's section on the package, and the licences of what it holds. */
async function readme(models: readonly string[]): Promise<string> {
  const [, usage] = Deno.readTextFileSync(packagePath("docs", "web.md")).split(/^## .*/m);
  const parts = [
    `# parselab${usage}## Licences`,
    "parselab's code is under the MIT licence. `index.js` also holds libraries under their own, " +
    "such as TensorFlow.js (Apache 2.0). Each model is bound by the licences of its sources.",
  ];
  for (const name of models) {
    const { training } = await readCard(shippedFolder(name));
    const sources = sourcesOf(training)
      .map(({ corpus, licence, credit }) => `- ${corpus} (${licence}). ${credit}`);
    parts.push(`### ${name}`, sources.join("\n"));
  }
  return `${parts.join("\n\n")}\n`;
}

async function packForNpm(file: string): Promise<void> {
  const models = [...DEFAULT_MODELS, ...TINY_MODELS];
  const files = await declarations();
  files.set("package.json", JSON.stringify(MANIFEST, null, 2));
  files.set("index.js", await webModule(models));
  files.set("README.md", await readme(models));
  files.set("LICENSE", Deno.readTextFileSync(packagePath("LICENSE")));
  // As modules, which every bundler carries along unasked.
  for (const name of models) {
    files.set(`models/${name}.js`, `export default ${await modelJson(name)};`);
  }
  const folder = await Deno.makeTempDir();
  try {
    for (const [path, text] of files) await writeAtomically(join(folder, path), text);
    await archive(file, folder, "package", [...files.keys()]);
  } finally {
    await remove(folder);
  }
}

const both = ["parselab.tar.gz", "parselab-npm.tgz"].map((name) => packagePath("build", name));
for (const file of Deno.args[0] ? [userPath(Deno.args[0])] : both) {
  if (file.endsWith("-npm.tgz")) await packForNpm(file);
  else await archive(file, packagePath(), "parselab", CONTENTS);
}
