// Times three.js with and without Sightline on the sample paths. The arguments are paths, and:
//   --only PATTERN    the contenders to run
//   --rivals FOLDER   holds contenders.js, whose default export names each `Contender`, and
//                     imports.json, with additions to the import map. It is served as /rivals/.
//   --size WxH, --antialias, --frames N, --runs N, --draw-every N    as in `Settings`

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Site, type Extras } from '../test/browser.js';
import type { Settings, listContenders, play, prepare } from './page.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string', default: '' },
    rivals: { type: 'string' },
    size: { type: 'string', default: '1920x1080' },
    antialias: { type: 'boolean', default: false },
    frames: { type: 'string', default: '200' },
    runs: { type: 'string', default: '3' },
    'draw-every': { type: 'string', default: '20' },
  },
});

const extras: Extras = { isolated: true };
if (values.rivals) {
  extras.folders = { rivals: values.rivals };
  extras.imports = JSON.parse(
    readFileSync(join(values.rivals, 'imports.json'), 'utf8'),
  ) as Extras['imports'];
}

async function offerThreadClock({ page }: Site): Promise<void> {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  await page.exposeFunction('threadMilliseconds', async () => {
    const { metrics } = await session.send('Performance.getMetrics');
    return (metrics.find(({ name }) => name === 'ThreadTime')?.value ?? NaN) * 1000;
  });
}

/**
 * Each contender gets a browser of its own, so that none runs code compiled for another. They take
 * turns, so that a change in the machine's speed meets them all.
 */
async function compare(names: string[], settings: Settings): Promise<Record<string, object>> {
  const sites = new Map<string, Site>();
  const table: Record<string, object> = {};
  try {
    for (const name of names) {
      const site = await Site.open(extras);
      sites.set(name, site);
      await offerThreadClock(site);
      await site.call<typeof prepare>('bench/page', 'prepare', name, settings);
    }
    for (let run = 0; run < settings.runs; run++) {
      for (const [name, site] of sites) {
        const figures = await site.call<typeof play>('bench/page', 'play', run);
        if (site.errors.length > 0) throw new Error(site.errors[0]);
        const known = Object.entries(figures).filter(([, value]) => !Number.isNaN(value));
        table[name] = Object.fromEntries(
          known.map(([key, value]) => [key, Number(value.toFixed(value < 100 ? 3 : 0))]),
        );
      }
    }
    return table;
  } finally {
    for (const site of sites.values()) await site.close();
  }
}

const site = await Site.open(extras);
const names = await site
  .call<typeof listContenders>('bench/page', 'listContenders', Boolean(values.rivals))
  .finally(site.close);
const chosen = [...names, 'core'].filter((name) => new RegExp(values.only).test(name));
const [width, height] = values.size.split('x').map(Number);
for (const path of positionals.length > 0 ? positionals : ['clinic_walk']) {
  console.log(path);
  console.table(
    await compare(chosen, {
      path,
      width,
      height,
      antialias: values.antialias,
      frames: Number(values.frames),
      runs: Number(values.runs),
      drawEvery: Number(values['draw-every']),
    }),
  );
}
