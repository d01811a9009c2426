/// <reference lib="dom" />
/** One parser's trees for one sentence: a drawing, steps through the k best, and ways to save it. */
import type { Task } from "../../corpora/catalogue.ts";
import { attempt, download, element } from "./browser.ts";
import type { Drawn } from "./service.ts";

export const FORMATS = {
  constituency: { name: "Brackets", ending: "mrg" },
  dependency: { name: "CoNLL-U", ending: "conllu" },
};

function captionOf({ least, behind }: Drawn, rank: number): string {
  if (behind !== undefined) return `Tree ${rank + 1}, which scores ${behind.toFixed(2)} less`;
  if (least === undefined) return "The best tree. This model is not calibrated.";
  return `The best tree. Its least sure part has ${Math.floor(100 * least)}%.`;
}

/** @param runnersUp is called when the reader first steps on */
export function figureOf(task: Task, best: Drawn, runnersUp: () => Promise<Drawn[]>): HTMLElement {
  const template = element<HTMLTemplateElement>("figure").content.firstElementChild!;
  const figure = template.cloneNode(true) as HTMLElement;
  const part = (selector: string): HTMLButtonElement => figure.querySelector(selector)!;
  const back = part('[data-step="-1"]');
  const onward = part('[data-step="1"]');
  let trees = [best];
  let all: Promise<Drawn[]> | undefined;
  let rank = 0;

  function show(): void {
    // The drawing has escaped every word and label.
    part(".drawing").innerHTML = trees[rank].svg;
    part(".about").textContent = captionOf(trees[rank], rank);
    back.disabled = rank === 0;
    onward.disabled = all !== undefined && rank === trees.length - 1;
  }

  async function step(by: number): Promise<void> {
    all ??= runnersUp().then((others) => [best, ...others]);
    trees = await all;
    rank = Math.max(0, Math.min(rank + by, trees.length - 1));
    show();
  }

  back.onclick = () => attempt(() => step(-1));
  onward.onclick = () => attempt(() => step(1));
  const { name, ending } = FORMATS[task];
  part('[data-save="text"]').textContent = name;
  const endings = { svg: "svg", latex: "tex", text: ending };
  for (const format of ["svg", "latex", "text"] as const) {
    const save = (): void => download(`tree.${endings[format]}`, trees[rank][format]);
    part(`[data-save="${format}"]`).onclick = save;
  }
  figure.dataset.task = task;
  show();
  return figure;
}
