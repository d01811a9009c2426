/// <reference lib="dom" />
/** The playground's own script: it starts the worker, and connects the controls to it. */
import { type Remote, transfer, wrap } from "npm:comlink@4.4.2";
import type { Task } from "../../corpora/catalogue.ts";
import { attempt, download, element, takeEmbedded } from "./browser.ts";
import { FORMATS } from "./figure.ts";
import { Results } from "./results.ts";
import type { Opened, Service } from "./service.ts";

const text = element<HTMLTextAreaElement>("text");
const language = element<HTMLSelectElement>("language");
const credits = new Map<Task, HTMLElement>();

function embeddedScript(id: string): Blob {
  return new Blob([takeEmbedded(id)], { type: "text/javascript" });
}

async function startService(): Promise<Remote<Service>> {
  const worker = new Worker(URL.createObjectURL(embeddedScript("worker")));
  const start = wrap<(library: Blob) => Promise<unknown>>(worker);
  return await start(embeddedScript("library")) as Remote<Service>;
}

function describe({ task, name, training, languages = [] }: Opened): void {
  const item = document.createElement("li");
  const sources = [training, ...training.earlier ?? []]
    .map(({ corpus, licence, credit }) => `${corpus} (${licence}). ${credit}`);
  item.textContent = `${name}: ${sources.join(" ")}`;
  credits.set(task, item);
  element("credits").replaceChildren(...credits.values());
  if (task !== "constituency") return;
  language.replaceChildren(...languages.map(({ name, corpus }) => new Option(name, corpus)));
  language.hidden = languages.length === 0;
}

async function openEmbedded(service: Remote<Service>): Promise<void> {
  for (const holder of Array.from(document.querySelectorAll<HTMLElement>("[data-model]"))) {
    const name = holder.dataset.model!;
    const bytes = { card: takeEmbedded(`${name}-card`), weights: takeEmbedded(`${name}-weights`) };
    describe(await service.open(transfer(bytes, [bytes.weights.buffer]), name));
  }
}

async function start(): Promise<void> {
  const service = await startService();
  await openEmbedded(service);
  const results = new Results(service);
  const refresh = (): Promise<void> => results.show(text.value, language.value || undefined);

  async function openOwn(given: FileList | null | undefined): Promise<void> {
    const files = Array.from(given ?? []);
    if (files.length === 0) return;
    describe(await service.open(files, files.length === 1 ? files[0].name : "your model"));
    await refresh();
  }

  async function saveAll(task: Task): Promise<void> {
    const button = element<HTMLButtonElement>(`all-${task}`);
    button.disabled = true;
    try {
      download(`trees.${FORMATS[task].ending}`, await service.all(task, text.value));
    } finally {
      button.disabled = false;
    }
  }

  text.oninput = () => attempt(refresh);
  language.onchange = () => attempt(refresh);
  element("more").onclick = () => attempt(() => results.more());
  for (const task of credits.keys()) {
    const button = element<HTMLButtonElement>(`all-${task}`);
    button.onclick = () => attempt(() => saveAll(task));
    button.disabled = false;
  }
  const picker = element<HTMLInputElement>("files");
  picker.onchange = () => attempt(() => openOwn(picker.files));
  // Dragged text is left to the box.
  const holdsFiles = (event: DragEvent): boolean => event.dataTransfer!.types.includes("Files");
  document.ondragover = (event) => {
    if (holdsFiles(event)) event.preventDefault();
  };
  document.ondrop = (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    attempt(() => openOwn(event.dataTransfer!.files));
  };
  await refresh();
}

await attempt(start);
