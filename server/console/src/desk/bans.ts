// Banning an author, the list of bans, and lifting one.
import { effect } from "@preact/signals-core";
import type { Ban } from "#v1/moderation";
import { api } from "../link/api";
import { element, find, onClick, setObstacle } from "../ui/dom";
import { formatTime } from "../ui/format";
import type { Desk } from "./desk";
import { labelled, nameCheck, textField } from "./fields";
import { action, actionLine, authorLink, nameOf } from "./row_parts";
import { showSortedList } from "./sorted_list";

const hoursByLabel = { "1 hour": 1, "1 day": 24, "7 days": 168, "30 days": 720, "For good": 0 };

function askToBan({ session, outbox, confirmation }: Desk, name = ""): void {
  const author = textField(name);
  // A name from the log is exact, but one that is pasted often comes with spaces.
  const chosen = (): string => (author.value === name ? name : author.value.trim());
  const options = Object.entries(hoursByLabel).map(
    ([label, hours]) => new Option(label, `${hours}`),
  );
  const length = element("select", "", ...options);
  length.value = "24";
  confirmation.ask({
    title: "Ban an author",
    body: [
      labelled("Name", author),
      nameCheck(author, () => [chosen()]),
      labelled("Length", length),
      element("p", "", "It shuts them out at once, and they see the reason. Their edits stay."),
    ],
    verb: "Ban",
    asksReason: true,
    async act(reason) {
      const span = BigInt(length.value) * 3_600_000_000n;
      const untilMicroseconds = span > 0n ? session.nowMicroseconds + span : undefined;
      const change = {
        case: "add",
        value: { author: chosen(), untilMicroseconds, reason },
      } as const;
      const { sequence } = await outbox.submit({ case: "ban", value: { change } });
      return `Banned, as #${sequence}.`;
    },
  });
}

function askToLift({ outbox, confirmation }: Desk, author: string): void {
  confirmation.ask({
    title: "Lift this ban?",
    body: [element("p", "", nameOf(author), " can then connect and edit again.")],
    verb: "Lift",
    async act() {
      const change = { case: "remove", value: author } as const;
      const { sequence } = await outbox.submit({ case: "ban", value: { change } });
      return `Lifted the ban, as #${sequence}.`;
    },
  });
}

export function banAction(desk: Desk, author: string): HTMLElement {
  const isNobodyElse = author === "" || author === desk.session.world.value?.author;
  const obstacle =
    desk.session.obstacleToModerate("Banning") ||
    (isNobodyElse ? "Only others can be banned." : "");
  return action("Ban", `Ban ${author}`, obstacle, () => {
    askToBan(desk, author);
  });
}

function banRow(desk: Desk, { author, untilMicroseconds, reason }: Ban): HTMLElement {
  const obstacle = desk.session.obstacleToModerate("Lifting a ban");
  const lift = action("Lift", `Lift the ban on ${author}`, obstacle, () => {
    askToLift(desk, author);
  });
  const end =
    untilMicroseconds === undefined ? "For good" : `Until ${formatTime(untilMicroseconds)}`;
  const heading = element("div", "heading", authorLink(desk, author));
  return element("div", "row", heading, element("bdi", "detail", reason), actionLine(end, lift));
}

export function showBans(desk: Desk): void {
  showSortedList(desk, {
    tab: "bans",
    scope: "moderate",
    async read(afterAuthor) {
      const { bans, more } = await api.moderation.listBans({ afterAuthor });
      return { items: bans, more };
    },
    nameOf: (ban) => ban.author,
    rowOf: (ban) => banRow(desk, ban),
  });
  onClick("ban", () => {
    askToBan(desk);
  });
  effect(() => {
    setObstacle(find("ban", HTMLButtonElement), desk.session.obstacleToModerate("Banning"));
  });
}
