// The log, newest first, a page at a time.
import { effect } from "@preact/signals-core";
import type { LogEntry } from "#v1/edits";
import { Feed } from "../link/feed";
import { type Page, readEntries, setOf } from "../link/log";
import { find, onClick, part, setObstacle } from "../ui/dom";
import { formatCount } from "../ui/format";
import { showFailure } from "../ui/notices";
import type { Desk } from "./desk";
import { entryRow } from "./history_row";
import { askToRollBack } from "./rollback";
import { type Listing, type Rows, StillList } from "./still_list";

const pageSize = 40;

interface Reading {
  page: Page;
  /** The entries that are on display but no longer on the page. */
  lingering?: Page;
  authorCount: number;
}

export class History {
  private readonly feed: Feed<Reading>;
  private readonly list: StillList<Reading>;
  /** The page holds the entries before this sequence, or the newest entries if it is 0. */
  private end = 0n;
  /** Whether the time slider, and not the user, chose the page. */
  private followsSlider = false;

  constructor(private readonly desk: Desk) {
    const { session, filter } = desk;
    this.feed = new Feed(session, {
      subject: "The list of edits",
      scope: "log",
      read: () => this.read(),
      isWanted: () => desk.tab.value === "history",
      follows: [session.head, filter.box],
      pauseMilliseconds: 400,
      ages: true,
    });
    const listingOf = (reading: Reading): Listing => this.listingOf(reading);
    this.list = new StillList("entries", this.feed, listingOf, (keys) => {
      this.showButtons(keys.map(BigInt));
    });
    filter.version.subscribe(() => {
      this.turnTo(0n);
    });
    session.past.subscribe((past) => {
      this.follow(past);
    });

    onClick("older", () => {
      this.turnTo(this.shown.at(-1) ?? 0n);
    });
    onClick("newer", () => void this.turnToNewer().catch(showFailure));
    onClick("newest", () => {
      this.turnTo(0n);
    });
    onClick("roll-back", () => void askToRollBack(desk, filter.resolve()));
    effect(() => {
      const obstacle = session.obstacleTo("Rolling back", "rollback", "log");
      setObstacle(find("roll-back", HTMLButtonElement), obstacle);
    });
    effect(() => {
      const count = this.feed.answer.value?.value.authorCount ?? 0;
      part("filter-note").textContent = count > 1 ? `${formatCount(count, "name")} match.` : "";
    });
  }

  private get shown(): bigint[] {
    return this.list.keys.map(BigInt);
  }

  private turnTo(end: bigint): void {
    this.end = end;
    this.followsSlider = false;
    this.feed.restart();
  }

  private async turnToNewer(): Promise<void> {
    const afterSequence = this.shown.at(0) ?? this.end - 1n;
    const request = { filter: await this.desk.filter.resolve(), afterSequence };
    const { entries, more } = await readEntries(this.desk.session, request, pageSize);
    this.turnTo(more ? entries[entries.length - 1].sequence + 1n : 0n);
  }

  /**
   * Turns to the page for the past state that is shown, with the entry after that state at the top.
   */
  private follow(past: bigint | undefined): void {
    const isFromRow = part("entries").matches(":hover, :focus-within");
    if (past === undefined) {
      if (this.followsSlider) {
        this.turnTo(0n);
      }
    } else if (!isFromRow) {
      this.turnTo(past + 2n);
      this.followsSlider = true;
    }
  }

  private async read(): Promise<Reading> {
    const { session } = this.desk;
    const filter = await this.desk.filter.resolve();
    const request = { filter, afterSequence: this.end, newestFirst: true };
    const page = await readEntries(session, request, pageSize);
    const gone = this.shown.filter((each) =>
      page.entries.every(({ sequence }) => sequence !== each),
    );
    const lingering =
      gone.length > 0
        ? await readEntries(session, { filter: { sequences: setOf(gone) } }, gone.length)
        : undefined;
    return { page, lingering, authorCount: filter.authors?.length ?? 0 };
  }

  private listingOf({ page, lingering }: Reading): Listing {
    const rowsOf = ({ entries, rolledBack }: Page): Rows => {
      const rowOf = (entry: LogEntry): HTMLElement =>
        entryRow(this.desk, entry, rolledBack.includes(entry.sequence));
      return new Map(entries.map((entry) => [String(entry.sequence), rowOf(entry)]));
    };
    const isUnedited = this.desk.session.head.peek() === 0n;
    return {
      rows: rowsOf(page),
      lingering: lingering && rowsOf(lingering),
      otherwise: isUnedited ? "No edits yet. Choose Dig, and click the ground." : "No edits match.",
    };
  }

  /** Enables the paging buttons. `shown` may lag behind the page while the StillList is held. */
  private showButtons(shown: bigint[]): void {
    const page = this.feed.answer.peek()?.value.page;
    const hasNewer = this.end !== 0n || page?.entries.at(0)?.sequence !== shown.at(0);
    find("older", HTMLButtonElement).disabled = !page?.more;
    find("newer", HTMLButtonElement).disabled = !page || !hasNewer;
    find("newest", HTMLButtonElement).disabled = !page || !hasNewer;
  }
}
