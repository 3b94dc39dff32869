import { signal } from "@preact/signals-core";
import { MathUtils } from "three";

/** A setting that a slider shows. */
export class Amount {
  private readonly current;

  constructor(
    initial: number,
    readonly least: number,
    readonly most: number,
    readonly step: number,
  ) {
    this.current = signal(initial);
  }

  get value(): number {
    return this.current.value;
  }

  set value(value: number) {
    this.current.value = MathUtils.clamp(value, this.least, this.most);
  }
}

/** The nearest multiple of `step`, or the value itself if `step` is 0. */
export function snapped(value: number, step: number): number {
  return step > 0 ? Math.round(value / step) * step : value;
}
