// Tokens that are bad, narrow or run out, while edits arrive. The tests share a page, and run in order.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { after, test } from "node:test";
import { eventually, settled } from "./support/browser";
import { ConsolePage } from "./support/console_page";
import { dig, startCrowd } from "./support/crowd";
import { Server } from "./support/server";
import { context, directory, floorZ, ground, overSite, worldFile } from "./support/site";

// The server's clock is ahead by what this file says.
const clockFile = `${directory}/clock`;
fs.writeFileSync(clockFile, "+0");
const library = execFileSync("faketime", ["-m", "now", "printenv", "LD_PRELOAD"]).toString().trim();
const server = await Server.startWithSecret(directory, ["--world", worldFile, "--dev"], {
  LD_PRELOAD: library,
  FAKETIME_TIMESTAMP_FILE: clockFile,
  FAKETIME_CACHE_DURATION: "1",
  DONT_FAKE_MONOTONIC: "1",
});
function setClockAhead(minutes: number): void {
  fs.writeFileSync(`${clockFile}~`, `+${minutes}m`);
  fs.renameSync(`${clockFile}~`, clockFile);
}
server.edit(ground, dig("ann", [0, -12, floorZ]), dig("ann", [10, -24, floorZ]));
const stopCrowd = startCrowd(server);
after(async () => {
  await stopCrowd();
  await server.stop();
});

const user = await ConsolePage.open(context, `${server.url}${overSite}&at=2`);
const { page } = user;
const rows = page.locator("#entries .row");
const text = async (): Promise<string> => page.locator("body").innerText();

test("a bad token is refused in plain words, and a huge one locks nothing", async () => {
  await user.shows("#problem", server.announced.world_id);
  await user.signIn("forged");
  await user.shows("#token-problem", "does not accept that token");
  assert.doesNotMatch(await text(), /JWT|HS256|header|authorization/i);
  await user.signIn("x".repeat(9000));
  await user.shows("#token-problem", "too long");
  await page.evaluate(`sessionStorage.setItem("token", "x".repeat(9000))`);
  await page.reload();
  await user.shows("#token-problem", "does not accept that token");
});

test("a link to the past outlasts signing in", async () => {
  await user.signIn(server.token("mod", "admin", "--ttl", "30m"));
  await settled(page, "Past · 2 edits");
  await user.choose("Back to live");
});

test("a period moves with the server's clock", async () => {
  await page.getByRole("searchbox", { name: "Author" }).fill("ann");
  await page.getByLabel("Period").selectOption("5");
  await eventually(async () => (await rows.count()) === 2);
  setClockAhead(6);
  await user.shows("#entries", "No edits match");
  server.edit(dig("ann", [-10, 30, floorZ]));
  await user.choose("Roll back all…");
  await user.shows("#confirmation h2", "Roll back 1 edit?");
  await page.getByLabel("Reason").fill("Half typed");
});

test("an expired token leaves nothing of what it showed or allowed", async () => {
  setClockAhead(40);
  await user.shows("#token-problem", "The token has expired");
  await page.keyboard.press("Escape");
  await user.shows("#entries", "needs a token");
  assert.doesNotMatch(await text(), /\bann\b|e07fc1f9|Roll back 1/);
  for (const control of [
    page.getByLabel("Time"),
    user.button(/^Dig/),
    user.button("Roll back all"),
  ]) {
    assert.ok(await control.isDisabled());
  }
  assert.equal(await user.countPixels(({ green }) => green > 40), 0);

  await page.locator("#account").click();
  await user.signIn(server.token("mod", "admin", "--ttl", "1d"));
  await page.getByLabel("Period").selectOption("0");
  await user.button("Undo edit").first().click();
  await user.shows("#confirmation h2", "Roll back 1 edit?");
  assert.equal(await page.getByLabel("Reason").inputValue(), "Half typed");
  await user.choose("Cancel");
});

test("with the scopes undo and log, one's own edits can be undone from the list", async () => {
  await page.locator("#account").click();
  await user.signIn(
    server.token("ann", "player", "--scope", "undo", "--scope", "log", "--ttl", "1d"),
  );
  await user.shows("#account", "ann");
  await user.lookAway();
  await user.button("Undo edit").and(page.locator(":disabled")).first().waitFor();
  await page.getByRole("searchbox", { name: "Author" }).fill("ann");
  await user.button(/^Undo edit 2$/).click();
  await user.shows("#confirmation", /Roll back 1 edit\?.*ann.*Puts back/s);
  await user.confirm("Roll back");
  assert.ok(server.densities([[0, -12, floorZ - 1]])[0] < 0);
});

test("a banned player is told so, and is not asked for a token", async () => {
  server.run("ban", "add", "ann", "--reason", "Dug up the square");
  await user.shows("#problem", /banned.*Dug up the square/);
  await user.shows("#status", "Shut out");
  assert.ok(await page.locator("#sign-in").isHidden());
  server.run("ban", "remove", "ann");
  await settled(page);
  assert.deepEqual(user.faults, []);
});
