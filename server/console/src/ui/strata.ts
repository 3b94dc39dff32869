// The list of strata, and the view distance.
import { computed, effect, untracked } from "@preact/signals-core";
import type { Stratum } from "#v1/world";
import type { Session } from "../link/session";
import { partIn, vantageIn } from "../link/vantage";
import { type Place, reachVoxels } from "../place";
import { bindShown, button, element, find, onClick, part, setObstacle } from "./dom";
import { formatMetres } from "./format";

export function showStrata(session: Session, place: Place): void {
  let destination: Stratum | undefined;
  async function jumpTo(stratum: Stratum): Promise<void> {
    destination = stratum;
    const pose = await vantageIn(stratum, session.world.peek()?.area);
    if (destination === stratum) {
      place.jump(pose);
    }
  }

  const rows = computed(() =>
    (session.world.value?.strata ?? []).map((stratum, index) => {
      const name = stratum.name || stratum.archetype.replaceAll("_", " ") || `Stratum ${index}`;
      const depth = element("span", "quiet", formatMetres(Math.abs(stratum.topZ)));
      const row = button(
        "stratum",
        () => void jumpTo(stratum),
        element("span", "name", name),
        depth,
      );
      const area = session.world.value?.area;
      const isBarred = area && partIn(stratum, area).isEmpty();
      setObstacle(row, isBarred ? "It lies outside this token's area." : "");
      return { stratum, row };
    }),
  );
  /** To the highest stratum that the token may be in. */
  function goHome(): void {
    const home = rows.value.find(({ row }) => !row.disabled) ?? rows.value.at(0);
    if (home) {
      void jumpTo(home.stratum);
    }
  }
  effect(() => {
    part("strata").replaceChildren(...rows.value.map(({ row }) => row));
    untracked(() => {
      if (!place.pose.value || place.isOutsideArea.value) {
        goHome();
      }
    });
  });
  bindShown("area-banner", () => place.isOutsideArea.value);
  onClick("back-to-area", goHome);
  effect(() => {
    for (const { stratum, row } of rows.value) {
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
