// The simple meshes of a world's scatter layers, with their colours as columns of the palette.
import { BufferGeometry, Float32BufferAttribute } from "three";
import type { ScatterLayer, ScatterShape } from "#v1/scatter";

export interface Finish {
  /** sRGB, as 0xRRGGBB. */
  color: number;
  shape: ScatterShape;
}

/** The palette's size, since a pixel stores its palette column in one byte. */
const mostFinishes = 256;
const alikeDistance = 8;

/**
 * The colour distance, in 8-bit sRGB steps. Finishes of different shapes may have different traits,
 * so they are always at least `alikeDistance` apart.
 */
function distanceBetween(first: Finish, second: Finish): number {
  const along = (shift: number): number =>
    ((first.color >> shift) & 255) - ((second.color >> shift) & 255);
  return Math.hypot(
    along(16),
    along(8),
    along(0),
    first.shape === second.shape ? 0 : alikeDistance,
  );
}

export class LayerMeshes {
  readonly finishes: Finish[] = [];
  /** A geometry for each layer, in centimetres from the anchor. */
  readonly geometries: BufferGeometry[];

  constructor(readonly layers: ScatterLayer[]) {
    this.geometries = layers.map(({ shape, meshPositions, meshColors }) => {
      const columns = meshColors.map((color) => this.columnOf({ color, shape }));
      const geometry = new BufferGeometry()
        .setAttribute("position", new Float32BufferAttribute(meshPositions, 3))
        .setAttribute("paletteColumn", new Float32BufferAttribute(columns, 1));
      geometry.computeVertexNormals();
      return geometry;
    });
  }

  dispose(): void {
    for (const geometry of this.geometries) {
      geometry.dispose();
    }
  }

  /** Colours that look alike share a column, and once the palette is full the nearest serves. */
  private columnOf(finish: Finish): number {
    const distances = this.finishes.map((each) => distanceBetween(each, finish));
    const least = Math.min(...distances);
    return least < alikeDistance || this.finishes.length === mostFinishes
      ? distances.indexOf(least)
      : this.finishes.push(finish) - 1;
  }
}
