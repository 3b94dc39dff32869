import {
  Box3,
  InstancedMesh,
  Matrix4,
  MeshBasicMaterial,
  type Ray,
  Raycaster,
  Scene,
  Vector3,
} from "three";
import type { Instances as TileInstances, ScatterLayer } from "#v1/scatter";
import type { TileKey } from "#v1/types";
import { LayerMeshes } from "./layer_meshes";
import { placeInTile } from "./tile_geometry";

export interface Instance {
  /** The name of its layer. */
  layer: string;
  anchor: Vector3;
}

/** The instances of one layer in one tile. */
interface Batch {
  layer: string;
  mesh: InstancedMesh;
  bounds: Box3;
}

interface Planted {
  key: TileKey;
  instances: TileInstances;
  batches: Batch[];
}

const transformLength = 12;
/** Never drawn, since each pass overrides it. */
const material = new MeshBasicMaterial();

function matrixOf(transforms: number[], index: number): Matrix4 {
  const [x, y, z, anchor] = [0, 3, 6, 9].map((offset) =>
    new Vector3().fromArray(transforms, transformLength * index + offset),
  );
  return new Matrix4().makeBasis(x, y, z).setPosition(anchor);
}

function instanceOf({ layer, mesh }: Batch, index: number): Instance {
  const matrix = new Matrix4();
  mesh.getMatrixAt(index, matrix);
  return { layer, anchor: mesh.localToWorld(new Vector3().setFromMatrixPosition(matrix)) };
}

/** The instances on the displayed tiles, by tile name, with one draw call per tile and layer. */
export class Instances {
  readonly scene = new Scene();

  private meshes = new LayerMeshes([]);
  private readonly tiles = new Map<string, Planted>();

  /** A tile's instances may arrive before the layers, and are shown once the layers are known. */
  setLayers(layers: ScatterLayer[]): LayerMeshes {
    if (layers !== this.meshes.layers) {
      this.meshes.dispose();
      this.meshes = new LayerMeshes(layers);
      for (const [name, { key, instances }] of [...this.tiles]) {
        this.put(name, key, instances);
      }
    }
    return this.meshes;
  }

  /** If `instances` has only a hash, the tile's instances are unchanged and are kept. */
  put(name: string, key: TileKey, instances: TileInstances | undefined): void {
    if (instances?.layers.length === 0) {
      return;
    }
    this.remove(name);
    if (instances) {
      const batches = [...new Set(instances.layers)]
        .filter((layer) => layer < this.meshes.layers.length)
        .map((layer) => this.addBatch(key, instances, layer));
      this.tiles.set(name, { key, instances, batches });
    }
  }

  remove(name: string): void {
    for (const { mesh } of this.tiles.get(name)?.batches ?? []) {
      mesh.removeFromParent().dispose();
    }
    this.tiles.delete(name);
  }

  cull(isSeen: (bounds: Box3) => boolean): void {
    for (const { mesh, bounds } of this.batches()) {
      mesh.visible = isSeen(bounds);
    }
  }

  /** The first instance whose mesh the ray meets. */
  pick(ray: Ray, reachVoxels: number): Instance | undefined {
    const raycaster = new Raycaster(ray.origin, ray.direction, 0, reachVoxels);
    let first: Instance | undefined;
    for (const batch of this.batches()) {
      const { mesh, bounds } = batch;
      const isCrossed =
        bounds.distanceToPoint(ray.origin) < raycaster.far && ray.intersectsBox(bounds);
      const hit = mesh.visible && isCrossed ? raycaster.intersectObject(mesh).at(0) : undefined;
      if (hit?.instanceId !== undefined) {
        first = instanceOf(batch, hit.instanceId);
        raycaster.far = hit.distance;
      }
    }
    return first;
  }

  /** The instance whose anchor is nearest, if any is within reach. */
  nearest(point: Vector3, reachVoxels: number): Instance | undefined {
    const distanceTo = ({ anchor }: Instance): number => anchor.distanceTo(point);
    return this.batches()
      .filter(({ bounds }) => bounds.distanceToPoint(point) < reachVoxels)
      .flatMap((batch) =>
        Array.from({ length: batch.mesh.count }, (_, at) => instanceOf(batch, at)),
      )
      .filter((instance) => distanceTo(instance) < reachVoxels)
      .sort((first, second) => distanceTo(first) - distanceTo(second))
      .at(0);
  }

  private batches(): Batch[] {
    return [...this.tiles.values()].flatMap(({ batches }) => batches);
  }

  private addBatch(key: TileKey, { layers, transforms }: TileInstances, layer: number): Batch {
    const first = layers.indexOf(layer);
    const count = layers.lastIndexOf(layer) + 1 - first;
    const mesh = placeInTile(
      new InstancedMesh(this.meshes.geometries[layer], material, count),
      key,
    );
    for (let index = 0; index < count; index++) {
      mesh.setMatrixAt(index, matrixOf(transforms, first + index));
    }
    this.scene.add(mesh);
    return { layer: this.meshes.layers[layer].name, mesh, bounds: new Box3().setFromObject(mesh) };
  }
}
