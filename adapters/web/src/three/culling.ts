import type { Camera, Material, Object3D, Scene } from 'three';
import type { CullerOptions } from '../culler.js';
import { SightlineError, badArgument, checkedChoice } from '../errors.js';
import type { Runtime } from '../runtime.js';
import { Mirror } from './mirror.js';
import { Pass } from './pass.js';
import { vouchedRules, type Vouch } from './rules.js';
import type { RenderListener } from './scene-hooks.js';
import { Target, type Renderer } from './target.js';

export interface Options extends Pick<
  CullerOptions,
  'backOff' | 'drawNanoseconds' | 'triangleNanoseconds'
> {
  /** See `Culling.static`. */
  static?: boolean;
}

/** Of the last render with the attached camera. */
export interface Statistics {
  /** In the scene. Each instance of an InstancedMesh or a BatchedMesh counts as one. */
  objects: number;
  /** Those that the cull kept, or all of them if there was none. */
  kept: number;
  /** Those that were left to three.js. They are not among `kept`. */
  leftAlone: number;
  /** Those that were rasterised to hide others. */
  occluders: number;
  /** Spent before three.js began to list its objects. */
  milliseconds: number;
  /** Occlusion was suspended, because it hid too little to pay. */
  backedOff: boolean;
  /** Why nothing was culled, as a clause in English, or null. */
  standingAside: string | null;
}

export interface ObjectExplanation {
  /** It was dropped, by us or because it is hidden or out of view. */
  culled: boolean;
  /** It may hide others. */
  occludes: boolean;
  /** A fixed name, such as `visible`, `occluded`, `outside_plane` or `left_alone`. */
  reason: string;
  /** In English. It also says why the object does not occlude. */
  text: string;
}

/** Culls one scene for one renderer and camera. `attach` makes it. */
export class Culling {
  /** While this is false, three.js draws as it does without Sightline. */
  enabled = true;
  /** For debugging: goes on culling for the last view while the camera moves on. */
  frozen = false;
  readonly statistics: Readonly<Statistics>;
  private readonly figures: Statistics = {
    objects: 0,
    kept: 0,
    leftAlone: 0,
    occluders: 0,
    milliseconds: 0,
    backedOff: false,
    standingAside: 'nothing has been rendered yet',
  };
  private readonly mirror: Mirror;
  private readonly target: Target;
  private readonly pass: Pass;
  private readonly listener: RenderListener;
  private still = false;
  private hasView = false;
  private disposed = false;

  /** @internal */
  constructor(
    runtime: Runtime,
    renderer: Renderer,
    private readonly scene: Scene,
    /** Renders with any other camera are not culled. It can be replaced. */
    public camera: Camera,
    options: Options,
  ) {
    this.statistics = this.figures;
    this.listener = {
      isEnabled: () => this.enabled,
      isStatic: () => this.enabled && this.still,
      beforeRender: (drawing, drawn) => {
        if (drawing === renderer && drawn === this.camera) this.cull();
      },
      afterRender: (_, drawn) => {
        if (drawn === this.pass.verdicts.camera) this.pass.verdicts.camera = null;
      },
    };
    const mirror = (this.mirror = Mirror.join(runtime, scene, this.listener));
    try {
      this.target = new Target(renderer, mirror.store);
      if (scene.matrixWorldAutoUpdate) scene.updateMatrixWorld();
      mirror.beginFrame(null);
      mirror.syncAll();
      mirror.store.scene.commit();
      this.pass = new Pass(mirror, this.target, options);
    } catch (error) {
      mirror.leave(this.listener);
      throw error;
    }
    this.static = options.static ?? false;
  }

  /**
   * Promises that no mesh is moved or changed, so that neither three.js nor Sightline looks for
   * that. Cameras, lights and what is left alone may move, and objects may be added, removed,
   * hidden or shown. Call `refresh` after any other change.
   */
  get static(): boolean {
    return this.still;
  }

  set static(value: boolean) {
    this.still = this.pass.static = value;
    this.refresh();
  }

