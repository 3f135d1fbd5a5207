//! Events with the rules that real clubs publish. The players and their games are invented.

use super::*;

fn won(club: &Client, winner: i64, loser: i64, by: &str) {
    club.play(json!({"black": winner, "white": loser, "result": format!("B+{by}"), "tournament": 1, "again": true}));
}

fn figures(club: &Client, field: &str) -> Value {
    column(&standings(club), field)
}

fn next(club: &Client, mut draft: Value) -> Reply {
    draft["name"] = json!("The next");
    club.post("/tournaments/1/next", draft)
}

#[test]
fn ibm_goes_by_wins_and_then_margins() {
    let club = club_with(3, json!({"format": "league", "tiebreaks": ["wins", "margin"], "margins": {"forfeit": 0.5}}));
    won(&club, 1, 2, "F");
    won(&club, 2, 3, "T");
    result(&club, 3, 1).ok();
    assert_has(&club.get("/tournaments/1/finish-check").ok(), json!({"doubts": [{"kind": "no_margin", "games": [3]}]}));
    let desk = club.device("desk");
    desk.form("/tournaments/1/margins", "/tournaments/1/margins/3")
        .send(&desk, &[("how", "points"), ("points", "６目半")])
        .leads_to();
    assert_eq!((places(&club).as_str(), figures(&club, "margin")), ("1:2 2:1 3:3", json!([29.5, -6, -23.5])));
    assert_says(&desk.words("/tournaments/1/standings"), "Margins +29.5 = −0.5 + 30");
    club.patch("/tournaments/1", json!({"margins": {"most": 10}})).ok();
    assert_eq!(figures(&club, "margin"), json!([10, -3.5, -6.5]));
}

#[test]
fn shonan_goes_by_wins_less_losses_and_then_margins() {
    let club = club_with(4, json!({"format": "season", "tiebreaks": ["wins_less_losses", "margin"]}));
    for (player, margins) in [(3, &[30, 2, 2, 2, -3, -2][..]), (1, &[15, 15]), (2, &[10, 5, 5, 5, -3, -3])] {
        for &margin in margins {
            let [winner, loser] = if margin > 0 { [player, 4] } else { [4, player] };
            won(&club, winner, loser, &i64::abs(margin).to_string());
        }
    }
    assert_eq!((places(&club).as_str(), figures(&club, "margin")), ("1:3 2:1 3:2 4:4", json!([31, 30, 19, -80])));
}

#[test]
fn doyukai_counts_a_later_win_for_more() {
    let club = club_with(6, json!({"format": "swiss", "rounds": 3, "tiebreaks": ["wins", "wins_by_round"]}));
    for games in [[[1, 4], [2, 5], [6, 3]], [[1, 5], [6, 2], [3, 4]], [[4, 1], [2, 6], [3, 5]]] {
        club.post("/tournaments/1/rounds", by_hand(&games)).ok();
        games.into_iter().for_each(|[winner, loser]| drop(result(&club, winner, loser).ok()));
    }
    assert_eq!(
        (places(&club).as_str(), figures(&club, "wins_by_round")),
        ("1:3 2:2 3:1 3:6 5:4 6:5", json!([23, 22, 21, 21, 12, 0]))
    );
}

#[test]
fn nissho_iwai_multiplies_the_wins_by_their_rate() {
    let club = club_with(3, json!({"format": "season", "games_per_pair": 3, "tiebreaks": ["wins_times_rate"]}));
    for [winner, loser] in [[1, 3], [1, 3], [1, 3], [1, 3], [2, 3], [2, 3], [3, 2], [2, 1], [2, 1], [1, 2]] {
        won(&club, winner, loser, "R");
    }
    // The fourth game of the first pair does not count, so each has won four of six.
    assert_eq!(places(&club), "1:1 1:2 3:3");
    assert!((figures(&club, "wins_times_rate")[0].as_f64().unwrap() - 8.0 / 3.0).abs() < 1e-9);
}

