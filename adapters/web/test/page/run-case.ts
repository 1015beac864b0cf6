import { attach } from 'sightline/three';
import { cases, type Case } from './cases.js';
import { Screen, countDiffering, type Kind } from './screen.js';
import { Stage } from './stage.js';

export type Group = keyof typeof cases;

const size = { width: 128, height: 64 };

function countRed(pixels: Uint32Array): number {
  return pixels.filter((pixel) => (pixel & 0xff) > 16).length;
}

/** Three frames before the change and two after it, on a stage of their own. */
async function play(screen: Screen, test: Case, mode: 'stock' | 'culled' | 'vouched') {
  const { renderer } = screen;
  const stage = new Stage();
  test.prepare?.(stage, renderer);
  const culling =
    mode === 'stock' ? null : await attach(renderer, stage.scene, stage.camera, { backOff: false });
  const pictures: Uint32Array[] = [];
  const draw = async () => pictures.push(await screen.draw(stage.scene, stage.camera));
  try {
    for (let frame = 0; frame < 3; frame++) await draw();
    const trianglesBefore = screen.triangles;
    const targetCulled = culling?.explain(stage.target, 0).culled;
    test.change(stage, renderer);
    if (mode === 'vouched' && test.ruleOn) culling?.vouch(stage[test.ruleOn], 'solid');
    for (let frame = 0; frame < 2; frame++) await draw();
    return {
      pictures,
      trianglesBefore,
      trianglesAfter: screen.triangles,
      targetCulled,
      standingAside: culling?.statistics.standingAside,
    };
  } finally {
    culling?.dispose();
    test.restore?.(stage, renderer);
  }
}

export async function runCase(group: Group, name: string, kind: Kind) {
  const test = cases[group][name];
  const screen = await Screen.open({ kind, ...size, ...test.setup });
  const stock = await play(screen, test, 'stock');
  const differing = ({ pictures }: typeof stock) =>
    pictures.map((picture, frame) => countDiffering(picture, stock.pictures[frame]));
  const culled = await play(screen, test, 'culled');
  return {
    redBefore: countRed(stock.pictures[2]),
    redAfter: countRed(stock.pictures[4]),
    differing: differing(culled),
    targetCulled: culled.targetCulled,
    savedBefore: stock.trianglesBefore - culled.trianglesBefore,
    savedAfter: stock.trianglesAfter - culled.trianglesAfter,
    standingAside: culled.standingAside,
    differingWithoutRule: test.ruleOn && differing(await play(screen, test, 'vouched'))[4],
  };
}
