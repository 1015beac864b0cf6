import { SightlineError, badArgument, checkedCount } from './errors.js';
import { loadRuntime, type Runtime } from './runtime.js';

/** Names a mesh of one scene. Use after removal, or in another scene, is reported. */
export interface MeshHandle {
  readonly meshSlot: number;
  readonly generation: number;
}

/** Names an instance of one scene. Use after removal, or in another scene, is reported. */
export interface InstanceHandle {
  readonly slot: number;
  readonly generation: number;
}

/** The least x, y and z, then the greatest, in the mesh's own space. */
export type Box = ArrayLike<number>;

export interface MeshDesc {
  /** Triangles, exactly as they are drawn. They let the mesh occlude. */
  positions?: Float32Array | readonly number[];
  /** Without them, the vertices are taken in order. */
  indices?: Uint32Array | Uint16Array | Uint8Array | readonly number[];
  /** Floats from one vertex to the next. The default is 3. */
  stride?: number;
  /** Added to each index. */
  baseVertex?: number;
  /** Needed only without triangles. It grows to hold them. */
  bounds?: Box;
  /** Without triangles, how many are drawn. It tells a culler what hiding the mesh is worth. */
  triangleCount?: number;
}

export interface InstanceDesc {
  mesh: MeshHandle;
  /** Yours. Cullers return it unchanged. */
  id: number;
  /** Mesh to world: 16 numbers, column-major. The default is the identity. */
  matrix?: ArrayLike<number>;
  /** It is drawn in the views that share a bit with this. The default is all bits. */
  layers?: number;
  /** It is not drawn and does not occlude. */
  hidden?: boolean;
  /** Blended, masked or transmissive, or points or lines. It never occludes. */
  seeThrough?: boolean;
  /** Both sides are drawn, whatever the view's `culledFaces`. */
  twoSided?: boolean;
  /** Its bounds are unknown. Only `hidden` and the layers can drop it. */
  alwaysDrawn?: boolean;
  /** It is exempt from the view's `minPixels`. */
  keepWhenSmall?: boolean;
  /** Replaces the mesh's bounds, for what a skin or a shader deforms. It then never occludes. */
  bounds?: Box;
  /** How far it draws beyond its bounds: half the width of a point, line or sprite. */
  marginPixels?: number;
}

const identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const none: readonly number[] = [];
const noBox = [0, 0, 0, 0, 0, 0];

/**
 * Meshes and instances of them. Any number of cullers can share one. Calls copy the arrays that
 * they are given, and one that throws leaves the scene as it was.
 *
 *     const scene = await Scene.create();
 *     const wall = scene.addMesh({ positions, indices });
 *     scene.add({ mesh: wall, id: 7, matrix });
 *     scene.commit();
 */
export class Scene {
  /** @internal */
  readonly cullers = new Set<{ dispose(): void }>();

  private constructor(
    /** @internal */
    readonly runtime: Runtime,
    private pointer: number,
  ) {}

  /** The first call also compiles the WebAssembly module. */
  static async create(): Promise<Scene> {
    return Scene.createIn(await loadRuntime());
  }

  /** @internal */
  static createIn(runtime: Runtime): Scene {
    runtime.check(runtime.calls.createScene());
    return new Scene(runtime, runtime.result(0));
  }

  /** @internal */
  get address(): number {
    if (this.pointer === 0) throw new SightlineError('out_of_order', 'the scene was disposed');
    return this.pointer;
  }

  get instanceCount(): number {
    return this.runtime.calls.instanceCount(this.address);
  }

  addMesh(desc: MeshDesc): MeshHandle {
    this.putMesh(null, desc);
    return { meshSlot: this.runtime.result(0), generation: this.runtime.result(1) };
  }

  /** Replaces all of the mesh, for all its instances. */
  setMesh(mesh: MeshHandle, desc: MeshDesc): void {
    this.putMesh(checkedMesh(mesh), desc);
  }

  /** Throws while the mesh has instances. */
  removeMesh(mesh: MeshHandle): void {
    const { meshSlot, generation } = checkedMesh(mesh);
    this.runtime.check(this.runtime.calls.removeMesh(this.address, meshSlot, generation));
  }

  add(desc: InstanceDesc): InstanceHandle {
    this.putInstance(null, desc);
    return { slot: this.runtime.result(0), generation: this.runtime.result(1) };
  }

  /** Replaces all of the instance. */
  set(instance: InstanceHandle, desc: InstanceDesc): void {
    this.putInstance(checkedInstance(instance), desc);
  }

  move(instance: InstanceHandle, matrix: ArrayLike<number>): void {
    const { runtime } = this;
    const { slot, generation } = checkedInstance(instance);
    runtime.put(runtime.numbers, matrix, 16, 'a matrix');
    runtime.check(runtime.calls.moveInstance(this.address, slot, generation));
  }

