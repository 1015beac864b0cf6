// Each case starts with the red cube culled, and makes a change after which three.js shows red.

import * as THREE from 'three';
import { Discard, Fn, float, positionLocal, vec3, vec4 } from 'three/tsl';
import { BundleGroup, ClippingGroup, MeshBasicNodeMaterial } from 'three/webgpu';
import type { Kind, Screen, Setup } from './screen.js';
import { cube, grey, panel, red, type Stage } from './stage.js';

type Renderer = Screen['renderer'];
type Step = (stage: Stage, renderer: Renderer) => unknown;

export interface Case {
  /** Runs before attaching. */
  prepare?: Step;
  change: Step;
  /** Undoes what was done to the renderer, which other cases share. */
  restore?: Step;
  /** Vouching for this object as solid switches the rule off, and must then change pixels. */
  ruleOn?: 'wall' | 'target';
  /** Part of why nothing is culled afterwards. */
  standsAside?: string;
  /** The default is all. */
  kinds?: Kind[];
  setup?: Partial<Setup>;
}

const nodeKinds: Kind[] = ['fallback', 'webgpu'];
const toTheGap = new THREE.Matrix4().makeTranslation(0, 0, -10);
const behindTheWall = new THREE.Matrix4().makeTranslation(-6, 0, -10);
const behindTheOther = new THREE.Matrix4().makeTranslation(6, 1, -10);

function edit(material: THREE.Material, values: object): void {
  Object.assign(material, values).needsUpdate = true;
}

function wallWith(values: object, more: Partial<Case> = {}): Case {
  return {
    ruleOn: 'wall',
    change: ({ wall }) => {
      edit(wall.material, values);
    },
    ...more,
  };
}

function targetWith(values: object, more: Partial<Case> = {}): Case {
  const change: Step = ({ target }) => {
    edit(target.material, values);
    target.renderOrder = 1;
  };
  return { ruleOn: 'target', change, ...more };
}

function nodes(on: 'wall' | 'target', values: () => object): Case {
  const color = on === 'wall' ? grey : red;
  return {
    ruleOn: on,
    kinds: nodeKinds,
    change: (stage) =>
      (stage[on].material = Object.assign(new MeshBasicNodeMaterial({ color }), values())),
  };
}

/** Puts another object in the place of the wall or the cube. */
function replace(stage: Stage, which: 'wall' | 'target', object: THREE.Object3D): void {
  object.position.copy(stage[which].position);
  stage.scene.remove(stage[which]).add(object);
  Object.assign(stage, { [which]: object });
}

function instanced(stage: Stage, which: 'wall' | 'target', ...places: THREE.Matrix4[]) {
  const mesh = new THREE.InstancedMesh(stage[which].geometry, stage[which].material, places.length);
  places.forEach((place, index) => {
    mesh.setMatrixAt(index, place);
  });
  // three.js would keep the sphere of the first frame.
  mesh.boundingSphere = new THREE.Sphere(new THREE.Vector3(), 100);
  replace(stage, which, mesh);
  mesh.position.setScalar(0);
  return mesh;
}

function batched(stage: Stage, which: 'wall' | 'target', ...places: THREE.Matrix4[]) {
  const mesh = new THREE.BatchedMesh(8, 200, 200, stage[which].material);
  const shape = mesh.addGeometry(stage[which].geometry);
  mesh.addGeometry(stage[which].geometry.clone().translate(6, 0, 0));
  for (const place of places) mesh.setMatrixAt(mesh.addInstance(shape), place);
  mesh.boundingSphere = new THREE.Sphere(new THREE.Vector3(), 100);
  replace(stage, which, mesh);
  mesh.position.setScalar(0);
  return mesh;
}

const asInstanced = (mesh: unknown) => mesh as THREE.InstancedMesh;
const asBatched = (mesh: unknown) => mesh as THREE.BatchedMesh;
const wallPlace = new THREE.Matrix4().makeTranslation(-3, 0, -5);
const instancedWall: Step = (stage) => instanced(stage, 'wall', wallPlace);
const batchedWall: Step = (stage) => batched(stage, 'wall', wallPlace);
const batchedTarget: Step = (stage) => batched(stage, 'target', behindTheOther, behindTheWall);

