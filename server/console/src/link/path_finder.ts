import { computed, type ReadonlySignal, signal } from "@preact/signals-core";
import type { Vector3 } from "three";
import type { Path } from "#v1/navigation";
import { toPoint } from "../space";
import { api } from "./api";
import { Feed } from "./feed";
import type { Session } from "./session";

const pauseMilliseconds = 250;

/** The path between two places in the state that is shown, found again after each new entry. */
export class PathFinder {
  /** None, the start, or the start and the end. */
  readonly ends = signal<Vector3[]>([]);
  /** Absent until the server has answered for these ends and this agent. */
  readonly path = computed(() =>
    this.feed.isOutdated ? undefined : this.feed.answer.value?.value,
  );
  /** Why the server gives no answer, or empty. */
  readonly problem: ReadonlySignal<string>;

  private readonly feed: Feed<Path | undefined>;

  constructor(
    private readonly session: Session,
    readonly agent: ReadonlySignal<string>,
  ) {
    this.feed = new Feed(session, {
      subject: "Finding a path",
      scope: "view",
      read: () => this.find(),
      isWanted: () => this.ends.value.length === 2,
      follows: [computed(() => session.past.value ?? session.head.value)],
      pauseMilliseconds,
    });
    this.problem = this.feed.problem;
    for (const input of [this.ends, agent]) {
      input.subscribe(() => {
        this.feed.problem.value = "";
        this.feed.restart();
      });
    }
    session.viewer.subscribe(() => (this.ends.value = []));
  }

  /** Sets the end of a path that has only a start, or else starts a new path. */
  addEnd(point: Vector3): void {
    this.ends.value = this.ends.value.length === 1 ? [...this.ends.value, point] : [point];
  }

  /** Asks afresh. With an id, a path that is found also comes as a route. */
  async find(routeId?: string): Promise<Path | undefined> {
    const [from, to] = this.ends.value.map(toPoint);
    const query = { from, to, agent: this.agent.value, routeId };
    return (await api.navigation.findPath({ query, read: this.session.shown })).path;
  }
}
