// Rolling back and restoring. Each dialog says and shows what would change, and does exactly that.
import type { LogEntry } from "#v1/edits";
import type { Yield } from "#v1/types";
import { api } from "../link/api";
import { Failure, retried } from "../link/failures";
import { type Filter, readEntries, type Sequences, setOf, sizeOf, without } from "../link/log";
import { toBox } from "../space";
import { element } from "../ui/dom";
import { formatCount, formatVolumes } from "../ui/format";
import { showFailure } from "../ui/notices";
import { describeSummary } from "./describe_summary";
import type { Desk } from "./desk";

const revertedColor = 0xff6b6b;
const restoredColor = 0x6ee7b7;
const summarizedEntries = 50_000;

interface Change {
  /** Selects the edits that would be rolled back or restored. */
  edits: { rollback: Sequences } | { filter: Filter; includeRolledBack: true };
  revertedCount: bigint;
  restoredCount: bigint;
  yields: Yield[];
  collapseYields: Yield[];
  /** Shown after what the change does. */
  notes: HTMLElement[];
  /** Applies the change, and gives the sequence of the log entry that records it. */
  apply: (reason: string) => Promise<bigint>;
}

async function submit({ outbox }: Desk, entries: Sequences, reason: string): Promise<bigint> {
  return (await outbox.submit({ case: "rollback", value: { entries, reason } })).sequence;
}

function titleOf({ revertedCount, restoredCount }: Change, noun: string): string {
  const [reverted, restored] = [revertedCount, restoredCount].map((each) =>
    formatCount(each, noun),
  );
  if (restoredCount === 0n) {
    return revertedCount > 0n
      ? `Roll back ${reverted}?`
      : "Roll back, with no change to the terrain?";
  }
  return revertedCount > 0n
    ? `Roll back ${reverted} and restore ${restored}?`
    : `Restore ${restored}?`;
}

function effectsOf({ session }: Desk, { yields, collapseYields }: Change): HTMLElement[] {
  const palette = session.world.value?.palette ?? [];
  const effect = (
    label: string,
    kind: "dug" | "added",
    sign: bigint,
    all = yields,
  ): HTMLElement[] => {
    const some = all.filter((each) => each[kind] * sign > 0n);
    const text = `${label} ${formatVolumes(some, kind, palette)}.`;
    return some.length > 0 ? [element("p", "", text)] : [];
  };
  return [
    ...effect("Puts back", "dug", -1n),
    ...effect("Puts back what collapsed:", "dug", -1n, collapseYields),
    ...effect("Takes away", "added", -1n),
    ...effect("Digs again", "dug", 1n),
    ...effect("Brings down again", "dug", 1n, collapseYields),
    ...effect("Builds again", "added", 1n),
  ];
}

/** Asks the user to confirm the change that `find` gives. A failure is shown as a notice. */
async function ask(desk: Desk, find: () => Promise<Change> | Change): Promise<void> {
  const { session, confirmation, changeMarks } = desk;
  const viewer = session.viewer.value;
  try {
    const change = await find();
    const request = { ...change.edits, limit: summarizedEntries, read: session.newest };
    const summary = await retried(() => api.edits.summarizeEdits(request));
    // A slow answer must not replace a dialog that the user is reading.
    if (session.viewer.value !== viewer || confirmation.isOpen) {
      return;
    }
    const restores = change.revertedCount === 0n && change.restoredCount > 0n;
    // A revision is the only entry other than an edit that can be rolled back or restored.
    const revises = summary.editCount === 0n && change.revertedCount + change.restoredCount > 0n;
    const facts = revises
      ? [element("p", "broken", "This changes the generated terrain, for everyone and everywhere.")]
      : describeSummary(summary);
    session.showPast(undefined);
    confirmation.ask({
      title: titleOf(change, revises ? "revision" : "edit"),
      body: [...facts, ...effectsOf(desk, change), ...change.notes],
      verb: restores ? "Restore" : "Roll back",
      asksReason: true,
      act: async (reason) =>
        `${restores ? "Restored" : "Rolled back"}, as #${await change.apply(reason)}.`,
      onClose: changeMarks.hide,
    });
    const boxes = summary.clusters.map(({ box }) => toBox(box));
    changeMarks.show(boxes, restores ? restoredColor : revertedColor, summary.brushes);
  } catch (error) {
    showFailure(error);
  }
}

