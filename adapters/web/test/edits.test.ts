import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';
import { Site, full, withoutChromium } from './browser.js';
import type { runEdits } from './page/random-edits.js';

describe('random edits', { skip: withoutChromium }, () => {
  let site: Site;
  before(async () => (site = await Site.open()));
  after(() => site.close());

  for (let seed = 1; seed <= (full ? 24 : 4); seed++) {
    const kind = seed % 12 === 0 ? 'fallback' : 'webgl';
    it(`change no pixel and no world matrix, from seed ${seed} on ${kind}`, async () => {
      const { wrongFrames, saved } = await site.call<typeof runEdits>(
        'test/page/random-edits',
        'runEdits',
        kind,
        seed * 7919,
        120,
      );
      assert.deepEqual(site.errors.splice(0), []);
      assert.deepEqual(wrongFrames.slice(0, 3), []);
      assert.ok(saved > 120, 'something is culled');
    });
  }
});
