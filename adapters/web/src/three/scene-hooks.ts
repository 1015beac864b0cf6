import { Object3D, type Camera, type Scene } from 'three';

export interface RenderListener {
  isEnabled(): boolean;
  /** It culls the scene on the promise that nothing moves. */
  isStatic(): boolean;
  beforeRender(renderer: unknown, camera: Camera): void;
  afterRender(renderer: unknown, camera: Camera): void;
}

type Callback = (
  this: Scene,
  renderer: unknown,
  scene: Scene,
  camera: Camera,
  ...rest: unknown[]
) => void;

/**
 * Runs `then` after one of the scene's callbacks, also if the user replaces that later. Returns a
 * function that undoes this.
 */
function wrap(
  scene: Scene,
  name: 'onBeforeRender' | 'onAfterRender',
  then: (renderer: unknown, camera: Camera, usersCodeRan: boolean) => void,
): () => void {
  let users = Reflect.get(scene, name) as Callback;
  let wrapper: Callback;
  let active = true;
  const assign = (callback: Callback) => {
    users = callback;
    const own: Callback = function (renderer, drawn, camera, target) {
      callback.call(this, renderer, drawn, camera, target);
      // A user's callback may call the one that it replaced, which is an earlier wrapper.
      if (!active || wrapper !== own || drawn !== scene) return;
      then(renderer, camera, callback !== Reflect.get(Object3D.prototype, name));
    };
    wrapper = own;
  };
  assign(users);
  Object.defineProperty(scene, name, { get: () => wrapper, set: assign, configurable: true });
  return () => {
    active = false;
    Object.defineProperty(scene, name, { value: users, writable: true, configurable: true });
  };
}

/** Tells the listeners of each render of the scene, after calling `reset`. */
export function wrapRenderCallbacks(
  scene: Scene,
  listeners: readonly RenderListener[],
  reset: (usersCodeRan: boolean) => void,
): () => void {
  const undoBefore = wrap(scene, 'onBeforeRender', (renderer, camera, usersCodeRan) => {
    reset(usersCodeRan);
    for (const listener of listeners) listener.beforeRender(renderer, camera);
  });
  const undoAfter = wrap(scene, 'onAfterRender', (renderer, camera, usersCodeRan) => {
    reset(usersCodeRan);
    for (const listener of listeners) listener.afterRender(renderer, camera);
  });
  return () => {
    undoBefore();
    undoAfter();
  };
}
