// The little that a club day needs of a browser, from three engines with three kinds of driver.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

import puppeteer from "puppeteer-core";

import { launch, SIZES, which } from "./support.js";

function driving(browser, page) {
  return {
    goto: (address) => page.goto(address),
    evaluate: (script, argument) => page.evaluate(script, argument),
    click: (x, y) => page.mouse.click(x, y),
    type: (text) => page.keyboard.type(text),
    close: () => browser.close(),
  };
}

/** Chromium, without what Safari 15.0 lacks or gets wrong in a form. */
async function oldSafari() {
  const browser = await launch();
  const page = await browser.newPage({ viewport: SIZES.laptop });
  await page.addInitScript(() => {
    Object.defineProperty(SubmitEvent.prototype, "submitter", { value: null });
    delete HTMLFormElement.prototype.requestSubmit;
  });
  return driving(browser, page);
}

async function firefox() {
  // A proxy on a closed port keeps it from calling out. It is not used for this machine's own addresses.
  const port = await freePort();
  const extraPrefsFirefox = { "network.proxy.type": 1 };
  for (const kind of ["http", "ssl"]) {
    extraPrefsFirefox[`network.proxy.${kind}`] = "127.0.0.1";
    extraPrefsFirefox[`network.proxy.${kind}_port`] = port;
  }
  const options = { browser: "firefox", executablePath: which("firefox-esr"), defaultViewport: SIZES.laptop, extraPrefsFirefox };
  const browser = await puppeteer.launch(options);
  return driving(browser, await browser.newPage());
}

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  listener.close();
  return port;
}

async function webKit() {
  const port = await freePort();
  const command = ["-a", "-s", "-screen 0 1400x1000x24", "WebKitWebDriver", `--port=${port}`];
  const driver = spawn("xvfb-run", command, { detached: true, stdio: "ignore" });
  let session = "";
  async function call(path, body, method = "POST") {
    const response = await fetch(`http://127.0.0.1:${port}${session}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  }
  for (let tries = 0; tries < 100 && !(await call("/status", undefined, "GET").catch(() => false)); tries += 1) await sleep(100);
  session = `/session/${(await call("/session", { capabilities: {} })).sessionId}`;
  await call("/window/rect", { width: 1366, height: 900 });
  const act = (type, actions) => call("/actions", { actions: [{ type, id: type, actions }] });
  const key = (letter) => ["keyDown", "keyUp"].map((type) => ({ type, value: letter === "\n" ? "\uE006" : letter }));
  return {
    goto: (url) => call("/url", { url }),
    evaluate: (script, argument) => call("/execute/sync", { script: `return (${script})(arguments[0])`, args: [argument ?? null] }),
    click: (x, y) => act("pointer", [{ type: "pointerMove", x, y }, { type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 }]),
    type: (text) => act("key", [...text].flatMap(key)),
    close: () => call("", undefined, "DELETE").finally(() => process.kill(-driver.pid)),
  };
}

export const ENGINES = { Firefox: firefox, WebKit: webKit, "an emulated Safari 15.0": oldSafari };
