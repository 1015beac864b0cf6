import { Camera, Object3D, REVISION, SkinnedMesh } from 'three';
import { branchOf, slotOf } from './branch.js';
import { hasStockUpdate, type Snapshots } from './snapshots.js';

/** A later three.js may compose its matrices in another way. */
const newestRevision = 188;

/* eslint-disable @typescript-eslint/unbound-method -- These are compared, never called. */
const { updateMatrixWorld: stockUpdate, updateMatrix: stockCompose } = Object3D.prototype;
/** These change only the object that they are called on, and its descendants. */
const ownUpdates: unknown[] = [Object3D, Camera, SkinnedMesh].map(
  (each) => each.prototype.updateMatrixWorld,
);
/* eslint-enable @typescript-eslint/unbound-method */

/** Does what `updateMatrixWorld` does, in its order, except to meshes that it would not change. */
export class LazyWalk {
  /** No code but three.js's has run since the objects were compared with their snapshots. */
  compared = false;

  constructor(private readonly snapshots: Snapshots) {}

  static canReplace(update: unknown, scene: Object3D): boolean {
    const known = parseInt(REVISION) <= newestRevision;
    return known && update === stockUpdate && scene.updateMatrix === stockCompose;
  }

  run(root: Object3D, force: boolean): void {
    this.snapshots.compareObjects();
    this.compared = true;
    this.update(root, force);
  }

  private update(object: Object3D, forced: boolean): void {
    if (object.matrixAutoUpdate) object.updateMatrix();
    const force = forced || object.matrixWorldNeedsUpdate;
    if (force && object.matrixWorldAutoUpdate) {
      if (object.parent === null) object.matrixWorld.copy(object.matrix);
      else object.matrixWorld.multiplyMatrices(object.parent.matrixWorld, object.matrix);
    }
    object.matrixWorldNeedsUpdate = false;
    this.noteUpdated(object);
    if (object.children.length > 0) this.updateChildren(object, force);
  }

  private updateChildren(parent: Object3D, force: boolean): void {
    const { snapshots } = this;
    const { children } = parent;
    const branch = branchOf(parent);
    const stamp = branch?.readWorld() ?? NaN;
    const slots = branch && (branch.childSlots ??= []);
    for (let index = 0, count = children.length; index < count; index++) {
      const child = children[index];
      if (slots && this.compared) {
        if (index >= slots.length || !snapshots.isOf(slots[index], child))
          slots[index] = slotOf(child) ?? 0;
        if (snapshots.isOf(slots[index], child) && snapshots.rests(slots[index], stamp)) continue;
      }
      if (hasStockUpdate(child)) {
        this.update(child, force);
      } else {
        child.updateMatrixWorld(force);
        child.traverse(this.noteOverridden);
      }
    }
  }

  private noteUpdated(object: Object3D): void {
    const slot = slotOf(object);
    if (slot !== undefined) this.snapshots.dropIfMoved(slot);
  }

  private readonly noteOverridden = (object: Object3D) => {
    const update: unknown = Reflect.get(object, 'updateMatrixWorld');
    this.compared &&= ownUpdates.includes(update) && object.updateMatrix === stockCompose;
    this.noteUpdated(object);
  };
}
