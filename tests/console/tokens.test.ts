// What the console offers to each token. The tests share a page, and run in order.
import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { settled } from "./support/browser";
import { ConsolePage } from "./support/console_page";
import { Server, voxelforge } from "./support/server";
import { context, directory, worldFile } from "./support/site";

const secret = ["--secret-file", `${directory}/secret`];
fs.writeFileSync(secret[1], voxelforge(["token", "--new-secret"]));
const words = ["--world", worldFile, "--data", `${directory}/data`, ...secret];
// On an address of its own, no other program's connection takes the port while the server is down.
let server = await Server.start(words, "127.0.0.2:0");
after(() => server.stop());

const user = await ConsolePage.open(context, `${server.url}#camera=56,32,-170&yaw=0&pitch=-60`);
const { page } = user;
const requested: string[] = [];
page.on("request", (request) => requested.push(request.url()));
const countOf = (method: string): number => requested.filter((url) => url.endsWith(method)).length;
let unedited = "";

function tokenFor(author: string, role: string, ...more: string[]): string {
  const world = ["--world-id", server.announced.world_id];
  return voxelforge(["token", ...secret, ...world, "--author", author, "--role", role, ...more]);
}

async function become(author: string, ...more: string[]): Promise<void> {
  await page.locator("#account").click();
  await user.signIn(tokenFor(author, "player", ...more));
  await user.shows("#account", author);
}

test("a token decides what is offered, and outlasts a restart of the server", async () => {
  await user.signIn("forged");
  await user.shows("#token-problem", /token/i);
  await user.signIn(tokenFor("a-viewer", "viewer"));
  unedited = await user.terrain("Live · 0 edits");
  await user.shows("#entries", "needs a token with the log scope");
  assert.ok(await user.button(/^Dig/).isDisabled());
  assert.ok(await user.button("Roll back all").isDisabled());

  await user.button("a-viewer").click();
  const token = tokenFor("a-player", "player", "--scope", "undo");
  await user.signIn(` Bearer ${token} `);
  await user.shows("#account", "a-player");
  await server.stop();
  await user.shows("#status", "Reconnecting");
  server = await Server.start(words, server.announced.http);
  await settled(page);
  await user.use("Dig");
  assert.notEqual(await user.terrain("Live · 1 edit"), unedited);
  assert.ok(![...requested, page.url()].some((url) => url.includes(token)));
});

test("a player undoes with the scope undo, and is told if it is missing", async () => {
  await page.keyboard.press("Control+z");
  assert.equal(await user.terrain("Live · 2 edits"), unedited);
  await become("plain");
  await page.keyboard.press("Control+z");
  await user.shows("#toast", "needs a token with the undo scope");
});

test("without the scope preview, what can dig has only its ghost", async () => {
  await user.choose("Dig");
  await page.mouse.move(...user.middle);
  assert.notEqual(await user.terrain("Live · 2 edits"), unedited);
  assert.equal(countOf("PreviewEdit"), 0);
  await page.keyboard.press("3");
  await user.shows("#outcome", "Adds");
  await page.keyboard.press("Escape");
});

test("without the scope upload, a prefab that the world has can be pasted", async () => {
  const file = `${directory}/floor.stamp`;
  const asAdmin = ["--server", server.announced.grpc, "--token", tokenFor("admin", "admin")];
  voxelforge(["copy", ...asAdmin, "--box", "50,30,-192,58,38,-186", "--out", file]);
  voxelforge(["paste", ...asAdmin, file, "--to", "500,0,-180"]);
  await user.choose("Paste", "Up");
  await user.load(file);
  await page.mouse.move(...user.middle);
  await user.shows("#outcome", "Adds");
  await user.use("Paste");
  assert.notEqual(await user.terrain("Live · 5 edits"), unedited);
});

test("a token with an area starts inside it, and keeps its view when the camera leaves", async () => {
  await become("tenant", "--area", "200,200,-200,260,260,-160");
  await user.shows("#position", /^2[0-6]\d, 2[0-6]\d, -1[6-9]\d$/);
  await page.waitForURL(/camera=2/);
  await settled(page);

  // A view that asked for this place or these levels would be refused, and never settle.
  await page.goto(`${server.url}#camera=400,230,-180&yaw=180&pitch=0&levels=5`);
  await user.shows("#area-banner", "outside this token's area");
  await settled(page);
  assert.ok(await page.locator("#problem").isHidden());
  await user.choose("Go back");
  await page.locator("#area-banner").waitFor({ state: "hidden" });
  assert.deepEqual(user.faults, []);
});
