// A secretary brings in files that teai has never seen, and types nothing.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";

import { Server, answered, assertAccessible, centreOf, launch, letTimePass, open, press, tap } from "./support.js";

const WORKBOOK = fileURLToPath(new URL("../fixtures/unknown-headings.xlsx", import.meta.url));
const LAPTOP = { width: 1366, height: 650 };

let browser, server, page;

before(async () => {
  browser = await launch();
  server = await new Server().start([], "Admin token");
  await server.api("/club", { language: "ja" }, "PATCH");
  for (const [name, points] of [["青木 一郎", 171], ["井上 花", 150], ["上田 実", 205]]) await server.api("/members", { name, points });
  page = await open(browser, server, { viewport: LAPTOP, locale: "ja" });
  await page.goto((await server.api("/sign-in-links", { role: "admin" })).path);
  await press(page, /サインイン/);
});

after(async () => {
  await browser.close();
  await server.remove();
});

const see = (words) => page.getByText(words).first().waitFor();

async function choose(file) {
  await page.goto("/imports");
  await page.locator("input[type=file]").setInputFiles(file);
}

async function check(name) {
  await assertAccessible(page);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/import-${name}.png`, fullPage: true });
}

async function assertOnTheFirstScreen(locator) {
  await page.evaluate(() => scrollTo(0, 0));
  const { y, height } = await locator.boundingBox();
  assert.ok(y + height <= LAPTOP.height, `it ends at ${y + height}`);
}

test("a workbook with unknown headings goes in by drop-downs alone", async () => {
  await choose(WORKBOOK);
  await see("それぞれの列が何かを");
  await check("unknown");
  for (const [heading, label] of [["いつ", "対局日"], ["勝った方", "勝った人"], ["負けた方", "負けた人"], ["置いた石", "手合"]]) {
    await page.getByLabel(heading, { exact: true }).selectOption({ label });
  }
  await see("2020年1月10日 青木 一郎さんが井上 花さんに勝ち、三子");
  await page.getByLabel("シート").selectOption({ label: "すべてのシート" });
  await see("2020年2月7日");
  await assertOnTheFirstScreen(page.getByRole("button", { name: "取り込む" }));
  await assertOnTheFirstScreen(page.locator(".problems"));
  await check("preview");
  await tap(page.getByLabel("知らない名前は"));
  await page.getByLabel("持ち点がない方の点数").selectOption({ label: "150点 · 5級" });
  await see("新規");
  await letTimePass(page, 1100);
  await page.getByRole("button", { name: "取り込む" }).dblclick();
  await see("取り込んだ対局");
  assert.deepEqual(await server.points(), [171, 151, 205, 149]);
  assert.equal((await server.api("/imports")).items.length, 1);
});

test("the same workbook is read in the same way next time, and another file is not", async () => {
  await choose(WORKBOOK);
  await page.locator(".counts").getByText("変更なし 4").waitFor();
  const other = { name: "3月.csv", mimeType: "text/csv", buffer: Buffer.from("敗者,勝者,日付\n青木 一郎,上田 実,2020/3/7\n") };
  await page.locator("input[type=file]").setInputFiles(other);
  await see("上田 実さんが青木 一郎さんに勝ち");
});

test("a roster's points are today's before today's games, and can be taken for members who are in", async () => {
  await choose({ name: "名簿.csv", mimeType: "text/csv", buffer: Buffer.from("氏名,持ち点\n青木 一郎,180\n江藤 望,120\n") });
  await tap(page.getByLabel("今日の対局前の点数"));
  await check("roster");
  await press(page, "取り込む");
  await check("points");
  await press(page, "ファイルの持ち点に合わせる");
  const today = new Date().toLocaleDateString("sv", { timeZone: "Asia/Tokyo" });
  await server.api("/games", { winner: 5, loser: 1, played_at: today });
  assert.deepEqual(await server.points(), [179, 151, 205, 149, 121]);
});

test("rows that wait for one name are one question, and a visitor goes in as a guest with a rank", async () => {
  await choose({ name: "4月.csv", mimeType: "text/csv", buffer: Buffer.from("日付,勝者,敗者\n2020/4/4,上田 実,風間 旅人\n2020/4/5,上田 実,風間 旅人\n4月31日,上田 実,井上 花\n") });
  await press(page, "取り込む");
  await see("同じ名前の行がほかに1行");
  await check("held");
  await page.getByLabel("段級位").selectOption({ label: "初段" });
  await tap(page.getByLabel("ゲスト"));
  await press(page, "登録する");
  const { guest, rank, losses } = await server.api("/members/6");
  assert.deepEqual({ guest, rank, losses }, { guest: true, rank: "1d", losses: 2 });
});

test("a slow second tap on a held row does not answer the one that moves up", async () => {
  const game = (day) => `2019-03-0${day},青木 一郎,井上 花\n`;
  const games = `date,winner,loser\n${[1, 2, 3, 4, 5].map(game).join("")}`;
  await server.api("/imports?source=first", games);
  const { id } = await server.api("/imports?source=second", games);
  await page.goto(`/imports/${id}`);
  const [x, y] = await centreOf(page.getByRole("button", { name: "別の対局です", exact: true }).first());
  await letTimePass(page, 1100);
  await page.mouse.click(x, y);
  await answered(page);
  await letTimePass(page, 1200);
  assert.equal(await page.evaluate(([x, y]) => document.elementFromPoint(x, y).textContent, [x, y]), "別の対局です");
  await page.mouse.click(x, y);
  await answered(page);
  assert.equal((await server.api(`/imports/${id}`)).counts.held, 4);
});

test("a league's table comes in week after week, and each question has its button", async () => {
  const names = ["春田 花", "夏川 進", "秋山 実"];
  const ids = [];
  for (const name of names) ids.push((await server.api("/members", { name, points: 100 })).id);
  const points = () => Promise.all(ids.map(async (id) => (await server.api(`/members/${id}`)).points));
  const bringIn = async (rows, date, counts) => {
    const table = `春季リーグ\n氏名,${names}\n${rows.map((marks, row) => `${names[row]},${marks}\n`).join("")}`;
    await choose({ name: "リーグ.csv", mimeType: "text/csv", buffer: Buffer.from(table) });
    if (date) await page.locator("input[name=date]").fill(date);
    await page.locator(".counts").getByText(counts).waitFor();
  };

  await bringIn(["＼,○,", "●,＼,", ",,＼"], "2021-04-03", "追加 1");
  await press(page, "取り込む");
  await bringIn(["＼,●,○", "○,＼,", "●,,＼"], "2021-04-10", "追加 1");
  await check("week-2");
  await press(page, "取り込む");
  await check("week-2-held");
  await press(page, "同じ対局で、この行が正しい");
  assert.deepEqual(await points(), [100, 101, 99]);

  await bringIn(["＼,●,", "○,＼,", ",,＼"], null, "変更なし 1");
  await tap(page.getByLabel("同じです"));
  await press(page, "取り込む");
  await check("row-gone");
  assert.deepEqual(await points(), [100, 101, 99]);

  await bringIn(["＼,,", ",＼,○", ",●,＼"], null, "保留 1");
  await see("前回と同じ大会・期の表ですか？");
  await check("new-event");
  await tap(page.getByLabel("新しい表です"));
  await page.locator("input[name=date]").fill("2021-10-02");
  await page.locator(".counts").getByText("追加 1").waitFor();
  await press(page, "取り込む");
  const { items } = await server.api("/games?from=2021-01-01&to=2021-12-31");
  assert.deepEqual(items.map((game) => game.date), ["2021-10-02", "2021-04-10", "2021-04-03"]);
  assert.deepEqual(await points(), [100, 102, 98]);
});

test("past games, rows that are called off and dates with no year each take one answer", async () => {
  await server.api("/imports?source=roster", "氏名,持ち点\n冬木 誠,90\n森 茂,80\n");
  const game = (date, note) => `${date},冬木 誠,森 茂,${note}\n`;
  const games = game("2018/3/3", "") + game("2018/3/10", "取消") + game("2018/3/17", "取消") + game("4月7日", "") + game("4月14日", "");
  await choose({ name: "昨年.csv", mimeType: "text/csv", buffer: Buffer.from(`日付,勝者,敗者,備考\n${games}`) });
  await see("いまの持ち点に計算済みですか？");
  await check("past-games");
  await tap(page.getByLabel("計算済みです"));
  await press(page, "取り込む");
  await check("crossed-out");
  await press(page, "すべて取り込まない");
  await page.getByLabel("ほかの年").fill("2018");
  await press(page, "決定");
  const { items } = await server.api("/games?from=2018-01-01&to=2018-12-31");
  assert.deepEqual(items.map((game) => game.date), ["2018-04-14", "2018-04-07", "2018-03-03"]);
  assert.deepEqual((await server.points()).slice(-2), [90, 80]);
});
