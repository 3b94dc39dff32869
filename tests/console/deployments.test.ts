// One moderator's round in each setting that production has. scripts/release-check runs it.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { BrowserContext } from "playwright-core";
import { eventually, launchFirefox, settled } from "./support/browser";
import { ConsolePage, smallWindow } from "./support/console_page";
import { accountId, dig, markup, startCrowd } from "./support/crowd";
import { Server } from "./support/server";
import { makeCertificate, startNginx, startPostgres } from "./support/services";
import { browser, directory, floorZ, ground, overSite, worldFile } from "./support/site";

const chromium = await browser.newContext({ ...smallWindow, ignoreHTTPSErrors: true });

async function start(...words: string[]): Promise<Server> {
  const server = await Server.startWithSecret(directory, ["--world", worldFile, ...words]);
  after(() => server.stop());
  return server;
}

/** Finds a vandal by a click, looks back, rolls back, bans, protects and digs. */
async function moderate(context: BrowserContext, url: string, server: Server): Promise<void> {
  const pit = [0, -12, floorZ - 2];
  const vandal = `${accountId(666)}${markup}`;
  server.edit(ground, dig(vandal, [0, -12, floorZ]));
  const stopCrowd = startCrowd(server);
  after(stopCrowd);
  const user = await ConsolePage.open(context, url + overSite);
  const { page } = user;
  await user.signIn(server.token("mod", "admin"));
  const dug = await user.terrain("Live");
  assert.ok((await user.countPixels(({ red }) => red > 80)) > 100, "the sand is drawn");

  await user.drag(pit);
  await user.shows("#entries li:first-child", vandal);
  await user.button(/before edit 2$/).click();
  await settled(page, "Past · 1 edit");
  await user.button(/^Undo edit 2$/).click();
  await user.shows("#confirmation", vandal);
  await user.confirm("Roll back");
  await eventually(() => server.densities([pit])[0] < 0);
  await user.button(`Ban ${vandal}`).click();
  await user.confirm("Ban");
  await user.choose("Clear");
  assert.notEqual(await user.terrain("Live"), dug);

  await user.openPanel("Bans");
  await user.shows("#bans-list", vandal);
  await user.openPanel("Authors");
  await user.shows("#authors-list", accountId(100));
  await user.openPanel("Claims");
  await user.choose("Protect a place…");
  await page.getByLabel("Id", { exact: true }).fill("square");
  await user.confirm("Protect");
  await user.shows("#claims-list", /square.*Frozen/);

  // The view follows the camera into other tiles.
  await page.goto(`${url}#camera=0,40,-150&yaw=270&pitch=-60`);
  await user.shows("#position", "0, 40, -150");
  await settled(page);
  await user.use("Dig");
  await eventually(() => server.log("--author", "mod").length === 4);
  assert.equal(await page.locator("img[src=x]").count(), 0);
  assert.deepEqual(user.faults, []);
  await Promise.all([page.close(), stopCrowd()]);
}

test("over the server's own TLS", async () => {
  const { cert, key } = makeCertificate(directory);
  const server = await start("--dev", "--tls-cert", cert, "--tls-key", key);
  server.clientOptions.push("--tls-ca", cert);
  await moderate(chromium, `https://${server.announced.http}/`, server);
});

test("behind nginx, under a path", async () => {
  const server = await start("--dev", "--behind-tls-proxy");
  await moderate(chromium, await startNginx(directory, [server.announced.http]), server);
});

test("against two PostgreSQL nodes, which take its calls in turn", async () => {
  const store = ["--database", await startPostgres()];
  const nodes = [await start(...store), await start(...store)];
  const addresses = nodes.map(({ announced }) => announced.http);
  await moderate(chromium, await startNginx(directory, addresses), nodes[1]);
});

test("in Firefox", async () => {
  const firefox = await launchFirefox();
  after(() => firefox.close());
  const server = await start("--dev");
  await moderate(await firefox.newContext({ viewport: smallWindow.viewport }), server.url, server);
});
