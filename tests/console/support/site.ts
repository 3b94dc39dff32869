// A place to build on: a floor with a slope on it, and a console that looks down on both.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import { after } from "node:test";
import { launchBrowser, settled } from "./browser";
import { ConsolePage, smallWindow } from "./console_page";
import { Server } from "./server";

export const floorZ = -188;
export const skyZ = -160;
export const overSite = "#camera=-36,0,-140&yaw=0&pitch=-60";

/** A level floor, and at y > 0 a slope of 1 in 4 that rises from it at x = -8. */
export const ground = {
  brushes: [
    { shape: "rounded_box", operation: "add_rock", a: [0, 0, floorZ - 8], b: [48, 48, 8] },
    { shape: "wedge", operation: "add_rock", a: [12, 20, floorZ + 5], b: [20, 20, 5] },
  ].map((brush) => ({ ...brush, material: "sand" })),
};

export const directory = fs.mkdtempSync(`${os.tmpdir()}/console-`);
export const worldFile = `${directory}/world.json`;
const streaming = { lod_count: 1, radius: 2 };
const strata = [{ archetype: "flat_plain" }];
fs.writeFileSync(worldFile, JSON.stringify({ schema_version: 1, seed: 1337, streaming, strata }));

export const browser = await launchBrowser();
export const context = await browser.newContext({
  ...smallWindow,
  deviceScaleFactor: 0.2,
  viewport: { width: 1400, height: 760 },
});
after(async () => {
  await browser.close();
  fs.rmSync(directory, { recursive: true });
});

export async function openSite(): Promise<{ server: Server; user: ConsolePage }> {
  const server = await Server.start(["--world", worldFile, "--dev"]);
  after(() => server.stop());
  server.edit(ground);
  const user = await ConsolePage.open(context, server.url + overSite);
  await settled(user.page, "Live · 1 edit");
  return { server, user };
}

/** Waits until the console shows so many more entries than the log had before the action. */
export async function expectEntries(
  { server, user }: { server: Server; user: ConsolePage },
  count: number,
  act: () => Promise<unknown>,
): Promise<void> {
  const length = server.log().length + count;
  await act();
  await settled(user.page, `Live · ${length} edit`);
  assert.equal(server.log().length, length);
}

export function assertNear(actual: number[], expected: number[], tolerance = 0.05): void {
  assert.ok(
    expected.every((value, index) => Math.abs(actual[index] - value) <= tolerance),
    `expected ${expected.join()}, found ${actual.join()}`,
  );
}
