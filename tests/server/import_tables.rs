//! A table with no dates that comes again.

use crate::support::*;

/// The marks of 101 against 102, 101 against 103, and 102 against 103, as half a table.
fn table([first, second, third]: [&str; 3]) -> String {
    format!("氏名,青木,井上,上田\n青木 一郎,＼,{first},{second}\n井上 花,,＼,{third}\n上田 実,,,＼\n")
}

fn on(day: u8) -> String {
    format!("source=league&date=2026-06-0{day}")
}

#[test]
fn only_new_games_take_the_date_and_a_changed_mark_is_a_correction() {
    let club = TestClub::with_members();
    club.import(&on(1), table(["○", "○", ""]));
    assert_eq!(counts(&club.import(&on(2), table(["○", "○", ""]))), "unchanged 2");
    let report = club.import(&on(3), table(["○", "●", "○"]));
    assert_eq!(counts(&report), "added 1, unchanged 1, held 1");
    club.settle(&report, 2, json!({"action": "replace"})).ok();
    assert_eq!(games_in_brief(&club), ["06-01 上田 実>青木 一郎", "06-01 青木 一郎>井上 花", "06-03 井上 花>上田 実"]);
    assert_eq!(counts(&club.import("source=league", table(["○", "●", "○"]))), "unchanged 3");
}

#[test]
fn a_complete_table_with_another_date_or_one_that_has_lost_marks_may_be_a_new_event() {
    let club = TestClub::with_members();
    let full = table(["○", "○", "○"]);
    club.import(&on(1), &full);
    for file in [&full, &table(["○", "", ""])] {
        club.send("POST", &format!("/imports?{}", on(2)), file.clone()).refused(409, "may_be_a_new_event");
    }
    assert_eq!(counts(&club.import(&format!("{}&new_event=false", on(2)), &full)), "unchanged 3");
    for expected in ["added 3", "unchanged 3"] {
        assert_eq!(counts(&club.import(&format!("{}&mode=sync&new_event=true", on(2)), &full)), expected);
    }
    assert_eq!(games_in_brief(&club).len(), 6);
}

#[test]
fn a_mark_that_has_gone_is_listed_once() {
    let club = TestClub::with_members();
    club.import(&on(1), table(["○", "○", ""]));
    let report = club.import(&format!("{}&new_event=false", on(2)), table(["○", "", ""]));
    assert_eq!(rows(&report), ["0 unchanged row_gone"]);
    assert_eq!(rows(&club.import(&on(3), table(["○", "", "●"]))), [""; 0]);
}

#[test]
fn a_table_that_was_saved_under_a_new_name_is_asked_about() {
    let club = TestClub::with_members();
    club.import(&on(1), table(["○", "○", "●"]));
    let (query, grown) = ("source=league (1)&date=2026-06-08", table(["○●", "○", "●"]));
    club.send("POST", &format!("/imports?{query}"), grown.clone()).refused(409, "may_be_a_new_event");
    let report = club.import(&format!("{query}&new_event=false"), grown);
    assert_has(&report, json!({"source": "league", "counts": {"added": 1, "unchanged": 3}}));
}

#[test]
fn a_mark_that_is_mended_on_one_side_only_can_replace_its_game() {
    let club = TestClub::with_members();
    let whole = |own, theirs| format!("氏名,青木,井上,上田\n青木 一郎,＼,{own},\n井上 花,{theirs},＼,\n上田 実,,,＼\n");
    club.import(&on(1), whole("○", "●"));
    let report = club.import(&on(2), whole("○", "○"));
    assert_eq!(rows(&report), ["3 held possible_correction"]);
    club.settle(&report, 3, json!({"action": "replace"})).ok();
    assert_eq!(counts(&club.import(&on(3), whole("●", "○"))), "unchanged 1");
    assert_eq!(games_in_brief(&club), ["06-01 井上 花>青木 一郎"]);
}

#[test]
fn an_undated_list_that_is_replaced_goes_in_and_one_that_may_have_grown_is_asked_about() {
    let club = TestClub::with_members();
    let list = |rows: &str| format!("勝者,敗者\n{}\n", rows.replace(' ', "\n"));
    club.import(&on(1), list("101,102 103,104 101,103"));
    assert_eq!(counts(&club.import(&on(2), list("101,102 104,102"))), "added 2");
    assert_eq!(counts(&club.import(&on(1), list("101,102 103,104 101,103"))), "unchanged 3");
    club.import(&on(3), list("102,103"));
    club.send("POST", &format!("/imports?{}", on(4)), list("102,103 104,101")).refused(409, "may_be_a_new_event");
    assert_eq!(
        counts(&club.import(&format!("{}&new_event=false", on(4)), list("102,103 104,101"))),
        "added 1, unchanged 1"
    );
}

