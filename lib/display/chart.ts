export * from "./diagrams.ts";
