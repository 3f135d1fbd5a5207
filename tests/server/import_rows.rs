//! What happens to a row of games in `append` mode.

use crate::support::*;

const HEADER: &str = "date,winner,loser\n";

fn sheet(rows: &[&str]) -> String {
    format!("{HEADER}{}\n", rows.join("\n"))
}

#[test]
fn every_row_with_data_is_in_one_count_and_has_its_reason() {
    let club = TestClub::with_members();
    let file = "六月の対局\n\n日付,黒番,白番,コミ,結果\n\
        2026/6/2,井上 花,青木 一郎,,黒勝ち\n\
        2026/6/1,102,１０３,,白勝ち\n\
        ,江藤 望,井上 花,,黒勝ち\n\n\
        2026/6/3,井上 花,青木 一郎,,\n\
        2026/6/3,井上 花,青木 一朗,,黒勝ち\n\
        2026/6/31,井上 花,青木 一郎,,黒勝ち\n\
        2026/6/3,井上 花,102,,黒勝ち\n\
        2026/6/3,井上 花,青木 一郎,0.3,黒勝ち\n\
        2026/6/3,井上 花,青木 一郎,,○\n\
        2026/6/3,井上 花,青木 一郎,6,5,黒勝ち\n\
        2026/6/3,井上 花,,,不戦勝\n\
        2026/7/3,井上 花,青木 一郎,,黒勝ち\n\
        合計,3,,,\n";
    let preview = club.import("dry_run", file);
    assert_eq!((club.points(), club.list("/imports")), (vec![171, 150, 205, 120], json!([])));
    assert_has(&club.import("strict", file), json!({"applied": false, "id": null, "warnings": [{"code": "strict"}]}));

    let report = club.import("", file);
    assert_has(&report, json!({"id": 1, "format": "csv", "encoding": "UTF-8", "kind": "games", "dry_run": false}));
    assert_eq!(counts(&report), "added 3, skipped 3, held 1, invalid 6");
    let expected = [
        "6 added date_repeated",
        "8 skipped no_result",
        "9 held member_not_found",
        "10 invalid bad_date",
        "11 invalid same_member",
        "12 invalid bad_komi",
        "13 invalid ambiguous_result",
        "14 invalid extra_cells",
        "15 skipped bye",
        "16 invalid bad_date",
        "17 skipped totals_row",
    ];
    assert_eq!((rows(&report), rows(&preview)), (expected.map(String::from).into(), rows(&report)));
    // Ids follow the file, and the card the dates.
    assert_eq!(column(&club.list("/games"), "id"), json!([1, 3, 2]));
    assert_eq!(club.points(), [170, 149, 206, 121]);
}

#[test]
fn a_file_that_has_grown_adds_only_what_is_new_and_rematches_are_games() {
    let club = TestClub::with_members();
    let game = "2026-06-01,青木 一郎,井上 花";
    assert_eq!(counts(&club.import("source=s", sheet(&[game, game]))), "added 2");
    club.delete("/games/1").ok();
    club.patch("/members/1", json!({"name": "赤木 一郎"})).ok();
    assert_eq!(
        counts(&club.import("source=s", sheet(&[game, "2026/6/1,101,102", "2026-06-01,赤木一郎,井上花"]))),
        "added 1, unchanged 2"
    );
    assert_eq!(club.points()[..2], [173, 148]);
}

#[test]
fn an_edited_row_is_held_as_a_possible_correction_and_the_ruling_is_remembered() {
    let club = TestClub::with_members();
    let rest = ["2026-06-01,101,103", "2026-06-01,101,104", "2026-06-01,102,104"];
    club.import("source=s", sheet(&[&rest[..], &["2026-06-01,101,102", "2026-06-02,103,104"]].concat()));
    let edited = sheet(&[&rest[..], &["2026-06-01,102,101", "2026-06-03,103,104"]].concat());
    let report = club.import("source=s", &edited);
    assert_eq!(rows(&report), ["5 held possible_correction", "6 held possible_correction"]);

    assert_has(
        &club.settle(&report, 5, json!({"action": "replace"})).ok(),
        json!({"status": "updated", "game": 4, "settled": "replace"}),
    );
    assert_has(&club.settle(&report, 6, json!({"action": "add"})).ok(), json!({"status": "added", "game": 6}));
    club.settle(&report, 6, json!({"action": "add"})).refused(409, "not_held");
    assert_eq!(counts(&club.get("/imports/2").ok()), "added 1, updated 1, unchanged 3");
    assert_eq!(counts(&club.import("source=s", &edited)), "unchanged 5");
    assert_eq!(club.points(), [172, 152, 206, 116]);
}

