use std::io::{Read, Write};

use crate::support::*;

#[test]
fn a_repeated_key_gives_the_first_answer_for_seven_days() {
    let club = TestClub::with_members();
    let keyed = club.with_header("idempotency-key", "k");
    keyed.post("/games", json!({"winner": 1, "loser": 1})).refused(422, "same_member");
    let first = keyed.win(1, 2);
    club.win_at(2, 1, "2026-01-01");
    assert_eq!(keyed.win(1, 2), first);
    keyed.post("/games", json!({"winner": 2, "loser": 1})).refused(422, "idempotency_key_reused");

    // The key belongs to its route and its token.
    assert_eq!(
        [keyed.add(json!({"name": "Ann", "points": 1})), keyed.add(json!({"name": "Ann", "points": 1}))],
        [5, 5]
    );
    assert_eq!(club.as_role("desk").with_header("idempotency-key", "k").win(1, 2)["id"], 3);
    club.set_time("2026-06-17T11:59+09:00");
    assert_eq!(keyed.win(1, 2), first);
    club.set_time("2026-06-17T12:01+09:00");
    assert_eq!(keyed.win(1, 2)["id"], 4);
}

#[test]
fn a_change_based_on_a_stale_read_is_refused() {
    let club = TestClub::with_members();
    club.win(1, 2);
    for (path, one, other) in [
        ("/games/1", json!({"stones": 4}), json!({"stones": 5})),
        ("/members/3", json!({"note": "a"}), json!({"note": "b"})),
        ("/club", json!({"name": "a"}), json!({"name": "b"})),
    ] {
        let careful = club.with_header("if-match", club.get(path).header("etag"));
        let changed = careful.patch(path, one);
        careful.patch(path, other.clone()).refused(412, "stale");
        club.with_header("if-match", changed.header("etag")).patch(path, other).ok();
    }
}

#[test]
fn no_route_passes_over_a_stale_tag() {
    let club = TestClub::with_members();
    club.win(1, 2);
    club.post("/series", json!({"a": 1, "b": 2})).ok();
    club.put("/rules", json!({"system": "points-12"})).ok();
    club.post("/tournaments", json!({"name": "Cup", "format": "swiss"})).ok();
    for member in [1, 2] {
        club.put(&format!("/tournaments/1/entrants/{member}"), json!({})).ok();
    }
    club.post("/tournaments/1/rounds", json!({})).ok();
    club.patch("/club", json!({"member_results": "confirmed"})).ok();
    let phone = club.phone(1).with_header("if-match", "\"old\"");
    let (stale, before) = (club.with_header("if-match", "\"old\""), club.database.all_text());
    for (path, methods) in club.get("~/api/openapi.json").ok()["paths"].as_object().unwrap() {
        for method in methods.as_object().unwrap().keys().filter(|method| *method != "get") {
            let body = match path.rsplit('/').next().unwrap() {
                "merge" => json!({"into": 3}),
                "adjustments" => json!({"delta": 1, "reason": "review"}),
                "rules" => json!({"system": "edo"}),
                _ => json!({}),
            };
            let client = if path == "/api/v1/slips" { &phone } else { &stale };
            let reply = client.send(&method.to_uppercase(), &format!("~{}", with_ids(path, "1")), body.to_string());
            assert_eq!(reply.status, 412, "{method} {path}: {}", reply.text());
        }
    }
    assert_eq!(club.database.all_text(), before);
}

