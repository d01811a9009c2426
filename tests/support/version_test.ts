import { assertStringIncludes, assertThrows } from "#assert";
import { checkDeno, ParselabError } from "../../lib/support/errors.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { LEAST_DENO } from "../../lib/support/version.ts";

Deno.test("a Deno older than the one that the manual states is refused", () => {
  const manual = Deno.readTextFileSync(packagePath("docs", "setup.md"));
  assertStringIncludes(manual, `Deno ${LEAST_DENO} or later`);
  for (const version of ["1.46.3", "2.4.5"]) {
    assertThrows(() => checkDeno(version), ParselabError, `this is Deno ${version}`);
  }
  for (const version of [LEAST_DENO, "2.10.0", "3.0.0-rc.1"]) checkDeno(version);
});