#[test]
fn hanil_gives_a_point_for_turning_up_and_ends_with_a_play_off() {
    let settings = json!({"format": "league", "scores": {"win": 3, "loss": 1}, "tiebreaks": ["score", "wins", "direct"], "prizes": [5]});
    let club = club_with(4, settings);
    for (winner, loser, by) in [(1, 2, "R"), (2, 3, "R"), (3, 1, "R"), (1, 4, "R"), (2, 4, "F"), (3, 4, "R")] {
        won(&club, winner, loser, by);
    }
    assert_eq!((places(&club).as_str(), figures(&club, "score")), ("1:1 1:2 1:3 4:4", json!([7, 7, 7, 2])));
    let (admin, before) = (club.device("admin"), club.points());
    let question = admin.form("/tournaments/1", "/tournaments/1/finish").send(&admin, &[]);
    assert_eq!(
        question.form("/tournaments/1/finish").send(&admin, &[("draw_lots", "1")]).leads_to(),
        "/tournaments/1/ties"
    );
    enter(&club, 3, json!({"lot": 1}));
    finish(&club).ok();
    assert_eq!(
        (places(&club).as_str(), club.points()[2] - before[2], club.points()[0]),
        ("1:3 2:1 2:2 4:4", 5, before[0])
    );
}

/// Each class is a round robin, in which the lower id wins, but for `upsets`.
fn play_the_leagues(club: &Client, classes: &[&str], size: i64, upsets: &[[i64; 2]]) {
    for (index, class) in (0..).zip(classes) {
        let members = index * size + 1..=(index + 1) * size;
        members.clone().for_each(|member| enter(club, member, json!({"class": class, "seed": member})));
    }
    for one in 1..=classes.len() as i64 * size {
        for other in (one + 1..).take_while(|other| (other - 1) / size == (one - 1) / size) {
            let [winner, loser] = if upsets.contains(&[other, one]) { [other, one] } else { [one, other] };
            result(club, winner, loser).ok();
        }
    }
}

#[test]
fn yunguseng_moves_two_up_and_two_down_and_ties_go_by_the_starting_order() {
    let club = club_with(18, json!({"format": "league", "tiebreaks": ["wins"]}));
    play_the_leagues(&club, &["A", "B", "C"], 6, &[[9, 7]]);
    next(&club, json!({"up": 2})).refused(409, "place_shared");
    club.patch("/tournaments/1", json!({"tiebreaks": ["wins", "seed"]})).ok();
    finish(&club).ok();
    assert_has(
        &next(&club, json!({"up": 2})).ok(),
        json!({"id": 2, "format": "league", "tiebreaks": ["wins", "seed"]}),
    );
    let entrants = club.list("/tournaments/2/entrants");
    let ids: Vec<_> =
        entrants.as_array().unwrap().iter().map(|entrant| entrant["member"]["id"].as_i64().unwrap()).collect();
    assert_eq!(ids, [1, 2, 3, 4, 7, 8, 5, 6, 9, 10, 13, 14, 11, 12, 15, 16, 17, 18]);
    assert_has(&entrants[6], json!({"class": "B", "seed": 1}));
    next(&club, json!({"up": 4})).invalid(&["up"]);
    let winners = club.list("/tournaments/winners");
    assert_has(
        &winners[0],
        json!({"tournament": 1, "winners": [{"class": "A", "members": [{"id": 1}]}, {"class": "B"}, {"class": "C"}]}),
    );
}

