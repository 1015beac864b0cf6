import {
  Frustum,
  Matrix4,
  UnsignedShortType,
  Vector4,
  type Camera,
  type RenderTarget,
  type Scene,
  type WebGLRenderer,
} from 'three';
import type { WebGPURenderer } from 'three/webgpu';
import { mostClipPlanes } from '../culler.js';
import { View } from '../view.js';
import type { Store } from './store.js';

export type Renderer = WebGLRenderer | WebGPURenderer;

type NodeRenderer = WebGPURenderer & {
  backend: { isWebGPUBackend?: boolean };
  _compilationPromises?: unknown;
};

function isWebGL(renderer: Renderer): renderer is WebGLRenderer {
  return 'isWebGLRenderer' in renderer;
}

const viewport = new Vector4();
const product = new Matrix4();

/** Reads from a renderer and a camera exactly how a frame will be drawn. */
export class Target {
  readonly view = new View({ culledFaces: 'back' });
  /** As three.js will compute it. */
  readonly frustum = new Frustum();
  /** The fewest of any depth buffer so far. */
  depthBits = 24;
  subpixelBits = 0;
  /** Motion vectors follow instances by their index. */
  hasSeveralOutputs = false;
  private readonly eye = new Matrix4();
  private readonly projection = new Matrix4();
  private readonly origin = [0, 0, 0];
  private readonly planes: number[] = [];
  private canvas: { depthBits: number; antialias: boolean } | undefined;

  constructor(
    private readonly renderer: Renderer,
    private readonly store: Store,
  ) {
    Object.assign(this.view, {
      view: this.eye.elements,
      projection: this.projection.elements,
      origin: this.origin,
      clipPlanes: this.planes,
    });
    if (isWebGL(renderer)) {
      const gl = renderer.getContext();
      this.subpixelBits = Math.min(Number(gl.getParameter(gl.SUBPIXEL_BITS)), 8);
    } else {
      store.nodeRenderer = true;
    }
  }

  /** Fills `view`, or returns why this frame cannot be culled. */
  read(scene: Scene, camera: Camera): string | null {
    const { renderer } = this;
    if (scene.overrideMaterial) return 'the scene has an override material';
    if (renderer.xr.isPresenting || 'isArrayCamera' in camera)
      return 'the camera has several views';
    const target = renderer.getRenderTarget();
    if (target && !target.depthBuffer) return 'there is no depth buffer';
    if (target?.depthTexture?.type === UnsignedShortType) this.depthBits = 16;
    const obstacle = isWebGL(renderer)
      ? this.readWebGL(renderer, target, camera)
      : this.readWebGPU(renderer, target);
    if (obstacle !== null) return obstacle;
    this.view.width = viewport.z;
    this.view.height = viewport.w;
    return this.readCamera(camera);
  }

  /**
   * For transmission, WebGLRenderer draws the opaque objects a second time, with samples and a
   * size of its own. Returns why that rules out culling, or null.
   */
  allowForTransmission(): string | null {
    const { renderer } = this;
    if (this.store.transmissive === 0 || !isWebGL(renderer)) return null;
    this.view.samples = 0;
    return renderer.transmissionResolutionScale === 1
      ? null
      : 'transmission has another resolution';
  }

  private readWebGL(renderer: WebGLRenderer, target: RenderTarget | null, camera: Camera) {
    const { view, planes } = this;
    if (renderer.capabilities.logarithmicDepthBuffer) return 'depth is logarithmic';
    if (renderer.state.buffers.depth.getReversed() !== camera.reversedDepth) {
      return "the camera's depth is not yet reversed like the renderer's";
    }
    if (target === null) {
      const canvas = (this.canvas ??= readCanvas(renderer.getContext()));
      if (canvas.depthBits === 0) return 'there is no depth buffer';
      if (canvas.depthBits < 24) this.depthBits = 16;
      view.samples = canvas.antialias ? 0 : 1;
    } else {
      view.samples = target.samples > 0 ? 0 : 1;
    }
    const { clippingPlanes } = renderer;
    if (clippingPlanes.length > mostClipPlanes) return 'there are more than six clipping planes';
    planes.length = clippingPlanes.length * 4;
    for (let index = 0; index < clippingPlanes.length; index++) {
      clippingPlanes[index].normal.toArray(planes, index * 4);
      planes[index * 4 + 3] = clippingPlanes[index].constant;
    }
    // With reversed depth the range is WebGPU's, while the rows stay WebGL's.
    view.api = camera.reversedDepth ? 'unstated' : 'webgl';
    renderer.getCurrentViewport(viewport);
    return null;
  }

  private readWebGPU(renderer: NodeRenderer, target: RenderTarget | null) {
    const { view, store } = this;
    if (renderer._compilationPromises) return 'the renderer is only compiling';
    if (renderer.logarithmicDepthBuffer) return 'depth is logarithmic';
    if (!target && !renderer.depth) return 'there is no depth buffer';
    if (!renderer.opaque || renderer.getRenderObjectFunction()) {
      return 'the renderer does not draw each object in the usual way';
    }
    const webgpu = renderer.backend.isWebGPUBackend === true;
    store.webgpu ||= webgpu;
    view.api = webgpu ? 'webgpu' : 'unstated';
    view.samples = (target ?? renderer).samples > 0 ? 0 : 1;
    this.hasSeveralOutputs = Boolean(renderer.getMRT());
    if (target) viewport.copy(target.viewport);
    else renderer.getViewport(viewport).multiplyScalar(renderer.getPixelRatio());
    viewport.z >>= renderer.getActiveMipmapLevel();
    viewport.w >>= renderer.getActiveMipmapLevel();
    return null;
  }

  private readCamera(camera: Camera): string | null {
    const { view, eye, origin } = this;
    const { projectionMatrix, matrixWorldInverse } = camera;
    // The library takes the winding to be flipped for a mirrored view, and three.js leaves it.
    const p = projectionMatrix.elements;
    if (matrixWorldInverse.determinant() * (p[0] * p[5] - p[1] * p[4]) < 0) {
      return 'the camera is mirrored';
    }
    product.multiplyMatrices(projectionMatrix, matrixWorldInverse);
    this.frustum.setFromProjectionMatrix(product, camera.coordinateSystem, camera.reversedDepth);
    this.projection.copy(projectionMatrix);
    view.layers = camera.layers.mask;
    view.reversedDepth = camera.reversedDepth;

    // WebGLRenderer joins an object's matrix and the view's in doubles, so the eye's distance from
    // zero costs no precision. Instances, and WebGPURenderer's objects, are placed in floats.
    const inDoubles = !this.store.nodeRenderer && this.store.crowds === 0;
    for (let axis = 0; axis < 3; axis++) {
      origin[axis] = inDoubles ? camera.matrixWorld.elements[12 + axis] : 0;
    }
    eye.multiplyMatrices(
      matrixWorldInverse,
      product.makeTranslation(origin[0], origin[1], origin[2]),
    );
    return null;
  }
}

/** The canvas must be bound. */
function readCanvas(gl: WebGLRenderingContext | WebGL2RenderingContext) {
  const antialias = gl.getContextAttributes()?.antialias !== false;
  return { depthBits: Number(gl.getParameter(gl.DEPTH_BITS)), antialias };
}
