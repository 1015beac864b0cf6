import { Culler, Scene, View } from 'sightline';
import { attach, type Options } from 'sightline/three';
import * as THREE from 'three';
import {
  asBatched,
  asInstanced,
  litScene,
  loadSample,
  meshesOf,
  type PlainMesh,
} from '../test/page/models.js';

export interface Settings {
  path: string;
  width: number;
  height: number;
  frames: number;
  /** Each frame counts with its least time among this many runs. */
  runs: number;
  /** The whole frame is timed on every this many frames, or on none for 0. */
  drawEvery: number;
  antialias: boolean;
}

export interface Contender {
  /** What to put in the scene. The default is the model as it was loaded. */
  build?: (meshes: PlainMesh[], renderer: THREE.WebGLRenderer) => THREE.Object3D[];
  culling?: Options;
}

const own: Record<string, Contender> = {
  meshes: {},
  'meshes+sightline': { culling: {} },
  'meshes+static': { culling: { static: true } },
  batched: { build: asBatched },
  'batched+sightline': { build: asBatched, culling: {} },
  instanced: { build: asInstanced },
  'instanced+sightline': { build: asInstanced, culling: {} },
};

async function loadContenders(withRivals: boolean): Promise<Record<string, Contender>> {
  const address = '/rivals/contenders.js';
  const rivals = withRivals ? ((await import(address)) as { default: typeof own }).default : {};
  return { ...own, ...rivals };
}

export async function listContenders(withRivals: boolean): Promise<string[]> {
  return Object.keys(await loadContenders(withRivals));
}

function time(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** The CPU time of the page's thread, which other load on the machine hardly changes. */
declare function threadMilliseconds(): Promise<number>;

/** Keeps the least value that each frame has had. */
class Least {
  private readonly values = new Map<number, number>();

  add(frame: number, value: number): void {
    this.values.set(frame, Math.min(value, this.values.get(frame) ?? Infinity));
  }

  get mean(): number {
    return [...this.values.values()].reduce((sum, value) => sum + value, 0) / this.values.size;
  }
}

/** A contender that is ready to play the path. */
interface Player {
  /** The first run compiles and uploads, so it times no whole frame. */
  play(run: number): Promise<void> | void;
  figures(): Record<string, number>;
}

let player: Player | undefined;

export async function prepare(name: string, settings: Settings): Promise<void> {
  player = await (name === 'core' ? prepareCore(settings) : prepareContender(name, settings));
}

export async function play(run: number): Promise<Record<string, number>> {
  await player?.play(run);
  return player?.figures() ?? {};
}

async function prepareContender(name: string, settings: Settings): Promise<Player> {
  const { width, height, frames, drawEvery, antialias } = settings;
  const { build, culling: options } = (await loadContenders(!(name in own)))[name];
  const renderer = new THREE.WebGLRenderer({ antialias });
  renderer.setSize(width, height);
  const sample = await loadSample(settings.path, width / height);
  const { camera, model } = sample;
  const { scene } = litScene(build?.(meshesOf(model), renderer) ?? [model]);
  sample.aim(0);
  const idle = await threadMilliseconds();
  const start = performance.now();
  const culling = options && (await attach(renderer, scene, camera, options));
  const attaching = performance.now() - start;
  const attachingCpu = (await threadMilliseconds()) - idle;

  const gl = renderer.getContext();
  const pixel = new Uint8Array(4);
  const finish = () => {
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  };
  const [script, cpu, whole, cull, draws, triangles] = Array.from({ length: 6 }, () => new Least());
  let firstCull: number | undefined;
  // Frames that are not timed whole shade one pixel, which changes nothing in JavaScript.
  renderer.setScissor(0, 0, 1, 1);
  return {
    async play(run) {
      const before = await threadMilliseconds();
      for (let frame = 0; frame < frames; frame++) {
        const drawn = run > 0 && frame % drawEvery === drawEvery >> 1;
        renderer.setScissorTest(!drawn);
        sample.aim(frame);
        const spent = time(() => {
          renderer.render(scene, camera);
        });
        const waited = time(finish);
        script.add(frame, spent);
        if (drawn) whole.add(frame, spent + waited);
        firstCull ??= culling?.statistics.milliseconds;
        cull.add(frame, culling?.statistics.milliseconds ?? NaN);
        if (run < settings.runs - 1) continue;
        draws.add(frame, renderer.info.render.calls);
        triangles.add(frame, renderer.info.render.triangles);
      }
      cpu.add(0, ((await threadMilliseconds()) - before) / frames);
    },
    figures: () => ({
      draws: draws.mean,
      triangles: triangles.mean,
      'frame ms': whole.mean,
      'script ms': script.mean,
      'CPU ms': cpu.mean,
      'cull ms': cull.mean,
      'attach ms': culling ? attaching : NaN,
      'attach CPU ms': culling ? attachingCpu : NaN,
      'first cull ms': firstCull ?? NaN,
    }),
  };
}

/** The culler alone, set as in the native benchmark with back-off off. */
async function prepareCore({ path, width, height, frames }: Settings): Promise<Player> {
  const sample = await loadSample(path, width / height);
  const scene = await Scene.create();
  const handles = new Map<THREE.BufferGeometry, ReturnType<Scene['addMesh']>>();
  meshesOf(sample.model).forEach(({ geometry, material, matrixWorld }, id) => {
    const { position } = geometry.attributes;
    const positions = Float32Array.from({ length: position.count * 3 }, (_, at) =>
      position.getComponent(Math.floor(at / 3), at % 3),
    );
    const mesh =
      handles.get(geometry) ??
      scene.addMesh({ positions, indices: geometry.index?.array as Uint32Array });
    handles.set(geometry, mesh);
    const seeThrough = material.transparent || material.alphaTest > 0;
    scene.add({
      mesh,
      id,
      matrix: matrixWorld.elements,
      seeThrough,
      twoSided: material.side === THREE.DoubleSide,
    });
  });
  scene.commit();
  const { matrixWorldInverse, projectionMatrix } = sample.camera;
  const view = new View({
    view: matrixWorldInverse.elements,
    projection: projectionMatrix.elements,
    width,
    height,
    api: 'webgl',
    samples: 1,
    culledFaces: 'back',
  });
  const [cull, kept] = [new Least(), new Least()];
  const playOnce = () => {
    const options = { backOff: false, order: 'stable', depthBits: 32, subpixelBits: 8 } as const;
    const culler = new Culler(scene, options);
    for (let frame = 0; frame < frames; frame++) {
      sample.aim(frame);
      sample.camera.updateMatrixWorld();
      cull.add(
        frame,
        time(() => {
          kept.add(frame, culler.cull(view));
        }),
      );
    }
    culler.dispose();
  };
  playOnce();
  return { play: playOnce, figures: () => ({ draws: kept.mean, 'cull ms': cull.mean }) };
}