/** A warning with a required checkbox, so that no click or key submits the form by accident. */
function everyoneWarning({ box, sinceMicroseconds }: Filter): HTMLElement {
  const limits = [box ? " in this place" : "", sinceMicroseconds ? " in this period" : ""].join("");
  const tick = Object.assign(element("input", ""), { type: "checkbox", required: true });
  const text = `This covers everyone's edits${limits || ", anywhere and at any time"}. I mean to.`;
  return element("label", "warning", tick, text);
}

export function askToRollBack(desk: Desk, chosen: Filter | Promise<Filter>): Promise<void> {
  return ask(desk, async () => {
    const filter = await chosen;
    const read = desk.session.newest;
    const preview = await retried(() => api.moderation.previewRollback({ filter, read }));
    const { entries, more } = preview;
    if (!entries || sizeOf(entries) === 0n) {
      throw new Failure("No active edit matches, so there is nothing to roll back.");
    }
    const rest = "More edits match than one rollback holds. Roll back again for the rest.";
    const coversEveryone = !filter.authors?.length && !filter.sequences?.firsts?.length;
    return {
      ...preview,
      edits: { rollback: entries },
      notes: [
        ...(more ? [element("p", "", rest)] : []),
        element("p", "", "Other edits stay as they are, and this can itself be undone."),
        ...(coversEveryone ? [everyoneWarning(filter)] : []),
      ],
      apply: (reason) => submit(desk, entries, reason),
    };
  });
}

/** Undoes the user's own edit, for a token with only `undo`, which cannot preview a rollback. */
export function askToUndoOwn(desk: Desk, entry: LogEntry): Promise<void> {
  const { sequence, yields, collapseYields } = entry;
  const revoked = (each: Yield): Yield => ({ ...each, dug: -each.dug, added: -each.added });
  return ask(desk, () => ({
    edits: { rollback: setOf([sequence]) },
    revertedCount: 1n,
    restoredCount: 0n,
    yields: yields.map(revoked),
    collapseYields: collapseYields.map(revoked),
    notes: [],
    apply: (reason) => submit(desk, setOf([sequence]), reason),
  }));
}

/**
 * Restores one entry. Only a whole rollback can be reversed, so the other entries that its
 * rollbacks name are first rolled back again, which changes no terrain. Reversing the original
 * rollbacks then brings back this entry alone.
 */
async function restore(desk: Desk, sequence: bigint, reason: string): Promise<bigint> {
  const { entries } = await readEntries(desk.session, { rollbacksOf: sequence }, Infinity);
  if (entries.length === 0) {
    throw new Failure("That edit has been restored already.");
  }
  for (const { content } of entries) {
    if (content.case === "rollback" && content.value.entries) {
      const others = without(content.value.entries, sequence);
      if (sizeOf(others) > 0n) {
        await submit(desk, others, content.value.reason);
      }
    }
  }
  return submit(desk, setOf(entries.map((each) => each.sequence)), reason);
}

/** Asks to restore an entry. A rollback that was reversed is restored by repeating it. */
export function askToRestore(desk: Desk, entry: LogEntry): Promise<void> {
  const { sequence, content, yields, collapseYields } = entry;
  if (content.case === "rollback") {
    return askToRollBack(desk, { sequences: content.value.entries });
  }
  return ask(desk, () => ({
    edits: { filter: { sequences: setOf([sequence]) }, includeRolledBack: true },
    revertedCount: 0n,
    restoredCount: 1n,
    yields,
    collapseYields,
    notes: [element("p", "", "The edits that were rolled back with it stay out.")],
    apply: (reason) => restore(desk, sequence, reason),
  }));
}
