use crate::support::*;

#[test]
fn a_bad_game_names_its_field_and_changes_nothing() {
    let club = TestClub::with_members();
    let log = club.list("/audit");
    let cases = [
        (json!({"loser": "青木 一郎"}), &["loser"][..]),
        (json!({"komi": 0.3}), &["komi"]),
        (json!({"komi": 1e300, "stones": 361, "board": 0}), &["stones", "komi", "board"]),
        (json!({"stones": -2}), &["stones"]),
        (json!({"stones": 2.5}), &["stones"]),
        (json!({"komi": "6.5"}), &["komi"]),
        (json!({"kommi": 1}), &["kommi"]),
        (json!({"played_at": "2026-06-12"}), &["played_at"]),
        (json!({"played_at": "2026-06-11T12:01"}), &["played_at"]),
        (json!({"played_at": "2026-02-30"}), &["played_at"]),
        (json!({"note": "a\0b", "event": "two\nlines"}), &["event", "note"]),
        (json!({"loser": "井上\0花"}), &["loser"]),
        (json!({"loser": null}), &["loser"]),
        (json!({"black": 3}), &["loser"]),
        (json!({"black": 1, "result": "W+R"}), &["result"]),
        (json!({"result": "B+0.3"}), &["result"]),
        (json!({"outcome": "jigo"}), &["winner"]),
        (json!({"players": [1]}), &["players"]),
        (json!({"series": 9}), &["series"]),
    ];
    for (change, fields) in cases {
        let mut game = json!({"winner": 1, "loser": 2});
        game.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        club.post("/games", game).invalid(fields);
    }
    assert_has(
        &club.post("/games", json!({"winner": 1, "loser": 99})).refused(404, "member_not_found"),
        json!({"errors": [{"field": "loser"}]}),
    );
    assert_eq!(club.list("/audit"), log);
    assert_eq!(club.win(1, 2)["id"], 1);
}

#[test]
fn a_bad_member_names_its_field_and_changes_nothing() {
    let club = TestClub::new();
    let cases = [
        (json!({"points": 1}), &["name"][..]),
        (json!({"name": "　\u{200b}", "points": 1}), &["name"]),
        (json!({"name": "a\0b", "points": 1}), &["name"]),
        (json!({"name": "x".repeat(101), "points": 1}), &["name"]),
        (json!({"name": "Ann"}), &["points"]),
        (json!({"name": "Ann", "points": 10_000, "rank": "10d"}), &["rank", "points"]),
        (json!({"name": "Ann", "points": u64::MAX}), &["points"]),
        (json!({"name": "Ann", "points": 1, "aliases": [" "]}), &["aliases"]),
        (json!({"name": "Ann", "points": 1, "points_as_of": "2062-01-01"}), &["points_as_of"]),
    ];
    for (member, fields) in cases {
        club.post("/members", member).invalid(fields);
    }
    assert_eq!(club.list("/members"), json!([]));
}

