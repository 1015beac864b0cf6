import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';
import { Site, full, withoutScenes } from './browser.js';
import type { Run, runPath } from './page/run-path.js';

type Variant = Partial<Run>;

const quick: Record<string, Variant[]> = {
  clinic_walk: [{}, { antialias: true, lively: true }, { form: 'batched', lively: true }],
  schependomlaan_walk: [
    { antialias: true, static: true },
    { shadows: true, lively: true },
  ],
  schependomlaan_orbit: [{ form: 'instanced', lively: true }],
  castle_walk: [{ antialias: true }, { form: 'instanced', shadows: true }],
  oa_sanctuary_walk: [{}, { form: 'batched', shadows: true, antialias: true }],
  ldraw_townhall_walk: [{ lively: true }],
  city_delft_walk: [
    { antialias: true, shadows: true },
    { kind: 'fallback', shadows: true, lively: true },
    { kind: 'webgpu', shadows: true, form: 'batched' },
  ],
};

/** Every path but godot_rooms_walk, of which stock three.js draws 17 million triangles. */
const everyPath = [
  ...Object.keys(quick),
  'clinic_orbit',
  'lhcb_draco_orbit',
  'ldraw_townhall_orbit',
  'city_delft_orbit',
];
const everyVariant: Variant[] = [
  { static: true },
  { antialias: true, shadows: true, lively: true },
  { form: 'instanced', antialias: true, lively: true },
  { form: 'batched', lively: true },
  { kind: 'fallback', form: 'instanced', shadows: true },
];

describe('sample paths', { skip: withoutScenes }, () => {
  let site: Site;
  before(async () => (site = await Site.open()));
  after(() => site.close());

  function check(path: string, variant: Variant, size: Pick<Run, 'width' | 'height' | 'frames'>) {
    it(`${path} at ${size.width} pixels is unchanged with ${JSON.stringify(variant)}`, async () => {
      const run: Run = { kind: 'webgl', path, ...size, ...variant };
      const frames = await site.call<typeof runPath>('test/page/run-path', 'runPath', run);
      assert.deepEqual(site.errors.splice(0), []);
      assert.deepEqual(
        frames.filter((frame) => frame.differing > 0 || frame.standingAside),
        [],
      );
      assert.ok(
        frames.some((frame) => frame.colours > 8),
        'the pictures show something',
      );
      assert.ok(
        frames.some((frame) => frame.saved > 0),
        'something is culled',
      );
    });
  }

  for (const [path, variants] of Object.entries(quick)) {
    for (const variant of variants)
      check(path, variant, { width: 320, height: 180, frames: [40, 41, 150] });
  }
  // The variants take turns, since stock three.js needs seconds for some of these frames.
  const variantsOfPath = 2;
  (full ? everyPath : []).forEach((path, index) => {
    for (let turn = index * variantsOfPath; turn < (index + 1) * variantsOfPath; turn++) {
      const variant = everyVariant[turn % everyVariant.length];
      check(path, variant, { width: 1280, height: 720, frames: [0, 1, 60, 61, 120, 199] });
    }
  });
});
