// Where the camera and the pointer are, and the way out of rock.
import { effect, signal } from "@preact/signals-core";
import { Vector3 } from "three";
import type { Probe } from "../input/probe";
import { api } from "../link/api";
import type { Session } from "../link/session";
import type { Surroundings } from "../link/surroundings";
import { vantageIn } from "../link/vantage";
import type { Place } from "../place";
import { eyeVoxels, toPoint, toVector } from "../space";
import { bindShown, bindText, onClick, part } from "./dom";
import { formatPoint, formatVoxel } from "./format";
import { copyText, showFailure } from "./notices";

/** Moves the camera to the nearest floor or, if none is near, to a view of the stratum. */
async function leaveRock(session: Session, place: Place): Promise<void> {
  const [pose, stratum] = [place.pose.value, place.stratum.value];
  if (pose && stratum) {
    const request = { around: toPoint(pose.position), read: session.shown };
    const floor = (await api.queries.querySpawns(request)).spawns.at(0)?.floor;
    const position = floor && toVector(floor).add(new Vector3(0, 0, eyeVoxels));
    place.jump(
      position ? { ...pose, position } : await vantageIn(stratum, session.world.value?.area),
    );
  }
}

export function showWhereabouts(
  session: Session,
  place: Place,
  probe: Probe,
  surroundings: Surroundings,
): void {
  bindText("position", () => (place.pose.value ? formatVoxel(place.pose.value.position) : ""));
  bindText("pointed", () => (probe.ground.value ? formatPoint(probe.ground.value) : "–"));
  onClick("copy-link", () => void copyText(place.link()));
  bindShown("rock-banner", () => surroundings.medium.value === "rock");
  onClick("leave-rock", () => void leaveRock(session, place).catch(showFailure));

  // In a narrow window, the card shows only its header until it is opened.
  const isOpen = signal(false);
  onClick("world-toggle", () => (isOpen.value = !isOpen.value));
  effect(() => {
    part("world-toggle").ariaExpanded = String(isOpen.value);
  });
}
