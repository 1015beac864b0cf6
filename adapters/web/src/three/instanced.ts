import { DynamicDrawUsage, type InstancedBufferAttribute, type InstancedMesh } from 'three';
import { CrowdEntry } from './crowd.js';
import type { Piece } from './entry.js';
import { rules, type Rule } from './rules.js';
import { isReadable } from './triangles.js';
import { Twin } from './twin.js';
import type { Verdicts } from './verdicts.js';

export class InstancedEntry extends CrowdEntry {
  declare readonly object: InstancedMesh;
  private pieces: Piece[] = [];
  private matrices: InstancedBufferAttribute | null = null;
  private version = -1;
  /** Until its first render, three.js takes edits without `needsUpdate`. */
  private readEarly = false;
  private twin: Twin | null = null;
  private kept = new Uint32Array(0);

  present(verdicts: Verdicts): boolean {
    const total = this.members.length;
    if (!this.canCompact(verdicts)) return this.anyKept(verdicts);
    if (this.kept.length < total) this.kept = new Uint32Array(this.object.instanceMatrix.count);
    let count = 0;
    for (let index = 0; index < total; index++) {
      if (this.isKept(index, verdicts)) this.kept[count++] = index;
    }
    if (count === 0 || count === total) return count > 0;
    if (this.twin?.fits() !== true) {
      this.twin?.dispose();
      this.twin = new Twin(this.object);
    }
    this.twin.standIn(this.kept, count, this.store.nodeRenderer);
    return false;
  }

  override release(): void {
    super.release();
    this.twin?.dispose();
  }

  protected override classRule(): Rule {
    return isReadable(this.object.instanceMatrix) ? rules.solid : rules.repeated;
  }

  protected build(): void {
    this.clear();
    this.acquirePieces(this.pieces);
    this.follow();
  }

  protected override clear(): void {
    super.clear();
    this.releasePieces(this.pieces);
    this.pieces = [];
    this.matrices = null;
  }

  protected follow(): boolean {
    if (this.leftAlone) return false;
    const { instanceMatrix } = this.object;
    const count = Math.max(Math.min(this.object.count, instanceMatrix.count), 0);
    const edited =
      this.readEarly ||
      instanceMatrix !== this.matrices ||
      instanceMatrix.version !== this.version ||
      (this.store.nodeRenderer && instanceMatrix.usage === DynamicDrawUsage);
    if (!edited && count === this.members.length && this.isInPlace()) return false;
    this.readEarly = !this.store.rendering;
    this.matrices = instanceMatrix;
    this.version = instanceMatrix.version;
    return this.followMembers(count, instanceMatrix.array, edited);
  }

  protected piecesOf(): readonly Piece[] {
    return this.pieces;
  }

  /** Otherwise something depends on an instance's index, and it is drawn whole or not at all. */
  private canCompact(verdicts: Verdicts): boolean {
    const { object } = this;
    const { instanceColor, instanceMatrix } = object;
    return (
      verdicts.mayRenumber &&
      object.children.length === 0 &&
      object.morphTexture === null &&
      instanceMatrix.meshPerAttribute === 1 &&
      (!instanceColor || (isReadable(instanceColor) && instanceColor.meshPerAttribute === 1)) &&
      !this.isCustomised() &&
      !this.isVouched &&
      !hasInstancedAttributes(object)
    );
  }
}

function hasInstancedAttributes({ geometry }: InstancedMesh): boolean {
  for (const name in geometry.attributes) {
    const attribute = geometry.attributes[name];
    if ('meshPerAttribute' in ('data' in attribute ? attribute.data : attribute)) return true;
  }
  return false;
}
