// What the rows of several panels have in common.
import { type Box3, Vector3 } from "three";
import { button, element, setObstacle } from "../ui/dom";
import { formatDistance, formatVoxel } from "../ui/format";
import { copyText } from "../ui/notices";
import type { Desk } from "./desk";

export function nameOf(author: string): HTMLElement {
  return element("bdi", "", author || "No author");
}

/** The whole name. A click lists the author's edits, and a button beside it copies the name. */
export function authorLink({ filter, tab }: Desk, author: string): HTMLElement {
  if (author === "") {
    return element("span", "author quiet", nameOf(author));
  }
  const list = (): void => {
    filter.chooseAuthor(author);
    tab.value = "history";
  };
  const link = Object.assign(button("", list, nameOf(author)), { title: "List their edits" });
  const copy = button("copy", () => void copyText(author));
  Object.assign(copy, { ariaLabel: "Copy the name", title: "Copy the name" });
  return element("span", "author", link, copy);
}

/** Where a box is and how far from the camera. A click flies there. */
export function placeLink({ place, eye }: Desk, box: Box3): HTMLElement {
  const centre = box.getCenter(new Vector3());
  const distance = formatDistance(centre.distanceTo(eye.value ?? centre));
  const visit = (): void => {
    place.jump(place.poseToSee(box));
  };
  const link = button("place name", visit, `${formatVoxel(centre)} · ${distance}`);
  return Object.assign(link, { title: "Fly there" });
}

/** `label` is for screen readers, and tells this row's button from the others. */
export function action(
  text: string,
  label: string,
  obstacle: string,
  act: () => void,
): HTMLElement {
  const made = button("action", act, text);
  made.ariaLabel = label;
  setObstacle(made, obstacle);
  return made;
}

/** The last line of a row: something at its left, and the actions at its right. */
export function actionLine(start: Node | string, ...actions: HTMLElement[]): HTMLElement {
  return element("div", "actions", element("span", "name quiet", start), ...actions);
}
