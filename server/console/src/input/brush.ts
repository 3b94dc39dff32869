import { computed, type Signal, signal } from "@preact/signals-core";
import { BrushDirection } from "#v1/edits";
import type { Session } from "../link/session";
import { Amount } from "./amount";
import type { Form } from "./forms";
import { nameChoice } from "./name_choice";
import { type ToolName, tools } from "./tools";

const nameOf = ({ name }: { name: string }): string => name;

/** The chosen tool and its settings. Lengths are in voxels, and angles in degrees. */
export class Brush {
  readonly chosenTool = signal<ToolName>("fly");
  readonly chosenMaterial = signal<number | undefined>();
  private readonly chosenForms = signal<Partial<Record<ToolName, Form>>>({});

  readonly yaw = new Amount(0, -180, 180, 1);
  readonly pitch = new Amount(0, -90, 90, 1);
  readonly roll = new Amount(0, -180, 180, 1);
  readonly taper = new Amount(0, 0, 1, 0.05);
  readonly cornerRadius = new Amount(0, 0, 16, 0.5);
  readonly roughness = new Amount(0, 0, 8, 0.25);

  readonly direction = signal(BrushDirection.UNSPECIFIED);
  /** Whether a flatten takes the slope that it first touches, and is not level. */
  readonly keepsSlope = signal(false);
  readonly strength = new Amount(1, 0.05, 1, 0.05);
  readonly falloff = new Amount(2, 0, 16, 0.5);
  readonly erodeDistance = new Amount(0.4, 0.04, 4, 0.04);
  readonly erodesOutward = signal(false);

  readonly collapses = signal(true);
  /** The scale of a planted instance. */
  readonly scale = new Amount(1, 0.5, 2, 0.05);
  readonly layerNames = computed(() => this.session.world.value?.scatter.map(nameOf) ?? []);
  readonly agentNames = computed(() => this.session.world.value?.agents.map(nameOf) ?? []);
  readonly layer: Signal<string>;
  readonly agent: Signal<string>;

  /** Ids of materials. */
  readonly spare = signal<number[]>([]);
  readonly substitute = signal<number[]>([]);
  readonly power = signal<number | undefined>();

  readonly drawsLines = signal(false);
  /** What positions and angles snap to, or 0. */
  readonly gridStep = signal(1);
  readonly angleStep = signal(15);
  /** The z of the plane that takes the place of the ground, if any. */
  readonly lockedHeight = signal<number | undefined>();

  readonly tool = computed(() =>
    this.obstacleTo(this.chosenTool.value) === "" ? this.chosenTool.value : "fly",
  );
  /** Whether the tool acts on one place of the ground, or on what stands there. */
  readonly isPointed = computed(() => this.uses("harvest", "plant", "path"));
  readonly shapesRock = computed(() => !this.uses("fly") && !this.isPointed.value);
  /** The tool's shape. Fly, Paste and the tools that are `isPointed` have none. */
  readonly form = computed(
    () => this.chosenForms.value[this.tool.value] ?? tools[this.tool.value].forms.at(0),
  );
  /** Whether the tool acts a little at a time, and so goes on while it is held. */
  readonly isGradual = computed(() => this.uses("smooth", "erode"));
  readonly drag = computed(() => {
    if (this.uses("paste") || this.isPointed.value) {
      return "move";
    }
    const isLine = this.drawsLines.value && !this.isGradual.value;
    return this.form.value?.drag ?? (isLine ? "line" : "free");
  });
  readonly canDig = computed(() => {
    const onlyFills = this.uses("flatten", "paste")
      ? this.direction.value === BrushDirection.UP
      : this.uses("erode") && this.erodesOutward.value;
    return this.uses("dig", "flatten", "smooth", "erode", "paste", "heal") && !onlyFills;
  });
  /** Paste and Heal never collapse rock, since what they bring back may be meant to float. */
  readonly canCollapse = computed(() => this.canDig.value && !this.uses("paste", "heal"));
  readonly placesMaterial = computed(() =>
    this.uses("flatten", "paste")
      ? this.direction.value !== BrushDirection.DOWN
      : this.uses("build", "paint") || (this.uses("erode") && this.erodesOutward.value),
  );

  readonly palette = computed(() => this.session.world.value?.palette ?? []);
  /** The materials that this token may place. */
  readonly materials = computed(() =>
    this.palette.value.filter(
      ({ diggable, placeable }) => diggable && (placeable || this.session.allows("any_material")),
    ),
  );
  readonly material = computed(
    () =>
      this.materials.value.find(({ id }) => id === this.chosenMaterial.value) ??
      this.materials.value.at(0),
  );

  constructor(private readonly session: Session) {
    this.layer = nameChoice(() => this.layerNames.value);
    this.agent = nameChoice(() => this.agentNames.value);
  }

  uses(...names: ToolName[]): boolean {
    return names.includes(this.tool.value);
  }

  chooseForm(form: Form): void {
    this.chosenForms.value = { ...this.chosenForms.value, [this.tool.value]: form };
  }

  /** Whether the option applies to the current tool and shape. */
  offers(option: Form["options"][number]): boolean {
    const form = this.form.value;
    if (!form) {
      return option === "turn"
        ? this.uses("paste", "plant")
        : option === "tilt" && this.uses("paste");
    }
    // A line sets the direction, so it cannot be turned or tilted. A sphere can taper only when it
    // is drawn as a line.
    const isLine = !form.drag && this.drag.value === "line";
    const applies = {
      turn: !isLine,
      tilt: !isLine,
      taper: isLine || form.height !== undefined,
      corners: true,
    };
    return form.options.includes(option) && applies[option];
  }

  /** Turns the shape by some steps of the angle that it snaps to. */
  turn(steps: number): void {
    const yaw = this.yaw.value + steps * (this.angleStep.value || 15);
    this.yaw.value = yaw - 360 * Math.ceil(yaw / 360 - 0.5);
  }

  /** Why the tool cannot be used now, or empty. */
  obstacleTo(tool: ToolName): string {
    if (tools[tool].operation === undefined) {
      const subject = tool === "copy" ? "Copying" : "Finding a path";
      return tool === "fly" ? "" : this.session.obstacleTo(subject, "view");
    }
    const needsLayers = tool === "harvest" || tool === "plant";
    const isBare = needsLayers && this.layerNames.value.length === 0;
    const inPast = this.session.past.value === undefined ? "" : "The past cannot be edited.";
    const lacking =
      tool === "heal"
        ? this.session.obstacleTo("Healing", "edit", "heal")
        : this.session.obstacleTo("Editing", "edit");
    return lacking || inPast || (isBare ? "This world has no scatter layers." : "");
  }
}
