import {
  LoadingManager,
  Mesh,
  Texture,
  type Material,
  type Object3D,
  type WebGLRenderer,
} from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';

/** The share is undefined for a step of unknown length. */
export type Progress = (step: string, share?: number) => void;

const draco = new DRACOLoader();

export function mainFile(files: File[]): File {
  return files.find((file) => /\.(glb|gltf)$/i.test(file.name)) ?? files[0];
}

/** Reads a glTF file. What it refers to must be among `files`, so nothing is fetched. */
export async function loadModel(
  files: File[],
  renderer: WebGLRenderer,
  progress: Progress,
): Promise<Object3D> {
  const main = mainFile(files);
  const addresses = new Map(files.map((file) => [file.name, URL.createObjectURL(file)]));
  const missing = new Set<string>();
  const manager = new LoadingManager().setURLModifier((address) => {
    const isDecoder = address.startsWith(`${location.origin}/`);
    if (isDecoder || /^(data:|blob:.*\/[\da-f-]{36}$)/.test(address)) return address;
    const name = decodeURIComponent(address.slice(address.lastIndexOf('/') + 1));
    if (!addresses.has(name)) missing.add(name);
    return addresses.get(name) ?? 'data:,';
  });
  const ktx2 = new KTX2Loader(manager).detectSupport(renderer);
  const loader = new GLTFLoader(manager).setMeshoptDecoder(MeshoptDecoder).setDRACOLoader(draco);
  loader.setKTX2Loader(ktx2);
  try {
    progress(`Reading ${main.name}`, 0);
    const { scene } = await loader.loadAsync(addresses.get(main.name) ?? '', ({ loaded }) => {
      if (loaded < main.size) progress(`Reading ${main.name}`, loaded / main.size);
      else progress('Decoding');
    });
    if (!(scene as Object3D | undefined)?.getObjectByProperty('isMesh', true))
      throw new Error('it holds no mesh');
    return scene;
  } catch (cause) {
    throw new Error(`${main.name} cannot be opened: ${describe(cause, missing)}.`, { cause });
  } finally {
    ktx2.dispose();
    for (const address of addresses.values()) URL.revokeObjectURL(address);
  }
}

function describe(error: unknown, missing: Set<string>): string {
  if (missing.size > 0) return `it needs ${[...missing].join(', ')}, so open them together`;
  if (error instanceof SyntaxError) return 'it is not a glTF file';
  if (error instanceof RangeError) return 'it is cut short or damaged';
  return error instanceof Error ? error.message.replace(/^THREE\.\w+: |\.$/g, '') : String(error);
}

export function disposeModel(model: Object3D): void {
  model.removeFromParent().traverse((object) => {
    if (!(object instanceof Mesh)) return;
    const { geometry, material } = object as Mesh;
    geometry.dispose();
    for (const each of ([] as Material[]).concat(material)) {
      for (const value of Object.values(each)) if (value instanceof Texture) value.dispose();
      each.dispose();
    }
  });
}
