/// <reference lib="dom" />
/** The page's elements, its embedded files, its downloads and its messages. */
import { messageOf } from "../../support/errors.ts";

export function element<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** The file's element is removed, since a model's takes tens of megabytes. */
export function takeEmbedded(id: string): Uint8Array<ArrayBuffer> {
  const holder = element(id);
  holder.remove();
  return Uint8Array.fromBase64(holder.textContent);
}

export function download(name: string, contents: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Does what the user asked for, and shows any fault until the next thing that is asked. */
export async function attempt(action: () => Promise<void>): Promise<void> {
  element("fault").textContent = "";
  try {
    await action();
  } catch (error) {
    element("fault").textContent = messageOf(error);
  }
}