  /** Moves all, or none if one is stale. It is fastest in the same order on every frame. */
  moveAll(instances: readonly InstanceHandle[], matrices: Float32Array | Float64Array): void {
    const { runtime, address } = this;
    const count = instances.length;
    if (matrices.length !== count * 16) {
      throw badArgument(`${count} instances need ${count * 16} numbers, not ${matrices.length}`);
    }
    const doubles = !(matrices instanceof Float32Array);
    const bytes = matrices.length * (doubles ? 8 : 4);
    const handles = runtime.scratch(count * 8 + bytes);
    const numbers = handles + count * 8;
    for (let index = 0; index < count; index++) {
      const { slot, generation } = checkedInstance(instances[index]);
      runtime.words[handles / 4 + index * 2] = slot;
      runtime.words[handles / 4 + index * 2 + 1] = generation;
    }
    if (doubles) runtime.doubles.set(matrices, numbers / 8);
    else runtime.floats.set(matrices, numbers / 4);
    runtime.check(runtime.calls.moveAll(address, handles, count, numbers, bytes, doubles));
  }

  setHidden(instance: InstanceHandle, hidden: boolean): void {
    const { slot, generation } = checkedInstance(instance);
    this.runtime.check(this.runtime.calls.setHidden(this.address, slot, generation, hidden));
  }

  remove(instance: InstanceHandle): void {
    const { slot, generation } = checkedInstance(instance);
    this.runtime.check(this.runtime.calls.removeInstance(this.address, slot, generation));
  }

  /** Applies the edits so far. Cullers refuse a scene with edits that are not committed. */
  commit(): void {
    this.runtime.check(this.runtime.calls.commit(this.address));
  }

  /** Frees the scene and its cullers. A second call does nothing. */
  dispose(): void {
    for (const culler of this.cullers) culler.dispose();
    this.runtime.calls.destroyScene(this.pointer);
    this.runtime.releaseScratch();
    this.pointer = 0;
  }

  private putMesh(replaced: MeshHandle | null, desc: MeshDesc): void {
    const { runtime, address } = this;
    const { positions = none, indices = none, stride = 3, baseVertex = 0 } = desc;
    if (!(positions.length >= 0 && indices.length >= 0)) {
      throw badArgument('positions and indices must be arrays or typed arrays');
    }
    if ((baseVertex | 0) !== baseVertex) throw badArgument('baseVertex must be a whole number');
    // The library would take no indices to mean all the vertices in order.
    if (desc.indices?.length === 0 && positions.length > 0) throw badArgument('indices is empty');
    const short = indices instanceof Uint16Array;
    const vertices = runtime.scratch(positions.length * 4 + indices.length * 4);
    const corners = vertices + positions.length * 4;
    runtime.floats.set(positions, vertices / 4);
    if (short) runtime.shorts.set(indices, corners / 2);
    else runtime.words.set(indices, corners / 4);
    this.putBounds(runtime.numbers, desc.bounds);
    runtime.check(
      runtime.calls.putMesh(
        address,
        replaced !== null,
        replaced?.meshSlot ?? 0,
        replaced?.generation ?? 0,
        vertices,
        positions.length,
        checkedCount(stride, 'stride'),
        corners,
        indices.length,
        short,
        baseVertex,
        Math.min(checkedCount(desc.triangleCount ?? 0, 'triangleCount'), 2 ** 29) * 3,
      ),
    );
  }

  private putInstance(replaced: InstanceHandle | null, desc: InstanceDesc): void {
    const { runtime } = this;
    const { doubles } = runtime;
    const mesh = checkedMesh(desc.mesh);
    let at = runtime.put(runtime.numbers, desc.matrix ?? identity, 16, 'a matrix');
    doubles[at++] = desc.hidden ? 1 : 0;
    doubles[at++] = desc.seeThrough ? 1 : 0;
    doubles[at++] = desc.twoSided ? 1 : 0;
    doubles[at++] = desc.alwaysDrawn ? 1 : 0;
    doubles[at++] = desc.keepWhenSmall ? 1 : 0;
    doubles[this.putBounds(at, desc.bounds)] = desc.marginPixels ?? 0;
    runtime.check(
      runtime.calls.putInstance(
        this.address,
        replaced !== null,
        replaced?.slot ?? 0,
        replaced?.generation ?? 0,
        mesh.meshSlot,
        mesh.generation,
        checkedCount(desc.id, 'id'),
        desc.layers ?? -1,
      ),
    );
  }

  private putBounds(at: number, bounds: Box | undefined): number {
    this.runtime.doubles[at] = bounds ? 1 : 0;
    return this.runtime.put(at + 1, bounds ?? noBox, 6, 'bounds');
  }
}

function checkedMesh(mesh: MeshHandle | undefined): MeshHandle {
  if (mesh?.meshSlot === undefined) throw badArgument('expected a handle from Scene.addMesh');
  return mesh;
}

/** @internal */
export function checkedInstance(instance: InstanceHandle | undefined): InstanceHandle {
  if (instance?.slot === undefined) throw badArgument('expected a handle from Scene.add');
  return instance;
}
