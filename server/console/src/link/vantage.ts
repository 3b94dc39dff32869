// Finds a place with a good view of a stratum, by sampling the field along rays.
import { Box3, Vector3 } from "three";
import type { Stratum } from "#v1/world";
import type { Pose } from "../place";
import { directionOf, toPoint, toVector } from "../space";
import { api } from "./api";

const candidateCount = 900;
const eyeCount = 20;
const yawCount = 12;
const stepCount = 22;
/** The pitches of the rays that score a view, in degrees from the view's own pitch. */
const rayPitches = [-11, 2, 14];
/** Rock this near a stratum's top or bottom only seals the stratum, and is not worth seeing. */
const sealVoxels = 12;

/** Where in a stratum to search, and how to look from there. */
interface Search {
  region: Box3;
  sightVoxels: number;
  pitch: number;
}

function searchIn({ openSky, archetype, topZ, bottomZ, waterZ, landmark }: Stratum): Search {
  const { x, y } = toVector(landmark);
  const around = (reach: number, lowestZ: number, highestZ: number): Box3 =>
    new Box3(
      new Vector3(x - reach, y - reach, lowestZ),
      new Vector3(x + reach, y + reach, highestZ),
    );
  if (openSky && waterZ !== undefined) {
    return { region: around(400, waterZ + 24, waterZ + 44), sightVoxels: 480, pitch: -5 };
  }
  const pitch = archetype === "vertical_shafts" ? -55 : -10;
  return { region: around(150, bottomZ, topZ), sightVoxels: 240, pitch };
}

/** The part of an area that lies in the stratum, which may be empty. */
export function partIn({ openSky, topZ, bottomZ }: Stratum, area: Box3): Box3 {
  const layer = area.clone();
  layer.min.z = bottomZ;
  layer.max.z = openSky ? Infinity : topZ;
  return layer.intersect(area);
}

/** Samples the density. A point outside the token's area is clamped to the area's edge. */
async function densitiesAt(points: Vector3[], area?: Box3): Promise<number[]> {
  const positions = points.map((point) => toPoint(area?.clampPoint(point, new Vector3()) ?? point));
  return (await api.queries.queryDensity({ positions })).densities;
}

function range(count: number): number[] {
  return [...Array(count).keys()];
}

function chunks<T>(values: T[], size: number): T[][] {
  return range(values.length / size).map((index) => values.slice(index * size, (index + 1) * size));
}

/** Places in the open, spread evenly through a region. */
async function roomyPlaces(region: Box3): Promise<Vector3[]> {
  const places = range(candidateCount).map((index) =>
    new Vector3((index * 0.8191725) % 1, (index * 0.6710436) % 1, (index * 0.5497005) % 1)
      .multiply(region.getSize(new Vector3()))
      .add(region.min)
      .round()
      .clamp(region.min, region.max),
  );
  const densities = await densitiesAt(places);
  const roomy = Math.max(0.9 * Math.max(...densities), 0.1);
  return places.filter((_, index) => densities[index] >= roomy).slice(0, eyeCount);
}

/** Steps are short near the eye, where a thin wall would hide the most. */
function raysOf({ position, yaw, pitch }: Pose, sightVoxels: number): Vector3[][] {
  return rayPitches.map((rayPitch) =>
    range(stepCount).map((step) =>
      directionOf({ yaw, pitch: pitch + rayPitch })
        .multiplyScalar(sightVoxels * ((step + 1) / stepCount) ** 2)
        .add(position),
    ),
  );
}

/** Scores a ray: a lake highest, distant rock above near rock, and empty space low. */
function interestOf(ray: Vector3[], densities: number[], stratum: Stratum): number {
  const step = densities.findIndex((density) => density < 0);
  const { topZ, bottomZ, waterZ = -Infinity } = stratum;
  if (step < 0 || ray[step].z > topZ - sealVoxels || ray[step].z < bottomZ + sealVoxels) {
    return 0.25;
  }
  const meetsWater = ray[0].z > waterZ && ray[Math.max(step - 1, 0)].z < waterZ;
  return meetsWater ? 1.1 : step / stepCount;
}

async function bestOutlook(stratum: Stratum, area?: Box3): Promise<Pose | undefined> {
  const search = searchIn(stratum);
  const landmark = area?.getCenter(new Vector3()) ?? toVector(stratum.landmark);
  const region = area ? partIn(stratum, area) : search.region;
  const poses = (await roomyPlaces(region)).flatMap((position) =>
    range(yawCount).map((turn) => ({
      position,
      yaw: (360 * turn) / yawCount,
      pitch: search.pitch,
    })),
  );
  const rays = poses.flatMap((pose) => raysOf(pose, search.sightVoxels));
  const densities = chunks(await densitiesAt(rays.flat(), area), stepCount);
  const ofRays = rays.map((ray, index) => interestOf(ray, densities[index], stratum));
  const ofPoses = chunks(ofRays, rayPitches.length).map((each) =>
    each.reduce((sum, one) => sum + one),
  );
  // The camera also sees to either side, so add the scores of the neighbouring yaws.
  const ofPictures = chunks(ofPoses, yawCount).flatMap((around) =>
    around.map(
      (ahead, turn) =>
        2 * ahead + around[(turn + 1) % yawCount] + around[(turn + yawCount - 1) % yawCount],
    ),
  );
  // The landmark is where passages and routes are, so a distant view faces it.
  const scores = poses.map((pose, index) => {
    const towardLandmark = landmark.clone().sub(pose.position).divideScalar(search.sightVoxels);
    return ofPictures[index] + (stratum.openSky ? 7 * towardLandmark.dot(directionOf(pose)) : 0);
  });
  return poses.at(scores.indexOf(Math.max(...scores)));
}

/**
 * A pose with a good view of the stratum, inside the area if there is one. If no better place is
 * found, or the server refuses the search, the pose is at the landmark or in the area's middle.
 */
export async function vantageIn(stratum: Stratum, area?: Box3): Promise<Pose> {
  const position =
    area?.getCenter(new Vector3()) ?? toVector(stratum.landmark).add(new Vector3(0, 0, 5));
  const best = await bestOutlook(stratum, area).catch(() => undefined);
  return best ?? { position, yaw: 0, pitch: -10 };
}