#[test]
fn names_typed_raw_in_the_query_work_as_curl_sends_them() {
    let club = TestClub::with_members();
    let mut stream = std::net::TcpStream::connect(club.address.trim_start_matches("http://")).unwrap();
    let request =
        format!("GET /api/v1/handicap?a=青木一郎&b=井上花 HTTP/1.0\r\nAuthorization: Bearer {ADMIN_TOKEN}\r\n\r\n");
    stream.write_all(request.as_bytes()).unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    assert!(answer.contains(r#""difference":21"#), "{answer}");
}

#[test]
fn problems_speak_the_clubs_language() {
    let club = TestClub::with_members();
    club.patch("/club", json!({"language": "ja"})).ok();
    let detail = |path| club.get(path).refused(404, "member_not_found")["detail"].clone();
    assert_eq!(detail("/members/井上 華"), "「井上 華」という会員はいません。「井上 花」さんのことですか？");
    assert_eq!(detail("/members/井上 華?lang=en"), "No member is called 井上 華. Did you mean 井上 花?");
}

#[test]
fn metrics_count_by_route_pattern() {
    let club = TestClub::with_members();
    club.get("/members/井上花").ok();
    let metrics = club.get("~/metrics").text();
    assert!(
        metrics.contains(r#"teai_http_requests_total{method="GET",route="/api/v1/members/{member}",status="200"} 1"#),
        "{metrics}"
    );
    assert_eq!(club.with_header("x-request-id", "abc-1").get("~/readyz").header("x-request-id"), "abc-1");
}

#[test]
fn the_description_is_as_promised_and_its_page_needs_no_internet() {
    let club = TestClub::new();
    let description = club.anonymous().get("~/api/openapi.json").ok();
    for reference in regex::Regex::new(r##""#(/components/[^"]+)""##).unwrap().captures_iter(&description.to_string()) {
        assert!(description.pointer(&reference[1]).is_some(), "{}", &reference[1]);
    }
    // Client generators refuse an answer with no description, and make poor types of `allOf`.
    let operations =
        description["paths"].as_object().unwrap().values().flat_map(|path| path.as_object().unwrap().values());
    for answer in operations.flat_map(|operation| operation["responses"].as_object().unwrap().values()) {
        assert!(answer["description"].is_string(), "{answer}");
    }
    assert!(!description.to_string().contains("allOf"));
    insta::assert_snapshot!("openapi", format!("{description:#}"));
    let page = club.anonymous().get("~/api/docs/").text();
    assert!(page.contains("swagger-ui-bundle.js") && !page.contains("http"), "{page}");
}

#[test]
fn the_manual_lists_every_code_under_its_status() {
    let manual = include_str!("../../docs/api.md").split_once("| status | codes |\n|---|---|\n").unwrap().1;
    let listed: Vec<&str> = manual.lines().take_while(|line| line.starts_with('|')).collect();
    let codes = teai::internal::Code::by_status().map(|(status, codes)| format!("| {status} | {codes} |"));
    assert_eq!(listed, codes.collect::<Vec<_>>());
}

#[test]
fn a_value_of_the_wrong_kind_is_named_with_what_is_wanted_in_both_languages() {
    let club = TestClub::with_members();
    for (path, body, field, english, japanese) in [
        ("/members", r#"{"name": "a", "points": "1"}"#, "points", "expected a whole number", "整数"),
        ("/members", r#"{"name": "a", "name": "b"}"#, "name", "given twice", "2回"),
        ("/members", r#"{"points": 1}"#, "name", "required", "必須"),
        ("/members", r#"{"name": "a", "aliases": ["b", 3]}"#, "aliases[1]", "expected a string", "文字列"),
        ("/members", r#"{"nmae": "a"}"#, "nmae", "`name`", "name、"),
        ("/tokens", r#"{"role": "king"}"#, "role", "admin, desk", "admin, desk"),
        ("/rules/preview", r#"{"system": "table", "rows": [{"from": 0}]}"#, "rows[0].stones", "required", "必須"),
        ("/imports/1/rows/1/settle", r#"{"action": "add", "rank": "x"}"#, "rank", "rank", "段級"),
    ] {
        for (language, words) in [("en", english), ("ja", japanese)] {
            let problem = club.send("POST", &format!("{path}?lang={language}"), body).refused(422, "invalid");
            assert_eq!(problem["errors"][0]["field"], field, "{problem}");
            assert_says(problem["errors"][0]["message"].as_str().unwrap(), words);
        }
    }
}

/// An erasure searches only `TEXT_FIELDS`, and clears a member's own fields. A new text that people can type into must
/// join one of the two.
#[test]
fn every_text_that_an_erasure_does_not_search_is_known() {
    let description = TestClub::new().get("~/api/openapi.json").ok();
    let schemas = description["components"]["schemas"].as_object().unwrap().values();
    let answers = schemas.filter(|schema| schema["additionalProperties"] != false);
    let is_text = |schema: &Value| schema["type"].to_string().contains("string") && schema.get("format").is_none();
    let mut texts = std::collections::BTreeSet::new();
    for (name, schema) in answers.filter_map(|schema| schema["properties"].as_object()).flatten() {
        if [schema, &schema["items"], &schema["additionalProperties"]].into_iter().any(is_text) {
            texts.insert(name.as_str());
        }
    }
    texts.retain(|name| !teai::internal::TEXT_FIELDS.contains(name));
    insta::assert_snapshot!("texts_not_searched", Vec::from_iter(texts).join("\n"));
}
