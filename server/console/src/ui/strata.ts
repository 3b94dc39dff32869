// The strata with their named spawn points, and the view distance.
import { computed, effect, untracked } from "@preact/signals-core";
import { Vector3 } from "three";
import type { SpawnPoint, Stratum } from "#v1/world";
import type { Session } from "../link/session";
import { partIn, vantageIn } from "../link/vantage";
import { type Place, reachVoxels, stratumAt } from "../place";
import { eyeVoxels, toVector } from "../space";
import { bindShown, button, element, find, onClick, part, setObstacle } from "./dom";
import { formatMetres } from "./format";

const outsideArea = "It lies outside this token's area.";

export function showStrata(session: Session, place: Place): void {
  let destination: Stratum | SpawnPoint | undefined;
  async function jumpTo(stratum: Stratum): Promise<void> {
    destination = stratum;
    const pose = await vantageIn(stratum, session.world.peek()?.area);
    if (destination === stratum) {
      place.jump(pose);
    }
  }

  function stratumRow(stratum: Stratum, index: number): HTMLButtonElement {
    const name = stratum.name || stratum.archetype.replaceAll("_", " ") || `Stratum ${index}`;
    const depth = element("span", "quiet", formatMetres(Math.abs(stratum.topZ)));
    const row = button("stratum", () => void jumpTo(stratum), element("span", "name", name), depth);
    const area = session.world.value?.area;
    setObstacle(row, area && partIn(stratum, area).isEmpty() ? outsideArea : "");
    return row;
  }

  function spawnRow(spawn: SpawnPoint): HTMLButtonElement {
    const position = toVector(spawn.floor).add(new Vector3(0, 0, eyeVoxels));
    const stand = (): void => {
      destination = spawn;
      place.jump({ position, yaw: spawn.yaw, pitch: 0 });
    };
    const row = button("spawn name", stand, spawn.name);
    const isBarred = session.world.value?.area?.containsPoint(position) === false;
    setObstacle(row, isBarred ? outsideArea : "");
    return row;
  }

  const groups = computed(() => {
    const { strata = [], spawns = [] } = session.world.value ?? {};
    return strata.map((stratum, index) => ({
      stratum,
      row: stratumRow(stratum, index),
      spawnRows: spawns
        .filter(({ floor }) => stratumAt(strata, floor?.z ?? 0) === stratum)
        .map(spawnRow),
    }));
  });
  /** Goes to the first spawn point that the token allows, or else the highest allowed stratum. */
  function goHome(): void {
    const spawnRows = groups.value.flatMap((group) => group.spawnRows);
    const rows = [...spawnRows, ...groups.value.map(({ row }) => row)];
    const home = rows.find((row) => !row.disabled);
    if (home) {
      home.click();
    } else if (groups.value.length > 0) {
      void jumpTo(groups.value[0].stratum);
    }
  }
  effect(() => {
    const rows = groups.value.flatMap(({ row, spawnRows }) => [row, ...spawnRows]);
    part("places").replaceChildren(...rows);
    untracked(() => {
      if (!place.pose.value || place.isOutsideArea.value) {
        goHome();
      }
    });
  });
  bindShown("area-banner", () => place.isOutsideArea.value);
  onClick("back-to-area", goHome);
  effect(() => {
    for (const { stratum, row } of groups.value) {
      row.setAttribute("aria-current", String(stratum === place.stratum.value));
    }
  });
  showDistance(session, place);
}

function showDistance(session: Session, place: Place): void {
  const select = find("distance", HTMLSelectElement);
  effect(() => {
    const { radiusTiles = 2 } = session.world.value ?? {};
    const options = Array.from({ length: place.mostLodCount.value }, (_, index) => {
      return new Option(formatMetres(reachVoxels(index + 1, radiusTiles)), String(index + 1));
    });
    select.replaceChildren(...options);
    select.value = String(place.lodCount.value);
  });
  select.addEventListener("change", () => {
    place.chosenLodCount.value = Number(select.value);
    select.blur();
  });
}
