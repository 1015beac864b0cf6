import assert from 'node:assert/strict';
import { it } from 'node:test';
import { getHeapSpaceStatistics } from 'node:v8';
import { Culler, Scene, View, memoryUse, type InstanceHandle } from 'sightline';
import { BoxGeometry, Matrix4, PerspectiveCamera } from 'three';

const box = new BoxGeometry();
const cube = {
  positions: box.attributes.position.array as Float32Array,
  indices: box.index?.array as Uint16Array,
};
const at = (x: number, y: number, z: number) => new Matrix4().setPosition(x, y, z).elements;
const [wallId, behindId, besideId] = [1, 2, 0xfffffffe];

/** A wall, a cube behind it and a cube beside it, seen from the origin. */
async function create() {
  const scene = await Scene.create();
  const mesh = scene.addMesh(cube);
  const wallDesc = {
    mesh,
    id: wallId,
    matrix: new Matrix4().makeScale(4, 4, 1).setPosition(0, 0, -5).elements,
  };
  const wall = scene.add(wallDesc);
  const behind = scene.add({ mesh, id: behindId, matrix: at(0, 0, -10) });
  const beside = scene.add({ mesh, id: besideId, matrix: at(8, 0, -10) });
  const culler = new Culler(scene, { backOff: false });
  const projection = new PerspectiveCamera(60, 2, 0.1, 100).projectionMatrix.elements;
  const view = new View({ projection, width: 640, height: 320 });
  const drawn = () => {
    scene.commit();
    // The first cull after an edit may keep more than it must.
    culler.cull(view);
    const count = culler.cull(view);
    return [...culler.ids.subarray(0, count)];
  };
  return { scene, mesh, wall, wallDesc, behind, beside, culler, view, drawn };
}

it('drops what a wall hides, and says why', async () => {
  const { drawn, culler, behind, beside } = await create();
  assert.deepEqual(drawn(), [wallId, besideId]);
  assert.ok(culler.counters.boxesTested > 0);
  assert.equal(culler.explain(behind).reason, 'occluded');
  assert.equal(culler.explain(beside).kept, true);
});

it('follows every kind of edit', async () => {
  const { scene, mesh, wall, wallDesc, behind, beside, drawn } = await create();
  scene.set(wall, { ...wallDesc, seeThrough: true });
  assert.deepEqual(drawn(), [wallId, behindId, besideId]);
  scene.set(wall, wallDesc);
  scene.move(beside, at(0, 0, -20));
  assert.deepEqual(drawn(), [wallId]);
  for (const Numbers of [Float32Array, Float64Array]) {
    scene.moveAll([behind, beside], Numbers.from([...at(-8, 0, -10), ...at(0, 0, 9)]));
    assert.deepEqual(drawn(), [wallId, behindId]);
    scene.move(behind, at(0, 0, -10));
  }
  scene.set(beside, { mesh, id: 3, matrix: at(0, 0, -10), bounds: [-9, -1, -1, 9, 1, 1] });
  assert.deepEqual(drawn(), [wallId, 3]);
  scene.remove(beside);
  scene.setHidden(wall, true);
  assert.deepEqual(drawn(), [behindId]);
  scene.setHidden(wall, false);
  scene.setMesh(mesh, { bounds: [-0.5, -0.5, -0.5, 0.5, 0.5, 0.5] });
  assert.deepEqual(drawn(), [wallId, behindId]);
});

it("follows the view's fields", async () => {
  const changes: [Partial<View>, number[]][] = [
    [{ occlusion: false }, [wallId, behindId, besideId]],
    [{ clipPlanes: [0, 0, -1, -7] }, [behindId, besideId]],
    [{ origin: [0, 0, -7] }, [behindId]],
    [{ view: at(0, 0, 7) }, [behindId]],
    [{ layers: 0 }, []],
    [{ minPixels: 100 }, [wallId]],
    [{ depthTolerance: 6 }, [wallId, behindId, besideId]],
  ];
  for (const [change, expected] of changes) {
    const { view, drawn } = await create();
    Object.assign(view, change);
    assert.deepEqual(drawn(), expected, JSON.stringify(change));
  }
});

it("throws the library's messages, and goes on working", async () => {
  const { scene, mesh, behind, culler, view, drawn } = await create();
  const refuses = (code: string, message: RegExp, call: () => unknown) => {
    assert.throws(call, { name: 'SightlineError', code, message });
  };
  refuses('out_of_order', /commit/, () => culler.cull(view));
  refuses('out_of_order', /no cull/, () => culler.explain(behind));
  refuses('invalid_argument', /index/, () => scene.addMesh({ ...cube, indices: [0, 1, 99] }));
  refuses('invalid_argument', /16 numbers/, () => scene.add({ mesh, id: 0, matrix: [1] }));
  refuses('invalid_argument', /id must be/, () => scene.add({ mesh, id: -1 }));
  refuses('invalid_argument', /Scene.add/, () => {
    scene.remove(mesh as unknown as InstanceHandle);
  });
  refuses('invalid_argument', /width/, () => culler.cull(new View()));
  refuses('invalid_argument', /depth_bits/, () => new Culler(scene, { depthBits: 7 }));
  refuses('limit', /clip planes/, () =>
    culler.cull(new View({ clipPlanes: new Float64Array(28) })),
  );
  assert.deepEqual(drawn(), [wallId, besideId]);
  scene.remove(behind);
  refuses('stale_handle', /removed/, () => {
    scene.setHidden(behind, true);
  });
  scene.dispose();
  scene.dispose();
  refuses('out_of_order', /disposed/, () => scene.addMesh(cube));
  refuses('out_of_order', /disposed/, () => culler.cull(view));
});

it('works on when its memory grows, and frees all of it', async () => {
  const { drawn } = await create();
  const before = memoryUse();
  const large = await Scene.create();
  large.addMesh({
    positions: Float32Array.from(
      { length: 9 * Math.ceil(before.reserved / 32) },
      (_, index) => index % 1001,
    ),
  });
  new Culler(large);
  assert.ok(memoryUse().reserved > before.reserved);
  large.dispose();
  assert.ok(memoryUse().used <= before.used);
  assert.deepEqual(drawn(), [wallId, besideId]);
});

it('makes no garbage in a steady frame', async () => {
  const { scene, behind, beside, culler, view } = await create();
  const movers = [behind];
  const matrices = Float32Array.from(at(0.5, 0, -10));
  const matrix = at(8.5, 0, -10);
  const young = () => getHeapSpaceStatistics().find((space) => space.space_name === 'new_space');
  const bytesForFrames = (frames: number) => {
    const before = young()?.space_used_size ?? NaN;
    for (let frame = 0; frame < frames; frame++) {
      scene.moveAll(movers, matrices);
      scene.move(beside, matrix);
      scene.commit();
      culler.cull(view);
    }
    return (young()?.space_used_size ?? NaN) - before;
  };
  view.width = view.height = 16;
  // Until a function is compiled, the interpreter boxes its numbers.
  const rounds = Array.from({ length: 30 }, () => bytesForFrames(2000)).slice(-5);
  const measuring = bytesForFrames(0);
  assert.ok(
    rounds.some((bytes) => bytes >= 0 && bytes < measuring + 2000),
    rounds.join(),
  );
});
