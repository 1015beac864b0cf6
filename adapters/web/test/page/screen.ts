import {
  RenderTarget,
  WebGLRenderer,
  type Camera,
  type Scene,
  type WebGLRenderTarget,
} from 'three';
import { WebGPURenderer } from 'three/webgpu';

/** `fallback` is WebGPURenderer on its WebGL back end. */
export type Kind = 'webgl' | 'fallback' | 'webgpu';

export interface Setup {
  kind: Kind;
  width: number;
  height: number;
  antialias?: boolean;
  shadows?: boolean;
  reversedDepthBuffer?: boolean;
  logarithmicDepthBuffer?: boolean;
}

/** A renderer, and a way to read what it drew. */
export class Screen {
  private static readonly made = new Map<string, Screen>();

  private constructor(
    readonly renderer: WebGLRenderer | WebGPURenderer,
    readonly setup: Setup,
    /** Headless Chromium cannot present a WebGPU canvas. */
    private readonly output: RenderTarget | null,
  ) {}

  /** Equal setups share a renderer, and so its compiled programs. */
  static async open(setup: Setup): Promise<Screen> {
    const key = JSON.stringify(setup);
    const screen = Screen.made.get(key) ?? (await Screen.create(setup));
    Screen.made.set(key, screen);
    return screen;
  }

  private static async create(setup: Setup): Promise<Screen> {
    const { kind, width, height, shadows = false, ...rest } = setup;
    const options = { ...rest, stencil: true };
    const renderer =
      kind === 'webgl'
        ? new WebGLRenderer(options)
        : await new WebGPURenderer({ ...options, forceWebGL: kind === 'fallback' }).init();
    renderer.setSize(width, height);
    renderer.shadowMap.enabled = shadows;
    if (renderer instanceof WebGLRenderer) {
      renderer.localClippingEnabled = true;
      return new Screen(renderer, setup, null);
    }
    if (kind === 'fallback') return new Screen(renderer, setup, null);
    if (!('isWebGPUBackend' in renderer.backend)) throw new Error('the browser has no WebGPU');
    const output = new RenderTarget(width, height, { stencilBuffer: true });
    renderer.setOutputRenderTarget(output);
    return new Screen(renderer, setup, output);
  }

  /** Of the last `draw`, without those of shadow maps under WebGLRenderer. */
  draws = 0;
  triangles = 0;

  async draw(scene: Scene, camera: Camera): Promise<Uint32Array> {
    const { renderer } = this;
    // WebGPURenderer draws shadow maps once in each of the browser's frames.
    if (renderer instanceof WebGPURenderer) await new Promise(requestAnimationFrame);
    renderer.info.reset();
    renderer.render(scene, camera);
    const { render } = renderer.info;
    this.draws = 'drawCalls' in render ? render.drawCalls : render.calls;
    this.triangles = render.triangles;
    return this.read();
  }

  private async read(): Promise<Uint32Array> {
    const { renderer, output } = this;
    const target = renderer.getRenderTarget();
    const { width, height } = target ?? this.setup;
    if (output && renderer instanceof WebGPURenderer) {
      const bytes = await renderer.readRenderTargetPixelsAsync(output, 0, 0, width, height);
      return new Uint32Array(bytes.buffer);
    }
    const gl = renderer.getContext() as WebGL2RenderingContext;
    const bytes = new Uint8Array(width * height * 4);
    if (target && renderer instanceof WebGLRenderer) {
      renderer.readRenderTargetPixels(target as WebGLRenderTarget, 0, 0, width, height, bytes);
    } else {
      gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    }
    return new Uint32Array(bytes.buffer);
  }
}

export function countDiffering(first: Uint32Array, second: Uint32Array): number {
  return first.reduce((sum, pixel, index) => sum + Number(pixel !== second[index]), 0);
}
