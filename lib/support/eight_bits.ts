/** A matrix in 8 bits a value: whole numbers from −127 to 127, times a scale for each row. */

const LARGEST = 127;

/** A scale of 16 significant bits times a 7-bit number is exact, so storing twice changes nothing. */
function scaleFor(largest: number): number {
  const scale = Float32Array.of(largest / LARGEST);
  new Uint32Array(scale.buffer)[0] &= 0xffffff00;
  return scale[0];
}

export function scalesOf(values: Float32Array, rows: number): Float32Array {
  const width = values.length / rows;
  return Float32Array.from({ length: rows }, (_, row) => {
    const inRow = values.subarray(row * width, (row + 1) * width);
    return scaleFor(inRow.reduce((largest, x) => Math.max(largest, Math.abs(x)), 0));
  });
}

export function quantised(values: Float32Array, scales: Float32Array): Int8Array {
  const width = values.length / scales.length;
  const whole = new Int8Array(values.length);
  for (let i = 0; i < whole.length; i++) {
    whole[i] = Math.round(values[i] / scales[Math.floor(i / width)]);
  }
  return whole;
}

/** Multiplies each row of whole numbers by its scale, in place. */
export function rescale(values: Float32Array, scales: Float32Array): void {
  const width = values.length / scales.length;
  scales.forEach((scale, row) => {
    for (let i = row * width, end = i + width; i < end; i++) values[i] *= scale;
  });
}
