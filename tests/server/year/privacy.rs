use teai::internal::Options;

use super::*;

const NOTE: &str = "hush-note";
const DETAIL: &str = "hush-detail";
const LABEL: &str = "hush-label";

fn fill(club: &Client) {
    club.add_four_members();
    club.patch("/club", every_part()).ok();
    club.patch("/members/1", json!({"note": NOTE, "details": {LABEL: DETAIL}, "groups": ["A"]})).ok();
    club.put("/members/1/dues/1987", json!({})).ok();
    club.play(json!({"winner": 1, "loser": 2, "note": NOTE}));
    check_in(club, 1);
    let roster = format!(
        "number,name,points,{LABEL}\n102,井上 花,150,{DETAIL}\n103,Someone Else,1,{DETAIL}\n,New,,{DETAIL}\n,Bad,x,{DETAIL}\n"
    );
    club.import(&format!("columns=detail:{LABEL}"), roster);
    club.post("/tournaments", json!({"name": "Cup", "format": "swiss"})).ok();
    club.put("/tournaments/1/entrants/1", json!({})).ok();
}

/// Whether a note, a detail and a due are among it.
fn found_in(text: &str) -> [bool; 3] {
    [
        text.contains(NOTE),
        text.contains(DETAIL),
        text.contains("\"dues_paid\":") && text.contains("[1987]") || text.contains("Not yet"),
    ]
}

#[test]
fn details_and_dues_reach_only_the_desk_and_notes_never_reach_the_public() {
    let club = TestClub::with(Options { public_read: true, ..Options::default() }, |_| Vec::new());
    fill(&club);
    let seen_by = |role| found_in(&club.all_that_is_read_by(&club.as_role(role), &club.device(role), "1"));
    assert_eq!(seen_by("desk"), [true; 3]);
    assert_eq!(seen_by("read"), [true, false, false]);
    assert_eq!(seen_by("wall"), [false; 3]);
    assert_eq!(found_in(&club.all_that_is_read_by(&club.anonymous(), &club.anonymous(), "1")), [false; 3]);
    assert_eq!(club.as_role("read").list(&format!("/members?q={DETAIL}")), json!([]));
    assert!(!club.get("/audit").text().contains(DETAIL));

    for file in ["/results.html", "/results.txt", "/results.html?tournament=1", "/tournaments/1/export.html"] {
        let published = club.get(file).text();
        assert_says(&published, "青木 一郎");
        assert!(!published.contains("hush") && !published.contains("1987"), "{published}");
    }
}

#[test]
fn the_servers_log_has_no_detail_due_or_note() {
    let database = TestDatabase::new();
    let log = database.folder().join("log");
    let program = Program::on(&database).with("TEAI_ADMIN_TOKEN", ADMIN_TOKEN).with("TEAI_LOG", "teai=debug");
    let server = Served::spawn(program.command(&[]).stderr(std::fs::File::create(&log).unwrap()));
    let admin = server.client(Some(ADMIN_TOKEN));
    fill(&admin);
    admin.patch("/members/2", json!({"details": {LABEL: format!("{DETAIL}\0")}, "note": [NOTE]})).invalid(&["note"]);

    let logged = server.kill() + &std::fs::read_to_string(log).unwrap();
    assert_says(&logged, "/dues/");
    assert!(!logged.contains(NOTE) && !logged.contains(DETAIL) && !logged.contains("/1987"), "{logged}");
}

#[test]
fn a_name_stays_text_in_each_file_and_page() {
    let club = TestClub::with_members();
    let (formula, markup) = ("=HYPERLINK(1)", "</textarea><script>x</script>");
    club.patch("/club", every_part()).ok();
    club.patch("/club", json!({"name": markup})).ok();
    club.patch("/members/1", json!({"name": formula, "groups": [formula], "details": {formula: formula}})).ok();
    club.patch("/members/2", json!({"name": markup, "groups": [markup], "details": {markup: markup}})).ok();
    club.win(2, 1);

    assert_says(&sheets_of(club.get("/attendance.xlsx").bytes)[2], &format!("101|{formula}|1"));
    assert_eq!(sheets_of(club.get("/exports/members.xlsx").bytes)[0].matches(formula).count(), 4);
    let roster = club.get("/exports/members.csv").text();
    assert!(roster.contains(formula) && !roster.contains(",=") && !roster.contains(",\"="), "{roster}");
    assert_eq!(club.get("/results.txt").header("content-type"), "text/plain; charset=utf-8");

    let admin = club.device("admin");
    let pages = "/standings/results.html /standings/share /standings/awards /members/attendance?sheet=members /members/day \
        /members/dues /members/2 /members/2/edit /settings/groups /settings/groups/2";
    for page in pages.split_whitespace() {
        let html = admin.get(&format!("~{page}")).text();
        assert!(html.contains("&#60;script&#62;x") && !html.contains("<script>x"), "{page}: {html}");
    }
}
