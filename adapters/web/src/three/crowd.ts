import { Matrix4 } from 'three';
import { SightlineError } from '../errors.js';
import type { InstanceHandle } from '../scene.js';
import { Entry, type Piece } from './entry.js';
import type { Verdicts } from './verdicts.js';

/** One instance of an InstancedMesh or a BatchedMesh. */
interface Member {
  readonly id: number;
  /** Null while it is not drawn. */
  pieces: readonly Piece[] | null;
  readonly instances: InstanceHandle[];
  mirrored: boolean;
  /** The library refused its matrix, so it is always drawn. */
  refused: boolean;
}

const local = new Matrix4();
const world = new Matrix4();

/** An object that draws many instances, each of which is culled on its own. */
export abstract class CrowdEntry extends Entry {
  protected readonly members: Member[] = [];
  /** Rises whenever a member changes. */
  protected revision = 0;
  private known = new Float32Array(0);

  override isCurrent(): boolean {
    return this.syncedAt === this.store.frame && !this.hidden;
  }

  handles(instance?: number): InstanceHandle[] {
    const members =
      instance === undefined ? this.members : this.members.slice(instance, instance + 1);
    return members.flatMap((member) => member.instances);
  }

  /** Called in place of the frustum test, once that has passed. Returns whether to draw it. */
  abstract present(verdicts: Verdicts): boolean;

  protected abstract piecesOf(member: number): readonly Piece[] | null;

  protected isKept(index: number, verdicts: Verdicts): boolean {
    const member = this.members[index];
    return member.refused || verdicts.isKept(member.id);
  }

  protected anyKept(verdicts: Verdicts): boolean {
    for (let index = 0; index < this.members.length; index++) {
      if (this.isKept(index, verdicts)) return true;
    }
    return false;
  }

  /** Compares the members with what the library has. Returns whether any differed. */
  protected followMembers(count: number, matrices: ArrayLike<number>, edited: boolean): boolean {
    const { members } = this;
    const before = this.revision;
    const moved = this.readMatrix();
    this.resize(count);
    for (let index = 0; index < count; index++) {
      const member = members[index];
      const pieces = this.piecesOf(index);
      const replaced = pieces !== member.pieces;
      if (pieces === null && !replaced) continue;
      const differs = (edited || replaced) && this.readLocal(index, matrices);
      if (replaced || moved || differs) this.place(index, pieces);
    }
    return this.revision !== before;
  }

  protected clear(): void {
    this.resize(0);
  }

  protected setHidden(hidden: boolean): void {
    for (const instance of this.handles()) this.store.scene.setHidden(instance, hidden);
  }

  protected sphereIsSound(): boolean {
    return false;
  }

  private resize(count: number): void {
    const { members, store } = this;
    if (count === members.length) return;
    this.revision++;
    for (const member of members.splice(count)) {
      this.empty(member);
      store.returnId(member.id);
    }
    while (members.length < count) {
      const id = store.takeId(this);
      members.push({ id, pieces: null, instances: [], mirrored: false, refused: false });
    }
    if (count * 16 > this.known.length) {
      const known = new Float32Array(Math.max(count * 16, this.known.length * 2));
      known.set(this.known);
      this.known = known;
    }
  }

  private readLocal(index: number, matrices: ArrayLike<number>): boolean {
    const { known } = this;
    let differs = false;
    for (let at = index * 16; at < index * 16 + 16; at++) {
      if (known[at] === matrices[at]) continue;
      known[at] = matrices[at];
      differs = true;
    }
    return differs;
  }

  private place(index: number, pieces: readonly Piece[] | null): void {
    const member = this.members[index];
    const { id, instances } = member;
    const { scene } = this.store;
    this.revision++;
    local.fromArray(this.known, index * 16);
    const matrix = world.multiplyMatrices(this.object.matrixWorld, local).elements;
    // three.js flips its winding for the object's matrix, but not for an instance's.
    const mirrored = local.determinant() < 0;
    try {
      if (pieces === member.pieces && mirrored === member.mirrored && !member.refused) {
        for (let piece = 0; piece < instances.length; piece++) scene.move(instances[piece], matrix);
        return;
      }
      this.empty(member);
      member.pieces = this.store.unseen[id] = pieces;
      member.mirrored = mirrored;
      for (const { shape, occludes, twoSided } of pieces ?? []) {
        const seeThrough = !occludes || (mirrored && !twoSided);
        const { layers } = this;
        instances.push(
          scene.add({
            mesh: shape.mesh,
            id,
            matrix,
            layers,
            seeThrough,
            twoSided: twoSided || mirrored,
          }),
        );
      }
    } catch (error) {
      if (!(error instanceof SightlineError)) throw error;
      this.empty(member);
      member.refused = true;
    }
  }

  private empty(member: Member): void {
    for (const instance of member.instances) this.store.scene.remove(instance);
    member.instances.length = 0;
    member.refused = false;
    this.store.unseen[member.id] = null;
  }
}
