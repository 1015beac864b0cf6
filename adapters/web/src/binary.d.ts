/** The WebAssembly module, gzipped and in base 64. The build writes it. */
export declare const binary: string;
