/// <reference lib="dom" />
/** The playground's own script: its models, and the figures for the text in the box. */
import { type Remote, wrap } from "npm:comlink@4.4.2";
import type { Task } from "../../corpora/catalogue.ts";
import { messageOf } from "../../support/errors.ts";
import { attempt, download, element, figureOf, FORMATS, tell } from "./figure.ts";
import type { Carried, Model, Service } from "./worker.ts";

const TASKS = Object.keys(FORMATS) as Task[];
/** The figures that are drawn before the reader asks for more. */
const AT_A_TIME = 10;

interface Opened extends ReturnType<Model["about"]> {
  readonly name: string;
  readonly model: Remote<Model>;
  readonly isOwn: boolean;
}

/** One parser's sentence, and its place in the text. */
interface Found {
  readonly parser: Opened;
  readonly index: number;
  readonly start: number;
  readonly end: number;
}

const box = element<HTMLTextAreaElement>("text");
const menu = (kind: "model" | "language", task: Task): HTMLSelectElement =>
  element(`${kind}-${task}`);
const opened: Record<Task, Opened[]> = { constituency: [], dependency: [] };
const inUse = (task: Task): Opened => opened[task][menu("model", task).selectedIndex];
const languageOf = (task: Task): string | undefined => menu("language", task).value || undefined;

function make(tag: string, text: string, attributes: object = {}): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent: text }, attributes);
}

/** What `site/playground.ts` put in a script. The element goes, since a model's is large. */
function dataOf<T>(script: Element): T {
  script.remove();
  return (script as Element & { data: T }).data;
}

/** Nothing, if the page was sent alone. */
function beside<T>(name: string): Promise<T | undefined> {
  const script = make("script", "", { src: `playground/${name}.js` });
  return new Promise((resolve) => {
    script.onload = () => resolve(dataOf(script));
    script.onerror = () => resolve(dataOf(script));
    document.head.append(script);
  });
}

const [library, worker] = dataOf<string[]>(element("code"))
  .map((code) => new Blob([Uint8Array.fromBase64(code)], { type: "text/javascript" }));
const service = wrap<Service>(new Worker(URL.createObjectURL(worker)));

/** What is being shown. Work for an earlier one stops at its next step. */
let showing = { text: "", found: [] as Found[], shown: 0 };

/** A sentence that is refused has its message in the place of its figure. */
async function resultOf({ parser, index }: Found, sentence: string): Promise<HTMLElement> {
  const { task, name, model } = parser;
  const others = (): ReturnType<Model["others"]> => model.others(index);
  try {
    return figureOf(
      { task, model: name, number: index + 1, sentence, others },
      await model.best(index),
    );
  } catch (error) {
    return make("p", `${name}: ${messageOf(error)}`, { className: "refused" });
  }
}

function setBusy(): void {
  element("status").textContent = "Parsing…";
  element("more").hidden = true;
  // The worker no longer has the sentences of the last text's figures.
  element("figures").inert = showing.shown === 0;
}

async function showMore(): Promise<void> {
  const own = showing;
  const { text, found } = own;
  const figures = element("figures");
  setBusy();
  if (found.length === 0) figures.replaceChildren();
  for (const next of found.slice(own.shown, own.shown + AT_A_TIME)) {
    const sentence = text.slice(next.start, next.end);
    const result = await resultOf(next, sentence);
    if (own !== showing) return;
    // The last text's figures stay until now, so that the page does not flicker.
    if (own.shown === 0) figures.replaceChildren();
    const before = found[own.shown - 1];
    if (before?.start !== next.start || before.end !== next.end) {
      figures.append(make("h3", sentence, { dir: "auto" }));
    }
    figures.append(result);
    figures.inert = false;
    own.shown++;
  }
  const [shown, all] = [found.slice(0, own.shown), found]
    .map((some) => some.filter(({ parser }) => parser.task === "dependency").length);
  element("status").textContent = `Sentences shown: ${shown} of ${all}`;
  element("more").hidden = own.shown === found.length;
}

async function refresh(): Promise<void> {
  const own: typeof showing = { text: box.value, found: [], shown: 0 };
  showing = own;
  setBusy();
  try {
    const each = await Promise.all(
      TASKS.map(inUse).map(async (parser) => {
        const places = await parser.model.split(own.text, languageOf(parser.task));
        return places.map((place, index) => ({ ...place, parser, index }));
      }),
    );
    own.found = each.flat().sort((a, b) => a.start - b.start);
  } catch (error) {
    if (own === showing) tell(messageOf(error));
  }
  if (own === showing) await showMore();
}

