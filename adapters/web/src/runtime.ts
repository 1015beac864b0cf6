import { binary } from './binary.js';
import { SightlineError, badArgument, errorCodes } from './errors.js';

type Call = (...values: (number | boolean)[]) => number;

/** The functions of native/exports.cpp. */
type Exports = { memory: WebAssembly.Memory } & Record<
  | '_initialize'
  | 'numbersAddress'
  | 'wordsAddress'
  | 'errorMessage'
  | 'allocate'
  | 'release'
  | 'bytesInUse'
  | 'createScene'
  | 'destroyScene'
  | 'putMesh'
  | 'removeMesh'
  | 'putInstance'
  | 'moveInstance'
  | 'moveAll'
  | 'setHidden'
  | 'removeInstance'
  | 'commit'
  | 'instanceCount'
  | 'createCuller'
  | 'destroyCuller'
  | 'cull'
  | 'explain',
  Call
>;

const pageBytes = 65536;

/** The one instance of the module, and views of its memory. Any call into it may replace them. */
export class Runtime {
  words!: Int32Array;
  shorts!: Uint16Array;
  floats!: Float32Array;
  doubles!: Float64Array;
  /** The index in `doubles` at which a call reads its numbers. */
  readonly numbers: number;
  private readonly results: number;
  private scratchAddress = 0;
  private scratchBytes = 0;

  constructor(readonly calls: Exports) {
    this.viewMemory();
    calls._initialize();
    this.numbers = calls.numbersAddress() / 8;
    this.results = calls.wordsAddress() / 4;
  }

  /** The module grows by only what it lacks, and each step is slow. Unused pages cost nothing. */
  growFurther(): void {
    const { memory } = this.calls;
    try {
      memory.grow(Math.ceil(memory.buffer.byteLength / 2 / pageBytes));
    } catch {
      // Near the browser's limit, the module goes on in its own steps.
    }
    this.viewMemory();
  }

  private viewMemory(): void {
    const { buffer } = this.calls.memory;
    this.words = new Int32Array(buffer);
    this.shorts = new Uint16Array(buffer);
    this.floats = new Float32Array(buffer);
    this.doubles = new Float64Array(buffer);
  }

  check(status: number): void {
    if (status === 0) return;
    throw new SightlineError(errorCodes[status - 1], this.text(this.calls.errorMessage()));
  }

  result(index: number): number {
    return this.words[this.results + index];
  }

  text(address: number): string {
    const bytes = new Uint8Array(this.calls.memory.buffer, address);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** Copies exactly `count` values into `doubles`, and returns the index after them. */
  put(at: number, values: ArrayLike<number>, count: number, name: string): number {
    if (values.length !== count) {
      throw badArgument(`${name} must hold ${count} numbers, not ${values.length}`);
    }
    const { doubles } = this;
    for (let index = 0; index < count; index++) doubles[at + index] = values[index];
    return at + count;
  }

  /** The address of room for a call's arrays, which the next call may reuse. */
  scratch(bytes: number): number {
    if (bytes > this.scratchBytes) {
      this.releaseScratch();
      const wanted = Math.ceil(bytes * 1.25);
      this.scratchAddress = wanted < 2 ** 31 ? this.calls.allocate(wanted) : 0;
      if (this.scratchAddress === 0) {
        throw new SightlineError('out_of_memory', `no room to copy ${bytes} bytes`);
      }
      this.scratchBytes = wanted;
    }
    return this.scratchAddress;
  }

  releaseScratch(): void {
    this.calls.release(this.scratchAddress);
    this.scratchAddress = this.scratchBytes = 0;
  }
}

let runtime: Runtime | undefined;
let loading: Promise<Runtime> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  const text = atob(binary);
  const packed = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
  try {
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip'));
    return await WebAssembly.compile(await new Response(stream).arrayBuffer());
  } catch (cause) {
    throw new SightlineError(
      'unsupported',
      'Sightline needs WebAssembly with SIMD and exceptions, and under a content security policy ' +
        `'wasm-unsafe-eval': ${String(cause)}`,
      { cause },
    );
  }
}

/** A scene takes its first handle from the time, so that another scene's handles are refused. */
function readClock(_clock: number, _precision: bigint, address: number): number {
  const nanoseconds = BigInt(Math.round(performance.now() * 1e6));
  if (runtime) new DataView(runtime.calls.memory.buffer).setBigUint64(address, nanoseconds, true);
  return 0;
}

async function instantiate(): Promise<Runtime> {
  const module = await compile();
  const imports: Record<string, WebAssembly.ModuleImports> = {
    env: { emscripten_notify_memory_growth: () => runtime?.growFurther() },
    wasi_snapshot_preview1: { clock_time_get: readClock },
  };
  // The rest are for shadow views and for printing, which nothing here reaches.
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    imports[from][name] ??= () => {
      throw new Error(`Sightline's module called ${name}, which is not part of it`);
    };
  }
  const instance = await WebAssembly.instantiate(module, imports);
  runtime = new Runtime(instance.exports as Exports);
  return runtime;
}

export function loadRuntime(): Promise<Runtime> {
  return (loading ??= instantiate());
}

/**
 * Bytes of WebAssembly memory: those that all scenes and cullers hold, and those that the module
 * has taken from the browser. The second never falls, but what is disposed is used again.
 */
export function memoryUse(): { used: number; reserved: number } {
  return {
    used: runtime?.calls.bytesInUse() ?? 0,
    reserved: runtime?.calls.memory.buffer.byteLength ?? 0,
  };
}
