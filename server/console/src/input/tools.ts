import { BrushOperation } from "#v1/edits";
import { type Form, forms } from "./forms";

export interface Tool {
  /** Absent for a tool that makes no edit. */
  operation?: BrushOperation;
  /** Its default comes first. */
  forms: Form[];
  /** Of its ghost, as 0xRRGGBB. */
  color: number;
}

const { sphere, box, cylinder, cone, wall, ramp, slab, pad, selection } = forms;
const solids = [sphere, box, cylinder, cone, wall, ramp, slab];
const masks = [sphere, box, cylinder];

/** In the order of their keys, from 1 to 9 and then 0. */
export const toolNames = [
  "fly",
  "dig",
  "build",
  "paint",
  "flatten",
  "smooth",
  "erode",
  "copy",
  "paste",
  "heal",
] as const;
export type ToolName = (typeof toolNames)[number];

export const tools: Record<ToolName, Tool> = {
  fly: { forms: [], color: 0 },
  dig: { operation: BrushOperation.CARVE, forms: solids, color: 0xffad47 },
  build: { operation: BrushOperation.ADD_ROCK, forms: solids, color: 0x7dd3fc },
  paint: { operation: BrushOperation.PAINT, forms: [...masks, cone, slab], color: 0xf0abfc },
  flatten: { operation: BrushOperation.FLATTEN, forms: [pad, ...masks], color: 0xfde68a },
  smooth: { operation: BrushOperation.SMOOTH, forms: masks, color: 0xa7f3d0 },
  erode: { operation: BrushOperation.ERODE, forms: masks, color: 0xfdba74 },
  copy: { forms: [selection], color: 0xffffff },
  paste: { operation: BrushOperation.PASTE, forms: [], color: 0xc4b5fd },
  heal: { operation: BrushOperation.HEAL, forms: [...masks, slab], color: 0x86efac },
};
