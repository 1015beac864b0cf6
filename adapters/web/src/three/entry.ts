import { BackSide, DoubleSide, type Frustum, type Material, type Mesh } from 'three';
import { SightlineError } from '../errors.js';
import type { InstanceHandle } from '../scene.js';
import { Branch, absent, bundled, clipped } from './branch.js';
import type { GeometryState, Shape } from './geometries.js';
import type { MaterialState } from './materials.js';
import { mayReveal, noBefore, objectRule, rules, stricter, type Rule } from './rules.js';
import { calmFrames, type Store } from './store.js';

/** The triangles that one material draws. */
export interface Piece {
  readonly shape: Shape;
  readonly occludes: boolean;
  readonly twoSided: boolean;
}

export type FrustumTest = (this: Mesh, frustum: Frustum) => boolean;

/** A drawn object as it was last read, and its instances in the library's scene. */
export abstract class Entry extends Branch {
  declare readonly object: Mesh;
  /** The strictest that holds for any part of it. */
  rule: Rule = rules.solid;
  /** It is not drawn, or has not been read yet. */
  hidden = true;
  /** The object's own `intersectsFrustum`. */
  readonly stockTest: FrustumTest;
  syncedAt = -1;
  sphereCheckedAt = -1;
  /** What three.js's own test said then. */
  inFrustum = true;
  changedAt = -calmFrames;
  /** It is in the mirror's list of what is read on every frame. */
  watched = false;
  released = false;
  /** It was hidden from the start, and showing it must be noticed in the same frame. */
  lurks = false;
  protected ownBefore: unknown = noBefore;
  protected layers = 0;
  protected geometry: GeometryState | null = null;
  /** The only one, or else null. */
  protected material: MaterialState | null = null;
  protected readonly matrix = [0.5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
  protected staleSphere = false;
  private geometryRevision = -1;
  private materialRevision = -1;
  /** For an array of materials: each group's state, and its start, count and revision. */
  private groupMaterials: (MaterialState | null)[] | null = null;
  private groupNumbers: number[] | null = null;
  private placement = absent;
  private ownRule: Rule = rules.solid;
  private vouched: Rule | undefined;
  private rebuildDue = true;

  constructor(
    object: Mesh,
    parent: Branch | null,
    readonly store: Store,
  ) {
    super(object, parent);
    // eslint-disable-next-line @typescript-eslint/unbound-method -- It is called on the object.
    this.stockTest = object.intersectsFrustum;
  }

  get leftAlone(): boolean {
    return this.rule.role === 'unknown';
  }

  get triangles(): number {
    return this.geometry ? (this.geometry.end - this.geometry.start) / 3 : 0;
  }

  protected get isVouched(): boolean {
    return this.vouched !== undefined;
  }

  /** Whether the object, which three.js has just reached, is still as the library has it. */
  isCurrent(): boolean {
    return (
      this.geometry?.read() === this.geometryRevision && this.isDescribed() && this.isInPlace()
    );
  }

  /** It may show what is behind an opaque surface, whatever was last read of it. */
  mayReveal(): boolean {
    return mayReveal(this.object, this.ownBefore);
  }

  /** Brings the library's scene up to date, once in a frame. Returns whether anything changed. */
  sync(): boolean {
    const { frame } = this.store;
    if (this.syncedAt === frame) return false;
    const first = this.syncedAt < 0;
    this.syncedAt = frame;
    const placement = this.context(frame);
    // What is not drawn is not read, so a hidden model costs no memory until it is shown.
    if (placement & absent && this.hidden) {
      if (first) this.lurks = this.mayReveal();
      return false;
    }
    let changed = true;
    try {
      if (placement & absent) {
        this.hide(true);
      } else if (
        placement !== this.placement ||
        this.geometry?.read() !== this.geometryRevision ||
        !this.isDescribed()
      ) {
        this.placement = placement;
        this.describe();
      } else {
        changed = this.follow();
        if (this.hidden) {
          this.hide(false);
          changed = true;
        }
      }
    } catch (error) {
      // A NaN, a projective matrix or an index out of range: three.js draws what it can of these.
      if (!(error instanceof SightlineError)) throw error;
      this.giveUp();
    }
    if (changed && !first) this.changedAt = frame;
    return changed;
  }

  /**
   * For an entry that the library kept: what three.js drops after all must not occlude. Returns
   * whether that changed the library's scene.
   */
  checkSphere(): boolean {
    const stale = !this.inFrustum && !this.sphereIsSound();
    if (stale === this.staleSphere) return false;
    this.staleSphere = stale;
    this.invalidate();
    return this.sync();
  }

  invalidate(): void {
    this.rebuildDue = true;
    this.syncedAt = Math.min(this.syncedAt, 0);
  }

  release(): void {
    this.released = true;
    this.clear();
    this.releaseMaterials();
    if (this.geometry) this.store.geometries.release(this.geometry);
  }

  /** The library's instances for the object, or for one of its own instances. */
  abstract handles(instance?: number): InstanceHandle[];
  /** Replaces the library's instances. */
  protected abstract build(): void;
  protected abstract clear(): void;
  /** Applies moves. Returns whether there were any. */
  protected abstract follow(): boolean;
  protected abstract setHidden(hidden: boolean): void;
  protected abstract sphereIsSound(): boolean;

  /** A rule that holds for this class of object. */
  protected classRule(): Rule {
    return rules.solid;
  }

  protected isInPlace(): boolean {
    const now = this.object.matrixWorld.elements;
    const then = this.matrix;
    for (let index = 0; index < 16; index++) {
      if (now[index] !== then[index]) return false;
    }
    return true;
  }

  /** Returns whether the object had moved. */
  protected readMatrix(): boolean {
    if (this.isInPlace()) return false;
    const now = this.object.matrixWorld.elements;
    for (let index = 0; index < 16; index++) this.matrix[index] = now[index];
    return true;
  }

  /** Acquires the pieces of the draw range, one for each group that is drawn. */
  protected acquirePieces(pieces: Piece[]): void {
    const { geometry, material, groupMaterials } = this;
    if (!geometry) return;
    if (material) this.acquirePiece(pieces, material, geometry.start, geometry.end);
    groupMaterials?.forEach((state, group) => {
      const { start, count } = geometry.geometry.groups[group];
      const end = Math.min(geometry.end, start + count);
      if (state) this.acquirePiece(pieces, state, Math.max(geometry.start, start), end);
    });
  }

  protected acquirePiece(pieces: Piece[], material: MaterialState, start: number, end: number) {
    if (!material.visible) return;
    let shape: Shape | null | undefined;
    try {
      shape = this.geometry?.acquireShape(start, end, material.side === BackSide);
    } catch (error) {
      if (this.geometry?.isReadable()) throw error;
      throw new SightlineError('invalid_argument', 'the arrays were freed');
    }
    if (!shape) return;
    const occludes = this.ruleWith(material.rule) === rules.solid;
    pieces.push({ shape, occludes, twoSided: material.side === DoubleSide });
  }

  protected releasePieces(pieces: readonly Piece[]): void {
    for (const piece of pieces) this.store.geometries.releaseShape(piece.shape);
  }

  /** Whether any of its materials has shaders of the user's. */
  protected isCustomised(): boolean {
    return this.material?.customised ?? this.groupMaterials?.some(isCustomised) ?? false;
  }

  private hide(hidden: boolean): void {
    this.hidden = hidden;
    this.setHidden(hidden);
  }

  /** It is tried again when it next changes. */
  private giveUp(): void {
    this.clear();
    this.readMatrix();
    this.rule = stricter(this.rule, rules.unreadable);
  }

  private currentOwnRule(): Rule {
    const rule = objectRule(this.object, this.ownBefore);
    return rule === rules.solid ? this.classRule() : rule;
  }

  private isDescribed(): boolean {
    const { object, material } = this;
    return (
      !this.rebuildDue &&
      object.layers.mask === this.layers &&
      object.geometry === this.geometry?.geometry &&
      (material !== null
        ? object.material === material.material && material.read() === this.materialRevision
        : this.groupsAreDescribed()) &&
      this.currentOwnRule() === this.ownRule &&
      (this.rule !== rules.unreadable || this.isInPlace())
    );
  }

  private groupsAreDescribed(): boolean {
    const { groupMaterials, groupNumbers } = this;
    const { material, geometry } = this.object;
    const { groups } = geometry;
    if (!Array.isArray(material) || groups.length !== groupMaterials?.length || !groupNumbers) {
      return false;
    }
    for (let index = 0; index < groups.length; index++) {
      const { start, count, materialIndex } = groups[index];
      const state = groupMaterials[index];
      if (
        (groupMaterial(material, materialIndex) ?? undefined) !== state?.material ||
        start !== groupNumbers[index * 3] ||
        count !== groupNumbers[index * 3 + 1] ||
        (state?.read() ?? 0) !== groupNumbers[index * 3 + 2]
      ) {
        return false;
      }
    }
    return true;
  }

  private describe(): void {
    const { object, store } = this;
    const geometry = store.geometries.acquire(object.geometry);
    if (this.geometry) store.geometries.release(this.geometry);
    this.geometry = geometry;
    this.geometryRevision = geometry.read();
    this.layers = object.layers.mask;
    this.vouched = store.vouched.get(object);
    this.ownRule = this.currentOwnRule();
    this.rule = this.ruleWith(this.readMaterials());
    this.hidden = this.rebuildDue = this.lurks = false;
    this.readMatrix();
    if (this.leftAlone) this.clear();
    else this.build();
  }

  /** Returns the strictest of their rules. */
  private readMaterials(): Rule {
    const { materials } = this.store;
    const { material, geometry } = this.object;
    this.releaseMaterials();
    if (!Array.isArray(material)) {
      this.material = materials.acquire(material);
      this.materialRevision = this.material.read();
      return this.material.visible ? this.material.rule : rules.solid;
    }
    let rule: Rule = rules.solid;
    this.groupMaterials = [];
    this.groupNumbers = [];
    for (const { start, count, materialIndex } of geometry.groups) {
      const used = groupMaterial(material, materialIndex);
      const state = used ? materials.acquire(used) : null;
      this.groupMaterials.push(state);
      this.groupNumbers.push(start, count, state?.read() ?? 0);
      if (state?.visible) rule = stricter(rule, state.rule);
    }
    return rule;
  }

  private releaseMaterials(): void {
    const { materials } = this.store;
    if (this.material) materials.release(this.material);
    this.groupMaterials?.forEach((state) => {
      if (state) materials.release(state);
    });
    this.material = this.groupMaterials = this.groupNumbers = null;
  }

  /** No vouching makes up for triangles that cannot be had, or for what three.js itself does. */
  private ruleWith(materialRule: Rule): Rule {
    const geometryRule = this.geometry?.rule ?? rules.solid;
    let rule = this.vouched ?? stricter(stricter(materialRule, this.ownRule), geometryRule);
    if (!(this.object.isMesh as boolean | undefined)) rule = stricter(rules.notMesh, rule);
    if (geometryRule !== rules.deformed) rule = stricter(rule, geometryRule);
    if (this.placement & bundled) rule = stricter(rule, rules.bundled);
    if (this.placement & clipped) rule = stricter(rule, rules.clipped);
    return this.staleSphere ? stricter(rule, rules.staleSphere) : rule;
  }
}

function groupMaterial(materials: Material[], index: number | undefined) {
  return (index === undefined ? undefined : materials[index]) as Material | null | undefined;
}

function isCustomised(state: MaterialState | null): boolean {
  return state?.customised === true;
}
