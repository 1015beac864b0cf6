import { DynamicDrawUsage, Vector3, type BufferAttribute, type BufferGeometry } from 'three';
import { SightlineError } from '../errors.js';
import type { Box, MeshHandle } from '../scene.js';
import { rules, type Rule } from './rules.js';
import { calmFrames, type Store } from './store.js';
import { boundsOf, isReadable, readTriangles, type Positions } from './triangles.js';

/** A range of a geometry's triangles, as a mesh of the library. */
export interface Shape {
  readonly owner: GeometryState;
  readonly mesh: MeshHandle;
  /** Empty for all of the front side. */
  readonly key: string;
  readonly contents: number;
  users: number;
  readonly start: number;
  readonly count: number;
  readonly backSide: boolean;
  /** If they hold every vertex, so that no other indices or range could reach beyond them. */
  readonly fullBounds: Box | undefined;
  /** The library has only its bounds so far. */
  deferred: boolean;
}

/**
 * What is never seen hides nothing, and most of a model's triangles are in small, fine parts. So a
 * shape with more than these is known by its bounds until it is first kept.
 */
const mostEagerTriangles = 64;

type AnyGeometry = BufferGeometry & { isInstancedBufferGeometry?: boolean };

/** Where the version of positions is kept. */
export interface Versioned {
  version: number;
  usage: number;
}

export function bufferOf(position: Positions): Versioned {
  return 'data' in position ? position.data : position;
}

/** What follows from how a readable geometry is drawn. */
export function drawingRule(
  geometry: AnyGeometry,
  buffer: Versioned | undefined,
  nodeRenderer: boolean,
): Rule {
  // WebGPURenderer uploads these on every frame, whatever their version.
  if (
    nodeRenderer &&
    (buffer?.usage === DynamicDrawUsage || geometry.index?.usage === DynamicDrawUsage)
  ) {
    return rules.restless;
  }
  if (geometry.isInstancedBufferGeometry || geometry.indirect) return rules.repeated;
  return geometry.morphAttributes.position ? rules.deformed : rules.solid;
}

const point = new Vector3();

/** What was last read from a geometry. */
export class GeometryState {
  rule: Rule = rules.solid;
  /** The corners that are drawn. */
  start = 0;
  end = 0;
  /** Rises when any of the above changes, or the triangles do. */
  revision = 0;
  users = 0;
  private contents = 0;
  private position: Positions | undefined;
  private buffer: Versioned | undefined;
  private index: BufferAttribute | null = null;
  private positionVersion = -1;
  private indexVersion = -1;
  private corners = 0;
  private readable = false;
  private changedAt = -calmFrames;
  private restless = false;
  private whole: Shape | undefined;
  private ranges: Map<string, Shape> | undefined;
  private soundSphere: number[] | undefined;

  constructor(
    readonly geometry: AnyGeometry,
    private readonly store: Store,
  ) {}

  /** Reads the geometry, and returns the revision. */
  read(): number {
    const { geometry } = this;
    const { index, drawRange } = geometry;
    if (
      geometry.attributes.position !== this.position ||
      index !== this.index ||
      (this.buffer !== undefined && this.buffer.version !== this.positionVersion) ||
      (index !== null && index.version !== this.indexVersion)
    ) {
      this.readContents();
    }
    // As integers, which an engine keeps in the object itself.
    const start = Math.min(Math.max(drawRange.start, 0), this.corners) | 0;
    const end = Math.max(Math.min(drawRange.start + drawRange.count, this.corners), 0) | 0;
    const rule = this.currentRule();
    if (start !== this.start || end !== this.end || rule !== this.rule) {
      this.start = start;
      this.end = end;
      this.rule = rule;
      this.revision++;
    }
    return this.revision;
  }

  /** Null if the range holds no triangle. Throws if the library refuses it. */
  acquireShape(start: number, end: number, backSide: boolean): Shape | null {
    const count = Math.floor((end - start) / 3) * 3;
    if (!(count > 0) || !this.position) return null;
    const isWhole = start === 0 && end === this.corners && !backSide;
    const key = isWhole ? '' : `${start} ${count} ${String(backSide)}`;
    let shape = isWhole ? this.whole : this.ranges?.get(key);
    if (shape === undefined) {
      const triangles = readTriangles(this.position, this.index, start, count, backSide);
      const bounds = boundsOf(triangles);
      const vertices = Math.ceil(triangles.positions.length / triangles.stride);
      const fullBounds = vertices === this.position.count && vertices <= count ? bounds : undefined;
      const deferred = bounds !== undefined && count > mostEagerTriangles * 3;
      triangles.bounds = fullBounds;
      const mesh = this.store.scene.addMesh(
        deferred ? { bounds, triangleCount: count / 3 } : triangles,
      );
      const { contents } = this;
      shape = {
        owner: this,
        mesh,
        key,
        contents,
        users: 0,
        start,
        count,
        backSide,
        fullBounds,
        deferred,
      };
      if (isWhole) this.whole = shape;
      else (this.ranges ??= new Map()).set(key, shape);
    }
    shape.users++;
    return shape;
  }

