//! Real files that are not ours to publish: `TEAI_SAMPLES=FOLDER cargo test --test samples`.

#[allow(dead_code, unused_imports, reason = "the server tests use the rest")]
#[path = "server/support/mod.rs"]
mod support;

use support::*;

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/{name}", std::env::var("TEAI_SAMPLES").expect("TEAI_SAMPLES names the folder"))).unwrap()
}

#[test]
fn real_tournament_games_give_every_member_the_expected_card() {
    let club = TestClub::new();
    assert_eq!(counts(&club.import("", sample("aga/members.csv"))), "added 1512");
    assert_eq!(counts(&club.import("", sample("aga/games.csv"))), "added 9062");
    assert_eq!(counts(&club.import("", sample("aga/games.csv"))), "unchanged 9062");
    let card = |member: &Value| {
        format!("{},{},{},{}", member["name"].as_str().unwrap(), member["wins"], member["losses"], member["points"])
    };
    let cards: Vec<String> = club.list("/members?limit=1000").as_array().unwrap().iter().map(card).collect();
    assert_eq!(cards, String::from_utf8(sample("aga/expected.csv")).unwrap().lines().skip(1).collect::<Vec<_>>());
}

#[test]
fn japanese_club_sheets_give_their_points() {
    let club = TestClub::new();
    let steps = [
        ("meibo-cp932.csv", "added 4", [227, 205, 171, 150]),
        ("taikyoku-cp932.csv", "added 5, skipped 1, held 1, invalid 1", [226, 207, 168, 152]),
        ("february.xlsx", "added 4", [224, 208, 168, 153]),
        ("cards.csv", "added 3", [224, 210, 166, 153]),
    ];
    for (file, expected, points) in steps {
        assert_eq!(
            (counts(&club.import("past_games=count", sample(&format!("sheets/{file}")))).as_str(), club.points()),
            (expected, points.into()),
            "{file}"
        );
    }
    assert_eq!(
        rows(&club.get("/imports/2").ok())[1..],
        ["7 skipped no_result", "8 held member_not_found", "9 invalid bad_date"]
    );
}

/// The games, without what depends on the order in which they came.
fn games_of(club: &TestClub) -> Vec<String> {
    let show = |game: &Value| {
        format!(
            "{} {}",
            column(&game["players"], "name"),
            json!(["date", "result", "stones", "komi"].map(|field| &game[field]))
        )
    };
    let mut games: Vec<String> = club.list("/games").as_array().unwrap().iter().map(show).collect();
    games.sort();
    games
}

#[test]
fn one_tournament_in_two_formats_is_the_same_games() {
    let games = [["autumn.xml", "autumn.h9"], ["autumn.h9", "autumn.xml"]].map(|[first, second]| {
        let club = TestClub::new();
        assert_has(
            &club.import("create_members", sample(&format!("tournament/{first}"))),
            json!({"counts": {"added": 36}, "members_created": 19}),
        );
        assert_has(
            &club.import("create_members", sample(&format!("tournament/{second}"))),
            json!({"counts": {"added": 0, "held": 36}, "members_created": 0}),
        );
        games_of(&club)
    });
    assert_eq!(games[0], games[1]);
}

#[test]
fn nineteen_saves_of_a_league_end_like_the_last_alone() {
    let (synced, direct) = (TestClub::new(), TestClub::new());
    for save in 1..=19 {
        assert_eq!(
            synced
                .import("create_members&source=league&mode=sync", sample(&format!("tournament/league/{save:02}.xml")))
                ["applied"],
            true
        );
    }
    direct.import("create_members", sample("tournament/league/19.xml"));
    assert_eq!(games_of(&synced), games_of(&direct));
    let outcomes = column(&synced.list("/games"), "outcome").to_string();
    assert_eq!(["win", "jigo", "forfeit"].map(|outcome| outcomes.matches(outcome).count()), [57, 1, 2]);
}

