import { computed, effect, type ReadonlySignal, type Signal, signal } from "@preact/signals-core";
import { Box3, Vector3 } from "three";
import { api } from "../link/api";
import { Failure } from "../link/failures";
import { type Filter, readEntries } from "../link/log";
import type { Session } from "../link/session";
import { toBoxMessage } from "../space";
import { find, part } from "../ui/dom";

const nearVoxels = 128;
/** The most authors that the server accepts in one filter. */
const mostAuthors = 256;

/** Within 32 m of a position, along each axis. */
export function boxNear(position: Vector3): Box3 {
  return new Box3().setFromCenterAndSize(position, new Vector3().setScalar(2 * nearVoxels));
}

/** The start of a period that ends now, by the server's clock. 0 minutes stand for any time. */
export function periodStart(session: Session, minutes: number): bigint | undefined {
  return minutes > 0 ? session.nowMicroseconds - BigInt(minutes * 60e6) : undefined;
}

/** The form over the history. Its period follows the clock, and Near follows the camera. */
export class HistoryFilter {
  /** Rises when the user changes the filter. */
  readonly version = signal(0);
  /** The box to filter by. A clicked spot takes precedence over the Near checkbox. */
  readonly box = computed(() => {
    const eye = this.isNear.value ? this.eye.value : undefined;
    return this.spot.value ?? (eye && boxNear(eye));
  });

  private readonly author = find("filter-author", HTMLInputElement);
  private readonly period = find("filter-time", HTMLSelectElement);
  private readonly near = find("filter-near", HTMLInputElement);
  private readonly isNear = signal(this.near.checked);
  /** The last text that was found to be a whole name. */
  private wholeName?: string;

  constructor(
    private readonly session: Session,
    private readonly eye: ReadonlySignal<Vector3 | undefined>,
    private readonly spot: Signal<Box3 | undefined>,
  ) {
    part("filters").addEventListener("input", ({ target }) => {
      if (target === this.near) {
        spot.value = undefined;
      }
      this.change();
    });
    spot.subscribe((box) => {
      // A click on a spot asks who dug there, so clear the other filters, which could hide the
      // answer.
      if (box) {
        this.near.checked = false;
        this.author.value = "";
        this.period.value = "0";
      }
      this.change();
    });
    session.viewer.subscribe(() => {
      this.chooseAuthor("");
    });
    effect(() => {
      find("filters", HTMLFieldSetElement).disabled = !session.allows("log");
    });
  }

  chooseAuthor(name: string): void {
    this.author.value = name;
    this.change();
  }

  /** The filter as of this moment. Throws if the author's field matches nobody, or too many. */
  async resolve(): Promise<Filter> {
    const authors = await this.findAuthors(this.author.value);
    const minutes = Number(this.period.value);
    const box = this.box.value && toBoxMessage(this.box.value);
    return { authors, sinceMicroseconds: periodStart(this.session, minutes), box };
  }

  private change(): void {
    this.isNear.value = this.near.checked;
    this.version.value = this.version.peek() + 1;
  }

  /**
   * An author's exact name matches only that author. Other text matches every name containing it.
   */
  private async findAuthors(text: string): Promise<string[]> {
    if (text.trim() === "") {
      return [];
    }
    for (const name of new Set([text, text.trim()])) {
      const { entries } = await readEntries(this.session, { filter: { authors: [name] } }, 1);
      if (entries.length > 0) {
        this.wholeName = text;
        return [name];
      }
    }
    if (text === this.wholeName && text === this.author.value) {
      this.wholeName = undefined;
      this.chooseAuthor("");
      throw new Failure("That name has been erased.");
    }
    const names: string[] = [];
    let afterAuthor: string | undefined;
    do {
      const page = await api.edits.listAuthors({ containing: text.trim(), afterAuthor });
      if (names.push(...page.authors) > mostAuthors) {
        throw new Failure(`More than ${mostAuthors} names hold that text. Type more of it.`);
      }
      afterAuthor = page.nextAfterAuthor;
    } while (afterAuthor !== undefined);
    if (names.length === 0) {
      throw new Failure("No name in the log holds that text.");
    }
    return names;
  }
}
