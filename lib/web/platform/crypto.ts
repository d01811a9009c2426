/** In a page, in place of `node:crypto`. The browser's own digest is absent on plain http. */
import { sha256 } from "npm:@noble/hashes@2.5.1/sha2.js";
import { bytesToHex } from "npm:@noble/hashes@2.5.1/utils.js";

/** As much of Node's as checks a model's weights. */
export function createHash(): { update(bytes: Uint8Array): { digest(): string } } {
  return { update: (bytes) => ({ digest: () => bytesToHex(sha256(bytes)) }) };
}
