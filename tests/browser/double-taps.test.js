// Touches one of every kind of control of the desk, a round's page and a member's phone, and then touches it again:
// while the answer is on its way, and after it, a little to one side. No further touch may change anything.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";

import { fillTheRoom, resetTheRoom } from "./full-room.js";
import { answered, launch, letTimePass, open, Server, signIn, SIZES, touch } from "./support.js";

/** The longest comes first, so that no touch between can be what keeps it harmless. */
const GAPS_MS = [5000, 100, 1250, 2600];
const OFFSETS = [[0, 15], [-15, 0], [0, -15], [15, 0], [11, 10], [-10, -11], [0, 8]];

const boardId = async (server) => (await server.api("/room")).boards.find(({ number }) => number === 3).id;
const finishABoard = async (server) => (await server.api(`/room/boards/${await boardId(server)}/finish`, { outcome: "jigo" })).id;
const ask = (name) => (page) => page.getByRole("button", { name }).first().press("Enter").then(() => page.locator(".problem").waitFor());
const nameTheNewcomer = (name) => (page) => page.locator("[name=name]").fill(name).then(() => page.locator("[name=points]").fill("150"));

/** Of six who wait. Gives its address. */
async function holdAnEvent(server, format = "swiss") {
  const { id } = await server.api("/tournaments", { name: "月例会", format, system: "even" });
  for (let member = 25; member <= 30; member += 1) await server.api(`/tournaments/${id}/entrants/${member}`, {}, "PUT");
  if (format === "swiss") await server.api(`/tournaments/${id}/rounds`, { pairings: [25, 27, 29].map((black) => ({ black, white: black + 1 })) });
  return `/tournaments/${id}`;
}

async function report(server, member, opponent, result) {
  const { token } = await server.api("/tokens", { role: "member", member });
  return Object.assign(Object.create(server), { token }).api("/slips", { opponent, result });
}

const follow = (selector) => (page) => page.locator(selector).first().press("Enter").then(() => answered(page));

/** Each state: the part whose controls are tried, what brings it about and gives its address, and what is then done there. */
const DESK = [
  [".people, .turn", () => "/"],
  [".boards", (server) => finishABoard(server).then(() => "/?view=boards")],
  ["#people, #strip", () => "/?a=25"],
  ["#strip form", (server) => server.api("/room/present/26", { resting: true }, "PUT").then(() => "/?a=26")],
  ["#people", () => "/?list=た"],
  [".people", () => "/?q=58"],
  ["#strip", () => "/?arrived=25"],
  [".sheet", () => "/?arrived=27&paying=1"],
  ["#strip", async (server) => `/?started=${await boardId(server)}`],
  ["#strip", async (server) => `/?game=${await finishABoard(server)}`],
  [".sheet", () => "/?a=25&b=30"],
  [".occasions, .sheet .primary", (server) => holdAnEvent(server, "league").then(() => "/?a=25&b=30")],
  [".sheet", async (server) => `/?playing=${await boardId(server)}`],
  [".sheet", () => "/?newcomer=1", nameTheNewcomer("新井 新")],
  [".problem", () => "/?newcomer=1", (page) => nameTheNewcomer("柳 巌")(page).then(() => ask("登録して")(page))],
  [".problem", async (server) => `/?playing=${await boardId(server)}`, ask("対局を取りやめる")],
  [".problem", (server) => server.api("/games", { winner: 1, loser: 23 }).then(() => "/"), ask("青柳 宗一")],
  [".slip", (server) => report(server, 40, 41, "won").then(() => report(server, 42, 43, "won")).then(() => "/games/slips")],
];

const ROUND = [
  ["#play", holdAnEvent],
  [".sheet", holdAnEvent, follow(".board .button")],
  ["#strip", holdAnEvent, follow("button.winner")],
  [".round, .notice", async (server) => `${await holdAnEvent(server)}?swap=1`, follow("a.winner")],
  [".problem", holdAnEvent, ask("この組み合わせを取り消す")],
  [".stars", (server) => holdAnEvent(server, "league")],
];

/** Each is another member's, since one may send only so many reports. */
const PHONE = [
  ["main", () => "/me", null, 57],
  ["#presence", () => "/me", null, 25],
  ["#own", () => "/me", null, 1],
  [".slip", (server) => report(server, 44, 26, "won").then(() => "/me"), null, 26],
  [".problem", (server) => report(server, 45, 27, "won").then(() => "/me"), ask("違います"), 27],
  [".slip", (server) => report(server, 28, 46, "won").then(() => "/me"), null, 28],
  ["main", () => "/me/opponents", null, 29],
  ["main", () => "/me/opponents/47", null, 30],
  ["#which", (server) => report(server, 48, 31, "won").then(() => "/me/opponents/48?result=won&reported=0"), null, 31],
];

/** In the page: the kinds of control that a part shows. Given a kind, where one of it is, from the middle of its list. */
function lookAt([part, wanted]) {
  const CONTROLS = "a, button:enabled, summary, label.check";
  const controls = [...document.querySelectorAll(part)].flatMap((part) => (part.matches(CONTROLS) ? part : [...part.querySelectorAll(CONTROLS)]));
  const shown = controls.filter((control) => control.checkVisibility());
  const kindOf = (control) => {
    const box = control.querySelector("input") ?? control;
    const facts = [control.id, ...["href", "formaction", "name", "value"].map((name) => box.getAttribute(name))];
    return [control.tagName, control.form?.getAttribute("action"), ...facts].join(" ").replace(/\d+|(%\w\w)+/g, "N");
  };
  if (!wanted) return [...new Set(shown.map(kindOf))];
  const ofKind = shown.filter((control) => kindOf(control) === wanted);
  const control = ofKind[Math.floor(ofKind.length / 2)];
  control.scrollIntoView({ block: "center" });
  const { x, y, width, height } = control.getClientRects()[0];
  return { spot: [x + width / 2, y + height / 2], leadsAway: control.matches("a:not([data-swap], [data-dismiss], [href^='#'])") };
}

