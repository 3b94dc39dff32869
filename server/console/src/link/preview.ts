import { Code } from "@connectrpc/connect";
import { type ReadonlySignal, signal } from "@preact/signals-core";
import type { BrushTransaction } from "#v1/edits";
import { TileEncoding } from "#v1/tiles";
import type { Yield } from "#v1/types";
import type { Terrain } from "../scene/terrain";
import { coalesced } from "../timing";
import { api } from "./api";
import { codeOf, explain, isTransient } from "./failures";
import { authorOf } from "./outbox";
import type { Session } from "./session";

export type Outcome =
  { yields: Yield[]; collapseYields: Yield[]; refusal?: never } | { refusal: string };

const pauseMilliseconds = 60;

/** Asks the server what an edit would do, one call at a time, and shows it in the terrain. */
export class Preview {
  /** The current edit's outcome. Absent until the server has answered, or if it cannot answer. */
  readonly outcome = signal<Outcome | undefined>();

  constructor(
    private readonly session: Session,
    private readonly terrain: Terrain,
    private readonly edit: ReadonlySignal<BrushTransaction | undefined>,
  ) {
    const ask = coalesced(() => this.ask(), pauseMilliseconds);
    edit.subscribe(() => {
      this.outcome.value = undefined;
      terrain.preview([]);
      ask();
    });
    terrain.version.subscribe(ask);
  }

  private async ask(): Promise<void> {
    const value = this.edit.value;
    if (!value) {
      return;
    }
    const content = { case: "transaction", value } as const;
    const request = {
      edit: { author: authorOf(this.session), content },
      encoding: TileEncoding.PLAIN,
    };
    try {
      const { yields, collapseYields, tiles } = await api.edits.previewEdit(request);
      if (this.edit.value === value) {
        this.terrain.preview(tiles);
        this.outcome.value = { yields, collapseYields };
      }
    } catch (error) {
      if (this.edit.value === value) {
        const isPassing = isTransient(error) || codeOf(error) === Code.ResourceExhausted;
        this.terrain.preview([]);
        this.outcome.value = isPassing ? undefined : { refusal: explain(error) };
      }
    }
  }
}
