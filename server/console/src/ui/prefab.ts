import { effect } from "@preact/signals-core";
import type { Brush } from "../input/brush";
import { type Clipboard, cornersOf } from "../link/clipboard";
import { metresPerVoxel } from "../space";
import { coalesced } from "../timing";
import { button, element } from "./dom";
import { showFailure } from "./notices";
import { shownIf } from "./widgets";

function describe(stamp: Uint8Array | undefined): string {
  if (!stamp) {
    return "Nothing is copied";
  }
  const [low, high] = cornersOf(stamp);
  return `Prefab of ${high.sub(low).multiplyScalar(metresPerVoxel).toArray().join(" × ")} m`;
}

function save(stamp: Uint8Array): void {
  const link = element("a", "");
  link.download = "prefab.stamp";
  link.href = URL.createObjectURL(new Blob([new Uint8Array(stamp)]));
  link.click();
  URL.revokeObjectURL(link.href);
}

/** Shows the current prefab, with buttons to save and load it. Choosing Paste uploads it. */
export function prefabControls(brush: Brush, clipboard: Clipboard): HTMLElement {
  const upload = coalesced(() =>
    brush.uses("paste") ? clipboard.upload().catch(showFailure) : undefined,
  );
  for (const input of [brush.tool, clipboard.stamp, clipboard.asset]) {
    input.subscribe(upload);
  }

  const picker = Object.assign(element("input", ""), { type: "file", accept: ".stamp" });
  picker.addEventListener("change", () => {
    for (const file of picker.files ?? []) {
      clipboard.load(file).then(() => (brush.chosenTool.value = "paste"), showFailure);
    }
    picker.value = "";
  });
  const pick = (): void => {
    picker.click();
  };
  const saveHeld = (): void => {
    if (clipboard.stamp.value) {
      save(clipboard.stamp.value);
    }
  };
  const text = element("span", "name");
  const saver = button("link", saveHeld, "Save");
  effect(() => {
    text.textContent = describe(clipboard.stamp.value);
    saver.disabled = !clipboard.stamp.value;
  });
  const controls = element("span", "prefab", text, saver, button("link", pick, "Load"));
  return shownIf(() => brush.uses("copy", "paste"), controls);
}
