import { attach } from 'sightline/three';
import * as THREE from 'three';
import { asBatched, asInstanced, litScene, loadSample, meshesOf } from './models.js';
import { Screen, countDiffering, type Setup } from './screen.js';

export interface Run extends Setup {
  path: string;
  frames: number[];
  form?: 'meshes' | 'instanced' | 'batched';
  /** Objects move, hide and change their materials between frames. */
  lively?: boolean;
  static?: boolean;
}

/** A copy of the model in many colours, so that a missing object changes pixels. */
function build(model: THREE.Object3D, run: Run) {
  const copy = model.clone();
  const palette = new Map<string, THREE.Material>();
  const meshes = meshesOf(copy);
  meshes.forEach((mesh, index) => {
    const { side, transparent, opacity } = mesh.material;
    const hue = (run.form === 'instanced' ? mesh.geometry.id : index) % 13;
    const key = [hue, side, transparent, opacity].join();
    const color = new THREE.Color().setHSL(hue / 13, 0.8, 0.5);
    mesh.material =
      palette.get(key) ??
      new THREE.MeshLambertMaterial({ color, side, transparent, opacity, flatShading: true });
    palette.set(key, mesh.material);
  });
  const forms = { meshes: () => [copy], instanced: asInstanced, batched: asBatched };
  const { scene, sun } = litScene(forms[run.form ?? 'meshes'](meshes));
  if (run.shadows) {
    const { center, radius } = new THREE.Box3()
      .setFromObject(model)
      .getBoundingSphere(new THREE.Sphere());
    sun.target.position.copy(center);
    sun.position.setLength(radius).add(center);
    sun.castShadow = true;
    Object.assign(sun.shadow.camera, {
      left: -radius,
      right: radius,
      top: radius,
      bottom: -radius,
      far: 2 * radius,
    });
    for (const mesh of meshesOf(scene)) mesh.castShadow = mesh.receiveShadow = true;
  }
  return { scene, meshes: meshesOf(scene), materials: [...palette.values()] };
}

/** The same step makes the same changes in either copy. */
function stir({ meshes, materials }: ReturnType<typeof build>, step: number): void {
  const matrix = new THREE.Matrix4();
  const nudge = new THREE.Matrix4().makeTranslation(0.7, 0.3, -0.5);
  meshes.forEach((mesh, index) => {
    if (mesh instanceof THREE.BatchedMesh || mesh instanceof THREE.InstancedMesh) {
      const count = mesh instanceof THREE.BatchedMesh ? mesh.instanceCount : mesh.count;
      for (let member = (index + step) % 11; member < count; member += 11) {
        mesh.getMatrixAt(member, matrix);
        mesh.setMatrixAt(member, matrix.premultiply(nudge));
      }
      if (mesh instanceof THREE.InstancedMesh) mesh.instanceMatrix.needsUpdate = true;
      return;
    }
    const turn = (index * 7 + step) % 41;
    if (turn < 3) mesh.applyMatrix4(nudge);
    if (turn === 3) mesh.visible = !mesh.visible;
    if (turn === 4) mesh.material = materials[(index + step) % materials.length];
    if (turn === 5) mesh.removeFromParent();
  });
  const material = materials[step % materials.length];
  Object.assign(material, { transparent: !material.transparent, opacity: 0.5, needsUpdate: true });
}

export async function runPath(run: Run) {
  const { kind, width, height, antialias, shadows } = run;
  const screen = await Screen.open({ kind, width, height, antialias, shadows });
  const sample = await loadSample(run.path, width / height);
  const [stock, culled] = [build(sample.model, run), build(sample.model, run)];
  const options = { static: run.static, backOff: false };
  const culling = await attach(screen.renderer, culled.scene, sample.camera, options);
  const frames = [];
  for (const [step, frame] of run.frames.entries()) {
    if (run.lively && step > 0) for (const world of [stock, culled]) stir(world, step);
    sample.aim(frame);
    const expected = await screen.draw(stock.scene, sample.camera);
    const stockTriangles = screen.triangles;
    const picture = await screen.draw(culled.scene, sample.camera);
    frames.push({
      differing: countDiffering(picture, expected),
      colours: new Set(expected).size,
      saved: stockTriangles - screen.triangles,
      standingAside: culling.statistics.standingAside,
    });
  }
  culling.dispose();
  return frames;
}
