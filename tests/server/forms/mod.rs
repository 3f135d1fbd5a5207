//! Every form that the router has, found on its page.

mod awkward;
mod stale;

use std::path::Path;
use std::sync::LazyLock;

use teai::internal::Source;

use crate::online::stand_in::{QUICK, StandIn};
use crate::support::*;

const PAGES: &str = "/ /?a=3 /?a=3&b=4 /?q=Rising /?game=1 /?playing=1 /?newcomer=1 /members /members/1 /members/1/edit \
    /members/4/edit /members/6 /games /games/1 /games/2 /games/day /series /series/1 /imports /imports/1 /imports/2 \
    /standings /standings/advice /settings /settings/rules /settings/promotion /settings/devices /welcome /welcome/rules /welcome/roster \
    /settings/backup /join /games/clock /tournaments /tournaments/1 /tournaments/1?a=3&b=4 /tournaments/1?game=34 \
    /tournaments/1?swap=1&first=3 /tournaments/1/settings /tournaments/2 /tournaments/2/entrants?entrant=5 \
    /tournaments/1/next /tournaments/1/ties /tournaments/1/margins /tournaments/5/entrants \
    /tournaments/3 /tournaments/4/settings /settings/groups /settings/groups/1 /members/day /members/dues \
    /exports/site /members/takings /settings/features /settings/prices /members/phones /games/slips /me /me/opponents/3 /members/3/edit /standings/share?short_names=1&from=2026-06-01&to=2026-06-10";

const TOURNAMENT_GAME: &str = "34";

/// What a person would type in a box that starts out empty, or press.
const TYPED: [(&str, &str); 19] = [
    ("username", "Old Pine"),
    ("surname", "昇"),
    ("code", "123456"),
    ("played_at", "2026-06-09"),
    ("name", "Zed"),
    ("q", "103"),
    ("points", "100"),
    ("amount", "2"),
    ("delta", "2"),
    ("reason", "review"),
    ("a", "102"),
    ("b", "103"),
    ("black", "102"),
    ("white", "103"),
    ("into", "103"),
    ("member", "103"),
    ("winner", "103"),
    ("loser", "104"),
    ("state", "resting"),
];

#[derive(Clone)]
struct Shown {
    page: &'static str,
    form: Form,
}

struct Devices {
    admin: Client,
    phone: Client,
}

impl Devices {
    /// The one that has this page or form.
    fn at(&self, path: &str) -> &Client {
        if path.split('/').nth(1) == Some("me") { &self.phone } else { &self.admin }
    }
}

/// It has a cause for each form to be shown. Each call gives a fresh copy.
fn eventful_club() -> (TestClub, Devices) {
    static SAVED: LazyLock<(SavedClub, Devices)> = LazyLock::new(|| {
        let (club, devices) = set_up_the_eventful_club();
        (club.save(), devices)
    });
    let (saved, Devices { admin, phone }) = &*SAVED;
    let club = saved.open_with(Default::default(), sources);
    let devices = Devices { admin: admin.at(&club.address), phone: phone.at(&club.address) };
    (club, devices)
}

fn sources(folder: &Path) -> Vec<Source> {
    static OGS: LazyLock<StandIn> = LazyLock::new(|| StandIn::with(Vec::new()));
    let inbox = "name = 'inbox'\npath = 'inbox'\nschedule = '0 0 * * *'";
    vec![Source::from_toml(inbox.parse().unwrap(), folder).unwrap(), OGS.source("").at_the_pace(QUICK)]
}

fn set_up_the_eventful_club() -> (TestClub, Devices) {
    let club = TestClub::with(Default::default(), sources);
    club.add_four_members();
    club.patch("/club", json!({"uses_series": true, "promotion": "window"})).ok();
    club.patch("/club", crate::year::every_part()).ok();
    club.patch("/club", json!({"uses_years": false})).ok();
    club.patch("/members/3", json!({"groups": ["Children"], "details": {"Phone": "1"}})).ok();
    club.add(json!({"name": "Merged", "points": 1}));
    club.add(json!({"name": "昇竜", "aliases": ["Rising"], "rank": "20k"}));
    club.put("/rules", json!({"system": "points-12"})).ok();
    club.patch("/members/1", json!({"rank": "2k"})).ok();
    club.post("/members/5/merge", json!({"into": 1})).ok();
    club.post("/series", json!({"a": 1, "b": 2})).ok();
    club.win(1, 2);
    club.win(2, 1);
    club.delete("/games/2").ok();
    club.post("/members/1/adjustments", json!({"delta": 1, "reason": "review"})).ok();
    club.post("/shifts", json!({"delta": 1, "reason": "drift"})).ok();
    club.post("/room/apart", json!({"a": 1, "b": 3})).ok();
    club.post("/room/boards", json!({"a": 1, "b": 2})).ok();
    let winning_streak = "2026-06-01,Rising,102,0,6.5,B+R\n".repeat(30);
    club.import("", format!("date,black,white,stones,komi,result\n,Quillon,101,,,B+R\n{winning_streak}"));
    club.import("", "name,points\n上田 実,200\n");
    for member in [3, 4] {
        club.put(&format!("/room/present/{member}"), json!({})).ok();
    }
    club.set_time("2026-02-01T12:00+09:00");
    club.win(1, 2);
    club.set_time("2026-06-10T12:30+09:00");
    hold_tournaments(&club);
    club.patch("/club", json!({"member_results": "confirmed"})).ok();
    club.phone(2).report(6, "won").ok();
    club.put("/members/2/fees/2026-06-10", json!({})).ok();
    club.take_daily_backup();
    club.token("read");
    club.post("/sign-in-links", json!({"role": "read"})).ok();
    let devices = Devices { admin: club.device("admin"), phone: club.phone(6) };
    (club, devices)
}

