import { create } from "@bufbuild/protobuf";
import { signal } from "@preact/signals-core";
import { Box3, Mesh, type Ray, Raycaster, Scene, Vector3 } from "three";
import { type Tile, type TileGroup, TileGroupSchema } from "#v1/tiles";
import type { TileKey } from "#v1/types";
import type { Stratum } from "#v1/world";
import { Instances } from "./instances";
import { placeInTile, TileGeometry } from "./tile_geometry";
import { Waters } from "./waters";

interface Surface {
  mesh: Mesh<TileGeometry>;
  bounds: Box3;
}

export interface Hit {
  point: Vector3;
  /** Of unit length, pointing into the air. */
  normal: Vector3;
}

/** Another stratum is seen only through a hole, so its tiles are drawn only this near. */
const otherStrataVoxels = 96;

function nameOf({ lod, x, y, z }: TileKey): string {
  return `${lod} ${x} ${y} ${z}`;
}

function surfaceOf(tile: Tile, key: TileKey, seamMask: number): Surface {
  const mesh = placeInTile(new Mesh(new TileGeometry(tile.payload)), key);
  mesh.geometry.showSeams(seamMask);
  return { mesh, bounds: new Box3().setFromObject(mesh) };
}

/** The displayed tiles. Their meshes have no look of their own: a pass overrides the material. */
export class Terrain {
  readonly scene = new Scene();
  readonly waters = new Waters();
  readonly instances = new Instances();
  /** Rises with every change to the server's tiles. */
  readonly version = signal(0);
  /** Rises when a preview is shown or taken away. */
  readonly previewVersion = signal(0);

  /**
   * Every tile held, including empty ones, since the server must be told of all on reconnecting.
   */
  private readonly hashes = new Map<string, { key: TileKey; hash: bigint; seamMask: number }>();
  private readonly surfaces = new Map<string, Surface>();
  /** The previewed surfaces that replace some tiles. A tile that would be empty has `undefined`. */
  private readonly previewed = new Map<string, Surface | undefined>();

  held(): { key: TileKey; hash: bigint }[] {
    return [...this.hashes.values()].map(({ key, hash }) => ({ key, hash }));
  }

  clear(): void {
    this.apply([create(TileGroupSchema, { removed: this.held().map(({ key }) => key) })]);
  }

  /** Shows the parts of one whole group. */
  apply(parts: TileGroup[]): void {
    const keys = parts.flatMap(({ removed, tiles, seams }) => [
      ...removed,
      ...[...tiles, ...seams].map(({ key }) => key),
    ]);
    if (keys.some((key) => key && this.previewed.has(nameOf(key)))) {
      this.preview([]);
    }
    for (const key of parts.flatMap((part) => part.removed)) {
      this.remove(nameOf(key));
      this.waters.remove(nameOf(key));
      this.instances.remove(nameOf(key));
    }
    for (const tile of parts.flatMap((part) => part.tiles)) {
      this.put(tile);
    }
    for (const { key, seamMask } of parts.flatMap((part) => part.seams)) {
      const held = key && this.hashes.get(nameOf(key));
      if (held) {
        held.seamMask = seamMask;
        this.surfaces.get(nameOf(key))?.mesh.geometry.showSeams(seamMask);
      }
    }
    this.version.value = this.version.peek() + 1;
  }

  /**
   * Draws these tiles in place of those with their keys, until the next call or a change to one of
   * them. If any is not on display it draws none, since the rest would leave cracks.
   */
  preview(tiles: Tile[]): void {
    if (tiles.length === 0 && this.previewed.size === 0) {
      return;
    }
    for (const [name, surface] of this.previewed) {
      surface?.mesh.removeFromParent().geometry.dispose();
      const original = this.surfaces.get(name);
      if (original) {
        this.scene.add(original.mesh);
      }
    }
    this.previewed.clear();
    const held = tiles.flatMap(({ key }) => (key && this.hashes.get(nameOf(key))) ?? []);
    for (const [index, { key, seamMask }] of (held.length === tiles.length ? held : []).entries()) {
      const surface = tiles[index].hash === 0n ? undefined : surfaceOf(tiles[index], key, seamMask);
      this.surfaces.get(nameOf(key))?.mesh.removeFromParent();
      this.previewed.set(nameOf(key), surface);
      if (surface) {
        this.scene.add(surface.mesh);
      }
    }
    this.previewVersion.value = this.previewVersion.peek() + 1;
  }

  /** Hides what fog or the rock between strata would hide anyway. */
  cull(eye: Vector3, stratum: Stratum, sightVoxels: number): void {
    const topZ = stratum.openSky || eye.z > stratum.topZ ? Infinity : stratum.topZ;
    const isSeen = (bounds: Box3): boolean => {
      const isInStratum = bounds.max.z > stratum.bottomZ && bounds.min.z < topZ;
      return bounds.distanceToPoint(eye) < (isInStratum ? sightVoxels : otherStrataVoxels);
    };
    for (const { mesh, bounds } of this.surfaces.values()) {
      mesh.visible = isSeen(bounds);
    }
    this.instances.cull(isSeen);
  }

  /** The first point of the server's surface along the ray. A preview is never hit. */
  pick(ray: Ray, reachVoxels: number): Hit | undefined {
    const raycaster = new Raycaster(ray.origin, ray.direction, 0, reachVoxels);
    const crossed = [...this.surfaces.values()]
      .filter(({ mesh, bounds }) => mesh.visible && ray.intersectsBox(bounds))
      .map(({ mesh, bounds }) => ({ mesh, distance: bounds.distanceToPoint(ray.origin) }))
      .sort((first, second) => first.distance - second.distance);
    let nearest: Hit | undefined;
    for (const { mesh, distance } of crossed) {
      const hit = distance < raycaster.far ? raycaster.intersectObject(mesh).at(0) : undefined;
      if (hit?.face) {
        const normal = new Vector3().fromBufferAttribute(
          mesh.geometry.attributes.direction,
          hit.face.a,
        );
        nearest = { point: hit.point, normal: normal.normalize() };
        raycaster.far = hit.distance;
      }
    }
    return nearest;
  }

  private put(tile: Tile): void {
    const { key, hash, displayHash, seamMask, water, instances } = tile;
    if (!key) {
      return;
    }
    const name = nameOf(key);
    this.remove(name);
    if (hash !== 0n) {
      const surface = surfaceOf(tile, key, seamMask);
      this.surfaces.set(name, surface);
      this.scene.add(surface.mesh);
    }
    this.waters.put(name, key, water);
    this.instances.put(name, key, instances);
    this.hashes.set(name, { key, hash: displayHash, seamMask });
  }

  private remove(name: string): void {
    this.surfaces.get(name)?.mesh.removeFromParent().geometry.dispose();
    this.surfaces.delete(name);
    this.hashes.delete(name);
  }
}
