import type { Object3D, Vector3 } from 'three';
import { entrance, generateBuilding } from './building.js';
import { loadModel, mainFile, type Progress } from './files.js';
import { Viewer } from './viewer.js';

const element = (id: string) => document.getElementById(id) as HTMLElement;
const input = (id: string) => element(id) as HTMLInputElement;

function showError(error: unknown): void {
  element('error').textContent = error instanceof Error ? error.message : String(error);
  element('error').hidden = false;
}

const showProgress: Progress = (step, share) => {
  element('loading').hidden = false;
  element('step').textContent = step;
  if (share === undefined) element('progress').removeAttribute('value');
  else element('progress').setAttribute('value', String(share));
};

function applyControls(viewer: Viewer): void {
  viewer.culling.enabled = input('culling').checked;
  input('freeze').disabled = !input('culling').checked && !input('freeze').checked;
  viewer.freeze(input('freeze').checked);
  const walking = input('walk').checked && !input('freeze').checked;
  viewer.setWalking(walking);
  element('help').textContent = walking
    ? 'Drag to look. W, A, S and D move, Q and E go down and up, and Shift runs.'
    : 'Drag to turn, scroll to zoom, and drag with the right button to pan.';
}

let loads = 0;

/** The last model stays if this one fails, or if a later one overtakes it. */
async function load(
  viewer: Viewer,
  name: string,
  make: () => Promise<Object3D> | Object3D,
  standAt?: Vector3,
) {
  const ticket = ++loads;
  element('error').hidden = true;
  try {
    const model = await make();
    showProgress('Preparing');
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    if (ticket !== loads) return;
    viewer.show(model, standAt);
    input('freeze').checked = false;
    input(standAt ? 'walk' : 'orbit').checked = true;
    applyControls(viewer);
    viewer.render(0);
    element('name').textContent = name;
  } catch (error) {
    if (ticket === loads) showError(error);
  } finally {
    if (ticket === loads) element('loading').hidden = true;
  }
}

function listen(viewer: Viewer): void {
  const open = (list: FileList | null | undefined) => {
    const files = [...(list ?? [])];
    if (files.length === 0) return;
    void load(viewer, mainFile(files).name, () => loadModel(files, viewer.renderer, showProgress));
  };
  element('generate').onclick = () =>
    load(viewer, 'A generated building', generateBuilding, entrance);
  element('open').onclick = () => {
    element('files').click();
  };
  element('files').onchange = () => {
    open(input('files').files);
    input('files').value = '';
  };
  for (const id of ['walk', 'orbit', 'culling', 'freeze'])
    element(id).onchange = () => {
      applyControls(viewer);
    };
  addEventListener('dragover', (event) => {
    event.preventDefault();
  });
  addEventListener('drop', (event) => {
    event.preventDefault();
    open(event.dataTransfer?.files);
  });
  addEventListener('keydown', ({ code, repeat, ctrlKey, metaKey }) => {
    if (repeat || ctrlKey || metaKey) return;
    if (code === 'KeyC') element('culling').click();
    if (code === 'KeyF') element('freeze').click();
  });
}

/** Times are means over a quarter of a second. */
function animate(viewer: Viewer): void {
  let last = performance.now();
  let sums = { frames: 0, frame: 0, script: 0, cull: 0 };
  viewer.renderer.setAnimationLoop(() => {
    const now = performance.now();
    viewer.render(Math.min(now - last, 100) / 1000);
    const { kept, objects, milliseconds } = viewer.culling.statistics;
    sums.frames++;
    sums.frame += now - last;
    sums.script += performance.now() - now;
    sums.cull += milliseconds;
    last = now;
    if (sums.frame < 250) return;
    const { calls, triangles } = viewer.renderer.info.render;
    element('draws').textContent = calls.toLocaleString('en');
    element('triangles').textContent = triangles.toLocaleString('en');
    element('kept').textContent = `${kept.toLocaleString('en')} of ${objects.toLocaleString('en')}`;
    for (const id of ['frame', 'script', 'cull'] as const) {
      element(id).textContent = `${(sums[id] / sums.frames).toFixed(1)} ms`;
    }
    sums = { frames: 0, frame: 0, script: 0, cull: 0 };
  });
}

Viewer.create(element('canvas') as HTMLCanvasElement).then((viewer) => {
  listen(viewer);
  animate(viewer);
  element('generate').click();
}, showError);
