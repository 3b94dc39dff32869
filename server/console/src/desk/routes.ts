// The routes: listed with their audits, and drawn in the world.
import { equals } from "@bufbuild/protobuf";
import { computed, effect } from "@preact/signals-core";
import { type AuditedRoute, AuditedRouteSchema } from "#v1/routes";
import { api } from "../link/api";
import { Feed } from "../link/feed";
import type { Place } from "../place";
import { RouteMarks } from "../scene/route_marks";
import { toVector } from "../space";
import { button, element, part } from "../ui/dom";
import type { Desk } from "./desk";
import { StillList } from "./still_list";

/** `routeOf` gives the route as it is at the click, since a row that looks the same is kept. */
function routeRow(place: Place, routeOf: () => AuditedRoute): HTMLElement {
  const visit = (): void => {
    const { route, failure } = routeOf();
    const segment = failure?.segment ?? 0;
    const [from, to] = [segment, segment + 1].map((index) => toVector(route?.waypoints.at(index)));
    place.jump(place.poseToward(failure ? toVector(failure.position) : from, 12, to.sub(from)));
  };
  const { route, failure, report } = routeOf();
  const verdict = element("span", failure ? "broken" : "walkable", failure ? "Broken" : "Walkable");
  return button(
    "row",
    visit,
    element("span", "heading", element("bdi", "title", route?.id ?? ""), verdict),
    element("span", "detail", failure ? report : ""),
  );
}

export function showRoutes({ session, place, stage }: Desk): void {
  const feed = new Feed(session, {
    subject: "The list of routes",
    scope: "view",
    read: async () => (await api.routes.listRoutes({ read: session.shown })).routes,
    // A past state is audited afresh for each call, and no later edit changes it.
    follows: [computed(() => session.past.value ?? session.head.value)],
    pauseMilliseconds: 1000,
  });
  const marks = new RouteMarks();
  stage.marks.add(marks);
  let shown: AuditedRoute[] = [];
  effect(() => {
    const routes = feed.answer.value?.value ?? [];
    const isSame =
      routes.length === shown.length &&
      routes.every((route, index) => equals(AuditedRouteSchema, route, shown[index]));
    if (!isSame) {
      shown = routes;
      const brokenCount = routes.filter(({ failure }) => failure).length;
      part("broken-count").textContent = brokenCount > 0 ? String(brokenCount) : "";
      marks.show(routes);
      stage.redraw();
    }
  });

  const rowOf = (audited: AuditedRoute): [string, HTMLElement] => {
    const id = audited.route?.id ?? "";
    return [id, routeRow(place, () => shown.find(({ route }) => route?.id === id) ?? audited)];
  };
  new StillList("route-list", feed, (routes) => ({
    rows: new Map(routes.map(rowOf)),
    otherwise: "This world has no routes.",
  }));
}
