export { refuseForeign } from "./recognise.ts";
