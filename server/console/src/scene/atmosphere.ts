import { Vector3 } from "three";
import type { Stratum } from "#v1/world";
import type { Medium } from "../link/surroundings";

/** The light and air of a stratum. Colours are linear. */
export interface Atmosphere {
  /** What distant rock fades into. */
  haze: Vector3;
  /** The light that falls on floors, and on ceilings. */
  fromAbove: Vector3;
  fromBelow: Vector3;
  /** Beyond this there is only haze. */
  sightVoxels: number;
}

type Rgb = [number, number, number];

function air(haze: Rgb, fromAbove: Rgb, fromBelow: Rgb, sightVoxels: number): Atmosphere {
  return {
    haze: new Vector3(...haze),
    fromAbove: new Vector3(...fromAbove),
    fromBelow: new Vector3(...fromBelow),
    sightVoxels,
  };
}

const daylight = air([0.56, 0.66, 0.8], [0.24, 0.35, 0.56], [0.13, 0.13, 0.1], Infinity);
const cave = air([0.025, 0.065, 0.1], [0.13, 0.21, 0.32], [0.06, 0.08, 0.12], 280);

const insideRock = air([0.02, 0.016, 0.013], [0.3, 0.28, 0.26], [0.14, 0.13, 0.12], 280);

const byArchetype = new Map([
  ["surface_world", air([0.09, 0.13, 0.17], [0.55, 0.62, 0.68], [0.12, 0.14, 0.16], 900)],
  ["flat_plain", air([0.07, 0.15, 0.18], [0.2, 0.28, 0.34], [0.1, 0.13, 0.15], 520)],
  ["maze", air([0.03, 0.045, 0.08], [0.12, 0.2, 0.36], [0.05, 0.08, 0.16], 200)],
  ["crystal_chamber", air([0.04, 0.045, 0.14], [0.26, 0.34, 0.55], [0.26, 0.24, 0.5], 460)],
  ["vertical_shafts", air([0.03, 0.12, 0.15], [0.34, 0.48, 0.54], [0.05, 0.11, 0.14], 300)],
  ["floating_islands", air([0.13, 0.22, 0.4], [1.25, 1.05, 0.8], [0.16, 0.19, 0.34], 820)],
  ["underwater", air([0.012, 0.04, 0.055], [0.26, 0.42, 0.48], [0.08, 0.14, 0.19], 300)],
]);

export function atmosphereOf(stratum: Stratum, medium: Medium): Atmosphere {
  if (medium === "rock") {
    return insideRock;
  }
  return stratum.openSky ? daylight : (byArchetype.get(stratum.archetype) ?? cave);
}
