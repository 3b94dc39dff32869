// The shapes that the toolbar offers, and how each lies between the ends of a drag.
import { MathUtils, Vector3 } from "three";
import { BrushShape } from "#v1/edits";
import { turnOf } from "../space";
import { Amount } from "./amount";

/** The fields of a brush that give its shape. */
export interface Solid {
  shape: BrushShape;
  a: Vector3;
  b?: Vector3;
  radius?: number;
  endRadius?: number;
  rotation?: Vector3;
}

/** Where a form goes. Lengths are in voxels. */
export interface Layout {
  start: Vector3;
  /** Absent for a click. */
  end?: Vector3;
  width: number;
  /** The heights of its bottom and its top over `start`. */
  bottom: number;
  top: number;
  /** Whether it goes down from the plane, as a trench does. */
  isSunk: boolean;
  /** Yaw, pitch and roll. */
  rotation: Vector3;
  /** The share of its radius that it loses toward its far end. */
  taper: number;
  cornerRadius: number;
}

export interface Form {
  name: string;
  /** What a drag always draws with this form. If absent, a drag draws freely or makes a line. */
  drag?: "line" | "rectangle";
  width: Amount;
  height?: Amount;
  options: ("turn" | "tilt" | "taper" | "corners")[];
  solids(layout: Layout): Solid[];
}

/** The rotation that takes +x along the line. */
function rotationAlong(start: Vector3, end: Vector3): Vector3 {
  const { x, y, z } = end.clone().sub(start);
  return new Vector3(Math.atan2(y, x), Math.atan2(-z, Math.hypot(x, y)), 0).multiplyScalar(
    MathUtils.RAD2DEG,
  );
}

function above({ start, rotation }: Layout, height: number): Vector3 {
  return new Vector3(0, 0, height).applyEuler(turnOf(rotation)).add(start);
}

/** A box around `start`. */
function block(layout: Layout, length: number, width: number): Solid {
  const { bottom, top, rotation, cornerRadius } = layout;
  const b = new Vector3(length, width, top - bottom).divideScalar(2);
  const a = above(layout, (bottom + top) / 2);
  return { shape: BrushShape.ROUNDED_BOX, a, b, radius: Math.min(cornerRadius, ...b), rotation };
}

/** Moves `start` to the middle of the line, and turns the layout along it. */
function centredOn(layout: Layout, end: Vector3): Layout {
  const { start } = layout;
  return { ...layout, start: start.clone().lerp(end, 0.5), rotation: rotationAlong(start, end) };
}

function ball({ start, end, width, taper }: Layout): Solid[] {
  const radius = width / 2;
  return end
    ? [{ shape: BrushShape.CAPSULE, a: start, b: end, radius, endRadius: radius * (1 - taper) }]
    : [{ shape: BrushShape.SPHERE, a: start, radius }];
}

/** A box. Along a line it overshoots each end by half its width, so two meet in a full corner. */
function beam(layout: Layout): Solid[] {
  const { start, end, width } = layout;
  return end
    ? [block(centredOn(layout, end), start.distanceTo(end) + width, width)]
    : [block(layout, width, width)];
}

/** A cylinder or cone, which stands upright for a click and lies along the line for a drag. */
function column(shape: BrushShape, layout: Layout): Solid[] {
  const { start, end, width, bottom, top, taper } = layout;
  const [a, b] = end ? [start, end] : [above(layout, bottom), above(layout, top)];
  const endRadius = shape === BrushShape.CONE ? undefined : (width / 2) * (1 - taper);
  return [{ shape, a, b, radius: width / 2, endRadius }];
}

/** A wedge that leaves the plane at `start`, upward or downward, and a block on its flat side. */
function ramp(layout: Layout): Solid[] {
  const { start, width, bottom, top, rotation, isSunk } = layout;
  const [rise, backing] = isSunk ? [bottom, { bottom: 0 }] : [top, { top: 0 }];
  const end =
    layout.end ?? new Vector3(2 * Math.abs(rise), 0, 0).applyEuler(turnOf(rotation)).add(start);
  const centred = centredOn(layout, end);
  const length = start.distanceTo(end);
  const wedge = {
    shape: BrushShape.WEDGE,
    a: above(centred, rise / 2),
    b: new Vector3(length, width, Math.abs(rise)).divideScalar(2),
    rotation: centred.rotation.clone().setZ(isSunk ? 180 : 0),
  };
  return [wedge, block({ ...centred, ...backing }, length, width)];
}

function rectangle(layout: Layout): Solid[] {
  const { start, end, width, rotation } = layout;
  if (!end) {
    return [block(layout, width, width)];
  }
  const { x, y } = end.clone().sub(start).applyEuler(turnOf(rotation.clone().negate()));
  const [length, breadth] = [x, y].map((side) => Math.max(Math.abs(side), 1));
  return [block({ ...layout, start: start.clone().lerp(end, 0.5) }, length, breadth)];
}

const size = (voxels: number): Amount => new Amount(voxels, 1, 64, 1);

export const forms = {
  sphere: { name: "Sphere", width: size(8), options: ["taper"], solids: ball },
  box: {
    name: "Box",
    width: size(8),
    height: size(8),
    options: ["turn", "tilt", "corners"],
    solids: beam,
  },
  cylinder: {
    name: "Cylinder",
    width: size(8),
    height: size(12),
    options: ["turn", "tilt", "taper"],
    solids: (layout) => column(BrushShape.CYLINDER, layout),
  },
  cone: {
    name: "Cone",
    width: size(12),
    height: size(12),
    options: ["turn", "tilt"],
    solids: (layout) => column(BrushShape.CONE, layout),
  },
  wall: {
    name: "Wall",
    drag: "line",
    width: size(3),
    height: size(10),
    options: ["corners"],
    solids: beam,
  },
  ramp: {
    name: "Ramp",
    drag: "line",
    // An odd width puts its sides between samples, where their sloping edges come out clean.
    width: new Amount(9, 1, 63, 2),
    height: size(10),
    options: ["turn"],
    solids: ramp,
  },
  slab: {
    name: "Slab",
    drag: "rectangle",
    width: size(16),
    height: size(2),
    options: ["turn", "corners"],
    solids: rectangle,
  },
  pad: {
    name: "Pad",
    drag: "rectangle",
    width: size(16),
    height: new Amount(40, 2, 128, 2),
    options: ["turn", "corners"],
    solids: rectangle,
  },
  selection: {
    name: "Selection",
    drag: "rectangle",
    width: size(16),
    height: size(16),
    options: [],
    solids: rectangle,
  },
} satisfies Record<string, Form>;
