// Checks of the adapter's own interface. Each returns what it saw.

import { memoryUse } from 'sightline';
import { attach } from 'sightline/three';
import * as THREE from 'three';
import { asBatched, asInstanced } from './models.js';
import { Screen, countDiffering, type Kind } from './screen.js';
import { Stage, cube, panel } from './stage.js';

async function open() {
  const screen = await Screen.open({ kind: 'webgl', width: 128, height: 64 });
  const stage = new Stage();
  const culling = await attach(screen.renderer, stage.scene, stage.camera, { backOff: false });
  const draws = async (camera = stage.camera) => {
    await screen.draw(stage.scene, camera);
    return screen.draws;
  };
  return { screen, stage, culling, draws };
}

export async function switches() {
  const { stage, culling, draws } = await open();
  const on = await draws();
  const statistics = { ...culling.statistics, milliseconds: 0, occluders: 0 };
  culling.enabled = false;
  const off = await draws();
  culling.enabled = culling.frozen = true;
  stage.camera.rotateY(Math.PI).position.z = -20;
  const frozen = await draws();
  culling.frozen = false;
  const thawed = await draws();
  culling.dispose();
  const restored = stage.wall.intersectsFrustum === THREE.Mesh.prototype.intersectsFrustum;
  return { on, off, frozen, thawed, disposed: await draws(), restored, statistics };
}

export async function explanations() {
  const { stage, culling, draws } = await open();
  const [glass, offset, behind, hidden] = [cube(0, -3), cube(0, -4), cube(0, 5), cube(0, -9)];
  glass.material.transparent = offset.material.polygonOffset = true;
  hidden.visible = false;
  stage.scene.add(glass, offset, behind, hidden);
  await draws();
  const objects = [stage.wall, stage.target, glass, offset, behind, hidden, cube(0, 0)];
  const found = objects.map((object) => culling.explain(object));
  offset.position.set(-6, 0, -12);
  culling.vouch(offset.material, 'bounded');
  await draws();
  found.push(culling.explain(offset));
  culling.dispose();
  return found;
}

export async function twoCameras() {
  const { screen, stage, culling, draws } = await open();
  const other = new THREE.PerspectiveCamera(60, 2, 0.1, 100);
  other.position.z = -20;
  other.rotateY(Math.PI);
  const second = await attach(screen.renderer, stage.scene, other, { backOff: false });
  const both = [await draws(), await draws(other)];
  culling.dispose();
  second.camera = stage.camera;
  // What was visible is presumed to stay so for a few frames.
  for (let frame = 0; frame < 5; frame++) await draws();
  const left = await draws();
  second.dispose();
  return [...both, left];
}

export async function staticScene() {
  const { stage, culling, draws } = await open();
  culling.static = true;
  await draws();
  stage.target.position.x = 0;
  const unnoticed = await draws();
  culling.refresh();
  const refreshed = await draws();
  // A camera in the scene, and its parent, may still move.
  stage.scene.add(new THREE.Group().add(stage.camera, cube(0, 50)));
  await draws();
  stage.camera.parent?.translateZ(-20);
  const pastEverything = await draws();
  culling.dispose();
  return [unnoticed, refreshed, pastEverything];
}

/** The draws before and after the camera turns what it carries out from behind a wall. */
export async function carried() {
  const { stage, culling, draws } = await open();
  stage.scene.add(stage.camera.add(stage.target));
  culling.static = true;
  for (let frame = 0; frame < 40; frame++) await draws();
  const before = await draws();
  stage.camera.rotateY(-0.54);
  await draws();
  const after = culling.explain(stage.target).culled;
  culling.dispose();
  return { before, culledAfter: after };
}

/** The draws when an instance is placed after attaching, which needs no `needsUpdate` yet. */
export async function placedLate() {
  const screen = await Screen.open({ kind: 'webgl', width: 128, height: 64 });
  const { scene, camera, target } = new Stage();
  target.removeFromParent().updateMatrixWorld();
  const [instanced] = asInstanced([target]);
  const culling = await attach(screen.renderer, scene.add(instanced), camera, { backOff: false });
  instanced.setMatrixAt(0, new THREE.Matrix4().makeTranslation(0, 0, -10));
  await screen.draw(scene, camera);
  culling.dispose();
  return screen.draws;
}

/** The bytes that a hidden ball of 20,000 triangles takes, and the same once it has been seen. */
export async function unseenDetail() {
  const { stage, culling, draws } = await open();
  const grows = async () => {
    const before = memoryUse().used;
    for (let frame = 0; frame < 2; frame++) await draws();
    return memoryUse().used - before;
  };
  await grows();
  stage.target.geometry = new THREE.SphereGeometry(0.5, 100, 100);
  const hidden = await grows();
  stage.target.position.x = 0;
  const seen = await grows();
  culling.dispose();
  return { hidden, seen };
}