  /** Gives the library the shape's triangles, if it lacks them and they can still be had. */
  complete(shape: Shape): void {
    const { position, index } = this;
    const { deferred, start, count, backSide, fullBounds } = shape;
    shape.deferred = false;
    if (!deferred || !position || shape.contents !== this.contents || !this.isReadable()) return;
    try {
      const triangles = readTriangles(position, index, start, count, backSide);
      this.store.scene.setMesh(shape.mesh, { ...triangles, bounds: fullBounds });
    } catch (error) {
      // Such as for lack of memory. It is still culled by its bounds.
      if (!(error instanceof SightlineError)) throw error;
    }
  }

  forget(shape: Shape): void {
    if (shape.contents !== this.contents) return;
    if (shape.key === '') this.whole = undefined;
    else this.ranges?.delete(shape.key);
  }

  /** The arrays may have been freed since they were first read. */
  isReadable(): boolean {
    const { position, index } = this;
    return position !== undefined && isReadable(position) && (!index || isReadable(index));
  }

  /** Whether the bounding sphere, which three.js never updates by itself, holds every vertex. */
  sphereIsSound(): boolean {
    const { position } = this;
    const sphere = this.geometry.boundingSphere;
    if (!sphere || !position) return false;
    const { center, radius } = sphere;
    const known = this.soundSphere;
    if (known?.[3] === radius && center.equals(point.fromArray(known))) return true;
    if (!this.isReadable()) return false;
    const reach = (radius * (1 + 1e-6)) ** 2;
    for (let vertex = 0; vertex < position.count; vertex++) {
      if (point.fromBufferAttribute(position, vertex).distanceToSquared(center) > reach)
        return false;
    }
    this.soundSphere = [center.x, center.y, center.z, radius];
    return true;
  }

  private readContents(): void {
    const { geometry, store } = this;
    const position = geometry.attributes.position as Positions | undefined;
    if (this.contents > 0) {
      // Copying triangles on every frame would cost more than drawing them.
      this.restless = store.frame - this.changedAt < calmFrames;
      this.changedAt = store.frame;
    }
    this.position = position;
    this.buffer = position && bufferOf(position);
    this.positionVersion = this.buffer?.version ?? -1;
    this.index = geometry.index;
    this.indexVersion = geometry.index?.version ?? -1;
    this.corners = (geometry.index ?? position)?.count ?? 0;
    this.readable = this.isReadable();
    this.whole = this.ranges = this.soundSphere = undefined;
    this.contents++;
    this.revision++;
  }

  private currentRule(): Rule {
    const { geometry, store } = this;
    if (!this.readable) return rules.unreadable;
    if (this.restless) {
      if (store.frame - this.changedAt < calmFrames) return rules.restless;
      this.restless = false;
    }
    return drawingRule(geometry, this.buffer, store.nodeRenderer);
  }
}

/** The states of the geometries in use, and their shapes. */
export class Geometries {
  private readonly states = new Map<BufferGeometry, GeometryState>();
  // These wait for the next frame, so that an object that changes its parent is not copied again.
  private readonly idleStates = new Set<GeometryState>();
  private readonly idleShapes = new Set<Shape>();

  constructor(private readonly store: Store) {}

  acquire(geometry: BufferGeometry): GeometryState {
    let state = this.states.get(geometry);
    if (state === undefined) {
      state = new GeometryState(geometry, this.store);
      this.states.set(geometry, state);
    }
    state.users++;
    return state;
  }

  release(state: GeometryState): void {
    if (--state.users === 0) this.idleStates.add(state);
  }

  releaseShape(shape: Shape): void {
    if (--shape.users === 0) this.idleShapes.add(shape);
  }

  sweep(): void {
    if (this.idleShapes.size + this.idleStates.size === 0) return;
    for (const shape of this.idleShapes) {
      if (shape.users > 0) continue;
      shape.owner.forget(shape);
      this.store.scene.removeMesh(shape.mesh);
    }
    for (const state of this.idleStates) {
      if (state.users === 0) this.states.delete(state.geometry);
    }
    this.idleShapes.clear();
    this.idleStates.clear();
  }
}
