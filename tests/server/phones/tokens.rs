//! What a member's token may do and see, and for how long.

use super::*;

#[test]
fn only_a_member_token_has_a_member_and_they_must_be_active() {
    let club = TestClub::with_members();
    club.patch("/members/4", json!({"active": false})).ok();
    for path in ["/tokens", "/sign-in-links"] {
        for new in
            [json!({"role": "member"}), json!({"role": "desk", "member": 1}), json!({"role": "member", "member": 4})]
        {
            club.post(path, new).invalid(&["member"]);
        }
        assert_has(&club.post(path, json!({"role": "member", "member": "井上花"})).ok(), json!({"member": 2}));
    }
}

#[test]
fn the_clubs_setting_says_how_far_a_phone_goes() {
    let club = TestClub::with_members();
    let phone = club.phone(1);
    let statuses = || {
        let reads = ["/me", "/members", "/slips"].map(|path| phone.get(path).status);
        (reads, [phone.put("/room/present/1", json!({})).status, phone.report(2, "won").status])
    };
    assert_eq!(club.get("/club").ok()["member_results"], "off");
    assert_eq!(statuses(), ([403; 3], [403; 2]));
    assert_says(&phone.get("~/me").words(), "does not use members&#39; phones");
    club.patch("/club", json!({"member_results": "view_only"})).ok();
    assert_eq!(statuses(), ([200; 3], [403; 2]));
    assert!(Form::all_in(&phone.get("~/me").text()).iter().all(|form| form.names.iter().all(|name| name == "key")));
    club.patch("/club", json!({"member_results": "confirmed"})).ok();
    assert_eq!(statuses(), ([200; 3], [200, 201]));
}

/// Member 1 is the only one with nothing going on.
fn club_full_of_secrets() -> (TestClub, Client) {
    let (club, [phone, second, _]) = club_with_phones("confirmed");
    club.patch("/club", crate::year::every_part()).ok();
    club.patch("/club", json!({"uses_series": true, "uses_ratings": true, "promotion": "window"})).ok();
    for member in [1, 2] {
        let private = json!({"note": "secret", "aliases": [format!("secret {member}")], "details": {"Phone": "secret"}, "latin_name": "Secret, S"});
        club.patch(&format!("/members/{member}"), private).ok();
        club.post(&format!("/members/{member}/adjustments"), json!({"delta": 1, "reason": "secret"})).ok();
        club.post("/series", json!({"a": member, "b": 3})).ok();
        club.play(json!({"winner": member, "loser": 3, "note": "secret"}));
        club.post("/tournaments", json!({"name": "Cup", "format": "swiss"})).ok();
    }
    for member in [2, 3, 4] {
        club.put(&format!("/room/present/{member}"), json!({})).ok();
        second.post("/slips", json!({"opponent": 4, "result": "won", "again": true})).ok();
    }
    club.import("source=secret", "date,winner,loser\n,secret one,101\n");
    (club, phone)
}

#[test]
fn a_member_reads_nothing_private_by_any_route_or_page() {
    let (club, phone) = club_full_of_secrets();
    let mut answers = 0;
    for route in club.routes().iter().filter(|route| route.method == "GET" && route.path != "/api/v1/events") {
        for id in ["1", "2"] {
            let query = if route.path.ends_with("/handicap") { "?a=1&b=2" } else { "" };
            let reply = phone.get(&format!("~{}{query}", with_ids(&route.path, id)));
            let shown = reply.text().to_lowercase();
            assert!(
                !["secret", "dues_paid", "\"aliases\""].iter().any(|word| shown.contains(word)),
                "{}: {shown}",
                route.path
            );
            answers += usize::from(reply.status == 200);
        }
    }
    assert!(answers > 60, "{answers}");
    phone.get("/members/secret 2").refused(404, "member_not_found");
    phone.get("/slips/1").refused(403, "forbidden");
    assert_eq!(phone.list("/slips"), json!([]));
    assert_ne!(club.get("/room").ok()["suggestions"], json!([]));
    assert_eq!(phone.put("/room/present/1", json!({})).ok()["suggestions"], json!([]));
}

