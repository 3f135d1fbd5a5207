// A volunteer runs a Swiss of three classes and a league, in Japanese. Each test goes on from the one before.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { assertAccessible, centreOf, launch, letTimePass, open, press, Server, signIn, tap, until } from "./support.js";

let browser, server, page, members, swiss;

before(async () => {
  [browser, server] = await Promise.all([launch(), new Server().start(["demo"], "Admin token")]);
  page = await open(browser, server, { locale: "ja" });
  await signIn(page, server, "admin");
  members = (await server.api("/members")).items.filter((member) => member.active);
  // The draw may bring together two whose sample game has only just been entered, and the page would ask about that.
  const [lately, earlier] = [15, 60].map((minutes) => new Date(Date.now() - minutes * 60_000).toISOString());
  for (const game of (await server.api(`/games?from=${lately}`)).items) {
    await server.api(`/games/${game.id}`, { played_at: earlier }, "PATCH");
  }
  const room = await server.api("/room");
  for (const board of room.boards) await server.api(`/room/boards/${board.id}`, undefined, "DELETE");
  for (const { member } of room.present) await server.api(`/room/present/${member.id}`, undefined, "DELETE");
  for (const member of members.slice(0, 13)) await server.api(`/room/present/${member.id}`, {}, "PUT");
});

after(() => Promise.all([browser.close(), server.remove()]));

const round = (number) => server.api(`/tournaments/${swiss}/rounds/${number}`);
const standings = async (id) => (await server.api(`/tournaments/${id}/standings`)).items;
const openTables = (window = page) => window.locator(".board:has(button.winner)");

async function create(name, format, who) {
  await page.goto("/tournaments");
  await page.getByLabel("大会の名前").fill(name);
  await tap(page.getByRole("radio", { name: format }));
  await press(page, who);
  return Number(page.url().match(/tournaments\/(\d+)/)[1]);
}

async function tapEveryWinner() {
  for (let left = await openTables().count(); left > 0; left--) {
    await tap(openTables().first().locator("button.winner").first());
    await until(async () => (await openTables().count()) < left);
  }
}

test("everyone present is divided into three classes, and the odd one has a bye", async () => {
  swiss = await create("新春囲碁大会", /^月例会/, "いま来ている全員（13人）");
  await press(page, "3クラス");
  await press(page, "大会の設定", "link");
  await page.getByLabel("回戦数").fill("3");
  await press(page, "保存する");
  await page.goto(`/tournaments/${swiss}`);
  await press(page, "1回戦を組む");
  const { pairings, byes } = await round(1);
  assert.deepEqual([pairings.length, new Set(pairings.map((pairing) => pairing.class)).size, byes.length], [6, 3, 1]);
  await assertAccessible(page);
});

test("two players are swapped by tapping them", async () => {
  const [first, second] = (await round(1)).pairings;
  await press(page, "2人を入れ替える", "link");
  await press(page, first.white.name, "link");
  await press(page, second.white.name);
  const table = (await round(1)).pairings[0];
  assert.deepEqual([table.black.id, table.white.id].sort(), [first.black.id, second.white.id].sort());
});

test("a double tap on the winner records one game, the other desk follows, and undo opens the table again", async () => {
  const otherDesk = await open(browser, server, { locale: "ja" });
  await signIn(otherDesk, server, "desk");
  await otherDesk.goto(`/tournaments/${swiss}`);
  const points = await server.points();
  await page.goto(`/tournaments/${swiss}`);
  await letTimePass(page, 1000);
  await page.mouse.dblclick(...(await centreOf(page.locator("button.winner").first())), { delay: 60 });
  await until(async () => (await openTables(otherDesk).count()) === 5);
  assert.equal((await server.points()).filter((now, index) => now !== points[index]).length, 2);
  await press(page.locator("#strip"), /取り消/);
  await until(async () => (await openTables(otherDesk).count()) === 6);
  assert.deepEqual(await server.points(), points);
  await otherDesk.close();
});

test("someone who comes late plays from the next round, and nobody meets twice", async () => {
  await tapEveryWinner();
  await press(page, "参加者", "link");
  await page.getByPlaceholder("名前か会員番号").fill(members[13].name);
  await press(page, /^加える$/);
  await page.goto(`/tournaments/${swiss}`);
  for (const number of [2, 3]) {
    await press(page, `${number}回戦を組む`);
    await tapEveryWinner();
  }
  const rounds = await Promise.all([1, 2, 3].map(round));
  const isSeated = (each) => JSON.stringify(each).includes(members[13].name);
  assert.deepEqual(rounds.map(isSeated), [false, true, true]);
  const pairs = rounds.flatMap((each) => each.pairings.map(({ black, white }) => [black.id, white.id].sort().join()));
  assert.equal(new Set(pairs).size, pairs.length);
});

test("it is finished, and each class's winner has a certificate and the place on their card", async () => {
  await press(page, "大会を終了する");
  await press(page.locator("#alerts"), "大会を終了する");
  const winners = (await standings(swiss)).filter((row) => row.place === 1);
  assert.equal(new Set(winners.map((row) => row.class)).size, 3);
  await page.goto(`/tournaments/${swiss}/print?sheet=certificates&places=1`);
  assert.deepEqual(await page.locator(".honoured").allInnerTexts(), winners.map((row) => `${row.member.name}\u3000殿`));
  await page.goto(`/members/${winners[0].member.id}`);
  await page.getByText(/新春囲碁大会/).first().waitFor();
  await page.getByText("優勝").first().waitFor();
});

test("a league takes one result from its cross-table, and another from the desk", async () => {
  const [first, second, third] = members.slice(14);
  const league = await create("春のリーグ戦", /^リーグ戦/, "1人ずつ選ぶ");
  for (const { name } of [first, second, third]) await tap(page.getByRole("checkbox", { name }));
  await press(page, "選んだ方を加える");
  await press(page, "この3人で始める", "link");
  await press(page, `${first.name} – ${second.name}`, "link");
  await press(page.getByRole("dialog").locator(".winners"), first.name);
  await page.getByRole("link", { name: `${first.name} – ${second.name}` }).getByText("○").waitFor();

  await page.goto(`/?a=${first.id}&b=${third.id}`);
  await press(page, "大会の対局として始める");
  await press(page.locator(".board"), first.name);
  await until(async () => (await standings(league))[0].wins === 2);
  assert.equal((await standings(league))[0].member.id, first.id);
  assert.deepEqual(page.faults, []);
});
