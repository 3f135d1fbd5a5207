// A club's first day in the engines other than Chromium's own.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { ENGINES } from "./engines.js";
import { Server } from "./support.js";

/** Longer than any tap is held back for. */
const CALM_MS = 1150;

/** In the page: the middle of the first visible match that has these words. */
function find([selector, words]) {
  const matches = [...document.querySelectorAll(selector)];
  const found = matches.find((match) => match.getClientRects().length > 0 && match.textContent.includes(words));
  if (!found || document.body.hasAttribute("aria-busy")) return null;
  found.scrollIntoView({ block: "nearest" });
  const { x, y, width, height } = found.getBoundingClientRect();
  return [Math.round(x + width / 2), Math.round(y + height / 2)];
}

async function playADay(context, start) {
  const server = await new Server().start([], "Admin token");
  context.after(() => server.remove());
  const page = await start();
  context.after(() => page.close());

  async function see(words, selector = "body") {
    for (let tries = 0; tries < 150; tries += 1) {
      const spot = await page.evaluate(find, [selector, words]).catch(() => null);
      if (spot) return spot;
      await sleep(100);
    }
    assert.fail(`no ${selector} with "${words}" in: ${await page.evaluate(() => document.body.innerText)}`);
  }
  /** Every tap is a double one. */
  async function tap(words, selector = "a, button, summary") {
    await see(words, selector);
    await sleep(CALM_MS);
    const spot = await see(words, selector);
    const start = Date.now();
    await page.click(...spot);
    await sleep(200);
    // On a machine so busy that this is no longer a double tap, it would be a second, deliberate one.
    if (Date.now() - start < 500) await page.click(...spot);
  }
  async function type(name, text) {
    await see("", `[name=${name}]`);
    await page.evaluate((name) => {
      const box = document.querySelector(`[name=${name}]`);
      box.focus();
      box.select();
    }, name);
    await page.type(text);
  }

  await page.goto(`${server.link}?lang=en`);
  await tap("Sign in");
  await type("name", "Willow Club");
  await tap("Next");
  await see("Handicap system");
  await tap("Next");
  for (const [member, number, points] of [["Ann", "1", "171"], ["Bob", "2", "150"]]) {
    await see("Type the members in");
    await type("name", member);
    await type("number", number);
    await type("points", `${points}\n`);
    await see(`The last was ${member}`);
  }
  await server.api("/members", { name: "Cy", number: "3", points: 205 });
  await server.api("/members", { name: "Di", number: "4", points: 120 });
  await tap("Open the desk");

  await type("q", "3\n");
  await see("Cy is checked in");
  await tap("From list");
  await tap("Di", "button");
  await see("Di is checked in");
  await tap("Close list");
  await tap("Ann", ".waiting a");
  await tap("Bob", ".waiting a");
  await see("3 stones, Black gives 1", "#terms");
  await tap("Start the game");
  await tap("Bob", ".winner");
  await see("150 → 151");
  await tap("Undo");
  await tap("Ann", ".winner");
  await see("171 → 172");

  await tap("Cy", ".waiting a");
  await tap("Di", ".waiting a");
  await tap("Di won");
  await see("120 → 121");
  assert.deepEqual((await server.api("/room")).boards, []);

  await server.api("/room/boards", { a: 1, b: 3 });
  await tap("More");
  await tap("A friendly game", "label");
  await tap("Cy", ".sheet .winner");
  await see("Cy won", ".strip");

  await page.goto(`${server.address}/games/day`);
  await type("winner", "2\n4\n");
  await see("4 games");
  assert.deepEqual(await server.points(), [172, 150, 204, 120]);
}

// These keep to the engines' own clocks, and so mostly wait.
describe("a club day", { concurrency: true }, () => {
  for (const [name, start] of Object.entries(ENGINES)) test(`in ${name}`, (context) => playADay(context, start));
});
