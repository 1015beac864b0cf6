import type { Object3D, Scene } from 'three';
import { branchOf } from './branch.js';
import { Entry } from './entry.js';
import { LazyWalk } from './lazy-walk.js';
import type { Snapshots } from './snapshots.js';

/**
 * Takes the place of the scene's `updateMatrixWorld`, since computing every matrix on every frame
 * costs more than the cull. It skips what has not moved. In a static scene it does not even look,
 * except at cameras, lights and all else that is not culled.
 */
export class MatrixUpdate {
  private readonly walk: LazyWalk;
  /** Subtrees that may move, or null until the next full update has found them. */
  private free: Object3D[] | null = null;
  /** Their ancestors, each before its children. */
  private ancestors: Object3D[] = [];
  private readonly updateAll: Scene['updateMatrixWorld'];
  private active = true;

  constructor(
    private readonly scene: Scene,
    snapshots: Snapshots,
    private readonly isEnabled: () => boolean,
    private readonly isStill: () => boolean,
  ) {
    this.walk = new LazyWalk(snapshots);
    // eslint-disable-next-line @typescript-eslint/unbound-method -- It is called on the scene.
    this.updateAll = scene.updateMatrixWorld;
    scene.updateMatrixWorld = this.update;
  }

  /** The graph has changed. */
  forget(): void {
    this.free = null;
    this.ancestors.length = 0;
  }

  /** At the start of a render: whether its update has just compared the objects. */
  hasCompared(): boolean {
    const { scene } = this;
    return (
      this.walk.compared && scene.matrixWorldAutoUpdate && scene.updateMatrixWorld === this.update
    );
  }

  dispose(): void {
    this.active = false;
    if (this.scene.updateMatrixWorld === this.update) this.scene.updateMatrixWorld = this.updateAll;
  }

  private readonly update = (force?: boolean) => {
    this.walk.compared = false;
    if (force || !this.active || !this.isStill()) {
      this.forget();
      const lazy =
        this.active && this.isEnabled() && LazyWalk.canReplace(this.updateAll, this.scene);
      if (lazy) this.walk.run(this.scene, force === true);
      else this.updateAll.call(this.scene, force);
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
        branch?.free === false &&
        (branch instanceof Entry ? !branch.leftAlone : object.children.length > 0);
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
