// Changing what a member is, from a day. With SCREENSHOTS naming a folder, a picture of each step is saved there.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { assertAccessible, launch, open, Server, tap } from "./support.js";
import { useTheWholeYear } from "./year.js";

let browser, server, page;

before(async () => {
  [browser, server] = await Promise.all([launch(), new Server().start(["demo"], "Admin token")]);
  await useTheWholeYear(server);
  page = await open(browser, server, { locale: "ja" });
});

after(() => Promise.all([browser.close(), server.remove()]));

const button = (name) => page.getByRole("button", { name, exact: true });

async function look(name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/past-${name}.png`, fullPage: true });
  await assertAccessible(page);
}

test("a higher rank and a tick from an earlier day are asked about, saved together, and taken back", async () => {
  await page.goto("/members/5/edit");
  const form = page.locator('form[action="/members/5"]');
  await form.locator("[name=rank]").selectOption("8d");
  await tap(form.getByLabel("ゲスト（会員以外）"));
  await tap(form.getByText("今日より前にさかのぼる"));
  await form.locator("[name=since]").fill("2020-04-01");
  await look("form");
  await tap(form.getByRole("button"));
  await button("訂正です").waitFor();
  await look("question");
  await tap(button("訂正です"));
  await page.waitForURL(/members\/5(\?|$)/);
  const member = await server.api("/members/5");
  assert.deepEqual([member.rank, member.rank_history.at(-1).correction, member.status_changes[0].since], ["8d", true, "2020-04-01"]);

  await page.goto("/members/5/edit");
  await look("history");
  await tap(page.locator('form[action*="status-changes"] button'));
  await tap(button("変更を取り消す"));
  await page.getByText("在籍などの履歴").waitFor({ state: "detached" });
  assert.equal((await server.api("/members/5")).guest, false);
  await page.goto("/games/changes");
  await look("log");
});

test("a name with no space is shared by number until its surname is typed", async () => {
  await server.api("/members/6", { name: "長谷川清" }, "PATCH");
  await server.api("/games", { winner: 6, loser: 7 });
  await page.goto("/standings/share?short_names=1");
  await look("surname");
  assert.doesNotMatch(await page.locator("textarea").inputValue(), /長谷/);
  await page.getByLabel("長谷川清さんの名字").fill("長谷川");
  await tap(page.locator('form[action="/members/6/surname"] button'));
  await page.getByText("名字が分からない方").waitFor({ state: "detached" });
  assert.match(await page.locator("textarea").inputValue(), /長谷川/);
});
