// A client that is generated from the OpenAPI text, on a page of another origin.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import openapiTS, { astToString } from "openapi-typescript";

import { Server, launch } from "./support.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const FILES = {
  "/desk.js": ["text/javascript", "other-desk/desk.js"],
  "/openapi-fetch.js": ["text/javascript", "node_modules/openapi-fetch/dist/index.mjs"],
};

async function serveTheDesk() {
  const site = createServer((request, response) => {
    const [type, path] = FILES[request.url] ?? ["text/html", "other-desk/index.html"];
    response.setHeader("content-type", type).end(readFileSync(here(path)));
  });
  await once(site.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${site.address().port}`;
}

const [named, unnamed] = [await serveTheDesk(), await serveTheDesk()];
const server = await new Server().start(["--cors-origin", named], "Admin token");
const browser = await launch();
after(() => Promise.all([browser.close(), server.remove()]));
await server.api("/members", { name: "青木 一郎", points: 171 });
await server.api("/members", { name: "井上 花", points: 150 });

async function record(origin, winner, loser) {
  const page = await browser.newPage();
  await page.goto(`${origin}/#${new URLSearchParams({ server: server.address, token: server.token })}`);
  await page.getByLabel("Winner").fill(winner);
  await page.getByLabel("Loser").fill(loser);
  await page.getByRole("button").click();
  return page.locator("output:not(:empty)").textContent();
}

test("the desk passes a strict type check against the generated types", async () => {
  const description = await (await fetch(`${server.address}/api/openapi.json`)).json();
  writeFileSync(here("other-desk/api.d.ts"), astToString(await openapiTS(description, { defaultNonNullable: false })));
  const check = spawnSync(here("node_modules/.bin/tsc"), ["--project", here("other-desk")], { encoding: "utf8" });
  assert.equal(check.status, 0, check.stdout);
});

test("a page on a named origin records a game once and reads errors, and any other page can do nothing", async () => {
  assert.equal(await record(unnamed, "青木 一郎", "井上 花"), "TypeError");
  assert.equal(await record(named, "井上 華", "青木 一郎"), "member_not_found: 井上 花");
  assert.equal(await record(named, "井上 花", "青木 一郎"), "resignation; opening, black against 青木 一郎");
  assert.deepEqual(await server.points(), [170, 151]);
});