#[test]
fn a_file_that_is_replaced_each_week_holds_nothing() {
    let club = TestClub::with_members();
    for day in ["2026-05-02", "2026-05-09", "2026-05-16"] {
        assert_eq!(
            counts(&club.import("source=week", sheet(&[&format!("{day},101,102"), &format!("{day},103,104")]))),
            "added 2"
        );
    }
}

#[test]
fn a_row_is_known_by_its_id_but_never_by_a_row_counter() {
    let club = TestClub::with_members();
    club.import("source=ids", "id,date,winner,loser\n7,2026-06-01,101,102\n");
    let changed = "id,date,winner,loser\n7,2026-06-05,103,104\n8,2026-06-06,101,102\n8,2026-06-07,101,102\n";
    let report = club.import("source=ids", changed);
    assert_eq!(rows(&report), ["2 held possible_correction", "4 invalid duplicate_id"]);
    club.settle(&report, 2, json!({"action": "ignore"})).ok();
    assert_eq!(counts(&club.import("source=ids", changed)), "unchanged 2, invalid 1");

    club.import("source=counted", "No.,date,winner,loser\n1,2026-05-01,101,102\n");
    assert_eq!(
        counts(&club.import("source=counted", "No.,date,winner,loser\n1,2026-04-01,103,104\n2,2026-05-01,101,102\n")),
        "added 1, unchanged 1"
    );
}

#[test]
fn one_row_is_held_for_each_game_that_came_in_another_way() {
    let club = TestClub::with_members();
    club.win(1, 2);
    club.win(3, 4);
    let file = sheet(&["2026-06-10,102,101", "2026-06-10,101,102", "2026-06-10,104,103"]);
    assert_eq!(counts(&club.import("duplicates=add&dry_run", &file)), "added 3");
    let report = club.import("source=s", &file);
    assert_eq!(rows(&report), ["3 held possible_duplicate", "4 held possible_duplicate"]);
    club.settle(&report, 3, json!({"action": "same"})).ok();
    club.settle(&report, 4, json!({"action": "replace"})).ok();
    assert_has(&club.get("/games/2").ok(), json!({"winner": 4, "stones": 9, "result": "B"}));
    assert_eq!(counts(&club.import("source=s", &file)), "unchanged 3");
    assert_eq!(club.points(), [171, 150, 204, 121]);
}

#[test]
fn naming_the_member_saves_an_alias_and_lets_in_every_row_that_waited_for_it() {
    let club = TestClub::with_members();
    let file = sheet(&[
        "2026-06-01,あおちゃん,102",
        "2026-06-02,103,あおちゃん",
        "2026-06-03,新田 始,あおちゃん",
        "2026-06-04,誰か,102",
    ]);
    let earlier = club.import("source=s", &file);
    let report = club.import("source=s", &file);
    club.settle(&earlier, 2, json!({"action": "add", "member": 1})).refused(409, "not_held");
    assert_eq!(club.settle(&report, 2, json!({"action": "add"})).ok()["status"], "held");
    club.settle(&report, 2, json!({"action": "add", "member": 1})).ok();
    assert_eq!(
        (counts(&club.get("/imports/2").ok()).as_str(), &club.get("/members/1").ok()["aliases"]),
        ("added 2, held 2", &json!(["あおちゃん"]))
    );

    club.settle(&report, 4, json!({"action": "add", "create": true})).invalid(&["points"]);
    club.settle(&report, 4, json!({"action": "add", "create": true, "points": 90})).ok();
    club.settle(&report, 5, json!({"action": "ignore"})).ok();
    assert_eq!(counts(&club.import("source=s", &file)), "unchanged 3, skipped 1");
    assert_eq!(club.points(), [170, 149, 206, 120, 91]);
}

#[test]
fn mirrored_rows_of_cards_pair_off_and_contradictions_are_held() {
    let club = TestClub::with_members();
    let file = "日付,氏名,相手,手番,勝敗\n2026/6/1,青木 一郎,井上 花,,○\n〃,〃,井上 花,,○\n〃,〃,上田 実,,○\n\
        〃,井上 花,101,黒,●\n〃,上田 実,青木 一郎,,○\n〃,江藤 望,上田 実,,△\n";
    let report = club.import("source=cards", file);
    assert_eq!(
        (counts(&report).as_str(), &rows(&report)[..2]),
        ("added 3, held 2", &["4 held contradiction".to_owned(), "6 held contradiction".to_owned()][..])
    );
    assert_eq!(club.get("/games/1").ok()["result"], "W");
    club.settle(&report, 6, json!({"action": "add"})).ok();
    let other_side = club.list("/imports/1/rows?status=held");
    assert_has(&other_side, json!([{"line": 4, "code": "possible_duplicate", "game": 4}]));
    club.settle(&report, 4, json!({"action": "ignore"})).ok();
    assert_eq!(counts(&club.import("source=cards", file)), "unchanged 4, skipped 1");
    assert_eq!(club.points(), [172, 148, 206, 120]);
}

