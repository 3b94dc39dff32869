import { Box3, MathUtils, Vector3 } from "three";
import type { Brush } from "#v1/edits";
import type { Place, Pose } from "../place";
import type { BoxMarks } from "../scene/box_marks";
import { Ghost } from "../scene/ghost";
import type { Stage } from "../scene/stage";
import { directionOf } from "../space";

/** A change that is wider than this is shown by its first box. */
const widestFramedVoxels = 400;
const nearVoxels = 160;
const inViewDegrees = 18;

/**
 * Marks in the world the change that a dialog asks about. If the change is out of sight, the camera
 * moves to it until `hide`.
 */
export class ChangeMarks {
  private readonly ghost = new Ghost();
  private readonly boxes: BoxMarks;
  private ownPose?: Pose;

  constructor(
    private readonly place: Place,
    private readonly stage: Stage,
  ) {
    stage.marks.add(this.ghost);
    this.boxes = stage.addBoxMarks();
  }

  /** Draws the brushes, or the boxes if there are no brushes. */
  show(boxes: Box3[], color: number, brushes: Brush[] = []): void {
    this.ghost.show(brushes, color);
    this.boxes.show(brushes.length > 0 ? [] : boxes.map((box) => ({ box, color })));
    this.stage.redraw();
    const whole = boxes.reduce((sum, box) => sum.union(box), new Box3());
    const target = whole.getSize(new Vector3()).length() > widestFramedVoxels ? boxes[0] : whole;
    const pose = this.place.pose.value;
    if (pose && !target.isEmpty() && !isInView(target, pose)) {
      this.ownPose ??= pose;
      this.place.move(this.place.poseToSee(target));
    }
  }

  readonly hide = (): void => {
    this.show([], 0);
    if (this.ownPose) {
      this.place.move(this.ownPose);
      this.ownPose = undefined;
    }
  };
}

function isInView(box: Box3, pose: Pose): boolean {
  const toward = box.getCenter(new Vector3()).sub(pose.position);
  const angle = MathUtils.radToDeg(toward.angleTo(directionOf(pose)));
  return angle < inViewDegrees && box.distanceToPoint(pose.position) < nearVoxels;
}