#[test]
fn game_records_of_many_servers_are_read() {
    let club = TestClub::new();
    let import =
        |file: &str, query: &str| club.import(&format!("create_members&{query}"), sample(&format!("sgf/{file}.sgf")));
    let games = [
        (
            "nihon-kiin-sjis",
            json!({"date": "2025-06-12", "result": "B+R", "komi": 6.5, "players": [{"name": "申眞ソ"}, {"name": "党毅飛"}]}),
        ),
        ("fox-ha1", json!({"date": "2020-07-20", "result": "W+R", "stones": 0, "komi": 0})),
        ("fox-9x9-km375", json!({"result": "W", "board": 9, "komi": 7.5, "players": [{"not_counted": "board"}, {}]})),
        ("ogs-9x9", json!({"result": "B+2.5", "board": 9, "komi": 6.5})),
        (
            "igs-pandanet",
            json!({"date": "2020-04-10", "result": "W+34.5", "stones": 2, "komi": 0.5, "players": [{}, {"name": "player1"}]}),
        ),
    ];
    for (id, (file, expected)) in (1..).zip(games) {
        assert_eq!(counts(&import(file, "")), "added 1", "{file}");
        assert_has(&club.get(&format!("/games/{id}")).ok(), expected);
    }
    assert_eq!(club.get("/members/player1").ok()["rank"], "11k");
    assert_eq!(import("collection-ff4-spec", "")["counts"]["held"], 4);
    import("collection-ff4-spec", "date=2026-01-10");
    assert_has(&club.get("/members/B. Lack").ok(), json!({"wins": 2, "losses": 2}));
    for file in ["ogs-in-progress", "ff1-long-names", "sjis-ca-after-name", "utf8-bom", "utf16le"] {
        assert_eq!(column(&import(file, "")["rows"], "code"), json!(["no_result"]), "{file}");
    }
    assert_eq!(rows(&import("gb-problem-no-ca", "")), ["1 skipped no_players"]);
}

/// Each file, with how many games or members it gives, and words that must be in what it gives.
const MISREAD: [(&str, usize, &str); 42] = [
    ("a-sheet-a-month.xlsx", 12, "12-05"),
    ("board-number-read-as-size.csv", 3, "Birch B; 01-10 Pia Cole>Quin Dale B; 01-10 Sue Fenn>Rex Elder W;"),
    ("bracket-says-player2.csv", 1, "Otto Birch>"),
    ("bracket-says-white-gives.csv", 1, "K-3"),
    ("count-of-wins-read-as-margin.csv", 0, "2 invalid bad_result; 3 invalid"),
    ("cross-table.xlsx", 10, "佐藤 一郎>佐藤 和子"),
    ("crosstable-becomes-roster.csv", 3, "points_from_rank"),
    ("day-only-cell-is-1900.xlsx", 0, "held partial_date"),
    ("ditto-quotes-swallow-row.csv", 0, "refused: The quotation mark on line 3"),
    ("ditto-under-a-bad-row.csv", 1, "4 invalid bad_ditto"),
    ("draw-column-unread.csv", 1, "Ashby=Otto"),
    ("egd-half-point-score-is-a-game.h9", 4, "Nora=Birch"),
    ("error-cell-becomes-member.xlsx", 0, "bad_name"),
    ("form-timestamp-beats-date.csv", 1, "01-17"),
    ("formulas-in-games.xlsx", 1, "01-10"),
    ("formulas-in-roster.xlsx", 4, "佐藤 121; 鈴木 140 3k"),
    ("fox-damaged-title-garbles-names.sgf", 1, ">山中小溪 W+R"),
    ("google-forms-download.csv", 1, "01-10"),
    ("ha0-with-placed-stones.sgf", 1, "H3"),
    ("half-of-name-dropped.csv", 2, "Ashby Nora 216 2d; Birch Otto"),
    ("korean-roster.csv", 2, "3d; 이두리 150 5k"),
    ("macmahon-xml-empty-success.xml", 0, "refused: This XML file is not OpenGotha's"),
    ("name-and-rating.csv", 0, "Known: Name. Not known: Rating."),
    ("namesakes-in-one-table-merged.h9", 0, "4 held member_ambiguous; 5 held"),
    (
        "ordinary-result-words.csv",
        4,
        "一 W; 01-11 石田 二>青木 一 W; 01-12 青木 一>石田 二 B+T; 01-13 青木 一>石田 二 B",
    ),
    ("points-heading.csv", 2, "163 3k; 石田 二 238"),
    ("rank-is-position.csv", 2, "215 2d; Otto Birch 170 3k"),
    ("reverse-komi-50.sgf", 1, "K-50"),
    ("reverse-komi-column-unread.csv", 1, "H3 K-5"),
    ("roster.ods", 2, "225; 石田 二 180"),
    ("roster.xls", 2, "225; 石田 二 180"),
    ("round-by-round.xlsx", 4, "points_from_rank"),
    ("same-first-move-dropped.sgf", 2, "03-14"),
    ("second-game-in-row-dropped.csv", 2, "上野 三>青木 一"),
    ("shared-pin-merges-players.h9", 2, "Ashby Nora>Cole Pia W K6.5; 01-10 Birch Otto>Dale Quin"),
    ("side-by-side-advice-loops.csv", 2, "225; 石田 二 180"),
    ("terms-in-words.csv", 3, "B H2; 01-11 石田 二>青木 一 W H2; 01-12 石田 二>青木 一 W H3"),
    ("two-months-of-points.xlsx", 2, "163 3k; 乙 二 208"),
    ("w-l-beside-colours.csv", 0, "ambiguous_result"),
    ("walkover-and-unrated-columns-unread.csv", 2, "B+F; 01-11 Otto Birch>Nora Ashby W unrated"),
    ("winner-0-is-jigo.csv", 0, "ambiguous_result"),
    ("year-month-day-columns.csv", 1, "01-10"),
];