#[test]
fn toshiba_tec_goes_from_four_groups_to_a_knockout_with_prizes() {
    let club = club_with(16, json!({"format": "league", "rated": false}));
    play_the_leagues(&club, &["A", "B", "C", "D"], 4, &[]);
    finish(&club).ok();
    let before = club.points();
    next(&club, json!({"format": "knockout", "top": 1, "prizes": [6, 4, 2], "third_place": true})).ok();
    for expected in [[[1, 13], [5, 9]], [[1, 5], [9, 13]]] {
        assert_eq!(tables(&club.post("/tournaments/2/rounds", json!({})).ok()), expected);
        for [winner, loser] in expected {
            club.play(json!({"winner": winner, "loser": loser, "tournament": 2}));
        }
    }
    club.post("/tournaments/2/finish", json!({})).ok();
    assert_eq!([0, 4, 8, 12].map(|index| club.points()[index] - before[index]), [6, 4, 2, 0]);

    next(&club, json!({"format": "knockout", "top": 2})).ok();
    let halves = tables(&club.post("/tournaments/3/rounds", json!({})).ok());
    for half in halves.chunks(2) {
        let groups = std::collections::BTreeSet::from_iter(half.concat().into_iter().map(|member| (member - 1) / 4));
        assert_eq!(groups.len(), 4, "{halves:?}");
    }
}

#[test]
fn a_childrens_grading_gives_ranks_and_reopening_takes_them_back() {
    let rows = [(4, 2), (3, 1), (2, 0)].map(|(wins, up)| json!({"from": "30k", "to": "10k", "wins": wins, "up": up}));
    let club = TestClub::new();
    club.post("/tournaments", json!({"name": "Cup", "format": "league", "promotions": rows, "rated": false})).ok();
    for (id, held) in (1..).zip(["15k", "5k", "20k", "15k", "15k"]) {
        club.add(json!({"name": format!("Child {id}"), "rank": held}));
        enter(&club, id, json!({"rank": "15k"}));
    }
    for winner in 1..=5 {
        (winner + 1..=5).for_each(|loser| drop(result(&club, winner, loser).ok()));
    }
    let ranks = || column(&club.list("/members"), "rank");
    assert_eq!(figures(&club, "rank_earned"), json!(["13k", "14k", "15k", null, null]));
    for _ in 0..2 {
        finish(&club).ok();
        assert_eq!(ranks(), json!(["13k", "5k", "15k", "15k", "15k"]));
        assert_says(&club.device("desk").words("/tournaments/1/print?sheet=diplomas&lang=ja"), "認定状 13級 Child 1");
        club.post("/tournaments/1/reopen", json!({})).ok();
        assert_eq!(ranks(), json!(["15k", "5k", "20k", "15k", "15k"]));
    }
    club.as_role("desk").patch("/tournaments/1", json!({"promotions": []})).refused(403, "forbidden");
}

#[test]
fn where_ranks_follow_the_points_a_promotion_moves_them_on_its_own_day() {
    let club = TestClub::new();
    club.put("/rules", json!({"system": "ryokuseikai", "rank_follows_points": true})).ok();
    club.post(
        "/tournaments",
        json!({"name": "Cup", "format": "league", "promotions": [{"place": 1, "up": 2}], "rated": false}),
    )
    .ok();
    for id in 1..=2 {
        club.add(json!({"name": format!("Player {id}"), "rank": "5k"}));
        enter(&club, id, json!({}));
    }
    let start = club.points()[0];
    result(&club, 1, 2).ok();
    finish(&club).ok();
    let promoted = club.points()[0];
    club.set_time("2026-07-01T12:00+09:00");
    club.win(1, 2);
    club.post("/tournaments/1/reopen", json!({})).ok();
    assert_eq!(club.points()[0], start + 1);
    finish(&club).ok();
    assert_eq!((club.points()[0], promoted > start), (promoted + 1, true));
}

