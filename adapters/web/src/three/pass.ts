import type { Camera, Frustum } from 'three';
import { Culler, defaultCosts, type CullerOptions } from '../culler.js';
import type { CrowdEntry } from './crowd.js';
import type { Entry } from './entry.js';
import type { Mirror } from './mirror.js';
import { Payoff } from './payoff.js';
import { SingleEntry } from './single.js';
import type { Judge } from './store.js';
import type { Target } from './target.js';
import { Verdicts } from './verdicts.js';

/**
 * Culls for one camera, and answers three.js's frustum tests.
 *
 * The picture is right if all that is kept is as the library has it, since only that can hide
 * anything, and if each dropped object is too. The first is checked around the cull, and the
 * second by its snapshot, or else when three.js asks about it.
 */
export class Pass implements Judge {
  readonly verdicts = new Verdicts();
  culler: Culler;
  /** Dropped objects are taken to be unchanged. */
  static = false;
  /** The view is not the camera's, so three.js's frustum says nothing about it. */
  frozen = false;
  /** Occlusion is suspended, and three.js's own test is as good as ours. */
  resting = false;
  private readonly payoff: Payoff;
  private depthBits: number;
  private count = 0;
  private frustum: Frustum | null = null;

  constructor(
    private readonly mirror: Mirror,
    private readonly target: Target,
    private readonly options: CullerOptions,
  ) {
    const { drawNanoseconds = defaultCosts.draw, triangleNanoseconds = defaultCosts.triangle } =
      options;
    this.payoff = new Payoff(triangleNanoseconds / drawNanoseconds);
    this.depthBits = target.depthBits;
    this.culler = this.createCuller();
  }

  /** How many ids were not dropped in the last frame. */
  get kept(): number {
    return this.resting ? this.mirror.store.idCount - this.mirror.leftAlone : this.verdicts.count;
  }

  /** Returns why nothing may be dropped in this frame, or null. */
  run(camera: Camera, nested: boolean): string | null {
    const { mirror, target, verdicts } = this;
    const { store } = mirror;
    if (this.depthBits !== target.depthBits) {
      this.depthBits = target.depthBits;
      this.culler.dispose();
      this.culler = this.createCuller();
      this.count = 0;
    }
    // three.js has no frustum test of its own for the instances of an InstancedMesh.
    const mayRest = this.options.backOff !== false && store.crowds === 0 && !this.frozen;
    if (this.payoff.rests() && mayRest && !mirror.rereadDue) {
      mirror.syncWatched();
      this.resting = true;
      return null;
    }
    // Checking what was kept last time nearly always spares a second cull.
    if (!this.resting) this.checkKept();
    this.checkWatched();
    this.cull();
    this.resting = this.culler.counters.backedOff && mayRest;
    if (this.resting) return null;
    // Each round leaves more read in this frame, and soon everything is.
    for (let round = 0; this.checkKept(); round++) {
      if (round > 0) mirror.syncAll();
      this.cull();
    }
    store.completeShapes(this.culler.ids, this.count);
    const obstacle = this.findRevealer() ?? target.allowForTransmission();
    if (obstacle !== null) return obstacle;
    verdicts.record(this.culler.ids, this.count, store.owners.length);
    // An outer render may still have twins to draw, which must not be refilled.
    verdicts.mayRenumber = !target.hasSeveralOutputs && !nested;
    if (mayRest) this.payoff.noteKept(verdicts.count);
    verdicts.camera = camera;
    this.frustum = null;
    store.judge = this;
    return null;
  }

  dropsAtOnce(slot: number, frustum: Frustum): boolean {
    const { snapshots } = this.mirror.store;
    return (
      frustum === this.frustum &&
      this.payoff.owed === 0 &&
      snapshots.has(slot) &&
      !this.verdicts.isKept(snapshots.ids[slot])
    );
  }

  answer(entry: Entry, frustum: Frustum): boolean {
    const { object } = entry;
    if (frustum !== this.frustum && !this.recognise(frustum)) {
      return entry.stockTest.call(object, frustum);
    }
    if (entry instanceof SingleEntry) {
      if (this.verdicts.isKept(entry.id)) {
        return this.frozen ? entry.stockTest.call(object, frustum) : entry.inFrustum;
      }
      if (!entry.leftAlone && !entry.hidden && (this.static || entry.isCurrent())) {
        if (this.payoff.owed > 0 && entry.stockTest.call(object, frustum)) {
          this.payoff.noteSaved(entry.triangles);
        }
        return false;
      }
      return entry.stockTest.call(object, frustum) && this.notice(entry);
    }
    if (!entry.stockTest.call(object, frustum)) return false;
    if (entry.leftAlone) return true;
    return entry.isCurrent() ? (entry as CrowdEntry).present(this.verdicts) : this.notice(entry);
  }

  private createCuller(): Culler {
    const { depthBits, subpixelBits } = this.target;
    const options = { ...this.options, order: 'stable' as const, depthBits, subpixelBits };
    return new Culler(this.mirror.store.scene, options);
  }

  private cull(): void {
    const { mirror } = this;
    mirror.sweep();
    mirror.store.scene.commit();
    this.target.allowForTransmission();
    this.count = 0;
    this.count = this.culler.cull(this.target.view);
  }

  private checkWatched(): void {
    const { mirror } = this;
    if (!this.static) mirror.lookForChanges();
    if (mirror.rereadDue) {
      mirror.syncAll();
      mirror.rereadDue = false;
    }
    mirror.syncWatched();
  }

  /** Returns whether anything that the last cull kept had changed. */
  private checkKept(): boolean {
    const { mirror, count } = this;
    const { owners } = mirror.store;
    const { ids } = this.culler;
    let changed = false;
    let last: Entry | undefined;
    for (let index = 0; index < count; index++) {
      const entry = owners[ids[index]];
      if (entry === undefined || entry === last) continue;
      last = entry;
      changed = mirror.sync(entry) || changed;
      if (entry.sphereCheckedAt === mirror.store.frame || entry.hidden) continue;
      entry.sphereCheckedAt = mirror.store.frame;
      entry.inFrustum = this.isInFrustum(entry);
      changed = entry.checkSphere() || changed;
    }
    return changed;
  }

  private isInFrustum({ object, stockTest }: Entry): boolean {
    return !object.frustumCulled || stockTest.call(object, this.target.frustum);
  }

  private findRevealer(): string | null {
    const { watched } = this.mirror;
    for (let index = 0; index < watched.length; index++) {
      const entry = watched[index];
      if (!entry.rule.reveals || entry.hidden) continue;
      const shared = (entry.object.layers.mask & this.target.view.layers) !== 0;
      if (shared && this.isInFrustum(entry)) return entry.rule.why;
    }
    return null;
  }

  /** The camera's objects are listed before any shadow's, with a frustum object of their own. */
  private recognise(frustum: Frustum): boolean {
    if (this.frustum !== null) return false;
    const { planes } = this.target.frustum;
    for (let side = 0; side < 4 && !this.frozen; side++) {
      if ((frustum as Partial<Frustum>).planes?.[side].equals(planes[side]) !== true) return false;
    }
    this.frustum = frustum;
    return true;
  }

  /** A dropped object has changed. It is drawn now, and read before the next cull. */
  private notice(entry: Entry): true {
    this.mirror.watch(entry);
    return true;
  }
}
