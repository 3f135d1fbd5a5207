// A secretary's years with teai, in Japanese and with nothing but double clicks. Each test goes on from the one before.
// With SCREENSHOTS naming a folder, a picture of each step is saved there.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";

import { assertAccessible, binary, launch, open, press, SIZES, tap, until } from "./support.js";

/** A user's home. Its browser is a script that notes the link which it is given. */
class Computer {
  home = mkdtempSync(join(tmpdir(), "teai-home-"));
  dataDir = join(this.home, ".local/share/teai");
  env = { HOME: this.home, PATH: this.home, TZ: "Asia/Tokyo", LANG: "ja_JP.UTF-8" };
  address = "http://127.0.0.1";

  constructor() {
    writeFileSync(join(this.home, "xdg-open"), '#!/bin/sh\necho "$1" > "$HOME/opened"\n', { mode: 0o755 });
    // Any free port, which teai then keeps as it would 8080.
    mkdirSync(this.dataDir, { recursive: true });
    writeFileSync(join(this.dataDir, "this-computer.json"), '{"port": 0}');
  }

  async doubleClick() {
    const opened = join(this.home, "opened");
    rmSync(opened, { force: true });
    execFileSync(join(dirname(binary), "teai-open"), { env: this.env, cwd: tmpdir() });
    const link = await until(() => existsSync(opened) && readFileSync(opened, "utf8").trim());
    this.address = new URL(link).origin;
    this.page ??= await open(browser, this, { locale: "ja", viewport: SIZES.laptop });
    await this.page.goto(link);
    return this.page;
  }

  quit() {
    execFileSync(binary, ["open", "--quit"], { env: this.env });
  }
}

const [old, next] = [new Computer(), new Computer()];
const stick = join(old.home, "USB メモリ");
let browser, page, tablet;

before(async () => (browser = await launch()));
after(async () => {
  await browser.close();
  for (const computer of [old, next]) {
    computer.quit();
    rmSync(computer.home, { recursive: true });
  }
});

async function see(where, words, picture) {
  await where.getByText(words).first().waitFor();
  await assertAccessible(where);
  if (picture && process.env.SCREENSHOTS) {
    await where.screenshot({ path: `${process.env.SCREENSHOTS}/secretary-${picture}.png`, fullPage: true });
  }
}

async function openSettings(tab) {
  await press(page, "設定", "link");
  await press(page.locator("main"), tab, "link");
}

async function recordAGame(desk) {
  for (const name of ["青木 一郎", "井上 花"]) await press(desk.locator(".names"), name, "link");
  await press(desk, "対局を始める");
  await press(desk.locator(".board"), /井上 花/);
}

test("the first double click leads to a working desk", async () => {
  page = await old.doubleClick();
  await press(page, "サインインする");
  await see(page, "teai へようこそ", "welcome");
  await page.getByLabel("クラブの名前").fill("やなぎ囲碁同好会");
  await press(page, "次へ");
  await press(page, "次へ");
  for (const [name, points] of [["青木 一郎", "171"], ["井上 花", "150"]]) {
    await page.getByLabel("氏名").fill(name);
    await page.getByLabel("または持ち点").fill(points);
    await press(page, "登録する");
  }
  await press(page, "受付を開く", "link");
  await recordAGame(page);
  await see(page, "151");
  await press(page, "ヘルプ", "link");
  await see(page, "受付の使い方", "help");
});

test("a screen with no camera joins by the code", async () => {
  await openSettings("端末");
  await see(page, "いまは、このパソコンだけで使えます", "devices");
  await page.getByLabel("端末の名前").fill("受付のタブレット");
  await press(page, "QR コードを出す");
  await see(page, "10分以内", "invitation");

  tablet = await open(browser, old, { locale: "ja", viewport: SIZES.tablet });
  await tablet.goto("/");
  await see(tablet, "この端末はサインインしていません", "signed-out");
  await tablet.getByLabel("6けたの番号").fill("12345");
  await press(tablet, "サインインする");
  await see(tablet, "番号が違うか");
  await tablet.getByLabel("6けたの番号").fill(await page.locator("#code").textContent());
  await press(tablet, "サインインする");
  await see(tablet, "青木 一郎");
});

