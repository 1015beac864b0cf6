import { defineConfig } from 'vite';

// The loaders find their decoders beside their own files, which bundling them would move.
export default defineConfig({ optimizeDeps: { noDiscovery: true } });
