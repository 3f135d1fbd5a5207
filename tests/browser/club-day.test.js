// One club's first day, in order: each test goes on from the one before.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { answered, assertAccessible, launch, letTimePass, open, press, Server, tap } from "./support.js";

let browser, server, office, desk, wall;

before(async () => {
  [browser, server] = await Promise.all([launch(), new Server().start([], "Admin token")]);
  [office, desk, wall] = await Promise.all([1, 2, 3].map(() => open(browser, server)));
});

after(() => Promise.all([browser.close(), server.remove()]));

const see = (page, text) => page.getByText(text).first().waitFor();
const choose = (page, name) => press(page.locator(".names"), name, "link");
const countGames = async () => (await server.api("/games")).items.length;

function upload(page, name, text) {
  return page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
}

async function invite(page, name, role) {
  await office.goto("/settings/devices");
  await office.getByLabel("Its name").fill(name);
  await office.getByLabel(/^Role/).selectOption(role);
  await press(office, "Make a link");
  await assertAccessible(office);
  await page.goto(await office.locator("#sign-in-link").textContent());
  await press(page, "Sign in");
}

test("the first link signs in once, and an empty club is led through name, table and roster", async () => {
  await office.goto(server.link);
  await assertAccessible(office);
  await press(office, "Sign in");
  assert.equal((await desk.goto(server.link)).status(), 404);

  await office.getByLabel("The club's name").fill("Willow <b>Go</b> Club");
  await press(office, "Next");
  await office.getByLabel("Handicap system").selectOption("points-12-half");
  await see(office, "Even, Black gives 6.5");
  await office.getByLabel("Handicap system").selectOption("ryokuseikai");
  await see(office, "Even, no komi");
  await press(office, "Next");
  await assertAccessible(office);

  await press(office, "Choose the file", "link");
  const roster = "会員番号,氏名,ふりがな,持ち点\n1,青木 一郎,あおき いちろう,171\n2,井上 花,いのうえ はな,150\n3,上田 実,うえだ みのる,205\n";
  await upload(office, "roster.csv", roster);
  await tap(office.getByLabel("Before the games"));
  await assertAccessible(office);
  assert.deepEqual(await server.points(), []);
  await press(office, /^Import$/);
  assert.deepEqual(await server.points(), [171, 150, 205]);
});

test("a desk and a wall screen get links of their own", async () => {
  await invite(desk, "Desk tablet", "desk");
  await invite(wall, "Wall", "wall");
  await see(desk, "Willow <b>Go</b> Club");
  assert.equal(await desk.getByRole("link", { name: "Settings" }).count(), 0);
});

test("members check in by number, by reading and as newcomers", async () => {
  const search = desk.getByRole("searchbox");
  await search.fill("０１");
  await search.press("Enter");
  await desk.locator(".names").getByText("青木 一郎").waitFor();

  // While the input method is composing, nothing is looked up.
  const asked = [];
  desk.on("request", (request) => asked.push(new URL(request.url()).searchParams.get("q")));
  const keyboard = await desk.context().newCDPSession(desk);
  await search.focus();
  await keyboard.send("Input.imeSetComposition", { text: "いのう", selectionStart: 3, selectionEnd: 3 });
  // Only waiting shows that nothing is sent.
  await desk.waitForTimeout(400);
  await keyboard.send("Input.insertText", { text: "イノウエ" });
  await press(desk, "Check in 井上 花");
  assert.deepEqual(asked.filter(Boolean), ["イノウエ"]);

  await press(desk, "Newcomer", "link");
  await desk.getByLabel("Name", { exact: true }).fill("<img src=x onerror=alert(1)>");
  await desk.getByLabel("Or points").fill("many");
  await press(desk, "Add and check in");
  await see(desk, 'Or points: "many" cannot be read.');
  await press(desk, "Close", "link");
  await desk.getByLabel("Or points").fill("");
  await desk.getByLabel("Rank").selectOption("1d");
  await press(desk, "Add and check in");
  assert.deepEqual(await desk.locator(".names strong").allTextContents(), ["青木 一郎", "井上 花", "<img src=x onerror=alert(1)>"]);
  await assertAccessible(desk);
});

test("two taps show the terms, one starts the game, and the other windows follow", async () => {
  await office.goto("/");
  await choose(desk, "青木 一郎");
  await assertAccessible(desk);
  await choose(desk, "井上 花");
  assert.equal(await desk.locator("#terms").textContent(), "3 stones, Black gives 1");
  assert.equal(await desk.locator(".diagram .placed").count(), 3);
  await assertAccessible(desk);
  await press(desk, "Start the game");
  await see(wall, "3 stones, Black gives 1");
  await office.locator(".board").waitFor();
});

test("a double tap on the winner records once, as do a reload and the back button, and undo puts the board back", async () => {
  await letTimePass(desk, 1100);
  await desk.locator(".board").getByRole("button", { name: "井上 花" }).dblclick();
  await see(desk, "150 → 151");
  await see(desk, "171 → 170");
  await assertAccessible(desk);
  await office.locator(".board.finished").waitFor();
  await desk.reload();
  await desk.goBack();
  await desk.locator(".strip.idle").waitFor();
  await desk.goForward();
  assert.deepEqual([await countGames(), await server.points()], [1, [170, 151, 205, 205]]);

  await press(desk, "Undo");
  assert.deepEqual([await countGames(), await server.points()], [0, [171, 150, 205, 205]]);
  await press(desk.locator(".board"), "青木 一郎");
  assert.deepEqual(await server.points(), [172, 149, 205, 205]);
});

