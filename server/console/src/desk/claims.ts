// Protecting a place, the claims in a list and in the world, and lifting one.
import { computed, effect } from "@preact/signals-core";
import { Box3, Vector2, Vector3 } from "three";
import type { Claim } from "#v1/moderation";
import { api } from "../link/api";
import { Failure } from "../link/failures";
import { Feed } from "../link/feed";
import { reachVoxels } from "../place";
import { toBox, toBoxMessage } from "../space";
import { element, find, onClick, setObstacle } from "../ui/dom";
import { formatBox } from "../ui/format";
import type { Desk } from "./desk";
import { labelled, nameCheck, textField } from "./fields";
import { boxNear } from "./history_filter";
import { action, actionLine, authorLink, placeLink } from "./row_parts";
import { justBefore, showSortedList } from "./sorted_list";

const ownedColor = 0x38a3ff;
const frozenColor = 0xa06bff;
const draftColor = 0xffc06b;
const firstSideVoxels = 32;

/** A field for `x, y, z`, which may be in brackets. `read` marks it invalid if it holds no point. */
function cornerField(corner: Vector3): {
  input: HTMLInputElement;
  read: () => Vector3 | undefined;
} {
  const input = textField(corner.toArray().join(", "));
  const read = (): Vector3 | undefined => {
    const numbers = input.value
      .split(/[\s,[\]]+/)
      .filter(Boolean)
      .map(Number);
    const isPoint = numbers.length === 3 && numbers.every(Number.isFinite);
    input.setCustomValidity(isPoint ? "" : "Give x, y and z, such as 12, -40, 8.5");
    return isPoint ? new Vector3().fromArray(numbers) : undefined;
  };
  return { input, read };
}

/** A new claim's initial box: around the spot that was clicked, or else the middle of the view. */
function firstBox({ probe, eye }: Desk): Box3 {
  const centre =
    probe.spot.value?.getCenter(new Vector3()) ?? probe.groundAt(new Vector2()) ?? eye.value;
  const size = new Vector3().setScalar(firstSideVoxels);
  return new Box3().setFromCenterAndSize(centre?.clone().round() ?? new Vector3(), size);
}

/** Opens the dialog that makes a new claim, or that changes `claim` if it is given. */
export function askToClaim(desk: Desk, claim?: Claim): void {
  const { outbox, confirmation, changeMarks } = desk;
  const box = claim ? toBox(claim.box) : firstBox(desk);
  const id = Object.assign(textField(claim?.id ?? ""), {
    maxLength: 160,
    readOnly: Boolean(claim),
  });
  const corners = [box.min, box.max].map(cornerField);
  const owners = Object.assign(element("textarea", ""), {
    value: claim?.authors.join("\n") ?? "",
    placeholder: "One name a line. With none, the place is frozen.",
    spellcheck: false,
  });
  const ownerNames = (): string[] =>
    owners.value
      .split("\n")
      .map((line) => (claim?.authors.includes(line) ? line : line.trim()))
      .filter(Boolean);
  const draw = (): void => {
    const [from, to] = corners.map(({ read }) => read());
    if (from && to) {
      changeMarks.show([box.setFromPoints([from, to])], draftColor);
    }
  };
  for (const { input } of corners) {
    input.addEventListener("input", draw);
  }
  confirmation.ask({
    title: claim ? "Change the claim" : "Protect a place",
    body: [
      labelled("Id", id),
      labelled("From", corners[0].input),
      labelled("To", corners[1].input),
      labelled("Owners", owners),
      nameCheck(owners, ownerNames),
      element("p", "", "Only its owners can edit there. The id stays in the log for good."),
    ],
    verb: claim ? "Change" : "Protect",
    async act() {
      const { claims } = await api.moderation.listClaims({ afterId: justBefore(id.value) });
      if (!claim && claims.at(0)?.id === id.value) {
        throw new Failure("Another claim has that id. Nothing was changed.");
      }
      const value = { id: id.value, box: toBoxMessage(box), authors: ownerNames() };
      const change = { case: "add", value } as const;
      return `Protected, as #${(await outbox.submit({ case: "claim", value: { change } })).sequence}.`;
    },
    onClose: changeMarks.hide,
  });
  draw();
}

function askToLift({ outbox, confirmation, changeMarks }: Desk, { id, box }: Claim): void {
  confirmation.ask({
    title: "Lift this claim?",
    body: [
      element("p", "", element("bdi", "", id), ` will no longer protect ${formatBox(toBox(box))}.`),
    ],
    verb: "Lift",
    async act() {
      const change = { case: "remove", value: id } as const;
      const { sequence } = await outbox.submit({ case: "claim", value: { change } });
      return `Lifted the claim, as #${sequence}.`;
    },
    onClose: changeMarks.hide,
  });
  changeMarks.show([toBox(box)], draftColor);
}

function claimRow(desk: Desk, claim: Claim): HTMLElement {
  const { id, authors } = claim;
  const box = toBox(claim.box);
  const obstacle = desk.session.obstacleToModerate("Changing a claim");
  const change = action("Change", `Change the claim ${id}`, obstacle, () => {
    askToClaim(desk, claim);
  });
  const lift = action("Lift", `Lift the claim ${id}`, obstacle, () => {
    askToLift(desk, claim);
  });
  const owners = authors.map((author) => authorLink(desk, author));
  return element(
    "div",
    "row",
    element("div", "heading", element("bdi", "title", id)),
    element("span", "detail", formatBox(box)),
    element("div", "detail owners", ...(owners.length > 0 ? owners : ["Frozen: it has no owner"])),
    actionLine(placeLink(desk, box), change, lift),
  );
}

/** Draws the claims within the view distance, up to one page of them. */
function drawClaims({ session, place, eye, stage }: Desk): void {
  const inView = computed(() => {
    const reach = reachVoxels(place.lodCount.value, session.world.value?.radiusTiles ?? 2);
    return eye.value && new Box3(eye.value.clone(), eye.value.clone()).expandByScalar(reach);
  });
  const feed = new Feed(session, {
    subject: "Drawing claims",
    scope: "view",
    read: () => api.moderation.listClaims({ box: inView.value && toBoxMessage(inView.value) }),
    isWanted: () => inView.value !== undefined && session.past.value === undefined,
    follows: [session.head, inView],
    pauseMilliseconds: 1000,
  });
  const marks = stage.addBoxMarks();
  effect(() => {
    marks.show(
      (feed.answer.value?.value.claims ?? []).map(({ box, authors }) => ({
        box: toBox(box),
        color: authors.length > 0 ? ownedColor : frozenColor,
      })),
    );
  });
}

export function showClaims(desk: Desk): void {
  const { session, eye } = desk;
  const near = find("claims-near", HTMLInputElement);
  const restart = showSortedList(desk, {
    tab: "claims",
    scope: "view",
    async read(afterId) {
      const box = near.checked && eye.value ? toBoxMessage(boxNear(eye.value)) : undefined;
      const { claims, more } = await api.moderation.listClaims({ afterId, box });
      return { items: claims, more };
    },
    follows: [eye],
    nameOf: (claim) => claim.id,
    rowOf: (claim) => claimRow(desk, claim),
  });
  near.addEventListener("input", restart);
  onClick("protect", () => {
    askToClaim(desk);
  });
  effect(() => {
    setObstacle(find("protect", HTMLButtonElement), session.obstacleToModerate("Protecting"));
  });
  drawClaims(desk);
}
