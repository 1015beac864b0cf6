import { REVISION, type Camera, type Scene } from 'three';
import { SightlineError, badArgument } from '../errors.js';
import { loadRuntime } from '../runtime.js';
import { Culling, type Options } from './culling.js';
import type { Renderer } from './target.js';

export { SightlineError } from '../errors.js';
export type { Culling, ObjectExplanation, Options, Statistics } from './culling.js';
export type { Vouch } from './rules.js';

/** The first with `Object3D.intersectsFrustum`. */
const oldestRevision = 186;

/**
 * From now on, `renderer.render(scene, camera)` leaves out what the camera cannot see.
 *
 *     const culling = await attach(renderer, scene, camera);
 */
export async function attach(
  renderer: Renderer,
  scene: Scene,
  camera: Camera,
  options: Options = {},
): Promise<Culling> {
  if (parseInt(REVISION) < oldestRevision) {
    throw new SightlineError(
      'unsupported',
      `Sightline needs three.js r${oldestRevision} or later, and this is r${REVISION}`,
    );
  }
  if (!has(renderer, 'isWebGLRenderer') && !has(renderer, 'isWebGPURenderer')) {
    throw badArgument('the first argument of attach must be a WebGLRenderer or a WebGPURenderer');
  }
  if (!has(scene, 'isScene')) throw badArgument('the second argument of attach must be a Scene');
  if (!has(camera, 'isCamera')) throw badArgument('the third argument of attach must be a Camera');
  return new Culling(await loadRuntime(), renderer, scene, camera, options);
}

function has(value: unknown, flag: string): boolean {
  return (value as Record<string, unknown> | undefined)?.[flag] === true;
}