#[test]
fn a_member_changes_nothing_but_their_own_check_in_and_slips() {
    let (club, phone) = club_full_of_secrets();
    let mut changed_by = Vec::new();
    for route in club.routes().iter().filter(|route| route.method != "GET" && route.path != "/sign-out") {
        let (path, before) = (format!("~{}", with_ids(&route.path, "2")), club.database.all_text());
        let body = match route.path.as_str() {
            "/api/v1/slips" => r#"{"opponent": 4, "result": "won"}"#,
            path if path.starts_with("/api/") => "{}",
            _ => "sure=1&result=won&state=waiting&winner=2",
        };
        let status = phone.send(route.method.as_str(), &path, body).status;
        if club.database.all_text() == before {
            let only_leads_home = route.path.starts_with("/sign-in/");
            assert!(status >= 400 || only_leads_home, "{} {path}: {status}", route.method);
        } else {
            changed_by.push(route.path.clone());
        }
    }
    assert_eq!(changed_by, ["/api/v1/slips", "/me/presence", "/me/opponents/{id}"]);
    assert_eq!(column(&column(&club.get("/room").ok()["present"], "member"), "id"), json!([2, 3, 4, 1]));
    assert_eq!(column(&column(&club.list("/slips"), "member"), "id"), json!([1, 1, 2, 2, 2]));
}

#[test]
fn a_qr_code_works_once_for_thirty_days() {
    let (club, _) = club_with_phones("view_only");
    let link = || {
        club.post("/sign-in-links", json!({"role": "member", "member": 4})).ok()["path"].as_str().unwrap().to_owned()
    };
    let [first, second] = [link(), link()];
    club.set_time("2026-07-10T11:59+09:00");
    assert_says(&club.anonymous().words(&first), "江藤 望");
    let phone = club.anonymous().signed_in_by(&first);
    assert_eq!(phone.get("~/").leads_to(), "/me");
    assert_says(&phone.words("/me"), "江藤 望 120 pts");
    assert_eq!(club.anonymous().submit(&first, &[]).status, 404);
    club.set_time("2026-07-10T12:01+09:00");
    assert_eq!(club.anonymous().submit(&second, &[]).status, 404);
}

#[test]
fn a_token_follows_a_merge_and_its_undoing() {
    let (club, [phone, ..]) = club_with_phones("confirmed");
    club.post("/members/1/merge", json!({"into": 4})).ok();
    assert_eq!(phone.get("/me").ok()["id"], 4);
    phone.put("/room/present/4", json!({})).ok();
    club.post("/members/1/unmerge", json!({})).ok();
    assert_eq!(phone.get("/me").ok()["id"], 1);
    phone.put("/room/present/4", json!({})).refused(403, "forbidden");
}

#[test]
fn a_token_and_a_link_end_for_good_with_retirement_erasure_or_removal() {
    let (club, phones) = club_with_phones("confirmed");
    for member in 1..=3 {
        club.post("/sign-in-links", json!({"role": "member", "member": member})).ok();
    }
    club.post("/members/1/merge", json!({"into": 4})).ok();
    club.import("", "number,name,active\n104,江藤 望,no\n");
    club.patch("/members/4", json!({"active": true})).ok();
    club.post("/members/2/erase", json!({})).ok();
    club.delete("/members/3").ok();
    for phone in phones {
        phone.get("/me").refused(401, "unauthorized");
    }
    assert_eq!(club.list("/sign-in-links"), json!([]));
}

#[test]
fn an_erasure_leaves_no_name_in_a_slip_or_its_log() {
    let (club, [first, second, _]) = club_with_phones("confirmed");
    first.with_header("idempotency-key", "k").report(2, "won").ok();
    confirm(&second, 1).ok();
    club.post("/members/2/erase", json!({})).ok();
    assert!(!club.database.all_text().contains("井上"));
}

#[test]
fn a_restore_never_gives_a_phone_to_someone_else() {
    let (club, _) = club_with_phones("confirmed");
    let admin = club.device("admin");
    club.take_daily_backup();
    let (of_an_old_member, of_a_newcomer) = (club.phone(4), club.phone(club.add(json!({"name": "Ann", "points": 1}))));
    admin.restore("backup", "2026-06-10");
    assert_eq!(club.add(json!({"name": "Bea", "points": 1})), 5);
    assert_eq!(of_an_old_member.get("/me").ok()["id"], 4);
    of_a_newcomer.get("/me").refused(401, "unauthorized");
}
