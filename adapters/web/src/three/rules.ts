// What can be assumed of an object or a material. Each rule follows from three.js's source.

import {
  AlwaysDepth,
  GreaterDepth,
  GreaterEqualDepth,
  LessDepth,
  LessEqualDepth,
  Material,
  NoBlending,
  NormalBlending,
  NotEqualDepth,
  Object3D,
  type Mesh,
} from 'three';

/**
 * - `solid`: it draws its geometry's triangles in place and opaque, so it is culled and occludes.
 * - `bounded`: it draws nothing beyond its geometry's bounds, so it is culled.
 * - `unknown`: it is left alone.
 */
export type Vouch = 'solid' | 'bounded' | 'unknown';

export interface Rule {
  readonly role: Vouch;
  /** A clause in English. */
  readonly why: string;
  /** It can show what is behind an opaque surface, so nothing is culled while it is in view. */
  readonly reveals: boolean;
}

const bounded = (why: string): Rule => ({ role: 'bounded', why, reveals: false });
const unknown = (why: string): Rule => ({ role: 'unknown', why, reveals: false });
const revealing = (why: string): Rule => ({ role: 'unknown', why, reveals: true });

export const rules = {
  solid: { role: 'solid', why: '', reveals: false } satisfies Rule,
  vouchedBounded: bounded('it was vouched for as bounded'),
  transparent: bounded('its material is transparent or transmissive'),
  masked: bounded('its material has an alpha test, an alpha hash or alpha to coverage'),
  noDepth: bounded('its material does not write depth'),
  wireframe: bounded('its material is a wireframe'),
  clipped: bounded('its material or a ClippingGroup clips it'),
  shadingNodes: bounded('its material has nodes, which may discard fragments'),
  customSort: bounded('its custom sort may leave instances out'),
  staleSphere: bounded('three.js drops it by a bounding sphere that does not hold it'),
  vouchedUnknown: unknown('it was vouched for as unknown'),
  notMesh: unknown('it is not a mesh'),
  deformed: unknown('a skin, a morph or a displacement map moves its vertices'),
  customShader: unknown('its material has a custom shader, or vertex or depth nodes'),
  stencil: unknown('its material uses the stencil buffer'),
  polygonOffset: unknown('its material has a polygon offset'),
  depthTest: unknown('its material has an unusual depth test'),
  callback: unknown('it or its material has a render callback'),
  notCulled: unknown('its frustumCulled is false'),
  bundled: unknown('it is in a BundleGroup'),
  repeated: unknown('the GPU places or counts its copies'),
  queried: unknown('its occlusionTest is on'),
  unreadable: unknown('its positions, indices or matrix cannot be read'),
  restless: unknown('its geometry keeps changing'),
  pushesDepth: revealing('a material writes depths behind those already drawn'),
  keepsColour: revealing('a material that is not transparent writes depth but keeps the colour'),
  marksByDepth: revealing('a material that is not transparent writes stencil by the depth test'),
  clearsDepth: revealing('a render callback clears the depth buffer'),
};

export const vouchedRules: Record<Vouch, Rule> = {
  solid: rules.solid,
  bounded: rules.vouchedBounded,
  unknown: rules.vouchedUnknown,
};

function strictness(rule: Rule): number {
  if (rule.reveals) return 3;
  return rule.role === 'unknown' ? 2 : rule.role === 'bounded' ? 1 : 0;
}

export function stricter(first: Rule, second: Rule): Rule {
  return first === second || strictness(first) >= strictness(second) ? first : second;
}

/** The fields that only some classes of material have. */
export type AnyMaterial = Material & {
  wireframe?: boolean;
  transmission?: number;
  displacementMap?: unknown;
  vertexNode?: unknown;
  positionNode?: unknown;
  geometryNode?: unknown;
  depthNode?: unknown;
};

/* eslint-disable @typescript-eslint/unbound-method -- These are compared, never called. */
const { onBeforeCompile: noEdit, onBeforeRender: noMaterialCallback } = Material.prototype;
const { onBeforeRender: noBefore, onAfterRender: noAfter } = Object3D.prototype;
/* eslint-enable @typescript-eslint/unbound-method */

export { noBefore };

const builtIn =
  /^(Mesh(Basic|Lambert|Phong|Standard|Physical|Toon|Matcap|Normal|SSS|Depth|Distance)|Shadow)(Node)?Material$/;

