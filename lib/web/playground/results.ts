/// <reference lib="dom" />
/** The figures for the text in the box, kept up to date as it changes. */
import type { Remote } from "npm:comlink@4.4.2";
import { element } from "./browser.ts";
import { figureOf } from "./figure.ts";
import type { Found, Service } from "./service.ts";

/** The figures that are drawn before the reader asks for more. */
const AT_A_TIME = 10;

function headingOf(sentence: string): HTMLElement {
  const heading = document.createElement("h3");
  heading.dir = "auto";
  heading.textContent = sentence;
  return heading;
}

export class Results {
  #text = "";
  #found: Found[] = [];
  #shown = 0;
  /** Counts the texts. Work for an earlier one stops at its next step. */
  #turn = 0;

  constructor(private readonly service: Remote<Service>) {}

  async show(text: string, language?: string): Promise<void> {
    this.#turn++;
    const turn = this.#turn;
    this.#text = text;
    this.#found = [];
    this.#shown = 0;
    this.#setBusy();
    try {
      const found = await this.service.split(text, language);
      if (turn === this.#turn) this.#found = found;
    } finally {
      if (turn === this.#turn) await this.more();
    }
  }

  async more(): Promise<void> {
    const turn = this.#turn;
    const figures = element("figures");
    this.#setBusy();
    if (this.#found.length === 0) figures.replaceChildren();
    try {
      for (const found of this.#found.slice(this.#shown, this.#shown + AT_A_TIME)) {
        const best = await this.service.best(found);
        if (turn !== this.#turn) return;
        // The last text's figures stay until now, so that the page does not flicker.
        if (this.#shown === 0) figures.replaceChildren();
        const before = this.#found[this.#shown - 1];
        if (before?.start !== found.start || before.end !== found.end) {
          figures.append(headingOf(this.#text.slice(found.start, found.end)));
        }
        figures.append(figureOf(found.task, best, () => this.service.runnersUp(found)));
        figures.inert = false;
        this.#shown++;
      }
    } finally {
      if (turn === this.#turn) this.#setDone();
    }
  }

  #setBusy(): void {
    element("status").textContent = "Parsing…";
    element("more").hidden = true;
    // The worker no longer has the sentences of the last text's figures.
    element("figures").inert = this.#shown === 0;
  }

  #setDone(): void {
    const sentences = (some: Found[]): number =>
      some.filter(({ task }) => task === "dependency").length;
    const shown = sentences(this.#found.slice(0, this.#shown));
    element("status").textContent = `Sentences shown: ${shown} of ${sentences(this.#found)}`;
    element("more").hidden = this.#shown === this.#found.length;
  }
}
