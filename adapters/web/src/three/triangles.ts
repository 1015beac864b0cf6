import type { BufferAttribute, InterleavedBufferAttribute } from 'three';
import { badArgument } from '../errors.js';
import type { Box, MeshDesc } from '../scene.js';

export type Positions = BufferAttribute | InterleavedBufferAttribute;

export interface Triangles extends MeshDesc {
  positions: Float32Array;
  stride: number;
}

/** False for what lives only on the GPU, or was freed after its upload. */
export function isReadable(attribute: Positions): boolean {
  const buffer = 'data' in attribute ? attribute.data : attribute;
  const storage =
    'isStorageBufferAttribute' in buffer || 'isStorageInstancedBufferAttribute' in buffer;
  return !storage && ArrayBuffer.isView(buffer.array) && buffer.array.length > 0;
}

/** The triangles that three.js draws from `count` corners on from `start`. */
export function readTriangles(
  position: Positions,
  index: BufferAttribute | null,
  start: number,
  count: number,
  backSide: boolean,
): Triangles {
  let first = start;
  let end = start + count;
  let indices: Uint32Array | Uint16Array | undefined;
  if (index) {
    const all = index.array as Uint16Array | Uint32Array;
    indices = count === all.length ? all : all.subarray(start, end);
    // Many ranges may share one large buffer, which must not be copied for each.
    [first, end] = usedVertices(indices);
    // To WebGL, the greatest index of its type means a restart.
    if (end > Math.min(position.count, 256 ** all.BYTES_PER_ELEMENT - 1)) {
      throw badArgument('an index names no vertex');
    }
  }
  if (backSide) indices = reversed(indices, start, count);

  const interleaved = 'data' in position;
  const { array, itemSize } = position;
  const baseVertex = indices ? -first : 0;
  if (array instanceof Float32Array && itemSize >= 3) {
    const stride = interleaved ? position.data.stride : itemSize;
    const from = first * stride + (interleaved ? position.offset : 0);
    const to = from + (end - first - 1) * stride + 3;
    const positions = from === 0 && to === array.length ? array : array.subarray(from, to);
    return { positions, indices, stride, baseVertex };
  }
  return { positions: decoded(position, first, end), indices, stride: 3, baseVertex };
}

/** Of all the positions, or undefined if one is not finite. */
export function boundsOf({ positions, stride }: Triangles): Box | undefined {
  const bounds = [0, 0, 0, 0, 0, 0];
  for (let axis = 0; axis < 3; axis++) {
    let least = Infinity;
    let greatest = -Infinity;
    let sum = 0;
    for (let at = axis; at < positions.length; at += stride) {
      const value = positions[at];
      if (value < least) least = value;
      if (value > greatest) greatest = value;
      sum += value;
    }
    if (!Number.isFinite(sum)) return undefined;
    bounds[axis] = least;
    bounds[axis + 3] = greatest;
  }
  return bounds;
}

function usedVertices(indices: Uint32Array | Uint16Array): [number, number] {
  let least = indices[0];
  let greatest = least;
  for (let corner = 1; corner < indices.length; corner++) {
    const vertex = indices[corner];
    if (vertex < least) least = vertex;
    if (vertex > greatest) greatest = vertex;
  }
  return [least, greatest + 1];
}

function reversed(indices: ArrayLike<number> | undefined, start: number, count: number) {
  const result = new Uint32Array(count);
  for (let corner = 0; corner < count; corner++) {
    result[count - 1 - corner] = indices ? indices[corner] : start + corner;
  }
  return result;
}

function decoded(position: Positions, first: number, end: number): Float32Array {
  const floats = new Float32Array(Math.max(end - first, 0) * 3);
  const flat = position.itemSize < 3;
  for (let vertex = first, at = 0; vertex < end; vertex++) {
    floats[at++] = position.getX(vertex);
    floats[at++] = position.getY(vertex);
    floats[at++] = flat ? 0 : position.getZ(vertex);
  }
  return floats;
}
