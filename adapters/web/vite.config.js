// Bundles src/ into dist/.
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { defineConfig } from 'vite';

// Every bundler and server passes JavaScript on. Gzipping first makes up for base 64.
const embedModule = {
  name: 'embed-module',
  resolveId: (name) => (name === './binary.js' ? '\0binary' : null),
  load(name) {
    if (name !== '\0binary') return null;
    const packed = gzipSync(readFileSync('../../build/web/sightline.wasm'), { level: 9 });
    return `export const binary = '${packed.toString('base64')}';`;
  },
};

export default defineConfig({
  plugins: [embedModule],
  build: {
    target: 'es2022',
    lib: { entry: { index: 'src/index.ts', three: 'src/three/index.ts' }, formats: ['es'] },
    rolldownOptions: { external: ['three'], output: { minify: true, chunkFileNames: 'core.js' } },
  },
});
