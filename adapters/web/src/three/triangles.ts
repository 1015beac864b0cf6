import type { BufferAttribute, InterleavedBufferAttribute } from 'three';
import type { MeshDesc } from '../scene.js';

export type Positions = BufferAttribute | InterleavedBufferAttribute;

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
): MeshDesc {
  let first = start;
  let end = start + count;
  let indices: Uint32Array | Uint16Array | undefined;
  if (index) {
    const all = index.array as Uint16Array | Uint32Array;
    indices = count === all.length ? all : all.subarray(start, end);
    first = 0;
    end = position.count;
    // Many ranges may share one large buffer, which must not be copied for each.
    if (end > count) [first, end] = usedVertices(indices);
    end = Math.min(end, position.count);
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
