// Packs the package, installs it in an empty folder, and runs the manual's examples there.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, it } from 'node:test';
import { gzipSync } from 'node:zlib';
import { build, createServer, preview, type PreviewServer, type ViteDevServer } from 'vite';
import { launch, packageFolder, withoutChromium } from './browser.js';

const folder = mkdtempSync(join(tmpdir(), 'sightline-'));
const manual = readFileSync(join(packageFolder, '../../docs/web.md'), 'utf8');

function example(name: string): string {
  const found = new RegExp('```js\n(// ' + name + '\n[^`]*)```').exec(manual);
  assert.ok(found, `the manual has ${name}`);
  return found[1];
}

function run(program: string, values: string[], cwd = folder): string {
  return execFileSync(program, values, { cwd, encoding: 'utf8', stdio: 'pipe' });
}

before(() => {
  const tarball = run(
    'npm',
    ['pack', '--silent', '--pack-destination', folder],
    packageFolder,
  ).trim();
  const { devDependencies } = JSON.parse(
    readFileSync(join(packageFolder, 'package.json'), 'utf8'),
  ) as {
    devDependencies: Record<string, string>;
  };
  const wanted = ['three', '@types/three'].map((name) => `${name}@${devDependencies[name]}`);
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  run('npm', ['install', '--prefer-offline', '--no-audit', `./${tarball}`, ...wanted]);
  writeFileSync(join(folder, 'index.html'), '<body><script type="module" src="main.js"></script>');
  for (const name of ['main.js', 'cull.js']) writeFileSync(join(folder, name), example(name));
});
after(() => {
  rmSync(folder, { recursive: true });
});

it('is at most 150 KB, with each file gzipped on its own', (test) => {
  const dist = join(folder, 'node_modules/sightline/dist');
  const scripts = readdirSync(dist, { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('.js'),
  );
  const bytes = scripts.reduce(
    (sum, name) => sum + gzipSync(readFileSync(join(dist, name))).length,
    0,
  );
  test.diagnostic(`${bytes} bytes`);
  assert.ok(bytes > 50_000 && bytes <= 150_000, `${bytes} bytes`);
});

it("runs the manual's example in Node", () => {
  assert.equal(run('node', ['cull.js']), 'draw 1\ndraw 3\n');
});

it("gives the manual's examples sound types", () => {
  const options = [
    '--noEmit',
    '--strict',
    '--allowJs',
    '--checkJs',
    '--module',
    'nodenext',
    '--target',
    'es2022',
  ];
  assert.equal(
    run(join(packageFolder, 'node_modules/.bin/tsc'), [...options, 'main.js', 'cull.js']),
    '',
  );
});

async function expectCulling(server: ViteDevServer | PreviewServer): Promise<void> {
  const browser = await launch();
  try {
    const page = await browser.newPage({ viewport: { width: 200, height: 100 } });
    await page.goto(server.resolvedUrls?.local[0] ?? '');
    await page.waitForFunction(() => document.title === '1 of 101 drawn', null, {
      timeout: 120_000,
    });
  } finally {
    await browser.close();
    await server.close();
  }
}

const vite = { root: folder, logLevel: 'error' } as const;
const local = { port: 0, host: '127.0.0.1' };

it("runs the manual's example in Vite's server", { skip: withoutChromium }, async () => {
  await expectCulling(await (await createServer({ ...vite, server: local })).listen());
});

it("runs the manual's example as Vite builds it", { skip: withoutChromium }, async () => {
  await build(vite);
  await expectCulling(await preview({ ...vite, preview: local }));
});

it('refuses a three.js that is too old', () => {
  const old = join(folder, 'old');
  mkdirSync(old);
  writeFileSync(join(old, 'package.json'), '{}');
  const tarball = readdirSync(folder).find((name) => name.endsWith('.tgz')) ?? '';
  run('npm', ['install', '--prefer-offline', '--no-audit', `../${tarball}`, 'three@0.150.0'], old);
  const script =
    "import('sightline/three').then(({ attach }) => attach()).catch((e) => console.log(e.message))";
  assert.match(run('node', ['-e', script], old), /needs three.js r186 or later, and this is r150/);
});
