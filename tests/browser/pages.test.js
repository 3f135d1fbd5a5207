// Every page of the demo. With SCREENSHOTS naming a folder, a picture of each is saved there.
import { after, before, test } from "node:test";

import { assertAccessible, DESK, launch, open, PHONE, Server } from "./support.js";
import { useTheWholeYear } from "./year.js";

const SHEETS = ["tables", "names", "slips", "standings", "blank", "certificates", "files"];
const PAGES = `/ /?a=1&b=2 /games/day /standings/promotion /settings/promotion /exports /members /members/1 /members/1/edit /games /games/1000 /games/changes
  /standings /standings/advice /standings/fairness /standings/ratings/ogs /wall /series /series/1
  /imports /imports/1 /settings /settings/rules /settings/devices /settings/backup /settings/backup/restore
  /settings/handover /games/clock /join /help/desk /help/backups /help/tournaments
  /tournaments /tournaments/1 /tournaments/1?a=1&b=2 /tournaments/1/standings /tournaments/2 /tournaments/2?swap=1
  /tournaments/2/standings /tournaments/2/entrants /tournaments/2/entrants?entrant=8 /tournaments/2/settings
  /tournaments/winners /tournaments/2/next /tournaments/2/ties /tournaments/2/margins
  /tournaments/4 /tournaments/4/print?sheet=bracket /wall?tournament=2 /tournaments/1/print /tournaments/1/print?sheet=blank
  ${SHEETS.map((sheet) => `/tournaments/2/print?sheet=${sheet}`).join(" ")}
  /welcome /welcome/roster /print/rules /settings/rules?example=ladder /print/table /print/table?system=oteai /print/cards /print/report /nowhere`.split(/\s+/);

const PAGES_OF_THE_YEAR = `/ /?arrived=1 /?newcomer=1 /members /members/1 /members/24 /members/1/edit /members/attendance /members/day /members/dues
  /members/takings /settings/features /settings/prices /print/year /print/roster /?arrived=7&paying=1
  /members/attendance?sheet=members /members/attendance?sheet=members&month=${new Date().toISOString().slice(0, 7)}
  /standings /standings/awards /standings/share /standings/share?tournament=2 /games /exports /exports/site /settings /settings/groups
  /settings/groups/1 /print/cards?group=子ども /help/year`.split(/\s+/);

let browser, server;

before(async () => {
  [browser, server] = await Promise.all([launch(), new Server().start(["demo"], "Admin token")]);
  await server.api("/imports?source=league.csv", "date,winner,loser\n2020-05-01,1,2\n2020-05-02,青柳 宗二,2\n5月3日,1,2\n");
  await server.api("/tournaments", { name: "本因坊杯", format: "knockout", third_place: true });
  for (let member = 1; member <= 11; member++) await server.api(`/tournaments/4/entrants/${member}`, {}, "PUT");
  for (const { black, white } of (await server.api("/tournaments/4/rounds", {})).pairings) {
    await server.api("/games", { winner: black.id, loser: white.id, tournament: 4 });
  }
  await server.api("/tournaments/4/rounds", {});
});

after(() => Promise.all([browser.close(), server.remove()]));

function testEach(name, paths, prepare = async () => {}) {
  for (const locale of ["ja", "en"]) {
    for (const [width, viewport] of Object.entries({ desk: DESK, phone: PHONE })) {
      test(`every ${name} is accessible and fits, in ${locale} at ${width} width`, async () => {
        await prepare();
        const page = await open(browser, server, { locale, viewport });
        for (const path of paths) {
          await page.goto(path);
          const file = `${process.env.SCREENSHOTS}/${`${name} ${locale} ${width}${path}`.replace(/[^a-z0-9]+/g, "-")}`;
          if (process.env.SCREENSHOTS) await page.screenshot({ path: `${file}.png`, fullPage: !path.startsWith("/?") });
          if (process.env.SCREENSHOTS && /\/print|handover|attendance|awards|dues/.test(path) && width === "desk") {
            await page.pdf({ path: `${file}.pdf`, preferCSSPageSize: true });
          }
          await page.evaluate(() => document.querySelectorAll("details").forEach((details) => (details.open = true)));
          await assertAccessible(page);
        }
        await page.close();
      });
    }
  }
}

testEach("page", PAGES);
testEach("page of the year", PAGES_OF_THE_YEAR, () => useTheWholeYear(server));
