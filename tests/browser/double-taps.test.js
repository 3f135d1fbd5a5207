// Taps one of every kind of control of the desk twice, also while another device changes the room, and compares the
// outcome with that of one tap.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { ABSENT, fillTheRoom, resetTheRoom } from "./full-room.js";
import { answered, launch, letTimePass, open, Server, signIn, SIZES } from "./support.js";

const GAPS_MS = [100, 900, 300, 700, 500];
/** Whom the other device checks in, and whom it sends home. */
const [COMES, GOES] = [ABSENT.at(-1), 27];

const boardId = async (server) => (await server.api("/room")).boards.find(({ number }) => number === 3).id;

/** Each state of the desk: the part whose controls are tried, and what brings it about and gives its address. */
const STATES = [
  [".people, .turn", () => "/"],
  [".boards", () => "/?view=boards"],
  ["#people, #strip", () => "/?a=25"],
  ["#strip form", (server) => server.api("/room/present/26", { resting: true }, "PUT").then(() => "/?a=26")],
  ["#people", () => "/?list=た"],
  [".people", () => "/?q=高瀬", (page) => page.locator("#q").fill("58").then(() => page.locator("#found li:only-child #found-58").waitFor())],
  ["#strip", () => "/?arrived=25"],
  ["#strip", async (server) => `/?started=${await boardId(server)}`],
  ["#strip", async (server) => `/?game=${(await server.api(`/room/boards/${await boardId(server)}/finish`, { outcome: "jigo" })).id}`],
  [".sheet", () => "/?a=25&b=30"],
  [".sheet", async (server) => `/?playing=${await boardId(server)}`],
  [".sheet", () => "/?newcomer=1", (page) => page.locator("[name=name]").fill("新井 新").then(() => page.locator("[name=points]").fill("150"))],
  [".problem", async (server) => `/?playing=${await boardId(server)}`, (page) => ask(page, "対局を取りやめる")],
];

async function ask(page, name) {
  await page.getByRole("button", { name }).press("Enter");
  await page.locator(".problem").waitFor();
}

/** In the page: the kinds of control that a part shows. Given a kind, where one of it is, from the middle of its list. */
function lookAt([part, wanted]) {
  const controls = [...document.querySelectorAll(part)].flatMap((part) => [...part.querySelectorAll("a, button, summary, label.check")]);
  const shown = controls.filter((control) => control.checkVisibility());
  const kindOf = (control) => {
    const facts = [control.id, ...["href", "formaction", "name", "value"].map((name) => control.getAttribute(name))];
    return [control.tagName, control.form?.getAttribute("action"), ...facts].join(" ").replace(/\d+|(%\w\w)+/g, "N");
  };
  if (!wanted) return [...new Set(shown.map(kindOf))];
  const ofKind = shown.filter((control) => kindOf(control) === wanted);
  const control = ofKind[Math.floor(ofKind.length / 2)];
  control.scrollIntoView({ block: "center" });
  const { x, y, width, height } = control.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** All that a tap may have changed, apart from what the other device does. */
async function outcome(page, server, firstEntry) {
  const entries = (await server.api("/audit?limit=20")).items.filter((entry) => entry.id > firstEntry);
  const present = (await server.api("/room")).present.filter(({ member }) => ![COMES, GOES].includes(member.id));
  const games = (await server.api("/games")).items;
  return {
    log: entries.map((entry) => `${entry.subject} ${entry.action}`),
    room: ["waiting", "resting", "playing"].map((wanted) => present.filter(({ state }) => state === wanted).length),
    games: games.map((game) => [game.result, game.rated]),
    page: page.url().replace(/\d+|(%\w\w)+/g, "N"),
    shown: await page.locator(":checked, details[open], .problem").count(),
  };
}

/** It carries its own time, so that a busy machine does not stretch the gap between two. */
async function clickAt(page, x, y, milliseconds) {
  await sleep(Math.max(0, milliseconds - Date.now()));
  const event = { x, y, button: "left", clickCount: 1, timestamp: milliseconds / 1000 };
  await Promise.all(["mousePressed", "mouseReleased"].map((type) => page.input.send("Input.dispatchMouseEvent", { type, ...event })));
}

async function tapAndSee(page, server, [part, addressOf, prepare], kind, gap, meanwhile = () => {}) {
  await resetTheRoom(server);
  await page.evaluate(() => sessionStorage.clear());
  await page.goto(await addressOf(server));
  await prepare?.(page);
  await letTimePass(page, prepare ? 1050 : 350);
  if (!kind) return page.evaluate(lookAt, [part]);

  const firstEntry = (await server.api("/audit?limit=1")).items[0].id;
  const [x, y] = await page.evaluate(lookAt, [part, kind]);
  const start = Date.now();
  await clickAt(page, x, y, start);
  if (gap) await Promise.all([meanwhile(), clickAt(page, x + 4, y - 3, start + gap)]);
  if (kind.includes("/members/")) await page.waitForURL(/members/);
  await answered(page);
  return outcome(page, server, firstEntry);
}

/** What one tap does, which is the same at every size. */
const singleTaps = new Map();

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

describe("two taps do what one does", { concurrency: 4 }, () => {
  for (const [turn, [size, viewport]] of Object.entries(SIZES).entries()) {
    test(size, async (context) => {
      const server = await new Server().start([], "Admin token");
      context.after(() => server.remove());
      await fillTheRoom(server);
      const page = await open(browser, server, { viewport, locale: "ja" });
      await signIn(page, server, "desk");
      await page.goto("/");
      page.input = await page.context().newCDPSession(page);
      const changeTheRoom = async () => {
        await server.api(`/room/present/${COMES}`, {}, "PUT");
        await server.api(`/room/present/${GOES}`, undefined, "DELETE");
      };

      let [tried, recorded] = [0, 0];
      // Each size starts at another state, so that they share the work of the single taps.
      for (const state of [...STATES.slice(3 * turn), ...STATES.slice(0, 3 * turn)]) {
        for (const [index, kind] of (await tapAndSee(page, server, state)).entries()) {
          const name = `${STATES.indexOf(state)} ${kind}`;
          if (!singleTaps.has(name)) singleTaps.set(name, tapAndSee(page, server, state, kind));
          const once = await singleTaps.get(name);
          // A control that records is tried both ways at each size, and any other each way at two sizes.
          const ways = once.log.length > 0 ? [undefined, changeTheRoom] : [(turn + index) % 2 ? changeTheRoom : undefined];
          for (const meanwhile of ways) {
            const gap = GAPS_MS[(turn + tried + Number(Boolean(meanwhile))) % GAPS_MS.length];
            const twice = await tapAndSee(page, server, state, kind, gap, meanwhile);
            assert.deepEqual(twice, once, `${kind}, ${gap} ms apart${meanwhile ? ", with another device" : ""}`);
          }
          tried += 1;
          recorded += Number(once.log.length > 0);
        }
      }
      context.diagnostic(`${tried} kinds of control, of which ${recorded} record`);
      assert.ok(recorded >= 10);
      assert.deepEqual(page.faults, []);
      await page.close();
    });
  }
});
