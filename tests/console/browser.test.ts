// The console in Chromium, against real servers. The tests share pages, and run in order.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import os from "node:os";
import { after, test } from "node:test";
import { launchBrowser, settled } from "./support/browser";
import { ConsolePage, smallWindow } from "./support/console_page";
import { markup } from "./support/crowd";
import { Server } from "./support/server";

const world = {
  schema_version: 1,
  name: `World ${markup}`,
  seed: 1337,
  streaming: { lod_count: 1, radius: 2 },
  strata: [
    { name: `Upper ${markup}`, archetype: "flat_plain" },
    { name: "Lower", archetype: "maze" },
  ],
};
const overFloor = "#camera=56,32,-180&yaw=0&pitch=-60";

const directory = fs.mkdtempSync(`${os.tmpdir()}/console-`);
const worldFile = `${directory}/world.json`;
fs.writeFileSync(worldFile, JSON.stringify(world));
const serving = ["--world", worldFile, "--dev"];
// On an address of its own, no other program's connection takes the port while the server is down.
let server = await Server.start(serving, "127.0.0.2:0");
const browser = await launchBrowser();
// Pages of one context share its six connections to the host.
const context = await browser.newContext(smallWindow);
const first = await ConsolePage.open(context, server.url + overFloor);
const second = await ConsolePage.open(context, server.url + overFloor);
const unedited = await second.terrain("Live · 0 edits");
let dug = "";

const grpcWeb = "application/grpc-web+proto";
const infoPath = "voxelforge.v1.WorldService/GetWorldInfo";
const emptyFrame = Buffer.alloc(5);
const uneditedInfo = await fetch(server.url + infoPath, {
  method: "POST",
  headers: { "Content-Type": grpcWeb },
  body: emptyFrame,
}).then(async (response) => Buffer.from(await response.arrayBuffer()));

after(async () => {
  await browser.close();
  await server.stop();
  fs.rmSync(directory, { recursive: true });
});

test("a dig in one console changes the terrain in the other", async () => {
  assert.equal(await first.terrain("Live · 0 edits"), unedited);
  await first.use("Dig");
  dug = await second.terrain("Live · 1 edit");
  assert.notEqual(dug, unedited);
  assert.equal(await first.terrain("Live · 1 edit"), dug);
  await second.shows("#entries li", /console.*Dug [\d.]+ m³/);
});

test("the time slider shows the past, which cannot be edited", async () => {
  await second.page.getByRole("slider", { name: "Time" }).fill("0");
  assert.equal(await second.terrain("Past · 0 edits"), unedited);
  assert.ok(await second.button(/^Dig/).isDisabled());
  await second.button("Back to live").click();
  assert.equal(await second.terrain("Live · 1 edit"), dug);
});

test("a node that lags behind the console is not taken for a restore", async () => {
  await second.page.getByRole("slider", { name: "Time" }).fill("0");
  await second.shows("#time-label", "0 of 1");
  let refusals = 0;
  await second.page.route(`**/${infoPath}`, async (route) => {
    const hasCursor = route.request().postDataBuffer()?.length !== emptyFrame.length;
    refusals += hasCursor ? 1 : 0;
    await route.fulfill({
      contentType: grpcWeb,
      body: hasCursor ? Buffer.from("\x80\0\0\0\x10grpc-status:14\r\n", "latin1") : uneditedInfo,
    });
  });
  for (let calls = 0; calls < 5; calls++) {
    await second.page.waitForResponse(`**/${infoPath}`);
  }
  assert.ok(refusals > 0);
  assert.equal(await second.page.locator("#time-label").textContent(), "0 of 1");
  assert.deepEqual(second.faults, []);
  await second.page.unrouteAll({ behavior: "wait" });
  await second.page.close();
});

test("building and painting use the chosen material", async () => {
  await first.button(/^Build/).click();
  await first.button("snow").click();
  await first.use("Build");
  const built = await first.terrain("Live · 2 edits");
  await first.shows("#entries li", /Built [\d.]+ m³ snow/);
  await first.button(/^Paint/).click();
  await first.button("coral").click();
  await first.use("Paint");
  const painted = await first.terrain("Live · 3 edits");
  await first.shows("#entries li", "Painted coral");
  assert.equal(new Set([dug, built, painted]).size, 3);
});

test("a rollback previews a filter, takes out exactly that, and can be undone", async () => {
  const brushes = [{ shape: "sphere", operation: "carve", a: [900, 0, -250], radius: 3 }];
  server.edit({ author: markup, brushes });
  const edited = await first.terrain("Live · 4 edits");
  await first.page.getByRole("searchbox", { name: "Author" }).fill("console");
  await first.page.locator("#entries li", { hasText: "#4" }).waitFor({ state: "detached" });
  await first.button("Roll back all").click();
  await first.shows("dialog[open]", /Roll back 3 edits\?.*Puts back/s);
  assert.equal(server.log().length, 4);

  await first.page.getByLabel("Reason").fill(`Because ${markup}`);
  await first.button(/^Roll back$/).click();
  assert.equal(await first.terrain("Live · 5 edits"), unedited);
  await first.shows("#entries .rolled-back", "#1");
  await first.button("Undo edit 5").click();
  await first.button(/^Restore$/).click();
  assert.equal(await first.terrain("Live · 6 edits"), edited);
});

