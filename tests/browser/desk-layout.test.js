// The desk's layout: what stays in its place, what is told apart, and how it fits a small day and a large one.
// With SCREENSHOTS naming a folder, a picture of each day at each size is saved there.
import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";

import { fillTheRoom, resetTheRoom } from "./full-room.js";
import { answered, centreOf, launch, letTimePass, open, press, Server, signIn, SIZES, tap, touch } from "./support.js";

const TABLET = { width: 1024, height: 700 };
const EVERY_SIZE = { ...SIZES, tablet: TABLET, small: { width: 1280, height: 720 } };

let browser, server;

before(async () => {
  [browser, server] = await Promise.all([launch(), new Server().start([], "Admin token")]);
  await fillTheRoom(server);
});

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  await resetTheRoom(server);
});

after(() => Promise.all([browser.close(), server.remove()]));

async function desk(viewport = TABLET, path = "/", club = server) {
  const page = await open(browser, club, { viewport, locale: "ja", hasTouch: true, stopsTheClock: true });
  await signIn(page, club, "admin");
  await page.goto(path);
  return page;
}

async function touchAndWait(page, spot) {
  await touch(page, spot);
  await answered(page);
}

const games = async () => (await server.api("/games")).items;
const boxesOf = (page, selector) => page.$$eval(selector, (parts) => parts.map((part) => part.getBoundingClientRect().toJSON()));

/** The texts that are cut, or that run out of their button or their row. */
function textsCut(page) {
  return page.$$eval(".name strong, .winner strong, .board .terms", (texts) => {
    const isCut = (text) => {
      const [own, around] = [text, text.closest(".name, .winner, .board")].map((part) => part.getBoundingClientRect());
      return text.scrollWidth > text.clientWidth + 1 || own.right > around.right + 1 || own.bottom > around.bottom + 1 || (text.matches(".terms") && text.scrollHeight > text.clientHeight + 4);
    };
    return texts.filter((text) => text.checkVisibility() && isCut(text)).map((text) => text.textContent.trim());
  });
}

test("a finished board keeps its place, and a touch there does no harm however late it comes", async () => {
  for (const viewport of [TABLET, SIZES.upright]) {
    await resetTheRoom(server);
    const page = await desk(viewport);
    const [before, [x, y]] = [await boxesOf(page, ".winner"), await centreOf(page.locator(".winner").nth(4))];
    for (const offset of [0, 8, 20, -20]) {
      await touchAndWait(page, [x, y + offset]);
      await letTimePass(page);
    }
    assert.equal((await games()).length, 1);
    assert.deepEqual((await boxesOf(page, ".winner")).map(({ x, width }) => [x, width]), before.map(({ x, width }) => [x, width]));
    assert.deepEqual((await boxesOf(page, ".winner")).slice(6), before.slice(6));
    assert.equal(await page.locator(".finished .has-won").count(), 1);
  }
});

test("a touch on a free board is not moved to the game beside it", async () => {
  await server.api(`/room/boards/${(await server.api("/room")).boards[2].id}`, undefined, "DELETE");
  const page = await desk();
  const [[x], [, y]] = [await centreOf(page.locator(".winner").first()), await centreOf(page.locator(".vacant"))];
  await letTimePass(page);
  await touchAndWait(page, [x, y + 15]);
  assert.deepEqual(await games(), []);
});

test("a name and a friendly game stay chosen, however late the second touch", async () => {
  const page = await desk();
  for (const [control, isChosen] of [["#person-25", "#person-25[aria-current]"], ["#person-40"], ["label:has-text('親善対局')", "[name=friendly][value=on]:checked"]]) {
    const spot = await centreOf(page.locator(control));
    for (let turn = 0; turn < (isChosen ? 2 : 1); turn += 1) {
      await letTimePass(page);
      await touchAndWait(page, spot);
    }
    if (isChosen) assert.equal(await page.locator(isChosen).count(), 1);
  }
});

