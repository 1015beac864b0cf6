import { attach, type Culling } from 'sightline/three';
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { disposeModel } from './files.js';
import { Walk } from './walk.js';

/** The scene, its camera and the ways to move that. */
export class Viewer {
  private readonly walk: Walk;
  private readonly orbit: OrbitControls;
  private readonly bounds = new THREE.Sphere();
  private model: THREE.Object3D | null = null;
  private frozenView: THREE.CameraHelper | null = null;

  private constructor(
    readonly renderer: THREE.WebGLRenderer,
    private readonly scene: THREE.Scene,
    private readonly camera: THREE.PerspectiveCamera,
    readonly culling: Culling,
  ) {
    this.walk = new Walk(camera, renderer.domElement);
    this.orbit = new OrbitControls(camera, renderer.domElement);
  }

  static async create(canvas: HTMLCanvasElement): Promise<Viewer> {
    const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    const sun = new THREE.DirectionalLight(0xffffff, 1.6);
    sun.position.set(2, 3, 1);
    const scene = new THREE.Scene().add(sun, new THREE.HemisphereLight(0xffffff, 0x77736c, 1.5));
    scene.background = new THREE.Color(0x2b3440);
    const camera = new THREE.PerspectiveCamera(60);
    return new Viewer(renderer, scene, camera, await attach(renderer, scene, camera));
  }

  /** Without a place to stand, it is seen from outside. */
  show(model: THREE.Object3D, standAt?: THREE.Vector3): void {
    this.freeze(false);
    if (this.model) disposeModel(this.model);
    this.scene.add((this.model = model));
    const radius = new THREE.Box3().setFromObject(model).getBoundingSphere(this.bounds).radius || 1;
    Object.assign(this.camera, { near: radius / 400, far: radius * 20 });
    this.walk.speed = radius / 10;
    this.lookFromOutside();
    if (!standAt) return;
    this.camera.position.copy(standAt);
    this.camera.rotation.set(0, -0.35, 0);
  }

  setWalking(walking: boolean): void {
    if (!walking && this.walk.enabled) this.lookFromOutside();
    this.walk.enabled = walking;
    this.orbit.enabled = !walking;
  }

  /** Thawing puts the camera back where it was frozen. */
  freeze(frozen: boolean): void {
    const { camera, frozenView } = this;
    this.culling.frozen = frozen;
    if (frozen && !frozenView) {
      const marker = Object.assign(camera.clone(), { far: this.bounds.radius / 3 });
      marker.updateProjectionMatrix();
      this.scene.add((this.frozenView = new THREE.CameraHelper(marker)));
      this.lookFromOutside();
    } else if (!frozen && frozenView) {
      camera.position.copy(frozenView.camera.position);
      camera.quaternion.copy(frozenView.camera.quaternion);
      frozenView.removeFromParent().dispose();
      this.frozenView = null;
    }
  }

  render(seconds: number): void {
    const { renderer, camera } = this;
    const canvas = renderer.domElement;
    const width = Math.floor(canvas.clientWidth * devicePixelRatio);
    const height = Math.floor(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) renderer.setSize(width, height, false);
    camera.aspect = width / height;
    camera.updateProjectionMatrix();
    this.walk.update(seconds);
    renderer.render(this.scene, camera);
  }

  private lookFromOutside(): void {
    const { center, radius } = this.bounds;
    this.camera.position
      .set(1, 0.9, 1.3)
      .setLength(radius * 2)
      .add(center);
    this.orbit.target.copy(center);
    this.orbit.update();
  }
}
