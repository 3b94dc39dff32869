// The controls of the brush's card. Each follows the signals that its functions read.
import { effect, type Signal } from "@preact/signals-core";
import type { Material } from "#v1/world";
import type { Amount } from "../input/amount";
import { bindPressed, button, element } from "./dom";
import { materialName } from "./format";

export function shownIf(isShown: () => boolean, target: HTMLElement): HTMLElement {
  effect(() => {
    target.hidden = !isShown();
  });
  return target;
}

export function choice(label: string, isPressed: () => boolean, act: () => void): HTMLElement {
  const made = button("choice", act, label);
  bindPressed(made, isPressed);
  return made;
}

export function toggle(label: string, setting: Signal<boolean>): HTMLElement {
  return choice(
    label,
    () => setting.value,
    () => (setting.value = !setting.value),
  );
}

export function oneOf<T>(setting: Signal<T>, options: [string, T][]): HTMLElement {
  const choices = options.map(([label, value]) =>
    choice(
      label,
      () => setting.value === value,
      () => (setting.value = value),
    ),
  );
  return element("span", "choices", ...choices);
}

/** A slider, which is hidden while `amountOf` gives no amount. */
export function slider(
  label: string,
  amountOf: () => Amount | undefined | false,
  format: (value: number) => string,
): HTMLElement {
  const input = element("input", "");
  const text = element("span", "");
  input.type = "range";
  input.ariaLabel = label;
  input.addEventListener("input", () => {
    const amount = amountOf();
    if (amount) {
      amount.value = input.valueAsNumber;
    }
  });
  effect(() => {
    const amount = amountOf();
    if (amount) {
      const { least, most, step, value } = amount;
      Object.assign(input, { min: least, max: most, step, value });
      text.textContent = format(value);
    }
  });
  const made = element("label", "slider", element("span", "quiet", label), input, text);
  return shownIf(() => Boolean(amountOf()), made);
}

export function menu<T>(
  label: string,
  setting: Signal<T>,
  optionsOf: () => [string, T][],
): HTMLElement {
  const select = element("select", "");
  select.ariaLabel = label;
  select.addEventListener("change", () => {
    setting.value = optionsOf()[select.selectedIndex][1];
    // Give up the focus, so that the keys steer the camera again.
    select.blur();
  });
  effect(() => {
    const options = optionsOf();
    select.replaceChildren(...options.map(([text]) => new Option(text)));
    select.selectedIndex = options.findIndex(([, value]) => value === setting.value);
  });
  return element("label", "menu", element("span", "quiet", label), select);
}

export function swatches(
  label: string,
  materialsOf: () => Material[],
  isPressed: (id: number) => boolean,
  act: (id: number) => void,
): HTMLElement {
  const list = element("div", "swatches");
  list.role = "group";
  list.ariaLabel = label;
  effect(() => {
    const made = materialsOf().map((material) => {
      const swatch = button("swatch", () => {
        act(material.id);
      });
      swatch.style.backgroundColor = `#${material.color.toString(16).padStart(6, "0")}`;
      swatch.title = materialName(material);
      return { id: material.id, swatch };
    });
    list.replaceChildren(...made.map(({ swatch }) => swatch));
    return effect(() => {
      for (const { id, swatch } of made) {
        swatch.ariaPressed = String(isPressed(id));
      }
    });
  });
  return list;
}

/** Swatches of which any number may be chosen. */
export function materialSet(
  label: string,
  materialsOf: () => Material[],
  ids: Signal<number[]>,
): HTMLElement {
  const has = (id: number): boolean => ids.value.includes(id);
  const flip = (id: number): void => {
    ids.value = has(id) ? ids.value.filter((each) => each !== id) : [...ids.value, id];
  };
  const list = swatches(label, materialsOf, has, flip);
  return element("div", "line", element("span", "quiet caption", label), list);
}
