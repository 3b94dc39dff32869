// A moderator's work on a long log, while edits arrive. The tests share a page, and run in order.
import assert from "node:assert/strict";
import { after, beforeEach, test } from "node:test";
import { eventually, settled } from "./support/browser";
import type { Pixel } from "./support/console_page";
import { accountId, dig, markup, startCrowd } from "./support/crowd";
import { assertNear, floorZ, openSite, overSite } from "./support/site";

const { server, user } = await openSite();
const { page } = user;
const vandal = accountId(666);
const pits = [
  [-14, 6, floorZ],
  [-16, -6, floorZ],
];
const bulk = (index: number): object =>
  dig(accountId(index % 4), [5000 + 4 * (index % 200), index / 50, 900], 1);
server.edit(...Array.from({ length: 20_000 }, (_, index) => bulk(index)));
server.edit(...pits.map((pit) => dig(vandal, pit)), dig(markup, [-10, 30, floorZ]));
const [firstPit, secondPit] = [20_002, 20_003];
after(startCrowd(server));

const author = page.getByRole("searchbox", { name: "Author" });
const rows = page.locator("#entries .row");
const areDug = (): boolean[] =>
  server.densities(pits.map(([x, y, z]) => [x, y, z - 1])).map((density) => density > 0);
const isRed = ({ red, green }: Pixel): boolean => red > green + 40;
const rollbacksOf = (entry: number): unknown[] =>
  server.log("--rollbacks-of", String(entry)).map(({ sequence }) => sequence);
