// The manual's bot, run as it is printed there.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { test } from "node:test";

import { Server } from "./support.js";

test("the manual's bot announces each new result once", async (t) => {
  const server = await new Server().start(["serve"], "Admin token");
  t.after(() => server.remove());
  await server.api("/club", { language: "en" }, "PATCH");
  await server.api("/imports", "name,points\nAnn,171\nBea,150\n");
  await server.api("/games", { winner: "Bea", loser: "Ann" });

  const [, script] = readFileSync(new URL("../../docs/api.md", import.meta.url), "utf8").match(/```js\n(.*?)```/s);
  const env = { TEAI_URL: server.address, TEAI_TOKEN: (await server.api("/tokens", { role: "read" })).token };
  const bot = spawn(process.execPath, ["--input-type=module", "--eval", script], { env, stdio: ["ignore", "pipe", "inherit"] });
  const lines = createInterface({ input: bot.stdout })[Symbol.asyncIterator]();
  const nextLine = async () => (await lines.next()).value;
  try {
    assert.equal(await nextLine(), "Listening.");
    await server.api("/games", { winner: "Ann", loser: "Bea" });
    assert.match(await nextLine(), /^Ann beat Bea \(.*\)\. Points: Bea 151 → 150, Ann 170 → 171\.$/);
    await server.api("/games/2", { note: "A correction is not announced." }, "PATCH");
    await server.api("/games", { players: ["Ann", "Bea"], outcome: "jigo" });
    assert.match(await nextLine(), /played a jigo/);
  } finally {
    bot.kill();
  }
});