#[test]
fn a_table_of_one_game_is_asked_about_under_a_new_name_too() {
    let club = TestClub::with_members();
    club.import(&on(1), table(["○", "", ""]));
    club.send("POST", "/imports?source=next&date=2026-06-08", table(["○", "○", ""])).refused(409, "may_be_a_new_event");
}

#[test]
fn the_pages_answer_that_the_event_is_the_same_adds_only_what_is_new() {
    let club = TestClub::with_members();
    club.import(&on(1), table(["○", "○", ""]));
    let answers = [("source", "league"), ("date", "2026-06-08"), ("new_event", "false"), ("apply", "1")];
    let answers = answers.map(|(name, value)| (name.to_owned(), value.to_owned()));
    club.device("admin").submit_file("/imports", &answers, table(["○", "", ""]).as_bytes()).leads_to();
    assert_eq!(games_in_brief(&club).len(), 2);
}

#[test]
fn a_sheet_that_is_chosen_another_way_is_asked_about() {
    let club = TestClub::with_members();
    let named = club.with_header("content-disposition", "attachment; filename=league.xlsx");
    let file = xlsx(&[("A", &table(["○", "○", ""])), ("B", "氏名,上田,江藤\n上田 実,＼,○\n江藤 望,●,＼")]);
    named.import("date=2026-06-01", &file);
    named.import("date=2026-06-01&sheet=B", &file);
    let report = named.import("date=2026-06-08&sheet=all", &file);
    assert_eq!(counts(&report), "unchanged 2, held 1");
    club.settle(&report, 2, json!({"action": "same"})).ok();
    assert_eq!(counts(&named.import("date=2026-06-09&sheet=all", &file)), "unchanged 3");
}

#[test]
fn a_date_that_is_written_in_later_or_a_mended_handicap_is_a_correction() {
    let club = TestClub::with_members();
    club.import(&on(8), table(["○", "○", "○"]));
    let report = club.import(&format!("{}&new_event=false", on(9)), table(["○2026/6/1", "○2026/6/8", "○(2子)"]));
    assert_eq!(counts(&report), "unchanged 1, held 2");
    club.settle(&report, 2, json!({"action": "replace", "all": true})).ok();
    assert_eq!(
        games_in_brief(&club),
        ["06-01 青木 一郎>井上 花", "06-08 井上 花>上田 実 H2", "06-08 青木 一郎>上田 実"]
    );
}

#[test]
fn a_mark_that_is_back_after_its_game_was_voided_is_asked_about() {
    let club = TestClub::with_members();
    club.import(&on(1), table(["○", "○", ""]));
    club.import(&format!("{}&new_event=false", on(2)), table(["○", "", ""]));
    club.delete("/games/2").ok();
    let report = club.import(&on(3), table(["○", "○", ""]));
    club.settle(&report, 2, json!({"action": "add"})).ok();
    assert_eq!(games_in_brief(&club), ["06-01 青木 一郎>井上 花", "06-03 青木 一郎>上田 実"]);
}

#[test]
fn a_table_whose_title_has_a_later_day_may_be_a_new_event() {
    let club = TestClub::with_members();
    club.import(&on(1), format!("2026年6月1日 例会\n{}", table(["○", "", ""])));
    assert_eq!(
        counts(&club.import(&on(2), format!("2026年6月1日 例会\n{}", table(["○", "○", ""])))),
        "added 1, unchanged 1"
    );
    let next = format!("2026年6月8日 例会\n{}", table(["○", "○", "●"]));
    club.send("POST", &format!("/imports?{}", on(8)), next).refused(409, "may_be_a_new_event");
}

#[test]
fn a_result_that_was_undone_and_then_withdrawn_and_undone_goes_in_again() {
    let club = TestClub::with_members();
    let sync = format!("{}&mode=sync&new_event=false", on(1));
    club.import(&sync, table(["○", "○", ""]));
    for marks in [["○", "●", ""], ["○", "", ""]] {
        club.post(&format!("/imports/{}/undo", club.import(&sync, table(marks))["id"]), json!({})).ok();
    }
    assert_eq!(counts(&club.import(&sync, table(["○", "●", ""]))), "updated 1, unchanged 1");
}
