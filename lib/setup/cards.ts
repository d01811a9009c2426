/** The NVIDIA cards that this process may use, as their driver tells them. */
import process from "node:process";

export interface Card {
  /** What CUDA_VISIBLE_DEVICES calls it. */
  readonly id: string;
  readonly name: string;
  readonly memoryGB: number;
  /** Whether its products of single-precision matrices round their factors to TF32. */
  readonly tf32: boolean;
}

const DRIVER = {
  cuInit: { parameters: ["u32"], result: "i32" },
  cuDeviceGetCount: { parameters: ["buffer"], result: "i32" },
  cuDeviceGetName: { parameters: ["buffer", "i32", "i32"], result: "i32" },
  cuDeviceTotalMem_v2: { parameters: ["buffer", "i32"], result: "i32" },
  cuDeviceGetAttribute: { parameters: ["buffer", "i32", "i32"], result: "i32" },
} as const;
const COMPUTE_CAPABILITY_MAJOR = 75;

/** The driver reads CUDA_VISIBLE_DEVICES once, as it starts. */
let found: Card[] | undefined;

function ask(): Card[] {
  let driver;
  try {
    driver = Deno.dlopen("libcuda.so.1", DRIVER).symbols;
  } catch {
    return [];
  }
  const count = new Int32Array(1);
  if (driver.cuInit(0) !== 0 || driver.cuDeviceGetCount(count) !== 0) return [];
  const ids = process.env.CUDA_VISIBLE_DEVICES?.split(",");
  return Array.from({ length: count[0] }, (_, card) => {
    const name = new Uint8Array(256);
    const bytes = new BigUint64Array(1);
    const major = new Int32Array(1);
    driver.cuDeviceGetName(name, name.length, card);
    driver.cuDeviceTotalMem_v2(bytes, card);
    driver.cuDeviceGetAttribute(major, COMPUTE_CAPABILITY_MAJOR, card);
    return {
      id: ids?.[card].trim() ?? `${card}`,
      name: new TextDecoder().decode(name.subarray(0, name.indexOf(0))),
      memoryGB: Math.round(Number(bytes[0]) / 2 ** 30),
      tf32: major[0] >= 8 && process.env.NVIDIA_TF32_OVERRIDE !== "0",
    };
  });
}

/** A process computes on the first. There are none where there is no driver. */
export function cards(): Card[] {
  found ??= ask();
  return found;
}
