import {
  DepthTexture,
  DoubleSide,
  LessEqualCompare,
  LinearFilter,
  Matrix4,
  MeshBasicMaterial,
  OrthographicCamera,
  RedFormat,
  Vector3,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import { directionOf } from "../space";
import type { Terrain } from "./terrain";

export const towardSun = directionOf({ yaw: 118, pitch: 23 });

const widestReachVoxels = 640;
const texelsPerVoxel = 2;
/** The shadow map moves in steps of this size, so that most frames can reuse it. */
const stepVoxels = 32;

/** The depth of the terrain and its instances as the sun sees it, around the camera. */
export class SunShadow {
  readonly depths = new DepthTexture(1, 1);
  /** From a position relative to the eye, to the map's clip space. */
  readonly fromEye = new Matrix4();

  private readonly target = new WebGLRenderTarget(1, 1, { format: RedFormat });
  private readonly camera = new OrthographicCamera();
  private readonly material = new MeshBasicMaterial({ colorWrite: false, side: DoubleSide });
  private drawn = "";

  constructor(private readonly renderer: WebGLRenderer) {
    this.depths.compareFunction = LessEqualCompare;
    this.depths.magFilter = LinearFilter;
    this.depths.minFilter = LinearFilter;
    this.target.depthTexture = this.depths;
    this.camera.up.set(0, 0, 1);
    this.forget();
  }

  /** Starts afresh, as is needed after the context was lost. */
  forget(): void {
    this.drawn = "";
    this.renderer.initRenderTarget(this.target);
  }

  update(terrain: Terrain, eye: Vector3, sightVoxels: number): void {
    const reach = Math.min(sightVoxels + stepVoxels, widestReachVoxels);
    const centre = eye.clone().divideScalar(stepVoxels).round().multiplyScalar(stepVoxels);
    const versions = [terrain.version.peek(), terrain.previewVersion.peek()];
    const wanted = [...versions, terrain.instances.scene.visible, reach, ...centre].join();
    if (wanted !== this.drawn) {
      this.drawn = wanted;
      this.draw(terrain, centre, reach);
    }
    this.fromEye
      .multiplyMatrices(this.camera.projectionMatrix, this.camera.matrixWorldInverse)
      .multiply(new Matrix4().makeTranslation(eye));
  }

  private draw(terrain: Terrain, centre: Vector3, reach: number): void {
    const { camera } = this;
    Object.assign(camera, { left: -reach, right: reach, bottom: -reach, top: reach });
    Object.assign(camera, { near: -2 * reach, far: 2 * reach });
    camera.position.copy(centre);
    camera.lookAt(new Vector3().subVectors(centre, towardSun));
    camera.updateProjectionMatrix();
    const size = 2 * reach * texelsPerVoxel;
    this.target.setSize(size, size);
    this.renderer.setRenderTarget(this.target);
    this.renderer.clear();
    for (const scene of [terrain.scene, terrain.instances.scene]) {
      scene.overrideMaterial = this.material;
      this.renderer.render(scene, camera);
    }
  }
}
