// Points and turns, in voxels and degrees with Z up.
import { Box3, Euler, MathUtils, Vector3 } from "three";
import type { Box, Vec3 } from "#v1/types";

/** In degrees. Yaw turns from +x toward +y, and pitch is positive upward. */
export interface Heading {
  yaw: number;
  pitch: number;
}

/** A point in the form that protobuf messages take. */
type Point = Record<"x" | "y" | "z", number>;

export const metresPerVoxel = 0.25;
/** The height of a standing person's eye above the floor. */
export const eyeVoxels = 6.5;

export function toVector(point: Vec3 | undefined): Vector3 {
  return new Vector3(point?.x, point?.y, point?.z);
}

export function toPoint({ x, y, z }: Vector3): Point {
  return { x, y, z };
}

export function toBox(box: Box | undefined): Box3 {
  return new Box3(toVector(box?.low), toVector(box?.high));
}

export function toBoxMessage({ min, max }: Box3): { low: Point; high: Point } {
  return { low: toPoint(min), high: toPoint(max) };
}

export function directionOf({ yaw, pitch }: Heading): Vector3 {
  const [around, up] = [yaw, pitch].map(MathUtils.degToRad);
  return new Vector3(
    Math.cos(around) * Math.cos(up),
    Math.sin(around) * Math.cos(up),
    Math.sin(up),
  );
}

/** A brush's yaw, pitch and roll, which are in degrees. */
export function turnOf({ x: yaw, y: pitch, z: roll }: Vector3): Euler {
  const [x, y, z] = [roll, pitch, yaw].map(MathUtils.degToRad);
  return new Euler(x, y, z, "ZYX");
}
