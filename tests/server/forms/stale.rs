//! Each form, sent from a page that was left open while its subject was changed, merged or removed elsewhere.

use super::*;

/// These show nothing that could go out of date: they act on what is typed into them.
const OF_WHAT_IS_TYPED: &str = "/desk/check-in /desk/newcomer /welcome/roster /members /games /games/day /series \
    /imports /imports/run /settings/devices /settings/devices/tokens /settings/backup/restore /join /sign-out \
    /tournaments /tournaments/{id}/entrants /settings/groups /members/day /members/phones /me/presence \
    /members/takings /members/takings/{id}/delete /settings/features/on /me/opponents/{id} /tournaments/{id}/teams /tournaments/{id}/next";

/// A method, a path of the API and a body.
type Elsewhere = (&'static str, String, Value);

fn to_member(id: &str) -> Vec<Elsewhere> {
    vec![
        ("PATCH", format!("/members/{id}"), json!({"name": "Renamed"})),
        ("POST", format!("/members/{id}/merge"), json!({"into": "Bystander"})),
        ("POST", format!("/members/{id}/erase"), json!({})),
    ]
}

fn to_card(id: &str) -> Vec<Elsewhere> {
    let game = json!({"winner": id.parse::<i64>().unwrap(), "loser": "Bystander"});
    [to_member(id), vec![("POST", "/games".into(), game)]].concat()
}

fn to_tournament(route: &str, ids: &[&str]) -> Vec<Elsewhere> {
    let tournament = format!("/tournaments/{}", ids[0]);
    let change = match route.split('/').nth(3).unwrap() {
        "settings" | "delete" | "reopen" => {
            ("POST", format!("{tournament}/{}", if ids[0] == "4" { "reopen" } else { "finish" }), json!({}))
        }
        "classes" | "entrants" | "teams" => ("PUT", format!("{tournament}/entrants/Entrant W"), json!({"class": "A"})),
        "games" | "margins" if route.contains("{game}") => {
            ("PATCH", format!("/games/{}", ids[1]), json!({"outcome": "jigo"}))
        }
        _ if ids[0] == "3" => ("DELETE", format!("{tournament}/rounds/1"), Value::Null),
        _ => ("POST", "/games".to_owned(), json!({"winner": "Entrant Y", "loser": "Entrant Z", "tournament": 1})),
    };
    vec![change]
}

/// Told from the route alone, and not from what the form says that it is about.
fn what_may_happen_to(route: &str, action: &str) -> Vec<Elsewhere> {
    let ids: Vec<&str> = action.split('/').filter(|part| part.parse::<i64>().is_ok()).collect();
    let id = ids.first().copied().unwrap_or_default();
    let removal = |path: String| ("DELETE", path, Value::Null);
    let new_rules = ("PUT", "/rules".to_owned(), json!({"system": "points-13"}));
    let merge_of_player = to_member(if id == TOURNAMENT_GAME { "Entrant W" } else { "1" }).remove(1);
    match route {
        "/desk/boards" | "/desk/games" => [to_card("3"), vec![new_rules, removal("/members/4".into())]].concat(),
        "/members/{id}/promotion" | "/standings/advice/{id}" => to_card(id),
        "/members/{id}/shifts/{shift}/void" => vec![removal(format!("/shifts/{}", ids[1]))],
        "/members/{id}/unmerge" => to_member("1"),
        "/games/{id}/restore" => vec![("POST", format!("/games/{id}/restore"), json!({}))],
        "/series/{id}/games" => [to_card("1"), vec![removal(format!("/series/{id}"))]].concat(),
        "/series/{id}/delete" => vec![merge_of_player, removal(format!("/series/{id}"))],
        "/settings" | "/settings/features" | "/settings/prices" | "/welcome" => {
            vec![("PATCH", "/club".into(), json!({"name": "Renamed"}))]
        }
        "/settings/shift" => vec![("POST", "/shifts".into(), json!({"delta": 2, "reason": "done already"}))],
        "/settings/devices/{id}/revoke" => vec![removal(format!("/tokens/{id}"))],
        "/settings/links/{id}/withdraw" => vec![removal(format!("/sign-in-links/{id}"))],
        "/settings/promotion" => vec![new_rules],
        "/games/clock" | "/games/clock/accept" => vec![("POST", "/games".into(), json!({"winner": 1, "loser": 3}))],
        _ if route.contains("/slips/") => vec![
            ("POST", format!("/slips/{id}/reject"), json!({})),
            ("POST", "/games".into(), json!({"winner": 6, "loser": 2})),
            to_member("2").remove(1),
        ],
        _ if route.starts_with("/settings/groups/") => vec![("PUT", "/groups/Children".into(), json!({"board": 9}))],
        _ if route.starts_with("/tournaments/") => to_tournament(route, &ids),
        _ if route.contains("/rules") => vec![new_rules],
        _ if route.starts_with("/members/{id}") || route == "/desk/present/{id}" => to_member(id),
        _ if route.starts_with("/desk/boards/{id}") => vec![
            ("POST", format!("/room/boards/{id}/finish"), json!({"winner": 2})),
            merge_of_player,
            removal(format!("/room/boards/{id}")),
        ],
        "/imports/{id}/games/{game}/void" => vec![("PATCH", format!("/games/{}", ids[1]), json!({"outcome": "jigo"}))],
        _ if route.contains("/games/") => vec![
            ("PATCH", format!("/games/{id}"), json!({"outcome": "jigo"})),
            merge_of_player,
            removal(format!("/games/{id}")),
        ],
        _ if route.starts_with("/imports/{id}") => vec![("POST", format!("/imports/{id}/undo"), json!({}))],
        _ => panic!("say what may happen to the subject of {route}"),
    }
}

/// The status of the answer, and whether anything changed.
fn send_after(page: &str, action: &str, elsewhere: Option<&Elsewhere>) -> (u16, bool) {
    let (club, devices) = eventful_club();
    club.add(json!({"name": "Bystander", "points": 150}));
    let form = forms_on(&devices, page).into_iter().rfind(|form| form.action == action).unwrap();
    // Other members' business is no reason to refuse.
    club.post("/members/Bystander/adjustments", json!({"delta": 1, "reason": "review"})).ok();
    if let Some((method, path, body)) = elsewhere {
        club.send(method, path, if body.is_null() { String::new() } else { body.to_string() }).ok();
    }
    let state = || (club.get("/audit?limit=1").ok(), club.get("/room").ok());
    let before = state();
    (devices.at(action).submit(action, &filled_in(&form)).status, state() != before)
}

#[test]
fn a_form_whose_subject_has_changed_is_refused_and_changes_nothing() {
    let mut faults = Vec::new();
    for (route, forms) in every_form() {
        if OF_WHAT_IS_TYPED.split_whitespace().any(|known| known == route) {
            continue;
        }
        let action = &forms[0].form.action;
        let page = forms.iter().rfind(|shown| shown.form.action == *action).unwrap().page;
        if send_after(page, action, None).0 == 412 {
            faults.push(format!("{action} is refused for nothing"));
        }
        for elsewhere in what_may_happen_to(&route, action) {
            // One whose member is gone is refused for that.
            let answer = send_after(page, action, Some(&elsewhere));
            if !matches!(answer, (404 | 412, false)) {
                faults.push(format!("{action} after {elsewhere:?}: {answer:?}"));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}
