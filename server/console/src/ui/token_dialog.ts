import { computed, effect, signal } from "@preact/signals-core";
import { mostTokenBytes, token } from "../link/api";
import type { Session } from "../link/session";
import { bindShown, bindText, find, onClick } from "./dom";

/** Asks for a token whenever the server refuses the one held, and lets the user change it. */
export function showTokenDialog(session: Session): void {
  const dialog = find("sign-in", HTMLDialogElement);
  const input = find("token", HTMLInputElement);
  const isLocked = computed(() => session.link.value.state === "locked");
  const isOverlong = signal(false);

  effect(() => {
    if (!isLocked.value) {
      dialog.close();
    } else if (!dialog.open) {
      dialog.showModal();
    }
  });
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    // A pasted token may come with line breaks, or as a whole header's value.
    const text = input.value.replace(/^\s*Bearer\s/i, "").replace(/[^!-~]/g, "");
    input.value = "";
    isOverlong.value = text.length > mostTokenBytes;
    if (!isOverlong.value) {
      token.value = text;
      if (!isLocked.value) {
        dialog.close();
      }
    }
  });
  onClick("account", () => {
    dialog.showModal();
  });
  onClick("sign-out", () => {
    token.value = "";
    location.reload();
  });

  bindText("token-problem", () => {
    if (isOverlong.value) {
      return "That is too long to be a token.";
    }
    return isLocked.value && token.value ? (session.link.value.reason ?? "") : "";
  });
  const change = (): string => (isLocked.value ? "Enter a token" : "Change");
  bindText("account", () => session.world.value?.author ?? change());
  bindShown("account-row", () => isLocked.value || token.value !== "");
  bindShown("sign-out", () => token.value !== "");
}
