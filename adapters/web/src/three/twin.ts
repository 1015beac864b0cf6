import { DynamicDrawUsage, InstancedMesh, type InstancedBufferAttribute } from 'three';
import { setBranch } from './branch.js';

/** A compacted copy of one of the original's attributes. */
class Copy {
  readonly attribute: InstancedBufferAttribute;
  private version = -1;

  constructor(readonly source: InstancedBufferAttribute) {
    this.attribute = source.clone() as InstancedBufferAttribute;
  }

  update(kept: Uint32Array, count: number, listChanged: boolean, nodeRenderer: boolean): void {
    const { source, attribute } = this;
    const unversioned = nodeRenderer && source.usage === DynamicDrawUsage;
    if (!listChanged && !unversioned && this.version === source.version) return;
    this.version = source.version;
    const { array: from, itemSize } = source;
    const to = attribute.array;
    for (let index = 0, at = 0; index < count; index++) {
      const start = kept[index] * itemSize;
      for (let item = 0; item < itemSize; item++) to[at++] = from[start + item];
    }
    attribute.clearUpdateRanges();
    attribute.addUpdateRange(0, count * itemSize);
    attribute.needsUpdate = true;
  }
}

/**
 * Draws the kept instances of an InstancedMesh in its place. It is the original's child only from
 * the original's frustum test to its own, so shadows, raycasts and the user never meet it.
 */
export class Twin {
  private readonly mesh: InstancedMesh;
  private readonly matrices: Copy;
  private readonly colours: Copy | null;
  private readonly listed: Uint32Array;

  constructor(private readonly original: InstancedMesh) {
    this.matrices = new Copy(original.instanceMatrix);
    this.colours = original.instanceColor && new Copy(original.instanceColor);
    this.listed = new Uint32Array(original.instanceMatrix.count);
    // No constructor lets it have the original's id, which breaks ties in the order of drawing.
    const fields = Object.getOwnPropertyDescriptors(original);
    this.mesh = Object.assign(Object.create(InstancedMesh.prototype, fields) as InstancedMesh, {
      children: [],
      _listeners: undefined,
      count: 0,
      instanceMatrix: this.matrices.attribute,
      instanceColor: this.colours?.attribute ?? null,
      intersectsFrustum: () => original.children.pop() === this.mesh,
    });
    setBranch(this.mesh, undefined);
  }

  fits(): boolean {
    const { instanceMatrix, instanceColor } = this.original;
    return (
      instanceMatrix === this.matrices.source && instanceColor === (this.colours?.source ?? null)
    );
  }

  standIn(kept: Uint32Array, count: number, nodeRenderer: boolean): void {
    const { mesh, original, listed } = this;
    let changed = count !== mesh.count;
    for (let index = 0; index < count; index++) {
      changed ||= listed[index] !== kept[index];
      listed[index] = kept[index];
    }
    this.matrices.update(kept, count, changed, nodeRenderer);
    this.colours?.update(kept, count, changed, nodeRenderer);
    mesh.count = count;
    mesh.geometry = original.geometry;
    mesh.material = original.material;
    mesh.matrixWorld = original.matrixWorld;
    mesh.layers = original.layers;
    mesh.boundingSphere = original.boundingSphere;
    mesh.renderOrder = original.renderOrder;
    mesh.receiveShadow = original.receiveShadow;
    mesh.static = false;
    original.children.push(mesh);
  }

  dispose(): void {
    this.mesh.dispose();
  }
}
