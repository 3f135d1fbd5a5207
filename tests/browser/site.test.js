// The demo's site, unpacked into a folder and read on a phone. With SCREENSHOTS, a picture of each page is saved.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { assertAccessible, launch, open, PHONE, press, Server, signIn } from "./support.js";

const folder = mkdtempSync(join(tmpdir(), "teai-site-"));
let browser, server;

before(async () => {
  [browser, server] = await Promise.all([launch(), new Server().start(["demo"], "Admin token")]);
});
after(async () => {
  await Promise.all([browser.close(), server.remove()]);
  rmSync(folder, { recursive: true });
});

test("the site that the button saves has no broken link, and leaves out whoever was left out", async () => {
  const desk = await open(browser, server, { locale: "ja" });
  await signIn(desk, server, "desk");
  await desk.goto("/exports");
  await press(desk, "載る内容を確認する", "link");
  await press(desk.locator("tbody tr").first(), "載せない");
  const [download] = await Promise.all([desk.waitForEvent("download"), desk.getByText("ホームページを保存する").click()]);
  execFileSync("unzip", ["-q", await download.path(), "-d", folder]);

  const page = await open(browser, { address: "file:" }, { locale: "ja", viewport: PHONE });
  const found = new Set(["index.html"]);
  for (const name of found) {
    await page.goto(pathToFileURL(join(folder, name)).href);
    if (!/^member-(?!2\.)/.test(name)) {
      if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/site-${name}.png`, fullPage: true });
      await assertAccessible(page);
    }
    for (const link of await page.$$eval("a", (links) => links.map((link) => link.pathname.split("/").pop()))) found.add(link);
  }
  assert.deepEqual([...found, "site.css"].sort(), readdirSync(folder).sort());
  assert.deepEqual(["member-1.html", "member-2.html", "event-1.html"].map((name) => found.has(name)), [false, true, true]);
});
