// "Who dug this?" A click on the terrain narrows the history to the edits that shaped that spot.
import { computed, effect } from "@preact/signals-core";
import { Vector3 } from "three";
import { bindShown, bindText, find, onClick, setObstacle } from "../ui/dom";
import { formatPoint } from "../ui/format";
import { copyText } from "../ui/notices";
import { askToClaim } from "./claims";
import type { Desk } from "./desk";

const filterColor = 0xffc06b;

export function showSpot(desk: Desk): void {
  const { session, probe, tab, filter } = desk;
  const text = computed(() => {
    const centre = probe.spot.value?.getCenter(new Vector3());
    return centre ? formatPoint(centre) : "";
  });
  probe.spot.subscribe((spot) => {
    if (spot) {
      tab.value = "history";
    }
  });
  bindShown("spot", () => text.value !== "");
  bindText("spot-place", () => text.value);
  onClick("spot-copy", () => void copyText(text.value));
  onClick("spot-clear", () => (probe.spot.value = undefined));
  onClick("spot-protect", () => {
    askToClaim(desk);
  });
  effect(() => {
    setObstacle(find("spot-protect", HTMLButtonElement), session.obstacleToModerate("Protecting"));
  });

  const marks = desk.stage.addBoxMarks(0.6);
  effect(() => {
    const box = tab.value === "history" ? filter.box.value : undefined;
    marks.show(box ? [{ box, color: filterColor }] : []);
  });
}