#[test]
fn taking_one_side_of_a_dispute_asks_about_the_other_side_alone() {
    let club = TestClub::with_members();
    let file = "日付,氏名,相手,勝敗\n2026/6/1,青木 一郎,上田 実,○\n2026/6/1,青木 一郎,上田 実,○\n2026/6/2,青木 一郎,上田 実,○\n\
        2026/6/1,上田 実,101,○\n2026/6/2,上田 実,青木 一郎,○\n";
    let report = club.import("", file);
    assert_eq!(counts(&report), "held 5");
    // Line 5's message names line 2, and not this one.
    club.settle(&report, 3, json!({"action": "add"})).ok();
    let held = club.list("/imports/1/rows?status=held");
    assert_eq!(column(&held, "line"), json!([2, 4, 5, 6]));
    assert_eq!(column(&held, "code"), json!(["contradiction", "contradiction", "possible_duplicate", "contradiction"]));
}

#[test]
fn a_winners_surname_is_enough_where_it_fits_one_player_and_an_honorific_gets_a_suggestion() {
    let club = TestClub::with_members();
    club.add(json!({"name": "井上 進", "points": 100}));
    let file = "日付,黒番,白番,勝者\n2026/6/1,井上花,青木一郎,井上\n2026/6/2,井上花,井上進,井上\n2026/6/3,上田さん,青木一郎,黒\n";
    let report = club.import("lang=ja", file);
    assert_eq!(counts(&report), "added 1, held 2");
    assert_eq!(club.points()[..2], [170, 151]);
    assert_has(&report["rows"][1], json!({"candidates": [{"id": 3}]}));
    assert!(!report.to_string().contains("さんさん"));
}

#[test]
fn a_file_of_games_creates_members_only_when_asked_and_only_for_games_that_go_in() {
    let club = TestClub::new();
    club.add(json!({"name": "Zoé Martin", "rank": "1k"}));
    let file = "date,black,black rank,white,white rank,white points,result\n2026-06-02,Ann,3k,Ben,1d,210,B\n2026-06-01,Ann,5k,Zoé Martin,9d,,B\n\
        2026-06-03,Cy,,Dee,1d,,B\n2026-06-04,Martin Zoe,1k,Ann,,,B\n2026-06-05,Fr?d,1k,Ann,,,B\n";
    assert_eq!(counts(&club.import("dry_run", file)), "held 5");
    let report = club.import("create_members", file);
    assert_eq!(rows(&report), ["4 held no_points", "5 held similar_name", "6 held broken_name"]);
    assert_has(
        &club.list("/members"),
        json!([{"rank": "1k"}, {"name": "Ann", "rank": "5k", "points": 152, "newcomer": false}, {"name": "Ben", "points": 209}]),
    );
    assert_eq!(club.import("create_members&default_points=100", file)["members_created"], 2);
}

#[test]
fn the_order_of_day_and_month_comes_from_the_column_or_the_caller() {
    let club = TestClub::with_members();
    let unsure = sheet(&["03/04/2026,101,102"]);
    assert_eq!(rows(&club.import("date=2026-01-01", &unsure)), ["2 held ambiguous_date"]);
    club.import("date_order=mdy", &unsure);
    club.import("", sheet(&["03/04/2026,103,104", "25/04/2026,103,104"]));
    club.import("date=2026-01-01", "winner,loser\n101,104\n");
    assert_eq!(column(&club.list("/games"), "date"), json!(["2026-04-25", "2026-04-03", "2026-03-04", "2026-01-01"]));
}

#[test]
fn the_report_warns_of_games_that_move_nothing_and_of_komi_with_the_other_sign() {
    let club = TestClub::with_members();
    club.patch("/members/3", json!({"points_as_of": "2026-06-05"})).ok();
    let file = "date,black,white,stones,komi,result\n2026-06-01,104,102,4,-3,B\n2026-06-01,104,101,6,-4,B\n2026-06-01,101,103,4,1,W\n";
    let report = club.import("dry_run", file);
    assert_eq!(
        (column(&report["warnings"], "code"), rows(&report)),
        (json!(["komi_sign", "before_opening"]), vec!["4 added before_opening".to_owned()])
    );
    assert_eq!(column(&club.import("komi_sign=white_gives", file)["warnings"], "code"), json!(["before_opening"]));
    assert_eq!(column(&club.list("/games"), "komi"), json!([-1, 4, 3]));
}