function inGroup(stage: Stage, group: THREE.Object3D = new THREE.Group()) {
  stage.scene.add(group.add(stage.wall));
  return group;
}

const parentOf = ({ parent }: THREE.Object3D) => parent ?? new THREE.Group();

/** Drawn after the red cube and before its wall, or after both. */
function overlay({ scene, target, wall }: Stage, values: object, renderOrder: number) {
  const mesh = panel(-2, -3);
  edit(mesh.material, values);
  [target.renderOrder, wall.renderOrder, mesh.renderOrder] = [0, 2, renderOrder];
  scene.add(mesh);
  return mesh;
}

const afterTheCube: Partial<Case> = {
  prepare: ({ wall }) => (wall.renderOrder = 1),
  standsAside: 'keeps the colour',
};

const neverOccludes: Record<string, Case> = {
  transparency: wallWith({ transparent: true, opacity: 0.2 }),
  'alpha test': wallWith({ alphaTest: 0.5, opacity: 0.2 }),
  'alpha hash': wallWith({ alphaHash: true, opacity: 0.2 }),
  'alpha to coverage': wallWith(
    { alphaToCoverage: true, opacity: 0.3 },
    { setup: { antialias: true } },
  ),
  wireframe: wallWith({ wireframe: true }),
  'no depth writes': {
    ruleOn: 'wall',
    change: ({ wall }) => {
      wall.material.depthWrite = false;
      wall.renderOrder = -1;
    },
  },
  'no colour writes': wallWith({ colorWrite: false }, afterTheCube),
  'custom blending': wallWith({ blending: THREE.AdditiveBlending }, afterTheCube),
  'material clipping': wallWith(
    { clippingPlanes: [new THREE.Plane(new THREE.Vector3(0, 1, 0), 0)] },
    { kinds: ['webgl'] },
  ),
  transmission: {
    ruleOn: 'wall',
    kinds: ['webgl'],
    change: ({ wall }) =>
      (wall.material = new THREE.MeshPhysicalMaterial({ transmission: 1, roughness: 0 })),
  },
  'a clipping group': {
    kinds: nodeKinds,
    change: (stage) => {
      const clippingPlanes = [new THREE.Plane(new THREE.Vector3(0, 1, 0), 0)];
      inGroup(stage, Object.assign(new ClippingGroup(), { clippingPlanes }));
    },
  },
  'a node that discards': nodes('wall', () => ({
    colorNode: Fn(() => {
      Discard(positionLocal.y.greaterThan(0));
      return vec4(0, 0, 1, 1);
    })(),
  })),
  'a custom sort': {
    ruleOn: 'wall',
    prepare: batchedWall,
    change: ({ wall }) => asBatched(wall).setCustomSort((list) => void list.pop()),
  },
  'a stale bounding sphere': {
    change: ({ wall }) =>
      (wall.geometry.boundingSphere = new THREE.Sphere(new THREE.Vector3(0, 90, 0), 1)),
  },
  // WebGL takes the greatest index for a restart, and leaves out its triangle.
  'a restart index': {
    kinds: ['webgl'],
    change: ({ wall }) => {
      const positions = new Float32Array(65536 * 3);
      positions.set([-9, -9, 0, 2, -9, 0]);
      positions.set([2, 30, 0], 65535 * 3);
      wall.geometry = new THREE.BufferGeometry()
        .setAttribute('position', new THREE.BufferAttribute(positions, 3))
        .setIndex(new THREE.Uint16BufferAttribute([0, 1, 65535], 1));
    },
  },
  'a mirrored instance': {
    prepare: instancedWall,
    change: ({ wall }) => {
      asInstanced(wall).setMatrixAt(0, wallPlace.clone().scale(new THREE.Vector3(-1, 1, 1)));
      asInstanced(wall).instanceMatrix.needsUpdate = true;
    },
  },
};

