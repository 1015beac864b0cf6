import { SightlineError, badArgument, checkedChoice, checkedCount } from './errors.js';
import { checkedInstance, type InstanceHandle, type Scene } from './scene.js';
import type { View } from './view.js';

// In the order of the library's enumerations.
const orders = ['stable', 'front_to_back', 'back_to_front', 'by_id'] as const;
const apis = ['webgpu', 'webgl', 'unstated'];
const faces = ['none', 'back', 'front', 'unstated'];

export const mostClipPlanes = 6;

/** Those of native code: drawing costs several times as much in a browser, but so does culling. */
export const defaultCosts = { draw: 2000, triangle: 1 };

export interface CullerOptions {
  /** Of the ids. The default is `by_id`. */
  order?: (typeof orders)[number];
  /** Suspends occlusion while it hides little, and tries again now and then. On by default. */
  backOff?: boolean;
  /** Of the depth buffer: 16, 24 or 32. 24 is safe for 32 as well, and the default, 0, for all. */
  depthBits?: number;
  /** The GPU snaps vertices to this many bits of a pixel: 4 to 8. The default, 0, is safe. */
  subpixelBits?: number;
  /** What drawing one instance costs. The dearer it is, the harder the culler works. */
  drawNanoseconds?: number;
  /** Likewise for one triangle. */
  triangleNanoseconds?: number;
}

export interface Counters {
  /** Against the depth buffer: instances and groups of them. */
  boxesTested: number;
  /** Instances whose triangles were looked at. */
  occluders: number;
  /** Triangles, or runs of them in one plane, that were rasterised. */
  polygons: number;
  /** Occlusion was suspended. */
  backedOff: boolean;
}

export interface Explanation {
  kept: boolean;
  /** A fixed name, such as `visible`, `occluded` or `outside_plane`. */
  reason: string;
  /** A clause in English. */
  text: string;
}

/**
 * Culls a scene by the frustum and by software occlusion.
 *
 *     const count = culler.cull(view);
 *     for (let i = 0; i < count; i++) draw(culler.ids[i]);
 */
export class Culler {
  /** The last cull's result is at its start. A cull replaces the array if it needs a longer one. */
  ids = new Uint32Array(0);
  /** Of the last cull. */
  readonly counters: Counters = { boxesTested: 0, occluders: 0, polygons: 0, backedOff: false };
  private pointer: number;
  private hasResults = false;

  /** If the scene is committed, this prepares its meshes. Otherwise the first cull does. */
  constructor(
    private readonly scene: Scene,
    options: CullerOptions = {},
  ) {
    if ((scene as Partial<Scene> | undefined)?.runtime === undefined) {
      throw badArgument('a culler needs the scene from `await Scene.create()`');
    }
    const { runtime } = scene;
    runtime.doubles[runtime.numbers] = options.drawNanoseconds ?? defaultCosts.draw;
    runtime.doubles[runtime.numbers + 1] = options.triangleNanoseconds ?? defaultCosts.triangle;
    runtime.check(
      runtime.calls.createCuller(
        scene.address,
        checkedChoice(orders, options.order ?? 'by_id', 'order'),
        options.backOff ?? true,
        checkedCount(options.depthBits ?? 0, 'depthBits'),
        checkedCount(options.subpixelBits ?? 0, 'subpixelBits'),
      ),
    );
    this.pointer = runtime.result(0);
    scene.cullers.add(this);
  }

  /** Writes to `ids` those of the instances that the view may show, and returns their number. */
  cull(view: View): number {
    const { runtime } = this.scene;
    this.hasResults = false;
    const planes = this.putNumbers(view);
    runtime.check(
      runtime.calls.cull(
        this.address,
        checkedCount(view.width, "the view's width"),
        checkedCount(view.height, "the view's height"),
        view.layers,
        checkedCount(view.samples, 'samples'),
        checkedChoice(apis, view.api, 'api'),
        checkedChoice(faces, view.culledFaces, 'culledFaces'),
        planes,
      ),
    );
    this.hasResults = true;

    const first = runtime.result(0) / 4;
    const count = runtime.result(1);
    if (count > this.ids.length) this.ids = new Uint32Array(this.scene.instanceCount * 2);
    const { ids, counters } = this;
    const { words } = runtime;
    for (let index = 0; index < count; index++) ids[index] = words[first + index];
    counters.boxesTested = runtime.result(2);
    counters.occluders = runtime.result(3);
    counters.polygons = runtime.result(4);
    counters.backedOff = runtime.result(5) !== 0;
    return count;
  }

  /** Why the last cull kept or dropped the instance. The scene must be unchanged since then. */
  explain(instance: InstanceHandle): Explanation {
    const { address, scene } = this;
    const { runtime } = scene;
    const { slot, generation } = checkedInstance(instance);
    if (!this.hasResults) throw new SightlineError('out_of_order', 'there is no cull to explain');
    runtime.check(runtime.calls.explain(scene.address, address, slot, generation));
    return {
      kept: runtime.result(0) !== 0,
      reason: runtime.text(runtime.result(1)),
      text: runtime.text(runtime.result(2)),
    };
  }

  /** A second call does nothing. */
  dispose(): void {
    this.scene.runtime.calls.destroyCuller(this.pointer);
    this.scene.cullers.delete(this);
    this.pointer = 0;
    this.ids = new Uint32Array(0);
  }

  private get address(): number {
    if (this.pointer === 0) throw new SightlineError('out_of_order', 'the culler was disposed');
    return this.pointer;
  }

  /** Returns the number of clip planes. */
  private putNumbers(view: View): number {
    const { runtime } = this.scene;
    const { doubles } = runtime;
    const planes = view.clipPlanes.length / 4;
    if (!Number.isInteger(planes)) throw badArgument('each clip plane needs four numbers');
    if (planes > mostClipPlanes) {
      const message = `${planes} clip planes are past the limit of ${mostClipPlanes}`;
      throw new SightlineError('limit', message);
    }
    let at = runtime.put(runtime.numbers, view.view, 16, 'the view matrix');
    at = runtime.put(at, view.projection, 16, 'the projection');
    at = runtime.put(at, view.origin, 3, 'the origin');
    doubles[at++] = view.reversedDepth ? 1 : 0;
    doubles[at++] = view.api === 'webgpu' ? 1 : 0;
    doubles[at++] = view.occlusion ? 1 : 0;
    doubles[at++] = view.depthTolerance;
    doubles[at++] = view.minPixels;
    runtime.put(at, view.clipPlanes, planes * 4, 'clipPlanes');
    return planes;
  }
}
