import type { Camera, LOD, Material, Mesh, Object3D, Scene as Graph } from 'three';
import type { Runtime } from '../runtime.js';
import { Scene } from '../scene.js';
import { BatchedEntry } from './batched.js';
import { Branch, absent, branchOf, slotOf, setBranch } from './branch.js';
import { CrowdEntry } from './crowd.js';
import { Entry, type FrustumTest } from './entry.js';
import { InstancedEntry } from './instanced.js';
import { MatrixUpdate } from './matrix-update.js';
import { vouchedRules, type Vouch } from './rules.js';
import { wrapRenderCallbacks, type RenderListener } from './scene-hooks.js';
import { SingleEntry } from './single.js';
import { Store, calmFrames } from './store.js';

/** Takes the place of the `intersectsFrustum` of a scene's objects. */
function frustumTestFor(store: Store): FrustumTest {
  return function (frustum) {
    const { judge } = store;
    const slot = slotOf(this);
    if (slot !== undefined && judge?.dropsAtOnce(slot, frustum)) return false;
    const entry = branchOf(this) as Entry | undefined;
    if (entry?.store !== store) {
      // Someone wrapped this function, so it outlived the entry.
      return (Object.getPrototypeOf(this) as Mesh).intersectsFrustum.call(this, frustum);
    }
    return judge === null ? entry.stockTest.call(this, frustum) : judge.answer(entry, frustum);
  };
}

const isEnabled = (listener: RenderListener) => listener.isEnabled();
const isStatic = (listener: RenderListener) => listener.isStatic();

const idleReads = 64;

const mirrors = new WeakMap<Graph, Mirror>();

/**
 * Follows a three.js scene for all who cull it. Events tell what is added and removed. Other
 * changes are taken in only where they could matter: in what a cull keeps, in what three.js asks
 * about, in what changed lately, and in what may reveal others.
 */
export class Mirror {
  readonly store: Store;
  /** Entries that are read on every frame. They include all that are left alone. */
  readonly watched: Entry[] = [];
  /** How many of them are drawn and left alone. */
  leftAlone = 0;
  /** Everything is to be read before the next cull. */
  rereadDue = true;
  private readonly listeners: RenderListener[] = [];
  private readonly root: Branch;
  private readonly entries = new Set<Entry>();
  private readonly added = new Set<Object3D>();
  private lods: Branch[] = [];
  private anyLodRemoved = false;
  private anyReleased = false;
  /** In this render, since the matrices were updated. */
  private usersCodeRan = false;
  /** The slot after the last that was read though it did not yet matter. */
  private nextIdle = 0;
  private readonly matrices: MatrixUpdate;
  private readonly frustumTest: FrustumTest;
  private readonly unwrap: () => void;

  private constructor(
    runtime: Runtime,
    private readonly graph: Graph,
  ) {
    this.store = new Store(Scene.createIn(runtime));
    this.frustumTest = frustumTestFor(this.store);
    this.root = new Branch(graph, null);
    this.unwrap = wrapRenderCallbacks(graph, this.listeners, (usersCodeRan) => {
      this.store.judge = null;
      this.usersCodeRan = usersCodeRan;
    });
    this.matrices = new MatrixUpdate(
      graph,
      this.store.snapshots,
      () => this.listeners.some(isEnabled),
      () => !this.rereadDue && this.added.size === 0 && this.listeners.every(isStatic),
    );
    this.follow(this.root);
  }

  static join(runtime: Runtime, graph: Graph, listener: RenderListener): Mirror {
    const mirror = mirrors.get(graph) ?? new Mirror(runtime, graph);
    mirrors.set(graph, mirror);
    mirror.listeners.push(listener);
    return mirror;
  }

  leave(listener: RenderListener): void {
    this.listeners.splice(this.listeners.indexOf(listener), 1);
    this.store.judge = null;
    if (this.listeners.length > 0) return;
    mirrors.delete(this.graph);
    this.unwrap();
    this.matrices.dispose();
    this.forget(this.root);
    this.added.clear();
    this.watched.length = this.lods.length = 0;
    this.sweep();
    this.store.scene.dispose();
  }

  entryOf(object: Object3D): Entry | undefined {
    const branch = branchOf(object);
    return branch instanceof Entry && branch.store === this.store ? branch : undefined;
  }

  vouch(target: Object3D | Material, vouch: Vouch | null): void {
    const { store } = this;
    if (vouch === null) store.vouched.delete(target);
    else store.vouched.set(target, vouchedRules[vouch]);
    store.vouchings++;
    if ('isObject3D' in target) this.entryOf(target)?.invalidate();
    this.rereadDue = true;
  }

  /** Takes in what was added, and lets each LOD choose now what it will choose later. */
  beginFrame(camera: Camera | null): void {
    const { store } = this;
    store.frame++;
    store.rendering = camera !== null;
    if (this.added.size > 0) {
      for (const object of this.added) this.adopt(object);
      this.added.clear();
    }
    if (this.anyLodRemoved) this.lods = this.lods.filter((lod) => branchOf(lod.object) === lod);
    this.anyLodRemoved = false;
    for (let index = 0; camera && index < this.lods.length; index++) {
      const branch = this.lods[index];
      const lod = branch.object as LOD;
      const reached = !(branch.context(store.frame) & absent) && lod.layers.test(camera.layers);
      if (reached && lod.autoUpdate) lod.update(camera);
    }
  }

