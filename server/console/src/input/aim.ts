// Turns the pointer's ray into places: on the ground at first, and then on the plane of that press.
import { MathUtils, Plane, Ray, Vector3 } from "three";
import type { Terrain } from "../scene/terrain";
import { directionOf } from "../space";
import { snapped } from "./amount";
import type { Brush } from "./brush";

/** A press and the drag from it, or where a press would be. Never changed in place. */
export interface Gesture {
  /** The drag keeps to the plane through this point. */
  anchor: Vector3;
  /** The normal of that plane, pointing into the air. */
  normal: Vector3;
  start: Vector3;
  /** Absent until the pointer has moved. */
  end?: Vector3;
  /** How far the ground falls below the plane between `start` and `end`. */
  drop: number;
  /** For a harvest: the layer of the instance whose anchor is `start`. */
  layer?: string;
}

const reachVoxels = 600;
/** Near the horizon one pixel is a long way, so a drag is cut off here. */
const longestDragVoxels = 256;
/** A shorter drag counts as a click made with an unsteady hand. */
const shortestDragVoxels = 2;
const deepestDropVoxels = 32;
/** Ground counts as a wall if the z of its normal is less than this in magnitude. */
const steepestFloor = 0.5;
/** Grass is hard to hit, so the ground this near an instance counts as well. */
const nearInstanceVoxels = 3;

const up = new Vector3(0, 0, 1);

function meet(ray: Ray, anchor: Vector3, normal: Vector3): Vector3 | undefined {
  const plane = new Plane().setFromNormalAndCoplanarPoint(normal, anchor);
  return ray.intersectPlane(plane, new Vector3()) ?? undefined;
}

export class Aim {
  constructor(
    private readonly brush: Brush,
    private readonly terrain: Terrain,
  ) {}

  /**
   * Whether a drag follows the ground and not a plane. That is so only for tools that cannot pile
   * new rock on the rock that they have just added.
   */
  get followsGround(): boolean {
    const { brush } = this;
    const isSafe = brush.uses("paint", "smooth") || (brush.uses("erode") && brush.canDig.value);
    const isFree = brush.drag.value === "free" && brush.lockedHeight.value === undefined;
    return isSafe && isFree;
  }

  begin(ray: Ray): Gesture | undefined {
    if (this.brush.isPointed.value) {
      return this.point(ray);
    }
    const height = this.brush.lockedHeight.value;
    if (height !== undefined) {
      const point = meet(ray, new Vector3(0, 0, height), up);
      const isNear = point && point.distanceTo(ray.origin) < reachVoxels;
      return isNear ? this.gestureAt(this.snap(point).setZ(height), up) : undefined;
    }
    const hit = this.terrain.pick(ray, reachVoxels);
    return hit && this.gestureAt(this.snap(hit.point), this.planeOn(hit.normal));
  }

  /** A ray that misses leaves the gesture as it was. */
  extend(gesture: Gesture, ray: Ray): Gesture {
    const { anchor, normal, start } = gesture;
    const drag = this.brush.drag.value;
    if (this.brush.isPointed.value) {
      return this.point(ray) ?? gesture;
    }
    if (this.followsGround) {
      return { ...gesture, end: this.begin(ray)?.start ?? gesture.end };
    }
    const way = meet(ray, anchor, normal)?.sub(start).clampLength(0, longestDragVoxels);
    if (!way) {
      return gesture;
    }
    if (way.length() < shortestDragVoxels && !gesture.end) {
      return gesture;
    }
    const end = drag === "line" ? this.snapLine(way, normal).add(start) : this.snap(way.add(start));
    if (normal.x === 0 && normal.y === 0) {
      end.z = anchor.z;
    }
    const hasNoLength = drag !== "free" && end.equals(start);
    return drag === "move" || hasNoLength
      ? this.gestureAt(end, normal)
      : { ...gesture, end, drop: this.dropBetween(start, end) };
  }

  /** Heights snap to whole voxels whatever the grid, or a shape would float or sink. */
  snap({ x, y, z }: Vector3): Vector3 {
    // A prefab's samples are preserved only if it is copied and pasted at whole voxels.
    const step = Math.max(this.brush.gridStep.value, this.brush.uses("copy", "paste") ? 1 : 0);
    return new Vector3(snapped(x, step), snapped(y, step), snapped(z, Math.min(step, 1)));
  }

  /** Aims at the ground with no snapping or, for a harvest, at an instance. */
  private point(ray: Ray): Gesture | undefined {
    const hit = this.terrain.pick(ray, reachVoxels);
    if (!this.brush.uses("harvest")) {
      return hit && this.gestureAt(hit.point, hit.normal);
    }
    const { instances } = this.terrain;
    const instance =
      instances.pick(ray, hit?.point.distanceTo(ray.origin) ?? reachVoxels) ??
      (hit && instances.nearest(hit.point, nearInstanceVoxels));
    return instance && { ...this.gestureAt(instance.anchor, up), layer: instance.layer };
  }

  private gestureAt(point: Vector3, normal: Vector3): Gesture {
    return { anchor: point, normal, start: point, drop: 0 };
  }

  /** The normal of the plane that a drag stays on, given the ground's normal. */
  private planeOn(ground: Vector3): Vector3 {
    const { brush } = this;
    if (brush.uses("flatten") && brush.keepsSlope.value) {
      return ground;
    }
    if (Math.abs(ground.z) >= steepestFloor) {
      return new Vector3(0, 0, Math.sign(ground.z));
    }
    const isAlwaysLevel = brush.uses("flatten", "paste") || brush.form.value?.drag;
    const yaw = MathUtils.radToDeg(Math.atan2(ground.y, ground.x));
    return isAlwaysLevel ? up : directionOf({ yaw: snapped(yaw, brush.angleStep.value), pitch: 0 });
  }

  /** Snaps a line's length, and its angle within the plane. */
  private snapLine(way: Vector3, normal: Vector3): Vector3 {
    const across =
      Math.abs(normal.z) === 1 ? new Vector3(1, 0, 0) : up.clone().cross(normal).normalize();
    const along = normal.clone().cross(across);
    const step = MathUtils.degToRad(this.brush.angleStep.value);
    const angle = snapped(Math.atan2(way.dot(along), way.dot(across)), step);
    return across
      .multiplyScalar(Math.cos(angle))
      .addScaledVector(along, Math.sin(angle))
      .multiplyScalar(snapped(way.length(), this.brush.gridStep.value));
  }

  /** A wall, a ramp or a slab reaches down to the ground, unless its height is locked. */
  private dropBetween(start: Vector3, end: Vector3): number {
    const { brush } = this;
    if (!brush.uses("build") || !brush.form.value?.drag || brush.lockedHeight.value !== undefined) {
      return 0;
    }
    const places = [0.25, 0.5, 0.75, 1].map((share) => start.clone().lerp(end, share));
    if (brush.drag.value === "rectangle") {
      places.push(start.clone().setX(end.x), start.clone().setY(end.y));
    }
    const drops = places.map((place) => {
      const ray = new Ray(place.addScaledVector(up, deepestDropVoxels / 2), up.clone().negate());
      return start.z - (this.terrain.pick(ray, 1.5 * deepestDropVoxels)?.point.z ?? start.z);
    });
    return Math.ceil(Math.max(0, ...drops));
  }
}
