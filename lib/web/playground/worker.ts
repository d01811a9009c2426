/** The playground's worker. A page opened from a file may start only a classic one, with no imports. */
import { expose, proxy } from "npm:comlink@4.4.2";
import { Service } from "./service.ts";

async function start(library: Blob): Promise<Service> {
  return proxy(new Service(await import(URL.createObjectURL(library))));
}

expose(start);
