import type { Frustum, Material, Object3D } from 'three';
import type { Scene } from '../scene.js';
import type { Entry } from './entry.js';
import { Geometries } from './geometries.js';
import { Materials } from './materials.js';
import type { Rule } from './rules.js';

/** What has changed is watched until it has been still for this many frames. */
export const calmFrames = 30;

/** Answers the frustum tests of one render. */
export interface Judge {
  answer(entry: Entry, frustum: Frustum): boolean;
}

/** The library's scene, and what all the entries of one three.js scene share. */
export class Store {
  /** Of the render that is listing its objects now, if that is culled. */
  judge: Judge | null = null;
  /** Counts the culled renders. */
  frame = 0;
  /** A WebGPURenderer draws the scene, on either of its back ends. */
  nodeRenderer = false;
  /** One draws it through WebGPU itself. */
  webgpu = false;
  /** How many entries draw many instances. */
  crowds = 0;
  /** How many of the materials are transmissive. */
  transmissive = 0;
  readonly vouched = new WeakMap<Object3D | Material, Rule>();
  /** Rises with each change of `vouched`. */
  vouchings = 0;
  readonly materials: Materials = new Materials(this);
  readonly geometries: Geometries = new Geometries(this);
  /** By id. A mesh has one id, and an InstancedMesh or a BatchedMesh one for each instance. */
  readonly owners: (Entry | undefined)[] = [];
  private readonly freeIds: number[] = [];

  constructor(readonly scene: Scene) {}

  get idCount(): number {
    return this.owners.length - this.freeIds.length;
  }

  takeId(owner: Entry): number {
    const id = this.freeIds.pop() ?? this.owners.length;
    this.owners[id] = owner;
    return id;
  }

  returnId(id: number): void {
    this.owners[id] = undefined;
    this.freeIds.push(id);
  }
}
