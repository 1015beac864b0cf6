import {
  BoxGeometry,
  Mesh,
  MeshBasicMaterial,
  PerspectiveCamera,
  PlaneGeometry,
  Scene,
  type BufferGeometry,
  type Camera,
  type Material,
} from 'three';

export const red = 0xff0000;
export const grey = 0x004040;

export function cube(x: number, z: number, color = red): Mesh<BufferGeometry, Material> {
  const mesh = new Mesh(new BoxGeometry(), new MeshBasicMaterial({ color }));
  mesh.position.set(x, 0, z);
  return mesh;
}

export function panel(x: number, z: number): Mesh<BufferGeometry, Material> {
  const mesh = new Mesh(new PlaneGeometry(4, 4), new MeshBasicMaterial({ color: grey }));
  mesh.position.set(x, 0, z);
  return mesh;
}

/**
 * Two walls side by side, with a gap between them and a cube behind each. Cases change the left
 * wall or its cube, the only red thing. The right cube shows whether culling still goes on.
 */
export class Stage {
  readonly scene = new Scene();
  camera: Camera = new PerspectiveCamera(60, 2, 0.1, 100);
  readonly target = cube(-6, -10);
  readonly wall = panel(-3, -5);
  readonly control = cube(6, -10, 0x00ff00);

  constructor() {
    this.scene.add(this.target, this.wall, panel(3, -5), this.control);
  }
}
