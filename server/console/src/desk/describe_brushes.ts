import { type Brush, BrushOperation, BrushShape } from "#v1/edits";

const shapeNames: Partial<Record<BrushShape, string>> = {
  [BrushShape.SPHERE]: "sphere",
  [BrushShape.CAPSULE]: "capsule",
  [BrushShape.ROUNDED_BOX]: "box",
  [BrushShape.CYLINDER]: "cylinder",
  [BrushShape.CONE]: "cone",
  [BrushShape.WEDGE]: "wedge",
};

/**
 * Such as `rough sphere` or `flattened a box`. A carve or a fill is named only by its shape, since
 * the entry's yields already say what it did.
 */
function describeBrush({ shape, operation, roughness, distance, layer }: Brush): string {
  const name = `${roughness > 0 ? "rough " : ""}${shapeNames[shape] ?? "shape"}`;
  const deeds: Partial<Record<BrushOperation, string>> = {
    [BrushOperation.FLATTEN]: `flattened a ${name}`,
    [BrushOperation.SMOOTH]: `smoothed a ${name}`,
    [BrushOperation.ERODE]: `${distance > 0 ? "eroded" : "built up"} a ${name}`,
    [BrushOperation.PASTE]: "pasted a prefab",
    [BrushOperation.HEAL]: `healed a ${name}`,
    [BrushOperation.COLLAPSE]: "collapse",
    [BrushOperation.HARVEST]: `harvested ${layer}`,
    [BrushOperation.PLANT]: `planted ${layer}`,
  };
  return deeds[operation] ?? name;
}

/** Names each kind of brush once, such as `Sphere, collapse` or `Harvested pine`. */
export function describeBrushes(brushes: Brush[]): string {
  const text = [...new Set(brushes.map(describeBrush))].join(", ");
  return text.charAt(0).toUpperCase() + text.slice(1);
}
