import { Vector3 } from "three";
import type { Place } from "../place";
import type { Stage } from "../scene/stage";
import { directionOf } from "../space";
import { formatPoint } from "../ui/format";
import { copyText } from "../ui/notices";
import type { Brush } from "./brush";
import type { Editor } from "./editor";
import type { Probe } from "./probe";
import { toolNames, tools } from "./tools";

/** Keys are named by their physical position, so that they lie together in every layout. */
const axes = {
  forward: ["KeyW", "KeyS"],
  right: ["KeyD", "KeyA"],
  up: ["KeyE", "KeyQ"],
  yaw: ["ArrowLeft", "ArrowRight"],
  pitch: ["ArrowUp", "ArrowDown"],
};
const flightKeys = Object.values(axes).flat();

const voxelsPerSecond = 44;
const hurry = 5;
const degreesPerSecond = 100;
/** How quickly the camera takes up a new speed. */
const easeSeconds = 0.09;

/** Whether the key press is meant for a dialog or a form control. */
function isForForm({ code, target }: KeyboardEvent): boolean {
  const inputs = code.startsWith("Arrow") ? "input" : "input:not([type=range], [type=checkbox])";
  return target instanceof Element && target.closest(`dialog, select, ${inputs}`) !== null;
}

/** Matches Z by its letter, as other programs do, or by position in a non-Latin layout. */
function isUndo({ key, code, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): boolean {
  const isZ = /^[ -~]$/.test(key) ? key.toLowerCase() === "z" : code === "KeyZ";
  return isZ && (ctrlKey || metaKey) && !shiftKey && !altKey;
}

/** Flies the camera while keys are held. */
class Flight {
  readonly held = new Set<string>();
  isHurried = false;

  private readonly velocity = new Vector3();
  private lastMilliseconds?: number;

  constructor(private readonly place: Place) {}

  press(code: string): void {
    this.held.add(code);
    if (this.lastMilliseconds === undefined) {
      this.lastMilliseconds = performance.now();
      requestAnimationFrame(this.step);
    }
  }

  private push([positive, negative]: string[]): number {
    return Number(this.held.has(positive)) - Number(this.held.has(negative));
  }

  private readonly step = (): void => {
    const now = performance.now();
    const seconds = Math.min((now - (this.lastMilliseconds ?? now)) / 1000, 0.25);
    const pose = this.place.pose.value;
    if (!pose || (this.held.size === 0 && this.velocity.length() < 1)) {
      this.lastMilliseconds = undefined;
      return;
    }
    const wanted = new Vector3(0, 0, this.push(axes.up))
      .addScaledVector(directionOf(pose), this.push(axes.forward))
      .addScaledVector(directionOf({ yaw: pose.yaw - 90, pitch: 0 }), this.push(axes.right))
      .setLength(voxelsPerSecond * (this.isHurried ? hurry : 1));
    this.velocity.lerp(wanted, 1 - Math.exp(-seconds / easeSeconds));
    this.place.move({
      position: pose.position.clone().addScaledVector(this.velocity, seconds),
      yaw: pose.yaw + this.push(axes.yaw) * degreesPerSecond * seconds,
      pitch: pose.pitch + this.push(axes.pitch) * degreesPerSecond * seconds,
    });
    this.lastMilliseconds = now;
    requestAnimationFrame(this.step);
  };
}

export function listenToKeyboard(
  place: Place,
  brush: Brush,
  editor: Editor,
  stage: Stage,
  probe: Probe,
): void {
  const flight = new Flight(place);
  addEventListener("keydown", (event) => {
    flight.isHurried = event.shiftKey;
    if (isForForm(event)) {
      return;
    }
    if (isUndo(event)) {
      event.preventDefault();
      editor.undo();
    }
    if (event.ctrlKey || event.metaKey || event.altKey) {
      return;
    }
    const tool = toolNames.find((name) => event.code === tools[name].key);
    if (flightKeys.includes(event.code)) {
      event.preventDefault();
      flight.press(event.code);
    } else if (tool || event.code === "Escape") {
      brush.chosenTool.value = tool ?? "fly";
    } else if (event.code === "KeyR") {
      brush.turn(event.shiftKey ? -1 : 1);
    } else if (event.code === "KeyH" && !event.repeat && brush.shapesRock.value) {
      editor.toggleHeightLock();
    } else if (event.code === "KeyL" && !event.repeat) {
      stage.hasLamp.value = !stage.hasLamp.value;
    } else if (event.code === "KeyC" && probe.ground.value) {
      void copyText(formatPoint(probe.ground.value));
    }
  });
  addEventListener("keyup", (event) => {
    flight.isHurried = event.shiftKey;
    flight.held.delete(event.code);
  });
  addEventListener("blur", () => {
    flight.held.clear();
  });
}
