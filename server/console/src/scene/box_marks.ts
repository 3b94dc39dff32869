import {
  type Box3,
  BoxGeometry,
  BufferGeometry,
  Color,
  EdgesGeometry,
  Float32BufferAttribute,
  GreaterDepth,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  Vector3,
} from "three";

export interface ColoredBox {
  box: Box3;
  /** As 0xRRGGBB. */
  color: number;
}

const cube = new BoxGeometry();
const faceCorners = cube.toNonIndexed().attributes.position;
const edgeCorners = new EdgesGeometry(cube).attributes.position;

const inSight = { transparent: true, depthWrite: false, vertexColors: true };
const inRock = { ...inSight, depthFunc: GreaterDepth };

/** Tinted boxes with edges, which show faintly through rock. */
export class BoxMarks extends Group {
  private readonly faces = new BufferGeometry();
  private readonly edges = new BufferGeometry();
  private shown = "[]";

  constructor(
    private readonly onChange: () => void,
    opacity: number,
  ) {
    super();
    this.visible = false;
    this.add(
      new Mesh(this.faces, new MeshBasicMaterial({ ...inSight, opacity })),
      new Mesh(this.faces, new MeshBasicMaterial({ ...inRock, opacity: opacity / 3 })),
      new LineSegments(this.edges, new LineBasicMaterial(inSight)),
      new LineSegments(this.edges, new LineBasicMaterial({ ...inRock, opacity: 0.3 })),
    );
  }

  show(boxes: ColoredBox[]): void {
    const wanted = JSON.stringify(boxes);
    if (wanted === this.shown) {
      return;
    }
    this.shown = wanted;
    this.visible = boxes.length > 0;
    // Vertices are relative to one of the boxes, which keeps them exact far from the origin.
    boxes.at(0)?.box.getCenter(this.position);
    this.fill(this.faces, faceCorners, boxes);
    this.fill(this.edges, edgeCorners, boxes);
    this.onChange();
  }

  private fill(geometry: BufferGeometry, corners: typeof faceCorners, boxes: ColoredBox[]): void {
    const positions: number[] = [];
    const colors: number[] = [];
    for (const { box, color } of boxes) {
      const centre = box.getCenter(new Vector3()).sub(this.position);
      const size = box.getSize(new Vector3());
      for (let index = 0; index < corners.count; index++) {
        positions.push(
          ...new Vector3().fromBufferAttribute(corners, index).multiply(size).add(centre),
        );
        colors.push(...new Color(color));
      }
    }
    geometry.dispose();
    geometry.setAttribute("position", new Float32BufferAttribute(positions, 3));
    geometry.setAttribute("color", new Float32BufferAttribute(colors, 3));
    geometry.computeBoundingSphere();
  }
}
