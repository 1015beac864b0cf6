import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';
import { Site, withoutChromium } from './browser.js';
import type * as checks from './page/attachment.js';

describe('an attachment', { skip: withoutChromium }, () => {
  let site: Site;
  before(async () => (site = await Site.open()));
  after(() => site.close());

  async function call<Name extends keyof typeof checks>(
    name: Name,
    ...values: Parameters<(typeof checks)[Name]>
  ) {
    const found = await site.call<(typeof checks)[Name]>('test/page/attachment', name, ...values);
    assert.deepEqual(site.errors.splice(0), []);
    return found;
  }

  it('can be switched off, frozen and disposed', async () => {
    const statistics = {
      objects: 4,
      kept: 2,
      leftAlone: 0,
      occluders: 0,
      milliseconds: 0,
      backedOff: false,
      standingAside: null,
    };
    assert.deepEqual(await call('switches'), {
      on: 2,
      off: 4,
      frozen: 2,
      thawed: 4,
      disposed: 4,
      restored: true,
      statistics,
    });
  });

  it('explains each object', async () => {
    const found = await call('explanations');
    assert.deepEqual(
      found.map(({ reason, culled, occludes }) => [reason, culled, occludes]),
      [
        ['visible', false, true],
        ['occluded', true, true],
        ['visible', false, false],
        ['left_alone', false, false],
        ['outside_plane', true, true],
        ['hidden', true, false],
        ['not_followed', false, false],
        ['occluded', true, false],
      ],
    );
    assert.match(found[2].text, /transparent/);
    assert.match(found[3].text, /polygon offset/);
  });

  it('shares a scene with another', async () => {
    assert.deepEqual(await call('twoCameras'), [2, 4, 2]);
  });

  it('does not look at the hidden objects of a static scene until it is refreshed', async () => {
    assert.deepEqual(await call('staticScene'), [2, 3, 0]);
  });

  it('follows what a camera carries through a static scene', async () => {
    assert.deepEqual(await call('carried'), { before: 2, culledAfter: false });
  });

  it('reads instances again at the first render', async () => {
    assert.equal(await call('placedLate'), 3);
  });

  it('copies a fine mesh only once it is seen', async () => {
    const { hidden, seen } = await call('unseenDetail');
    assert.ok(seen > 300_000 && hidden < seen / 10, `${hidden} and ${seen} bytes`);
  });

  it('rests while little is hidden, and takes up culling again', async () => {
    const frames = await call('resting');
    assert.ok(frames.slice(0, 40).filter((frame) => frame.backedOff).length > 20);
    assert.deepEqual(frames.at(-1), { draws: 2, backedOff: false });
  });

  for (const kind of ['webgl', 'fallback', 'webgpu'] as const) {
    it(`leaves shadows, rays and flags alone on ${kind}`, async () => {
      assert.deepEqual(await call('shadowsAndRays', kind), {
        differing: 0,
        shadowed: true,
        hiddenCubesCulled: true,
        hits: [3, 3],
        untouched: true,
      });
    });
  }

  for (const reattach of [false, true]) {
    it(`does not grow in a thousand cycles of ${reattach ? 'attaching' : 'loading'}`, async (test) => {
      const found = await call('cycle', 1000, reattach);
      test.diagnostic(JSON.stringify(found));
      assert.ok(found.after.used <= found.before.used);
      assert.equal(found.after.reserved, found.before.reserved);
      assert.ok(found.after.heap < found.before.heap + 500_000);
      assert.equal(found.alive, 0);
      assert.ok(found.disposed < 1024);
    });
  }

  it('names a wrong argument', async () => {
    assert.match(await call('attachTo', 'nothing'), /first argument .* WebGLRenderer/);
    assert.match(await call('attachTo', 'swapped'), /second argument .* Scene/);
  });
});
