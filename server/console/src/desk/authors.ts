// Who has edited most of late, and where: on a map, and as heat in the world.
import { computed, effect } from "@preact/signals-core";
import { Color } from "three";
import type { AuthorActivity, EditCluster, SummarizeEditsResponse } from "#v1/edits";
import { api } from "../link/api";
import { Feed } from "../link/feed";
import type { ColoredBox } from "../scene/box_marks";
import { toBox } from "../space";
import { bindText, element, find } from "../ui/dom";
import { formatCount, formatTime, formatVolume } from "../ui/format";
import { banAction } from "./bans";
import type { Desk } from "./desk";
import { EditMap } from "./edit_map";
import { periodStart } from "./history_filter";
import { actionLine, authorLink } from "./row_parts";
import { StillList } from "./still_list";

const [coolColor, hotColor] = [0xfde68a, 0xff3b3b];

/** From yellow for one brush to red for the most. */
function heatOf(clusters: EditCluster[]): ColoredBox[] {
  const most = Math.max(Number(clusters.at(0)?.brushCount ?? 0n), 4);
  return clusters.map(({ box, brushCount }) => {
    const heat = Math.log(Number(brushCount)) / Math.log(most);
    return {
      box: toBox(box),
      color: new Color(coolColor).lerp(new Color(hotColor), heat).getHex(),
    };
  });
}

function authorRow(desk: Desk, activity: AuthorActivity): HTMLElement {
  const { author, editCount, dug, added, lastMicroseconds } = activity;
  const deeds = `${formatCount(editCount, "edit")} · dug ${formatVolume(dug)} · built ${formatVolume(added)}`;
  return element(
    "div",
    "row",
    element("div", "heading", authorLink(desk, author)),
    element("span", "detail", deeds),
    actionLine(`Last at ${formatTime(lastMicroseconds)}`, banAction(desk, author)),
  );
}

function totalOf({ editCount, authorCount, more }: SummarizeEditsResponse): string {
  const edits = formatCount(editCount, "edit");
  return `${more ? "Newest " : ""}${edits}, ${formatCount(authorCount, "author")}`;
}

export function showAuthors(desk: Desk): void {
  const { session } = desk;
  const period = find("authors-time", HTMLSelectElement);
  const feed = new Feed(session, {
    subject: "The list of authors",
    scope: "log",
    read: () =>
      api.edits.summarizeEdits({
        filter: { sinceMicroseconds: periodStart(session, Number(period.value)) },
      }),
    isWanted: () => desk.tab.value === "authors",
    follows: [session.head],
    pauseMilliseconds: 3000,
    ages: true,
  });
  period.addEventListener("input", () => {
    feed.restart();
  });
  new StillList("authors-list", feed, ({ authors }) => ({
    rows: new Map(authors.map((each) => [each.author, authorRow(desk, each)])),
    otherwise: "Nobody has edited in this period.",
  }));
  bindText("authors-total", () => (feed.answer.value ? totalOf(feed.answer.value.value) : ""));

  const heat = computed(() => heatOf(feed.answer.value?.value.clusters ?? []));
  const marks = desk.stage.addBoxMarks();
  const map = new EditMap(desk.place);
  effect(() => {
    marks.show(heat.value);
  });
  effect(() => {
    if (desk.tab.value === "authors") {
      map.show(heat.value, desk.eye.value);
    }
  });
}
