import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';
import { Site, withoutChromium } from './browser.js';
import { cases } from './page/cases.js';
import type { Group, runCase } from './page/run-case.js';

describe('rules', { skip: withoutChromium }, () => {
  let site: Site;
  before(async () => (site = await Site.open()));
  after(() => site.close());

  for (const kind of ['webgl', 'fallback', 'webgpu'] as const) {
    for (const group of Object.keys(cases) as Group[]) {
      for (const [name, { kinds, standsAside, ruleOn, setup }] of Object.entries(cases[group])) {
        if (kinds?.includes(kind) === false) continue;
        it(`${kind}: ${group}: ${name}`, async () => {
          const found = await site.call<typeof runCase>(
            'test/page/run-case',
            'runCase',
            group,
            name,
            kind,
          );
          // A renderer with reversed depth upsets the others of its page.
          if (setup?.reversedDepthBuffer) await site.page.reload();
          assert.deepEqual(site.errors.splice(0), []);
          assert.equal(found.redBefore, 0, 'the wall hides the cube at first');
          assert.ok(found.redAfter > 0, 'three.js shows the cube after the change');
          assert.deepEqual(found.differing, [0, 0, 0, 0, 0], 'differing pixels in each frame');
          if (!setup?.logarithmicDepthBuffer) {
            assert.ok(found.targetCulled && found.savedBefore > 0, 'the cube is culled at first');
          }
          if (standsAside === undefined) {
            assert.equal(found.standingAside, null);
            assert.ok(found.savedAfter > 0, 'the other cube is still culled');
          } else {
            assert.match(found.standingAside ?? '', new RegExp(standsAside));
            assert.equal(found.savedAfter, 0);
          }
          if (ruleOn) assert.ok(found.differingWithoutRule, 'pixels differ without the rule');
        });
      }
    }
  }
});