test("the sheet keeps a friendly game when the board's size changes, and shows the terms that are typed", async () => {
  const page = await desk(TABLET, "/?a=25&b=30");
  for (const control of ["label:has-text('親善対局')", "#size-13", "#size-19", ".sheet summary"]) await tap(page.locator(control));
  await page.locator("[name=stones]").fill("7");
  await page.locator("#terms", { hasText: "七子" }).waitFor();
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/typed-terms.png` });
  const [shown, stones] = [await page.locator("#terms").innerText(), await page.locator(".placed").count()];
  await press(page, "対局を始める");
  const board = (await server.api("/room")).boards.at(-1);
  assert.deepEqual([board.rated, board.stones, board.stones], [false, 7, stones]);
  assert.match(await page.locator(".strip").innerText(), new RegExp(shown));
});

test("scrolling from the spot of a tap is going on", async () => {
  const page = await desk();
  const spot = await centreOf(page.locator("#person-40"));
  await touchAndWait(page, spot);
  const events = [["touchStart", 0], ["touchMove", 40], ["touchMove", 80], ["touchCancel"]];
  for (const [type, down] of events) {
    await page.screen.send("Input.dispatchTouchEvent", { type, touchPoints: down === undefined ? [] : [{ x: spot[0], y: spot[1] + down }] });
  }
  await touchAndWait(page, spot);
  assert.equal(await page.evaluate(() => window.clicks.taken), 1);
});

test("a quick clerk who moves on is never held up, though no time passes and events have no clock", async () => {
  const page = await desk();
  await page.evaluate(() => Object.defineProperty(Event.prototype, "timeStamp", { value: 0 }));
  const way = ["#person-25", "#person-28", ".sheet .primary", ...[0, 0, 0].map(() => "button.winner >> nth=0"), "#open-directory", "button.name >> nth=0", "button.name >> nth=0"];
  for (const control of way) await touchAndWait(page, await centreOf(page.locator(control)));
  const { boards, present } = await server.api("/room");
  assert.deepEqual([(await games()).length, boards.length, present.length], [3, 10, 58]);
});

test("a touch that is passed over says so, and leaves no ring on what was under it", async () => {
  const page = await desk(TABLET, "/?a=25&b=30");
  const spot = await centreOf(page.getByRole("link", { name: "戻る" }));
  await touchAndWait(page, spot);
  await letTimePass(page, 2000);
  await touchAndWait(page, spot);
  await page.getByText("2度目は受け付けていません").waitFor();
  assert.equal(await page.locator(".name:focus, .name[aria-current]").count(), 0);
});

test("a page whose address names what a restore took away finds its way back, or says that it cannot", async () => {
  const backup = await (await fetch(`${server.address}/api/v1/backup`, { headers: { authorization: `Bearer ${server.token}` } })).arrayBuffer();
  const [game, member] = [await server.api("/games", { winner: 25, loser: 26 }), await server.api("/members", { name: "新井 新", points: 1 })];
  const [resting, lost, admin] = [await desk(TABLET, `/?game=${game.id}`), await desk(TABLET, `/members/${member.id}`), await desk(TABLET, "/settings/backup")];
  await admin.locator("[type=file]").setInputFiles({ name: "club.teai-backup", mimeType: "application/octet-stream", buffer: Buffer.from(backup) });
  await press(admin, "この内容に復元する");
  await resting.getByText("2人の名前を押すと").waitFor();
  await server.api("/room/present/60", {}, "PUT");
  await resting.locator("#person-60").waitFor();
  await lost.getByText("更新できません").waitFor();
});

test("the welcome shows the button that restores a chosen backup, and none that would drop it", async (context) => {
  const empty = await new Server().start([], "Admin token");
  context.after(() => empty.remove());
  const backup = await (await fetch(`${server.address}/api/v1/backup`, { headers: { authorization: `Bearer ${server.token}` } })).arrayBuffer();
  const page = await desk({ width: 1366, height: 650 }, "/", empty);
  await page.locator("[type=file]").setInputFiles({ name: "club.teai-backup", mimeType: "application/octet-stream", buffer: Buffer.from(backup) });
  const restore = page.getByRole("button", { name: "この内容に復元する" });
  await restore.waitFor();
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/welcome-restore.png` });
  const { y, height } = await restore.boundingBox();
  assert.deepEqual([y + height <= 650, await page.getByRole("button", { name: "次へ" }).isVisible()], [true, false]);
});

