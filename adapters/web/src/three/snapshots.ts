import { Matrix4, Object3D, type BufferAttribute, type BufferGeometry, type Mesh } from 'three';
import { bufferOf, drawingRule, type Shape, type Versioned } from './geometries.js';
import type { MaterialState } from './materials.js';
import { noBefore, objectRule, rules } from './rules.js';
import type { SingleEntry } from './single.js';
import type { Store } from './store.js';

// Places among an object's numbers, which start with its world matrix.
const layers = 16;
const autoUpdate = 17;
const parentWorld = 18;
/** Its position, quaternion and scale, or else its local matrix. */
const pose = 19;
const objectSize = pose + 16;

// Places among the numbers of its material and geometry.
const materialRevision = 0;
const positionVersion = 1;
const indexVersion = 2;
const drawStart = 3;
const drawCount = 4;
const anyIndices = 5;
const contentsSize = 6;

const preloadedAtOnce = 32;

// eslint-disable-next-line @typescript-eslint/unbound-method -- They are only compared.
const { updateMatrix, updateMatrixWorld } = Object3D.prototype;
const expected = new Matrix4();

/**
 * Tells which plain meshes still lie within what the library has of them. An `Entry` can tell as
 * well, but most of the time goes in waiting for memory. In flat arrays and tight loops, those waits
 * overlap.
 */
export class Snapshots {
  /** Keeps `preload` from being optimised away. */
  readonly preloaded = new Float64Array(1);
  // By slot. The entry is null in a free one, and the object while there is no snapshot.
  readonly entries: (SingleEntry | null)[] = [];
  readonly ids: number[] = [];
  private readonly objects: (Mesh | null)[] = [];
  private readonly parents: (Object3D | null)[] = [];
  private readonly materials: (MaterialState | null)[] = [];
  private readonly geometries: (BufferGeometry | null)[] = [];
  private readonly positions: unknown[] = [];
  private readonly buffers: (Versioned | null)[] = [];
  private readonly indices: (BufferAttribute | null)[] = [];
  private readonly freeSlots: number[] = [];
  private objectNumbers = new Float64Array(0);
  private contentNumbers = new Float64Array(0);
  /** The stamp of the parent's world matrix under which an update would change nothing, or NaN. */
  private restsUnder = new Float64Array(0);

  constructor(private readonly store: Store) {}

  takeSlot(entry: SingleEntry): number {
    const slot = this.freeSlots.pop() ?? this.entries.length;
    this.entries[slot] = entry;
    this.ids[slot] = entry.id;
    this.drop(slot);
    return slot;
  }

  returnSlot(slot: number): void {
    this.entries[slot] = null;
    this.drop(slot);
    this.freeSlots.push(slot);
  }

  has(slot: number): boolean {
    return this.objects[slot] !== null;
  }

  /** Whether it is of this object. */
  isOf(slot: number, object: Object3D): boolean {
    return this.objects[slot] === object;
  }

  /** As of the last `compareObjects`. `stamp` is from its parent's `readWorld`. */
  rests(slot: number, stamp: number): boolean {
    return this.restsUnder[slot] === stamp;
  }

  /** Of an object that the library has just been given, with that shape if it has any. */
  take(
    slot: number,
    object: Mesh,
    material: MaterialState,
    shape: Shape | undefined,
    parentStamp: number,
  ): void {
    if (slot >= this.restsUnder.length) this.grow(Math.ceil(this.objects.length * 1.5));
    const { geometry, parent } = object;
    const { index, attributes, drawRange } = geometry;
    const buffer = bufferOf(attributes.position);
    this.objects[slot] = object;
    this.parents[slot] = parent;
    this.materials[slot] = material;
    this.geometries[slot] = geometry;
    this.positions[slot] = attributes.position;
    this.buffers[slot] = buffer;
    this.indices[slot] = index;
    this.takePose(slot * objectSize, object, parentStamp);
    const numbers = this.contentNumbers;
    const at = slot * contentsSize;
    numbers[at + materialRevision] = material.revision;
    numbers[at + positionVersion] = buffer.version;
    numbers[at + indexVersion] = index?.version ?? 0;
    numbers[at + drawStart] = drawRange.start;
    numbers[at + drawCount] = drawRange.count;
    numbers[at + anyIndices] = shape?.fullBounds ? 1 : 0;
  }

  drop(slot: number): void {
    this.objects[slot] = this.parents[slot] = this.materials[slot] = this.geometries[slot] = null;
    this.positions[slot] = this.buffers[slot] = this.indices[slot] = null;
  }

  dropIfMoved(slot: number): void {
    const object = this.objects[slot];
    if (object && !holdsAt(this.objectNumbers, slot * objectSize, object.matrixWorld))
      this.drop(slot);
  }

  /** Drops the snapshots of objects whose own fields have changed. */
  compareObjects(): void {
    const { length } = this.objects;
    for (let first = 0; first < length; first += preloadedAtOnce) {
      const end = Math.min(first + preloadedAtOnce, length);
      this.preload(first, end);
      this.compareRun(first, end);
    }
  }

