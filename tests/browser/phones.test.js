// Members on their own phones, in Japanese, in a full room. With SCREENSHOTS naming a folder, pictures are saved there.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { assertAccessible, launch, letTimePass, open, PHONE, press, Server, signIn } from "./support.js";

let browser, server, desk, names, first, second, bystander;

async function look(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/phones-${name}.png` });
  await assertAccessible(page);
}

async function signInByQrCode(member) {
  await desk.goto("/members/phones");
  await press(desk.locator(`form[action="/members/${member}/phone"]`), "QR コードを出す");
  const phone = await open(browser, server, { locale: "ja", viewport: PHONE, hasTouch: true });
  await phone.goto(await desk.locator("#sign-in-link").innerText());
  await press(phone, "サインインする");
  await phone.getByRole("heading", { name: names[member] }).waitFor();
  return phone;
}

async function report(phone, opponent, result) {
  await press(phone.locator("#present"), names[opponent], "link");
  await press(phone, result);
}

const pointsOf = async (member) => (await server.api(`/members/${member}`)).points;

before(async () => {
  [browser, server] = await Promise.all([launch(), new Server().start(["serve"], "Admin token")]);
  const surnames = ["青柳", "石黒", "宇佐美", "榎本", "小笠原", "柿沼", "菊地原", "久保寺"];
  const rows = surnames.flatMap((surname) => ["宗二", "千代子", "武", "美佐江", "金之助"].map((given) => `${surname} ${given}`));
  rows.sort((one, other) => one.slice(-1).localeCompare(other.slice(-1)));
  names = ["", ...rows];
  await server.api("/imports", `name,points\n${rows.map((name, index) => `${name},${110 + ((index * 37) % 90)}`).join("\n")}`);
  await server.api("/club", { name: "ことり囲碁クラブ", language: "ja", member_results: "confirmed" }, "PATCH");
  for (let member = 3; member <= 30; member++) await server.api(`/room/present/${member}`, { resting: member === 9 }, "PUT");
  for (let member = 10; member < 24; member += 2) await server.api("/room/boards", { a: member, b: member + 1 });
  desk = await open(browser, server, { locale: "ja" });
  await signIn(desk, server, "desk");
});

after(() => Promise.all([browser.close(), server.remove()]));

test("members sign in by their QR codes and check themselves in", async () => {
  [first, second, bystander] = [await signInByQrCode(1), await signInByQrCode(2), await signInByQrCode(3)];
  await look(desk, "desk-list");
  await look(first, "arriving");
  await press(second, "来ました");
  await press(first, "来ました");
  await second.reload();
  await look(first, "waiting");
  assert.equal((await server.api("/room")).present.length, 30);

  await press(desk, "まだの方全員の QR コードを印刷する");
  assert.equal(await desk.locator(".phone-codes svg").count(), 37);
  await look(desk, "codes");
  if (process.env.SCREENSHOTS) await desk.pdf({ path: `${process.env.SCREENSHOTS}/phones-codes.pdf`, preferCSSPageSize: true });
});

test("one reports, the other sees it and confirms, and another's page only renews its list", async () => {
  const before = await pointsOf(1);
  await press(first.locator("#present"), names[2], "link");
  await look(first, "opponent");
  await press(first, "勝ち");
  await first.getByText("確認すると、記録されます").waitFor();
  await look(first, "reported");

  await second.getByText("合っていますか").waitFor();
  await look(second, "asked");
  assert.equal(await pointsOf(1), before);

  // Its clock would draw it again in time, so that is stopped.
  await bystander.clock.install();
  await bystander.reload();
  await bystander.waitForResponse((response) => response.url().endsWith("/me"));
  const drawn = [];
  bystander.on("request", (request) => request.url().endsWith("/me") && drawn.push(request));
  await press(second, "合っています");
  await bystander.clock.pauseAt(await bystander.evaluate(() => Date.now() + 1000));
  for (let question = 0; question < 2; question++) {
    await Promise.all([bystander.waitForResponse(/revision/), bystander.clock.runFor(2500)]);
  }
  await first.getByText("記録されました").waitFor();
  await look(first, "recorded");
  assert.deepEqual([await pointsOf(1), drawn.length <= 1], [before + 1, true]);
  await bystander.close();
});

test("a second game is asked about, and the desk settles one on which they differ", async () => {
  await report(first, 2, "勝ち");
  await look(first, "which");
  await press(first, "新しい対局です");
  await report(second, 1, "勝ち");
  await look(second, "which-of-two");
  await press(second, /確認待ち）\s*これと同じ対局です/);
  await second.getByText("受付が確認します").waitFor();
  await look(second, "disputed");

  await desk.goto("/");
  await look(desk, "desk");
  await press(desk, "確認待ちの報告が1件あります", "link");
  await look(desk, "desk-slips");
  await press(desk, `${names[2]}さんの勝ち`);
  await first.locator(".slip", { hasText: "記録されました" }).getByText("あなたの負け").waitFor();
  assert.deepEqual((await server.api("/games")).items.map((game) => game.winner), [2, 1]);
});

test("a board and a tournament's table come to the phone, and a double tap reports once", async () => {
  await server.api("/tournaments", { name: "秋の大会", format: "swiss" });
  for (const member of [1, 4]) await server.api(`/tournaments/1/entrants/${member}`, {}, "PUT");
  await server.api("/tournaments/1/rounds", {});
  const board = await server.api("/room/boards", { a: 1, b: 5 });
  const lost = first.locator(`#board-${board.id}`).getByRole("button", { name: "負け" });
  await lost.waitFor();
  await first.getByText("1番の席").waitFor();
  await look(first, "playing");
  await letTimePass(first, 1200);
  await lost.dblclick({ delay: 150 });
  await first.getByText("確認すると、記録されます").waitFor();
  assert.equal((await server.api("/slips?open")).items.length, 1);

  for (const path of ["/me/opponents", `/handicap?a=${names[1]}&b=${names[2]}`, "/help/phones"]) {
    await first.goto(path);
    await look(first, path.split(/[/?]/).slice(1, 3).join("-").replace(/-a=.*/, ""));
  }
});

test("a phone that the desk signs out shows the way back in", async () => {
  await desk.goto("/members/phones");
  await press(desk.locator('form[action="/members/2/phone"]'), "無効にする");
  await press(desk.locator("#alerts"), "サインアウトさせる");
  await second.getByText("受付で QR コードを出してもらってください").waitFor();
});