#[test]
fn an_undone_import_leaves_no_trace_on_the_cards_and_can_be_made_again() {
    let club = TestClub::with_members();
    let (before, file) = (club.list("/members"), sheet(&["2026-06-01,101,102", "2026-06-01,Ann,102"]));
    club.import("create_members&default_points=10", &file);
    assert_has(&club.post("/imports/1/undo", json!({})).ok(), json!({"games_voided": 2, "members_removed": 1}));
    assert_eq!(club.list("/members"), before);
    club.post("/imports/1/undo", json!({})).refused(409, "already_undone");
    assert_eq!(counts(&club.import("create_members&default_points=100", &file)), "added 2");
    assert_eq!(club.points(), [172, 148, 205, 120, 101]);
}

#[test]
fn a_form_gives_its_file_name_as_the_source_and_a_retry_may_have_another_boundary() {
    let club = TestClub::with_members();
    let send = |boundary: &str, extra: &str| {
        let file = sheet(&["2026-06-01,101,102"]);
        let body = format!(
            "--{boundary}\r\nContent-Disposition: form-data; name=\"file\"; filename=\"六月.csv\"\r\n\r\n{file}\r\n{extra}--{boundary}--\r\n"
        );
        club.with_header("content-type", &format!("multipart/form-data; boundary={boundary}"))
            .with_header("idempotency-key", "k")
            .send("POST", "/imports", body)
    };
    send("xyz", "--xyz\r\nContent-Disposition: form-data; name=\"dry_run\"\r\n\r\ntrue\r\n").invalid(&["dry_run"]);
    let first = send("xyz1", "").ok();
    assert_eq!((&first["source"], send("xyz2", "").ok()), (&json!("六月.csv"), first.clone()));
}

#[test]
fn a_zero_is_a_loss_beside_ones_and_jigo_only_among_colours() {
    let club = TestClub::with_members();
    let file = |players: &str, results: &[&str]| {
        let rows = results.iter().map(|result| format!("2026-06-01,101,102,{result}\n"));
        format!("date,{players},result\n{}", rows.collect::<String>())
    };
    club.import("duplicates=add", file("player1,player2", &["1", "0", "0.5"]));
    club.import("duplicates=add", file("black,white", &["B+R", "0"]));
    assert_eq!(column(&club.list("/games"), "winner"), json!([null, 1, null, 2, 1]));
    for (players, results) in
        [("black,white", &["1", "0"][..]), ("player1,player2", &["0"]), ("player1,player2", &["0", "1", "2"])]
    {
        assert_eq!(counts(&club.import("", file(players, results))), format!("invalid {}", results.len()));
    }
}

#[test]
fn half_a_date_is_held_whatever_the_default_and_komi_is_read_from_any_column() {
    let club = TestClub::with_members();
    assert_eq!(rows(&club.import("date=2026-01-01", sheet(&["6月3日,101,102"]))), ["2 held partial_date"]);
    club.import("", "日付,黒番,白番,置石,手合,結果\n2026-06-01,102,101,3,三子 黒コミ1目,黒勝ち\n");
    assert_has(&club.get("/games/1").ok(), json!({"stones": 3, "komi": 1}));
}

#[test]
fn cards_pair_off_only_where_the_date_and_round_are_known_to_agree() {
    let club = TestClub::with_members();
    let undated = "date,name,opponent,result\n03/04/2026,101,102,○\n05/04/2026,102,101,●\n";
    assert_eq!(counts(&club.import("", undated)), "held 2");
    let rounds = "date,round,name,opponent,result\n2026-06-01,1,101,102,○\n2026-06-01,2,102,101,●\n";
    assert_eq!(rows(&club.import("", rounds)), ["2 held contradiction", "3 held contradiction"]);
}

#[test]
fn a_member_made_by_a_ruling_has_the_imports_points_as_of() {
    let club = TestClub::with_members();
    let report = club.import("points_as_of=2026-06-01", "date,winner,loser\n2026-05-01,新田 始,101\n");
    club.settle(&report, 2, json!({"action": "add", "create": true, "points": 90})).ok();
    assert_has(&club.get("/members/5").ok(), json!({"points": 90, "wins": 1, "points_as_of": "2026-06-01"}));
}

#[test]
fn a_held_game_is_shown_with_the_clubs_date() {
    let club = TestClub::with_members();
    club.patch("/club", json!({"time_zone": "Asia/Tokyo"})).ok();
    let report = club.import("", "date,winner,loser\n2026-05-01T08:00+09:00,Zed,102\n");
    assert_eq!(report["rows"][0]["summary"], "1 May 2026: Zed beat 井上 花");
}

#[test]
fn a_raw_body_takes_its_source_from_the_name_in_its_header() {
    let club = TestClub::new();
    for (header, source) in [
        (r#"attachment; filename="a.csv""#, "a.csv"),
        (r#"filename="a.csv""#, "a.csv"),
        ("attachment; filename*=UTF-8''%E5%AF%BE.csv", "対.csv"),
    ] {
        let report = club.with_header("content-disposition", header).import("dry_run", "name,points\nAnn,100\n");
        assert_eq!(report["source"], source, "{header}");
    }
}
