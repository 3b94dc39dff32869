import { equals } from "@bufbuild/protobuf";
import { batch, computed, effect, signal } from "@preact/signals-core";
import { Box3, type Vector2, type Vector3 } from "three";
import { type BrushTransaction, BrushTransactionSchema } from "#v1/edits";
import type { Clipboard } from "../link/clipboard";
import type { PathFinder } from "../link/path_finder";
import type { Stroke, Strokes } from "../link/strokes";
import type { Place } from "../place";
import type { Stage } from "../scene/stage";
import { toVector } from "../space";
import { coalesced, sleep } from "../timing";
import { showFailure } from "../ui/notices";
import { Aim, type Gesture } from "./aim";
import type { Brush } from "./brush";
import { forms } from "./forms";
import { planOf } from "./plan";

/** A gradual tool repeats while it is held, like a key: after a longer pause, and then steadily. */
const firstRepeatMilliseconds = 350;
const repeatMilliseconds = 110;
/** A free drag makes this many dabs while it moves by the shape's width. */
const dabsPerWidth = 4;
/**
 * When a drag follows the ground, a jump of more than this many shape widths is taken to have
 * crossed a ridge, and is not filled in.
 */
const longestJumpWidths = 4;
const widestJoinedVoxels = 16;
const mostJoinedDabs = 8;

/** A free drag, which edits as it goes. */
interface Trail {
  stroke: Stroke;
  lastDab: Vector3;
}

/** Uses the tool in hand. Points are on the canvas, whose sides run from -1 to 1. */
export class Editor {
  /** The edit that a click or a release would make. The signal changes only if the edit differs. */
  readonly plan = signal<BrushTransaction | undefined>();
  readonly isDrawingFreely = computed(() => this.trail.value !== undefined);

  private readonly aim: Aim;
  private readonly gesture = signal<Gesture | undefined>();
  private readonly trail = signal<Trail | undefined>();
  private point?: Vector2;
  private isPressed = false;
  private lastHeight?: number;

  constructor(
    private readonly brush: Brush,
    private readonly place: Place,
    private readonly stage: Stage,
    private readonly strokes: Strokes,
    private readonly clipboard: Clipboard,
    private readonly pathFinder: PathFinder,
  ) {
    this.aim = new Aim(brush, stage.terrain);
    const update = coalesced(() => {
      this.update();
    }, 15);
    const { form, lockedHeight, tool } = brush;
    for (const input of [place.pose, stage.terrain.version, form, lockedHeight, tool]) {
      input.subscribe(update);
    }
    tool.subscribe(() => {
      this.cancel();
      stage.showsInstances.value ||= brush.uses("harvest", "plant");
    });
    effect(() => {
      const gesture = this.gesture.value;
      const start = this.trail.value && gesture?.end;
      const plan = gesture && this.planFor(start ? { ...gesture, start, end: undefined } : gesture);
      const shown = this.plan.peek();
      if (!plan || !shown || !equals(BrushTransactionSchema, plan, shown)) {
        this.plan.value = plan;
      }
    });
  }

  /** Without a point, the pointer is off the canvas. */
  moveTo(point?: Vector2): void {
    this.point = point;
    this.update();
  }

  press(point: Vector2): void {
    this.moveTo(point);
    const gesture = this.gesture.value;
    this.isPressed = gesture !== undefined;
    if (gesture && this.brush.drag.value === "free") {
      const trail = { stroke: this.strokes.begin(this.dabsPerEdit), lastDab: gesture.start };
      this.trail.value = trail;
      this.dab(trail, gesture.start);
      if (this.brush.isGradual.value) {
        void this.repeat(trail);
      }
    }
  }