#[test]
fn files_that_the_first_release_misread_give_what_they_say() {
    let club = TestClub::new();
    let is_a_remark = |part: &&str| ["! ", " held ", " invalid ", "refused: "].iter().any(|word| part.contains(word));
    for (name, count, words) in MISREAD {
        let found = what_it_gives(&club, "date=2026-03-01&sheet=all", sample(&format!("misread/{name}")));
        assert_eq!(found.split("; ").filter(|part| !is_a_remark(part)).count(), count, "{name}: {found}");
        assert!(found.contains(words), "{name}: {found}");
    }
}

/// Each file, with all that it gives.
const SEEN: [(&str, &str); 24] = [
    ("cancelled-in-a-note.csv", "01-10 大森 一>川井 二 B; 3 held crossed_out"),
    ("colour-with-no-handicap.h9", "01-10 Ash Ann>Birch Bo W K6.5"),
    ("date-comma-time.sgf", "01-10 Bo Birch>Ann Ash W+R K6.5"),
    ("game-merged-over-two-rows.xlsx", "01-10 大森 一>川井 二 B"),
    (
        "half-converted-dates.xlsx",
        "2 held ambiguous_date; 3 held ambiguous_date; 4 held ambiguous_date; 5 held ambiguous_date",
    ),
    ("handicap-of-one.h9", "01-10 Ash Ann>Birch Bo B K0.5"),
    ("hidden-row.xlsx", "01-10 大森 一>川井 二 B; 01-24 川井 二>北野 三 B; 3 held crossed_out"),
    ("hidden-under-a-merge.ods", "01-10 Ann Ash>Bo Birch B+R; 01-10 Ann Ash>Cy Cedar B+R"),
    ("komi-in-a-number-format.xlsx", "01-10 大森 一>川井 二 B H2 K-3; 01-17 北野 三>大森 一 W K6.5"),
    ("line-break-in-a-name.xlsx", "01-10 Ann Ash>Bo Birch B+R"),
    ("nobody-in-brackets.csv", "4 invalid missing_player"),
    ("numbers.csv", "大森 一 171; 川井 二 150"),
    (
        "question-mark-for-no-game.h9",
        "01-10 Ash Ann>Birch Bo K6.5; 01-10 Ash Ann>Cedar Cy K6.5; 01-10 Cedar Cy>Dock Di K6.5",
    ),
    ("rank-in-a-number-format.xlsx", "大森 一 227 3d; 川井 二 183 2k"),
    ("rank-without-k.h9", FOUR_GAMES),
    ("scores-after-the-rounds.h9", FOUR_GAMES),
    ("serial-in-1904-workbook.xlsx", "01-03 Ann Ash>Bo Birch B+R; 01-10 Ann Ash>Bo Birch B+R"),
    ("shift-jis-undeclared.sgf", "01-10 山田>鈴木 B+R"),
    (
        "standings-are-no-roster.tsv",
        "01-10 Ann Ash>Bo Birch; 01-10 Ann Ash>Cy Cedar; 01-10 Bo Birch>Di Dock; 01-10 Cy Cedar>Di Dock",
    ),
    ("stones-moved-in-mid-game.sgf", "01-10 Bo Birch>Ann Ash W+R K6.5"),
    ("struck-row.xlsx", "01-10 大森 一>川井 二 B; 01-24 川井 二>北野 三 B; 3 held crossed_out"),
    ("terms-that-differ.csv", "01-10 大森 一>川井 二 B; 01-17 大森 一>川井 二 B"),
    (
        "two-groups-on-a-sheet.xlsx",
        "01-10 北野 三>大森 一; 01-10 大森 一>川井 二; 01-10 東山 五>南 六郎; 01-10 西田 四>東山 五",
    ),
    ("year-in-the-title.xlsx", "01-10 大森 一>川井 二 B+R; 01-17 北野 三>大森 一 W"),
];
const FOUR_GAMES: &str = "01-10 Ash Ann>Birch Bo K6.5; 01-10 Ash Ann>Cedar Cy K6.5; 01-10 Birch Bo>Dock Di K6.5; 01-10 Cedar Cy>Dock Di K6.5";

