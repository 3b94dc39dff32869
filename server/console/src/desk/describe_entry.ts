import { type Brush, BrushOperation, BrushShape, type LogEntry } from "#v1/edits";
import type { Claim } from "#v1/moderation";
import type { Material } from "#v1/world";
import { isStamp } from "../link/clipboard";
import { sizeOf } from "../link/log";
import { toBox } from "../space";
import { formatBox, formatBytes, formatVolumes, materialName } from "../ui/format";

function withReason(text: string, reason: string): string {
  return reason === "" ? text : `${text}: ${reason}`;
}

const namedOwnerCount = 3;

const shapeNames: Partial<Record<BrushShape, string>> = {
  [BrushShape.SPHERE]: "sphere",
  [BrushShape.CAPSULE]: "capsule",
  [BrushShape.ROUNDED_BOX]: "box",
  [BrushShape.CYLINDER]: "cylinder",
  [BrushShape.CONE]: "cone",
  [BrushShape.WEDGE]: "wedge",
};

/** Such as `Rough sphere` or `Flattened a box`. The yields say enough of a carve or a fill. */
function describeBrush({ shape, operation, roughness, distance }: Brush): string {
  const name = `${roughness > 0 ? "rough " : ""}${shapeNames[shape] ?? "shape"}`;
  const deeds: Partial<Record<BrushOperation, string>> = {
    [BrushOperation.FLATTEN]: `Flattened a ${name}`,
    [BrushOperation.SMOOTH]: `Smoothed a ${name}`,
    [BrushOperation.ERODE]: `${distance > 0 ? "Eroded" : "Built up"} a ${name}`,
    [BrushOperation.PASTE]: "Pasted a prefab",
    [BrushOperation.HEAL]: `Healed a ${name}`,
  };
  return deeds[operation] ?? name.charAt(0).toUpperCase() + name.slice(1);
}

function describeClaim({ id, box, authors }: Claim): string {
  const others = authors.length - namedOwnerCount;
  const owners =
    authors.slice(0, namedOwnerCount).join(", ") + (others > 0 ? ` and ${others} more` : "");
  return `Set the claim ${id}, ${formatBox(toBox(box))}, for ${owners || "nobody"}`;
}

/** What an entry did, in a few words. */
export function describeEntry({ content, yields }: LogEntry, palette: Material[]): string {
  switch (content.case) {
    case "transaction": {
      const dug = formatVolumes(yields, "dug", palette);
      const added = formatVolumes(yields, "added", palette);
      const paints = content.value.brushes
        .filter(({ operation }) => operation === BrushOperation.PAINT)
        .map(({ material }) => materialName(palette.find(({ id }) => id === material)));
      const painted = [...new Set(paints)].join(", ");
      const deeds = [
        dug && `Dug ${dug}`,
        added && `Built ${added}`,
        painted && `Painted ${painted}`,
      ];
      const [first, ...others] = new Set(content.value.brushes.map(describeBrush));
      const brushes = [first, ...others.map((each) => each.toLowerCase())].join(", ");
      return `${brushes}. ${deeds.filter(Boolean).join(". ") || "Moved no rock"}`;
    }
    case "asset":
      return `Added ${isStamp(content.value) ? "a prefab" : "world data"} of ${formatBytes(content.value.length)}`;
    case "withheldAsset":
      return "Added world data";
    case "revision":
      return withReason("Revised the world", content.value.reason);
    case "rollback": {
      const { entries, reason } = content.value;
      const count = sizeOf(entries);
      const named =
        count === 1n ? `#${entries?.firsts[0] ?? 0n}` : `${count.toLocaleString("en")} entries`;
      return withReason(`Rolled back ${named}`, reason);
    }
    case "route": {
      const { change } = content.value;
      return change.case === "add"
        ? `Set the route ${change.value.id}`
        : `Removed the route ${change.value ?? ""}`;
    }
    case "claim": {
      const { change } = content.value;
      return change.case === "add"
        ? describeClaim(change.value)
        : `Removed the claim ${change.value ?? ""}`;
    }
    case "ban": {
      const { change } = content.value;
      return change.case === "add"
        ? withReason(`Banned ${change.value.author}`, change.value.reason)
        : `Lifted the ban on ${change.value ?? ""}`;
    }
    default:
      return "An entry of a kind that this console does not know";
  }
}