/** The draws of each frame, when nothing is hidden at first and much is from frame 40 on. */
export async function resting() {
  const screen = await Screen.open({ kind: 'webgl', width: 128, height: 64 });
  const { scene, camera, wall } = new Stage();
  const cubes = Array.from({ length: 200 }, (_, index) => cube(index / 200 - 6, -10));
  for (const each of cubes) each.material.transparent = true;
  scene.add(...cubes);
  wall.visible = false;
  const culling = await attach(screen.renderer, scene, camera);
  const frames = [];
  for (let frame = 0; frame < 200; frame++) {
    wall.visible = frame >= 40;
    await screen.draw(scene, camera);
    frames.push({ draws: screen.draws, backedOff: culling.statistics.backedOff });
  }
  culling.dispose();
  return frames;
}

/** Hidden cubes of each class cast shadows on a visible floor, and a ray finds them. */
export async function shadowsAndRays(kind: Kind) {
  const screen = await Screen.open({ kind, width: 128, height: 64, shadows: true });
  const play = async (culled: boolean, cast = true) => {
    const { scene, camera } = new Stage();
    const cubes = [cube(-6, -10), cube(-6, -12), cube(0, -30), cube(-6, -14), cube(0, -32)];
    for (const each of cubes) {
      Object.assign(each, {
        geometry: cubes[0].geometry,
        material: cubes[0].material,
      }).updateMatrixWorld();
    }
    const casters = [cubes[0], ...asInstanced(cubes.slice(1, 3)), ...asBatched(cubes.slice(3))];
    for (const caster of casters) caster.castShadow = cast;
    const floor = Object.assign(panel(0, -12), {
      material: new THREE.MeshLambertMaterial(),
      receiveShadow: true,
    });
    floor
      .rotateX(-Math.PI / 2)
      .translateZ(-2)
      .scale.setScalar(3);
    const sun = Object.assign(new THREE.DirectionalLight(), { castShadow: true });
    sun.position.set(-12, 2, -12);
    sun.target.position.set(0, -2, -12);
    scene.add(...casters, floor, sun, sun.target);
    const culling = culled
      ? await attach(screen.renderer, scene, camera, { backOff: false })
      : null;
    await screen.draw(scene, camera);
    const picture = await screen.draw(scene, camera);
    const ray = new THREE.Raycaster(new THREE.Vector3(-6, 0.1, -8), new THREE.Vector3(0, 0, -1));
    const hits = ray.intersectObjects(casters).length;
    const untouched = casters.every((each) => each.visible && each.children.length === 0);
    culling?.dispose();
    return { picture, hits, untouched, triangles: screen.triangles };
  };
  const [stock, culled, unshadowed] = [
    await play(false),
    await play(true),
    await play(false, false),
  ];
  return {
    differing: countDiffering(stock.picture, culled.picture),
    shadowed: countDiffering(stock.picture, unshadowed.picture) > 0,
    hiddenCubesCulled: stock.triangles - culled.triangles >= 5 * 12,
    hits: [stock.hits, culled.hits],
    untouched: culled.untouched,
  };
}

/** Loads and disposes a model of every class, in one attachment or in one for each. */
export async function cycle(times: number, reattach: boolean) {
  const { screen, stage, culling } = await open();
  if (reattach) culling.dispose();
  const { renderer } = screen;
  const models: WeakRef<object>[] = [];
  const measure = async () => {
    const { gc } = globalThis as unknown as { gc: () => void };
    for (let round = 0; round < 3; round++) {
      await new Promise((next) => setTimeout(next));
      gc();
    }
    const { memory } = performance as unknown as { memory: { usedJSHeapSize: number } };
    return { ...memoryUse(), heap: memory.usedJSHeapSize };
  };
  const run = async (count: number) => {
    for (let time = 0; time < count; time++) {
      const { material } = stage.target;
      const geometry = new THREE.SphereGeometry(0.5, 12, 6);
      const meshes = [-6, 0, 6].map((x) => Object.assign(cube(x, -10), { geometry, material }));
      for (const mesh of meshes) mesh.updateMatrixWorld();
      const crowds = [...asInstanced(meshes), ...asBatched(meshes)];
      const model = new THREE.Group().add(...meshes, ...crowds);
      stage.scene.add(model);
      const own = reattach ? await attach(renderer, stage.scene, stage.camera) : null;
      renderer.render(stage.scene, stage.camera);
      own?.dispose();
      model.removeFromParent();
      for (const each of [geometry, ...crowds]) each.dispose();
      if (time % 100 === 0) models.push(new WeakRef(meshes[0]), new WeakRef(geometry));
    }
    renderer.render(stage.scene, stage.camera);
  };
  // The library's log of changes takes this long to fill.
  await run(1100);
  const before = await measure();
  await run(times);
  const after = await measure();
  const alive = models.filter((model) => model.deref()).length;
  culling.dispose();
  return { before, after, alive, disposed: memoryUse().used };
}

export async function attachTo(mistake: 'nothing' | 'swapped') {
  const { renderer } = await Screen.open({ kind: 'webgl', width: 128, height: 64 });
  const { scene, camera } = new Stage();
  const values = mistake === 'nothing' ? [] : [renderer, camera, scene];
  return attach(...(values as Parameters<typeof attach>)).then(() => '', String);
}