fn japanese_club() -> TestClub {
    let club = TestClub::new();
    club.patch("/club", json!({"language": "ja"})).ok();
    club
}

#[test]
fn files_that_the_second_release_misread_give_what_they_show() {
    let club = japanese_club();
    for (name, expected) in SEEN {
        let found = what_it_gives(&club, "date=2026-01-10", sample(&format!("seen/{name}")));
        assert_eq!(found.split("; ! ").next(), Some(expected), "{name}");
    }
    let import = |name: &str| {
        let club = japanese_club();
        club.import("create_members&default_points=150", sample(&format!("seen/{name}")));
        (club.list("/members"), club.list("/games"))
    };
    assert_eq!(column(&import("numbers.csv").0, "number"), json!(["12", "15"]));
    assert_eq!(column(&import("rank-in-a-number-format.xlsx").0, "number"), json!(["0012", "0015"]));
    assert_eq!(column(&import("event-named-0.sgf").1, "event"), json!([null]));
    assert_eq!(column(&import("terms-that-differ.csv").1, "even"), json!([false, true]));
    assert_eq!(column(&import("serial-in-1904-workbook.xlsx").1, "date"), json!(["2026-01-10", "2026-01-03"]));
}

#[test]
fn files_that_come_again_or_after_a_roster_count_once() {
    for name in ["cross-table", "list"] {
        let club = japanese_club();
        let week = |week: u8, day: u8| {
            let query = format!("source=s&create_members&default_points=150&date=2026-01-{day}");
            club.import(&query, sample(&format!("seen/{name}-week-{week}.csv")))
        };
        week(1, 10);
        let report = week(2, 17);
        assert_eq!(
            (counts(&report).as_str(), &report["rows"][0]["code"]),
            ("added 1, unchanged 1, held 1", &json!("possible_correction"))
        );
        assert_eq!(column(&club.list("/games"), "date"), json!(["2026-01-17", "2026-01-10", "2026-01-10"]));
    }
    for (answer, points) in [("history", [171, 150]), ("count", [169, 152])] {
        let (club, games) = (japanese_club(), sample("seen/games-of-last-year.csv"));
        club.import("", sample("seen/roster-of-today.csv"));
        club.send("POST", "/imports", games.clone()).refused(409, "points_may_include_games");
        club.import(&format!("past_games={answer}"), games);
        assert_eq!(club.points(), points);
    }
}

