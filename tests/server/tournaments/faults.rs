//! A pairing is not a game, a field allows the rounds that it allows, and a finish says what is amiss.

use super::formats::semifinals;
use super::*;

fn doubts(club: &Client) -> Value {
    column(&club.get("/tournaments/1/finish-check").ok()["doubts"], "kind")
}

fn cancel_all(club: &Client, round: i64) {
    let path = format!("/tournaments/1/rounds/{round}");
    let mut given = by_hand(&tables(&club.get(&path).ok()));
    for pairing in given["pairings"].as_array_mut().unwrap() {
        pairing["cancelled"] = json!(true);
    }
    club.put(&path, given).ok();
}

#[test]
fn someone_who_is_paired_and_never_comes_has_no_place_and_no_prize() {
    for format in ["mcmahon", "league", "knockout"] {
        for forfeits in [false, true] {
            let club = club_with(4, json!({"format": format, "prizes": [9, 5, 3, 1], "rated": false, "bar": "9d"}));
            enter(&club, 1, json!({"start_score": 50}));
            club.post("/tournaments/1/rounds", by_hand(&[[2, 1], [4, 3]])).ok();
            result(&club, 3, 4).ok();
            if forfeits {
                club.play(json!({"winner": 2, "loser": 1, "outcome": "forfeit", "tournament": 1}));
            }
            withdraw(&club, 1);
            finish(&club).ok();
            assert!(places(&club).contains("null:1") && club.points()[0] == 200, "{format}: {}", places(&club));
        }
    }
}

#[test]
fn a_round_that_is_not_played_is_as_if_it_were_cancelled() {
    let [unplayed, cancelled] = [false, true].map(|cancels| {
        let club = club_with(6, json!({"format": "swiss"}));
        for (round, games) in [[[1, 2], [3, 4], [5, 6]], [[1, 3], [2, 5], [4, 6]]].iter().enumerate() {
            club.post("/tournaments/1/rounds", by_hand(games)).ok();
            games.iter().filter(|_| round == 0).for_each(|&[winner, loser]| drop(result(&club, winner, loser).ok()));
        }
        if cancels {
            cancel_all(&club, 2);
        }
        finish(&club).ok();
        standings(&club)
    });
    assert_eq!((&unplayed, column(&unplayed, "sos")), (&cancelled, json!([0, 0, 0, 1, 1, 1])));
}

#[test]
fn a_swiss_asks_before_anyone_meets_again_and_marks_it() {
    let club = club_with(6, json!({"format": "swiss"}));
    withdraw(&club, 5);
    withdraw(&club, 6);
    for _ in 0..3 {
        assert_eq!(column(&play_a_round(&club)["pairings"], "repeat"), json!([false, false]));
    }
    pair(&club).refused(409, "no_more_rounds");
    let desk = club.device("desk");
    let question = desk.form("/tournaments/1", "/tournaments/1/rounds").send(&desk, &[]);
    assert_says(&question.words(), "meet a second time");
    question.form("/tournaments/1/rounds").send(&desk, &[("sure", "1")]).leads_to();
    assert_eq!(column(&club.get("/tournaments/1/rounds/4").ok()["pairings"], "repeat"), json!([true, true]));
    assert_says(&desk.words("/tournaments/1"), "Second meeting");
}

#[test]
fn three_who_play_on_share_the_byes() {
    let club = club_with(3, json!({"format": "swiss", "rounds": 9}));
    for _ in 0..9 {
        let [[one, other]] = tables(&club.post("/tournaments/1/rounds", json!({"allow_repeats": true})).ok())[..]
        else {
            panic!()
        };
        club.play(json!({"winner": one, "loser": other, "tournament": 1, "again": true}));
    }
    assert_eq!(column(&standings(&club), "byes"), json!([3, 3, 3]));
}

#[test]
fn a_swap_that_makes_two_meet_again_is_asked_about() {
    let club = club_with(4, json!({"format": "swiss"}));
    club.post("/tournaments/1/rounds", by_hand(&[[2, 1], [4, 3]])).ok();
    result(&club, 1, 2).ok();
    result(&club, 3, 4).ok();
    pair(&club).ok();
    let desk = club.device("desk");
    let question =
        desk.form("/tournaments/1?swap=1&first=2", "/tournaments/1/rounds/2/swap").send(&desk, &[("second", "3")]);
    assert_says(&question.words(), "have met already");
    question.form("/tournaments/1/rounds/2/swap").send(&desk, &[("confirmed", "1")]).leads_to();
    assert_eq!(column(&club.get("/tournaments/1/rounds/2").ok()["pairings"], "repeat"), json!([true, true]));
}

#[test]
fn rounds_that_some_sat_out_use_up_no_opponents() {
    let club = club_with(4, json!({"format": "swiss"}));
    for member in 1..=4 {
        enter(&club, member, json!({"absent": [(member + 1) / 2]}));
    }
    let mut met: Vec<_> = (0..4).flat_map(|_| tables(&play_a_round(&club))).collect();
    met.sort_unstable();
    assert_eq!(met, [[1, 2], [1, 3], [1, 4], [2, 3], [2, 4], [3, 4]]);
}

