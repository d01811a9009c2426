export * from "./plots.ts";
