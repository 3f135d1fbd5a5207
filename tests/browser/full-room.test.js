// The desk and the wall with a full room. With SCREENSHOTS naming a folder, a picture of each is saved there.
import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";

import { ABSENT, fillTheRoom, resetTheRoom } from "./full-room.js";
import { answered, assertAccessible, centreOf, launch, letTimePass, open, press, Server, signIn, SIZES, tap } from "./support.js";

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

async function desk(viewport = SIZES.laptop, path = "/", role = "desk") {
  const page = await open(browser, server, { viewport, locale: "ja" });
  await signIn(page, server, role);
  await page.goto(path);
  return page;
}

const checkIn = (id) => server.api(`/room/present/${id}`, {}, "PUT");
const newArrivals = async () => (await server.api("/room")).present.map(({ member }) => member.id).filter((id) => ABSENT.includes(id));
const winners = async () => (await server.api("/games")).items.map((game) => game.winner);

/** Holds each answer back, as a poor network does. */
function slowDown(page, milliseconds) {
  return page.route(/\/(desk|games)\/|\?a=/, (route) => setTimeout(() => route.continue().catch(() => {}), milliseconds));
}

/** Those that can be read whole, in large type, with no scrolling. */
function countReadable(page, selector) {
  return page.$$eval(selector, (names) => {
    const isReadable = (name) => {
      const { left, bottom } = name.getBoundingClientRect();
      const isUncovered = name.parentElement.contains(document.elementFromPoint(left + 2, bottom - 2));
      return isUncovered && name.scrollWidth <= name.clientWidth && parseFloat(getComputedStyle(name).fontSize) >= 20;
    };
    return names.filter(isReadable).length;
  });
}

test("a laptop shows 32 waiting and 12 boards with no scrolling, even under a browser's own bars", async () => {
  for (const viewport of [SIZES.laptop, { width: 1366, height: 650 }]) {
    const page = await desk(viewport);
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/room-${viewport.height}.png` });
    assert.deepEqual([await countReadable(page, ".waiting strong"), await countReadable(page, ".winner strong")], [32, 24]);
    const overflows = await page.$$eval("html, .scroller", (boxes) => boxes.map((box) => box.scrollHeight - box.clientHeight));
    assert.deepEqual(overflows, [0, 0, 0]);
  }
});

for (const size of ["tablet", "upright"]) {
  test(`${size}: all 12 boards show, and stay put when people come and go`, async () => {
    const page = await desk(SIZES[size]);
    const places = () => page.$$eval(".winner", (buttons) => buttons.map((button) => JSON.stringify(button.getBoundingClientRect())));
    const before = await places();
    assert.equal(await countReadable(page, ".winner strong"), 24);
    for (const id of ABSENT) await checkIn(id);
    await page.getByText("40人").last().waitFor();
    await tap(page.locator("#person-25"));
    await press(page, "帰る");
    assert.deepEqual(await places(), before);
  });
}

test("on a phone the boards are one tap away", async () => {
  const page = await desk(SIZES.phone);
  await page.locator("#person-56").scrollIntoViewIfNeeded();
  await press(page, "対局中 12局", "link");
  await tap(page.locator(".winner").first());
  assert.deepEqual([(await winners()).length, await page.locator(".winner").first().isVisible()], [1, true]);
});

test("every state of the desk is accessible and fits, at every size", async () => {
  const [board] = (await server.api("/room")).boards;
  const game = await server.api("/games", { winner: 25, loser: 26 });
  const states = ["", "view=boards", "a=25", "a=25&b=30", "a=1&b=56", "list=regulars", "list=か&arrived=37", "q=あお", "newcomer=1"];
  for (const [size, viewport] of Object.entries(SIZES)) {
    const page = await desk(viewport);
    for (const state of [...states, `playing=${board.id}`, `started=${board.id}`, `game=${game.id}`]) {
      await page.goto(`/?${state}`);
      if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/room-${size}-${state.replace(/\W+/g, "-")}.png` });
      if (size === "phone") await assertAccessible(page);
      else assert.equal(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), 0);
    }
  }
});

