import * as THREE from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

export type PlainMesh = THREE.Mesh<THREE.BufferGeometry, THREE.Material>;

/** One of the sample camera paths, and its scene. */
export interface Sample {
  model: THREE.Object3D;
  camera: THREE.PerspectiveCamera;
  aim(frame: number): void;
}

async function readTable(address: string, separator: string): Promise<string[][]> {
  const text = await (await fetch(address)).text();
  return text
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(separator));
}

let loaded: { name: string; model: THREE.Object3D } | undefined;

export async function loadSample(path: string, aspect: number): Promise<Sample> {
  const row = (await readTable('/scenes/paths.tsv', '\t')).find(([name]) => name === path);
  if (!row) throw new Error(`there is no path ${path}`);
  const [, name, near, far] = row;
  if (loaded?.name !== name) {
    const loader = new GLTFLoader()
      .setMeshoptDecoder(MeshoptDecoder)
      .setDRACOLoader(new DRACOLoader().setDecoderPath('/three/examples/jsm/libs/draco/gltf/'));
    loaded = { name, model: (await loader.loadAsync(`/scenes/${name}.glb`)).scene };
    // One scene has more lights than a shader can take.
    for (const light of loaded.model.getObjectsByProperty('isLight', true))
      light.removeFromParent();
    loaded.model.updateMatrixWorld();
  }
  const frames = (await readTable(`/scenes/paths/${path}.csv`, ',')).map((line) =>
    line.map(Number),
  );
  const camera = new THREE.PerspectiveCamera(60, aspect, Number(near), Number(far));
  const aim = (frame: number) => {
    camera.position.fromArray(frames[frame]);
    camera.lookAt(new THREE.Vector3().fromArray(frames[frame], 3));
  };
  return { model: loaded.model, camera, aim };
}

export function meshesOf(root: THREE.Object3D): PlainMesh[] {
  return root.getObjectsByProperty('isMesh', true) as PlainMesh[];
}

export function groupBy<Item>(items: Item[], key: (item: Item) => unknown): Item[][] {
  const groups = new Map<unknown, Item[]>();
  for (const item of items) {
    if (!groups.get(key(item))?.push(item)) groups.set(key(item), [item]);
  }
  return [...groups.values()];
}

/** One InstancedMesh for each geometry and material. */
export function asInstanced(meshes: PlainMesh[]): THREE.InstancedMesh[] {
  return groupBy(meshes, (mesh) => `${mesh.geometry.id} ${mesh.material.uuid}`).map((group) => {
    const instanced = new THREE.InstancedMesh(group[0].geometry, group[0].material, group.length);
    group.forEach((mesh, index) => {
      instanced.setMatrixAt(index, mesh.matrixWorld);
    });
    return instanced;
  });
}

/** One BatchedMesh for each material and layout of vertices. */
export function asBatched(meshes: PlainMesh[]): THREE.BatchedMesh[] {
  const layout = ({ geometry, material }: PlainMesh) =>
    [material.uuid, geometry.index === null, ...Object.keys(geometry.attributes)].join();
  return groupBy(meshes, layout).map((group) => {
    const geometries = [...new Set(group.map((mesh) => mesh.geometry))];
    const vertices = geometries.reduce((sum, each) => sum + each.attributes.position.count, 0);
    const indices = geometries.reduce((sum, each) => sum + (each.index?.count ?? 0), 0);
    const batch = new THREE.BatchedMesh(group.length, vertices, indices, group[0].material);
    const ids = new Map(geometries.map((each) => [each, batch.addGeometry(each)]));
    for (const mesh of group) {
      batch.setMatrixAt(batch.addInstance(ids.get(mesh.geometry) ?? 0), mesh.matrixWorld);
    }
    return batch;
  });
}

export function litScene(objects: THREE.Object3D[]) {
  const sun = new THREE.DirectionalLight(0xffffff, 2);
  sun.position.set(1, 3, 2);
  const scene = new THREE.Scene().add(sun, sun.target, new THREE.AmbientLight(0xffffff, 1));
  for (const object of objects) scene.add(object);
  return { scene, sun };
}