test("a broken route is listed and drawn, and names stay text", async () => {
  const before = await first.terrain("Live · 6 edits");
  const waypoints = [
    [60, 24, -187],
    [60, 40, -187],
  ];
  server.edit({ route: { add: { id: `Route ${markup}`, waypoints } } });
  await first.page.getByRole("searchbox", { name: "Author" }).fill("");
  await first.shows("#entries .author", markup);
  await first.shows("#entries .detail", `Because ${markup}`);
  await first.shows("h1", `World ${markup}`);
  await first.shows(".stratum", `Upper ${markup}`);
  await first.button(/^Routes/).click();
  await first.shows("#route-list li", `Route ${markup}Broken`);
  assert.equal(await first.page.locator("img[src=x]").count(), 0);
  assert.notEqual(await first.terrain("Live · 7 edits"), before);
});

test("the charts follow the server, and an idle view draws nothing", async () => {
  const { page } = first;
  const clears = await page.evaluateHandle(`(() => {
    const counter = { count: 0 };
    const clear = WebGL2RenderingContext.prototype.clear;
    WebGL2RenderingContext.prototype.clear = function (mask) {
      counter.count++;
      clear.call(this, mask);
    };
    return counter;
  })()`);
  await first.button("Metrics").click();
  await first.shows(".chart", /Log length7/);
  await page.waitForResponse(/metrics$/);
  await page.waitForResponse(/GetWorldInfo$/);
  assert.deepEqual(await clears.jsonValue(), { count: 0 });
  await page.keyboard.press("l");
  await settled(page);
  assert.deepEqual(await clears.jsonValue(), { count: 2 }, "one frame, of terrain and water");
});

test("a page on another site can neither edit nor frame the console", async () => {
  // An edit that carves a sphere of radius 2 at the origin.
  const edit = [10, 19, 34, 17, 18, 15, 8, 1, 16, 1, 26, 0, 41, 0, 0, 0, 0, 0, 0, 0, 64];
  const body = [0, 0, 0, 0, edit.length, ...edit];
  const url = `${server.url}voxelforge.v1.EditService/SubmitEdit`;
  const attempts = `Promise.allSettled(["cors", "no-cors"].map((mode) => fetch("${url}", {
    method: "POST", mode, body: new Uint8Array(${JSON.stringify(body)}),
    headers: { "Content-Type": "application/grpc-web+proto" } }).then((answer) => answer.blob())))`;

  const site = http.createServer((_, response) =>
    response.end(`<iframe src="${server.url}"></iframe>`),
  );
  await once(site.listen(0, "127.0.0.1"), "listening");
  const page = await context.newPage();
  await page.goto(`http://127.0.0.1:${(site.address() as AddressInfo).port}/`);
  await page.evaluate(attempts);
  assert.equal(page.frames().length, 2);
  assert.equal(await page.frames()[1].locator("#view").count(), 0);
  await page.close();
  site.close();
  assert.equal(server.log().length, 7);

  await first.page.evaluate(attempts);
  assert.equal(server.log().length, 8, "the console's own page can send that edit");
});

test("--dev keeps the last good world, and takes up a saved one with the same edits", async () => {
  const before = await first.terrain("Live · 8 edits");
  fs.writeFileSync(worldFile, JSON.stringify({ ...world, sed: 1 }));
  await first.shows("#world-error", /sed.*seed/s);
  assert.equal(await first.terrain("Live · 8 edits"), before);

  fs.writeFileSync(`${worldFile}~`, JSON.stringify({ ...world, name: "Saved" }));
  fs.renameSync(`${worldFile}~`, worldFile);
  await first.shows("h1", "Saved");
  await first.page.locator("#world-error").waitFor({ state: "hidden" });
  assert.equal(await first.terrain("Live · 10 edits"), before);
});

test("another world at the same address is shown afresh, under the same camera", async () => {
  await server.stop();
  server = await Server.start(serving, server.announced.http);
  await first.page.locator("#broken-count:empty").waitFor({ state: "attached" });
  await first.page.keyboard.press("l");
  assert.equal(await first.terrain("Live · 0 edits"), unedited);
  assert.ok(first.page.url().endsWith(overFloor));
});

test("the camera flies, and jumps to a stratum", async () => {
  const { page } = first;
  await page.keyboard.down("e");
  await first.shows("#position", /^56, 32, (?!-180)/);
  await page.keyboard.up("e");
  await first.button(/^Lower/).click();
  await first.shows(".stratum[aria-current=true]", "Lower");
  await settled(page);
  assert.deepEqual(first.faults, []);
  await page.close();
});
