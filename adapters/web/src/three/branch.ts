import type { Matrix4, Object3D } from 'three';

/** What an object's ancestors make of it, as bits. */
export const absent = 1;
export const clipped = 2;
export const bundled = 4;

type AnyObject = Object3D & {
  isClippingGroup?: boolean;
  isBundleGroup?: boolean;
  enabled?: boolean;
};

let worldStamps = 0;

/** An object's place in the scene graph. */
export class Branch {
  /** Those among the object's children that are followed. */
  children: Set<Branch> | undefined;
  /** It moves even in a static scene: it is a camera, a light or a bone, or hangs from one. */
  readonly free: boolean;
  /** Where it was last found among its parent's children. */
  index = 0;
  /** The snapshots' slots that the object's children last had. */
  childSlots: number[] | undefined;
  private world: Matrix4 | undefined;
  private worldStamp = 0;
  private inherited = 0;
  private inheritedAt = -1;
  private indexedAt = -1;

  constructor(
    readonly object: AnyObject,
    readonly parent: Branch | null,
  ) {
    this.free =
      parent?.free === true || 'isCamera' in object || 'isLight' in object || 'isBone' in object;
  }

  /** The bits that hold for the object in this frame. */
  context(frame: number): number {
    const { object, parent } = this;
    const own = object.visible ? 0 : absent;
    if (parent === null) return own;
    // Programs also edit `children` directly, which sends no event.
    if (parent.object.children[this.index] !== object) {
      parent.indexChildren(frame);
      if (parent.object.children[this.index] !== object) return absent;
    }
    return own | parent.handedDown(frame);
  }

  /** Returns a number that no other object, and no other world matrix of this one, has had. */
  readWorld(): number {
    const { matrixWorld } = this.object;
    if (this.world?.equals(matrixWorld) !== true) {
      this.world = this.world?.copy(matrixWorld) ?? matrixWorld.clone();
      this.worldStamp = ++worldStamps;
    }
    return this.worldStamp;
  }

  private handedDown(frame: number): number {
    if (this.inheritedAt !== frame) {
      const { object } = this;
      this.inheritedAt = frame;
      this.inherited =
        this.context(frame) |
        (object.isClippingGroup && object.enabled ? clipped : 0) |
        (object.isBundleGroup ? bundled : 0);
    }
    return this.inherited;
  }

  private indexChildren(frame: number): void {
    if (this.indexedAt === frame) return;
    this.indexedAt = frame;
    const { children } = this.object;
    for (let index = 0; index < children.length; index++) {
      const child = branchOf(children[index]);
      if (child?.parent === this) child.index = index;
    }
  }
}

const key = Symbol('sightline');
const slotKey = Symbol('sightline slot');
type Marked = Object3D & { [key]?: Branch; [slotKey]?: number };

export function branchOf(object: Marked): Branch | undefined {
  return object[key];
}

/** Of a plain mesh's snapshot. It spares a miss in the cache. */
export function slotOf(object: Marked): number | undefined {
  return object[slotKey];
}

/** Never by `delete`, after which a JavaScript engine is slow with the object for good. */
export function setBranch(object: Marked, branch: (Branch & { slot?: number }) | undefined): void {
  object[key] = branch;
  object[slotKey] = branch?.slot;
}