test("a tap that was aimed at one board does not land on the game that took its place", async () => {
  const page = await desk();
  const spot = await centreOf(page.locator(".winner").first());
  await letTimePass(page, 400);
  await server.api(`/room/boards/${(await server.api("/room")).boards.find(({ number }) => number === 1).id}`, undefined, "DELETE");
  const { id } = await server.api("/room/boards", { a: 25, b: 26 });
  await page.locator(`#board-${id}`).waitFor();
  await page.mouse.click(...spot);
  await answered(page);
  await letTimePass(page, 1100);
  assert.deepEqual(await winners(), []);

  await page.mouse.click(...spot);
  await page.locator(".totals").waitFor();
  assert.deepEqual(await winners(), [26]);
});

test("no button of the sheet comes up under the name that was tapped", async () => {
  for (const viewport of Object.values(SIZES)) {
    const page = await desk(viewport);
    for (let id = 26; id <= 56; id += 3) {
      await page.goto("/?a=25");
      await page.evaluate(() => sessionStorage.clear());
      await letTimePass(page, 320);
      const spot = await centreOf(page.locator(`#person-${id}`));
      await tap(page.locator(`#person-${id}`));
      assert.equal(await page.evaluate(([x, y]) => document.elementFromPoint(x, y).closest("button")?.outerHTML, spot), undefined);
    }
  }
});

test("quick, deliberate taps all count, even while answers are on their way", async () => {
  const page = await desk();
  await slowDown(page, 300);
  const names = [await centreOf(page.locator("#person-25")), await centreOf(page.locator("#person-40"))];
  await letTimePass(page, 1300);
  for (const spot of names) await page.mouse.click(...spot);
  await page.locator(".sheet").waitFor();
  await letTimePass(page, 350);
  await page.getByRole("button", { name: "対局を始める" }).click();
  await page.getByText("13番の盤で始めました").waitFor();
  await letTimePass(page, 350);
  const spots = [await centreOf(page.locator(".winner").nth(0)), await centreOf(page.locator(".winner").nth(2))];
  for (const spot of spots) await page.mouse.click(...spot);
  await answered(page);
  assert.equal((await winners()).length, 2);
});

test("a click counts although the answer to the last one comes while the button is down", async () => {
  const page = await desk();
  const [first, second] = [await centreOf(page.locator("#person-25")), await centreOf(page.locator("#person-40"))];
  const held = new Promise((resolve) => page.route(/\?a=25$/, resolve, { times: 1 }));
  await letTimePass(page, 1300);
  await page.mouse.click(...first);
  await page.mouse.move(...second);
  await page.mouse.down();
  // A busy page hears of the last release and of this press with no timer between them.
  await page.evaluate(([clientX, clientY]) => {
    for (const type of ["pointerup", "pointerdown"]) dispatchEvent(new PointerEvent(type, { clientX, clientY }));
  }, second);
  await Promise.all([page.waitForEvent("requestfinished", (request) => request.url().endsWith("a=25")), (await held).continue()]);
  // Only waiting shows that the page holds the answer back.
  await page.waitForTimeout(150);
  await page.mouse.up();
  await page.locator(".sheet").waitFor();
});

test("regulars are checked in with one tap each, and the desk says who", async () => {
  const page = await desk();
  await press(page, "名簿から", "link");
  await press(page, /^た$/, "link");
  await press(page, "高瀬 澄江");
  await press(page, "戸倉 澄江");
  assert.match(await page.locator(".strip").textContent(), /戸倉 澄江さんを受付しました/);
  assert.deepEqual(await newArrivals(), [58, 59]);
});

test("a number that matches nobody is replaced by the next, and a slow answer loses no digit", async () => {
  const page = await desk();
  await page.keyboard.type("99\n");
  await page.getByText("「99」に当てはまる会員がいません").waitFor();
  await page.keyboard.press("Backspace");
  await slowDown(page, 400);
  await page.keyboard.type("57\n58\n5", { delay: 30 });
  await answered(page);
  await page.keyboard.type("9\n");
  await page.getByText("戸倉 澄江さんを受付しました").waitFor();
  assert.deepEqual(await newArrivals(), [57, 58, 59]);
});

