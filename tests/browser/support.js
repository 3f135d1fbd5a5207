// The real binary and a real Chromium. TEAI_BINARY and CHROMIUM name others than the usual.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import axe from "axe-core";
import { chromium } from "playwright-core";

export const binary = process.env.TEAI_BINARY ?? fileURLToPath(new URL("../../target/debug/teai", import.meta.url));

export const DESK = { width: 1280, height: 800 };
export const PHONE = { width: 375, height: 740 };

export const SIZES = {
  laptop: { width: 1366, height: 768 },
  tablet: { width: 1024, height: 768 },
  upright: { width: 768, height: 1024 },
  phone: PHONE,
};

export const which = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();

export function launch() {
  const executablePath = process.env.CHROMIUM ?? which("chromium");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export class Server {
  folder = mkdtempSync(join(tmpdir(), "teai-browser-"));
  listen = "127.0.0.1:0";

  /** Reads what it prints, up to the line that has `lastWords`. */
  async start(args, lastWords) {
    const env = { TZ: "Asia/Tokyo", TEAI_DATA_DIR: this.folder, TEAI_LISTEN: this.listen };
    this.child = spawn(binary, args, { env, stdio: ["ignore", "pipe", "inherit"] });
    let printed = "";
    for await (const line of createInterface({ input: this.child.stdout })) {
      printed += `${line}\n`;
      if (line.includes(lastWords)) break;
    }
    this.child.stdout.resume();
    this.address = printed.match(/http:\S+/)[0];
    this.listen = new URL(this.address).host;
    this.link ??= printed.match(/http:\S+sign-in\S+/)?.[0];
    this.token ??= printed.match(/Admin token\W+(teai_\w+)/)?.[1];
    return this;
  }

  async stop() {
    this.child.kill();
    await once(this.child, "exit");
  }

  async remove() {
    await this.stop();
    rmSync(this.folder, { recursive: true });
  }

  async api(path, body, method = body ? "POST" : "GET") {
    const headers = { authorization: `Bearer ${this.token}`, connection: "close" };
    const response = await fetch(`${this.address}/api/v1${path}`, {
      method,
      headers,
      body: typeof body === "object" ? JSON.stringify(body) : body,
    });
    assert.ok(response.ok, `${path}: ${response.status}`);
    return response.status === 204 ? null : response.json();
  }

  async points() {
    return (await this.api("/members")).items.map((member) => member.points);
  }
}

/** In the page: its date runs ahead by what `letTimePass` has skipped in this window, from `stoppedAt` if that is given. */
function addTheSkippedTime(stoppedAt) {
  const now = stoppedAt ? () => stoppedAt : Date.now;
  if (location.host) Date.now = () => now() + Number(sessionStorage.getItem("skipped"));
}

/** In the page: counts the clicks that come, and those that the page takes. */
function countClicks() {
  window.clicks = { came: 0, taken: 0 };
  addEventListener("click", () => (window.clicks.came += 1), true);
  document.addEventListener("click", () => (window.clicks.taken += 1), true);
}

/** Longer than any spot is held for. */
const CALM_MS = 16_000;

/** Moves the page's clock on, as if the person had paused. By default every control then takes a tap. */
export function letTimePass(page, milliseconds = CALM_MS) {
  return page.evaluate((by) => sessionStorage.setItem("skipped", Number(sessionStorage.getItem("skipped")) + by), milliseconds);
}

/**
 * A window of its own, with its own cookies. Script errors, and what the security policy refuses, go to `faults`.
 * With `stopsTheClock`, no time passes in it but by `letTimePass`.
 */
export async function open(browser, server, { stopsTheClock, ...options } = {}) {
  const context = await browser.newContext({ baseURL: server.address, viewport: DESK, locale: "en", ...options });
  await context.addInitScript(addTheSkippedTime, stopsTheClock && Date.now());
  await context.addInitScript(countClicks);
  const page = await context.newPage();
  page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 15_000));
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.message));
  page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && page.faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(server.address) || page.faults.push(request.url()));
  return page;
}

export async function signIn(page, server, role, member) {
  const { path } = await server.api("/sign-in-links", { role, member });
  await page.request.post(path, { maxRedirects: 0 });
}

/** Taps as a person does, who waits and tries again if the page did not take it. Then waits for the answer. */
export async function tap(target) {
  const page = target.page();
  for (let isIgnored = true; isIgnored; ) {
    await page.evaluate(() => Object.assign(window.clicks, { came: 0, taken: 0 })).catch(() => {});
    await target.click();
    isIgnored = await page.evaluate(() => window.clicks.came > 0 && window.clicks.taken === 0).catch(() => false);
    if (isIgnored) await letTimePass(page);
  }
  await answered(page);
}

/** One touch of a finger's width, which the browser may move to the nearest button. Says whether it made a click. */
export async function touch(page, [x, y]) {
  page.screen ??= await page.context().newCDPSession(page);
  await page.evaluate(() => Object.assign(window.clicks, { came: 0, taken: 0 }));
  await page.screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y, radiusX: 20, radiusY: 20 }] });
  await page.screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  const untilItHasCome = async () => {
    for (let turn = 0; turn < 30 && window.clicks.came === 0; turn += 1) await new Promise((resolve) => setTimeout(resolve, 10));
    return window.clicks.came > 0;
  };
  // A link takes the page away.
  return page.evaluate(untilItHasCome).catch(() => true);
}

export function answered(page) {
  return page.locator("body:not([aria-busy])").waitFor({ state: "attached" });
}

export function press(within, name, role = "button") {
  return tap(within.getByRole(role, { name }).first());
}

/** Where a finger would go for it. */
export async function centreOf(target) {
  await target.waitFor();
  return target.evaluate((control) => {
    control.scrollIntoView({ block: "center" });
    const { x, y, width, height } = control.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  });
}

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  const serious = violations.filter((violation) => ["serious", "critical"].includes(violation.impact));
  const found = serious.map((violation) => `${violation.id}: ${violation.nodes[0].html}`);
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  assert.deepEqual({ found, overflow, faults: page.faults }, { found: [], overflow: 0, faults: [] }, page.url());
}

/** Asks until the answer is something, and gives it. */
export async function until(ask) {
  for (const deadline = Date.now() + 120_000; Date.now() < deadline; ) {
    const answer = await ask();
    if (answer) return answer;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  assert.fail(`it never came to be: ${ask}`);
}