/// The attributes of each element of this name.
fn elements(xml: &str, name: &str) -> Vec<Value> {
    let attribute = regex::Regex::new(r#"(\w+)="([^"]*)""#).unwrap();
    let lines = xml.lines().filter(|line| line.starts_with(&format!("<{name} ")));
    lines
        .map(|line| attribute.captures_iter(line).map(|found| (found[1].to_owned(), json!(found[2]))).collect())
        .collect()
}

/// Enters an OpenGotha file round by round, as tournament 1.
fn enter_by_hand(club: &TestClub, xml: &str) {
    club.post("/tournaments", json!({"name": "Autumn", "format": "mcmahon", "bar": "4d", "komi": 7.5})).ok();
    let mut members = json!({});
    for player in elements(xml, "Player") {
        let [surname, given] = ["name", "firstName"].map(|part| player[part].as_str().unwrap());
        let (name, latin_name) = (format!("{surname} {given}"), format!("{surname}, {given}"));
        let id = club.add(json!({"name": name, "latin_name": latin_name, "rank": player["rank"]}));
        club.put(&format!("/tournaments/1/entrants/{id}"), json!({})).ok();
        members[format!("{surname}{given}").to_uppercase()] = json!(id);
    }
    for round in ["1", "2", "3", "4"] {
        let (mut pairings, mut results) = (Vec::new(), Vec::new());
        for game in elements(xml, "Game").iter().filter(|game| game["roundNumber"] == round) {
            let [black, white] = ["blackPlayer", "whitePlayer"].map(|color| &members[game[color].as_str().unwrap()]);
            let stones: i64 = game["handicap"].as_str().unwrap().parse().unwrap();
            let (winner, loser) = if game["result"] == "RESULT_BLACKWINS" { (black, white) } else { (white, black) };
            pairings.push(json!({"black": black, "white": white, "stones": stones}));
            results.push(json!({"winner": winner, "loser": loser, "tournament": 1}));
        }
        club.post("/tournaments/1/rounds", json!({"pairings": pairings})).ok();
        for result in results {
            club.play(result);
        }
    }
}

#[test]
fn a_real_mcmahon_gives_its_published_scores_and_exports_its_games() {
    let club = TestClub::new();
    enter_by_hand(&club, &String::from_utf8(sample("tournament/autumn.xml")).unwrap());
    let published: String = sample("tournament/autumn.h9").into_iter().map(char::from).collect();
    let expected = published.lines().filter(|line| !line.starts_with(';') && !line.trim().is_empty()).map(|line| {
        let cells: Vec<&str> = line.split_whitespace().collect();
        [&cells[1..3], &cells[6..9]].concat().join(" ")
    });
    let row = |row: &Value| {
        format!("{} {} {} {}", row["member"]["name"].as_str().unwrap(), row["score"], row["sos"], row["sosos"])
    };
    let rows: Vec<String> = club.list("/tournaments/1/standings").as_array().unwrap().iter().map(row).collect();
    assert_eq!((rows.len(), rows), (19, expected.collect()));

    let other_club = TestClub::new();
    let exported = club.get("/tournaments/1/export.h9").bytes;
    assert_eq!(counts(&other_club.import("create_members", exported)), "added 36");
    let in_ascii = games_of(&club).join("\n").replace(['é', 'è', 'ê'], "e").replace('É', "E").replace(['î', 'ï'], "i");
    // The format has no komi for a game with stones.
    let as_exported = |game: &str| game.replace(",0.5]", if game.ends_with(",0,0.5]") { ",0.5]" } else { ",null]" });
    let mut games: Vec<String> = in_ascii.lines().map(as_exported).collect();
    games.sort_unstable();
    assert_eq!(games_of(&other_club), games);
}

#[test]
fn the_records_of_go_servers_give_their_games() {
    let expected = [
        ("korean-time.gib", "2026-03-07 kamenoko41 솔바람돌 W+T 0 6.5"),
        ("handicap-reverse-komi.gib", "2026-03-14 Paper Crane kamenoko41 B+12 3 -5"),
        ("short-header-disconnection.gib", "2026-03-21 kamenoko41 mizunara88 W+F 0 6.5"),
        ("japanese-resign.ngf", "2026-04-04 かめのこ 能登の十石 B+R 0 6.5"),
        ("handicap.ngf", "2026-04-11 papercrane mizunara88 B+7 3 0"),
        ("loses-on-time.ngf", "2026-04-18 papercrane kamenoko41 B+T 0 0"),
        ("reverse-komi.ugf", "2026-05-03 papercrane mizunara88 B+3.5 0 -5.5"),
        ("handicap-resign.ugi", "2026-05-09 かめのこ 能登の十石 W+R 2 0.5"),
    ];
    for (file, expected) in expected {
        let club = TestClub::new();
        club.import("create_members&default_points=100", sample(&format!("online/{file}")));
        let game = club.get("/games/1").ok();
        let [black, white] = [0, 1].map(|seat| &game["players"][seat]["name"]);
        let found = format!("{} {black} {white} {} {} {}", game["date"], game["result"], game["stones"], game["komi"]);
        assert_eq!(found.replace('"', ""), expected);
    }
}

#[test]
fn four_of_the_nine_games_that_ogs_lists_go_in() {
    let club = TestClub::new();
    club.set_time("2026-07-01T12:00+09:00");
    for id in 9_000_001..=9_000_003 {
        club.add(json!({"name": format!("Player {id}"), "points": 100, "aliases": [format!("ogs:{id}")]}));
    }
    let pages = [1, 2].map(|page| sample(&format!("online/ogs-games-page-{page}.json")));
    let pages =
        pages.map(|page| serde_json::from_slice::<Value>(&page).unwrap()["results"].as_array().unwrap().clone());
    club.import("format=ogs&members_only", json!(pages.concat()).to_string());
    let games = club.list("/games");
    assert_eq!(column(&games, "result"), json!(["B+R", "W+4.5", "B+T", "B+12.5"]));
    assert_has(&games, json!([{"date": "2026-06-14"}, {"stones": 3}, {"board": 9}, {}]));
}
