use std::collections::BTreeSet;

use teai::internal::{Options, Route};

use crate::support::*;

fn open_to_the_public() -> TestClub {
    TestClub::with(Options { public_read: true, ..Options::default() }, |_| Vec::new())
}

fn is_of_the_api(route: &Route) -> bool {
    route.path.starts_with("/api/") || route.path == "/metrics"
}

/// Shows the secret as the API or a page takes it, and names things that do not exist.
fn is_let_in(club: &TestClub, route: &Route, secret: Option<&str>) -> bool {
    let client = match secret {
        Some(secret) if is_of_the_api(route) => Client::new(&club.address, Some(secret)),
        Some(secret) => club.anonymous().with_header("cookie", &format!("teai_token_1={secret}")),
        None => club.anonymous(),
    };
    // An unknown parameter stops a request to the API just after its guard has let it in.
    let status = client.status(route.method.as_str(), &format!("~{}?stop=1", with_ids(&route.path, "9999")));
    assert!(status < 500 && status != 405, "{} {}: {status}", route.method, route.path);
    assert_ne!(status, if secret.is_some() { 401 } else { 403 }, "{} {}", route.method, route.path);
    ![401, 403].contains(&status)
}

/// A new route or form fails this until its line in the snapshot has been read and accepted.
#[test]
fn every_route_and_form_takes_just_its_roles() {
    let (club, open_club) = (TestClub::new(), open_to_the_public());
    club.add_four_members();
    club.patch("/club", json!({"member_results": "confirmed"})).ok();
    let roles = ["admin", "desk", "read", "import", "wall", "member"].map(|role| (role, club.token(role)));
    let (mut lines, mut routes) = (BTreeSet::new(), club.routes());
    // It spends the tokens.
    routes.sort_by_key(|route| route.path == "/sign-out");
    for route in routes {
        let let_in = roles.iter().filter(|(_, secret)| is_let_in(&club, &route, Some(secret)));
        let mut admitted: Vec<&str> = let_in.map(|(role, _)| *role).collect();
        admitted.extend(is_let_in(&open_club, &route, None).then_some("public"));
        admitted.extend(is_let_in(&club, &route, None).then_some("anyone"));
        lines.insert(format!("{:<52} {:<6} {}", route.path, route.method.as_str(), admitted.join(" ")));
    }
    insta::assert_snapshot!("roles", Vec::from_iter(lines).join("\n"));
}

#[test]
fn every_described_route_is_guarded_but_the_health_checks() {
    let club = TestClub::new();
    let guarded: BTreeSet<_> = club.routes().into_iter().map(|route| (route.path, route.method.to_string())).collect();
    let mut unguarded = Vec::new();
    for (path, methods) in club.get("~/api/openapi.json").ok()["paths"].as_object().unwrap() {
        let methods = methods.as_object().unwrap().keys().map(|method| (path.clone(), method.to_uppercase()));
        unguarded.extend(methods.filter(|route| !guarded.contains(route)).map(|(path, _)| path));
    }
    assert_eq!(unguarded, ["/healthz", "/readyz"]);
    club.device("admin").get("/members").refused(401, "unauthorized");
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
    let club = open_to_the_public();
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
fn the_public_cannot_confirm_an_alias_by_naming_it() {
    let club = open_to_the_public();
    club.add_four_members();
    club.patch("/members/1", json!({"aliases": ["Nightjar"]})).ok();
    for path in ["/members/{}", "/members/{}/history", "/handicap?a={}&b=2", "/games?member={}", "/series?member={}"] {
        club.get(&path.replace("{}", "Nightjar")).ok();
        let answer =
            |name| club.anonymous().get(&path.replace("{}", name)).refused(404, "member_not_found").to_string();
        assert_eq!(answer("Nightjar"), answer("Sparrows").replace("Sparrows", "Nightjar"));
    }
    assert!(!club.anonymous().get("~/games?member=Nightjar").text().contains("青木"));
}

fn add_field_names(value: &Value, within: &str, names: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => {
            for item in items {
                add_field_names(item, within, names);
            }
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                add_field_names(field, &format!("{within}{name}."), names);
            }
        }
        _ => _ = names.insert(within.trim_end_matches('.').to_owned()),
    }
}

