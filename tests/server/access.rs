use teai::internal::Options;

use crate::support::*;

/// Who besides an administrator may call a route. `*` is anyone.
fn allowed(method: &str, path: &str) -> &'static str {
    let has = |words: &[&str]| words.iter().any(|word| path.contains(word));
    match method {
        "get" if has(&["/systems", "/healthz", "/readyz"]) => "*",
        "get" if has(&["/audit", "/tokens", "/backup", "/sign-in"]) => "",
        "get" if has(&["/imports", "/sources", "/metrics"]) => "desk read import",
        "get" => "desk read",
        _ if has(&["/games"]) => "desk",
        _ if has(&[
            "merge",
            "erase",
            "adjustments",
            "shifts",
            "promotion",
            "rules",
            "club",
            "tokens",
            "undo",
            "sign-in",
            "advice",
        ]) =>
        {
            ""
        }
        _ if has(&["/imports", "/sources"]) => "import",
        _ => "desk",
    }
}

#[test]
fn every_route_takes_just_its_roles() {
    let club = TestClub::new();
    let clients = ["desk", "read", "import"].map(|role| (role, club.as_role(role)));
    for (path, methods) in club.get("~/api/openapi.json").ok()["paths"].as_object().unwrap() {
        for method in methods.as_object().unwrap().keys() {
            // The unknown parameter stops each request just after the guard has let it in.
            let target = format!("~{}?stop=1", with_ids(path));
            let status = |client: &Client| client.send(&method.to_uppercase(), &target, "").status;
            let (allowed, let_in) = (allowed(method, path), status(&club));
            assert!([200, 422].contains(&let_in), "{method} {path}");
            assert_eq!(status(&club.anonymous()), if allowed == "*" { let_in } else { 401 }, "{method} {path}");
            for (role, client) in &clients {
                assert_eq!(
                    status(client),
                    if allowed == "*" || allowed.contains(role) { let_in } else { 403 },
                    "{role}: {method} {path}"
                );
            }
        }
    }
}

#[test]
fn the_desk_cannot_change_opening_points() {
    let club = TestClub::with_members();
    let desk = club.as_role("desk");
    desk.patch("/members/1", json!({"opening_points": 300})).refused(403, "forbidden");
    desk.patch("/members/1", json!({"points_as_of": "2026-01-01"})).refused(403, "forbidden");
    assert_eq!(desk.patch("/members/1", json!({"rank": "2k"})).ok()["points"], 171);
}

#[test]
fn an_import_token_keeps_to_its_sources_and_cannot_force() {
    let club = TestClub::new();
    let (league, roster) = (club.as_role("import"), "name,points\nAnn,100\n");
    for query in ["", "source=other", "source=league&force=true"] {
        league.send("POST", &format!("/imports?{query}"), roster).refused(403, "forbidden");
    }
    club.import("source=other", roster);
    league.import("source=league", roster);
    assert_eq!(column(&league.list("/imports"), "source"), json!(["league"]));
    league.get("/imports/1").refused(403, "forbidden");
}

#[test]
fn a_token_is_stored_hashed_and_stops_at_once_when_revoked() {
    let club = TestClub::new();
    let keyed = club.with_header("idempotency-key", "k");
    let secret = keyed.post("/tokens", json!({"role": "read"})).ok()["token"].as_str().unwrap().to_owned();
    assert_has(&keyed.post("/tokens", json!({"role": "read"})).ok(), json!({"id": 1, "token": null}));
    assert!(!club.database.all_text().contains(&secret[5..]));

    let reader = Client::new(&club.address, Some(&secret));
    reader.get("/members").ok();
    club.delete("/tokens/1").ok();
    let reply = reader.get("/members");
    reply.refused(401, "unauthorized");
    assert_eq!(reply.header("www-authenticate"), "Bearer");
}

#[test]
fn the_public_reads_points_and_games_but_no_notes_reasons_or_aliases() {
    let club = TestClub::with(Options { public_read: true, ..Options::default() }, |_| Vec::new());
    club.add_four_members();
    club.patch("/members/1", json!({"note": "secret", "aliases": ["secret"]})).ok();
    club.post("/series", json!({"a": 1, "b": 2})).ok();
    club.play(json!({"winner": 1, "loser": 2, "note": "secret", "series": 1}));
    club.post("/members/1/adjustments", json!({"delta": 1, "reason": "secret"})).ok();

    let anyone = club.anonymous();
    for path in [
        "/members",
        "/members/1",
        "/members/1/history",
        "/games",
        "/games/1",
        "/standings",
        "/series",
        "/handicap?a=1&b=2",
    ] {
        let shown = anyone.get(path).ok().to_string();
        assert!(shown.contains("井上 花") || shown.contains("青木 一郎"), "{path}: {shown}");
        assert!(["secret", "note", "reason", "aliases"].iter().all(|word| !shown.contains(word)), "{path}: {shown}");
    }
    for path in ["/handicap?a=1&b=2", "/series/1"] {
        assert_eq!(anyone.get(path).ok(), club.get(path).ok());
    }
    assert_eq!(anyone.list("/members?q=secret"), json!([]));
    for path in ["/audit", "/exports/members.csv", "/imports"] {
        anyone.get(path).refused(401, "unauthorized");
    }
    anyone.post("/games", json!({"winner": 1, "loser": 2})).refused(401, "unauthorized");
}

#[test]
fn only_the_named_origins_may_call_from_a_page() {
    let cors_origins = vec!["https://desk.example".parse().unwrap()];
    let club = TestClub::with(Options { cors_origins, ..Options::default() }, |_| Vec::new());
    let from = |origin| club.anonymous().with_header("origin", origin);
    let preflight =
        |origin| from(origin).with_header("access-control-request-method", "POST").send("OPTIONS", "/games", "");
    assert_eq!(preflight("https://desk.example").header("access-control-allow-origin"), "https://desk.example");
    assert!(preflight("https://desk.example").header("access-control-allow-headers").contains("idempotency-key"));
    assert_eq!(preflight("https://other.example").header("access-control-allow-origin"), "");
    assert_eq!(
        from("https://desk.example").get("/members").header("access-control-allow-origin"),
        "https://desk.example"
    );
}
