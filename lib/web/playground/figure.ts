/// <reference lib="dom" />
/** One parser's trees for one sentence: a drawing that zooms, its readings, and ways to save it. */
import type { Task } from "../../corpora/catalogue.ts";
import { messageOf } from "../../support/errors.ts";
import type { Drawn } from "./worker.ts";

export const FORMATS = {
  constituency: { kind: "phrases", name: "Brackets", ending: "mrg" },
  dependency: { kind: "dependencies", name: "CoNLL-U", ending: "conllu" },
};
const ZOOM_STEP = 1.5;
/** The most that a drawing grows, beside its own size. */
const MOST_ZOOM = 3;

export function element<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function download(name: string, contents: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** A message that floats over the window, wherever the reader has scrolled to. */
export function tell(message: string): void {
  element("fault").textContent = message;
  element("notice").hidden = message === "";
}

/** Does what the user asked for, and shows any fault until the next thing that is asked. */
export async function attempt(action: () => Promise<void>): Promise<void> {
  tell("");
  await action().catch((error) => tell(messageOf(error)));
}

export interface Subject {
  readonly task: Task;
  readonly model: string;
  /** The sentence's number in the text, and its own text. */
  readonly number: number;
  readonly sentence: string;
  /** It is called when the reader first steps on. */
  others(): Promise<Drawn[]>;
}

function captionOf(trees: readonly Drawn[], rank: number, allKnown: boolean): string {
  const { confidence, behind } = trees[rank];
  const place = `Reading ${rank + 1}${allKnown ? ` of ${trees.length}` : ""}`;
  if (behind !== undefined) {
    return `${place}, ${behind.toFixed(2)} points behind. Red: what differs.`;
  }
  if (confidence === undefined) return `${place}. This model is not calibrated.`;
  return `${place}, with a confidence of ${Math.floor(100 * confidence)}%.`;
}

function fileStem({ task, number, sentence }: Subject, rank: number): string {
  const words = sentence.toLowerCase().match(/[\p{L}\p{M}\p{N}]{1,12}/gu)?.slice(0, 4) ?? [];
  return [number, ...words, FORMATS[task].kind, ...rank > 0 ? ["reading", rank + 1] : []].join("-");
}

export function figureOf(subject: Subject, best: Drawn): HTMLElement {
  const template = element<HTMLTemplateElement>("figure").content.firstElementChild!;
  const figure = template.cloneNode(true) as HTMLElement;
  const part = (name: string): HTMLButtonElement => figure.querySelector(`.${name}`)!;
  const box = part("drawing");
  let trees = [best];
  let all: Promise<Drawn[]> | undefined;
  let rank = 0;
  /** Of the drawing's own size. Without one, the style sheet fits it to the window. */
  let scale: number | undefined;

  function resize(): void {
    const svg = box.querySelector("svg")!;
    svg.style.width = scale ? `${scale * svg.viewBox.baseVal.width}px` : "";
    box.classList.toggle("zoomed", scale !== undefined);
    part("out").disabled = scale === undefined;
    part("fit").disabled = scale === undefined;
    part("in").disabled = scale === MOST_ZOOM;
  }

  function show(): void {
    // The drawing has escaped every word and label.
    box.innerHTML = trees[rank].svg;
    part("about").textContent = captionOf(trees, rank, all !== undefined);
    part("back").disabled = rank === 0;
    part("onward").disabled = all !== undefined && rank === trees.length - 1;
    resize();
  }

  async function step(by: number): Promise<void> {
    all ??= subject.others().then((others) => [best, ...others]);
    trees = await all;
    rank = Math.max(0, Math.min(rank + by, trees.length - 1));
    // A page that got shorter could scroll, and take the button from under the pointer.
    figure.style.minHeight = `${figure.offsetHeight}px`;
    show();
  }

  /** What is in the middle of the box stays there. */
  function zoom(by: number): void {
    const svg = box.querySelector("svg")!;
    const shown = (): number => svg.getScreenCTM()!.a;
    const across = (box.scrollLeft + box.clientWidth / 2) / box.scrollWidth;
    const down = (box.scrollTop + box.clientHeight / 2) / box.scrollHeight;
    const wanted = Math.min(MOST_ZOOM, by * shown());
    figure.style.minHeight = "";
    scale = undefined;
    resize();
    if (wanted > 1.01 * shown()) scale = wanted;
    resize();
    box.scrollLeft = across * box.scrollWidth - box.clientWidth / 2;
    box.scrollTop = down * box.scrollHeight - box.clientHeight / 2;
  }

  part("back").onclick = () => attempt(() => step(-1));
  part("onward").onclick = () => attempt(() => step(1));
  part("in").onclick = () => zoom(ZOOM_STEP);
  part("out").onclick = () => zoom(1 / ZOOM_STEP);
  part("fit").onclick = () => zoom(0);
  const { name, ending } = FORMATS[subject.task];
  part("text").textContent = name;
  part("model").textContent = subject.model;
  const endings = { svg: "svg", latex: "tex", text: ending };
  for (const format of ["svg", "latex", "text"] as const) {
    part(format).onclick = () =>
      download(`${fileStem(subject, rank)}.${endings[format]}`, trees[rank][format]);
  }
  figure.dataset.task = subject.task;
  show();
  return figure;
}
