// Reading the log.
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { ListEditsRequestSchema, LogEntry } from "#v1/edits";
import type { EditFilterSchema, SequenceSet } from "#v1/moderation";
import { api } from "./api";
import { retried } from "./failures";
import type { Session } from "./session";

export type Filter = Exclude<MessageInitShape<typeof EditFilterSchema>, { $typeName: string }>;
export type Sequences = Pick<SequenceSet, "firsts" | "counts">;
type Request = Exclude<MessageInitShape<typeof ListEditsRequestSchema>, { $typeName: string }>;

export interface Page {
  entries: LogEntry[];
  rolledBack: bigint[];
  /** Whether further entries match. */
  more: boolean;
}

/** The server may cut a page short, even to nothing, so this reads on until it has `count`. */
export async function readEntries(
  session: Session,
  request: Request,
  count: number,
): Promise<Page> {
  const page: Page = { entries: [], rolledBack: [], more: true };
  for (let { afterSequence } = request; page.more && page.entries.length < count;) {
    const pageSize = Math.min(count - page.entries.length, 1000);
    const part = await retried(() =>
      api.edits.listEdits({ ...request, afterSequence, pageSize, read: session.newest }),
    );
    page.entries.push(...part.entries);
    page.rolledBack.push(...part.rolledBack);
    afterSequence = part.nextAfterSequence;
    page.more = afterSequence !== undefined;
  }
  return page;
}

export function setOf(sequences: bigint[]): Sequences {
  return { firsts: sequences, counts: sequences.map(() => 1n) };
}

export function sizeOf(set: Sequences | undefined): bigint {
  return set?.counts.reduce((sum, count) => sum + count, 0n) ?? 0n;
}

export function without({ firsts, counts }: Sequences, sequence: bigint): Sequences {
  const ranges = firsts
    .flatMap((first, index) => {
      const end = first + counts[index];
      const below = [first, sequence - first];
      const above = [sequence + 1n, end - sequence - 1n];
      return first <= sequence && sequence < end ? [below, above] : [[first, counts[index]]];
    })
    .filter(([, count]) => count > 0n);
  return { firsts: ranges.map(([first]) => first), counts: ranges.map(([, count]) => count) };
}
