//! The pages for paper.

use crate::support::*;

#[test]
fn the_handicap_table_is_a_grid_that_reaches_from_the_strongest_to_the_weakest() {
    let club = TestClub::with_members();
    club.add(json!({"name": "Child", "points": 30}));
    let table = club.device("desk").words("/print/table");
    assert_says(&table, "Black 5 Black 4 Black 3 Black 2 Black 1 No komi White 1");
    assert_says(&table, "3 stones 17 18 19 20 21 22 23 24 25 26 27 4 stones");
    assert_says(&table, " 175 ");
}

#[test]
fn every_difference_is_printed_once_under_every_system_and_board() {
    let club = TestClub::new();
    let desk = club.device("desk");
    let label = regex::Regex::new(r"<(?:td|dt)>([0-9][0-9– ]*)</").unwrap();
    for system in ["ryokuseikai", "points-12", "points-12-half", "points-13", "points-15"] {
        for (board, max_stones) in [(19, None), (19, Some(5)), (13, None), (9, None)] {
            club.put("/rules", json!({"system": system, "max_stones": max_stones})).ok();
            let page = desk.get(&format!("~/print/table?board={board}")).text();
            let table = page.split("class=\"bands\"").next().unwrap();
            let mut printed = Vec::new();
            for range in label.captures_iter(table).flat_map(|found| found.extract::<1>().1[0].split(' ')) {
                let (from, to) = range.split_once('–').unwrap_or((range, range));
                printed.extend(from.parse::<u32>().unwrap()..=to.parse().unwrap());
            }
            printed.sort();
            assert_eq!(printed, Vec::from_iter(0..=100), "{system} on {board}");
        }
    }
}

#[test]
fn every_member_gets_a_card() {
    let club = TestClub::new();
    club.import(
        "",
        format!("name,points\n{}", (1..=130).map(|number| format!("Member {number},100\n")).collect::<String>()),
    );
    assert_eq!(club.device("desk").words("/print/cards").matches("Opening points").count(), 130);
}

#[test]
fn a_card_has_marks_a_line_for_each_promotion_and_what_is_pending() {
    let club = TestClub::new();
    club.put("/rules", json!({"system": "ryokuseikai", "settlement": "month"})).ok();
    club.add(json!({"name": "Ann", "rank": "1k", "points": 190}));
    club.add(json!({"name": "Bob", "points": 190}));
    club.win(1, 2);
    club.win(1, 2);
    club.patch("/members/1", json!({"rank": "1d"})).ok();
    club.win(2, 1);
    let desk = club.device("desk");
    let printed = desk.words("/print/cards?member=1");
    assert_says(&printed, "190 pts +1 not settled yet");
    assert_says(&printed, "Bob ○ 192 10 Jun 2026 Promoted to 1d 10 Jun 2026 Bob ● 191");
    assert_says(&desk.words("/members/1?lang=ja"), "● 負け 191 2026/6/10 初段に昇段");
}

#[test]
fn the_report_shows_adjustments_and_everyone_in_a_tie() {
    let club = TestClub::new();
    for number in 1..=10 {
        club.add(json!({"name": format!("Member {number}"), "points": 100}));
    }
    for winner in 1..=5 {
        club.win(winner, winner + 5);
    }
    club.post("/members/1/adjustments", json!({"delta": 10, "reason": "review"})).ok();
    let report = club.device("desk").words("/print/report");
    assert_says(&report, "+11 +10 by adjustment");
    let most_games = report.split("Most games").nth(1).unwrap().split("Most improved").next().unwrap();
    assert_eq!(most_games.matches("Member").count(), 10);
}