  /** Reads the whole scene again before the next frame. Only a static scene needs it. */
  refresh(): void {
    this.mirror.rereadDue = true;
  }

  /**
   * Says what an object or a material does, in place of what Sightline would assume. Null takes it
   * back. It holds for every camera that culls the scene.
   */
  vouch(target: Object3D | Material, vouch: Vouch | null): void {
    this.checkAttached();
    if (vouch !== null) checkedChoice(Object.keys(vouchedRules), vouch, 'what is vouched');
    if (!('material' in target || 'isMaterial' in target)) {
      throw badArgument('vouch takes a mesh or a material: for a group, call it in `traverse`');
    }
    this.mirror.vouch(target, vouch);
  }

  /** Why the last render drew or dropped an object, or one instance of it. */
  explain(object: Object3D, instance?: number): ObjectExplanation {
    this.checkAttached();
    const entry = this.mirror.entryOf(object);
    const untouched = (reason: string, text: string) => ({
      culled: false,
      occludes: false,
      reason,
      text,
    });
    const { standingAside } = this.figures;
    if (standingAside !== null) return untouched('standing_aside', standingAside);
    if (this.pass.resting)
      return untouched('backed_off', 'culling is resting, since it hid too little to pay');
    if (!entry) return untouched('not_followed', 'it draws nothing, or was not in the scene');
    if (entry.hidden) {
      return { ...untouched('hidden', 'it or an ancestor is not visible'), culled: true };
    }
    if (entry.leftAlone) return untouched('left_alone', entry.rule.why);
    const occludes = entry.rule.role === 'solid';
    const suffix = occludes ? '' : `; it hides nothing, since ${entry.rule.why}`;
    if (entry.watched && entry.syncedAt !== this.mirror.store.frame) {
      return { ...untouched('changed', `it had just changed${suffix}`), occludes };
    }
    this.mirror.store.scene.commit();
    let found = { kept: false, reason: 'hidden', text: 'it has no triangle to draw' };
    for (const handle of entry.handles(instance)) {
      const next = this.pass.culler.explain(handle);
      if (next.kept || found.reason !== 'occluded') found = next;
      if (found.kept) break;
    }
    return { culled: !found.kept, occludes, reason: found.reason, text: found.text + suffix };
  }

  /** Detaches and frees everything. A second call does nothing. */
  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    this.pass.verdicts.camera = null;
    this.pass.culler.dispose();
    this.mirror.leave(this.listener);
  }

  private checkAttached(): void {
    if (this.disposed) throw new SightlineError('out_of_order', 'the culling was disposed');
  }

  private cull(): void {
    const { figures, mirror, pass } = this;
    const start = performance.now();
    const obstacle = this.tryToCull();
    mirror.idle();
    const { counters } = pass.culler;
    figures.standingAside = obstacle;
    figures.objects = mirror.store.idCount;
    figures.leftAlone = obstacle === null ? mirror.leftAlone : 0;
    figures.kept = obstacle === null ? pass.kept : figures.objects;
    figures.occluders = obstacle === null && !pass.resting ? counters.occluders : 0;
    figures.backedOff = obstacle === null && (pass.resting || counters.backedOff);
    figures.milliseconds = performance.now() - start;
  }

  /** Returns why it did not. */
  private tryToCull(): string | null {
    const { pass, camera } = this;
    const nested = pass.verdicts.camera !== null;
    pass.verdicts.camera = null;
    if (!this.enabled) return 'it is not enabled';
    pass.frozen = this.frozen && this.hasView;
    if (!pass.frozen) {
      const obstacle = this.target.read(this.scene, camera);
      this.hasView = obstacle === null;
      if (obstacle !== null) return obstacle;
    }
    try {
      this.mirror.beginFrame(camera);
      return pass.run(camera, nested);
    } catch (error) {
      // Such as a projection full of NaNs, while a canvas has no height.
      if (error instanceof SightlineError) return error.message;
      throw error;
    }
  }
}
