/** In a page, in place of Node's modules. Only code that reads, fetches or writes files calls them. */
import { ParselabError } from "../../support/errors.ts";

function absent(): never {
  throw new ParselabError("this needs a file system, and a web page has none");
}

export {
  absent as basename,
  absent as Buffer,
  absent as crc32,
  absent as createGunzip,
  absent as dirname,
  absent as existsSync,
  absent as extname,
  absent as fileURLToPath,
  absent as homedir,
  absent as isUtf8,
  absent as join,
  absent as resolve,
  absent as sep,
  absent as setTimeout,
};
