// Browsers, drawing in software and kept off the network.
import { existsSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, chromium, firefox, type Page } from "playwright-core";

export const patienceMilliseconds = Number(process.env.CONSOLE_PATIENCE_MS ?? 180_000);

/** The program that a variable such as CHROMIUM names, or else the one on PATH. */
function findProgram(variable: string, name: string): string {
  const onPath = (process.env.PATH ?? "").split(path.delimiter).map((each) => `${each}/${name}`);
  const found = process.env[variable] ?? onPath.find(existsSync);
  if (found === undefined) {
    throw new Error(`${name} is not on PATH, and ${variable} is not set`);
  }
  return found;
}

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: findProgram("CHROMIUM", "chromium"),
    timeout: patienceMilliseconds,
    args: [
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      // Otherwise the page's panels too would be drawn through the emulated GPU.
      "--disable-gpu-compositing",
      "--disable-gpu-rasterization",
      "--disable-gpu-watchdog",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE 127.0.0.2",
    ],
  });
}

/** An ordinary Firefox, driven through WebDriver BiDi. It has WebGL only on a display. */
export function launchFirefox(): Promise<Browser> {
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: findProgram("FIREFOX", "firefox-esr"),
    headless: false,
    timeout: patienceMilliseconds,
    firefoxUserPrefs: {
      "webgl.force-enabled": true,
      "ui.prefersReducedMotion": 1,
      "network.dns.disabled": true,
    },
  });
}

/** Waits until a condition holds. */
export async function eventually(holds: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + patienceMilliseconds;
  while (!(await holds())) {
    if (Date.now() > deadline) {
      throw new Error(`it never held: ${holds.toString()}`);
    }
    await sleep(100);
  }
}

/** Waits until the console has drawn a complete view, and its status is such as `Live · 2 edits`. */
export async function settled(page: Page, status: string | RegExp = /^Live/): Promise<void> {
  const withStatus = page.locator("body", { has: page.locator("#status", { hasText: status }) });
  await withStatus.locator("#view[aria-busy=false]").waitFor();
}