  /** Drops those whose material or geometry has been edited. */
  compareContents(): void {
    const { geometries, contentNumbers: numbers } = this;
    const { nodeRenderer } = this.store;
    for (let slot = 0; slot < geometries.length; slot++) {
      const geometry = geometries[slot];
      if (geometry === null) continue;
      const buffer = this.buffers[slot];
      const at = slot * contentsSize;
      const same =
        geometry.attributes.position === this.positions[slot] &&
        buffer?.version === numbers[at + positionVersion] &&
        (numbers[at + anyIndices] === 1 || this.hasSameCorners(slot, geometry)) &&
        drawingRule(geometry, buffer, nodeRenderer) === rules.solid &&
        this.materials[slot]?.read() === numbers[at + materialRevision];
      if (!same) this.drop(slot);
    }
  }

  private hasSameCorners(slot: number, { index, drawRange }: BufferGeometry): boolean {
    const numbers = this.contentNumbers;
    const at = slot * contentsSize;
    return (
      index === this.indices[slot] &&
      (index === null || index.version === numbers[at + indexVersion]) &&
      drawRange.start === numbers[at + drawStart] &&
      drawRange.count === numbers[at + drawCount]
    );
  }

  private preload(first: number, end: number): void {
    let sum = 0;
    for (let slot = first; slot < end; slot++) {
      const object = this.objects[slot];
      if (object === null) continue;
      const { elements } = object.matrixWorld;
      sum += elements[0] + elements[8] + elements[15] + object.layers.mask + object.children.length;
      sum += object.position.x + object.quaternion.w + object.scale.z;
    }
    this.preloaded[0] = sum;
  }

  private compareRun(first: number, end: number): void {
    const { objects, objectNumbers: numbers } = this;
    for (let slot = first; slot < end; slot++) {
      const object = objects[slot];
      if (object === null) continue;
      const at = slot * objectSize;
      const same =
        holdsAt(numbers, at, object.matrixWorld) &&
        object.layers.mask === numbers[at + layers] &&
        object.geometry === this.geometries[slot] &&
        object.material === this.materials[slot]?.material &&
        objectRule(object, noBefore) === rules.solid;
      const rests = object.parent === this.parents[slot] && this.holdsPose(at, object);
      this.restsUnder[slot] = rests ? numbers[at + parentWorld] : NaN;
      if (!same) this.drop(slot);
    }
  }

  private holdsPose(at: number, object: Object3D): boolean {
    const numbers = this.objectNumbers;
    if (object.matrixWorldNeedsUpdate || object.children.length > 0) return false;
    if (!hasStockUpdate(object)) return false;
    if (!object.matrixAutoUpdate) {
      return numbers[at + autoUpdate] === 0 && holdsAt(numbers, at + pose, object.matrix);
    }
    const { position, quaternion, scale } = object;
    return (
      numbers[at + autoUpdate] === 1 &&
      !object.pivot &&
      position.x === numbers[at + pose] &&
      position.y === numbers[at + pose + 1] &&
      position.z === numbers[at + pose + 2] &&
      quaternion.x === numbers[at + pose + 3] &&
      quaternion.y === numbers[at + pose + 4] &&
      quaternion.z === numbers[at + pose + 5] &&
      quaternion.w === numbers[at + pose + 6] &&
      scale.x === numbers[at + pose + 7] &&
      scale.y === numbers[at + pose + 8] &&
      scale.z === numbers[at + pose + 9]
    );
  }

  private takePose(at: number, object: Mesh, parentStamp: number): void {
    const numbers = this.objectNumbers;
    const { position, quaternion, scale, parent, matrixWorld } = object;
    numbers.set(matrixWorld.elements, at);
    numbers[at + layers] = object.layers.mask;
    numbers[at + autoUpdate] = Number(object.matrixAutoUpdate);
    if (object.matrixAutoUpdate) {
      position.toArray(numbers, at + pose);
      quaternion.toArray(numbers, at + pose + 3);
      scale.toArray(numbers, at + pose + 7);
      expected.compose(position, quaternion, scale);
    } else {
      numbers.set(expected.copy(object.matrix).elements, at + pose);
    }
    // The world matrix need not be up to date, nor follow from the pose at all.
    const follows = parent && expected.premultiply(parent.matrixWorld).equals(matrixWorld);
    numbers[at + parentWorld] = follows ? parentStamp : NaN;
  }

  private grow(count: number): void {
    const grown = (numbers: Float64Array, size: number) => {
      const longer = new Float64Array(count * size);
      longer.set(numbers);
      return longer;
    };
    this.objectNumbers = grown(this.objectNumbers, objectSize);
    this.contentNumbers = grown(this.contentNumbers, contentsSize);
    this.restsUnder = grown(this.restsUnder, 1);
  }
}

export function hasStockUpdate(object: Object3D): boolean {
  return object.updateMatrixWorld === updateMatrixWorld && object.updateMatrix === updateMatrix;
}

function holdsAt(numbers: Float64Array, at: number, { elements }: Matrix4): boolean {
  for (let index = 0; index < 16; index++) {
    if (elements[index] !== numbers[at + index]) return false;
  }
  return true;
}
