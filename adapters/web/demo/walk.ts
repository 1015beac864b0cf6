import { Euler, MathUtils, Vector3, type Camera } from 'three';

const directions: Record<string, [number, number, number] | undefined> = {
  KeyW: [0, 0, -1],
  ArrowUp: [0, 0, -1],
  KeyS: [0, 0, 1],
  ArrowDown: [0, 0, 1],
  KeyA: [-1, 0, 0],
  ArrowLeft: [-1, 0, 0],
  KeyD: [1, 0, 0],
  ArrowRight: [1, 0, 0],
  KeyE: [0, 1, 0],
  KeyQ: [0, -1, 0],
};

/** Drag to look, and keys to move on the level. */
export class Walk {
  enabled = true;
  /** In world units a second. */
  speed = 4;
  private readonly held = new Set<string>();
  private readonly angles = new Euler(0, 0, 0, 'YXZ');
  private readonly step = new Vector3();

  constructor(
    private readonly camera: Camera,
    canvas: HTMLElement,
  ) {
    addEventListener('keydown', (event) => {
      if (!this.enabled || event.ctrlKey || event.metaKey) return;
      this.held.add(event.code);
      if (directions[event.code]) event.preventDefault();
    });
    addEventListener('keyup', (event) => this.held.delete(event.code));
    addEventListener('blur', () => {
      this.held.clear();
    });
    canvas.addEventListener('pointermove', (event) => {
      if (!this.enabled || event.buttons === 0) return;
      const angles = this.angles.setFromQuaternion(camera.quaternion);
      angles.y -= event.movementX * 0.004;
      angles.x = MathUtils.clamp(angles.x - event.movementY * 0.004, -1.5, 1.5);
      camera.quaternion.setFromEuler(angles);
    });
  }

  update(seconds: number): void {
    if (!this.enabled) return;
    const heading = this.angles.setFromQuaternion(this.camera.quaternion);
    heading.x = heading.z = 0;
    const distance = this.speed * seconds * (this.held.has('ShiftLeft') ? 4 : 1);
    for (const key of this.held) {
      const direction = directions[key];
      if (!direction) continue;
      this.camera.position.addScaledVector(
        this.step.fromArray(direction).applyEuler(heading),
        distance,
      );
    }
  }
}
