import { lstm } from "../engine/lstm.ts";
import { gather, indices } from "../engine/ops.ts";
import { type Parameters, uniform } from "../engine/parameters.ts";
import { tf } from "../engine/tf.ts";
import { range } from "../support/arrays.ts";
import type { Random } from "../support/random.ts";
import { dropout } from "./layers.ts";
import type { Layout } from "./layout.ts";

/** A step costs about as much as this many more sequences in it. */
const STEP_COST = 12;

/** Groups of sequences, longest first, cut wherever a new group costs less than padding. */
function groupByLength({ lengths }: Layout): number[][] {
  const order = range(lengths.length).sort((a, b) => lengths[b] - lengths[a]);
  const groups: number[][] = [];
  let steps = Infinity;
  order.forEach((s, rank) => {
    const padding = (steps - lengths[s]) * (order.length - rank);
    if (lengths[s] < 0.7 * steps && padding > STEP_COST * lengths[s]) {
      groups.push([]);
      steps = lengths[s];
    }
    groups.at(-1)!.push(s);
  });
  return groups;
}

/** How one direction reads a layout: rows to steps for each group, and the way back. */
interface Route {
  readonly groups: { steps: number; rows: tf.Tensor }[];
  readonly back: tf.Tensor;
}

function route(layout: Layout, groups: number[][], reversed: boolean): Route {
  const back = new Int32Array(layout.rows);
  let offset = 0;
  return {
    groups: groups.map((members) => {
      const steps = layout.lengths[members[0]];
      // Padding repeats row 0. It comes after a sequence's end, so it reaches no output.
      const rows = new Int32Array(steps * members.length);
      members.forEach((s, column) => {
        const length = layout.lengths[s];
        for (let t = 0; t < length; t++) {
          const row = layout.starts[s] + (reversed ? length - 1 - t : t);
          rows[t * members.length + column] = row;
          back[row] = offset + t * members.length + column;
        }
      });
      offset += rows.length;
      return { steps, rows: indices(rows) };
    }),
    back: indices(back),
  };
}

export interface BiLstmSettings {
  /** For each direction. */
  readonly hidden: number;
  readonly layers: number;
  /** Applied to each layer's output. */
  readonly dropout: number;
}

/** Maps x: [rows, input] to every layer's output, each [rows, 2 × hidden], forward half first. */
export type BiLstm = (x: tf.Tensor, layout: Layout, noise?: Random) => tf.Tensor[];

export function biLstm(parameters: Parameters, input: number, settings: BiLstmSettings): BiLstm {
  const { hidden } = settings;
  const layers = range(settings.layers).map((l) =>
    ["forward", "backward"].map((direction) => {
      const scope = parameters.scope(`${l}.${direction}`), width = l === 0 ? input : 2 * hidden;
      return {
        W: scope.add("weight", [width + hidden, 4 * hidden], uniform(hidden ** -0.5)),
        // The forget gate starts open.
        b: scope.add("bias", [4 * hidden], (_, i) => Math.floor(i / hidden) === 1 ? 1 : 0),
      };
    })
  );
  return (x, layout, noise) => {
    const groups = groupByLength(layout);
    const routes = [route(layout, groups, false), route(layout, groups, true)];
    return layers.map((directions) =>
      x = tf.tidy(() => {
        const halves = directions.map(({ W, b }, d) => {
          const states = routes[d].groups.map(({ steps, rows }) =>
            lstm(gather(x, rows), steps, W.value, b.value)
          );
          return gather(tf.concat(states), routes[d].back);
        });
        return dropout(tf.concat(halves, 1), settings.dropout, noise);
      })
    );
  };
}
