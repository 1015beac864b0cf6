import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import type { Browser, Page } from 'playwright-core';
import { createServer, type ViteDevServer } from 'vite';
import { launch, packageFolder, scenesFolder, withoutChromium, withoutScenes } from './browser.js';

describe('the demo', { skip: withoutChromium }, () => {
  let server: ViteDevServer;
  let browser: Browser;
  let page: Page;
  const faults: string[] = [];

  const drawsUntil = (relation: 'below' | 'above', limit: number) =>
    page.waitForFunction(
      ([below, bound]) => {
        const draws = Number(document.getElementById('draws')?.textContent.replace(',', ''));
        return draws > 0 && (below ? draws < bound : draws > bound);
      },
      [relation === 'below', limit] as const,
    );
  const open = (name: string, text: string) =>
    page.setInputFiles('#files', {
      name,
      mimeType: 'application/octet-stream',
      buffer: Buffer.from(text),
    });

  before(async () => {
    const root = join(packageFolder, 'demo');
    server = await createServer({
      root,
      logLevel: 'error',
      server: { port: 0, host: '127.0.0.1', watch: null },
    });
    const address = (await server.listen()).resolvedUrls?.local[0] ?? '';
    browser = await launch();
    page = await browser.newPage({ viewport: { width: 400, height: 420 } });
    page.setDefaultTimeout(120_000);
    page.on('pageerror', (error) => faults.push(error.message));
    await page.route(
      (url) => url.origin !== new URL(address).origin,
      (route) => {
        faults.push(`a request for ${route.request().url()}`);
        return route.abort();
      },
    );
    await page.goto(address);
  });
  after(async () => {
    await browser.close();
    await server.close();
    assert.deepEqual(faults, []);
  });

  it('culls its building, also when frozen and seen from outside, until that is switched off', async () => {
    await page.getByText('A generated building').waitFor();
    await drawsUntil('below', 400);
    await page.keyboard.press('f');
    await page.getByText('Drag to turn').waitFor();
    await drawsUntil('below', 400);
    await page.keyboard.press('f');
    await page.keyboard.press('c');
    await drawsUntil('above', 1000);
    await page.keyboard.press('c');
    await drawsUntil('below', 400);
  });

  it('says what is wrong with a file', async () => {
    await open('notes.glb', 'These are not triangles.');
    await page.getByText('notes.glb cannot be opened: it is not a glTF file.').waitFor();
    const needsBuffer = {
      asset: { version: '2.0' },
      scenes: [{ nodes: [0] }],
      nodes: [{ mesh: 0 }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
      accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3' }],
      bufferViews: [{ buffer: 0, byteLength: 36 }],
      buffers: [{ uri: 'parts/house.bin', byteLength: 36 }],
    };
    await open('house.gltf', JSON.stringify(needsBuffer));
    await page.getByText('house.gltf cannot be opened: it needs house.bin').waitFor();
  });

  it('opens a compressed file, and shows progress', { skip: withoutScenes }, async () => {
    const progress = page.locator('#loading').waitFor();
    await page.setInputFiles('#files', join(scenesFolder, 'lhcb_draco.glb'));
    await progress;
    await page.locator('#name', { hasText: 'lhcb_draco.glb' }).waitFor();
    assert.ok(await page.locator('#error').isHidden());
  });
});
