export { band, bandName, LENGTHS, WIDTHS } from "./counts.ts";
