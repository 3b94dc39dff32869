import { signal } from "@preact/signals-core";
import { Box3, type Vector2, Vector3 } from "three";
import type { Place } from "../place";
import type { Stage } from "../scene/stage";
import { coalesced } from "../timing";

const pauseMilliseconds = 80;
/** Distant terrain is drawn coarsely, so a spot is wider by this share of its distance. */
const spotSpread = 0.015;
const leastSpotVoxels = 2;

/** Finds the terrain under the pointer. Points are on the canvas, whose sides run from -1 to 1. */
export class Probe {
  /** The point of the terrain under the pointer. Absent over the sky or a card. */
  readonly ground = signal<Vector3 | undefined>();
  /** A box around the place that was last clicked with no tool in hand. */
  readonly spot = signal<Box3 | undefined>();

  private point?: Vector2;
  private readonly update = coalesced(() => {
    this.ground.value = this.point && this.groundAt(this.point);
  }, pauseMilliseconds);

  constructor(
    private readonly place: Place,
    private readonly stage: Stage,
  ) {
    for (const input of [place.pose, stage.terrain.version]) {
      input.subscribe(this.update);
    }
  }

  /** Without a point, the pointer is off the canvas or turns the camera. */
  moveTo(point?: Vector2): void {
    this.point = point;
    this.update();
  }

  /** A click on the sky clears the spot. */
  click(point: Vector2): void {
    const ground = this.groundAt(point);
    const distance = ground?.distanceTo(this.place.pose.value?.position ?? ground) ?? 0;
    const size = new Vector3().setScalar(Math.max(spotSpread * distance, leastSpotVoxels));
    this.spot.value = ground && new Box3().setFromCenterAndSize(ground, size);
  }

  groundAt(point: Vector2): Vector3 | undefined {
    return this.stage.terrain.pick(this.stage.rayThrough(point), Infinity)?.point;
  }
}
