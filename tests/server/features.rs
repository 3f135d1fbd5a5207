//! What a club does not use is not on its screen, and what it does is easy to find.

use crate::support::*;

const PAGES: [&str; 5] = ["/", "/?a=1&b=2", "/members/1", "/standings", "/games/1"];

#[test]
fn a_feature_is_on_no_page_until_the_club_chooses_it() {
    let club = TestClub::with_members();
    club.post("/series", json!({"a": 1, "b": 2})).ok();
    club.win(1, 2);
    let admin = club.device("admin");
    let mentioned = || {
        let pages = PAGES.map(|page| admin.words(page).to_lowercase()).concat();
        ["series", "promotion", "egf", "tournament"].map(|word| pages.contains(word))
    };
    assert_eq!(mentioned(), [false; 4]);

    let choices = [("uses", "series"), ("uses", "tournaments"), ("uses", "ratings"), ("promotion", "window")];
    admin.form("/settings/features", "/settings/features").send(&admin, &choices).leads_to();
    assert_eq!(mentioned(), [true; 4]);
    admin.form("/welcome", "/welcome").send(&admin, &[]).leads_to();
    assert_eq!(mentioned(), [true; 4]);
}

#[test]
fn a_club_sets_its_thresholds_on_a_form_and_sees_who_qualifies() {
    let club = TestClub::new();
    club.patch("/club", json!({"promotion": "window"})).ok();
    club.add(json!({"name": "Ann", "rank": "5k"}));
    club.add(json!({"name": "Bob", "rank": "5k"}));
    let admin = club.device("admin");
    let new_band = [("bands[4].from", "5k"), ("bands[4].games", "３"), ("bands[4].up_1", "3"), ("bands[4].down_1", "")];
    admin.form("/settings/promotion", "/settings/promotion").send(&admin, &new_band).leads_to();
    for _ in 0..3 {
        club.win(1, 2);
    }
    assert_says(&admin.words("/standings/promotion"), "Ann 5k → 4k Of 3 games, 3 won Make it 4k");

    let promote = admin.form("/standings/promotion", "/members/1/promotion");
    club.patch("/members/1", json!({"rank": "7k", "rank_since": "2026-01-01"})).ok();
    assert_eq!(promote.send(&admin, &[]).status, 412);
}

#[test]
fn lists_sort_by_any_column_either_way() {
    let club = TestClub::with_members();
    club.patch("/members/1", json!({"number": "1000", "reading": "ン"})).ok();
    club.win(4, 2);
    let desk = club.device("desk");
    let order = |page: &str| {
        let words = desk.words(page);
        let mut surnames = ["青木", "井上", "上田", "江藤"];
        surnames.sort_by_key(|surname| words.find(surname));
        surnames.join(" ")
    };
    assert_eq!(order("/members"), "井上 上田 江藤 青木");
    assert_eq!(order("/members?sort=-points"), "江藤 井上 青木 上田");
    assert_eq!(order("/members?sort=name"), "青木 上田 井上 江藤");
    assert_eq!(order("/standings"), "上田 青木 井上 江藤");
    assert_eq!(order("/standings?sort=change"), "江藤 上田 青木 井上");
}

#[test]
fn an_export_of_games_takes_a_period() {
    let club = TestClub::with_members();
    for day in ["2026-04-30", "2026-05-01", "2026-05-31", "2026-06-01"] {
        club.win_at(1, 2, day);
    }
    let may = "games.csv?from=2026-05-01&to=2026-05-31";
    let from_the_page = club.device("desk").get(&format!("~/exports/{may}")).text();
    assert_eq!((from_the_page.lines().count(), from_the_page.matches("2026-05-").count()), (3, 2));
    assert_eq!(club.get(&format!("/exports/{may}")).text(), from_the_page);
    club.get("/exports/members.csv?to=2026-05-31").invalid(&["to"]);
}
