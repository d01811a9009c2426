import type { Reliability } from "../evaluate/calibration.ts";
import { escapeMarkup } from "./escape.ts";
import { figure } from "./figure.ts";
import type { Displayable } from "./notebook.ts";

/** Accuracy against confidence, for each named system. A larger marker holds more phrases or arcs. */
export function reliabilityDiagram(
  systems: Readonly<Record<string, Reliability>>,
): Promise<Displayable> {
  const curves = Object.entries(systems).map(([name, { bins, error }]) => ({
    name: `${escapeMarkup(name)}, error ${error.toFixed(3)}`,
    mode: "lines+markers",
    x: bins.map(({ confidence }) => confidence),
    y: bins.map(({ accuracy }) => accuracy),
    text: bins.map(({ count }) => `${count}`),
    marker: { size: bins.map(({ count }) => 3 + 3 * Math.log10(count)) },
  }));
  const ideal = { mode: "lines", x: [0, 1], y: [0, 1], line: { dash: "dash", color: "#999" } };
  const axis = (text: string): object => ({ title: { text }, range: [0, 1.03] });
  return figure({
    data: [...curves, { ...ideal, name: "perfectly calibrated" }],
    layout: { xaxis: axis("confidence"), yaxis: axis("share right"), legend: { x: 0.02, y: 0.98 } },
  }, `Reliability of ${Object.keys(systems).join(", ")}`);
}
