import { Box3 } from "three";
import { type Brush, BrushShape, type LogEntry } from "#v1/edits";
import { setOf } from "../link/log";
import type { Scope } from "../link/session";
import { toBox, toVector } from "../space";
import { element } from "../ui/dom";
import { formatTime } from "../ui/format";
import { banAction } from "./bans";
import { describeEntry } from "./describe_entry";
import type { Desk } from "./desk";
import { askToRestore, askToRollBack, askToUndoOwn } from "./rollback";
import { action, actionLine, authorLink, placeLink } from "./row_parts";

/** A brush's approximate bounds, which are good enough for flying the camera there. */
function boundsOf({ shape, a, b, radius }: Brush): Box3 {
  const box = new Box3(toVector(a), toVector(a));
  if (shape === BrushShape.ROUNDED_BOX || shape === BrushShape.WEDGE) {
    return box.expandByVector(toVector(b));
  }
  return box.expandByPoint(toVector(shape === BrushShape.SPHERE ? a : b)).expandByScalar(radius);
}

function placeOf({ content }: LogEntry): Box3 | undefined {
  if (content.case === "claim" && content.value.change.case === "add") {
    return toBox(content.value.change.value.box);
  }
  return content.case === "transaction" ? boundsOf(content.value.brushes[0]) : undefined;
}

function scopesToRollBack({ content }: LogEntry): Scope[] {
  return content.case === "revision" ? ["rollback", "revise"] : ["rollback"];
}

function undoAction(desk: Desk, entry: LogEntry): HTMLElement {
  const { session } = desk;
  const label = `Undo edit ${entry.sequence}`;
  const isOwn =
    entry.content.case === "transaction" && entry.author === session.world.value?.author;
  if (isOwn && session.allows("undo") && !session.allows("rollback")) {
    return action("Undo", label, "", () => void askToUndoOwn(desk, entry));
  }
  const filter = { sequences: setOf([entry.sequence]) };
  const obstacle = session.obstacleTo("Undoing this", ...scopesToRollBack(entry));
  return action("Undo", label, obstacle, () => void askToRollBack(desk, filter));
}

export function entryRow(desk: Desk, entry: LogEntry, isRolledBack: boolean): HTMLElement {
  const { session } = desk;
  const { sequence, author, content } = entry;
  const showBefore = (): void => {
    session.showPast(session.past.value === sequence - 1n ? undefined : sequence - 1n);
  };
  const before = action(
    "Before",
    `Show the world before edit ${sequence}`,
    session.obstacleTo("Seeing the past", "past"),
    showBefore,
  );
  before.ariaPressed = String(session.past.value === sequence - 1n);
  const actions = [before];
  if (isRolledBack) {
    const obstacle = session.obstacleTo("Restoring", ...scopesToRollBack(entry));
    const restore = (): void => void askToRestore(desk, entry);
    actions.push(action("Restore", `Restore edit ${sequence}`, obstacle, restore));
  } else if (["transaction", "rollback", "revision"].includes(content.case ?? "")) {
    actions.push(undoAction(desk, entry));
  }

  const place = placeOf(entry);
  const row = element(
    "div",
    "row",
    element(
      "div",
      "heading",
      authorLink(desk, author),
      element("span", "quiet", `#${sequence} · ${formatTime(entry.timeMicroseconds)}`),
    ),
    element("bdi", "detail", describeEntry(entry, session.world.value?.palette ?? [])),
    actionLine(place ? placeLink(desk, place) : "", ...actions, banAction(desk, author)),
  );
  row.classList.toggle("rolled-back", isRolledBack);
  row.classList.toggle("later", sequence > (session.past.value ?? sequence));
  return row;
}