/// A field becomes public only by a change to this snapshot.
#[test]
fn the_public_gets_just_these_fields() {
    let club = open_to_the_public();
    club.add_four_members();
    club.patch("/members/1", json!({"rank": "2k", "note": "n", "aliases": ["a"]})).ok();
    club.post("/series", json!({"a": 1, "b": 2})).ok();
    club.play(json!({"winner": 1, "loser": 2, "note": "n", "series": 1}));
    club.post("/members/1/adjustments", json!({"delta": 1, "reason": "r"})).ok();
    club.patch("/members/1", json!({"latin_name": "Aoki, Ichiro", "country": "JP", "egd_pin": "12345678"})).ok();
    club.patch("/members/1", json!({"groups": ["A"], "details": {"Phone": "1"}})).ok();
    club.post("/tournaments", json!({"name": "Cup", "format": "swiss"})).ok();
    for member in 1..=3 {
        club.put(&format!("/tournaments/1/entrants/{member}"), json!({})).ok();
    }
    club.post("/tournaments/1/rounds", json!({})).ok();
    let mut lines = BTreeSet::new();
    for route in club.routes().iter().filter(|route| is_of_the_api(route) && route.method == "GET") {
        let query = if route.path == "/api/v1/handicap" { "?a=1&b=2&system=egf" } else { "" };
        let path = format!("~{}{query}", with_ids(&route.path, "1"));
        let is_json = route.path != "/api/v1/events" && !route.path.contains('.');
        if is_json && club.anonymous().status("GET", &path) == 200 {
            let mut names = BTreeSet::new();
            add_field_names(&club.anonymous().get(&path).ok(), "", &mut names);
            lines.insert(format!("{}: {}", route.path, Vec::from_iter(names).join(" ")));
        }
    }
    insta::assert_snapshot!("public", Vec::from_iter(lines).join("\n"));
}

#[test]
fn an_import_token_replaces_only_what_its_own_sources_brought_in() {
    let club = TestClub::with_members();
    let league = club.as_role("import");
    let desks_game = club.win(1, 2);
    let report = league.import("source=league", "date,winner,loser\n,104,103\n2026-06-01,103,104\n");
    let replace =
        |game: i64| league.settle(&report, 2, json!({"action": "replace", "game": game, "date": "2026-06-02"}));
    replace(1).refused(403, "forbidden");
    assert_eq!(club.get("/games/1").ok(), desks_game);
    replace(2).ok();
    assert_eq!(club.get("/games/2").ok()["winner"], 4);

    let roster = league.import("source=league", "number,name,points\n999,青木 一郎,1\n");
    league.settle(&roster, 2, json!({"action": "replace", "member": 2})).refused(403, "forbidden");
    assert_has(&club.get("/members/2").ok(), json!({"name": "井上 花", "number": "102"}));
}

#[test]
fn a_revoked_token_loses_its_event_stream() {
    let club = TestClub::new();
    let (status, stream) = club.as_role("read").follow_events();
    assert_eq!(status, 200);
    club.delete("/tokens/1").ok();
    // The bound is for a stream that goes on, which sends a comment now and then.
    let rest = std::io::read_to_string(std::io::Read::take(stream, 2000)).unwrap();
    assert!(rest.ends_with("0\r\n\r\n"), "{rest}");
}

#[test]
fn a_link_can_be_listed_and_withdrawn_and_ends_with_the_token_that_made_it() {
    let club = TestClub::new();
    let maker = club.as_role("admin");
    let link = |client: &Client, name: &str| {
        let link = client.post("/sign-in-links", json!({"role": "desk", "name": name})).ok();
        format!("~{}", link["path"].as_str().unwrap())
    };
    let links = [link(&maker, "of the maker"), link(&club, "withdrawn"), link(&club, "kept")];
    club.delete("/tokens/1").ok();
    assert_eq!(club.anonymous().status("POST", &links[0]), 404);

    assert_has(&club.get("/sign-in-links").ok()["items"], json!([{"id": 2, "path": null}, {"name": "kept"}]));
    club.delete("/sign-in-links/2").ok();
    club.delete("/sign-in-links/2").refused(404, "link_not_found");
    assert_eq!(links.map(|link| club.anonymous().status("POST", &link)), [404, 404, 303]);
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
