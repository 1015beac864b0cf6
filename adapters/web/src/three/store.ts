import type { Frustum, Material, Object3D } from 'three';
import type { Scene } from '../scene.js';
import type { Entry, Piece } from './entry.js';
import { Geometries } from './geometries.js';
import { Materials } from './materials.js';
import type { Rule } from './rules.js';
import { Snapshots } from './snapshots.js';

/** What has changed is watched until it has been still for this many frames. */
export const calmFrames = 30;

/** Answers the frustum tests of one render. */
export interface Judge {
  /** For a plain mesh, without a look at its entry. If not, `answer` decides. */
  dropsAtOnce(slot: number, frustum: Frustum): boolean;
  answer(entry: Entry, frustum: Frustum): boolean;
}

/** The library's scene, and what all the entries of one three.js scene share. */
export class Store {
  /** Of the render that is listing its objects now, if that is culled. */
  judge: Judge | null = null;
  /** Counts the culled renders. */
  frame = 0;
  /** The frame is a render, and not the reading of the scene at an attachment. */
  rendering = false;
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
  readonly snapshots: Snapshots = new Snapshots(this);
  /** By id. A mesh has one id, and an InstancedMesh or a BatchedMesh one for each instance. */
  readonly owners: (Entry | undefined)[] = [];
  /** By id: what it draws, until it is first kept. */
  readonly unseen: (readonly Piece[] | null)[] = [];
  private readonly freeIds: number[] = [];

  constructor(readonly scene: Scene) {}

  get idCount(): number {
    return this.owners.length - this.freeIds.length;
  }

  takeId(owner: Entry): number {
    const id = this.freeIds.pop() ?? this.owners.length;
    this.owners[id] = owner;
    this.unseen[id] = null;
    return id;
  }

  returnId(id: number): void {
    this.owners[id] = undefined;
    this.unseen[id] = null;
    this.freeIds.push(id);
  }

  /** Lets what a cull kept occlude from now on. Its arrays may be freed once it has been drawn. */
  completeShapes(ids: Uint32Array, count: number): void {
    const { unseen } = this;
    for (let index = 0; index < count; index++) {
      const pieces = unseen[ids[index]];
      if (pieces === null) continue;
      unseen[ids[index]] = null;
      for (const { shape, occludes } of pieces) if (occludes) shape.owner.complete(shape);
    }
  }
}
