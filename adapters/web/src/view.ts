export type ViewDesc = Partial<View>;

/**
 * A camera, exactly as the engine draws with it. Keep one, and change its fields on each frame.
 *
 *     clip = projection * view * (world - origin)
 */
export class View {
  /** World to eye: 16 numbers, column-major. */
  view: ArrayLike<number> = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  /** Any invertible projection. It may include the view matrix. */
  projection: ArrayLike<number> = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  /** Of the viewport, in pixels of the target. Both must be given. */
  width = NaN;
  height = NaN;
  /** Whose clip space the projection is for. `unstated` is right for both. */
  api: 'webgl' | 'webgpu' | 'unstated' = 'unstated';
  /** The near plane has the greatest depth. Only an orthographic projection needs it stated. */
  reversedDepth = false;
  /** Keep it near the eye when the eye is far from zero. */
  origin: ArrayLike<number> = [0, 0, 0];
  /** Up to six planes of four numbers, in world space. Each keeps `ax + by + cz + d >= 0`. */
  clipPlanes: ArrayLike<number> = [];
  /** An instance is drawn if it shares a bit with this. */
  layers = 0xffffffff;
  /** What the rasteriser discards. With `unstated`, back faces are kept and hide nothing. */
  culledFaces: 'none' | 'back' | 'front' | 'unstated' = 'unstated';
  /** For each pixel of the target, or 0 for any number. */
  samples = 0;
  /** How far polygon offset or a shader may move a surface in depth, in world units. */
  depthTolerance = 0;
  /** False to cull by the frustum alone. */
  occlusion = true;
  /** Lossy: drops instances that project to less than this width and height, in pixels. */
  minPixels = 0;

  constructor(desc: ViewDesc = {}) {
    Object.assign(this, desc);
  }
}