  release(): void {
    const plan = this.isPressed ? this.plan.value : undefined;
    const trail = this.trail.value;
    const gesture = this.gesture.value;
    const end = gesture?.end;
    if (trail) {
      if (end && !end.equals(trail.lastDab)) {
        this.drawTo(trail, end);
      }
    } else if (this.isPressed && gesture && this.brush.uses("path")) {
      // A little into the air, since a point of the drawn surface may count as rock.
      this.pathFinder.addEnd(gesture.start.clone().add(gesture.normal));
    } else if (plan && this.brush.uses("copy")) {
      const [centre, half] = [plan.brushes[0].a, plan.brushes[0].b].map(toVector);
      const box = new Box3(centre, centre.clone()).expandByVector(half);
      this.clipboard.copy(box).catch(showFailure);
    } else if (plan) {
      this.strokes.begin().add(plan);
    }
    // Until the pointer moves again, the result is seen without the next preview on top of it.
    this.point = undefined;
    this.cancel();
  }

  /** Ends a drag. A line or a rectangle is dropped, and what was drawn freely stays. */
  cancel(): void {
    this.isPressed = false;
    batch(() => {
      this.trail.value = undefined;
      this.gesture.value = undefined;
    });
  }

  undo(): void {
    this.cancel();
    this.strokes.undo();
  }

  /** Locks at the height that was last aimed at. */
  toggleHeightLock(): void {
    const { lockedHeight } = this.brush;
    const height = this.lastHeight ?? this.place.pose.value?.position.z ?? 0;
    lockedHeight.value = lockedHeight.value === undefined ? Number(height.toFixed(2)) : undefined;
  }

  private planFor(gesture: Gesture): BrushTransaction | undefined {
    const asset = this.brush.uses("paste") ? this.clipboard.asset.value : undefined;
    const plan = planOf(this.brush, gesture, asset);
    return plan.brushes.length > 0 ? plan : undefined;
  }

  private update(): void {
    const ray = this.point && !this.brush.uses("fly") && this.stage.rayThrough(this.point);
    const before = this.gesture.value;
    if (!this.isPressed || !before) {
      this.gesture.value = ray ? this.aim.begin(ray) : undefined;
      this.lastHeight = this.gesture.value?.start.z ?? this.lastHeight;
    } else if (ray) {
      this.gesture.value = this.aim.extend(before, ray);
      const { end } = this.gesture.value;
      const trail = this.trail.value;
      if (trail && end && end.distanceTo(trail.lastDab) >= this.width / dabsPerWidth) {
        this.drawTo(trail, end);
      }
    }
  }

  private get width(): number {
    return this.brush.form.value?.width.value ?? 1;
  }

  /**
   * Large dabs, and dabs that read the terrain, are sent singly to stay within an edit's limits.
   */
  private get dabsPerEdit(): number {
    const size = Math.max(this.width, this.brush.form.value?.height?.value ?? 0);
    return this.brush.isGradual.value || size > widestJoinedVoxels ? 1 : mostJoinedDabs;
  }

  /** Extends the trail to `end` with no gap, however fast the pointer moved. */
  private drawTo(trail: Trail, end: Vector3): void {
    const start = trail.lastDab;
    const widths = start.distanceTo(end) / this.width;
    if (this.aim.followsGround && widths > longestJumpWidths) {
      this.dab(trail, end);
    } else if (this.brush.form.value === forms.sphere && !this.brush.isGradual.value) {
      this.dab(trail, start, end);
    } else {
      const count = Math.max(Math.floor(widths * dabsPerWidth), 1);
      for (let index = 1; index <= count; index++) {
        this.dab(trail, start.clone().lerp(end, index / count));
      }
    }
    trail.lastDab = end;
  }

  private dab({ stroke }: Trail, start: Vector3, end?: Vector3): void {
    const gesture = this.gesture.value;
    const plan = gesture && this.planFor({ ...gesture, start, end });
    if (plan) {
      stroke.add(plan);
    }
  }

  private async repeat(trail: Trail): Promise<void> {
    for (let pause = firstRepeatMilliseconds; ; pause = repeatMilliseconds) {
      await Promise.all([this.strokes.idle(), sleep(pause)]);
      // Wait a frame, so that a busy page can deliver a release that has already happened.
      await new Promise(requestAnimationFrame);
      if (this.trail.value !== trail) {
        return;
      }
      this.dab(trail, trail.lastDab);
    }
  }
}
