import { effect } from "@preact/signals-core";
import type { Feed } from "../link/feed";
import { element, part } from "../ui/dom";

/** A list's rows by their keys, in display order. */
export type Rows = Map<string, HTMLElement>;

export interface Listing {
  rows: Rows;
  /** The current contents of rows that have left `rows` but are still on display. */
  lingering?: Rows;
  /** The text that is shown if there are no rows. */
  otherwise: string;
}

/**
 * A list whose rows keep their places while it is held, which means that the pointer is on the list
 * or on the buttons under it, the keyboard focus is in it, or it is scrolled down. The rows'
 * contents are still updated.
 */
export class StillList<T> {
  private readonly list: HTMLElement;
  private readonly items = new Map<string, HTMLElement>();
  private listing: Listing = { rows: new Map(), otherwise: "" };
  private question?: number;
  private hasPointer = false;

  /** `listingOf` may read signals. `onShown` is called whenever `keys` may have changed. */
  constructor(
    id: string,
    feed: Feed<T>,
    listingOf: (value: T) => Listing,
    private readonly onShown?: (keys: string[]) => void,
  ) {
    this.list = part(id);
    const region = this.list.closest(".still") ?? this.list;
    region.addEventListener("pointerenter", () => (this.hasPointer = true));
    region.addEventListener("pointerleave", () => (this.hasPointer = false));
    for (const type of ["pointerleave", "focusout", "scrollend"]) {
      // Focus has moved on by the next task.
      region.addEventListener(type, () => setTimeout(this.show), { capture: type === "scrollend" });
    }
    effect(() => {
      this.list.ariaBusy = String(feed.isOutdated);
    });
    effect(() => {
      const answer = feed.answer.value;
      this.listing = answer
        ? listingOf(answer.value)
        : { rows: new Map(), otherwise: feed.problem.value || "Loading…" };
      if (answer?.question === this.question) {
        this.show();
      } else {
        this.question = answer?.question;
        this.show(false);
        this.list.scrollTop = 0;
      }
    });
  }

  /** The keys of the rows on display. */
  get keys(): string[] {
    return [...this.items.keys()];
  }

  private get isHeld(): boolean {
    const hasKeyboard = this.list.querySelector(":focus-visible") !== null;
    return this.items.size > 0 && (this.hasPointer || hasKeyboard || this.list.scrollTop > 0);
  }

  private readonly show = (isHeld = this.isHeld): void => {
    const { rows, lingering } = this.listing;
    if (isHeld) {
      for (const [key, item] of this.items) {
        item.style.height ||= `${item.getBoundingClientRect().height}px`;
        fill(item, rows.get(key) ?? lingering?.get(key) ?? element("p", "empty", "Gone"));
      }
    } else {
      this.arrange();
    }
    this.onShown?.(this.keys);
  };

  /** A row that stays where it was is not touched, and so keeps its focus and selection. */
  private arrange(): void {
    const { rows, otherwise } = this.listing;
    const before = new Map(this.items);
    this.items.clear();
    for (const [key, row] of rows) {
      const item = before.get(key) ?? element("li", "");
      item.style.height = "";
      fill(item, row);
      this.items.set(key, item);
    }
    const wanted = rows.size > 0 ? [...this.items.values()] : [element("li", "empty", otherwise)];
    for (const child of [...this.list.children]) {
      if (!wanted.some((item) => item === child)) {
        child.remove();
      }
    }
    for (const [index, item] of wanted.entries()) {
      if (this.list.children.item(index) !== item) {
        this.list.insertBefore(item, this.list.children.item(index));
      }
    }
  }
}

/** Replaces a row that differs, unless it is being pressed, which would lose the click. */
function fill(item: HTMLElement, row: HTMLElement): void {
  if (!item.firstChild?.isEqualNode(row) && !item.matches(":active")) {
    const buttonsOf = (): HTMLElement[] => [...item.querySelectorAll("button")];
    const focused = buttonsOf().findIndex((button) => button === document.activeElement);
    item.replaceChildren(row);
    if (focused >= 0) {
      buttonsOf().at(focused)?.focus({ preventScroll: true });
    }
  }
}
