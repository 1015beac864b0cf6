import { FrontSide, type Material, type Side } from 'three';
import {
  isCustomised,
  materialRule,
  programRule,
  rules,
  type AnyMaterial,
  type Rule,
} from './rules.js';
import type { Store } from './store.js';

/** What was last read from a material. */
export class MaterialState {
  rule: Rule = rules.solid;
  side: Side = FrontSide;
  visible = true;
  transmissive = false;
  /** Its shaders may read an instance's index, or attributes that three.js does not know. */
  customised = false;
  /** Rises when any of the above changes. */
  revision = 0;
  users = 0;
  private readAt = -1;
  private version = -1;
  private program: Rule = rules.solid;
  private vouched: Rule | undefined;
  private vouchedAt = -1;

  constructor(
    readonly material: AnyMaterial,
    private readonly store: Store,
  ) {}

  /** Reads the material, once in a frame, and returns the revision. */
  read(): number {
    if (this.readAt !== this.store.frame) this.readNow();
    return this.revision;
  }

  private readNow(): void {
    const { material, store } = this;
    this.readAt = store.frame;
    if (this.vouchedAt !== store.vouchings) {
      this.vouchedAt = store.vouchings;
      this.vouched = store.vouched.get(material);
    }
    // three.js raises the version of a two-sided transparent material on every draw.
    if (this.version !== material.version && !this.isOnlyRedrawn()) {
      this.version = material.version;
      this.program = programRule(material);
    }
    const rule = this.vouched ?? materialRule(material, this.program, store.webgpu);
    const transmissive = (material.transmission ?? 0) > 0;
    const customised = isCustomised(material, this.program);
    if (
      rule === this.rule &&
      material.side === this.side &&
      material.visible === this.visible &&
      transmissive === this.transmissive &&
      customised === this.customised
    ) {
      return;
    }
    store.transmissive += Number(transmissive) - Number(this.transmissive);
    this.rule = rule;
    this.side = material.side;
    this.visible = material.visible;
    this.transmissive = transmissive;
    this.customised = customised;
    this.revision++;
  }

  private isOnlyRedrawn(): boolean {
    return this.version >= 0 && this.material.transparent && !this.store.nodeRenderer;
  }
}

/** The states of the materials in use. */
export class Materials {
  private readonly states = new Map<Material, MaterialState>();
  private anyUnused = false;

  constructor(private readonly store: Store) {}

  acquire(material: Material): MaterialState {
    let state = this.states.get(material);
    if (state === undefined) {
      state = new MaterialState(material, this.store);
      this.states.set(material, state);
    }
    state.users++;
    return state;
  }

  release(state: MaterialState): void {
    if (--state.users === 0) this.anyUnused = true;
  }

  sweep(): void {
    if (!this.anyUnused) return;
    this.anyUnused = false;
    for (const state of this.states.values()) {
      if (state.users > 0) continue;
      this.states.delete(state.material);
      if (state.transmissive) this.store.transmissive--;
    }
  }
}
