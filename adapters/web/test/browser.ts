// Serves the package to headless Chromium through a plain import map, with no special headers.

import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter, extname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium, type Browser, type Page } from 'playwright-core';

export const packageFolder = fileURLToPath(new URL('../..', import.meta.url));
export const scenesFolder = resolve(
  process.env.SIGHTLINE_SHARED ?? join(packageFolder, '../../../shared'),
  'scenes',
);
export const full = Boolean(process.env.SIGHTLINE_FULL);

/** For a test's `skip`. In CI nothing is skipped, so what is missing fails. */
export function unless(available: boolean, what: string): string | false {
  return available || process.env.CI ? false : `${what} is missing`;
}

const executablePath =
  process.env.SIGHTLINE_CHROMIUM ??
  (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find(existsSync);

export const withoutChromium = unless(executablePath !== undefined, 'Chromium');
export const withoutScenes = withoutChromium || unless(existsSync(scenesFolder), scenesFolder);

/** WebGL runs on llvmpipe: SwiftShader's own picture has stray pixels that show through walls. */
export function launch(): Promise<Browser> {
  return chromium.launch({
    executablePath,
    env: { ...process.env, EGL_PLATFORM: 'surfaceless', LIBGL_ALWAYS_SOFTWARE: '1' },
    args: [
      '--use-angle=gl-egl',
      '--ignore-gpu-blocklist',
      '--enable-gpu',
      '--enable-unsafe-webgpu',
      '--disable-gpu-watchdog',
      '--disable-quic',
      '--enable-precise-memory-info',
      '--js-flags=--expose-gc',
    ],
  });
}

export interface Extras {
  /** More folders to serve, by the first part of their address. */
  folders?: Record<string, string>;
  imports?: Record<string, string>;
  /** Only for the benchmark, whose timer is otherwise too coarse. */
  isolated?: boolean;
}

const types: Record<string, string> = { '.js': 'text/javascript', '.wasm': 'application/wasm' };

export class Site {
  private constructor(
    readonly page: Page,
    /** What the page threw, or logged as an error. */
    readonly errors: string[],
    readonly close: () => Promise<void>,
  ) {}

  static async open({ folders, imports, isolated }: Extras = {}): Promise<Site> {
    const roots: Record<string, string | undefined> = {
      dist: join(packageFolder, 'dist'),
      out: join(packageFolder, 'out'),
      three: process.env.SIGHTLINE_THREE ?? join(packageFolder, 'node_modules/three'),
      scenes: scenesFolder,
      ...folders,
    };
    const map = {
      imports: {
        sightline: '/dist/index.js',
        'sightline/three': '/dist/three.js',
        three: '/three/build/three.module.js',
        'three/webgpu': '/three/build/three.webgpu.js',
        'three/tsl': '/three/build/three.tsl.js',
        'three/addons/': '/three/examples/jsm/',
        ...imports,
      },
    };
    const server = createServer((request, response) => {
      if (isolated) {
        response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
        response.setHeader('Cross-Origin-Embedder-Policy', 'require-corp');
      }
      const [, first, ...rest] = new URL(request.url ?? '/', 'http://localhost').pathname.split(
        '/',
      );
      const root = roots[first];
      if (root === undefined) {
        response.setHeader('Content-Type', 'text/html');
        response.end(`<!doctype html><script type="importmap">${JSON.stringify(map)}</script>`);
        return;
      }
      const file = join(root, ...rest);
      response.setHeader('Content-Type', types[extname(file)] ?? 'application/octet-stream');
      readFile(file).then(
        (bytes) => response.end(bytes),
        () => response.writeHead(404).end(),
      );
    });
    const browser = await launch();
    await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
    const page = await browser.newPage();
    const errors: string[] = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => {
      if (message.type() === 'error' || /GL_INVALID|WebGL: INVALID/.test(message.text())) {
        errors.push(message.text());
      }
    });
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    return new Site(page, errors, async () => {
      await browser.close();
      server.close();
    });
  }

  /** Calls a function that a compiled module exports, in the page. */
  call<Exported extends (...values: never[]) => unknown>(
    module: string,
    name: string,
    ...values: Parameters<Exported>
  ): Promise<Awaited<ReturnType<Exported>>> {
    return this.page.evaluate(
      async ([address, exported, given]) => {
        const loaded = (await import(address)) as Record<string, (...all: unknown[]) => unknown>;
        return loaded[exported](...given);
      },
      [`/out/${module}.js`, name, values as unknown[]] as const,
    ) as Promise<Awaited<ReturnType<Exported>>>;
  }
}