#[test]
fn a_leaver_who_is_swapped_with_the_bye_gets_nothing() {
    let club = club_with(3, json!({"format": "swiss"}));
    club.post("/tournaments/1/rounds", json!({"pairings": [{"black": 2, "white": 1}], "byes": [3]})).ok();
    withdraw(&club, 2);
    let desk = club.device("desk");
    desk.form("/tournaments/1?swap=1&first=2", "/tournaments/1/rounds/1/swap")
        .send(&desk, &[("second", "3")])
        .leads_to();
    assert_eq!(column(&standings(&club), "score"), json!([0, 0, 0]));
}

#[test]
fn the_boards_of_a_match_alternate_in_colour() {
    let club = club_of_teams(2, 5, json!({"format": "match", "system": "even"}));
    let mut blacks = Vec::new();
    for _ in 0..2 {
        let round = play_a_round(&club);
        blacks.push(
            round["pairings"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|table| table["black"]["id"].as_i64() <= Some(5))
                .count(),
        );
    }
    assert_eq!(blacks, [3, 2]);
}

#[test]
fn finishing_names_a_leader_who_left_and_can_leave_them_unplaced() {
    let club = club_with(4, json!({"format": "league", "prizes": [5], "rated": false}));
    for [winner, loser] in [[1, 2], [1, 3], [2, 3], [2, 4], [3, 4]] {
        result(&club, winner, loser).ok();
    }
    withdraw(&club, 1);
    let admin = club.device("admin");
    let question = admin.form("/tournaments/1", "/tournaments/1/finish").send(&admin, &[]);
    assert_says(&question.words(), "Player 1 withdrew, and would have place 1");
    question.form("/tournaments/1/finish").send(&admin, &[("unplace_leavers", "1")]).leads_to();
    assert_eq!((places(&club).as_str(), &club.points()[..2]), ("1:2 2:3 3:4 null:1", &[200, 195][..]));
}

fn final_paired() -> TestClub {
    let club = semifinals();
    result(&club, 1, 4).ok();
    result(&club, 2, 3).ok();
    pair(&club).ok();
    club
}

#[test]
fn a_cancelled_final_has_no_winner() {
    let club = final_paired();
    cancel_all(&club, 2);
    assert_eq!(doubts(&club), json!(["no_winner", "shared_place"]));
    finish(&club).ok();
    assert_eq!(places(&club), "2:1 2:2 3:3 3:4");
}

#[test]
fn a_semifinal_that_is_corrected_after_the_final_is_named() {
    let club = final_paired();
    result(&club, 1, 2).ok();
    result(&club, 3, 4).ok();
    assert_eq!(doubts(&club), json!([]));
    club.patch("/games/1", json!({"winner": 4})).ok();
    assert_eq!(doubts(&club), json!(["conflict", "conflict"]));
}

#[test]
fn a_played_game_for_third_place_does_not_keep_the_wrong_finalist() {
    let club = final_paired();
    result(&club, 3, 4).ok();
    club.patch("/games/1", json!({"winner": 4})).ok();
    assert_eq!(tables(&club.get("/tournaments/1/rounds/2").ok()), [[2, 4], [3, 4]]);
    result(&club, 4, 2).ok();
    assert_eq!(places(&club), "1:4 2:2 3:3 4:1");
}

#[test]
fn the_game_for_third_place_follows_its_setting_and_a_leaver_does_not_share_that_place() {
    let club = final_paired();
    for (third_place, expected) in [(false, vec![[1, 2]]), (true, vec![[1, 2], [3, 4]])] {
        club.patch("/tournaments/1", json!({"third_place": third_place})).ok();
        assert_eq!(tables(&club.get("/tournaments/1/rounds/2").ok()), expected);
    }
    assert_says(&club.device("desk").words("/tournaments/1?lang=ja"), "準決勝 決勝");
    withdraw(&club, 3);
    result(&club, 1, 2).ok();
    finish(&club).ok();
    assert_eq!(places(&club), "1:1 2:2 3:4 4:3");
}

#[test]
fn a_class_is_one_however_it_is_typed_and_a_game_across_classes_is_marked() {
    let club = club_with(5, json!({"format": "swiss"}));
    for (member, class) in (1..).zip(["A", "Aクラス", "Ａ", "B", "b"]) {
        enter(&club, member, json!({"class": class}));
    }
    assert_eq!(column(&standings(&club), "class"), json!(["A", "A", "A", "B", "B"]));
    let round = json!({"pairings": [{"black": 2, "white": 4}], "byes": [1, 5]});
    assert_eq!(club.post("/tournaments/1/rounds", round).ok()["pairings"][0]["across_classes"], true);
    let print = club.device("desk").words("/tournaments/1/print?sheet=tables");
    assert_says(&print, "Across classes");
    assert_says(&print, "Player 1 Bye Class B Player 5 Bye");
}

