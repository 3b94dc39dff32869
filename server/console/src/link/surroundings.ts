import { batch, computed, signal } from "@preact/signals-core";
import type { Place, Pose } from "../place";
import type { Terrain } from "../scene/terrain";
import { toPoint } from "../space";
import { coalesced } from "../timing";
import { api } from "./api";
import type { Session } from "./session";

export type Medium = "air" | "water" | "rock";

const pauseMilliseconds = 150;

/**
 * Whether the camera is in air, water or rock. The meshes cannot tell, since a tile with no surface
 * may be any of them, so this asks the server.
 */
export class Surroundings {
  readonly medium = signal<Medium>("air");
  /** False from when the camera moves, in place or time, until the server has been asked again. */
  readonly isCurrent = computed(() => {
    const { pose, past } = this.askedFor.value;
    return pose === this.place.pose.value && past === this.session.past.value;
  });

  private readonly askedFor = signal<{ pose?: Pose; past?: bigint }>({});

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
    const question = { pose: this.place.pose.value, past: this.session.past.value };
    const medium = await this.mediumAt(question.pose).catch(() => this.medium.value);
    batch(() => {
      this.medium.value = medium;
      this.askedFor.value = question;
    });
  }

  private async mediumAt(pose?: Pose): Promise<Medium> {
    if (!pose || !this.session.allows("view") || this.place.isOutsideArea.value) {
      return "air";
    }
    const { densities, underwater } = await api.queries.queryDensity({
      positions: [toPoint(pose.position)],
      includeUnderwater: true,
      read: this.session.shown,
    });
    const fluid = underwater[0] ? "water" : "air";
    return densities[0] < 0 ? "rock" : fluid;
  }
}
