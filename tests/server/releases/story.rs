//! A small club that has used every table, and has left work half done for a later release to finish.

use std::path::Path;
use std::time::SystemTime;

use teai::internal::hash_of;

use super::exchange::Exchange;
use super::{BACKUP, DATABASE, EXCHANGES, SETTINGS, sources};
use crate::online::stand_in::{self, StandIn};
use crate::support::*;

const TOKEN: &str = "a-stored-token";
const PHONE: &str = "a-stored-phone";
const LINK: &str = "a-stored-link";

const EVERY_SETTING: &str = r#"listen = "127.0.0.1:8080"
database_url = "sqlite:teai.db"
public_url = "https://go.example.org"
public_read = true
cors_origins = ["https://desk.example.org"]
admin_token = "an-admin-token-for-tests"
keep_backups = 3
log_json = true
lang = "en"

[[source]]
name = "league"
path = "league.csv"
schedule = "0 9 * * *"
mode = "sync"

[[source]]
name = "ogs"
ogs = true
url = "https://ogs.example.org"
schedule = "0 3 * * *"
date_from = 2026-06-01
members_only = true
"#;

const ROSTER: &str = "会員番号,氏名,ふりがな,段級位,持ち点,別名\n1,青木 一郎,あおき いちろう,3級,171,\n2,井上 花,いのうえ はな,5級,150,花さん\n\
    3,上田 実,うえだ みのる,初段,205,\n4,江藤 望,えとう のぞむ,8級,120,\n5,髙橋 巌,たかはし いわお,三段,,\n6,小川 澄,,,,\n";
const SHEET: &str = "日付,黒番,白番,結果,手合,コミ,大会,備考\n2026/4/4 14:05,井上 花,青木 一郎,黒3目半勝ち,三子,0.5,春季,初手天元\n\
    2026/4/4,4,1,白中押し勝ち,五子,逆コミ2,春季,\n2026/4/11,青木 一朗,上田 実,持碁,,,,\n2026/4/11,4,2,さあ,,,,\n";
const RECORD: &str = "(;GM[1]SZ[19]PB[上田 実]PW[高橋 巌]DT[2026-04-18]HA[2]KM[0]RE[W+T];W[cd];B[qp];W[dq])";
const LEAGUE_AT_FIRST: &str = "id,date,winner,loser\na,2026-05-02,1,2\nb,2026-05-09,3,4\nc,2026-05-16,2,4\n";
const LEAGUE: &str = "id,date,winner,loser\na,2026-05-02,2,1\nb,2026-05-09,3,4\n";
const DOUBTS: &str = "date,round,black,white,result,note\n,,いわお,1,B+R,\n2026-06-03 14:05,2,見知らぬ人,3,B+2.5,半コウ\n\
    2026-06-04T23:30:00Z,,2,別の人,W+R,\n03/04/2026,,4,3,W+T,\n2026-06-05,,通りすがり,1,B+R,\n";
const AUTUMN: &str = "id,date,winner,loser\nx,2026-03-02,1,3\ny,2026-03-09,2,3\nz,2026-03-16,4,3\n";
const KEYED_GAME: &str = r#"{"winner": 2, "loser": 3}"#;

const READS: &str = "/club /rules /rules/history /members /members/高橋巌 /members/number:2 /members/7 /members/1/history \
    /members/2/history /members/3/history /members/4/history /members/5/history /members/3/promotion /games /games?voided=true \
    /series /standings /standings?from=2026-05-01&to=2026-05-31 /handicap?a=1&b=2 /handicap?a=3&b=4&at=2026-04-30 /room \
    /room/apart /imports /imports/1 /imports/2 /imports/5 /games?limit=1000 /sources /tokens /audit?subject=game /audit?subject=member \
    /audit?subject=adjustment /audit?subject=rules /tournaments /tournaments/1/rounds/1 /tournaments/1/standings \
    /attendance /attendance/members /awards /groups /fees/2026-06-10 /slips /me /room/handicaps /payments /takings \
    /standings?from=2026-04-01&to=2027-03-31 /tournaments/2 /tournaments/2/team-standings /tournaments/winners";

