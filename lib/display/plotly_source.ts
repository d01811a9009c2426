import "npm:plotly.js-cartesian-dist-min@4.1.1/package.json" with { type: "json" };

/** plotly.js as a script, for a jsdom window or an exported page. */
export function plotlySource(): string {
  const manifest = import.meta.resolve("npm:plotly.js-cartesian-dist-min@4.1.1/package.json");
  return Deno.readTextFileSync(new URL("plotly-cartesian.min.js", manifest));
}
