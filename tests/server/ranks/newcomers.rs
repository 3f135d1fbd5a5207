//! Points that were only a guess.

use super::*;

fn advice_for(club: &Client, member: usize) -> Value {
    club.list("/advice")[member - 1].clone()
}

#[test]
fn the_desk_offers_an_administrator_to_correct_whoever_joined_there() {
    let club = club_with(json!({"system": "points-12"}), &["3k"; 7]);
    let (admin, desk) = (club.device("admin"), club.device("desk"));
    desk.form("/?newcomer=1", "/desk/newcomer").send(&desk, &[("name", "Newcomer"), ("rank", "3k")]).leads_to();
    assert_eq!(
        column(&club.list("/members"), "guessed"),
        json!([false, false, false, false, false, false, false, true])
    );
    for opponent in 2..=5 {
        club.win(1, opponent);
        club.win(8, opponent);
    }
    let change = advice_for(&club, 8)["suggested_change"].as_i64().unwrap();
    assert!(change > 12 && advice_for(&club, 1)["suggested_change"] == 0);

    let offer = format!("The games of Newcomer fit {} points", 174 + change);
    wait_until("the desk makes its offer", || admin.words("/").contains(&offer));
    assert_lacks(&desk.words("/"), "The games of");
    let taken =
        admin.form("/standings/advice?desk=1", "/standings/advice/8").send(&admin, &[("delta", &change.to_string())]);
    assert_eq!((taken.leads_to(), club.points()[7]), ("/", 174 + change));
    assert_lacks(&admin.words("/"), "The games of");
}

#[test]
fn a_guess_stops_mattering_after_thirty_rated_games() {
    let club = club_with(json!({"system": "points-12"}), &["3k"; 3]);
    let is_the_same_either_way = || {
        let [guessed, known] = [true, false].map(|guessed| {
            club.patch("/members/1", json!({"guessed": guessed})).ok();
            advice_for(&club, 1)
        });
        guessed == known
    };
    let games: String =
        (1..=29).map(|day| format!("2026-05-{day:02},Member A,Member {}\n", ["B", "C"][day % 2])).collect();
    club.import("", format!("date,winner,loser\n{games}"));
    assert!(!is_the_same_either_way());
    club.win(1, 2);
    assert!(is_the_same_either_way());
}

#[test]
fn on_a_ladder_advice_counts_ranks_and_not_rungs() {
    let [low, high] = ["22k", "2d"].map(|rank| {
        let mut rules = ladder();
        rules["unrated_from_stones"] = json!(9);
        let club = club_with(rules, &[rank; 7]);
        club.patch("/members/1", json!({"guessed": true})).ok();
        let before = club.points()[0] as f64;
        (2..=5).for_each(|opponent| {
            _ = club.play(json!({"black": 1, "white": opponent, "result": "B", "stones": 0, "komi": 6.5}))
        });
        advice_for(&club, 1)["estimate"].as_f64().unwrap() - before
    });
    assert!((1.5..4.0).contains(&low) && (15.0..40.0).contains(&high), "{low} {high}");
}
