import { signal } from "@preact/signals-core";
import type { Place } from "../place";
import type { Terrain } from "../scene/terrain";
import { toPoint } from "../space";
import { coalesced } from "../timing";
import { api } from "./api";
import type { Session } from "./session";

export type Medium = "air" | "water" | "rock";

const pauseMilliseconds = 150;

/** What the camera is in. Meshes cannot tell, since a tile with no surface may be of anything. */
export class Surroundings {
  readonly medium = signal<Medium>("air");

  constructor(
    private readonly session: Session,
    private readonly place: Place,
    terrain: Terrain,
  ) {
    const ask = coalesced(() => this.ask(), pauseMilliseconds);
    for (const input of [place.pose, terrain.version, session.past, session.isOnline]) {
      input.subscribe(ask);
    }
  }

  private async ask(): Promise<void> {
    const position = this.place.pose.value?.position;
    if (!position || !this.session.allows("view") || this.place.isOutsideArea.value) {
      this.medium.value = "air";
      return;
    }
    const request = {
      positions: [toPoint(position)],
      includeUnderwater: true,
      read: this.session.shown,
    };
    const answer = await api.queries.queryDensity(request).catch(() => undefined);
    if (answer) {
      const fluid = answer.underwater[0] ? "water" : "air";
      this.medium.value = answer.densities[0] < 0 ? "rock" : fluid;
    }
  }
}
