import { type Brush, BrushOperation } from "#v1/edits";

/** Whether the brush harvests or plants an instance at its point `a`, and so moves no rock. */
export function isScatterBrush({ operation }: Brush): boolean {
  return operation === BrushOperation.HARVEST || operation === BrushOperation.PLANT;
}
