import { Vector2 } from "three";
import type { Place } from "../place";
import { directionOf } from "../space";

const voxelsPerPinchPixel = 0.4;
const voxelsPerSlidePixel = 0.2;

/** Flies the camera with two fingers: a pinch goes forward and back, and a slide drags the world. */
export class Fingers {
  private readonly places = new Map<number, Vector2>();

  constructor(private readonly place: Place) {}

  get count(): number {
    return this.places.size;
  }

  add({ pointerId, clientX, clientY }: PointerEvent): void {
    this.places.set(pointerId, new Vector2(clientX, clientY));
  }

  remove({ pointerId }: PointerEvent): void {
    this.places.delete(pointerId);
  }

  move({ pointerId, clientX, clientY }: PointerEvent): void {
    const finger = this.places.get(pointerId);
    const other = [...this.places.values()].find((each) => each !== finger);
    const pose = this.place.pose.value;
    const to = new Vector2(clientX, clientY);
    if (finger && other && pose) {
      const spread = to.distanceTo(other) - finger.distanceTo(other);
      // The middle between the fingers moves half as far as one of them.
      const slide = to
        .clone()
        .sub(finger)
        .multiplyScalar(voxelsPerSlidePixel / 2);
      const position = directionOf(pose)
        .multiplyScalar(spread * voxelsPerPinchPixel)
        .addScaledVector(directionOf({ yaw: pose.yaw + 90, pitch: 0 }), slide.x)
        .addScaledVector(directionOf({ yaw: pose.yaw, pitch: pose.pitch + 90 }), slide.y)
        .add(pose.position);
      this.place.move({ ...pose, position });
    }
    finger?.copy(to);
  }
}
