import type { BatchedMesh, Camera, DataTexture, Mesh } from 'three';
import type { Branch } from './branch.js';
import { CrowdEntry } from './crowd.js';
import type { Piece } from './entry.js';
import { rules, type Rule } from './rules.js';
import type { Store } from './store.js';
import type { Verdicts } from './verdicts.js';

interface InstanceInfo {
  visible: boolean;
  active: boolean;
  geometryIndex: number;
}

type Lister = (this: Batch, ...values: unknown[]) => void;

/** BatchedMesh has no public way to tell that a matrix changed, nor to filter an unsorted list. */
type Batch = BatchedMesh & {
  _instanceInfo: InstanceInfo[];
  _geometryInfo: { start: number; count: number }[];
  _matricesTexture: DataTexture;
  _visibilityChanged: boolean;
  _updateDrawParameters?: Lister;
};

const dropped: InstanceInfo = { visible: false, active: true, geometryIndex: 0 };

export class BatchedEntry extends CrowdEntry {
  declare readonly object: Batch;
  private byGeometry: (Piece[] | undefined)[] = [];
  private matrices: DataTexture | null = null;
  private version = -1;
  private readonly filtered: InstanceInfo[] = [];
  private verdicts: Verdicts | null = null;
  private readonly understood: boolean;
  private readonly restore: () => void;

  constructor(object: Mesh, parent: Branch | null, store: Store) {
    super(object, parent, store);
    const batch = this.object;
    // Older revisions list the draws in onBeforeRender itself.
    const separate = batch._updateDrawParameters !== undefined;
    const name = separate ? '_updateDrawParameters' : 'onBeforeRender';
    const methods = batch as unknown as Record<typeof name, Lister>;
    const list = methods[name];
    const stockBefore = stockClassOf(batch).onBeforeRender;
    const filter: Lister = (...values) => {
      this.listKept(list, values[separate ? 0 : 2] as Camera, values);
    };
    methods[name] = filter;
    this.ownBefore = !separate && list === stockBefore ? filter : stockBefore;
    this.restore = () => {
      if (methods[name] === filter) methods[name] = list;
    };
    this.understood = [
      '_instanceInfo',
      '_geometryInfo',
      '_matricesTexture',
      '_visibilityChanged',
    ].every((field) => field in batch);
  }

  present(verdicts: Verdicts): boolean {
    this.verdicts = verdicts;
    return this.anyKept(verdicts);
  }

  override release(): void {
    super.release();
    this.restore();
    this.verdicts = null;
  }

  protected override classRule(): Rule {
    if (!this.understood || Array.isArray(this.object.material)) return rules.unreadable;
    return this.object.customSort ? rules.customSort : rules.solid;
  }

  protected build(): void {
    this.clear();
    this.follow();
  }

  protected override clear(): void {
    super.clear();
    for (const pieces of this.byGeometry) this.releasePieces(pieces ?? []);
    this.byGeometry = [];
    this.matrices = null;
  }

  protected follow(): boolean {
    if (this.leftAlone) return false;
    const { _matricesTexture: texture, _instanceInfo: instances } = this.object;
    const edited = texture !== this.matrices || texture.version !== this.version;
    this.matrices = texture;
    this.version = texture.version;
    return this.followMembers(instances.length, texture.image.data as Float32Array, edited);
  }

  protected piecesOf(member: number): readonly Piece[] | null {
    const { visible, active, geometryIndex } = this.object._instanceInfo[member];
    if (!visible || !active || !this.material) return null;
    let pieces = this.byGeometry[geometryIndex];
    if (pieces === undefined) {
      const { start, count } = this.object._geometryInfo[geometryIndex];
      pieces = this.byGeometry[geometryIndex] = [];
      this.acquirePiece(pieces, this.material, start, start + count);
    }
    return pieces;
  }

  /** Lets three.js list and sort as ever, with the culled instances out of its sight. */
  private listKept(list: Lister, camera: Camera, values: unknown[]): void {
    const { object, verdicts, filtered } = this;
    const all = object._instanceInfo;
    if (!verdicts?.holdFor(camera) || !this.isCurrent() || all.length !== this.members.length) {
      list.apply(object, values);
      return;
    }
    filtered.length = all.length;
    for (let index = 0; index < all.length; index++) {
      filtered[index] = this.isKept(index, verdicts) ? all[index] : dropped;
    }
    object._instanceInfo = filtered;
    object._visibilityChanged = true;
    try {
      list.apply(object, values);
    } finally {
      object._instanceInfo = all;
      object._visibilityChanged = true;
    }
  }
}

/** BatchedMesh's prototype. Importing it would break the message for a three.js that lacks it. */
function stockClassOf(batch: object): { onBeforeRender: unknown } {
  let found = batch;
  for (let link: object | null = batch; link; link = Object.getPrototypeOf(link) as object | null) {
    if (Object.hasOwn(link, 'setCustomSort')) found = link;
  }
  return found as { onBeforeRender: unknown };
}
