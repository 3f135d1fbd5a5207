// What the club's year needs a browser for. With SCREENSHOTS naming a folder, the published page is saved there.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";

import { answered, assertAccessible, centreOf, launch, letTimePass, open, PHONE, press, Server } from "./support.js";
import { useTheWholeYear } from "./year.js";

let browser, server;

before(async () => {
  [browser, server] = await Promise.all([launch(), new Server().start(["demo"], "Admin token")]);
  await useTheWholeYear(server);
});

after(() => Promise.all([browser.close(), server.remove()]));

test("a slow second tap on a payment neither undoes it nor pays the other", async () => {
  const page = await open(browser, server, { locale: "ja" });
  for (const path of ["/?arrived=1", "/members/day", "/members/dues"]) {
    await page.goto(path);
    const paid = await page.locator(".paid").count();
    const spot = await centreOf(page.getByRole("button", { name: /受領/ }).last());
    for (let taps = 0; taps < 2; taps++) {
      await letTimePass(page, 1500);
      await page.mouse.click(...spot);
      await page.locator(".paid").nth(paid).waitFor();
    }
    await answered(page);
    await page.reload();
    assert.equal(await page.locator(".paid").count(), paid + 1, path);
  }
});

test("the results are copied as text, and saved as a page that fits a phone", async () => {
  const page = await open(browser, server, { locale: "ja", permissions: ["clipboard-read"] });
  await page.goto("/standings/share");
  await press(page, "今月", "link");
  await press(page, "名字だけにする", "link");
  await page.waitForURL(/short_names/);
  await press(page, "文章をコピーする");
  await page.getByText("コピーしました").waitFor();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /月の結果\n[^]*■ 成績.*\n1\. \S+/);

  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "ファイルを保存する" }).click()]);
  const phone = await open(browser, server, { viewport: PHONE });
  await phone.setContent(readFileSync(await download.path(), "utf8"));
  await assertAccessible(phone);
  if (process.env.SCREENSHOTS) await phone.screenshot({ path: `${process.env.SCREENSHOTS}/published.png`, fullPage: true });
});

test("the awards print on one sheet", async () => {
  const page = await open(browser, server, { locale: "ja" });
  await page.goto("/standings/awards");
  assert.equal((await page.pdf({ preferCSSPageSize: true })).toString("latin1").match(/\/Type \/Page\b/g).length, 1);
});
