import { Box3, MathUtils, Vector2, Vector3 } from "three";
import type { Place } from "../place";
import type { ColoredBox } from "../scene/box_marks";
import { find } from "../ui/dom";
import { formatDistance } from "../ui/format";

const leastSpanVoxels = 256;
const marginPixels = 28;
const leastMarkPixels = 7;

/** Where edits lie, from above, with +y at the top. A click flies to the nearest of them. */
export class EditMap {
  private readonly canvas = find("edit-map", HTMLCanvasElement);
  private readonly centre = new Vector3();
  private pixelsPerVoxel = 1;
  private boxes: ColoredBox[] = [];

  constructor(private readonly place: Place) {
    this.canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      const { width, clientWidth } = this.canvas;
      const clicked = new Vector2(offsetX, offsetY).multiplyScalar(width / clientWidth);
      const gapTo = ({ box }: ColoredBox): number =>
        this.pixelOf(box.getCenter(new Vector3())).distanceTo(clicked);
      const nearest = this.boxes.toSorted((one, other) => gapTo(one) - gapTo(other)).at(0);
      if (nearest) {
        place.jump(place.poseToSee(nearest.box));
      }
    });
  }

  /**
   * The first box is drawn on top. While the pointer is over the map, its scale does not change.
   */
  show(boxes: ColoredBox[], eye: Vector3 | undefined): void {
    const { width, height } = this.canvas;
    const pen = this.canvas.getContext("2d");
    if (!pen) {
      return;
    }
    if (this.boxes.length === 0 || !this.canvas.matches(":hover")) {
      this.fit(
        boxes.reduce((sum, { box }) => sum.union(box), new Box3().setFromPoints(eye ? [eye] : [])),
      );
    }
    this.boxes = boxes;
    pen.reset();
    for (const { box, color } of boxes.toReversed()) {
      const { x, y } = this.pixelOf(box.getCenter(new Vector3()));
      const size = box.getSize(new Vector3()).multiplyScalar(this.pixelsPerVoxel);
      size.clampScalar(leastMarkPixels, Infinity);
      pen.fillStyle = `#${color.toString(16).padStart(6, "0")}`;
      pen.fillRect(x - size.x / 2, y - size.y / 2, size.x, size.y);
    }
    pen.fillStyle = "#9fa9b8";
    pen.font = "21px Inter";
    pen.fillText(`${formatDistance(width / this.pixelsPerVoxel)} across`, 12, height - 10);
    if (eye) {
      const { x, y } = this.pixelOf(eye);
      pen.translate(x, y);
      pen.rotate(-MathUtils.degToRad(this.place.pose.value?.yaw ?? 0));
      pen.fillStyle = "#eceff4";
      pen.fill(new Path2D("M14 0-10 9-5 0-10-9z"));
    }
  }

  private fit(whole: Box3): void {
    const size = whole.getSize(new Vector3()).clampScalar(leastSpanVoxels, Infinity);
    whole.getCenter(this.centre);
    const { width, height } = this.canvas;
    this.pixelsPerVoxel = Math.min(
      (width - 2 * marginPixels) / size.x,
      (height - 2 * marginPixels) / size.y,
    );
  }

  private pixelOf({ x, y }: Vector3): Vector2 {
    return new Vector2(x - this.centre.x, this.centre.y - y)
      .multiplyScalar(this.pixelsPerVoxel)
      .add(new Vector2(this.canvas.width / 2, this.canvas.height / 2));
  }
}