/// One with a round half played, one not begun, one with a round just paired, one finished, and one of teams.
fn hold_tournaments(club: &TestClub) {
    let players = ["W", "X", "Y", "Z"].map(|name| club.add(json!({"name": format!("Entrant {name}"), "points": 100})));
    for id in 1..=5 {
        let (tiebreaks, team_size) = ((id == 1).then_some(["score", "margin"]), (id == 5).then_some(2));
        club.post(
            "/tournaments",
            json!({"name": format!("Cup {id}"), "format": "swiss", "tiebreaks": tiebreaks, "team_size": team_size}),
        )
        .ok();
        for player in players {
            club.put(&format!("/tournaments/{id}/entrants/{player}"), json!({})).ok();
        }
    }
    let [w, x, y, z] = players;
    assert_eq!(y, 9, "the pages and the fields above name some by id");
    club.post("/tournaments/1/rounds", json!({"pairings": [{"black": w, "white": x}, {"black": y, "white": z}]})).ok();
    assert_eq!(club.play(json!({"winner": w, "loser": x, "tournament": 1}))["id"].to_string(), TOURNAMENT_GAME);
    club.post("/tournaments/3/rounds", json!({})).ok();
    club.post("/tournaments/4/finish", json!({})).ok();
}

fn fits(pattern: &str, path: &str) -> bool {
    let (pattern, path): (Vec<&str>, Vec<&str>) = (pattern.split('/').collect(), path.split('/').collect());
    pattern.len() == path.len()
        && pattern
            .iter()
            .zip(path)
            .all(|(part, own)| *part == own || (part.starts_with('{') && own.parse::<i64>().is_ok()))
}

/// Each route that takes a form, with the forms that the pages have for it.
fn every_form() -> Vec<(String, Vec<Shown>)> {
    let (club, devices) = eventful_club();
    let forms = forms_shown(&devices);
    let mut routes = club.routes();
    // A sign-in link has no field, and its secret is in its path.
    routes.retain(|route| {
        route.method == "POST" && !route.path.starts_with("/api/") && route.path != "/sign-in/{secret}"
    });
    let with_forms = |path: String| {
        let of_route = forms_of(&path, &forms);
        assert!(!of_route.is_empty(), "no page shows {path}");
        (path, of_route)
    };
    routes.into_iter().map(|route| with_forms(route.path)).collect()
}

fn forms_shown(devices: &Devices) -> Vec<Shown> {
    let of_page = |page| forms_on(devices, page).into_iter().map(move |form| Shown { page, form });
    PAGES.split_whitespace().flat_map(of_page).collect()
}

fn forms_on(devices: &Devices, page: &str) -> Vec<Form> {
    Form::all_in(&devices.at(page).get(&format!("~{page}")).text())
}

/// Of a list that has one for each member, the first.
fn forms_of(route: &str, forms: &[Shown]) -> Vec<Shown> {
    let mut of_route: Vec<Shown> = forms.iter().filter(|shown| fits(route, &shown.form.action)).cloned().collect();
    of_route.dedup_by(|one, other| {
        let is_for_each_member = one.page == other.page
            && ["/members/day", "/members/dues", "/members/phones", "/exports/site"].contains(&one.page);
        is_for_each_member || (&one.form.action, &one.form.names) == (&other.form.action, &other.form.names)
    });
    of_route
}

/// Without its key, so that each sending is a new request, and with every question answered.
fn filled_in(form: &Form) -> Vec<(&str, &str)> {
    let mut fields: Vec<(&str, &str)> = form.sent.iter().map(|(name, value)| (&**name, &**value)).collect();
    fields.retain(|(name, value)| *name != "key" && !value.is_empty());
    let is_empty = |name: &str| form.names.iter().any(|own| own == name) && fields.iter().all(|field| field.0 != name);
    let typed: Vec<_> = TYPED.into_iter().filter(|(name, _)| is_empty(name)).collect();
    let pressed = match form.action.as_str() {
        "/desk/games" => ("winner", "3"),
        "/games" => ("result", "B"),
        "/me/opponents/3" => ("result", "won"),
        "/settings/features/on" => ("feature", "ratings"),
        "/imports/run" => ("name", "inbox"),
        "/imports/1/rows/1" => ("action", "add"),
        "/tournaments/1/games" => ("winner", "9"),
        "/tournaments/1/rounds/1/swap" => ("second", "4"),
        "/tournaments/2/classes" => ("count", "2"),
        "/tournaments/1/margins/34" => ("how", "resignation"),
        "/tournaments/5/teams" => ("list", "North, Entrant W, Entrant X"),
        action if action.ends_with("/finish") || action.ends_with("/games") => ("winner", "1"),
        _ => ("save", "1"),
    };
    [fields, typed, vec![pressed, ("confirmed", "1"), ("sure", "1"), ("earned", "1")]].concat()
}
