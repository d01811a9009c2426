/** The inner loops of the matrix product, as WebAssembly text that is assembled on loading. */
import { compile } from "npm:watr@5.13.8";
import { range } from "../../support/arrays.ts";

/** A tile's sums take two vectors a row, and with their inputs must fit x86's sixteen registers. */
export const TILE_ROWS = 5;
export const TILE_COLUMNS = 8;

/** Matrices are given by address, and `rowOfX` and the like are a row's length in bytes. */
export interface Tiles {
  /** Copies a tile's columns of W, row after row, into a panel. */
  pack(W: number, rowOfW: number, panel: number, panelEnd: number): void;
  /** Writes x·panel + bias for a tile's rows, but for none past row `last`, counted from 0. */
  multiply(
    x: number,
    rowOfX: number,
    last: number,
    panel: number,
    bias: number,
    out: number,
    rowOfOut: number,
  ): void;
}

function eachRow(code: (r: number) => string): string {
  return range(TILE_ROWS).map(code).join("\n");
}

function advance(name: string, bytes: number): string {
  return `local.get $${name}  i32.const ${bytes}  i32.add  local.set $${name}`;
}

/** The address of row r. Rows past the last repeat it, so a short tile needs no code of its own. */
function rowAt(r: number, first: string, length: string): string {
  return `
    (select (i32.const ${r}) (local.get $last) (i32.lt_u (i32.const ${r}) (local.get $last)))
    local.get $${length}  i32.mul  local.get $${first}  i32.add`;
}

const PACK = `
  (func (export "pack") (param $W i32) (param $rowOfW i32) (param $panel i32) (param $end i32)
    (loop $next
      (v128.store (local.get $panel) (v128.load (local.get $W)))
      (v128.store offset=16 (local.get $panel) (v128.load offset=16 (local.get $W)))
      (local.set $W (i32.add (local.get $W) (local.get $rowOfW)))
      ${advance("panel", 32)}
      (br_if $next (i32.lt_u (local.get $panel) (local.get $end)))))`;

/** @param multiplyAdd the instructions that take a, b and c from the stack, and leave a·b + c */
function multiply(multiplyAdd: string): string {
  const declare = (r: number): string => `
    (local $x${r} i32) (local $left${r} v128) (local $right${r} v128)`;
  const start = (r: number): string => `
    ${rowAt(r, "x", "rowOfX")}  local.set $x${r}
    (local.set $left${r} (v128.load (local.get $bias)))
    (local.set $right${r} (v128.load offset=16 (local.get $bias)))`;
  const addTerm = (r: number): string => `
    (local.set $value (v128.load32_splat (local.get $x${r})))
    local.get $value  local.get $left  local.get $left${r}  ${multiplyAdd}  local.set $left${r}
    local.get $value  local.get $right  local.get $right${r}  ${multiplyAdd}  local.set $right${r}
    ${advance(`x${r}`, 4)}`;
  const finish = (r: number): string => `
    ${rowAt(r, "out", "rowOfOut")}  local.get $left${r}  v128.store
    ${rowAt(r, "out", "rowOfOut")}  local.get $right${r}  v128.store offset=16`;
  return `
    (func (export "multiply")
      (param $x i32) (param $rowOfX i32) (param $last i32) (param $panel i32) (param $bias i32)
      (param $out i32) (param $rowOfOut i32)
      (local $end i32) (local $value v128) (local $left v128) (local $right v128) (local $held v128)
      ${eachRow(declare)}
      ${eachRow(start)}
      (local.set $end (i32.add (local.get $x) (local.get $rowOfX)))
      (loop $next
        (local.set $left (v128.load (local.get $panel)))
        (local.set $right (v128.load offset=16 (local.get $panel)))
        ${eachRow(addTerm)}
        ${advance("panel", 32)}
        (br_if $next (i32.lt_u (local.get $x0) (local.get $end))))
      ${eachRow(finish)})`;
}

/** The faster form first. Some browsers lack its instruction. */
export const MULTIPLY_ADDS = [
  "f32x4.relaxed_madd",
  "local.set $held  f32x4.mul  local.get $held  f32x4.add",
];

export async function loadTiles(memory: WebAssembly.Memory, forms = MULTIPLY_ADDS): Promise<Tiles> {
  const assemble = (form: string): BufferSource => {
    const text = `(module (import "library" "memory" (memory 0)) ${PACK} ${multiply(form)})`;
    return new Uint8Array(compile(text));
  };
  const binary = forms.values().map(assemble).find((bytes) => WebAssembly.validate(bytes))!;
  const { instance } = await WebAssembly.instantiate(binary, { library: { memory } });
  return instance.exports as unknown as Tiles;
}
