import { effect, type ReadonlySignal, signal } from "@preact/signals-core";
import { PerspectiveCamera, type Ray, Raycaster, Scene, type Vector2 } from "three";
import type { LoosePiece } from "#v1/tiles";
import type { Session } from "../link/session";
import type { Medium } from "../link/surroundings";
import { type Place, reachVoxels } from "../place";
import { directionOf } from "../space";
import { BoxMarks } from "./box_marks";
import { Painter } from "./painter";
import { Pieces } from "./pieces";
import type { Terrain } from "./terrain";

/** Beyond the widest view, which reaches 8 tiles of level 8. */
const farVoxels = 100_000;
const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)");

/** The canvas. It draws a frame only when something that it shows has changed. */
export class Stage {
  /** Things drawn among the terrain. Call `redraw` after changing them. */
  readonly marks = new Scene();
  readonly hasLamp = signal(true);
  readonly showsInstances = signal(true);
  /** Whether the canvas shows every change that asked for a frame. */
  readonly isDrawn = signal(true);

  private readonly camera = new PerspectiveCamera(62, 1, 0.3, farVoxels);
  private readonly pieces: Pieces;
  private readonly painter: Painter;

  /** Throws if the browser has no WebGL 2. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly session: Session,
    private readonly place: Place,
    readonly terrain: Terrain,
    private readonly medium: ReadonlySignal<Medium>,
  ) {
    this.pieces = new Pieces(terrain);
    this.painter = new Painter(canvas, terrain, this.pieces, this.marks);
    this.camera.up.set(0, 0, 1);
    effect(() => {
      const { palette = [], scatter = [] } = session.world.value ?? {};
      this.painter.setWorld(palette, scatter);
    });
    this.showsInstances.subscribe((isShown) => (terrain.instances.scene.visible = isShown));
    for (const input of [
      session.world,
      place.pose,
      place.lodCount,
      this.hasLamp,
      this.showsInstances,
      medium,
      terrain.previewVersion,
    ]) {
      input.subscribe(this.redraw);
    }
    // Blank the canvas once the token that allowed the last picture is no longer accepted.
    effect(() => {
      canvas.classList.toggle("blank", !session.world.value);
    });
    new ResizeObserver(this.redraw).observe(canvas);
    canvas.addEventListener("webglcontextrestored", this.redraw);
  }

  /**
   * Shows tiles as they arrive or, if the user prefers reduced motion, once the view is complete.
   */
  showTilesOf(isComplete: () => boolean): void {
    let shownVersion = 0;
    effect(() => {
      const version = this.terrain.version.value;
      if (version !== shownVersion && (isComplete() || !prefersStillness.matches)) {
        shownVersion = version;
        this.redraw();
      }
    });
  }

  /** Animates the falling pieces. If the user prefers reduced motion, the rock just disappears. */
  readonly drop = (pieces: LoosePiece[]): void => {
    if (pieces.length > 0 && !prefersStillness.matches) {
      this.pieces.add(pieces, performance.now());
      this.redraw();
    }
  };

  addBoxMarks(opacity = 0.25): BoxMarks {
    const boxes = new BoxMarks(this.redraw, opacity);
    this.marks.add(boxes);
    return boxes;
  }

  readonly redraw = (): void => {
    if (this.isDrawn.peek()) {
      this.isDrawn.value = false;
      requestAnimationFrame(() => {
        this.pieces.advance(performance.now());
        this.draw();
        this.isDrawn.value = true;
        if (!this.pieces.isEmpty) {
          this.redraw();
        }
      });
    }
  };

  /** The ray from the camera through a point of the canvas, whose sides run from -1 to 1. */
  rayThrough(point: Vector2): Ray {
    const raycaster = new Raycaster();
    this.aimCamera();
    raycaster.setFromCamera(point, this.camera);
    return raycaster.ray;
  }

  private aimCamera(): void {
    const { camera, canvas } = this;
    const pose = this.place.pose.peek();
    if (pose) {
      camera.position.copy(pose.position);
      camera.lookAt(directionOf(pose).add(pose.position));
      camera.aspect = canvas.clientWidth / canvas.clientHeight;
      camera.updateProjectionMatrix();
      camera.updateMatrixWorld();
    }
  }

  private draw(): void {
    const world = this.session.world.value;
    const stratum = this.place.stratum.value;
    const hasArea = this.canvas.clientWidth * this.canvas.clientHeight > 0;
    if (world && stratum && this.place.pose.value && hasArea) {
      this.aimCamera();
      this.painter.draw({
        camera: this.camera,
        stratum,
        medium: this.medium.value,
        reachVoxels: reachVoxels(this.place.lodCount.value, world.radiusTiles),
        hasLamp: this.hasLamp.value,
      });
    }
  }
}