const leftAlone: Record<string, Case> = {
  'a skin': {
    ruleOn: 'target',
    change: (stage) => {
      const { geometry, material } = stage.target;
      const perVertex = (x: number) => Array.from({ length: 24 }, () => [x, 0, 0, 0]).flat();
      geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(perVertex(0), 4));
      geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(perVertex(1), 4));
      const mesh = new THREE.SkinnedMesh(geometry.clone(), material);
      const bone = new THREE.Bone();
      mesh.add(bone).bind(new THREE.Skeleton([bone]));
      replace(stage, 'target', mesh);
      bone.position.x = 6;
    },
  },
  'a morph': {
    ruleOn: 'target',
    change: ({ target }) => {
      const geometry = target.geometry.clone();
      geometry.morphAttributes.position = [geometry.clone().translate(6, 0, 0).attributes.position];
      Object.assign(target, { geometry, morphTargetInfluences: [1] });
    },
  },
  displacement: {
    ruleOn: 'target',
    change: ({ target }) => {
      const displacementMap = new THREE.DataTexture(new Uint8Array([255, 255, 255, 255]));
      displacementMap.needsUpdate = true;
      target.material = new THREE.MeshLambertMaterial({
        emissive: red,
        displacementMap,
        displacementScale: 6,
      });
      target.geometry = new THREE.PlaneGeometry();
      target.geometry.attributes.normal.array.set([1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0]);
    },
  },
  'a shader material': {
    ruleOn: 'target',
    kinds: ['webgl'],
    change: ({ target }) =>
      (target.material = new THREE.ShaderMaterial({
        vertexShader: 'void main() { gl_Position = vec4(position.xy, 0., 1.); }',
      })),
  },
  onBeforeCompile: targetWith(
    {
      onBeforeCompile: (shader: { vertexShader: string }) => {
        const begin = '#include <begin_vertex>';
        shader.vertexShader = shader.vertexShader.replace(begin, `${begin}\ntransformed.x += 6.;`);
      },
    },
    { kinds: ['webgl'] },
  ),
  'a position node': nodes('target', () => ({ positionNode: positionLocal.add(vec3(6, 0, 0)) })),
  'a vertex node': nodes('target', () => ({ vertexNode: vec4(positionLocal.xy, 0.5, 1) })),
  'a depth node': nodes('target', () => ({ depthNode: float(0.1) })),
  stencil: wallWith({ stencilWrite: true, stencilFunc: THREE.NeverStencilFunc }),
  'polygon offset': targetWith({ polygonOffset: true, polygonOffsetUnits: -2e6 }),
  'no depth test': targetWith({ depthTest: false, depthWrite: false }),
  'an unusual depth test': targetWith({ depthFunc: THREE.GreaterDepth, depthWrite: false }),
  "an object's render callback": {
    ruleOn: 'target',
    change: ({ target }) => (target.onBeforeRender = () => void target.matrixWorld.copy(toTheGap)),
  },
  "a material's render callback": {
    ruleOn: 'target',
    kinds: ['webgl'],
    change: ({ target }) =>
      (target.material.onBeforeRender = () => void target.modelViewMatrix.copy(toTheGap)),
  },
  // The flag is how a program says that the bounds are wrong, here by rewriting a uniform's source.
  'frustumCulled = false': {
    ruleOn: 'wall',
    change: ({ wall, scene }) => {
      wall.frustumCulled = false;
      const mover = Object.assign(cube(0, 5), { frustumCulled: false, renderOrder: -1 });
      mover.onBeforeRender = () => void wall.matrixWorld.makeTranslation(0, 90, 0);
      scene.add(mover);
    },
  },
  points: {
    change: (stage) => {
      const material = new THREE.PointsMaterial({ color: red, size: 90, sizeAttenuation: false });
      replace(stage, 'target', new THREE.Points(stage.target.geometry, material));
    },
    kinds: ['webgl'],
  },
  lines: {
    change: (stage) => {
      const material = new THREE.LineBasicMaterial({ color: grey });
      replace(stage, 'wall', new THREE.Line(stage.wall.geometry, material));
    },
  },
  sprites: {
    change: (stage) => {
      const sprite = new THREE.Sprite(new THREE.SpriteMaterial({ color: red }));
      sprite.center.x = -5.5;
      replace(stage, 'target', sprite);
    },
  },
  // A bundle goes on drawing what it recorded.
  'a bundle': {
    kinds: ['webgpu'],
    prepare: (stage) => {
      stage.scene.add(Object.assign(new BundleGroup(), { name: 'bundle' }).add(cube(0, 5)));
    },
    change: ({ scene, wall }) => scene.getObjectByName('bundle')?.add(wall),
  },
  'an instanced geometry': {
    change: ({ wall }) => {
      const geometry = new THREE.InstancedBufferGeometry();
      wall.geometry = Object.assign(geometry.copy(wall.geometry as THREE.InstancedBufferGeometry), {
        instanceCount: 0,
      });
    },
  },
  'a matrix with a NaN': { change: ({ wall }) => (wall.position.x = NaN) },
};