/** Each credit once, with the models in use that learned from it. */
function showCredits(): void {
  const uses = TASKS.flatMap((task) => inUse(task) ?? []).flatMap(({ name, sources }) =>
    sources.map((source) => ({ ...source, name }))
  );
  const items = Array.from(
    Map.groupBy(uses, ({ licence, credit }) => licence + credit).values(),
    (same) => {
      const [{ licence, credit }] = same;
      const item = make("li", "");
      const all = (key: "corpus" | "name"): string =>
        [...new Set(same.map((use) => use[key]))].join(" and ");
      const lines = [`Licence: ${licence}`, credit && `Credit: ${credit}`].filter(Boolean);
      item.append(
        make("b", all("corpus")),
        `, in ${all("name")}`,
        ...lines.map((line) => make("div", line)),
      );
      return item;
    },
  );
  element("credits").replaceChildren(...items);
}

/** Follows a change in a task's menu of models. */
function chosen(task: Task): void {
  const { languages = [] } = inUse(task);
  const options = languages.map(({ name, corpus }) => new Option(name, corpus));
  menu("language", task).replaceChildren(...options);
  menu("language", task).hidden = languages.length === 0;
  showCredits();
}

/** A user's model replaces the last of its kind, and is not put aside for one of ours. */
async function open(files: Carried | File[], name: string): Promise<void> {
  const model = await service.open(files, name) as Remote<Model>;
  const about = await model.about();
  const { task } = about;
  const isOwn = Array.isArray(files);
  const [before, all] = [inUse(task), opened[task]];
  const added = { ...about, name, model, isOwn };
  const replaced = all.find((one) => isOwn && one.isOwn);
  opened[task] = [...all.filter((one) => one !== replaced), added];
  const used = before?.isOwn && !isOwn ? before : added;
  menu("model", task).replaceChildren(
    ...opened[task].map((one) => new Option(one.name, one.name, false, one === used)),
  );
  if (used === added) chosen(task);
  replaced?.model.close();
}

async function openCarried(): Promise<void> {
  await service.start(library);
  for (const script of Array.from(element("models").children)) {
    await open(dataOf<Carried>(script), script.id);
  }
}

async function openBeside(): Promise<void> {
  const names = await beside<string[]>("models") ?? [];
  if (names.length === 0) return;
  document.body.prepend(element<HTMLTemplateElement>("menu").content);
  try {
    for (const name of names) {
      element("loading").textContent = `Loading ${name}, which is more accurate…`;
      const model = await beside<Carried>(name);
      if (!model) throw new Error(`${name} could not be loaded, so the tiny parser stays`);
      await open(model, name);
      await refresh();
    }
  } finally {
    element("loading").textContent = "";
  }
}

const ready = openCarried();

/** What is asked for early waits for the parsers. */
function asked(action: () => Promise<void>): Promise<void> {
  return attempt(() => ready.then(action));
}

function openOwn(given: FileList): void {
  const files = Array.from(given);
  if (files.length === 0) return;
  asked(async () => {
    await open(files, files.length === 1 ? files[0].name : "your model");
    await refresh();
  });
}

box.oninput = () => asked(refresh);
element("more").onclick = () => asked(showMore);
element("dismiss").onclick = () => tell("");
for (const task of TASKS) {
  menu("language", task).onchange = () => asked(refresh);
  menu("model", task).onchange = () => {
    chosen(task);
    asked(refresh);
  };
  const save = element<HTMLButtonElement>(`all-${task}`);
  save.onclick = async () => {
    const { kind, ending } = FORMATS[task];
    save.disabled = true;
    await asked(async () =>
      download(`all-${kind}.${ending}`, await inUse(task).model.all(box.value, languageOf(task)))
    );
    save.disabled = false;
  };
}
const picker = element<HTMLInputElement>("files");
element("choose").onclick = () => picker.click();
picker.onchange = () => {
  openOwn(picker.files!);
  // Otherwise the same name, chosen again, would be no change.
  picker.value = "";
};
// Dragged text is left to the box.
const holdsFiles = (event: DragEvent): boolean => event.dataTransfer!.types.includes("Files");
document.ondragover = (event) => {
  if (holdsFiles(event)) event.preventDefault();
};
document.ondrop = (event) => {
  if (!holdsFiles(event)) return;
  event.preventDefault();
  openOwn(event.dataTransfer!.files);
};

await asked(async () => {
  await refresh();
  await openBeside();
});
