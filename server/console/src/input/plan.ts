// The edit that a gesture makes with the tool in hand. The ghost, the preview and the click all take
// it from here, so they agree.
import { create } from "@bufbuild/protobuf";
import { Vector3 } from "three";
import { BrushShape, type BrushTransaction, BrushTransactionSchema } from "#v1/edits";
import type { Asset } from "../link/clipboard";
import { toPoint } from "../space";
import type { Gesture } from "./aim";
import { snapped } from "./amount";
import type { Brush } from "./brush";
import type { Form, Layout, Solid } from "./forms";
import { tools } from "./tools";

/**
 * A shape that stands on the ground is sunk this far into it, and a shape that is cut into the
 * ground starts this far above it.
 */
const overlapVoxels = 2;
/** Small, so that a harvest does not take a neighbour of an instance that has just gone. */
const harvestRadiusVoxels = 0.5;
/** Distant ground is drawn coarsely, and may lie this far from the surface that is planted on. */
const plantRadiusVoxels = 4;

function rotationOf(brush: Brush): Vector3 {
  const yaw = brush.offers("turn") ? brush.yaw.value : 0;
  const tilt = brush.offers("tilt") ? [brush.pitch.value, brush.roll.value] : [0, 0];
  const angles = [yaw, ...tilt].map((angle) => snapped(angle, brush.angleStep.value));
  return new Vector3().fromArray(angles);
}

/** How a form lies against the plane: on it, under it or across it. */
function seatOf(
  brush: Brush,
  form: Form,
  { normal, drop }: Gesture,
): Pick<Layout, "bottom" | "top" | "isSunk"> {
  const height = (form.height ?? form.width).value;
  if (form.drag && (brush.uses("dig") || (brush.uses("build") && normal.z < 0))) {
    return { bottom: -height, top: overlapVoxels, isSunk: true };
  }
  return brush.uses("copy") || (brush.uses("build") && normal.z > 0)
    ? { bottom: -overlapVoxels - drop, top: height, isSunk: false }
    : { bottom: -height / 2, top: height / 2, isSunk: false };
}

function solidsOf(brush: Brush, gesture: Gesture, asset?: Asset): Solid[] {
  const form = brush.form.value;
  const rotation = rotationOf(brush);
  if (form) {
    const seat = seatOf(brush, form, gesture);
    const taper = brush.offers("taper") ? brush.taper.value : 0;
    const cornerRadius = brush.offers("corners") ? brush.cornerRadius.value : 0;
    const { start, end } = gesture;
    const width = form.width.value;
    return form.solids({ ...seat, start, end, width, rotation, taper, cornerRadius });
  }
  if (brush.uses("harvest", "plant")) {
    const radius = brush.uses("plant") ? plantRadiusVoxels : harvestRadiusVoxels;
    return [{ shape: BrushShape.SPHERE, a: gesture.start, radius, rotation }];
  }
  if (!asset) {
    return [];
  }
  // A prefab is sunk as far as a selection is, so it meets the ground as its source did.
  const a = new Vector3(0, 0, asset.anchorHeight - overlapVoxels).add(gesture.start);
  return [{ shape: BrushShape.ROUNDED_BOX, a, b: asset.halfExtents, rotation }];
}

/** The server ignores the fields that an operation does not use. */
export function planOf(brush: Brush, gesture: Gesture, asset?: Asset): BrushTransaction {
  const inPalette = (ids: number[]): number[] =>
    ids.filter((id) => brush.palette.value.some((material) => material.id === id));
  const action = {
    operation: tools[brush.tool.value].operation,
    material: brush.material.value?.id,
    roughness: brush.form.value && !brush.uses("copy") ? brush.roughness.value : 0,
    plane: { point: toPoint(gesture.anchor), normal: toPoint(gesture.normal) },
    direction: brush.direction.value,
    strength: brush.strength.value,
    falloff: brush.falloff.value,
    distance: brush.erodeDistance.value * (brush.erodesOutward.value ? -1 : 1),
    spare: inPalette(brush.spare.value),
    substitute: inPalette(brush.substitute.value),
    asset: asset?.hash,
    layer: brush.uses("plant") ? brush.layer.value : gesture.layer,
    scale: brush.scale.value,
  };
  const brushes = solidsOf(brush, gesture, asset).map(({ a, b, rotation, ...solid }) => ({
    ...action,
    ...solid,
    a: toPoint(a),
    b: b && toPoint(b),
    rotation: rotation && toPoint(rotation),
  }));
  const collapse = brush.canCollapse.value && brush.collapses.value;
  return create(BrushTransactionSchema, { brushes, power: brush.power.value, collapse });
}