const followed: Record<string, Case> = {
  'a moved wall': { change: ({ wall }) => (wall.position.y = 9) },
  'a moved cube': { change: ({ target }) => (target.position.x = 0) },
  'a cube that moves into view': {
    prepare: ({ target }) => (target.position.z = 10),
    change: ({ target }) => target.position.set(0, 0, -10),
  },
  'a moved parent': {
    prepare: (stage) => inGroup(stage),
    change: ({ wall }) => (parentOf(wall).position.y = 9),
  },
  'a hidden wall': { change: ({ wall }) => (wall.visible = false) },
  'a hidden parent': {
    prepare: (stage) => inGroup(stage),
    change: ({ wall }) => (parentOf(wall).visible = false),
  },
  'a hidden material': { change: ({ wall }) => (wall.material.visible = false) },
  'a cube that is shown': {
    prepare: ({ target }) => Object.assign(target, { visible: false }).position.setX(0),
    change: ({ target }) => (target.visible = true),
  },
  'a removed wall': { change: ({ wall }) => wall.removeFromParent() },
  'a removed parent': {
    prepare: (stage) => inGroup(stage),
    change: ({ wall }) => parentOf(wall).removeFromParent(),
  },
  'an edit of children': {
    change: ({ scene, wall }) => scene.children.splice(scene.children.indexOf(wall), 1),
  },
  'an added cube': { change: ({ wall }) => wall.add(new THREE.Group().add(cube(3, -5))) },
  'another geometry': { change: ({ target }) => (target.geometry = new THREE.BoxGeometry(12)) },
  'edited positions': { change: ({ wall }) => wall.geometry.scale(0.05, 0.05, 1) },
  'a fine wall whose arrays are freed': {
    kinds: ['webgl'],
    prepare: ({ wall }) => {
      wall.geometry = new THREE.PlaneGeometry(4, 4, 6, 6);
      const position = wall.geometry.attributes.position as THREE.BufferAttribute;
      position.onUpload(() => Object.assign(position, { array: null }));
    },
    change: ({ wall }) => (wall.position.y = 9),
  },
  'indices that reach other vertices': {
    prepare: ({ target }) => {
      const corners = [0, 6].flatMap((x) => [x, 0, 0, x + 1, 0, 0, x, 1, 0]);
      target.geometry = new THREE.BufferGeometry()
        .setAttribute('position', new THREE.Float32BufferAttribute(corners, 3))
        .setIndex([0, 1, 2, 0, 1, 2]);
    },
    change: ({ target }) => {
      const { index } = target.geometry;
      if (index) Object.assign(index, { needsUpdate: true }).array.set([3, 4, 5]);
    },
  },
  'edited indices': {
    change: ({ wall }) => {
      const { index } = wall.geometry;
      if (index) Object.assign(index, { needsUpdate: true }).array.fill(0, 3);
    },
  },
  'quantised positions': {
    prepare: ({ wall }) => {
      const corners = Int16Array.from(wall.geometry.attributes.position.array, (x) => x * 16383);
      wall.geometry.setAttribute('position', new THREE.BufferAttribute(corners, 3, true));
      wall.scale.setScalar(2);
    },
    change: ({ wall }) => wall.scale.setScalar(0.1),
    kinds: ['webgl', 'fallback'],
  },
  'interleaved positions': {
    prepare: ({ wall }) => {
      const corners = [
        [-2, 2],
        [2, 2],
        [-2, -2],
        [2, -2],
      ].flatMap(([x, y]) => [99, 99, x, y, 0]);
      const buffer = new THREE.InterleavedBuffer(new Float32Array(corners), 5);
      wall.geometry.setAttribute('position', new THREE.InterleavedBufferAttribute(buffer, 3, 2));
    },
    change: ({ wall }) => wall.geometry.scale(0.05, 0.05, 1),
  },
  'a draw range': {
    change: ({ wall }) => {
      wall.geometry.setDrawRange(3, 3);
    },
  },
  groups: {
    prepare: ({ wall }) => {
      wall.geometry.addGroup(0, 6, 1);
      Object.assign(wall, {
        material: [new THREE.MeshBasicMaterial({ visible: false }), wall.material],
      });
    },
    change: ({ wall }) => {
      wall.geometry.groups[0].count = 3;
      wall.geometry.addGroup(3, 3, 0);
    },
  },
  'the back side': wallWith({ side: THREE.BackSide }, { ruleOn: undefined }),
  'the front side': {
    prepare: ({ wall }) => (wall.rotateY(Math.PI).material.side = THREE.BackSide),
    change: ({ wall }) => {
      edit(wall.material, { side: THREE.FrontSide });
    },
  },
  'both sides': {
    prepare: ({ wall }) => (wall.rotateY(Math.PI).material.side = THREE.DoubleSide),
    change: ({ wall }) => {
      edit(wall.material, { side: THREE.FrontSide });
    },
  },
  'a mirrored wall': {
    prepare: ({ wall }) => (wall.scale.x = -1),
    change: ({ wall }) => (wall.scale.z = -1),
  },
  "an object's layers": {
    change: ({ wall }) => {
      wall.layers.set(1);
    },
  },
  "the camera's layers": {
    prepare: ({ wall, camera }) => {
      wall.layers.set(31);
      camera.layers.enable(31);
    },
    change: ({ camera }) => {
      camera.layers.disable(31);
    },
  },
  levels: {
    prepare: ({ scene, wall }) =>
      scene.add(new THREE.LOD().addLevel(wall).addLevel(new THREE.Group(), 0.05)),
    change: ({ camera }) => (camera.position.z = 0.1),
  },
  'global clipping': {
    kinds: ['webgl'],
    change: (_, renderer) =>
      Object.assign(renderer, {
        clippingPlanes: [
          new THREE.Plane(new THREE.Vector3(0, 0, -1), -4.9).translate(new THREE.Vector3(0, 0, -1)),
        ],
      }),
    prepare: ({ scene, control }) => {
      scene.add(panel(5, -8));
      control.position.z = -11;
    },
    restore: (_, renderer) => Object.assign(renderer, { clippingPlanes: [] }),
  },
  'reversed depth': {
    setup: { reversedDepthBuffer: true },
    prepare: (stage) => {
      stage.camera = new THREE.OrthographicCamera(-8, 8, 4, -4, 0.1, 100);
      [stage.target.position.x, stage.control.position.x] = [-3, 3];
    },
    change: ({ target }) => (target.position.z = -2),
  },
  // The slit lies between the centres of the canvas's pixels.
  "the target's size": {
    kinds: ['webgl'],
    prepare: slit,
    change: (_, renderer) => {
      renderer.setRenderTarget(new THREE.WebGLRenderTarget(1024, 512));
    },
    restore: (_, renderer) => {
      renderer.setRenderTarget(null);
    },
  },
  "the target's samples": {
    kinds: ['webgl'],
    prepare: slit,
    change: (_, renderer) => {
      renderer.setRenderTarget(new THREE.WebGLRenderTarget(128, 64, { samples: 4 }));
    },
    restore: (_, renderer) => {
      renderer.setRenderTarget(null);
    },
  },
  'another camera': {
    change: (stage) => (stage.camera = new THREE.PerspectiveCamera(60, 2, 6, 100)),
    standsAside: '',
  },
  'a moved instance': {
    prepare: (stage) => {
      const mesh = instanced(
        stage,
        'target',
        behindTheOther,
        behindTheWall,
        toTheGap.clone().setPosition(0, 2, -10),
      );
      edit(mesh.material, { color: new THREE.Color(0xffffff) });
      [0x00ff00, red, 0x0000ff].forEach((colour, index) => {
        mesh.setColorAt(index, new THREE.Color(colour));
      });
    },
    change: ({ target }) => {
      asInstanced(target).setMatrixAt(1, toTheGap);
      asInstanced(target).instanceMatrix.needsUpdate = true;
    },
  },
  "an instance's colour": {
    prepare: (stage) => {
      const mesh = instanced(stage, 'target', behindTheWall, toTheGap);
      edit(mesh.material, { color: new THREE.Color(0xffffff) });
      for (const index of [0, 1]) mesh.setColorAt(index, new THREE.Color(0x0000ff));
    },
    change: ({ target }) => {
      const { instanceColor } = asInstanced(target);
      if (instanceColor) instanceColor.setXYZ(1, 1, 0, 0).needsUpdate = true;
    },
  },
  'an instanced attribute': {
    prepare: (stage) => {
      const { geometry, material } = instanced(stage, 'target', behindTheWall, toTheGap);
      geometry.setAttribute('color', new THREE.InstancedBufferAttribute(new Float32Array(6), 3));
      material.vertexColors = true;
    },
    change: ({ target }) => (target.geometry.attributes.color.setX(1, 1).needsUpdate = true),
  },
  'more instances': {
    prepare: (stage) => (instanced(stage, 'target', behindTheWall, toTheGap).count = 1),
    change: ({ target }) => (target.count = 2),
  },
  'fewer instances': { prepare: instancedWall, change: ({ wall }) => (wall.count = 0) },
  'a moved member of a batch': {
    prepare: batchedTarget,
    change: ({ target }) => asBatched(target).setMatrixAt(1, toTheGap),
  },
  'an unsorted batch': {
    prepare: (stage) =>
      Object.assign(batched(stage, 'target', behindTheOther, behindTheWall), {
        sortObjects: false,
        perObjectFrustumCulled: false,
      }),
    change: ({ wall }) => (wall.visible = false),
  },
  'a new member of a batch': {
    prepare: batchedTarget,
    change: ({ target }) =>
      asBatched(target).setMatrixAt(asBatched(target).addInstance(0), toTheGap),
  },
  "a member's geometry": {
    prepare: batchedTarget,
    change: ({ target }) => asBatched(target).setGeometryIdAt(1, 1),
  },
  'a hidden member of a batch': {
    prepare: batchedWall,
    change: ({ wall }) => asBatched(wall).setVisibleAt(0, false),
  },
  'a deleted member of a batch': {
    prepare: batchedWall,
    change: ({ wall }) => asBatched(wall).deleteInstance(0),
  },
  'a replaced scene.onBeforeRender': {
    change: ({ scene, wall }) => {
      const earlier = scene.onBeforeRender.bind(scene);
      scene.onBeforeRender = (...values) => {
        earlier(...values);
        wall.visible = false;
      };
    },
  },
};

