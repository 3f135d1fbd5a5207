// What the club's year needs a browser for. With SCREENSHOTS naming a folder, the published page is saved there.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";

import { answered, assertAccessible, centreOf, launch, letTimePass, open, PHONE, press, Server, SIZES } from "./support.js";
import { useTheWholeYear } from "./year.js";

let browser, server;

before(async () => {
  [browser, server] = await Promise.all([launch(), new Server().start(["demo"], "Admin token")]);
  await useTheWholeYear(server);
});

after(() => Promise.all([browser.close(), server.remove()]));

test("a slow second tap on a payment neither undoes it nor pays the other", async () => {
  const page = await open(browser, server, { locale: "ja" });
  for (const path of ["/?arrived=3", "/members/day", "/members/dues"]) {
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

test("a club sets its prices, and the desk takes the usual in one tap and another in two", async () => {
  const page = await open(browser, server, { locale: "ja" });
  const shot = async (name) => {
    await assertAccessible(page);
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
  };
  await page.goto("/settings/prices");
  await page.getByLabel("料金の名前 4").fill("初回");
  await page.getByLabel("金額 4").fill("１００円");
  await page.getByLabel("いつ払うか 4").selectOption("visit");
  await press(page, "保存する");
  await page.getByText("保存しました").waitFor();
  await shot("prices");
  await page.goto("/?arrived=7");
  await shot("prices-strip");
  await press(page, /6,000円受領/);
  await page.getByText("✓ 年会費").waitFor();
  await press(page, "ほかの料金", "link");
  await page.getByRole("dialog").waitFor();
  await shot("prices-sheet");
  await press(page, "初回 100円");
  await page.getByText("✓ 席料").waitFor();
  const { items } = await server.api("/payments?member=7&limit=2");
  assert.deepEqual(items.map((payment) => payment.amount), [100, 6000]);
});

test("the strip holds three prices that are due, on a tablet and a phone", async () => {
  const { prices } = await server.api("/club");
  await server.api("/club", { prices: [...prices, { name: "月会費", amount: 1000, per: "month" }] }, "PATCH");
  await server.api("/room/present/25", {}, "PUT");
  for (const viewport of [SIZES.upright, PHONE]) {
    const page = await open(browser, server, { locale: "ja", viewport });
    await page.goto("/?arrived=25");
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/due-${viewport.width}.png` });
    assert.ok((await page.locator(".strip").boundingBox()).height < viewport.height / 3);
    for (const button of await page.locator(".strip button, .strip .button").all()) {
      const { x, width } = await button.boundingBox();
      assert.ok(x >= 0 && x + width <= viewport.width);
    }
  }
});

test("the year's papers print upright for a club of sixty, and a name stays text", async () => {
  for (let number = 26; number <= 60; number++) {
    await server.api("/members", { name: `=新井 <b>${number}`, reading: "あらい", number: `${number}`, points: 60 + number });
  }
  const page = await open(browser, server, { locale: "ja" });
  const papers = { "print/year": [4, 8], "print/roster": [2, 2], "members/dues": [2, 2], "standings/awards/certificates": [6, 20] };
  for (const [path, [fewest, most]] of Object.entries(papers)) {
    await page.goto(`/${path}`);
    await assertAccessible(page);
    assert.equal(await page.locator("main b").count(), 0);
    const saved = process.env.SCREENSHOTS && `${process.env.SCREENSHOTS}/${path.replaceAll("/", "-")}.pdf`;
    const pdf = (await page.pdf({ preferCSSPageSize: true, path: saved })).toString("latin1");
    const sheets = pdf.match(/\/Type \/Page\b/g).length;
    assert.ok(fewest <= sheets && sheets <= most, `${path} has ${sheets} sheets`);
    assert.match(pdf, /MediaBox \[0 0 59\d\S* 84\d/);
  }
});

test("the awards print on one sheet", async () => {
  const page = await open(browser, server, { locale: "ja" });
  await page.goto("/standings/awards");
  assert.equal((await page.pdf({ preferCSSPageSize: true })).toString("latin1").match(/\/Type \/Page\b/g).length, 1);
});