test("the page with a QR code says when its tablet has joined", async () => {
  const page = await desk(SIZES.laptop, "/settings/devices");
  await page.getByLabel("端末の名前").fill("受付のタブレット");
  await press(page, "QR コードを出す");
  const tablet = await open(browser, server, { locale: "ja" });
  await tablet.goto(await page.locator("#sign-in-link").innerText());
  await press(tablet, "サインインする");
  await page.getByText("「受付のタブレット」のサインインができました").waitFor();
});

test("a desk on a phone shows that a report waits", async () => {
  await server.api("/club", { member_results: "confirmed" }, "PATCH");
  const { token } = await server.api("/tokens", { role: "member", member: 25 });
  const slip = await Object.assign(Object.create(server), { token }).api("/slips", { opponent: 26, result: "won" });
  const page = await desk(SIZES.phone);
  await tap(page.getByText("報告 1件"));
  await page.getByRole("link", { name: "確認待ちの報告が1件あります" }).waitFor();
  await server.api(`/slips/${slip.id}/reject`, {});
});

test("with 4, 16 or 40 present, at every size, no name or terms are cut and the buttons fit the day", async (context) => {
  const club = await new Server().start([], "Admin token");
  context.after(() => club.remove());
  await fillTheRoom(club);
  for (const { id } of (await club.api("/room")).boards) await club.api(`/room/boards/${id}`, undefined, "DELETE");
  for (const { member } of (await club.api("/room")).present) await club.api(`/room/present/${member.id}`, undefined, "DELETE");
  const names = { 1: "佐々木 健太郎", 2: "佐々木 健次郎", 3: "田中 実", 4: "田中 実", 5: "勅使河原 真由美", 11: "Alexandra Petrova-Lind" };
  for (const [id, name] of Object.entries(names)) await club.api(`/members/${id}`, { name, allow_same_name: true }, "PATCH");
  const page = await desk(TABLET, "/", club);
  const heights = {};
  let present = 0;
  async function look(day) {
    for (const [size, viewport] of Object.entries(EVERY_SIZE)) {
      await page.setViewportSize(viewport);
      await page.goto(size === "phone" && day.endsWith("playing") ? "/?view=boards" : "/");
      if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/day-${day}-${size}.png` });
      assert.deepEqual(await textsCut(page), [], `${day} on a ${size}`);
      const overflows = await page.$$eval("html, .scroller", (boxes) => boxes.map((box) => box.scrollHeight - box.clientHeight));
      if (size !== "phone" && day !== "40-playing") assert.deepEqual(overflows, [0, 0, 0], `${day} on a ${size}`);
      if (size === "tablet") heights[day] = (await boxesOf(page, day.endsWith("playing") ? ".winner" : ".waiting .name"))[0].height;
    }
  }
  for (const count of [4, 16, 32, 40]) {
    while (present < count) await club.api(`/room/present/${++present}`, {}, "PUT");
    await look(`${count}-waiting`);
    if (count === 32) continue;
    const boards = [await club.api("/room/boards", { a: 1, b: 2, board: 13, rated: false, stones: 3, komi: -10.5 })];
    for (let a = 3; a < 0.6 * count; a += 2) boards.push(await club.api("/room/boards", { a, b: a + 1 }));
    await look(`${count}-playing`);
    for (const { id } of boards) await club.api(`/room/boards/${id}`, undefined, "DELETE");
  }
  for (const what of ["waiting", "playing"]) {
    assert.ok(heights[`4-${what}`] >= 80 && heights[`16-${what}`] > heights[`40-${what}`], JSON.stringify(heights));
  }
});
