import { type Signal, signal } from "@preact/signals-core";
import { bindPressed, bindShown, onClick, part } from "./dom";

const tabs = ["history", "authors", "claims", "bans", "routes", "metrics"] as const;
export type Tab = (typeof tabs)[number];

/** Gives the open tab. Choosing it again closes it, and a small window starts with none open. */
export function showTabs(): Signal<Tab | undefined> {
  const open = signal<Tab | undefined>(innerWidth >= 900 ? "history" : undefined);
  for (const tab of tabs) {
    onClick(`${tab}-tab`, () => (open.value = open.value === tab ? undefined : tab));
    bindPressed(part(`${tab}-tab`), () => open.value === tab);
    bindShown(tab, () => open.value === tab);
  }
  return open;
}
