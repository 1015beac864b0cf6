// Times three.js with and without Sightline on the sample paths. docs/web.md has the options.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Site, type Extras } from '../test/browser.js';
import type { Settings, listContenders, measure, measureCore } from './page.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string', default: '' },
    rivals: { type: 'string' },
    size: { type: 'string', default: '1920x1080' },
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

/** Each contender gets a browser of its own, so that none runs code compiled for another. */
async function inBrowser<Found>(work: (site: Site) => Promise<Found>): Promise<Found> {
  const site = await Site.open(extras);
  try {
    await offerThreadClock(site);
    const found = await work(site);
    if (site.errors.length > 0) throw new Error(site.errors[0]);
    return found;
  } finally {
    await site.close();
  }
}

const names = await inBrowser((site) =>
  site.call<typeof listContenders>('bench/page', 'listContenders', Boolean(values.rivals)),
);
const [width, height] = values.size.split('x').map(Number);
for (const path of positionals.length > 0 ? positionals : ['clinic_walk']) {
  const settings: Settings = {
    path,
    width,
    height,
    frames: Number(values.frames),
    runs: Number(values.runs),
    drawEvery: Number(values['draw-every']),
  };
  const table: Record<string, object> = {};
  for (const name of [...names, 'core'].filter((each) => new RegExp(values.only).test(each))) {
    const figures = await inBrowser<Record<string, number>>((site) =>
      name === 'core'
        ? site.call<typeof measureCore>('bench/page', 'measureCore', settings)
        : site.call<typeof measure>('bench/page', 'measure', name, settings),
    );
    const known = Object.entries(figures).filter(([, value]) => !Number.isNaN(value));
    table[name] = Object.fromEntries(
      known.map(([key, value]) => [key, Number(value.toFixed(value < 100 ? 3 : 0))]),
    );
  }
  console.log(path);
  console.table(table);
}
