// A panel for what the server lists in order of name: claims and bans.
import { type ReadonlySignal, signal } from "@preact/signals-core";
import { Feed } from "../link/feed";
import type { Scope } from "../link/session";
import { find, onClick } from "../ui/dom";
import type { Desk } from "./desk";
import { StillList } from "./still_list";

const pageSize = 50;

interface SortedList<T> {
  /** The panel's tab, which is also the prefix of its elements' ids. */
  tab: "claims" | "bans";
  scope: Scope;
  /** Gives a page of the items whose names sort after `after`. */
  read: (after: string) => Promise<{ items: T[]; more: boolean }>;
  follows?: ReadonlySignal<unknown>[];
  nameOf: (item: T) => string;
  rowOf: (item: T) => HTMLElement;
}

/** A name that sorts just before all those that start with a text. */
export function justBefore(text: string): string {
  const points = Array.from(text, (letter) => letter.codePointAt(0) ?? 0);
  const last = points.pop();
  return last ? String.fromCodePoint(...points, last - 1, 0x10ffff) : "";
}

/** Gives a function that goes back to the first page. */
export function showSortedList<T>(desk: Desk, options: SortedList<T>): () => void {
  const { tab, scope, nameOf, rowOf, follows = [] } = options;
  const search = find(`${tab}-search`, HTMLInputElement);
  /** The last name of each page before the one shown. */
  const trail = signal<string[]>([]);

  const feed = new Feed(desk.session, {
    subject: `The list of ${tab}`,
    scope,
    async read() {
      const start = search.value.trim();
      const { items, more } = await options.read(trail.value.at(-1) ?? justBefore(start));
      const found = items.filter((item) => nameOf(item).startsWith(start));
      const hasNext = found.length > pageSize || (more && found.length === items.length);
      return { items: found.slice(0, pageSize), hasNext };
    },
    isWanted: () => desk.tab.value === tab,
    follows: [desk.session.head, ...follows],
    pauseMilliseconds: 1000,
    ages: true,
  });
  const list = new StillList(
    `${tab}-list`,
    feed,
    ({ items }) => ({
      rows: new Map(items.map((item) => [nameOf(item), rowOf(item)])),
      otherwise: `No ${tab}${search.value ? " start with that" : ""}.`,
    }),
    () => {
      find(`${tab}-previous`, HTMLButtonElement).disabled = trail.peek().length === 0;
      find(`${tab}-next`, HTMLButtonElement).disabled = !feed.answer.peek()?.value.hasNext;
    },
  );

  const turnTo = (names: string[]): void => {
    trail.value = names;
    feed.restart();
  };
  const restart = (): void => {
    turnTo([]);
  };
  onClick(`${tab}-next`, () => {
    turnTo([...trail.value, ...list.keys.slice(-1)]);
  });
  onClick(`${tab}-previous`, () => {
    turnTo(trail.value.slice(0, -1));
  });
  search.addEventListener("input", restart);
  return restart;
}
