import { BrushOperation } from "#v1/edits";
import { type Form, forms } from "./forms";

export interface Tool {
  /** The `code` of the key that selects the tool. */
  key: string;
  /** Absent for a tool that makes no edit. */
  operation?: BrushOperation;
  /** The shapes that the tool offers, with its default first. */
  forms: Form[];
  /** The colour of the tool's ghost, as 0xRRGGBB. */
  color: number;
}

const { sphere, box, cylinder, cone, wall, ramp, slab, pad, selection } = forms;
const solids = [sphere, box, cylinder, cone, wall, ramp, slab];
const masks = [sphere, box, cylinder];

/** In the toolbar's order. */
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
  "harvest",
  "plant",
  "path",
] as const;
export type ToolName = (typeof toolNames)[number];

export const tools: Record<ToolName, Tool> = {
  fly: { key: "Digit1", forms: [], color: 0 },
  dig: { key: "Digit2", operation: BrushOperation.CARVE, forms: solids, color: 0xffad47 },
  build: { key: "Digit3", operation: BrushOperation.ADD_ROCK, forms: solids, color: 0x7dd3fc },
  paint: {
    key: "Digit4",
    operation: BrushOperation.PAINT,
    forms: [...masks, cone, slab],
    color: 0xf0abfc,
  },
  flatten: {
    key: "Digit5",
    operation: BrushOperation.FLATTEN,
    forms: [pad, ...masks],
    color: 0xfde68a,
  },
  smooth: { key: "Digit6", operation: BrushOperation.SMOOTH, forms: masks, color: 0xa7f3d0 },
  erode: { key: "Digit7", operation: BrushOperation.ERODE, forms: masks, color: 0xfdba74 },
  copy: { key: "Digit8", forms: [selection], color: 0xffffff },
  paste: { key: "Digit9", operation: BrushOperation.PASTE, forms: [], color: 0xc4b5fd },
  heal: { key: "Digit0", operation: BrushOperation.HEAL, forms: [...masks, slab], color: 0x86efac },
  harvest: { key: "KeyG", operation: BrushOperation.HARVEST, forms: [], color: 0xfde047 },
  plant: { key: "KeyT", operation: BrushOperation.PLANT, forms: [], color: 0xbef264 },
  path: { key: "KeyP", forms: [], color: 0x38bdf8 },
};
