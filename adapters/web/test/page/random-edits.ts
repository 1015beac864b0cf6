// Makes the same random edits to two copies of a scene, of which one is culled.

import { attach } from 'sightline/three';
import * as THREE from 'three';
import type { PlainMesh } from './models.js';
import { Screen, countDiffering, type Kind } from './screen.js';

/** Moves another object whenever its own matrix is updated, as a constraint would. */
class Follower extends THREE.Object3D {
  constructor(private readonly led: THREE.Object3D) {
    super();
  }

  override updateMatrixWorld(force?: boolean): void {
    super.updateMatrixWorld(force);
    this.led.position.x = this.position.x;
  }
}

class World {
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(60, 2, 0.1, 100);
  readonly groups = Array.from({ length: 6 }, () => new THREE.Group());
  readonly meshes: PlainMesh[] = [];
  private readonly materials = Array.from(
    { length: 12 },
    (_, index) =>
      new THREE.MeshBasicMaterial({ color: new THREE.Color().setHSL(index / 12, 1, 0.5) }),
  );

  constructor(private seed: number) {
    this.scene.add(this.camera, ...this.groups);
    this.groups[0].add(this.groups[1]);
    for (let count = 0; count < 120; count++) this.addMesh();
  }

  edit(): void {
    this.pick(this.edits)(this.pick(this.meshes), this.pick(this.groups));
  }

  private readonly edits: ((mesh: PlainMesh, group: THREE.Group) => unknown)[] = [
    () => (this.camera.rotation.y = this.within(0.4)),
    () => this.addMesh(),
    (mesh) => this.place(mesh),
    (mesh) => mesh.rotateY(this.within(2)),
    (mesh) => (mesh.scale.x = this.within(3)),
    (mesh) => (mesh.pivot = mesh.pivot ? null : new THREE.Vector3(2, 1, 0)),
    (mesh) => (mesh.visible = !mesh.visible),
    (mesh) => (mesh.material = this.pick(this.materials)),
    (mesh) => (mesh.material.side = this.pick([THREE.FrontSide, THREE.BackSide, THREE.DoubleSide])),
    (mesh) => Object.assign(mesh.material, { depthWrite: !mesh.material.depthWrite }),
    (mesh) => (mesh.geometry = this.pick(this.meshes).geometry),
    (mesh) => mesh.geometry.translate(this.within(2), this.within(2), 0),
    (mesh) => (mesh.geometry.drawRange.count = this.pick([0, 6, Infinity])),
    (mesh) => (mesh.layers.mask = this.pick([1, 2, 3])),
    (mesh) => (mesh.matrixAutoUpdate = !mesh.matrixAutoUpdate),
    (mesh) => (mesh.matrixWorldAutoUpdate = !mesh.matrixWorldAutoUpdate),
    (mesh) => mesh.matrixAutoUpdate || mesh.matrix.setPosition(this.within(6), 0, -9),
    (mesh) => mesh.matrixWorld.setPosition(this.within(6), 0, -9),
    (mesh) => mesh.removeFromParent(),
    (mesh) => this.camera.add(mesh),
    (mesh) => mesh.add(this.addMesh()),
    (mesh, group) => group.add(mesh),
    (_, group) => group.children.reverse(),
    (_, group) => (group.position.x = this.within(3)),
    (_, group) => (group.visible = this.random() < 0.8),
    (_, group) => (group.matrixAutoUpdate = !group.matrixAutoUpdate),
    (_, group) => (group.matrixWorldNeedsUpdate = true),
    () => (this.scene.matrixAutoUpdate = !this.scene.matrixAutoUpdate),
    () => (this.scene.matrixWorldAutoUpdate = this.random() < 0.8),
    (mesh, group) => {
      const follower = this.scene.getObjectByName('follower');
      if (follower) follower.removeFromParent();
      else
        group.add(
          Object.assign(new Follower(mesh), { name: 'follower' }).translateX(this.within(6)),
        );
    },
    (mesh) => {
      const move = () => {
        this.place(mesh).updateMatrixWorld();
      };
      const nothing = Reflect.get(THREE.Object3D.prototype, 'onBeforeRender');
      this.scene.onBeforeRender = this.random() < 0.3 ? move : nothing;
    },
  ];

  private addMesh(): PlainMesh {
    const isWall = this.random() < 0.12;
    const parts = this.pick([1, 3]);
    const geometry = new THREE.BoxGeometry(
      isWall ? 5 : 1,
      isWall ? 5 : 1,
      0.5,
      parts,
      parts,
      parts,
    );
    const mesh = this.place(new THREE.Mesh(geometry, this.pick(this.materials)));
    if (isWall) mesh.position.multiplyScalar(0.6);
    this.meshes.push(mesh);
    this.pick(this.groups).add(mesh);
    return mesh;
  }

  private place(mesh: PlainMesh): PlainMesh {
    mesh.position.set(this.within(20), this.within(5), this.within(4) - 14);
    return mesh;
  }

  private random(): number {
    this.seed = (this.seed * 48271) % 2147483647;
    return this.seed / 2147483647;
  }

  private within(reach: number): number {
    return (this.random() * 2 - 1) * reach;
  }

  private pick<Item>(items: Item[]): Item {
    return items[Math.floor(this.random() * items.length)];
  }
}

export async function runEdits(kind: Kind, seed: number, frames: number) {
  const screen = await Screen.open({ kind, width: 128, height: 64 });
  const [stock, culled] = [new World(seed), new World(seed)];
  const culling = await attach(screen.renderer, culled.scene, culled.camera, { backOff: false });
  const wrongFrames = [];
  let saved = 0;
  for (let frame = 0; frame < frames; frame++) {
    for (let edit = 0; edit < frame % 5; edit++) for (const world of [stock, culled]) world.edit();
    const expected = await screen.draw(stock.scene, stock.camera);
    saved += screen.draws;
    const pixels = countDiffering(await screen.draw(culled.scene, culled.camera), expected);
    saved -= screen.draws;
    const matrices = stock.meshes.filter(
      (mesh, index) => !mesh.matrixWorld.equals(culled.meshes[index].matrixWorld),
    ).length;
    if (pixels + matrices > 0) wrongFrames.push({ frame, pixels, matrices });
  }
  culling.dispose();
  return { wrongFrames, saved };
}