const shown = async (): Promise<number[]> =>
  (await rows.allTextContents()).map((text) => Number(/#(\d+) ·/.exec(text)?.[1]));

/** Waits until the console has read entries that its list does not show. */
async function letEditsArrive(): Promise<void> {
  await page.locator("#newer:enabled").waitFor();
}

async function filterBy(text: string, count: number): Promise<void> {
  await author.fill(text);
  await user.lookAway();
  await eventually(async () => (await rows.count()) === count);
}

beforeEach(async () => {
  await user.openPanel("History");
  await author.fill("");
  await user.lookAway();
});

test("a long name is read whole, copied, clicked, and found by a part", async () => {
  await filterBy("F90666", 2);
  const name = rows.getByRole("button", { name: vandal, exact: true }).first();
  const [inner, outer] = [await name.boundingBox(), await rows.first().boundingBox()];
  assert.ok(inner && outer && inner.x + inner.width <= outer.x + outer.width);
  await user.button("Copy the name").first().click();
  assert.equal(await user.clipboard(), vandal);
  await name.click();
  assert.equal(await author.inputValue(), vandal);
  await author.fill("e07fc1f9010");
  await user.shows("#filter-note", "3 names match");
  await author.fill("nobody");
  await user.shows("#entries", "No name in the log holds that text");
});

test("the pointer gives a point to paste, and a click tells who dug there", async () => {
  await user.pointAt([4, -5.5, floorZ]);
  await user.shows("#pointed", /^\[(4|3\.9|4\.1), /);
  await page.mouse.down();
  await page.mouse.up();
  await page.keyboard.press("c");
  assertNear(JSON.parse(await user.clipboard()) as number[], [4, -5.5, floorZ], 0.2);
  await eventually(async () => (await shown()).join() === "1");

  await user.drag([-14, 6, floorZ - 2]);
  await eventually(async () => (await shown()).join() === `${firstPit},1`);
  await user.shows("#entries .row", new RegExp(`${vandal}.*-14, 6, -188 · 13 m`));
  await user.choose("Clear");
});

test("the list holds still under the pointer, and Undo takes the edit that was pointed at", async () => {
  await eventually(async () => (await rows.count()) === 40);
  await rows.nth(1).hover();
  const sequence = (await shown())[1];
  const { x = 0, y = 0 } = (await user.button(`Undo edit ${sequence}`).boundingBox()) ?? {};
  await page.mouse.move(x + 5, y + 5);
  await letEditsArrive();
  await page.mouse.click(x + 5, y + 5);
  const [entry] = server.log("--sequence", String(sequence));
  const facts = `Roll back 1 edit\\?.*${String(entry.author)}.*\\d:\\d\\d:\\d\\d.*2\\d\\d\\d, 900, -250`;
  await user.shows("#confirmation", new RegExp(facts, "s"));
  await user.shows("#position", /^[12]\d\d\d, 900/);
  await user.confirm("Roll back");
  assert.equal(rollbacksOf(sequence).length, 1);
  await user.shows("#position", "-36, 0, -140");
});

test("the list keeps the keyboard's place", async () => {
  await page.getByLabel("Near", { exact: true }).focus();
  for (let count = 0; count < 3; count++) {
    await page.keyboard.press("Tab");
  }
  const focused = page.locator("#entries .row:focus-within .heading");
  const [before, order] = [await focused.textContent(), await shown()];
  await letEditsArrive();
  assert.equal(await focused.textContent(), before);
  assert.deepEqual(await shown(), order);
  await author.focus();
  await eventually(async () => (await shown())[0] > order[0]);
});

test("a row shows the world before it, and a dialog shows its change in the world", async () => {
  await filterBy(vandal, 2);
  const dug = await user.terrain("Live");
  await user.button(`Show the world before edit ${firstPit}`).click();
  assert.notEqual(await user.terrain("Past · 20,001 edits"), dug);
  await user.shows("#time-label", /^20,001 of [\d,]+ · .*\d:\d\d/);
  await user.choose("Back to live");
  await user.choose("Roll back all…");
  await user.shows("#confirmation", new RegExp(`Roll back 2 edits\\?.*${vandal} 2 edits`, "s"));
  assert.ok((await user.countPixels(isRed)) > 10);
  await user.confirm("Roll back");
  assert.deepEqual(areDug(), [false, false]);
  assert.equal(await user.countPixels(isRed), 0);
});

test("Restore brings back one edit of a rollback, and leaves the other out", async () => {
  await filterBy(vandal, 2);
  for (const [sequence, expected] of [
    [secondPit, [false, true]],
    [firstPit, [true, true]],
  ] as const) {
    await user.button(`Restore edit ${sequence}`).click();
    await user.shows("#confirmation", /Restore 1 edit\?.*Digs again/s);
    await user.confirm("Restore");
    assert.deepEqual(areDug(), expected);
  }
});

test("rolling back everyone says so and takes a tick, and reversing it says what returns", async () => {
  await user.choose("Roll back all…");
  await user.shows(
    "#confirmation",
    /Roll back 20,\d+ edits\?.*others.*everyone's edits, anywhere/s,
  );
  const count = /[\d,]+/.exec((await page.locator("#confirmation h2").textContent()) ?? "")?.[0];
  await page.keyboard.press("Enter");
  await page.getByLabel("Reason").press("Enter");
  await page.getByLabel("This covers everyone").check();
  const sequence = await user.confirm("Roll back");
  assert.deepEqual(rollbacksOf(firstPit), [sequence]);

  await author.fill("console");
  await user.button(`Undo edit ${sequence}`).click();
  await user.shows("#confirmation h2", `Restore ${count ?? "?"} edits?`);
  await user.confirm("Restore");
  assert.deepEqual(rollbacksOf(firstPit), []);
});

test("Near follows the camera", async () => {
  await page.getByLabel("Near", { exact: true }).check();
  await eventually(async () => (await shown()).join() === `20004,${secondPit},${firstPit},1`);
  await page.goto(`${server.url}#camera=2100,900,-180&yaw=0&pitch=0`);
  await eventually(async () => Math.min(...(await shown())) > 20_004);
  await page.getByLabel("Near", { exact: true }).uncheck();
  await page.goto(server.url + overSite);
});

test("Older opens at the top of the very next entries, and Newer comes back", async () => {
  await eventually(async () => (await rows.count()) === 40);
  await rows.last().hover();
  const first = await shown();
  await letEditsArrive();
  await user.choose("Older");
  await eventually(async () => (await shown())[0] === first[39] - 1);
  assert.equal(await page.locator("#entries").evaluate((list) => list.scrollTop), 0);
  await user.choose("Newer");
  await eventually(async () => (await shown()).join() === first.join());
  await user.choose("Newest");
  await eventually(async () => (await shown())[0] > first[0]);
});

test("the slider goes steadily into the past, and reaches any one entry", async () => {
  const slider = page.getByRole("slider", { name: "Time" });
  const track = await slider.boundingBox();
  assert.ok(track);
  const positions: number[] = [];
  await page.mouse.move(track.x + track.width - 8, track.y + 10);
  await page.mouse.down();
  for (let pixels = 12; pixels < 30; pixels += 3) {
    await page.mouse.move(track.x + track.width - pixels, track.y + 10);
    positions.push(Number(await slider.inputValue()));
    await user.shows("#past-text", positions.at(-1)?.toLocaleString("en") ?? "");
    assert.deepEqual(await slider.boundingBox(), track);
  }
  await page.mouse.up();
  assert.ok(positions.slice(1).every((position, index) => position < positions[index]));

  await user.choose("Go to…");
  await page.getByLabel("Entry", { exact: true }).fill("12345");
  await page.keyboard.press("Enter");
  await user.choose("One entry back");
  await settled(page, "Past · 12,344 edits");
  await eventually(async () => (await shown()).slice(0, 2).includes(12_344));
  await page.getByLabel("Span").selectOption("200");
  assert.equal(await slider.getAttribute("min"), "12244");
  await page.getByLabel("Date and clock").fill("2001-01-01T00:00");
  await settled(page, "Past · 0 edits");
  await user.choose("Go to…", "Back to live");
});

test("the busiest authors are listed, and their edits are on a map and in the world", async () => {
  const plain = await user.terrain("Live");
  await user.openPanel("Authors");
  await user.shows("#authors-list li:first-child", /e07fc1f9000\d2,\d\d\d edits/);
  await user.shows("#authors-total", /^Newest (9,\d\d\d|10,000) edits/);
  assert.notEqual(await user.terrain("Live"), plain);
  await page.locator("#edit-map").click({ position: { x: 290, y: 70 } });
  await user.shows("#position", /^5\d\d\d, /);
  await page.goBack();
  await user.shows("#position", "-36, 0, -140");
});

test("an author is banned from a row, listed, and let back in", async () => {
  await filterBy(markup, 1);
  await user.button(`Ban ${markup}`).click();
  await page.getByLabel("Reason").fill(markup);
  await user.confirm("Ban");
  assert.throws(() => {
    server.edit(dig(markup, [900, 0, 0]));
  }, /is banned until/);
  await user.openPanel("Bans");
  await user.shows("#bans-list", `${markup}${markup}Until`);
  await user.button("Lift the ban").click();
  await user.confirm("Lift");
  await user.shows("#bans-list", "No bans");

  await user.choose("Ban someone…");
  await page.getByLabel("Name", { exact: true }).fill(vandal.slice(1));
  await user.shows("#confirmation", `The nearest name is ${vandal}`);
  await user.choose("Cancel");
});

test("a place is protected, drawn, listed with its box and owners, and freed", async () => {
  const plain = await user.terrain("Live");
  await user.openPanel("Claims");
  const protect = async (): Promise<void> => {
    await user.choose("Protect a place…");
    await page.getByLabel("Id", { exact: true }).fill(markup);
    await page.getByLabel("From").fill("[4, 4, -180]");
    await page.getByLabel("To", { exact: true }).fill("-12, -8, -196");
    await page.getByLabel("Owners").fill(`${markup}\n`);
  };
  await protect();
  await user.confirm("Protect");
  assert.throws(() => {
    server.edit(dig(vandal, [0, 0, floorZ]));
  }, /claim/);
  await user.shows("#claims-list", `${markup}[-12, -8, -196] to [4, 4, -180]${markup}`);
  await eventually(async () => (await user.terrain("Live")) !== plain);
  assert.equal(await page.locator("img[src=x]").count(), 0);

  await protect();
  await page.locator("#confirm").click();
  await user.shows("#confirmation-problem", "Another claim has that id");
  await user.choose("Cancel");
  await user.button("Lift the claim").click();
  await user.confirm("Lift");
  await eventually(async () => (await user.terrain("Live")) === plain);
});

test("a refused act says that it was not applied, and keeps its reason", async () => {
  await filterBy(vandal, 2);
  await user.button(`Ban ${vandal}`).first().click();
  await page.getByLabel("Name", { exact: true }).fill("x".repeat(200));
  await page.getByLabel("Reason").fill("Dug up the square");
  await page.locator("#confirm").click();
  await user.shows("#confirmation-problem", "was not applied");
  await user.choose("Cancel");
  await user.button(`Undo edit ${secondPit}`).click();
  await user.shows("#confirmation h2", "Roll back 1 edit?");
  assert.equal(await page.getByLabel("Reason").inputValue(), "Dug up the square");
  await user.choose("Cancel");
});

test("a paused server is not live, and an unanswered rollback is applied once", async () => {
  await filterBy(vandal, 2);
  await user.button(`Undo edit ${secondPit}`).click();
  await user.shows("#confirmation h2", "Roll back 1 edit?");
  // The first attempt reaches the server, and its answer is lost.
  await page.route(
    /SubmitEdit$/,
    (route) => route.fetch({ timeout: 0 }).then(() => route.abort()),
    {
      times: 1,
    },
  );
  await server.whilePaused(async () => {
    await page.locator("#confirm").click();
    await user.shows("#status", /^No answer for \d+ s/);
    await user.shows("#confirmation-delay", "may or may not have been applied");
  });
  await user.shows("#toast", "Rolled back, as #");
  assert.equal(rollbacksOf(secondPit).length, 1);
});

test("an unanswered dig says so, and then that it was applied", async () => {
  await server.whilePaused(async () => {
    await user.use("Dig");
    await user.shows("#delay-banner", "The edit has no answer yet");
  });
  await user.shows("#toast", "The edit was applied");
});

test("a forgotten name leaves the screen, even from under the pointer", async () => {
  await filterBy(vandal, 2);
  server.run("forget", vandal);
  await eventually(async () => (await author.inputValue()) === "");
  server.edit(dig("short-lived", [900, 0, 0]));
  await rows.filter({ hasText: "short-lived" }).hover();
  server.run("forget", "short-lived");
  await page
    .getByText(/short-lived|f90666/)
    .first()
    .waitFor({ state: "detached" });
  assert.deepEqual(user.faults, []);
});