const REFUSALS: [(&str, &str, Option<&str>, &str, &str); 6] = [
    ("GET", "/members/青木二郎", None, "", "member_not_found"),
    ("GET", "/handicap?a=1&b=1", None, "", "same_member"),
    ("POST", "/games", Some("k"), r#"{"winner": 3, "loser": 2}"#, "idempotency_key_reused"),
    ("POST", "/members", None, r#"{"name": "新田 始", "number": "1", "points": 90}"#, "number_taken"),
    ("POST", "/members/1/unmerge", None, "", "not_merged"),
    ("POST", "/imports/8/undo", None, "", "already_undone"),
];

pub fn write_to(release: &Path) {
    let database = TestDatabase::sqlite();
    let sources = sources(EVERY_SETTING, database.folder());
    let club = TestClub::reopen(database, sources);
    import_the_past(&club);
    run_a_day(&club);
    leave_loose_ends(&club);
    keep_a_year(&club);
    // As a restore would leave it.
    club.database.execute("INSERT INTO erasures SELECT id, created_at, erased_on FROM members WHERE erased");
    // An attempt or an upgrade is left behind only by a crash.
    let tables = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('attempts', 'upgrades')";
    for table in club.database.texts(tables) {
        assert_eq!(club.database.texts(&format!("SELECT 'a row' FROM {table} LIMIT 1")), ["a row"], "{table} is empty");
    }

    std::fs::write(release.join(SETTINGS), EVERY_SETTING).unwrap();
    std::fs::write(release.join(BACKUP), club.get("/backup").bytes).unwrap();
    club.database.execute(&format!("VACUUM INTO '{}'", release.join(DATABASE).display()));
    let lines: String = go_on(&club).iter().map(|exchange| serde_json::to_string(exchange).unwrap() + "\n").collect();
    std::fs::write(release.join(EXCHANGES), lines).unwrap();
}

fn import_the_past(club: &TestClub) {
    club.set_time("2026-06-01T10:00+09:00");
    let settings =
        json!({"name": "ことり囲碁クラブ", "time_zone": "Asia/Tokyo", "language": "ja", "day_starts_at": "04:00"});
    club.patch("/club", settings).ok();
    let rows = json!([{"from": 0, "stones": 0, "komi": 6.5, "nigiri": true}, {"from": 10, "stones": 2, "komi": -0.5}]);
    club.put("/rules", json!({"system": "table", "rows": rows, "jigo": "white_wins"})).ok();
    assert_eq!(counts(&club.import("source=roster&points_as_of=2026-04-01", ROSTER)), "added 5, held 1");
    assert_eq!(counts(&club.import("source=spring", SHEET)), "added 2, held 1, invalid 1");
    assert_eq!(counts(&club.import("source=record", RECORD)), "added 1");
    for (league, expected) in [(LEAGUE_AT_FIRST, "added 3"), (LEAGUE, "updated 1, unchanged 1, withdrawn 1")] {
        let path = club.database.folder().join("league.csv");
        std::fs::write(&path, league).unwrap();
        std::fs::File::options().write(true).open(path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        assert_eq!(counts(&club.post("/sources/league/run", json!({})).ok()["imports"][0]), expected);
    }
}

fn run_a_day(club: &TestClub) {
    club.set_time("2026-06-10T12:00+09:00");
    let (below, provisional) = (json!({"points": 130, "step": 2}), json!({"games": 3, "step": 4}));
    let rules = json!({"system": "points-12", "settlement": "month", "step_below": below, "provisional": provisional});
    club.put("/rules", rules).ok();
    club.post("/tokens", json!({"name": "secretary", "role": "admin"})).ok();
    club.post("/sign-in-links", json!({"name": "tablet", "role": "desk"})).ok();
    club.database.execute(&format!("UPDATE tokens SET hash = '{}'", hash_of(TOKEN)));
    club.database.execute(&format!("UPDATE sign_in_links SET hash = '{}'", hash_of(LINK)));
    club.post("/tokens", json!({"role": "import", "sources": ["league"]})).ok();

    let (guest, twin) =
        (json!({"name": "Zoé \"Z\"", "rank": "2k", "guest": true}), json!({"name": "江東 望", "points": 118}));
    assert_eq!([club.add(guest), club.add(twin)], [6, 7]);
    club.win(6, 1);
    club.win(7, 2);
    club.post("/members/7/merge", json!({"into": 4})).ok();
    club.post("/members/6/erase", json!({})).ok();
    club.patch(
        "/members/3",
        json!({"rank": "2d", "rank_since": "2026-05-01", "diploma": true, "note": "一行目\n二行目"}),
    )
    .ok();
    club.post("/members/1/adjustments", json!({"points": 180, "reason": "見直し"})).ok();
    club.post("/shifts", json!({"delta": -2, "reason": "一斉調整"})).ok();
    club.post("/series", json!({"a": 5, "b": 3, "length": 10})).ok();
    club.play(json!({"winner": 3, "loser": 5, "series": 1}));
    club.play(json!({"black": 4, "white": 1, "result": "B+F", "board": 13, "rated": false}));
    club.delete(&format!("/games/{}", club.win(1, 4)["id"])).ok();
    Client::new(&club.address, Some(TOKEN)).with_header("idempotency-key", "k").send("POST", "/games", KEYED_GAME).ok();
    club.put("/room/present/5", json!({"resting": true})).ok();
    club.post("/room/boards", json!({"a": 1, "b": 2})).ok();
    club.patch("/members/2", json!({"groups": ["子ども"], "details": {"電話": "000-0000"}})).ok();
    club.patch("/club", json!({"table_fee": 300})).ok();
    for paid in ["dues/2026", "fees/2026-06-10"] {
        club.put(&format!("/members/2/{paid}"), json!({})).ok();
    }
    club.delete("/members/1/visits/2026-04-04").ok();
    club.post("/room/apart", json!({"a": 3, "b": 4})).ok();
    club.post("/tournaments", json!({"name": "夏の大会", "format": "swiss", "prizes": [3]})).ok();
    for member in [3, 4, 5] {
        club.put(&format!("/tournaments/1/entrants/{member}"), json!({})).ok();
    }
    club.post("/tournaments/1/rounds", json!({"pairings": [{"black": 4, "white": 5}], "byes": [3]})).ok();
    club.play(json!({"winner": 4, "loser": 5, "tournament": 1}));
    club.patch("/club", json!({"member_results": "confirmed"})).ok();
    club.post("/sign-in-links", json!({"role": "member", "member": 3})).ok();
    let phone = club.phone(1);
    phone.report(3, "lost").ok();
    phone.report(4, "won").ok();
    club.database.execute(&format!("UPDATE tokens SET hash = '{}' WHERE role = 'member'", hash_of(PHONE)));
    // This also has the server read its tokens again.
    club.delete("/tokens/2").ok();
}

/// Each thing that a held row, a binding or an import's change can store.
fn leave_loose_ends(club: &TestClub) {
    let doubts = club.import("source=doubts", DOUBTS);
    assert_eq!(club.settle(&doubts, 2, json!({"action": "add", "member": 5})).ok()["code"], "no_date");
    club.settle(&doubts, 6, json!({"action": "ignore"})).ok();
    assert_eq!(
        counts(&club.import("source=readings", "会員番号,氏名,ふりがな\n2,井上 花,いのうえ はなこ\n")),
        "updated 1"
    );

    let undo = |report: Value| club.post(&format!("/imports/{}/undo", report["id"]), json!({})).ok();
    undo(club.import("source=mistake", "date,winner,loser\n2026-02-01,1,2\n"));
    club.import("source=autumn&mode=sync", AUTUMN);
    undo(club.import("source=autumn&mode=sync", "id,date,winner,loser\nx,2026-03-02,3,1\ny,2026-03-09,2,3\n"));
    club.import("source=winter", "date,winner,loser\n2026-01-05,1,2\n");
    club.settle(&club.import("source=winter", "date,winner,loser\n2026-01-05,2,1\n"), 2, json!({"action": "add"})).ok();
    club.import("source=copy", RECORD);
    assert_eq!(
        club.database.texts("SELECT DISTINCT state FROM bindings ORDER BY state").join(" "),
        "add_undone bound ignored left shared update_undone withdrawal_undone withdrawn"
    );
}

/// Prices, a year from a roster, teams, games online, a member's past, and ranks of the club's own.
fn keep_a_year(club: &TestClub) {
    let prices = json!([
        {"name": "年会費", "amount": 6000, "per": "year"},
        {"name": "月謝", "amount": 500, "per": "month", "group": "子ども"},
    ]);
    club.patch("/club", json!({"prices": prices})).ok();
    club.post("/payments", json!({"member": 2, "price": "月謝"})).ok();
    let roster = "氏名,持ち点,別名,勝,敗,期首,会費,ホームページ非掲載\n北野 冬,140,ogs:1,5,2,137,4/12,○\n南田 夏,160,ogs:2,1,3,162,,\n\
        東山 春,150,,,,,,\n西川 秋,130,,,,,,\n";
    let columns = "year=2026&columns=year_wins:勝,year_losses:敗,year_opening_points:期首,year_dues:会費";
    assert_eq!(counts(&club.import(&format!("source=year&points_as_of=2026-06-01&{columns}"), roster)), "added 4");

    let ogs = StandIn::with(vec![stand_in::game(1, [1, 2], "06-05T08:00")]);
    let server = club.second_server(vec![ogs.source("date_from = 2026-06-01").at_the_pace(stand_in::QUICK)]);
    assert_eq!(counts(&server.post("/sources/ogs/run", json!({})).ok()["imports"][0]), "added 1");

    let event = json!({"name": "団体戦", "format": "league", "team_size": 2, "promotions": [{"wins": 1, "up": 1}]});
    club.post("/tournaments", event).ok();
    club.send("POST", "/tournaments/2/teams", "北,北野 冬,西川 秋\n南,南田 夏,東山 春\n").ok();
    for pairing in club.post("/tournaments/2/rounds", json!({})).ok()["pairings"].as_array().unwrap() {
        club.play(json!({"winner": pairing["black"]["id"], "loser": pairing["white"]["id"], "tournament": 2}));
    }
    club.post("/tournaments/2/finish", json!({})).ok();

    club.patch("/members/西川 秋", json!({"active": false, "since": "2026-06-10"})).ok();
    club.put("/groups/子ども", json!({"not_on_site": true})).ok();
    let ranks = json!([{"name": "丙", "from": 0}, {"name": "3k", "from": 100}, {"name": "1d", "from": 200}]);
    club.put(
        "/rules",
        json!({"system": "points-12", "rank_table": ranks, "run": {"games": 3, "step": 2}, "keep_ranks": true}),
    )
    .ok();
}

/// What the club is asked once the database and the backup have been put by.
fn go_on(club: &TestClub) -> Vec<Exchange> {
    let mut exchanges = Vec::<Exchange>::new();
    let mut exchange = |method: &str, path: &str, key: Option<&str>, body: &str| {
        let mut exchange = Exchange {
            at: format!("2026-06-10T{}:{:02}+09:00", 13 + exchanges.len() / 60, exchanges.len() % 60),
            token: if path == "/me" { PHONE } else { TOKEN }.to_owned(),
            method: method.to_owned(),
            path: path.to_owned(),
            key: key.map(str::to_owned),
            body: body.to_owned(),
            ..Exchange::default()
        };
        (exchange.status, exchange.answer) = exchange.send(club);
        let exchange = exchanges.push_mut(exchange);
        (exchange.status, exchange.answer.clone())
    };
    for (method, path, key, body, code) in REFUSALS {
        assert_eq!(exchange(method, path, key, body).1["code"], code, "{method} {path}");
    }

    let mut ask = |method: &str, path: &str, key: Option<&str>, body: &str| {
        let (status, answer) = exchange(method, path, key, body);
        assert!(status < 400, "{method} {path}: {answer}");
        answer
    };
    READS.split(' ').for_each(|path| drop(ask("GET", path, None, "")));
    assert_eq!(ask("POST", "/games", Some("k"), KEYED_GAME)["id"], 12);
    let held = column(&ask("GET", "/imports/6/rows?status=held", None, ""), "id");

    let mut post = |path: &str, body: &str| ask("POST", path, None, body);
    assert_eq!(post("/imports/1/rows/1/settle", r#"{"action": "add", "rank": "3k"}"#)["status"], "added");
    assert_eq!(post("/imports/2/rows/2/settle", r#"{"action": "add", "member": 1}"#)["status"], "added");
    for (row, ruling) in [
        (&held[0], json!({"action": "add", "date": "2026-06-06"})),
        (&held[1], json!({"action": "add", "create": true, "points": 100})),
        (&held[2], json!({"action": "add", "member": 4})),
        (&held[3], json!({"action": "add", "date": "2026-04-03"})),
    ] {
        assert_eq!(post(&format!("/imports/6/rows/{row}/settle"), &ruling.to_string())["status"], "added");
    }
    assert_eq!(post("/imports/7/undo", "")["members_put_back"], 1);
    for (query, file, expected) in [
        ("source=doubts", DOUBTS, "unchanged 4, skipped 1"),
        ("source=autumn&mode=sync", AUTUMN, "unchanged 3"),
        ("source=roster", ROSTER, "unchanged 6"),
        ("source=spring", SHEET, "unchanged 3, invalid 1"),
        ("source=another", RECORD, "unchanged 1"),
        ("source=league&mode=sync", LEAGUE, "unchanged 2"),
    ] {
        assert_eq!(counts(&post(&format!("/imports?{query}"), file)), expected);
    }
    assert_eq!(post("/imports/5/undo", "")["games_put_back"], 2);
    post("/members/7/unmerge", "");
    post("/games/11/restore", "");
    assert_eq!(post("/slips/1/confirm", "")["status"], "confirmed");
    post("/room/boards/1/finish", r#"{"winner": 2}"#);
    post("/games", r#"{"winner": 5, "loser": 3, "series": 1}"#);
    post(&format!("~/sign-in/{LINK}"), "");
    ask("GET", "/games", None, "");
    ask("GET", "/members", None, "");
    exchanges
}
