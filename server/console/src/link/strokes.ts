// Sends edits in the order that they were made, one at a time, and undoes them a stroke at a time.
import { Code } from "@connectrpc/connect";
import { computed, signal } from "@preact/signals-core";
import type { BrushTransaction } from "#v1/edits";
import { codeOf } from "./failures";
import { setOf } from "./log";
import type { Outbox } from "./outbox";
import type { Session } from "./session";

/** All that is done between a press and its release. */
export interface Stroke {
  /** Once the server has refused a part, the rest of the stroke is dropped. */
  add(edit: BrushTransaction): void;
}

export class Strokes {
  /** Why undoing is unavailable, regardless of what has been done, or empty. */
  readonly obstacle = computed(() => {
    if (!this.session.allows("undo") && !this.session.allows("rollback")) {
      return "Undoing needs a token with the undo scope.";
    }
    return this.session.past.value === undefined ? "" : "Go back to live to undo.";
  });
  readonly isEmpty = computed(() => this.done.value.length === 0);

  /** The sequences of each stroke's entries, oldest stroke first. */
  private readonly done = signal<bigint[][]>([]);
  private queue = Promise.resolve();

  constructor(
    private readonly session: Session,
    private readonly outbox: Outbox,
    private readonly onFailure: (error: unknown) => void,
  ) {
    // Forget the strokes when the log or the author changes: the same sequences mean other edits in
    // another log, and one author may not undo another's strokes.
    for (const input of [session.logNumber, session.lastAuthor]) {
      input.subscribe(() => (this.done.value = []));
    }
  }

  /** Up to `partsPerEdit` parts that wait behind a slow answer are sent as one edit. */
  begin(partsPerEdit = 1): Stroke {
    const waiting: BrushTransaction[] = [];
    const sequences: bigint[] = [];
    let hasFailed = false;
    const send = async (): Promise<void> => {
      const parts = waiting.splice(0, partsPerEdit);
      if (hasFailed || parts.length === 0) {
        return;
      }
      const value = { ...parts[0], brushes: parts.flatMap(({ brushes }) => brushes) };
      try {
        sequences.push((await this.outbox.submit({ case: "transaction", value })).sequence);
      } catch (error) {
        hasFailed = true;
        throw error;
      }
      if (!this.done.value.includes(sequences)) {
        this.done.value = [...this.done.value, sequences];
      }
    };
    return {
      add: (edit) => {
        waiting.push(edit);
        this.enqueue(send);
      },
    };
  }

  /** Rolls back the last stroke, once all of it has been answered. */
  undo(): void {
    if (this.obstacle.value !== "") {
      this.onFailure(this.obstacle.value);
      return;
    }
    this.enqueue(async () => {
      const sequences = this.done.value.at(-1) ?? [];
      // With only the scope `undo`, the number of entries in one rollback is limited.
      const limit = this.session.allows("rollback")
        ? undefined
        : this.session.world.value?.limits["max-brushes"];
      while (sequences.length > 0) {
        const firsts = sequences.slice(-(limit ?? Infinity));
        await this.outbox
          .submit({ case: "rollback", value: { entries: setOf(firsts) } })
          .catch((error: unknown) => {
            // A stroke that can never be undone must not bar the way to those before it.
            if (![Code.PermissionDenied, Code.InvalidArgument].includes(codeOf(error))) {
              throw error;
            }
            this.onFailure(error);
          });
        sequences.length -= firsts.length;
      }
      this.done.value = this.done.value.filter((each) => each !== sequences);
    });
  }

  /** Resolves once all that has been added so far is answered. */
  idle(): Promise<void> {
    return this.queue;
  }

  private enqueue(task: () => Promise<void>): void {
    const logNumber = this.session.logNumber.value;
    const { stopped } = this.outbox;
    const isWanted = (): boolean => this.session.logNumber.value === logNumber && !stopped.aborted;
    this.queue = this.queue.then(() => (isWanted() ? task() : undefined)).catch(this.onFailure);
  }
}
