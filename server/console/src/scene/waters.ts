import { BufferGeometry, Float32BufferAttribute, Mesh, Scene } from "three";
import type { Water } from "#v1/tiles";
import type { TileKey } from "#v1/types";
import { placeInTile } from "./tile_geometry";

function geometryOf({ positions, flows, indices }: Water): BufferGeometry {
  const still = new Float32Array((2 * positions.length) / 3);
  return new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute("flow", new Float32BufferAttribute(flows.length > 0 ? flows : still, 2))
    .setIndex(indices);
}

/** The surfaces of the seas, lakes and rivers in the displayed tiles, by tile name. */
export class Waters {
  readonly scene = new Scene();

  private readonly meshes = new Map<string, Mesh>();

  /** If `water` has only a hash, the tile's water is unchanged and is kept. */
  put(name: string, key: TileKey, water: Water | undefined): void {
    if (water?.indices.length === 0) {
      return;
    }
    this.remove(name);
    if (water) {
      const mesh = placeInTile(new Mesh(geometryOf(water)), key);
      this.meshes.set(name, mesh);
      this.scene.add(mesh);
    }
  }

  remove(name: string): void {
    this.meshes.get(name)?.removeFromParent().geometry.dispose();
    this.meshes.delete(name);
  }
}
