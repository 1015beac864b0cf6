import type { Object3D } from 'three';

/** What an object's ancestors make of it, as bits. */
export const absent = 1;
export const clipped = 2;
export const bundled = 4;

type AnyObject = Object3D & {
  isClippingGroup?: boolean;
  isBundleGroup?: boolean;
  enabled?: boolean;
};

/** An object's place in the scene graph. */
export class Branch {
  /** Those among the object's children that are followed. */
  children: Set<Branch> | undefined;
  private index = 0;
  private inherited = 0;
  private inheritedAt = -1;
  private indexedAt = -1;

  constructor(
    readonly object: AnyObject,
    readonly parent: Branch | null,
  ) {}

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
type Marked = Object3D & { [key]?: Branch };

export function branchOf(object: Marked): Branch | undefined {
  return object[key];
}

/** Never by `delete`, after which a JavaScript engine is slow with the object for good. */
export function setBranch(object: Marked, branch: Branch | undefined): void {
  object[key] = branch;
}
