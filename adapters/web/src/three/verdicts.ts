import type { Camera } from 'three';

/** Which ids one cull kept. */
export class Verdicts {
  /** Nothing in this frame follows an instance by its index. */
  mayRenumber = true;
  /** Null outside the render that they are for. */
  camera: Camera | null = null;
  /** How many distinct ids were kept. */
  count = 0;
  private keptAt = new Uint32Array(0);
  private stamp = 0;

  record(ids: Uint32Array, count: number, idLimit: number): void {
    if (this.keptAt.length < idLimit) this.keptAt = new Uint32Array(idLimit * 2);
    const { keptAt } = this;
    const stamp = ++this.stamp;
    let distinct = 0;
    for (let index = 0; index < count; index++) {
      if (keptAt[ids[index]] !== stamp) distinct++;
      keptAt[ids[index]] = stamp;
    }
    this.count = distinct;
  }

  isKept(id: number): boolean {
    return this.keptAt[id] === this.stamp;
  }

  holdFor(camera: Camera): boolean {
    return camera === this.camera;
  }
}
