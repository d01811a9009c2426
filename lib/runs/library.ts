/** parselab's own exports, as a fingerprint of a user's code sees them. */
const modules: object[] = [];

/** `lib/parts.ts`, through which all users' code is defined, names itself and `lib/mod.ts`. */
export function declareLibrary(...namespaces: object[]): void {
  modules.push(...namespaces);
}

/** A module stands for itself too, so that a later export does not lose a user their records. */
export function libraryExports(): Record<string, unknown> {
  const whole = modules.map((module, i) => [`module ${i}`, module]);
  return Object.assign(Object.fromEntries(whole), ...modules);
}
