// The Windows installer and program under Wine, for `.ci/windows`, which builds them into WINDOWS_BUILD. Wine's browser
// notes the link that it is given, and Chromium opens it. Each test goes on from the one before.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { launch, open, press, tap, until } from "./support.js";

const build = process.env.WINDOWS_BUILD;
const home = mkdtempSync(join(tmpdir(), "teai-wine-"));
const drive = join(home, "prefix/drive_c");
const user = join(drive, "users", userInfo().username);
const [installed, dataDir] = ["Programs/teai", "teai"].map((folder) => join(user, "AppData/Local", folder));
const icon = join(user, "Desktop/teai.lnk");
const env = {
  ...process.env,
  HOME: home,
  TZ: "Asia/Tokyo",
  LC_ALL: "C.UTF-8",
  WINEPREFIX: join(home, "prefix"),
  WINEDEBUG: "-all",
  // Or a new prefix would offer to download these.
  WINEDLLOVERRIDES: "mscoree,mshtml=",
};
// 氏名,持ち点 / 髙橋 誠,180 / 山﨑 緑,160. The first kanji of one and the second of the other are in CP932 alone.
const ROSTER = Buffer.from("8e8196bc2c8e9d82bf935f0d0afbfc8bb42090bd2c3138300d0a8e52fab12097ce2c3136300d0a", "hex");
let browser, page;

function wine(...words) {
  assert.equal(spawnSync("wine", words, { env, stdio: "ignore", timeout: 300_000 }).status, 0, words.join(" "));
}

/** Gives what the browser was asked to open. */
function openedByADoubleClick() {
  const opened = join(drive, "opened.txt");
  rmSync(opened, { force: true });
  wine("start", "/unix", icon);
  return until(() => existsSync(opened) && readFileSync(opened, "utf8").replaceAll('"', "").trim());
}

async function doubleClick() {
  const link = await openedByADoubleClick();
  page ??= await open(browser, { address: new URL(link).origin }, { locale: "ja" });
  page.setDefaultTimeout(60_000);
  await page.goto(link);
}

const see = (words) => page.getByText(words).first().waitFor();
const isServing = () => page.request.get("/healthz").then((answer) => answer.ok(), () => false);

async function recordAGame() {
  await page.goto("/?a=1&b=2");
  await press(page, "対局を始める");
  await press(page.locator(".board"), /山﨑 緑/);
  if (await page.getByText("10分以内に").isVisible()) await press(page, "別の対局として記録する");
}

async function assertPoints(expected) {
  await page.goto("/members");
  assert.match(await page.getByRole("row", { name: /山﨑 緑/ }).innerText(), new RegExp(`\\b${expected}\\b`));
}

async function quit() {
  await page.goto("/quit");
  await press(page, "終了する");
  await until(() => readdirSync(join(dataDir, "running")).length === 0);
}

before(async () => {
  browser = await launch();
  mkdirSync(join(home, "Desktop"));
  wine("wineboot", "--init");
  cpSync(join(build, "bcryptprimitives.dll"), join(drive, "windows/system32/bcryptprimitives.dll"));
  // Without mshtml, Wine does not know what such a file is.
  wine("reg", "add", "HKCR\\.html", "/ve", "/d", "htmlfile", "/f");
  for (const kind of ["http", "htmlfile"]) {
    wine("reg", "delete", `HKCR\\${kind}\\shell\\open`, "/f");
    wine("reg", "add", `HKCR\\${kind}\\shell\\open\\command`, "/ve", "/d", 'cmd /c echo "%1" > C:\\opened.txt', "/f");
  }
});

after(async () => {
  await browser.close();
  spawnSync("wineserver", ["--kill"], { env });
  rmSync(home, { recursive: true });
});

test("it installs, and its icon opens the welcome page", async () => {
  wine(join(build, "first-setup.exe"), "/S");
  assert.ok(existsSync(icon));
  await doubleClick();
  await press(page, "サインインする");
  await see("teai へようこそ");
  assert.ok(existsSync(join(dataDir, "teai.db")));
});

test("it imports a CP932 sheet and records a game", async () => {
  await page.goto("/imports");
  await page.locator("input[type=file]").setInputFiles({ name: "名簿.csv", mimeType: "text/csv", buffer: ROSTER });
  await tap(page.locator("[name=points_are]").first());
  await press(page, /^取り込む$/);
  await recordAGame();
  await see("髙橋 誠");
  await assertPoints(161);
});

test("it backs up to a second folder, and restores from there", async () => {
  await page.goto("/settings/backup");
  await page.getByLabel("またはフォルダーの場所を入力").fill("C:");
  await press(page, "このフォルダーに保存する");
  assert.ok(existsSync(join(drive, "teai-backups/latest.teai-backup")));
  await recordAGame();
  await assertPoints(162);
  await page.goto("/settings/backup");
  await tap(page.getByText("予備の保存先のバックアップ"));
  await press(page.locator("details"), "内容を見る");
  await press(page, "この内容に復元する");
  await see("復元しました");
  await assertPoints(161);
});

test("a second double click finds the running teai", async () => {
  await doubleClick();
  assert.equal(new URL(page.url()).pathname, "/");
  assert.equal(readdirSync(join(dataDir, "running")).length, 1);
});

test("an upgrade quits the running teai, and keeps the club and the sign-in", async () => {
  await recordAGame();
  wine(join(build, "next-setup.exe"), "/S");
  assert.equal(await isServing(), false);
  await doubleClick();
  await assertPoints(162);
});

test("a damaged file is set aside, and the backup of the last quit has every game", async () => {
  await quit();
  writeFileSync(join(dataDir, "teai.db"), Buffer.alloc(4096, 7));
  await doubleClick();
  await press(page, "サインインする");
  await press(page, "このバックアップから復元する");
  await press(page, "この内容に復元する");
  await assertPoints(162);
});

test("uninstalling keeps the club", async () => {
  wine(join(installed, "uninstall.exe"), "/S");
  await until(() => !existsSync(installed));
  assert.ok(!existsSync(icon) && !(await isServing()));
  wine(join(build, "next-setup.exe"), "/S");
  await doubleClick();
  await assertPoints(162);
});

test("a failure to start is a page in the browser", async () => {
  await quit();
  writeFileSync(join(dataDir, "teai.toml"), "lisen = 1");
  const path = await openedByADoubleClick();
  assert.match(readFileSync(join(drive, path.slice("C:\\".length).replaceAll("\\", "/")), "utf8"), /teai could not start[^]*lisen/);
});

test("a database in a network folder is refused", () => {
  mkdirSync(join(home, "prefix/dosdevices/unc/server/share/club"), { recursive: true });
  const words = [join(installed, "teai.exe"), "token", "list", "--data-dir", "\\\\server\\share\\club"];
  writeFileSync(join(home, "prefix/dosdevices/unc/server/share/club/teai.db"), "");
  assert.match(spawnSync("wine", words, { env, encoding: "utf8" }).stderr, /network folder/);
});

test("on another start it takes over the folder that release 0.1.0 wrote", async () => {
  rmSync(dataDir, { recursive: true });
  cpSync(new URL("../releases/0.1.0/teai.db", import.meta.url), join(user, "Downloads/teai-windows-x64/teai-data/teai.db"));
  await doubleClick();
  await press(page, "サインインする");
  await press(page, "引き継ぐ");
  await press(page, "この内容に復元する");
  await see(/会員[1-9]\d*人 · 対局[1-9]\d*局/);
});