test("a second double click goes straight to the desk, and gets a lost sign-in back", async () => {
  await old.doubleClick();
  assert.equal(page.url(), `${old.address}/`);
  await page.context().clearCookies();
  await page.reload();
  await see(page, "アイコンをもう一度ダブルクリック");
  await old.doubleClick();
  await press(page, "サインインする");
  await see(page, "青木 一郎");
});

test("a USB stick is chosen, and the desk says when it is missing", async () => {
  mkdirSync(stick);
  await openSettings("バックアップ");
  await see(page, "USB メモリを挿してから", "backup-first");
  await page.getByLabel("またはフォルダーの場所を入力").fill(stick);
  await press(page, "このフォルダーに保存する");
  await see(page, "次の場所にも自動で保存しています", "backup");
  renameSync(stick, `${stick}-away`);
  await press(page, "予備の保存先に今すぐ保存する");
  await press(page, "受付", "link");
  await see(page, "パソコンに挿してください", "trouble");
  renameSync(`${stick}-away`, stick);
  await press(page, "対処する", "link");
  await press(page, "予備の保存先に今すぐ保存する");
  await press(page.locator("main"), "引き継ぎ書", "link");
  await see(page, "USB メモリ", "handover");
  const sheet = await page.pdf({ preferCSSPageSize: true });
  assert.equal(sheet.toString("latin1").match(/\/Type \/Page\b/g).length, 1);
});

test("it is quit from the page, and the tablet carries on by itself at the next start", async () => {
  await press(page, "終了", "link");
  await see(page, "teai を終了しますか？", "quit");
  await press(page, "終了する");
  await see(page, "teai を終了しました", "has-quit");
  await tablet.getByText("アイコンをダブルクリック").waitFor();
  await old.doubleClick();
  assert.equal(page.url(), `${old.address}/`);
  await tablet.locator("#offline").waitFor({ state: "hidden" });
});

test("an emptied database is restored from the welcome page", async () => {
  old.quit();
  writeFileSync(join(old.dataDir, "teai.db"), "");
  await old.doubleClick();
  await press(page, "サインインする");
  await see(page, "記録が空ですが、バックアップがあります", "emptied");
  await press(page, "このバックアップから復元する");
  await see(page, "やなぎ囲碁同好会", "preview");
  await press(page, "この内容に復元する");
  await see(page, "会員2人 · 対局1局", "restored");
  await tablet.reload();
  await see(tablet, "青木 一郎");
});

test("a new computer takes over the folder of release 0.1.0, and then the club's backup in its place", async () => {
  await openSettings("バックアップ");
  const [download] = await Promise.all([page.waitForEvent("download"), tap(page.getByRole("link", { name: "バックアップをダウンロードする" }))]);
  const file = join(stick, download.suggestedFilename());
  await download.saveAs(file);

  cpSync(new URL("../releases/0.1.0/teai.db", import.meta.url), join(next.home, "teai/teai-data/teai.db"));
  page = await next.doubleClick();
  await press(page, "サインインする");
  await see(page, "以前の teai の記録が見つかりました", "earlier");
  await page.locator("input[type=file]").setInputFiles(file);
  await see(page, "やなぎ囲碁同好会", "upload");
  await press(page, "引き継ぐ");
  await see(page, "元のフォルダーはそのまま残し", "takeover");
  await press(page, "この内容に復元する");
  await see(page, "復元しました");

  await openSettings("バックアップ");
  await page.locator("input[type=file]").setInputFiles({ name: "名簿.csv", mimeType: "text/csv", buffer: Buffer.from("氏名") });
  await see(page, "teai のバックアップではありません");
  await page.locator("input[type=file]").setInputFiles(file);
  await see(page, "対局が14局少なくなります", "over");
  await press(page, "この内容に復元する");
  await press(page, "受付を開く", "link");
  await see(page, "やなぎ囲碁同好会");
  await press(page, "会員", "link");
  await see(page, "151");
});
