/**
 * A digest of a user's code, with every function and value that it refers to, so that no edit can
 * find an earlier run's record. JavaScript hides a closure's variables; V8's inspector shows them.
 */
import { createHash } from "node:crypto";
import { tf } from "../engine/tf.ts";
import { entriesOf, libraryExports } from "./library.ts";
import process from "node:process";
import findGlobals from "npm:acorn-globals@7.0.1";

// The notebook kernel cannot import this module by name.
const { Session } = process.getBuiltinModule("node:inspector/promises");
type Session = InstanceType<typeof Session>;
type Variables = Record<string, unknown>;
let handovers = 0;

/** The variables that a function can see, innermost scope first. */
async function scopesOf(code: unknown, session: Session): Promise<Variables[]> {
  // Values pass to and from the inspector through a global, one for each call in flight.
  handovers++;
  const name = `parselab.handover.${handovers}`;
  const key = Symbol.for(name);
  const shelf = globalThis as unknown as Record<symbol, unknown>;
  const slot = `globalThis[Symbol.for("${name}")]`;
  try {
    shelf[key] = code;
    const { result } = await session.post("Runtime.evaluate", { expression: slot });
    const { internalProperties } = await session
      .post("Runtime.getProperties", { objectId: result.objectId!, ownProperties: true });
    const objectId = internalProperties?.find(({ name }) => name === "[[Scopes]]")?.value?.objectId;
    const functionDeclaration = `function () { ${slot} = Array.from(this, (s) => s.object); }`;
    await session.post("Runtime.callFunctionOn", { objectId, functionDeclaration });
    return shelf[key] as Variables[];
  } finally {
    delete shelf[key];
  }
}

function freeNames(source: string): string[] {
  const names = (code: string): string[] =>
    findGlobals(code, { ecmaVersion: "latest" }).map(({ name }: { name: string }) => name);
  try {
    return names(`(${source})`);
  } catch {
    return names(`({ ${source} })`); // A method.
  }
}

const isNative = (code: unknown): boolean => /\{\s*\[native code\]\s*\}$/.test(`${code}`);

/** The name and value of each variable that a function reads from outside itself. */
async function capturedBy(code: unknown, session: Session): Promise<unknown[]> {
  const scopes = await scopesOf(code, session);
  return freeNames(`${code}`).flatMap((name) => {
    // The language's own globals are not enumerable, and the runtime's are mostly getters.
    const found = scopes.map((scope) => Object.getOwnPropertyDescriptor(scope, name)).find(Boolean);
    return found?.enumerable ? [name, found.value] : [];
  });
}

/** What an object is made of. */
function contentsOf(value: object): unknown[] {
  if (value instanceof tf.Tensor) return [value.shape, value.dataSync()];
  if (value instanceof RegExp || value instanceof Date) return [`${value.valueOf()}`];
  const entries = value instanceof Map || value instanceof Set ? [...value] : [];
  return [Object.getPrototypeOf(value)?.constructor, ...entries, ...entriesOf(value).flat()];
}

export async function fingerprint(root: unknown): Promise<string> {
  // The library stands for itself by name: its revisions say when its results change.
  const library = { ...libraryExports(), Deno, console };
  const seen = new Map<unknown, string>(
    Object.entries({ ...tf, ...library }).filter(([, x]) => Object(x) === x)
      .map(([name, x]) => [x, name]),
  );
  const hash = createHash("sha256");
  const session = new Session();
  const pending = [root];
  const write = (...fields: unknown[]): unknown => hash.update(JSON.stringify(fields));
  session.connect();
  try {
    for (let count = 0; pending.length > 0; count++) {
      const value = pending.pop();
      if (Object(value) !== value) write(typeof value, String(value));
      else if (seen.has(value)) write("seen", seen.get(value));
      else if (ArrayBuffer.isView(value)) {
        write(value.constructor.name, value.byteLength);
        hash.update(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
      } else {
        seen.set(value, `${count}`);
        const parts = contentsOf(value as object);
        if (typeof value === "function") {
          parts.push(`${value}`, Object.getPrototypeOf(value));
          if (!isNative(value)) parts.push(...await capturedBy(value, session));
        }
        write(parts.length);
        for (const part of parts) pending.push(part);
      }
    }
  } finally {
    session.disconnect();
  }
  return hash.digest("hex");
}
