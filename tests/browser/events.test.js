// An organiser runs a club's own kinds of event from the pages, in Japanese, and prints each sheet.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { assertAccessible, launch, open, press, Server, signIn, tap, until } from "./support.js";

let browser, server, page, members;

before(async () => {
  [browser, server] = await Promise.all([launch(), new Server().start(["demo"], "Admin token")]);
  page = await open(browser, server, { locale: "ja" });
  await signIn(page, server, "admin");
  members = (await server.api("/members")).items.filter((member) => member.active && !member.guest && !member.teacher);
  // A draw may bring together two whose sample game has only just been entered, and the page would ask about that.
  const [lately, earlier] = [15, 60].map((minutes) => new Date(Date.now() - minutes * 60_000).toISOString());
  for (const game of (await server.api(`/games?from=${lately}`)).items) {
    await server.api(`/games/${game.id}`, { played_at: earlier }, "PATCH");
  }
  for (const board of (await server.api("/room")).boards) await server.api(`/room/boards/${board.id}`, undefined, "DELETE");
});

after(() => Promise.all([browser.close(), server.remove()]));

const idOfThePage = () => Number(page.url().match(/tournaments\/(\d+)/)[1]);
const list = async (id, part) => (await server.api(`/tournaments/${id}/${part}`)).items;
const openTables = () => page.locator(".board:has(button.winner)");