test("a result that got no answer says so until it is sent again, and then gives its totals and its undo", async () => {
  const page = await desk();
  await page.route(/finish$/, (route) => route.fetch({ maxRedirects: 0 }).then(() => route.abort()), { times: 1 });
  await tap(page.locator(".winner").first());
  await page.locator(".finished").waitFor();
  await page.getByRole("button", { name: "もう一度送る" }).waitFor();
  // The notice must outlast a renewal of the page.
  await page.waitForResponse(/\/revision/);
  await page.waitForResponse(/\/revision/);
  await press(page, "もう一度送る");
  await page.locator(".totals").waitFor();
  assert.equal((await winners()).length, 1);
  await press(page, "取り消す");
  assert.deepEqual(await winners(), []);
});

test("a day of paper cards is typed with the keyboard alone, faster than the server answers", async () => {
  const page = await desk(SIZES.laptop, "/games/day?date=2020-05-01");
  await slowDown(page, 200);
  await page.keyboard.type("\n25\n26\n27\n28\n29\n", { delay: 10 });
  await page.keyboard.type("30");
  await page.keyboard.press("Tab");
  await page.keyboard.type(" \n25\n26\n", { delay: 10 });
  await page.getByText("すでに入っています").waitFor();
  await page.keyboard.type("31\n32\n");
  await page.getByText("4局").waitFor();
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/room-day-question.png` });
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.getByText("5局").waitFor();
  await page.keyboard.type("33\n34\n");
  await page.getByText("6局").waitFor();
  assert.deepEqual(await winners(), [33, 25, 31, null, 27, 25]);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/room-day.png` });
  await assertAccessible(page);
});

test("a line that is refused while the next is being typed is named, and leaves that one alone", async () => {
  const page = await desk(SIZES.laptop, "/games/day?date=2020-05-01");
  await slowDown(page, 500);
  await page.keyboard.type("\n25\n999\n27");
  await page.getByText("25 – 999").waitFor();
  await page.keyboard.type("\n28\n");
  await page.getByText("1局", { exact: true }).waitFor();
  assert.deepEqual([await winners(), await page.locator(".problem").count()], [[27], 1]);
});

test("the notice of one unanswered result outlasts another that is saved", async () => {
  const page = await desk(SIZES.laptop, "/?a=25&b=26");
  await page.route(/desk\/games$/, (route) => route.abort(), { times: 1 });
  await press(page, "持碁");
  await page.keyboard.press("Escape");
  for (const id of [54, 56]) await tap(page.locator(`#person-${id}`));
  await page.getByRole("button", { name: "持碁" }).press("Enter");
  await page.locator(".totals").waitFor();
  await press(page, "もう一度送る");
  assert.equal((await winners()).length, 2);
});

test("the wall fits every board on the screen, and turns to the next members", async () => {
  const page = await open(browser, server, { viewport: SIZES.laptop, locale: "ja" });
  await signIn(page, server, "wall");
  await page.clock.install();
  for (const boards of [12, 14, 24]) {
    for (let a = 1 + 2 * (await server.api("/room")).boards.length; a < 2 * boards; a += 2) await server.api("/room/boards", { a, b: a + 1 });
    await page.goto("/");
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/room-wall-${boards}.png` });
    assert.equal(await countReadable(page, ".tables strong"), boards);
    assert.equal(await page.evaluate(() => document.documentElement.scrollHeight - innerHeight), 0);
  }
  await page.clock.runFor(10_000);
  await page.locator(".ladder li:first-child", { hasText: "柳 宗一" }).filter({ hasText: "15" }).waitFor();
});

test("a long name stays within its printed card", async () => {
  const name = "Maximiliana Wolfeschlegelsteinhausen-Bergerdorff de la Santísima Trinidad y Todos los Santos";
  await server.api("/members/25", { name }, "PATCH");
  for (let game = 0; game < 6; game += 1) await server.api("/games", { winner: 25, loser: 26 });
  const page = await desk({ width: 703, height: 1000 }, "/print/cards");
  await page.emulateMedia({ media: "print" });
  const overflows = await page.$$eval(".cards .paper", (cards) => cards.filter((card) => card.scrollHeight > card.clientHeight || card.scrollWidth > card.clientWidth).length);
  assert.equal(overflows, 0);
});
