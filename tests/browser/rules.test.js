// Real clubs' rules, set up from the pages alone, in Japanese, in a full club.
// With SCREENSHOTS naming a folder, a picture of each step is saved there.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { answered, assertAccessible, launch, open, press, Server, SIZES, tap } from "./support.js";

let browser, server, page;

before(async () => {
  [browser, server] = await Promise.all([launch(), new Server().start(["demo"], "Admin token")]);
  page = await open(browser, server, { locale: "ja", viewport: SIZES.laptop });
});

after(() => Promise.all([browser.close(), server.remove()]));

const box = (label) => page.getByLabel(label, { exact: true });
const unfold = (summary) => tap(page.locator("summary", { hasText: summary }));
const see = (words) => page.getByText(words).first().waitFor();
const ranks = async () => (await server.api("/members?limit=200")).items.map((member) => member.points_rank);

async function look(name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/rules-${name}.png`, fullPage: true });
  await assertAccessible(page);
}

async function lookAtThePages(name) {
  for (const path of ["/", "/members", "/members/1", "/members/1/edit", "/standings", "/print/cards", "/print/rules"]) {
    await page.goto(path);
    await look(name + path.replaceAll("/", "-"));
  }
  const sheets = (await page.pdf({ preferCSSPageSize: true })).toString("latin1").match(/\/Type \/Page\b/g);
  assert.equal(sheets.length, 1, "The rules fit on one sheet.");
}

async function startFrom(example) {
  await page.goto("/settings/rules");
  await unfold("ひな形から選ぶ");
  await press(page, example, "link");
  await see("まだクラブの規定にはなっていません");
}

async function typeRanks(lines) {
  const columns = ["この段級位から", "ここまで", "1つの幅（点）", "入会時の上乗せ", "一般の段級"];
  for (const [index, line] of lines.entries()) {
    for (const [column, label] of columns.entries()) await box(`${label} ${index + 1}`).fill(line[column] ?? "");
  }
}

async function save(answer) {
  await press(page, "この規定にする");
  await answered(page);
  if (answer) await press(page.locator("#alerts"), answer);
  await page.waitForURL(/saved/);
}

async function join(name, rank) {
  await page.goto("/?newcomer=1");
  await box("氏名").fill(name);
  await page.locator("select[name=rank]").selectOption({ label: rank });
  await press(page, "登録して受付する");
  await see("さんを受付しました");
  return (await server.api(`/members/${name}`)).id;
}

test("a club on points sees no more controls than it uses", async () => {
  await page.goto("/settings/rules");
  assert.ok((await page.locator("main :is(input, select, summary, form button):visible").count()) <= 11);
  await look("points");
  await lookAtThePages("points");
});

test("twelve points to a stone, four stones at most, and no komi with those", async () => {
  await page.goto("/settings/rules");
  await page.getByLabel("手合割の方式").selectOption("points-12");
  await unfold("置石とコミの決まりを変える");
  await page.locator("[name=points_per_stone][placeholder='12']").waitFor();
  await box("二子になる点差").fill("１３");
  await box("置石の上限").fill("4");
  await box("コミなしになる置石").fill("4");
  await unfold("段級位の決まりを変える");
  await page.getByLabel("使う段級位").selectOption("1");
  await typeRanks([["15級", "九段", "12", "0"]]);
  await box("一番下の段級位の点数").fill("20");
  await unfold("2人を選んで試す");
  await box("1人目").fill("初段");
  await box("2人目").fill("224点");
  await see("Aさんの黒番、二子、白から逆コミ6目です。");
  await look("four-stones");
  await save("全員の段級位を引き継ぐ");
  assert.equal((await server.api(`/members/${await join("新田一", "初段")}`)).points, 200);
  assert.equal((await server.api("/handicap?a=points:200&b=points:240")).summary, "4 stones, no komi");
  await lookAtThePages("four-stones");
});

test("a ladder is made from four lines, and nobody's rank changes", async () => {
  const held = (await server.api("/members?limit=200")).items.map((member) => member.rank ?? member.points_rank);
  await startFrom("階段式");
  await typeRanks([["30級", "17級", "1"], ["16級", "7級", "2"], ["6級", "1級", "5"], ["初段", "九段", "10"]]);
  await see("30級〜17級が1点、16級〜7級が2点、6級〜1級が5点、初段〜九段が10点");
  await look("ladder");
  await save("全員の段級位を引き継ぐ");
  assert.deepEqual(await ranks(), held);
  const beginner = await join("新田二", "17級");
  const game = await server.api("/games", { winner: beginner, loser: 1 });
  await page.goto(`/?game=${game.id}`);
  await see("13 → 14（16級）");
  await lookAtThePages("ladder");
});

test("ranks that count down from 100 move by three in a row", async () => {
  await startFrom("3連勝で昇級");
  await typeRanks([["100", "17"], ["16", "1", "", "", "初段"]]);
  await see("100〜1 の順");
  await look("run");
  await save("全員の段級位を引き継ぐ");
  const child = await join("新田三", "100");
  let game;
  for (const [round, result] of [..."WWLWWW"].entries()) {
    game = await server.api("/games", result === "W" ? { winner: child, loser: round + 1 } : { winner: round + 1, loser: child });
  }
  await page.goto(`/?game=${game.id}`);
  await see("100 → 99");
  await lookAtThePages("run");
});

test("a club's own names, set by hand", async () => {
  await startFrom("1段級差1子");
  await unfold("段級位の決まりを変える");
  await page.getByLabel("使う段級位").selectOption("1");
  await typeRanks([["5", "1"], ["特１", "特６", "", "", "二段"]]);
  await see("5〜1、特1〜特6 の順");
  await save("全員の段級位を引き継ぐ");
  await page.goto(`/?a=${await join("新田四", "特2")}&b=${await join("新田五", "2")}`);
  await see("三子・コミなし");
  await lookAtThePages("by-hand");
});

test("the lines of a table of ranks fit their card on any screen", async () => {
  for (const size of Object.values(SIZES)) {
    await page.setViewportSize(size);
    await page.goto("/settings/rules?example=ladder");
    const overflow = await page.locator(".own-ranks").evaluate((table) => table.offsetWidth - table.parentElement.offsetWidth);
    assert.ok(overflow <= 0, `${overflow} px too wide at ${size.width}`);
  }
});
