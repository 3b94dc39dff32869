import {
  Box3,
  BufferGeometry,
  Float32BufferAttribute,
  MathUtils,
  Mesh,
  Ray,
  Scene,
  ShaderMaterial,
  Vector3,
} from "three";
import type { LoosePiece } from "#v1/tiles";
import { metresPerVoxel, toVector } from "../space";
import type { Terrain } from "./terrain";
import { voxelsPerCentimetre } from "./tile_geometry";

const gravity = 9.8 / metresPerVoxel;
const fadeFromSeconds = 1;
const goneAtSeconds = 2;
const longestDropVoxels = (gravity * goneAtSeconds ** 2) / 2;
const mostPieces = 64;

interface Falling {
  mesh: Mesh;
  startZ: number;
  /** How far it falls before it meets the ground. */
  dropVoxels: number;
  startMilliseconds: number;
  presence: number;
}

function geometryOf({ positions, normals, vertexMaterials, indices }: LoosePiece): BufferGeometry {
  return new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute("normal", new Float32BufferAttribute(normals, 3))
    .setAttribute("paletteColumn", new Float32BufferAttribute([...vertexMaterials], 1))
    .setIndex(indices);
}

/** Rock that edits have cut loose. It drops straight down to the ground, and fades. */
export class Pieces {
  readonly scene = new Scene();

  private falling: Falling[] = [];

  /** `terrain` must already have the holes that the pieces leave. */
  constructor(private readonly terrain: Terrain) {}

  get isEmpty(): boolean {
    return this.falling.length === 0;
  }

  add(pieces: LoosePiece[], nowMilliseconds: number): void {
    for (const piece of pieces.slice(0, mostPieces - this.falling.length)) {
      const centre = toVector(piece.centre);
      const mesh = new Mesh(geometryOf(piece));
      mesh.position.copy(centre);
      mesh.scale.setScalar(voxelsPerCentimetre);
      const down = new Ray(centre, new Vector3(0, 0, -1));
      const groundZ = this.terrain.pick(down, longestDropVoxels)?.point.z ?? -Infinity;
      const falling = {
        mesh,
        startZ: centre.z,
        dropVoxels: Math.max(new Box3().setFromObject(mesh).min.z - groundZ, 0),
        startMilliseconds: nowMilliseconds,
        presence: 1,
      };
      // All pieces share the pass's material, so set this piece's uniform just before it is drawn.
      mesh.onBeforeRender = (_renderer, _scene, _camera, _geometry, material) => {
        if (material instanceof ShaderMaterial) {
          material.uniforms.presence.value = falling.presence;
          material.uniformsNeedUpdate = true;
        }
      };
      this.falling.push(falling);
      this.scene.add(mesh);
    }
  }

  /** Moves each piece to its position at this time, and removes those that have faded. */
  advance(nowMilliseconds: number): void {
    for (const each of this.falling) {
      const seconds = (nowMilliseconds - each.startMilliseconds) / 1000;
      each.mesh.position.z = each.startZ - Math.min((gravity * seconds ** 2) / 2, each.dropVoxels);
      each.presence = 1 - MathUtils.smoothstep(seconds, fadeFromSeconds, goneAtSeconds);
      if (each.presence === 0) {
        each.mesh.removeFromParent().geometry.dispose();
      }
    }
    this.falling = this.falling.filter(({ presence }) => presence > 0);
  }
}
