import type { Object3D, Scene } from 'three';
import { branchOf } from './branch.js';
import { Entry } from './entry.js';

/**
 * Spares a static scene three.js's update of every matrix on every frame, which costs more than
 * the cull. Cameras, lights and all else that is not culled go on being updated.
 */
export class StillMatrices {
  /** Subtrees that may move, or null until the next full update has found them. */
  private free: Object3D[] | null = null;
  /** Their ancestors, each before its children. */
  private ancestors: Object3D[] = [];
  private readonly updateAll: Scene['updateMatrixWorld'];
  private active = true;

  constructor(
    private readonly scene: Scene,
    private readonly isStill: () => boolean,
  ) {
    // eslint-disable-next-line @typescript-eslint/unbound-method -- It is called on the scene.
    this.updateAll = scene.updateMatrixWorld;
    scene.updateMatrixWorld = this.update;
  }

  /** The graph has changed. */
  forget(): void {
    this.free = null;
    this.ancestors.length = 0;
  }

  dispose(): void {
    this.active = false;
    if (this.scene.updateMatrixWorld === this.update) this.scene.updateMatrixWorld = this.updateAll;
  }

  private readonly update = (force?: boolean) => {
    if (force || !this.active || !this.isStill()) {
      this.forget();
      this.updateAll.call(this.scene, force);
      return;
    }
    const free = this.free ?? this.findFree();
    for (const ancestor of this.ancestors) ancestor.updateWorldMatrix(false, false);
    for (const object of free) object.updateMatrixWorld(true);
  };

  private findFree(): Object3D[] {
    const free: Object3D[] = [];
    const ancestors = new Set<Object3D>();
    const visit = (object: Object3D) => {
      const branch = branchOf(object);
      const still =
        branch instanceof Entry
          ? !branch.leftAlone
          : object.children.length > 0 &&
            !['isCamera', 'isLight', 'isBone'].some((flag) => flag in object);
      if (still) {
        object.children.forEach(visit);
        return;
      }
      free.push(object);
      const above: Object3D[] = [];
      object.traverseAncestors((ancestor) => above.unshift(ancestor));
      for (const ancestor of above) ancestors.add(ancestor);
    };
    this.scene.children.forEach(visit);
    this.ancestors = [...ancestors];
    return (this.free = free);
  }
}