#[test]
fn jitsugyodan_is_a_swiss_of_teams_whose_results_come_from_phones() {
    let club = club_of_teams(
        8,
        3,
        json!({"format": "swiss", "team_size": 3, "rounds": 3, "system": "amateur", "max_stones": 5}),
    );
    club.patch("/club", json!({"member_results": "trusted"})).ok();
    enter(&club, 1, json!({"rank": "7d"}));
    let mut matches = std::collections::BTreeSet::new();
    for _ in 0..3 {
        let round = pair(&club).ok();
        assert_eq!(column(&round["pairings"], "position"), json!([1, 2, 3].repeat(4)));
        assert_eq!(
            column(&round["pairings"], "stones").as_array().unwrap().iter().filter_map(Value::as_i64).max(),
            Some(5)
        );
        for [winner, loser] in tables(&round) {
            let phone = club.phone(winner);
            assert_says(&phone.words("/me"), &format!("{} v {}", team_of(winner, 3), team_of(loser, 3)));
            phone.report(loser, "won").ok();
            matches.insert([team_of(winner, 3), team_of(loser, 3)]);
        }
    }
    assert_eq!(matches.len(), 12);
    assert_has(
        &club.list("/tournaments/1/team-standings")[0],
        json!({"place": 1, "team": "A", "score": 3, "boards": 9}),
    );
}

fn team_of(member: i64, players: i64) -> char {
    char::from(b'A' + ((member - 1) / players) as u8)
}

#[test]
fn keiji_has_a_reserve_and_a_prize_for_each_unbeaten_player() {
    let club = club_of_teams(16, 4, json!({"format": "swiss", "team_size": 3}));
    enter(&club, 2, json!({"absent": [2]}));
    for round in 1..=4 {
        let mut of_the_first: Vec<i64> = tables(&play_a_round(&club)).concat();
        of_the_first.retain(|&member| member <= 4);
        assert_eq!(of_the_first, if round == 2 { [1, 3, 4] } else { [1, 2, 3] });
    }
    finish(&club).ok();
    let certificates = club.device("desk").words("/tournaments/1/print?sheet=unbeaten");
    assert_eq!(certificates.matches("Unbeaten Player").count(), 2);
    assert_says(&certificates, "Unbeaten Player 3");
    let reserve = standings(&club).as_array().unwrap().iter().find(|row| row["member"]["id"] == 8).cloned();
    assert_has(&reserve.unwrap(), json!({"place": null, "team": "B"}));
}

#[test]
fn kanto_students_published_table_gives_its_places() {
    const BOARDS: [[usize; 8]; 8] = [
        [0, 4, 4, 5, 4, 5, 4, 5],
        [1, 0, 4, 1, 5, 4, 3, 4],
        [1, 1, 0, 3, 5, 5, 4, 5],
        [0, 4, 2, 0, 5, 4, 5, 4],
        [1, 0, 0, 0, 0, 3, 4, 3],
        [0, 1, 0, 1, 2, 0, 3, 3],
        [1, 2, 1, 0, 1, 2, 0, 2],
        [0, 1, 0, 1, 2, 2, 3, 0],
    ];
    let club = club_of_teams(8, 5, json!({"format": "league", "team_size": 5, "system": "even"}));
    let mut blacks = [0; 8];
    for _ in 0..7 {
        let round = pair(&club).ok();
        for (pairing, [one, other]) in round["pairings"].as_array().unwrap().iter().zip(tables(&round)) {
            let [ours, theirs, black] =
                [one, other, pairing["black"]["id"].as_i64().unwrap()].map(|member| (member as usize - 1) / 5);
            // The earlier team's wins are on its top boards, but for B's and C's. So D has more of those than C.
            let position = pairing["position"].as_u64().unwrap() as usize;
            let wins =
                if [1, 2].contains(&ours) && theirs == 3 { 6 - position } else { position } <= BOARDS[ours][theirs];
            result(&club, if wins { one } else { other }, if wins { other } else { one }).ok();
            blacks[black] += 1;
        }
    }
    let table = club.list("/tournaments/1/team-standings");
    assert_eq!(places_of_teams(&club), "1:A 2:D 3:C 4:B 5:E 6:F 7:H 8:G");
    assert_eq!(
        (column(&table, "score"), column(&table, "boards")),
        (json!([7, 5, 5, 5, 3, 2, 1, 0]), json!([31, 24, 24, 22, 11, 10, 9, 9]))
    );
    assert!(blacks.iter().all(|blacks| (17..=18).contains(blacks)), "{blacks:?}");
}