/** In the page: all that a touch may have changed there. */
function whatItShows() {
  const chosen = [...document.querySelectorAll(":checked, details[open], .problem, .sheet")];
  const focus = document.activeElement.matches("a, button, input, select") && document.activeElement.outerHTML.slice(0, 60);
  return { address: location.href, chosen: chosen.map((part) => `${part.tagName} ${part.name} ${part.value}`), focus };
}

class Tester {
  /** The last change to the club, when it was last put back. */
  clean = "";
  touches = { made: 0, clicked: 0 };

  constructor(server, page) {
    Object.assign(this, { server, page });
  }

  async revision() {
    return (await this.page.request.get("/revision")).text();
  }

  /** A live page loads itself again when the club is put back or the cookies go, and would cut the next step short. */
  async leaveThePage() {
    await this.page.goto("/healthz");
  }

  async bringAbout([, addressOf, prepare]) {
    const { server, page } = this;
    await this.leaveThePage();
    await letTimePass(page);
    if (this.clean !== (await this.revision())) {
      for (const { id } of (await server.api("/slips?open")).items) await server.api(`/slips/${id}/reject`, {});
      await resetTheRoom(server);
      for (const { id } of (await server.api("/tournaments")).items) await server.api(`/tournaments/${id}`, undefined, "DELETE");
      this.clean = await this.revision();
    }
    await page.goto(await addressOf(server));
    await prepare?.(page);
    await letTimePass(page);
  }

  async touchBeside([x, y]) {
    const [right, down] = OFFSETS[this.touches.made++ % OFFSETS.length];
    this.touches.clicked += Number(await touch(this.page, [x + right, y + down]));
  }

  /** Says whether the control changes the club. */
  async touchAgainAndAgain(state, kind) {
    const { page } = this;
    await this.bringAbout(state);
    const [before, { spot, leadsAway }] = [await this.revision(), await page.evaluate(lookAt, [state[0], kind])];
    await page.evaluate(holdAnswersBack);
    const loaded = leadsAway && page.waitForEvent("load");
    await touch(page, spot);
    if (loaded) {
      await loaded;
    } else {
      assert.ok(await page.evaluate(() => window.clicks.taken > 0), `${kind} did not take its first touch`);
      await this.touchBeside(spot);
      assert.ok((await page.evaluate(() => window.letAnswersThrough())) <= 1, `${kind} was sent twice`);
      await answered(page);
    }
    const outcome = async () => ({ ...(await page.evaluate(whatItShows)), revision: await this.revision() });
    const once = await outcome();
    let clock = 0;
    for (const gap of GAPS_MS) {
      await letTimePass(page, gap - clock);
      clock = gap;
      await this.touchBeside(spot);
    }
    await answered(page);
    assert.deepEqual(await outcome(), once, `${state[0]}: ${kind}`);
    return once.revision !== before;
  }
}

/** In the page: what a tap sends waits. `letAnswersThrough` sends it, and gives how many requests that has come to. */
function holdAnswersBack() {
  const [realFetch, waiting] = [window.fetch, []];
  let [isOpen, sent] = [false, 0];
  window.fetch = async (address, options) => {
    const isOfATap = document.body.matches("[aria-busy]") && !address.includes("revision");
    sent += Number(isOfATap);
    if (isOfATap && !isOpen) await new Promise((resolve) => waiting.push(resolve));
    return realFetch(address, options);
  };
  window.letAnswersThrough = async () => {
    isOpen = true;
    for (const resolve of waiting) resolve();
    while (document.body.matches("[aria-busy]")) await new Promise((resolve) => setTimeout(resolve, 10));
    return sent;
  };
}

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

const RUNS = [
  ["the desk and a round on a tablet", { width: 1024, height: 700 }, [...DESK, ...ROUND], 25],
  ["the desk and a round on an upright tablet", SIZES.upright, [...DESK, ...ROUND], 25],
  ["a member's phone, and the desk on one", SIZES.phone, [...DESK.slice(0, 3), ...PHONE], 15],
];

describe("two touches do what one does", { concurrency: 3 }, () => {
  for (const [name, viewport, states, fewestThatRecord] of RUNS) {
    test(name, async (context) => {
      const server = await new Server().start([], "Admin token");
      context.after(() => server.remove());
      await fillTheRoom(server);
      await server.api("/club", { member_results: "confirmed", uses_tournaments: true, uses_dues: true, table_fee: 300 }, "PATCH");
      const page = await open(browser, server, { viewport, locale: "ja", hasTouch: true, stopsTheClock: true });
      const tester = new Tester(server, page);
      let [tried, recorded, signedIn] = [0, 0, null];
      for (const state of states) {
        const member = state[3];
        if (member !== signedIn) {
          await tester.leaveThePage();
          await page.context().clearCookies();
          await signIn(page, server, member ? "member" : "desk", (signedIn = member));
        }
        await tester.bringAbout(state);
        const kinds = await page.evaluate(lookAt, [state[0]]);
        assert.ok(kinds.length > 0, `${state[0]} shows no control`);
        for (const kind of kinds) recorded += Number(await tester.touchAgainAndAgain(state, kind));
        tried += kinds.length;
      }
      const { made, clicked } = tester.touches;
      context.diagnostic(`${tried} kinds of control, of which ${recorded} record; ${clicked} of ${made} further touches made a click`);
      assert.ok(recorded >= fewestThatRecord && clicked > 0.9 * made);
      assert.deepEqual(page.faults, []);
      await page.close();
    });
  }
});