test("the same pair and winner again asks first, and the keyboard is enough", async () => {
  for (const name of ["青木 一郎", "井上 花"]) {
    await desk.locator(".names").getByRole("link", { name }).press("Enter");
    await answered(desk);
  }
  await press(desk, "青木 一郎 won");
  await see(desk, "within the last ten minutes");
  await assertAccessible(desk);
  assert.equal(await countGames(), 1);
  await press(desk, "Yes, it is another game");
  assert.equal(await countGames(), 2);
});

test("when the server is away the page says so, and keeps what was entered", async () => {
  await desk.goto("/games");
  await tap(desk.getByText("Enter a past game"));
  const form = desk.locator("form[method=post][action='/games']");
  await form.getByLabel("Black", { exact: true }).fill("2");
  await form.getByLabel("White", { exact: true }).fill("うえだみのる");
  await form.getByLabel("Result").selectOption("W");
  await form.getByLabel("Date").fill(new Date(Date.now() - 7 * 86_400_000).toISOString().slice(0, 10));
  await server.stop();
  await press(desk, "Record");
  await see(desk, "The server cannot be reached");
  await server.start([], "Time zone");
  await desk.locator("#offline").waitFor({ state: "hidden" });
  await assertAccessible(desk);
  await press(desk, "Send it again");
  assert.deepEqual(await server.points(), [173, 147, 206, 205]);
});

test("last week's game is corrected, and the log says by whom", async () => {
  await desk.goto("/games");
  await press(desk, "上田 実 won", "link");
  await desk.getByLabel("Result").selectOption("B");
  await press(desk, "Save the correction");
  assert.deepEqual(await server.points(), [173, 149, 204, 205]);
  await office.goto(desk.url());
  assert.match(await office.locator(".plain").textContent(), /Game corrected[^]*by Desk tablet[^]*Winner: 上田 実 → 井上 花/);
  await assertAccessible(office);
});

test("a sheet with a misspelt name is previewed, imported, settled and undone", async () => {
  await office.goto("/imports");
  await upload(office, "league.csv", "日付,勝者,敗者\n2020/5/1,上田 実,青木 一郎\n2020/5/2,上田 実,青木 一朗\n");
  await see(office, "Did you mean 青木 一郎?");
  await press(office, /^Import$/);
  await assertAccessible(office);
  await press(office, "It is 青木 一郎");
  assert.deepEqual([await server.points(), (await server.api("/members/1")).aliases], [[171, 149, 206, 205], ["青木 一朗"]]);
  await press(office, "Undo this import");
  await press(office, "Undo it all");
  assert.deepEqual(await server.points(), [173, 149, 204, 205]);
});

test("a board keeps its place and its ticks while the room changes", async () => {
  for (const pair of [{ a: 1, b: 3 }, { a: 2, b: 4 }]) await server.api("/room/boards", pair);
  await desk.goto("/");
  const second = desk.locator(".board").last();
  const place = await second.boundingBox();
  await press(desk.locator(".board").first(), "上田 実");
  assert.ok(Math.abs((await second.boundingBox()).y - place.y) < 1);

  await press(second, "jigo, or something else", "link");
  await tap(desk.getByLabel("A friendly game"));
  await server.api("/room/present/3", undefined, "DELETE");
  await desk.locator("#person-3").waitFor({ state: "detached" });
  await press(desk.locator(".sheet"), "井上 花");
  assert.deepEqual(await server.points(), [172, 149, 205, 205]);
});

test("a club types in a table of its own, as long as it likes", async () => {
  await office.goto("/settings/rules");
  await office.getByLabel("Handicap system").selectOption("table");
  for (let row = 2; row <= 9; row++) {
    await office.getByLabel(`From ${row}`, { exact: true }).fill(`${10 * row}`);
    await office.getByLabel(`Stones ${row}`, { exact: true }).fill(`${row}`);
  }
  await see(office, "90+");
  await press(office, "Remove the row 3");
  await press(office, "Insert a row below 1");
  await office.getByLabel("From 2", { exact: true }).fill("5");
  await press(office, "Save the rules");
  assert.deepEqual((await server.api("/rules")).rows.map((row) => row.stones), [0, 0, 2, 4, 5, 6, 7, 8, 9]);
});

test("a revoked device is signed out at once", async () => {
  await office.goto("/settings/devices");
  await press(office.locator("form.line", { hasText: "Wall" }), "Sign it out");
  await press(office.locator(".problem"), "Sign it out");
  await see(wall, "This device is not signed in.");
  assert.deepEqual([office.faults, desk.faults, wall.faults], [[], [], []]);
});

test("an eighth live window in one browser loads, and all of them follow the club", async () => {
  const windows = [];
  for (let count = 0; count < 8; count += 1) {
    windows.push(await office.context().newPage());
    await windows.at(-1).goto("/");
  }
  const { id } = await server.api("/members", { name: "八窓 開", points: 100 });
  await server.api(`/room/present/${id}`, {}, "PUT");
  await Promise.all(windows.map((window) => see(window, "八窓 開")));
});
