// Chooses the state to show: any from the unedited terrain to the live world.
import { batch, computed, effect, signal } from "@preact/signals-core";
import { Feed } from "../link/feed";
import { readEntries, setOf } from "../link/log";
import type { Session } from "../link/session";
import { coalesced } from "../timing";
import { bindPressed, bindShown, bindText, find, onClick, part } from "../ui/dom";
import { formatTime } from "../ui/format";
import { showFailure } from "../ui/notices";

/** Each position reopens the view, so a drag is followed only this often. */
const followMilliseconds = 300;

export class TimeSlider {
  private readonly slider = find("time", HTMLInputElement);
  /** The position that the user chose, until the session shows it. No sequence means live. */
  private readonly pending = signal<{ sequence?: bigint } | undefined>();
  private readonly chosen = computed(() =>
    this.pending.value ? this.pending.value.sequence : this.session.past.value,
  );
  /** How many entries the track covers, or 0 for all. */
  private readonly span = signal(0);
  /** The track keeps its ends during a drag, however the log grows. */
  private readonly isDragged = signal(false);
  private trackEndsLive = true;

  private readonly follow = coalesced(() => {
    batch(() => {
      this.session.showPast(this.chosen.value);
      this.pending.value = undefined;
    });
  }, followMilliseconds);

  constructor(private readonly session: Session) {
    const { slider } = this;
    slider.addEventListener("input", () => {
      const isLive = slider.value === slider.max && this.trackEndsLive;
      this.choose(isLive ? undefined : slider.valueAsNumber);
    });
    slider.addEventListener("pointerdown", () => (this.isDragged.value = true));
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(type, () => (this.isDragged.value = false));
    }
    const step = (by: number) => (): void => {
      this.choose(Number(this.chosen.value ?? session.head.value) + by);
    };
    onClick("time-back", step(-1));
    onClick("time-forward", step(1));
    effect(() => {
      if (!this.isDragged.value) {
        this.layTrack();
      }
    });
    effect(() => {
      const obstacle =
        session.obstacleTo("Seeing the past", "past") ||
        (session.isOnline.value ? "" : "The server cannot be reached.") ||
        (session.head.value > 0n ? "" : "There are no edits yet.");
      Object.assign(part("timeline"), { disabled: obstacle !== "", title: obstacle });
    });
    this.showLabel();
    this.showExactFields();
  }

  private choose(position: number | undefined): void {
    const isLive = position === undefined || position >= this.session.head.value;
    this.pending.value = { sequence: isLive ? undefined : BigInt(Math.max(position, 0)) };
    this.follow();
  }

  /**
   * Sets the slider's range. A range shorter than the log moves only when the thumb is at an end.
   */
  private layTrack(): void {
    const { slider } = this;
    const head = Math.max(Number(this.session.head.value), 1);
    const shown = Number(this.chosen.value ?? head);
    const span = Math.min(this.span.value || head, head);
    const [low, high] = [slider.min, slider.max].map(Number);
    if (high - low !== span || shown <= low || shown >= high) {
      const end = Math.min(Math.max(Math.ceil(shown + span / 2), span), head);
      Object.assign(slider, { min: end - span, max: end });
    }
    slider.valueAsNumber = shown;
    this.trackEndsLive = Number(slider.max) === head;
  }

  private showLabel(): void {
    const { session, chosen } = this;
    const entry = new Feed(session, {
      subject: "The time of an entry",
      scope: "log",
      read: async () => {
        const filter = { sequences: setOf([chosen.value ?? 1n]) };
        return (await readEntries(session, { filter }, 1)).entries.at(0);
      },
      isWanted: () => Boolean(chosen.value),
      follows: [chosen],
      pauseMilliseconds: 100,
    });
    bindText("time-label", () => {
      if (chosen.value === undefined) {
        return "Live";
      }
      const known = entry.answer.value?.value;
      const time =
        known?.sequence === chosen.value ? ` · ${formatTime(known.timeMicroseconds)}` : "";
      const [shown, head] = [chosen.value, session.head.value].map((each) =>
        each.toLocaleString("en"),
      );
      return `${shown} of ${head}${time}`;
    });
  }

  /** Fields for choosing an exact entry, since on a long log one pixel of the track is many. */
  private showExactFields(): void {
    const isOpen = signal(false);
    onClick("time-more", () => (isOpen.value = !isOpen.value));
    bindPressed(part("time-more"), () => isOpen.value);
    bindShown("time-fields", () => isOpen.value);

    const span = find("time-span", HTMLSelectElement);
    span.addEventListener("input", () => (this.span.value = Number(span.value)));
    const entry = find("time-entry", HTMLInputElement);
    entry.addEventListener("change", () => {
      this.choose(entry.value === "" ? undefined : Math.round(entry.valueAsNumber));
    });
    const clock = find("time-clock", HTMLInputElement);
    clock.addEventListener("change", () => {
      if (clock.value !== "") {
        this.chooseTime(new Date(clock.value)).catch(showFailure);
      }
    });
  }

  /** Chooses the state of the world at the end of the given second. */
  private async chooseTime(time: Date): Promise<void> {
    const filter = { untilMicroseconds: BigInt(time.getTime() + 1000) * 1000n };
    const { entries } = await readEntries(this.session, { filter, newestFirst: true }, 1);
    this.choose(Number(entries.at(0)?.sequence ?? 0n));
  }
}
