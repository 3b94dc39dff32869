import {
  type BufferGeometry,
  Color,
  EdgesGeometry,
  GreaterDepth,
  Group,
  LessEqualDepth,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  ShaderMaterial,
} from "three";
import type { Brush } from "#v1/edits";
import { toVector } from "../space";
import { geometryOf } from "./brush_geometry";
import fragmentShader from "./shaders/ghost.frag.glsl";
import vertexShader from "./shaders/ghost.vert.glsl";

/** Faces that meet at more than this have a line between them. */
const creaseDegrees = 25;

const inSight = { transparent: true, depthWrite: false, depthFunc: LessEqualDepth };
const inRock = { ...inSight, depthFunc: GreaterDepth };

/** The shapes of some brushes, as a tint with edges, which shows faintly through rock. */
export class Ghost extends Group {
  private readonly faces = new MeshBasicMaterial({ ...inSight, depthTest: false, opacity: 0.1 });
  private readonly tint = new Color();
  /** These faces are drawn slightly nearer, since a previewed surface lies in the same place. */
  private readonly nearFaces = new ShaderMaterial({
    ...inSight,
    vertexShader,
    fragmentShader,
    uniforms: { tint: { value: this.tint } },
    polygonOffset: true,
    polygonOffsetFactor: -4,
    polygonOffsetUnits: -4,
  });
  private readonly edges = [
    new LineBasicMaterial(inSight),
    new LineBasicMaterial({ ...inRock, opacity: 0.35 }),
  ];
  private readonly geometries: BufferGeometry[] = [];

  show(brushes: Brush[], color: number): void {
    this.clear();
    for (const geometry of this.geometries.splice(0)) {
      geometry.dispose();
    }
    this.tint.set(color);
    for (const material of [this.faces, ...this.edges]) {
      material.color.set(color);
    }
    for (const brush of brushes) {
      const solid = geometryOf(brush);
      const outline = new EdgesGeometry(solid, creaseDegrees);
      this.geometries.push(solid, outline);
      const part = new Group().add(
        ...[this.faces, this.nearFaces].map((material) => new Mesh(solid, material)),
        ...this.edges.map((material) => new LineSegments(outline, material)),
      );
      part.position.copy(toVector(brush.a));
      this.add(part);
    }
  }
}