async function look(name) {
  await assertAccessible(page);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/events-${name}.png`, fullPage: true });
}

async function create(name, kind, entrants = []) {
  await page.goto("/tournaments");
  await page.getByLabel("大会の名前").fill(name);
  await tap(page.getByRole("radio", { name: kind }));
  await look("new");
  await press(page, "1人ずつ選ぶ");
  for (const { id } of entrants) await tap(page.locator(`[name=ticked][value="${id}"]`));
  if (entrants.length > 0) await press(page, "選んだ方を加える");
  return idOfThePage();
}

/** The member who has the lower id wins at each table. */
async function playTheRound(afterEach = async () => {}) {
  for (let left = await openTables().count(); left > 0; left--) {
    const buttons = openTables().first().locator("button.winner");
    const [black, white] = await buttons.evaluateAll((each) => each.map((button) => Number(button.value)));
    await tap(buttons.nth(black < white ? 0 : 1));
    const anotherGame = page.locator("#alerts").getByRole("button", { name: "別の対局として記録する" });
    if (await anotherGame.isVisible()) await tap(anotherGame);
    await afterEach();
    await until(async () => (await openTables().count()) < left);
  }
}

async function playInRounds(id, buttons, afterEach) {
  await page.goto(`/tournaments/${id}`);
  for (const button of buttons) {
    await press(page, button);
    await playTheRound(afterEach);
  }
}

async function finish(answer = "大会を終了する") {
  await press(page, "大会を終了する");
  await press(page.locator("#alerts"), answer);
}

/** Each sheet has its orientation and its number of pages. */
async function assertPrints(id, sheets) {
  const printed = {};
  for (const sheet of Object.keys(sheets)) {
    await page.goto(`/tournaments/${id}/print?sheet=${sheet}`);
    const path = process.env.SCREENSHOTS && `${process.env.SCREENSHOTS}/events-${id}-${sheet}.pdf`;
    const pdf = (await page.pdf({ path, preferCSSPageSize: true })).toString("latin1");
    const sizes = [...pdf.matchAll(/\/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]/g)];
    const ways = new Set(sizes.map(([, width, height]) => (Number(width) > Number(height) ? "landscape" : "upright")));
    printed[sheet] = `${sizes.length} ${[...ways].join()}`;
  }
  assert.deepEqual(printed, sheets);
}

test("eight teams of three are pasted in, and play a Swiss", async () => {
  const id = await create("第12回 職域対抗戦", /^団体戦/);
  const names = ["北町クラブ", "南町同好会", "東商事", "西電機", "中央病院", "港湾局", "青葉大学", "緑ヶ丘自治会"];
  const guests = (team) => ["一郎 3段", "二郎 1級", "三郎 5級"].map((rest) => `${"岩松森泉滝浜谷峰"[team]}野原 ${rest}`);
  const players = (team) => (team < 4 ? members.slice(3 * team, 3 * team + 3).map(({ name }) => name) : guests(team));
  const lines = names.map((name, team) => [name, ...players(team)].join("、"));
  await page.getByLabel("チームの一覧").fill(`${lines.join("\n")}、峰野原 四郎 8級`);
  await press(page, "読み取って確かめる");
  await look("list-read");
  await press(page, "この内容で登録する");
  await look("teams");
  await press(page, "この8チームで始める", "link");
  await playInRounds(id, ["1回戦を組む", "2回戦を組む", "3回戦を組む"]);
  await look("team-round");
  await finish();
  await look("team-standings");
  const teams = await list(id, "team-standings");
  assert.deepEqual([teams[0].team, teams[0].boards, teams.map((team) => team.score).join()], [names[0], 9, "3,2,2,2,1,1,1,0"]);
  await page.goto(`/wall?tournament=${id}`);
  await page.locator(".ladder").getByText(names[0]).waitFor();
  await look("team-wall");
  await assertPrints(id, {
    tables: "1 upright",
    names: "1 upright",
    slips: "2 upright",
    standings: "2 upright",
    blank: "3 landscape",
    unbeaten: "3 upright",
  });
});

test("the winners of four groups play a knockout", async () => {
  const groups = await create("秋の大会 予選", /^リーグ戦/, members.slice(0, 16));
  await press(page, "4クラス");
  await playInRounds(groups, ["回戦ごとに組む", "2回戦を組む", "3回戦を組む"]);
  await look("groups");
  await finish();
  await press(page, "この結果から次の大会を作る", "link");
  await page.getByLabel("大会の名前").fill("秋の大会 決勝トーナメント");
  await tap(page.getByRole("radio", { name: /^上位で決勝トーナメント/ }));
  await look("next");
  await press(page, /^作る$/);
  const knockout = idOfThePage();
  await playInRounds(knockout, ["1回戦を組む", "決勝を組む"]);
  await look("knockout");
  await finish();
  const firsts = (await list(groups, "standings")).filter((row) => row.place === 1).map((row) => row.member.id);
  assert.equal((await list(knockout, "standings"))[0].member.id, Math.min(...firsts));
  await assertPrints(groups, { grid: "2 landscape", blank: "2 landscape", standings: "1 upright", certificates: "12 upright" });
  await assertPrints(knockout, { bracket: "1 upright", certificates: "4 upright" });
});

test("a month's leagues, decided by margins and by lot, lead to the next month's", async () => {
  const october = await create("10月リーグ", /^リーグ戦/, members.slice(0, 8));
  await press(page, "2クラス");
  await press(page, "大会の設定", "link");
  await tap(page.getByText("順位の決め方"));
  await page.getByLabel("2番目").selectOption("margin");
  await page.getByLabel("中押しの目数").fill("２０");
  await look("settings");
  await press(page, "保存する");
  const sayHow = async () => {
    await page.getByText("何目勝ちですか").waitFor();
    await look("margin");
    await press(page, "中押し勝ち");
  };
  await playInRounds(october, ["回戦ごとに組む", "2回戦を組む", "3回戦を組む"], sayHow);
  // The third of the top class beats the first after all, which leaves those three level on everything.
  const [first, , third] = (await list(october, "standings")).map((row) => row.member);
  const games = (await server.api(`/games?tournament=${october}`)).items;
  const theirs = games.find((game) => game.players.every(({ id }) => [first.id, third.id].includes(id)));
  await server.api(`/games/${theirs.id}`, { result: theirs.result.startsWith("B") ? "W+R" : "B+R" }, "PATCH");
  await page.reload();
  await press(page, "大会を終了する");
  await look("finish");
  await press(page.locator("#alerts"), "先に同順位の順番を決める");
  for (const [index, order] of ["3", "2", "1"].entries()) await page.locator("[name=lot]").nth(index).selectOption(order);
  await look("ties");
  await press(page, "保存する");
  await finish();
  await tap(page.getByText("自分の数字を確かめる"));
  await look("standings");
  const before = await list(october, "standings");
  assert.deepEqual(before.slice(0, 4).map((row) => [row.place, row.margin]), [[1, 20], [2, 20], [3, 20], [4, -60]]);

  await page.goto("/tournaments");
  await press(page, "「10月リーグ」の次", "link");
  await tap(page.getByRole("radio", { name: /^クラスの間で入れ替える/ }));
  await press(page, /^作る$/);
  const november = idOfThePage();
  await page.getByRole("heading", { name: "11月リーグ" }).waitFor();
  const top = (await list(november, "entrants")).filter((entrant) => entrant.class === "A");
  assert.deepEqual(top.map((entrant) => entrant.member.id), [0, 1, 4, 5].map((place) => before[place].member.id));
  await playInRounds(november, ["回戦ごとに組む", "2回戦を組む", "3回戦を組む"], () => press(page, "中押し勝ち"));
  await finish();
  await page.goto("/tournaments");
  await press(page, "歴代優勝者", "link");
  await page.getByRole("row", { name: /10月リーグ/ }).getByText(before[0].member.name).waitFor();
  await look("winners");
});

test("a grading gives ranks, and prints their certificates", async () => {
  const id = await create("こども級位認定大会", /^認定大会/, members.slice(-5));
  await press(page, "大会の設定", "link");
  await page.getByLabel("申し込みの段級位（まで） 1").fill("九段");
  await look("promotions");
  await press(page, "保存する");
  await playInRounds(id, ["1回戦を組む", "2回戦を組む", "3回戦を組む", "4回戦を組む"]);
  await finish();
  await look("grading");
  const earned = (await list(id, "standings")).filter((row) => row.rank_earned);
  assert.equal((await server.api(`/members/${earned[0].member.id}`)).rank, earned[0].rank_earned);
  await assertPrints(id, { diplomas: `${earned.length} upright`, standings: "1 upright" });
  assert.deepEqual(page.faults, []);
});
