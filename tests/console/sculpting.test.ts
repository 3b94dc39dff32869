// The preview, and the tools and settings that building does not use.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Route } from "playwright-core";
import { settled } from "./support/browser";
import { assertNear, expectEntries, floorZ, openSite, skyZ } from "./support/site";

const site = await openSite();
const { server, user } = site;
const { page } = user;
const previewPath = "**/PreviewEdit";
const spot = [0, -12, floorZ];

const set = (label: string, value: number): Promise<void> =>
  page.getByRole("slider", { name: label }).fill(String(value));
const undo = (): Promise<void> => expectEntries(site, 1, () => page.keyboard.press("Control+z"));

test("a ghost shows at once, and then the very terrain and yields that a click gives", async () => {
  const before = await user.terrain("Live · 1 edit");
  const held: Route[] = [];
  await page.route(previewPath, (route) => void held.push(route));
  // With the height locked, the ghost stays where it is when the ground has gone.
  await user.choose("Dig", "Lock height");
  await page.getByLabel("Locked z").fill(String(floorZ));
  await page.getByLabel("Locked z").blur();
  await Promise.all([page.waitForRequest(previewPath), user.pointAt([4, 12, floorZ])]);
  await user.pointAt(spot);
  const withGhost = await user.terrain("Live · 1 edit");
  assert.notEqual(withGhost, before);
  assert.equal(held.length, 1, "one call is in flight");

  // The answer for the place that the pointer has left is dropped.
  await Promise.all([page.waitForRequest(previewPath), held[0].continue()]);
  assert.equal(await user.terrain("Live · 1 edit"), withGhost);
  assert.doesNotMatch(await page.locator("#outcome").innerText(), /Digs/);
  await page.unroute(previewPath);
  await user.shows("#outcome", "Digs");
  const promised = (await page.locator("#outcome").innerText()).replace("Digs", "Dug");
  const previewed = await user.terrain("Live · 1 edit");
  assert.notEqual(previewed, withGhost);

  await page.keyboard.press("Escape");
  assert.equal(await user.terrain("Live · 1 edit"), before);
  await user.choose("Dig");
  await expectEntries(site, 1, () => user.drag(spot));
  await user.shows("#entries li", promised);
  await user.pointAt(spot);
  await user.shows("#outcome", "Moves no rock");
  assert.equal(await user.terrain("Live · 2 edits"), previewed);
  await undo();
  await user.choose("Lock height");
});

test("a preview gives a refusal before the click does", async () => {
  const claim = { id: "garden", box: [16, -32, -200, 32, -16, -170], authors: [] };
  server.edit({ claim: { add: claim } });
  await user.pointAt([20, -20, floorZ]);
  await user.shows("#outcome.broken", "garden");
  await expectEntries(site, 0, async () => {
    await user.drag([20, -20, floorZ]);
    await user.shows("#toast", "garden");
  });
});

test("a shape's settings and the mining rules reach the log", async () => {
  await user.choose("Cylinder", "More");
  await set("Tilt", 90);
  await set("Taper", 0.5);
  await set("Rough", 1);
  await page.getByRole("group", { name: "Spare" }).getByTitle("sand", { exact: true }).click();
  await page.getByLabel("Power").selectOption("1");
  await user.choose("More");
  await page.keyboard.press("r");
  await page.keyboard.press("r");
  await expectEntries(site, 1, () => user.drag(spot));
  const [{ shape, a, b, end_radius, roughness, spare }] = server.lastBrushes();
  assert.deepEqual([shape, end_radius, roughness], ["cylinder", 2, 1]);
  const reach = 6 * Math.cos(Math.PI / 6);
  assertNear([a, b].flat() as number[], [-reach, -15, floorZ, reach, -9, floorZ]);
  assert.ok(
    [4, 0].every((id) => (spare as unknown[]).includes(id)),
    "sand is named, and stone is too hard",
  );
  await user.shows("#entries li", "Rough cylinder");
  await undo();
  await page.reload();
  await settled(page);
});

test("a flatten can keep the slope that it first touches, and only fill", async () => {
  await user.choose("Flatten", "Keep slope", "Up");
  await expectEntries(site, 1, () => user.drag([0, 12, floorZ + 2], [16, -12, floorZ + 6]));
  assertNear(
    server.heights(
      [
        [4, -8],
        [12, -8],
      ],
      skyZ,
    ),
    [floorZ + 3, floorZ + 5],
    0.2,
  );
  assert.equal(server.lastBrushes()[0].direction, "up");
  await undo();
});

test("the gradual tools go on while they are held, and each hold is one stroke", async () => {
  // The slope's edge, which is 4 voxels high here.
  const edge = [8, 1, floorZ + 4];
  const heightOf = (): number => server.heights([edge], skyZ)[0];
  const before = heightOf();
  const holds = [
    { names: ["Smooth"], deed: "Smoothed a sphere", sign: -1 },
    { names: ["Erode"], deed: "Eroded a sphere", sign: -1 },
    { names: ["Build up"], deed: "Built up a sphere", sign: 1 },
  ];
  for (const { names, deed, sign } of holds) {
    await user.choose(...names);
    await user.pointAt(edge);
    await page.mouse.down();
    await page.locator("#entries li", { hasText: deed }).nth(1).waitFor();
    await page.mouse.up();
    assert.equal(Math.sign(heightOf() - before), sign, deed);
    await page.keyboard.press("Control+z");
    await user.shows("#entries li:first-child", /Rolled back \d+ entries/);
    assert.equal(heightOf(), before);
    await settled(page, `Live · ${server.log().length} edits`);
  }
  assert.deepEqual(user.faults, []);
});

test("Heal takes the ground back to what was generated", async () => {
  const before = server.heights([spot], skyZ)[0];
  await page.keyboard.press("0");
  await user.pointAt(spot);
  await expectEntries(site, 1, async () => {
    await page.mouse.down();
    await page.mouse.up();
  });
  await user.shows("#entries li:first-child", /Healed a sphere\. Dug/);
  assert.ok(server.heights([spot], skyZ)[0] < before - 1);
  await undo();
  assert.deepEqual(user.faults, []);
});
