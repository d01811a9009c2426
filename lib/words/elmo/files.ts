/** An ELMo's files: a model folder of ours, or AllenNLP's JSON options and HDF5 weights. */
import { join } from "node:path";
import { holdsModel, readModel } from "../../network/folder.ts";
import { ElmoOptions } from "../../nn/settings.ts";
import { range } from "../../support/arrays.ts";
import { ParselabError } from "../../support/errors.ts";
import { importOnDemand } from "../../support/files.ts";
import { under, type Weights } from "../../support/safetensors.ts";
import { readJson, validate, z } from "../../support/schema.ts";

function fileIn(folder: string, ending: string): string {
  const entries = Deno.statSync(folder).isDirectory ? [...Deno.readDirSync(folder)] : [];
  const found = entries.filter(({ name }) => name.endsWith(ending));
  if (found.length === 1) return join(folder, found[0].name);
  throw new ParselabError(
    `${folder}: expected a folder with one *${ending}, and found ${found.length}`,
  );
}

/** Our name for each dataset. The gate that ELMo calls "carry" weights the transform, as ours does. */
function datasets({ char_cnn: cnn, lstm }: ElmoOptions): Map<string, string> {
  const dense = (ours: string, group: string, name: string): [string, string][] => [
    [`cnn.${ours}.weight`, `${group}/W_${name}`],
    [`cnn.${ours}.bias`, `${group}/b_${name}`],
  ];
  return new Map([
    ["cnn.table", "char_embed"],
    ...cnn.filters.flatMap((_, i) => dense(`filters.${i}`, "CNN", `cnn_${i}`)),
    ...range(cnn.n_highway).flatMap((k) => [
      ...dense(`highway.${k}.gate`, `CNN_high_${k}`, "carry"),
      ...dense(`highway.${k}.transform`, `CNN_high_${k}`, "transform"),
    ]),
    ...dense("projection", "CNN_proj", "proj"),
    ...[0, 1].flatMap((d) =>
      range(lstm.n_layers).flatMap((l) =>
        Object.entries({ "gates.weight": "W_0", "gates.bias": "B", "projection.weight": "W_P_0" })
          .map(([ours, name]): [string, string] => [
            `lstm.${d}.${l}.${ours}`,
            `RNN_${d}/RNN/MultiRNNCell/Cell${l}/LSTMCell/${name}`,
          ])
      )
    ),
  ]);
}

/** The float datasets of an HDF5 file, under the keys of `names`. */
export async function readHdf5(path: string, names: Map<string, string>): Promise<Weights> {
  const { default: h5 } = await importOnDemand<typeof import("npm:h5wasm@0.10.3/node")>(
    "npm:h5wasm@0.10.3/node",
  );
  (await h5.ready).activate_throwing_error_handler();
  let file: InstanceType<typeof h5.File> | undefined;
  try {
    file = new h5.File(path, "r");
    return new Map(Array.from(names, ([key, name]) => {
      const dataset = file!.get(name);
      const values = dataset instanceof h5.Dataset && dataset.value;
      if (!(values instanceof Float32Array)) {
        throw new ParselabError(`${path}: there is no float array ${name}`);
      }
      return [key, { shape: (dataset as InstanceType<typeof h5.Dataset>).shape!, values }];
    }));
  } catch (error) {
    throw error instanceof ParselabError
      ? error
      : new ParselabError(`${path}: cut short, or not an HDF5 file`, { cause: error });
  } finally {
    file?.close();
  }
}

export async function readElmo(
  folder: string,
): Promise<{ options: ElmoOptions; weights: Weights }> {
  if (holdsModel(folder)) {
    const network = (await readModel(folder)).networks["language-model"];
    if (!network) throw new ParselabError(`${folder}: holds no language model`);
    const { elmo } = validate(
      z.object({ elmo: ElmoOptions }),
      network.description.settings,
      folder,
    );
    return { options: elmo, weights: under("elmo", network.weights) };
  }
  const path = fileIn(folder, "options.json");
  const options = validate(ElmoOptions, await readJson(path), path);
  const weights = await readHdf5(fileIn(folder, "weights.hdf5"), datasets(options));
  for (const entry of weights.values()) {
    // A convolution's [1, span, dim, filters] is a matrix over a window's characters.
    if (entry.shape.length === 4) entry.shape = [entry.shape[1] * entry.shape[2], entry.shape[3]];
  }
  return { options, weights };
}
