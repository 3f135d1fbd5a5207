use crate::support::*;

fn two_players(a: &str, b: &str) -> TestClub {
    let club = TestClub::new();
    for (name, rank) in [("A", a), ("B", b), ("C", "1d")] {
        club.add(json!({"name": name, "rank": rank}));
    }
    club
}

/// Plays `a`'s results: `+` a win, `-` a loss, `=` jigo. Gives `a`'s colours.
fn play(club: &TestClub, series: &Value, results: &str) -> String {
    let color = |result| {
        let mut game = match result {
            '+' => json!({"winner": 1, "loser": 2}),
            '-' => json!({"winner": 2, "loser": 1}),
            _ => json!({"players": [1, 2], "outcome": "jigo"}),
        };
        (game["series"], game["played_at"]) = (series["id"].clone(), json!("1950-05-05"));
        if club.play(game)["players"][0]["id"] == 1 { 'B' } else { 'W' }
    };
    results.chars().map(color).collect()
}

#[test]
fn the_six_recorded_matches_replay() {
    let club = two_players("9p", "8p");
    let matches = [
        ("Kitani 1939", 0, 4, "BBW", "WBWBWBWWBW", "++-+++-+--", &[6][..], Some((6, 1))),
        ("Fujisawa 1942", 2, 4, "BWB", "WWWWWWWWWW", "-+-++-+---", &[], None),
        ("Hashimoto 1946", 0, 4, "BBW", "BWBWBWBWWW", "-++++-++=-", &[6, 8], Some((8, 1))),
        ("Fujisawa 1951", 0, 4, "BWB", "WBWBWBWBWW", "+-=-++++++", &[9], Some((9, 1))),
        ("Sakata 1953", 1, 4, "BWB", "WBWWBWWB", "-++-++++", &[8], Some((8, 2))),
        ("Sanchi 1668", -2, 6, "BBW", "BBBBBBBBBBBBBBBBBBWB", "=+==+-++=+--++++++-+", &[16], Some((16, -1))),
    ];
    for (name, step, margin, order, colors, results, kadoban, change) in matches {
        let first_black = if colors.starts_with('B') { "A" } else { "B" };
        let series = club
            .post(
                "/series",
                json!({"a": 1, "b": 2, "step": step, "margin": margin, "order": order, "first_black": first_black}),
            )
            .ok();
        let (mut played, mut seen_kadoban, mut seen_changes, mut state) =
            (String::new(), Vec::new(), Vec::new(), series.clone());
        for (game, result) in (1..).zip(results.chars()) {
            seen_kadoban.extend((state["kadoban"] == true).then_some(game));
            played += &play(&club, &series, &result.to_string());
            let before = std::mem::replace(&mut state, club.get(&format!("/series/{}", series["id"])).ok());
            seen_changes.extend((state["step"] != before["step"]).then(|| (game, state["step"].as_i64().unwrap())));
        }
        assert_eq!(
            (played.as_str(), seen_kadoban.as_slice(), seen_changes),
            (colors, kadoban, Vec::from_iter(change)),
            "{name}"
        );
    }
}

#[test]
fn on_reaching_even_the_player_who_was_giving_takes_black_first() {
    let club = two_players("3d", "2d");
    let series = club.post("/series", json!({"a": 1, "b": 2, "margin": 3})).ok();
    assert_has(&series, json!({"step": 1, "next": {"black": {"id": 2}, "stones": 0, "komi": 0, "name": "先相先"}}));
    club.win(2, 3);
    assert_eq!(play(&club, &series, "---=="), "WBWBW");
    let claim = json!({"member": {"id": 2}, "to_rank": "3d", "against_others": {"wins": 1, "losses": 0}});
    assert_has(&club.get("/series/1").ok(), json!({"step": 0, "lead": 0, "games_played": 5, "promotion_claim": claim}));
}

#[test]
fn correcting_a_game_corrects_the_series() {
    let club = two_players("3d", "3d");
    let series = club.post("/series", json!({"a": 1, "b": 2, "margin": 3, "stop_on_change": true})).ok();
    play(&club, &series, "++");
    club.play(json!({"players": [1, 2], "outcome": "no_result", "series": 1}));
    club.play(json!({"players": [1, 2], "outcome": "forfeit", "winner": 1, "series": 1}));
    assert_has(
        &club.get("/series/1").ok(),
        json!({"step": 1, "finished": true, "next": null, "games_played": 3, "promotion_claim": null}),
    );
    club.post("/games", json!({"winner": 1, "loser": 2, "series": 1})).refused(422, "series_finished");

    club.patch("/games/1", json!({"winner": 2})).ok();
    assert_has(&club.get("/series/1").ok(), json!({"step": 0, "lead": 1, "finished": false}));
    club.delete("/games/1").ok();
    assert_has(&club.get("/series/1").ok(), json!({"lead": 2, "kadoban": true}));
}

#[test]
fn a_series_is_for_its_own_two_players_and_ends_at_its_length() {
    let club = two_players("3d", "1d");
    let series = club.post("/series", json!({"a": 1, "b": 2, "length": 1, "system": "amateur"})).ok();
    club.post("/games", json!({"winner": 1, "loser": 3, "series": 1})).refused(422, "series_of_others");
    play(&club, &series, "+");
    assert_has(&club.get("/games/1").ok(), json!({"stones": 2, "series": 1}));
    assert_eq!(club.get("/series/1").ok()["finished"], true);
    club.patch("/games/1", json!({"black": 3})).refused(422, "series_of_others");
    club.post("/series", json!({"a": 1, "b": 2, "system": "ryokuseikai", "margin": 0, "first_black": 3})).invalid(&[
        "first_black",
        "system",
        "margin",
    ]);
    club.delete("/series/1").ok();
    assert_has(&club.get("/games/1").ok(), json!({"series": null, "voided": false}));
}