/** What changes only with the material's `version`. */
export function programRule(material: Material): Rule {
  // A subclass of a node material inherits its type, and can replace any stage.
  const subclass = 'isNodeMaterial' in material && !Object.hasOwn(material.constructor, 'type');
  if (subclass || !builtIn.test(material.type)) return rules.customShader;
  const fields = material as unknown as Record<string, unknown>;
  for (const name in fields) {
    if (name.endsWith('Node') && fields[name]) return rules.shadingNodes;
  }
  return rules.solid;
}

export function isCustomised(material: Material, program: Rule): boolean {
  return program !== rules.solid || material.onBeforeCompile !== noEdit;
}

/** Under WebGPU, unlike WebGL, depth is written even when the test is off. */
function revealingRule(material: AnyMaterial, webgpu: boolean): Rule | null {
  // Drawn between a hidden object and its occluder, it would pass where that object fails it.
  const marks = material.stencilWrite && material.stencilZPass !== material.stencilZFail;
  if (marks && material.depthTest && !material.transparent) return rules.marksByDepth;
  if (!material.depthWrite) return null;
  if (!material.depthTest) return webgpu ? rules.pushesDepth : null;
  const test = material.depthFunc;
  if (
    test === AlwaysDepth ||
    test === GreaterDepth ||
    test === GreaterEqualDepth ||
    test === NotEqualDepth
  ) {
    return rules.pushesDepth;
  }
  // Drawn between a hidden object and its occluder, it would keep the occluder off that object.
  const replaces =
    material.colorWrite &&
    (material.blending === NormalBlending || material.blending === NoBlending);
  return replaces || material.transparent ? null : rules.keepsColour;
}

export function materialRule(material: AnyMaterial, program: Rule, webgpu: boolean): Rule {
  const reveals = revealingRule(material, webgpu);
  if (reveals) return reveals;
  if (material.onBeforeRender !== noMaterialCallback) return callbackRule(material);
  if (program === rules.customShader || material.onBeforeCompile !== noEdit) {
    return rules.customShader;
  }
  if (material.vertexNode || material.positionNode || material.geometryNode || material.depthNode) {
    return rules.customShader;
  }
  if (material.displacementMap) return rules.deformed;
  if (material.stencilWrite) return rules.stencil;
  if (material.polygonOffset) return rules.polygonOffset;
  const test = material.depthFunc;
  if (!material.depthTest || (test !== LessEqualDepth && test !== LessDepth)) {
    return rules.depthTest;
  }
  if (material.wireframe) return rules.wireframe;
  if (material.transparent || (material.transmission ?? 0) > 0) return rules.transparent;
  if (material.alphaTest > 0 || material.alphaHash || material.alphaToCoverage) return rules.masked;
  if (!material.depthWrite) return rules.noDepth;
  if (material.clippingPlanes?.length) return rules.clipped;
  return program;
}

const clearing = new WeakMap<object, boolean>();

/** A callback cannot be watched before it runs, but the usual way to draw on top can be read. */
function clearsDepth(callback: object | undefined): boolean {
  if (callback === undefined) return false;
  let clears = clearing.get(callback);
  if (clears === undefined) {
    clears = /\.clearDepth\b/.test(Function.prototype.toString.call(callback));
    clearing.set(callback, clears);
  }
  return clears;
}

function callbackRule(owner: { onBeforeRender: object; onAfterRender?: object }): Rule {
  const clears = clearsDepth(owner.onBeforeRender) || clearsDepth(owner.onAfterRender);
  return clears ? rules.clearsDepth : rules.callback;
}

type AnyMesh = Mesh & {
  isInstancedMesh?: boolean;
  isSkinnedMesh?: boolean;
  occlusionTest?: boolean;
};

/** `ownBefore` is the `onBeforeRender` of the object's class in three.js. */
export function objectRule(object: AnyMesh, ownBefore: unknown): Rule {
  if (object.onBeforeRender !== ownBefore || object.onAfterRender !== noAfter) {
    return callbackRule(object);
  }
  if (!object.frustumCulled) return rules.notCulled;
  if (object.isSkinnedMesh) return rules.deformed;
  if (object.occlusionTest) return rules.queried;
  if (object.count !== 1 && !object.isInstancedMesh) return rules.repeated;
  return rules.solid;
}

const isRevealing = (material?: Material | null) =>
  !!material && revealingRule(material, true) !== null;

export function mayReveal(object: Mesh, ownBefore: unknown): boolean {
  const { material } = object;
  return (
    objectRule(object, ownBefore).reveals ||
    (Array.isArray(material) ? material.some(isRevealing) : isRevealing(material))
  );
}
