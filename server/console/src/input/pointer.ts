import { effect } from "@preact/signals-core";
import { Vector2 } from "three";
import type { Place } from "../place";
import { directionOf } from "../space";
import { showNotice } from "../ui/notices";
import type { Brush } from "./brush";
import type { Editor } from "./editor";
import { Fingers } from "./fingers";
import type { Probe } from "./probe";

const degreesPerPixel = 0.16;
const voxelsPerWheelPixel = 0.12;
const wheelPixelsPerStep = 100;
const doubleClickMilliseconds = 500;
const doubleClickPixels = 4;
/** A press that strays further than this is a drag. */
const clickPixels = 6;
/** A finger waits this long for a second one before it uses the tool. */
const secondFingerMilliseconds = 200;

/** The mouse, a pen or a finger on the canvas: it turns the camera, picks a spot or uses the tool. */
export class Pointer {
  /** The pointer's last position in pixels, while it turns the camera. */
  private grip?: Vector2;
  /** A press with no tool in hand, for as long as it may yet be a click. */
  private click?: PointerEvent;
  /** A finger's press that has not used the tool yet, because a second finger may follow. */
  private touch?: PointerEvent;
  private readonly fingers: Fingers;
  private hasBeenTouched = false;
  /** The last press that was not on the canvas. */
  private pressOnCard?: PointerEvent;
  /** How far the wheel has turned since it last changed a size. */
  private wheelPixels = 0;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly place: Place,
    private readonly brush: Brush,
    private readonly editor: Editor,
    private readonly probe: Probe,
  ) {
    this.fingers = new Fingers(place);
    addEventListener("pointerdown", (event) => {
      if (event.target === canvas) {
        this.onDown(event);
      } else {
        this.pressOnCard = event;
      }
    });
    canvas.addEventListener("pointermove", this.onMove);
    canvas.addEventListener("pointerup", this.onUp);
    canvas.addEventListener("lostpointercapture", (event) => {
      this.fingers.remove(event);
      this.letGo();
    });
    canvas.addEventListener("pointerleave", () => {
      this.hover(undefined);
    });
    canvas.addEventListener("wheel", this.onWheel, { passive: false });
    canvas.addEventListener("contextmenu", (event) => {
      event.preventDefault();
    });
    effect(() => {
      canvas.dataset.tool = brush.tool.value;
    });
  }

  private pointOf({ clientX, clientY }: PointerEvent): Vector2 {
    const { clientWidth, clientHeight } = this.canvas;
    return new Vector2((2 * clientX) / clientWidth - 1, 1 - (2 * clientY) / clientHeight);
  }

  /** Whether this is the second half of a double click, whose first half closed or moved a card. */
  private wasMeantForCard({ x, y, timeStamp }: PointerEvent): boolean {
    const first = this.pressOnCard;
    return (
      first !== undefined &&
      timeStamp - first.timeStamp < doubleClickMilliseconds &&
      Math.hypot(x - first.x, y - first.y) <= doubleClickPixels
    );
  }

  private hover(point: Vector2 | undefined): void {
    this.editor.moveTo(point);
    this.probe.moveTo(point);
  }

  private letGo(): void {
    this.grip = this.click = this.touch = undefined;
    this.editor.cancel();
  }

  private pressWithFinger(): void {
    if (this.touch) {
      this.editor.press(this.pointOf(this.touch));
      this.touch = undefined;
    }
  }

  private onDown(event: PointerEvent): void {
    this.canvas.setPointerCapture(event.pointerId);
    const isFinger = event.pointerType === "touch";
    if (isFinger) {
      this.fingers.add(event);
      if (!this.hasBeenTouched) {
        this.hasBeenTouched = true;
        showNotice("Drag to look around. Pinch or slide with two fingers to fly.");
      }
    }
    const isMeant = event.button === 0 && event.isPrimary && !this.wasMeantForCard(event);
    if (this.fingers.count > 1) {
      this.letGo();
    } else if (event.button !== 0 || this.brush.uses("fly")) {
      this.grip = new Vector2(event.clientX, event.clientY);
      this.click = isMeant ? event : undefined;
      this.editor.moveTo(undefined);
    } else if (isMeant && isFinger) {
      this.touch = event;
      setTimeout(() => {
        this.pressWithFinger();
      }, secondFingerMilliseconds);
    } else if (isMeant) {
      this.editor.press(this.pointOf(event));
    }
  }

  private readonly onMove = (event: PointerEvent): void => {
    const { clientX, clientY } = event;
    const pose = this.place.pose.value;
    this.fingers.move(event);
    const { click } = this;
    if (click && Math.hypot(clientX - click.clientX, clientY - click.clientY) <= clickPixels) {
      return;
    }
    this.click = undefined;
    if (this.grip && pose) {
      const yaw = pose.yaw - (clientX - this.grip.x) * degreesPerPixel;
      const pitch = pose.pitch - (clientY - this.grip.y) * degreesPerPixel;
      this.place.move({ ...pose, yaw, pitch });
      this.grip.set(clientX, clientY);
      this.probe.moveTo(undefined);
    } else if (event.isPrimary && this.fingers.count < 2) {
      this.hover(this.pointOf(event));
    }
  };

  private readonly onUp = (event: PointerEvent): void => {
    if (this.click) {
      this.probe.click(this.pointOf(this.click));
    }
    if (this.touch) {
      this.pressWithFinger();
      this.editor.moveTo(this.pointOf(event));
    }
    this.editor.release();
    this.probe.moveTo(this.pointOf(event));
  };

  private readonly onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    const pose = this.place.pose.value;
    const form = this.brush.form.value;
    // With Shift, some systems turn the wheel sideways.
    const pixels = -(event.deltaY || (event.shiftKey ? event.deltaX : 0));
    if (form) {
      const size = (event.shiftKey ? form.height : undefined) ?? form.width;
      this.wheelPixels += pixels;
      size.value += size.step * Math.trunc(this.wheelPixels / wheelPixelsPerStep);
      this.wheelPixels %= wheelPixelsPerStep;
    } else if (pose) {
      const step = directionOf(pose).multiplyScalar(pixels * voxelsPerWheelPixel);
      this.place.move({ ...pose, position: step.add(pose.position) });
    }
  };
}