  /** Returns whether the library's scene changed. */
  sync(entry: Entry): boolean {
    const changed = entry.sync();
    if (changed && entry.leftAlone) this.matrices.forget();
    if ((changed || entry.lurks) && this.needsWatching(entry)) this.watch(entry);
    return changed;
  }

  syncAll(): boolean {
    let changed = false;
    for (const entry of this.entries) changed = this.sync(entry) || changed;
    return changed;
  }

  /** Finds the plain meshes that have changed, and watches any that may now reveal others. */
  lookForChanges(): void {
    const { snapshots } = this.store;
    const { entries } = snapshots;
    if (this.usersCodeRan || !this.matrices.hasCompared()) snapshots.compareObjects();
    snapshots.compareContents();
    // What has changed out of view is slow to check until it is read, so a few are in each frame.
    let spare = idleReads;
    let next = 0;
    for (let slot = 0; slot < entries.length; slot++) {
      if (snapshots.has(slot)) continue;
      const entry = entries[slot];
      if (entry?.watched !== false) continue;
      if (slot >= this.nextIdle && spare > 0) {
        if (--spare === 0) next = slot + 1;
        if (entry.sync() && (entry.leftAlone || entry.free)) this.watch(entry);
      }
      if (entry.mayReveal()) this.watch(entry);
    }
    this.nextIdle = next;
  }

  syncWatched(): boolean {
    const { watched } = this;
    let changed = false;
    let kept = 0;
    this.leftAlone = 0;
    for (let index = 0; index < watched.length; index++) {
      const entry = watched[index];
      if (!entry.released) changed = this.sync(entry) || changed;
      entry.watched = !entry.released && this.needsWatching(entry);
      if (!entry.watched) continue;
      watched[kept++] = entry;
      if (entry.leftAlone && !entry.hidden) this.leftAlone++;
    }
    watched.length = kept;
    return changed;
  }

  /** The entry is read before the next cull, at least. */
  watch(entry: Entry): void {
    if (!entry.watched) this.watched.push(entry);
    entry.watched = true;
  }

  /** Frees what is no longer used. */
  sweep(): void {
    this.store.geometries.sweep();
    this.store.materials.sweep();
  }

  /** For frames without a cull, so that nothing removed is held. */
  idle(): void {
    this.sweep();
    if (!this.anyReleased) return;
    this.anyReleased = false;
    const live = this.watched.filter((entry) => !entry.released);
    this.watched.length = 0;
    for (const entry of live) this.watched.push(entry);
  }

  private needsWatching(entry: Entry): boolean {
    return (
      entry.leftAlone ||
      entry.lurks ||
      entry.free ||
      entry instanceof CrowdEntry ||
      this.store.frame - entry.changedAt < calmFrames
    );
  }

  private readonly onAdded = ({ child }: { child: Object3D }) => {
    this.added.add(child);
  };

  private readonly onRemoved = ({ child }: { child: Object3D }) => {
    this.added.delete(child);
    this.matrices.forget();
    const branch = branchOf(child);
    if (branch && this.owns(branch)) this.forget(branch);
  };

  private owns(branch: Branch): boolean {
    return branch.parent === null ? branch === this.root : this.owns(branch.parent);
  }

  private adopt(object: Object3D): void {
    const parent = object.parent && branchOf(object.parent);
    if (parent && this.owns(parent)) this.graft(object, parent, true);
  }

  private graft(object: Object3D, parent: Branch, late: boolean): void {
    const known = branchOf(object);
    // Another scene's mirror has it, or this one from before its parent's `children` was edited.
    if (known && !this.owns(known)) return;
    if (known) this.forget(known);
    const branch = this.createBranch(object, parent);
    branch.index = parent.children?.size ?? 0;
    (parent.children ??= new Set()).add(branch);
    if (branch instanceof Entry) {
      this.entries.add(branch);
      if (branch instanceof CrowdEntry) this.store.crowds++;
      if (late) this.watch(branch);
      object.intersectsFrustum = this.frustumTest;
    } else if ('isLOD' in object) {
      this.lods.push(branch);
    }
    this.follow(branch, late);
  }

  private follow(branch: Branch, late = false): void {
    const { object } = branch;
    setBranch(object, branch);
    object.addEventListener('childadded', this.onAdded);
    object.addEventListener('childremoved', this.onRemoved);
    for (const child of object.children) this.graft(child, branch, late);
  }

  private createBranch(object: Object3D, parent: Branch): Branch {
    const drawn =
      'isMesh' in object || 'isLine' in object || 'isPoints' in object || 'isSprite' in object;
    if (!drawn) return new Branch(object, parent);
    const mesh = object as Mesh;
    if ('isBatchedMesh' in object) return new BatchedEntry(mesh, parent, this.store);
    if ('isInstancedMesh' in object) return new InstancedEntry(mesh, parent, this.store);
    return new SingleEntry(mesh, parent, this.store);
  }

  private forget(branch: Branch): void {
    const { object } = branch;
    for (const child of branch.children ?? []) this.forget(child);
    branch.parent?.children?.delete(branch);
    setBranch(object, undefined);
    object.removeEventListener('childadded', this.onAdded);
    object.removeEventListener('childremoved', this.onRemoved);
    if ('isLOD' in object) this.anyLodRemoved = true;
    if (!(branch instanceof Entry)) return;
    if (object.intersectsFrustum === this.frustumTest) object.intersectsFrustum = branch.stockTest;
    this.entries.delete(branch);
    if (branch instanceof CrowdEntry) this.store.crowds--;
    branch.release();
    this.anyReleased = true;
  }
}
