// Where the camera is. The address bar follows it, so a link leads to the same view.
import { computed, signal } from "@preact/signals-core";
import { type Box3, MathUtils, Vector3 } from "three";
import type { Stratum } from "#v1/world";
import type { Session } from "./link/session";
import { directionOf, type Heading } from "./space";
import { coalesced } from "./timing";

/** In voxels, with Z up. Never changed in place. */
export interface Pose extends Heading {
  position: Vector3;
}

/** How many levels of detail are offered, unless the world has more, and how many can exist. */
const offeredLodCount = 7;
const maxLodCount = 9;
const worldLimitVoxels = 3_990_000;

/** How far a view is sure to reach in every direction. */
export function reachVoxels(lodCount: number, radiusTiles: number): number {
  return radiusTiles * 32 * 2 ** (lodCount - 1);
}

/**
 * The stratum at a height. Rock under a stratum belongs to it, and the sky to the first stratum.
 */
export function stratumAt(strata: Stratum[], z: number): Stratum | undefined {
  return strata.findLast((stratum) => z < stratum.topZ) ?? strata.at(0);
}

export class Place {
  /** Absent until the world is known, unless the address gives one. */
  readonly pose = signal<Pose | undefined>();
  /** The levels of detail that the user chose, in place of the world's. */
  readonly chosenLodCount = signal<number | undefined>();

  /** A token with an area may not look further than the world's own setting. */
  readonly mostLodCount = computed(() => {
    const { area, lodCount = 1 } = this.session.world.value ?? {};
    return area ? lodCount : Math.max(offeredLodCount, lodCount);
  });
  readonly lodCount = computed(() =>
    Math.min(
      this.chosenLodCount.value ?? this.session.world.value?.lodCount ?? 1,
      this.mostLodCount.value,
    ),
  );

  /** Where the terrain is streamed for: the camera, or the nearest point of the token's area. */
  readonly viewpoint = computed(() => {
    const position = this.pose.value?.position;
    const area = this.session.world.value?.area;
    return position && area ? area.clampPoint(position, new Vector3()) : position;
  });
  readonly isOutsideArea = computed(() => {
    const position = this.pose.value?.position;
    return (
      position !== undefined && this.session.world.value?.area?.containsPoint(position) === false
    );
  });

  readonly stratum = computed(() =>
    stratumAt(this.session.world.value?.strata ?? [], this.pose.value?.position.z ?? 0),
  );

  constructor(private readonly session: Session) {
    this.readAddress(location.href);
    // Use the event's URL: the event comes late, and by then `writeAddress` may have replaced the
    // address with the camera's old position.
    addEventListener("hashchange", ({ newURL }) => {
      this.readAddress(newURL);
    });
    const write = coalesced(() => {
      this.writeAddress();
    }, 500);
    for (const input of [this.pose, this.chosenLodCount, session.past]) {
      input.subscribe(write);
    }
  }

  move({ position, yaw, pitch }: Pose): void {
    this.pose.value = {
      position: position.clone().clampScalar(-worldLimitVoxels, worldLimitVoxels),
      yaw: MathUtils.euclideanModulo(yaw, 360),
      pitch: MathUtils.clamp(pitch, -89, 89),
    };
  }

  /** Moves, and leaves the old view in the browser's history, so that Back returns to it. */
  jump(pose: Pose): void {
    const before = this.link();
    const hadPose = this.pose.value !== undefined;
    this.writeAddress();
    this.move(pose);
    if (hadPose && this.link() !== before) {
      history.pushState(null, "", this.link());
    }
  }

  /** A pose that looks slightly down on a point from a distance, facing along `way` if given. */
  poseToward(point: Vector3, distanceVoxels: number, way?: Vector3): Pose {
    const yaw = way ? MathUtils.radToDeg(Math.atan2(way.y, way.x)) : this.pose.value?.yaw;
    const heading = { yaw: yaw ?? 0, pitch: way ? -20 : -35 };
    return {
      position: directionOf(heading).multiplyScalar(-distanceVoxels).add(point),
      ...heading,
    };
  }

  /** A pose far enough away to see a whole box, but no further than the view reaches. */
  poseToSee(box: Box3): Pose {
    const reach = reachVoxels(this.lodCount.value, this.session.world.value?.radiusTiles ?? 2);
    const distance = Math.min(8 + 1.1 * box.getSize(new Vector3()).length(), 0.7 * reach);
    return this.poseToward(box.getCenter(new Vector3()), distance);
  }

  /** The address of this view. It holds no token. */
  link(): string {
    const pose = this.pose.value;
    if (!pose) {
      return location.href;
    }
    const short = (value: number): number => Number(value.toFixed(1));
    const camera = pose.position.toArray().map(short).join();
    const levels = this.chosenLodCount.value ? `&levels=${this.chosenLodCount.value}` : "";
    const past = this.session.past.value === undefined ? "" : `&at=${this.session.past.value}`;
    const hash = `#camera=${camera}&yaw=${short(pose.yaw)}&pitch=${short(pose.pitch)}${levels}${past}`;
    return new URL(hash, location.href).href;
  }

  private readAddress(address: string): void {
    const parameters = new URLSearchParams(new URL(address).hash.slice(1));
    const camera = parameters.get("camera")?.split(",").map(Number) ?? [];
    const [yaw, pitch, levels] = ["yaw", "pitch", "levels"].map((name) =>
      Number(parameters.get(name)),
    );
    const isLodCount = Number.isInteger(levels) && levels >= 1 && levels <= maxLodCount;
    this.chosenLodCount.value = isLodCount ? levels : undefined;
    const past = parameters.get("at") ?? "";
    this.session.showPast(/^\d{1,18}$/.test(past) ? BigInt(past) : undefined);
    if (camera.length === 3 && [...camera, yaw, pitch].every(Number.isFinite)) {
      this.move({ position: new Vector3().fromArray(camera), yaw, pitch });
    }
  }

  /** Leaves the address alone until the server has accepted a token, so that a link is not lost. */
  private writeAddress(): void {
    if (this.session.world.value) {
      history.replaceState(null, "", this.link());
    }
  }
}