/** Makes the wall two, nearly a pixel apart, with the joint on a border between pixels. */
function slit({ scene, wall }: Stage): void {
  const pixel = (2 * 5 * Math.tan(Math.PI / 6)) / 64;
  const other = panel(0, -5);
  wall.position.x = -33.4 * pixel - 2;
  other.scale.x = 0.5;
  other.position.x = -32.6 * pixel + 1;
  scene.add(other);
}

const standsAside: Record<string, Case> = {
  'an override material': {
    standsAside: 'override',
    change: ({ scene, target }) => {
      scene.overrideMaterial = new THREE.MeshBasicMaterial({ wireframe: true, color: grey });
      target.material.allowOverride = false;
    },
  },
  // An XR camera is an ArrayCamera, whose own matrices are not what is drawn with.
  'several views': {
    standsAside: 'several views',
    kinds: ['webgl'],
    change: ({ camera }) => {
      const eye = Object.assign(new THREE.PerspectiveCamera(60, 2, 6, 100), {
        viewport: new THREE.Vector4(0, 0, 128, 64),
      });
      Object.assign(camera, { isArrayCamera: true, cameras: [eye] });
    },
  },
  'logarithmic depth': {
    standsAside: 'logarithmic',
    setup: { logarithmicDepthBuffer: true },
    change: ({ target }) => (target.position.x = 0),
  },
  'no depth buffer': {
    standsAside: 'no depth buffer',
    kinds: ['webgl'],
    change: ({ target }, renderer) => {
      target.renderOrder = 1;
      renderer.setRenderTarget(new THREE.WebGLRenderTarget(128, 64, { depthBuffer: false }));
    },
    restore: (_, renderer) => {
      renderer.setRenderTarget(null);
    },
  },
  'a mirrored camera': {
    standsAside: 'mirrored',
    kinds: ['webgl'],
    change: ({ camera }) => (camera.projectionMatrix.elements[0] *= -1),
  },
  'a mask between a cube and its wall': {
    standsAside: 'keeps the colour',
    change: (stage) => overlay(stage, { colorWrite: false }, 1),
  },
  'a hole punched in the depth': {
    standsAside: 'writes depths behind',
    prepare: (stage) => {
      const punch = Object.assign(overlay(stage, { depthFunc: THREE.AlwaysDepth }, 3), {
        name: 'punch',
        visible: false,
      });
      punch.position.set(-12, 0, -20);
      stage.target.renderOrder = 4;
    },
    change: ({ scene }) => Object.assign(scene.getObjectByName('punch') ?? {}, { visible: true }),
  },
  'a hole punched by what was hidden': {
    standsAside: 'writes depths behind',
    prepare: ({ scene, target }) => {
      const punch = Object.assign(panel(-12, -20), { name: 'punch', renderOrder: 3 });
      scene.add(punch);
      target.renderOrder = 4;
    },
    change: ({ scene }) => {
      const material = new THREE.MeshBasicMaterial({ color: grey, depthFunc: THREE.AlwaysDepth });
      Object.assign(scene.getObjectByName('punch') ?? {}, { material });
    },
  },
  // The cube keeps a mask from marking the stencil, and a red sheet is drawn wherever it is unmarked.
  'a stencil mask behind a cube': {
    standsAside: 'writes stencil',
    change: (stage) => {
      const stencil = { stencilWrite: true, stencilRef: 1 };
      const mask = overlay(stage, { ...stencil, stencilZPass: THREE.ReplaceStencilOp }, 1);
      mask.position.set(-7.2, 0, -12);
      const unmarked = { stencilFunc: THREE.NotEqualStencilFunc, color: new THREE.Color(red) };
      const sheet = overlay(stage, { ...stencil, ...unmarked }, 3);
      sheet.position.set(-2.4, 0, -4);
      sheet.scale.setScalar(0.2);
    },
  },
  'a callback that clears the depth': {
    standsAside: 'clears the depth',
    kinds: ['webgl'],
    change: (stage) => {
      overlay(stage, {}, 3).translateX(2).translateY(3).onBeforeRender = (renderer) => {
        renderer.clearDepth();
      };
      stage.target.renderOrder = 4;
    },
  },
};

export const cases = {
  'never occludes': neverOccludes,
  'is left alone': leftAlone,
  'is followed': followed,
  'stands aside': standsAside,
};
