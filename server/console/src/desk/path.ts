// The path that the Path tool asked for: in the world, in words, and on request as a route.
import { computed, effect } from "@preact/signals-core";
import { Vector3 } from "three";
import { type Path, PathOutcome } from "#v1/navigation";
import { tools } from "../input/tools";
import { api } from "../link/api";
import { Failure } from "../link/failures";
import { LineMarks } from "../scene/line_marks";
import { toVector } from "../space";
import { bindShown, bindText, element, find, onClick, part, setObstacle } from "../ui/dom";
import { formatMetres } from "../ui/format";
import type { Desk } from "./desk";
import { labelled, textField } from "./fields";

const partialColor = 0xfbbf24;
const faultColor = 0xff6b6b;
/** Raises the line, since waypoints lie on the floor, which would hide half of it. */
const lift = new Vector3(0, 0, 0.5);
const longestRouteId = 160;

const noFloor = "is in mid-air, on a steep slope, in deep water or short of room";
const reasons: Partial<Record<PathOutcome, string>> = {
  [PathOutcome.OUT_OF_BUDGET]: "The search ran out of its budget, so a path may still exist.",
  [PathOutcome.START_IN_ROCK]: "No path: the start is inside rock.",
  [PathOutcome.START_OFF_FLOOR]: `No path: the start ${noFloor}.`,
  [PathOutcome.END_IN_ROCK]: "No path: the end is inside rock.",
  [PathOutcome.END_OFF_FLOOR]: `No path: the end ${noFloor}.`,
};

function describePath({ outcome, waypoints }: Path, end: Vector3): string {
  const points = waypoints.map(toVector);
  if (outcome === PathOutcome.FOUND) {
    const length = points
      .slice(1)
      .reduce((sum, point, at) => sum + point.distanceTo(points[at]), 0);
    return `A path of ${formatMetres(length)}.`;
  }
  const gap = points.at(-1)?.distanceTo(end);
  const nearest = gap === undefined ? "" : ` The line stops ${formatMetres(gap)} from the end.`;
  return (reasons[outcome] ?? "No path leads from the start to the end.") + nearest;
}

function draw(marks: LineMarks, ends: Vector3[], path: Path | undefined): void {
  const { color } = tools.path;
  const isFound = path?.outcome === PathOutcome.FOUND;
  const points = path?.waypoints.map((point) => toVector(point).add(lift)) ?? [];
  const faultyEnd = points.length === 0 ? 0 : 1;
  marks.erase();
  marks.addLine(points, isFound ? color : partialColor);
  for (const [index, end] of ends.entries()) {
    marks.addPin(end, path && !isFound && index === faultyEnd ? faultColor : color);
  }
}

function askToAddRoute({ session, outbox, confirmation, pathFinder }: Desk): void {
  const id = Object.assign(textField(""), { maxLength: longestRouteId });
  confirmation.ask({
    title: "Add the path as a route",
    body: [
      labelled("Id", id),
      element("p", "", "The server then audits it, and keeps automatic edits away from it."),
    ],
    verb: "Add",
    async act() {
      const { routes } = await api.routes.listRoutes({ read: session.newest });
      if (routes.some(({ route }) => route?.id === id.value)) {
        throw new Failure("Another route has that id. Nothing was changed.");
      }
      const route = (await pathFinder.find(id.value))?.route;
      if (!route) {
        throw new Failure("An edit has closed the way. Nothing was changed.");
      }
      const change = { case: "add", value: route } as const;
      const { sequence } = await outbox.submit({ case: "route", value: { change } });
      return `Added the route, as #${sequence}.`;
    },
  });
}

export function showPath(desk: Desk): void {
  const { session, stage, pathFinder } = desk;
  const { ends, path, agent, problem } = pathFinder;
  const marks = new LineMarks();
  stage.marks.add(marks);
  effect(() => {
    const [places, found] = [ends.value, path.value];
    if (places.length > 0 || marks.children.length > 0) {
      draw(marks, places, found);
      stage.redraw();
    }
  });

  const text = computed(() => {
    const end = ends.value.at(1);
    if (!end) {
      return "Choose the path's end.";
    }
    return problem.value || (path.value ? describePath(path.value, end) : "Searching…");
  });
  bindShown("path-banner", () => ends.value.length > 0);
  bindText("path-agent", () => agent.value);
  bindText("path-text", () => text.value);
  effect(() => {
    const inArea = session.world.value?.area ? "Adding a route needs a token with no area." : "";
    const inPast = session.past.value === undefined ? "" : "The past cannot be edited.";
    const obstacle = session.obstacleTo("Adding a route", "routes") || inArea || inPast;
    setObstacle(find("path-route", HTMLButtonElement), obstacle);
    part("path-route").hidden = path.value?.outcome !== PathOutcome.FOUND;
  });
  onClick("path-route", () => {
    askToAddRoute(desk);
  });
  onClick("path-clear", () => (ends.value = []));
}