#[test]
fn unreadable_requests_are_problems_too() {
    let club = TestClub::with_members();
    for body in [&b""[..], b"{", b"name=Ann", b"{\"name\": \"\x8e\x52\"}", &[b'['; 100_000]] {
        club.send("POST", "/members", body).refused(400, "malformed");
    }
    club.send("POST", "/games", "[1, 2]").invalid(&["body"]);
    club.send("POST", "/games", r#"{"winner": 1, "winner": 2, "loser": 3}"#).invalid(&["winner"]);
    club.send("POST", "/members", vec![b' '; 2 << 20]).refused(413, "too_large");
    club.post("/members/1/erase", json!({"dry_run": true})).invalid(&["dry_run"]);
    club.get("/nothing").refused(404, "not_found");
    club.get("/games/one").refused(404, "not_found");
    club.put("/games", json!({})).refused(405, "method_not_allowed");
    club.get("/handicap?a=%8E%52&b=1").refused(400, "malformed");
    club.get("/members/a%00b").refused(404, "member_not_found");
}

#[test]
fn a_bad_parameter_is_named() {
    let club = TestClub::with_members();
    let cases = [
        ("/members?actve=true", "actve"),
        ("/members?active=maybe", "active"),
        ("/members?limit=1001", "limit"),
        ("/members?limit=1&limit=2", "limit"),
        ("/members?q=%00", "q"),
        ("/games?cursor=7", "cursor"),
        ("/games?from=2026-02-01&to=2026-01-01", "to"),
        ("/club?lang=fr", "lang"),
        ("/handicap?a=1", "b"),
        ("/handicap?a=1&b=青木一郎", "b"),
        ("/handicap?a=1&b=2&system=elo", "system"),
        ("/handicap?a=1&b=2&game=0", "game"),
    ];
    for (path, field) in cases {
        club.get(path).invalid(&[field]);
    }
    club.patch("/club", json!({"time_zone": "Tokyo", "day_starts_at": "25:00"}))
        .invalid(&["time_zone", "day_starts_at"]);
}

/// A club in which 1 names a thing of every kind, and row 1 of import 1 is held.
fn club_with_one_of_each() -> TestClub {
    let club = TestClub::with_members();
    club.post("/series", json!({"a": 1, "b": 2})).ok();
    club.win(1, 2);
    club.post("/room/boards", json!({"a": 1, "b": 4})).ok();
    club.patch(
        "/club",
        json!({"member_results": "confirmed", "prices": [{"name": "Tea", "amount": 1, "per": "month"}]}),
    )
    .ok();
    club.phone(3).report(4, "won").ok();
    club.import("", "date,winner,loser\n,Quillon,101\n");
    club.post("/tournaments", json!({"name": "Cup", "format": "mcmahon"})).ok();
    for member in [1, 2] {
        club.put(&format!("/tournaments/1/entrants/{member}"), json!({})).ok();
    }
    club
}

/// The least that an operation needs in order to do its work, as a query and a body.
fn sound_request(operation: &str) -> (Vec<(&'static str, &'static str)>, Value) {
    let query = match operation {
        "get_handicap" => vec![("a", "1"), ("b", "2")],
        "get_system_handicap" => vec![("difference", "1")],
        _ => Vec::new(),
    };
    let body = match operation {
        "record_game" => json!({"winner": 1, "loser": 2}),
        "add_member" => json!({"name": "Ann", "points": 1, "allow_same_name": true}),
        "start_board" | "start_series" | "keep_apart" => json!({"a": 2, "b": 3}),
        "create_tournament" | "create_next_tournament" => json!({"name": "Cup", "format": "swiss"}),
        "add_round" | "set_round" => json!({"pairings": [{"black": 1, "white": 2}]}),
        "send_slip" => json!({"opponent": 2, "result": "won"}),
        "add_payment" => json!({"member": 1, "price": "Tea"}),
        "finish_board" => json!({"winner": 1}),
        "merge_member" => json!({"into": 3, "dry_run": true}),
        "adjust_points" | "shift_points" => json!({"delta": 1, "reason": "r"}),
        "set_rules" | "preview_rules" => json!({"system": "points-12"}),
        "create_token" | "create_sign_in_link" => json!({"role": "read"}),
        "settle_import_row" => json!({"action": "add"}),
        "import_file" => json!([{"date": "2026-06-01", "winner": "101", "loser": "102"}]),
        _ => json!({}),
    };
    (query, body)
}

/// Puts awkward values in each parameter and top-level field that the API describes, in an otherwise sound request.
#[test]
fn no_input_gives_a_500() {
    let description = TestClub::new().get("~/api/openapi.json").ok();
    let saved = club_with_one_of_each().save();
    let values = json!([i64::MAX, i64::MIN, 0, "", "\0", "'%_\\", "9999-12-31", "1000-01-01T00:00Z", null, [[]], {"games": u64::MAX}]);
    for (pattern, methods) in description["paths"].as_object().unwrap() {
        let system = if pattern.contains("/ratings/") { "egf" } else { "edo" };
        let path = with_ids(&pattern.replace("{system}", system).replace("{file}", "games.csv"), "1");
        for (method, operation) in methods.as_object().unwrap() {
            let parameters = operation["parameters"].as_array().into_iter().flatten();
            let parameters = parameters.filter(|parameter| parameter["in"] == "query" && parameter["name"] != "lang");
            let parameters: Vec<&str> = parameters.map(|parameter| parameter["name"].as_str().unwrap()).collect();
            let schema = operation["requestBody"]["content"]["application/json"]["schema"]["$ref"].as_str();
            let fields = schema.and_then(|schema| description.pointer(&schema[1..])?["properties"].as_object());
            let fields: Vec<&String> = fields.into_iter().flat_map(|fields| fields.keys()).collect();
            if parameters.is_empty() && fields.is_empty() {
                continue;
            }

            let mut club = saved.open();
            if path.contains("/rounds/") {
                club.post("/tournaments/1/rounds", json!({})).ok();
            }
            let (query, body) = sound_request(operation["operationId"].as_str().unwrap());
            let send = |club: &TestClub, query: &[(&str, &str)], body: &Value| {
                let target = format!("~{path}?{}", serde_urlencoded::to_string(query).unwrap());
                let phone = (operation["operationId"] == "send_slip").then(|| club.phone(1));
                let reply = phone.as_ref().unwrap_or(club).send(&method.to_uppercase(), &target, body.to_string());
                assert!(reply.status < 500, "{method} {target} {body}: {}", reply.text());
                reply
            };
            for value in values.as_array().unwrap() {
                let as_text = value.as_str().map_or(value.to_string(), str::to_owned);
                for &parameter in &parameters {
                    let others = query.iter().copied().filter(|(name, _)| *name != parameter);
                    _ = send(&club, &others.chain([(parameter, as_text.as_str())]).collect::<Vec<_>>(), &body);
                }
                for &field in &fields {
                    let mut body = body.clone();
                    body[field] = value.clone();
                    // A board can be started or finished only once, and likewise a round paired or a month paid.
                    if send(&club, &query, &body).status < 300
                        && (path.contains("/boards") || path.ends_with("/rounds") || path.ends_with("/payments"))
                    {
                        club = saved.open();
                    }
                }
            }
            // Or the awkward values were all turned away for some other reason.
            let reply = send(&club, &query, &body);
            assert!(
                reply.status < 300 || ["/promotion", "/points", "/run", "/teams"].iter().any(|end| path.ends_with(end)),
                "{method} {path}: {}",
                reply.text()
            );
        }
    }
}
