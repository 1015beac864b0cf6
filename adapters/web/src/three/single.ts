import { Mesh } from 'three';
import type { InstanceHandle } from '../scene.js';
import type { Branch } from './branch.js';
import { Entry, type Piece } from './entry.js';
import type { Store } from './store.js';

/** A plain mesh, or points, a line or a sprite. */
export class SingleEntry extends Entry {
  readonly id: number;
  readonly slot: number;
  private pieces: Piece[] = [];
  private instances: InstanceHandle[] = [];

  constructor(object: Mesh, parent: Branch | null, store: Store) {
    super(object, parent, store);
    this.id = store.takeId(this);
    this.slot = store.snapshots.takeSlot(this);
  }

  override sync(): boolean {
    const { slot, store } = this;
    if (this.syncedAt === store.frame) return false;
    const lastChange = this.changedAt;
    const changed = super.sync();
    if (changed) store.snapshots.drop(slot);
    // A snapshot of what changes on every frame would be wasted.
    if (changed && lastChange === store.frame - 1) return changed;
    const { object, material, parent } = this;
    if (material && parent && !this.hidden && !this.leftAlone && !store.snapshots.has(slot)) {
      const stamp = parent.object === object.parent ? parent.readWorld() : NaN;
      store.snapshots.take(slot, object, material, this.pieces.at(0)?.shape, stamp);
    }
    return changed;
  }

  override invalidate(): void {
    super.invalidate();
    this.store.snapshots.drop(this.slot);
  }

  override release(): void {
    super.release();
    this.store.returnId(this.id);
    this.store.snapshots.returnSlot(this.slot);
  }

  handles(): InstanceHandle[] {
    return this.instances;
  }

  protected build(): void {
    const { scene } = this.store;
    const { id, matrix, layers, instances, pieces: old } = this;
    const pieces: Piece[] = [];
    try {
      this.acquirePieces(pieces);
    } finally {
      this.pieces = this.store.unseen[id] = pieces;
      this.releasePieces(old);
    }
    pieces.forEach(({ shape, occludes, twoSided }, index) => {
      const desc = { mesh: shape.mesh, id, matrix, layers, seeThrough: !occludes, twoSided };
      if (index < instances.length) scene.set(instances[index], desc);
      else instances.push(scene.add(desc));
    });
    if (instances.length > pieces.length) {
      for (const instance of instances.splice(pieces.length)) scene.remove(instance);
    }
  }

  protected clear(): void {
    for (const instance of this.instances) this.store.scene.remove(instance);
    this.releasePieces(this.pieces);
    this.instances = [];
    this.pieces = [];
    this.store.unseen[this.id] = null;
  }

  protected follow(): boolean {
    if (!this.readMatrix()) return false;
    const { instances } = this;
    for (let index = 0; index < instances.length; index++) {
      this.store.scene.move(instances[index], this.matrix);
    }
    return instances.length > 0;
  }

  protected setHidden(hidden: boolean): void {
    for (const instance of this.instances) this.store.scene.setHidden(instance, hidden);
  }

  protected sphereIsSound(): boolean {
    // three.js scales the radius by the longest axis, which falls short under a shear.
    const sheared = !this.areSquare(0, 4) || !this.areSquare(0, 8) || !this.areSquare(4, 8);
    const { stockTest, object } = this;
    const ownTest = stockTest !== Mesh.prototype.intersectsFrustum;
    if (sheared || ownTest || 'boundingSphere' in object) return false;
    return this.geometry?.sphereIsSound() ?? false;
  }

  private areSquare(first: number, second: number): boolean {
    return (
      this.dot(first, second) ** 2 <= 1e-12 * this.dot(first, first) * this.dot(second, second)
    );
  }

  private dot(a: number, b: number): number {
    const m = this.matrix;
    return m[a] * m[b] + m[a + 1] * m[b + 1] + m[a + 2] * m[b + 2];
  }
}
