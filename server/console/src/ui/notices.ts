import { explain } from "../link/failures";
import { part } from "./dom";

let timer: ReturnType<typeof setTimeout> | undefined;

function showToast(text: string, role: "status" | "alert", milliseconds: number): void {
  const toast = part("toast");
  Object.assign(toast, { textContent: text, role, hidden: false });
  clearTimeout(timer);
  timer = setTimeout(hideToast, milliseconds);
}

export function hideToast(): void {
  part("toast").hidden = true;
}

export function showNotice(text: string): void {
  showToast(text, "status", 5000);
}

/** Says for some seconds why something that the user asked for did not happen. */
export function showFailure(error: unknown): void {
  showToast(typeof error === "string" ? error : explain(error), "alert", 12_000);
}

/** A browser denies its clipboard to a page without TLS, unless the page is from this machine. */
export async function copyText(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    showNotice(`Copied ${text}`);
  } catch {
    showFailure(`The browser does not let this page copy. Select it here: ${text}`);
  }
}