#[test]
fn a_game_that_is_made_a_leagues_first_freezes_the_points_before_it() {
    let club = club_with(2, json!({"format": "league"}));
    club.win(1, 2);
    club.patch("/games/1", json!({"tournament": 1})).ok();
    assert_eq!(column(&club.list("/tournaments/1/entrants"), "points"), json!([200, 190]));
}

#[test]
fn an_order_begins_with_wins_and_a_bye_is_one() {
    let club = club_with(3, json!({"format": "swiss", "tiebreaks": ["wins", "sos"]}));
    club.patch("/tournaments/1", json!({"tiebreaks": ["sos", "score"]})).invalid(&["tiebreaks"]);
    club.post("/tournaments/1/rounds", json!({"pairings": [{"black": 2, "white": 1}], "byes": [3]})).ok();
    result(&club, 1, 2).ok();
    assert_eq!(places(&club), "1:1 1:3 3:2");
}

#[test]
fn a_federations_file_has_the_events_class_and_nothing_that_it_cannot_hold() {
    let club = club_with(2, json!({"format": "swiss"}));
    club.post("/tournaments/1/rounds", json!({"pairings": [{"black": 2, "white": 1, "stones": 18}]})).ok();
    result(&club, 1, 2).ok();
    let file = |kind: &str| club.get(&format!("/tournaments/1/export.{kind}"));
    for (minutes, seconds, class) in
        [(60, Some(20), "CL[A]"), (60, None, "CL[B]"), (45, Some(60), "CL[B]"), (30, None, "CL[C]")]
    {
        club.patch("/tournaments/1", json!({"thinking_minutes": minutes, "byoyomi_seconds": seconds})).ok();
        assert_says(&file("h9").text(), class);
    }
    assert_says(&file("h9").text(), "more than 9 stones");
    assert_says(&file("aga").text(), "rules=Japanese");
    assert!(!file("h9").text().contains("18") && file("aga").text().ends_with("GAMES\nEND\n"));
    club.patch("/tournaments/1", json!({"thinking_minutes": 10})).ok();
    file("h9").refused(422, "not_reportable");
    club.patch("/tournaments/1", json!({"board": 9})).ok();
    file("aga").refused(422, "not_reportable");
}

#[test]
fn a_league_is_divided_evenly_and_nobody_is_alone_in_a_class() {
    for (format, expected) in [("league", [4, 3, 3, 3]), ("swiss", [4, 2, 4, 3])] {
        let club = club_with(13, json!({"format": format}));
        let desk = club.device("desk");
        desk.form("/tournaments/1/entrants", "/tournaments/1/classes").send(&desk, &[("count", "4")]).leads_to();
        let classes = column(&club.list("/tournaments/1/entrants"), "class");
        assert_eq!(
            ["A", "B", "C", "D"].map(|class| classes.as_array().unwrap().iter().filter(|own| *own == class).count()),
            expected
        );
    }
}

#[test]
fn a_finalist_who_went_home_and_a_final_that_was_cancelled_are_pointed_out() {
    let club = club_with(4, json!({"format": "knockout", "prizes": [5, 3]}));
    let finalist = tables(&play_a_round(&club))[0][0];
    withdraw(&club, finalist);
    pair(&club).ok();
    assert_eq!(doubts(&club), json!(["placed_leaver"]));

    let club = club_with(2, json!({"format": "knockout"}));
    pair(&club).ok();
    assert!(doubts(&club).as_array().unwrap().contains(&json!("no_winner")));
}

#[test]
fn a_rank_stays_while_any_finished_event_earns_it_and_follows_its_entry_out_of_a_merge() {
    let settings = json!({"name": "Again", "format": "league", "promotions": [{"wins": 1, "up": 2}]});
    let club = club_with(2, settings.clone());
    let rank = |member: i64| club.get(&format!("/members/{member}")).ok()["rank"].clone();
    let (before, of_the_third) = (rank(1), rank(3));
    club.post("/tournaments", settings).ok();
    for member in [1, 2] {
        club.put(&format!("/tournaments/2/entrants/{member}"), json!({})).ok();
    }
    for tournament in [1, 2] {
        club.post("/games", json!({"winner": 1, "loser": 2, "tournament": tournament})).ok();
    }
    let act = |path: &str| club.post(&format!("/tournaments/{path}"), json!({})).ok();
    act("1/finish");
    act("2/finish");
    let earned = rank(1);
    act("1/reopen");
    assert_eq!(rank(1), earned);
    assert_ne!(before, earned);

    act("2/reopen");
    club.post("/members/1/merge", json!({"into": 3})).ok();
    act("2/finish");
    club.post("/members/1/unmerge", json!({})).ok();
    assert_eq!((rank(1), rank(3)), (earned, of_the_third));
}

#[test]
fn those_whom_a_leaver_never_met_are_pointed_out() {
    let club = club_of_teams(4, 2, json!({"format": "league", "team_size": 2}));
    let leaver = tables(&play_a_round(&club))[0][1];
    assert!(!doubts(&club).as_array().unwrap().contains(&json!("left_unmet")));
    withdraw(&club, leaver);
    withdraw(&club, leaver + 1);
    assert!(doubts(&club).as_array().unwrap().contains(&json!("left_unmet")));
}
