//! Short codes, cookies, and tokens that are made on the page.

use crate::support::*;

fn new_code(admin: &Client, role: &str) -> Option<String> {
    admin.submit("/settings/devices", &[("name", "Wall"), ("role", role)]).text_of("code")
}

fn join(club: &TestClub, code: &str) -> Reply {
    club.anonymous().submit("/join", &[("code", code)])
}

fn another_code(code: &str, by: u32) -> String {
    format!("{:06}", (code.replace(' ', "").parse::<u32>().unwrap() + by) % 1_000_000)
}

#[test]
fn a_code_signs_one_screen_in_however_it_is_typed() {
    let club = TestClub::with_members();
    let code = new_code(&club.device("admin"), "wall").unwrap();
    club.anonymous().get("~/").form("/join");
    let full_width =
        |digit: char| digit.to_digit(10).map_or('　', |digit| char::from_u32('０' as u32 + digit).unwrap());
    let screen =
        club.anonymous().with_header("cookie", join(&club, &code.chars().map(full_width).collect::<String>()).cookie());
    assert_eq!(screen.get("~/").leads_to(), "/wall");
    assert_eq!(join(&club, &code).status, 422);
    assert_eq!(club.get("/sign-in-links").ok()["items"], json!([]));
}

#[test]
fn guessing_gains_nothing_on_any_number_of_servers() {
    let club = TestClub::with_members();
    let (other, admin) = (club.second_server(Vec::new()), club.device("admin"));
    let code = new_code(&admin, "desk").unwrap();
    for (guess, server) in (1..=5).zip([&club, &other].into_iter().cycle()) {
        let refusal = join(server, &another_code(&code, guess));
        assert_eq!((refusal.status, refusal.header("set-cookie")), (422, ""));
    }
    assert_eq!(join(&club, &code).status, 422);
    assert_eq!(column(&club.list("/tokens"), "role"), json!(["admin"]));

    // Four slips are forgiven.
    let code = new_code(&admin, "desk").unwrap();
    for guess in 1..=4 {
        assert_eq!(join(&club, &another_code(&code, guess)).status, 422);
    }
    assert_eq!(join(&club, &code).leads_to(), "/");
}

#[test]
fn a_code_lasts_ten_minutes_and_never_makes_an_administrator() {
    let club = TestClub::with_members();
    let admin = club.device("admin");
    assert_eq!(new_code(&admin, "admin"), None);
    assert_eq!(club.database.texts("SELECT role FROM sign_in_links WHERE code_hash IS NOT NULL"), [""; 0]);
    let code = new_code(&admin, "desk").unwrap();
    assert!(!club.database.all_text().contains(&format!("\"{}\"", code.replace(' ', ""))));
    assert_says(&admin.submit("/join", &[("code", &code)]).words(), "would lose that");
    club.set_time("2026-06-10T12:10:01+09:00");
    assert_eq!(join(&club, &code).status, 422);
}

#[test]
fn two_clubs_on_one_host_keep_their_own_cookies() {
    let clubs = [TestClub::with_members(), TestClub::with_members()];
    let cookies = clubs.each_ref().map(|club| {
        let link = club.post("/sign-in-links", json!({"role": "desk"})).ok();
        club.anonymous().submit(link["path"].as_str().unwrap(), &[]).cookie().to_owned()
    });
    let names = cookies.each_ref().map(|cookie| cookie.split('=').next().unwrap());
    assert_ne!(names[0], names[1]);
    let browser = clubs.each_ref().map(|club| club.anonymous().with_header("cookie", &cookies.join("; ")));
    assert_eq!(browser.each_ref().map(|at| at.status("GET", "~/")), [200, 200]);

    let signed_out = browser[0].submit("/sign-out", &[]);
    assert_eq!(signed_out.headers.get_all("set-cookie").iter().count(), 1);
    assert_eq!(signed_out.cookie(), format!("{}=", names[0]));
    assert_eq!(browser.each_ref().map(|at| at.status("GET", "~/")), [401, 200]);
}

#[test]
fn an_administrator_who_opens_another_devices_link_leaves_it_for_that_device() {
    let club = TestClub::with_members();
    let link = club.post("/sign-in-links", json!({"role": "admin"})).ok()["path"].as_str().unwrap().to_owned();
    assert_eq!(club.device("admin").get(&format!("~{link}")).leads_to(), "/");
    club.anonymous().signed_in_by(&link).words("/settings");
}

#[test]
fn a_token_for_a_program_is_made_on_the_page_and_shown_once() {
    let club = TestClub::with_members();
    let admin = club.device("admin");
    let form = admin.form("/settings/devices", "/settings/devices/tokens");
    assert_says(&form.send(&admin, &[("name", "League"), ("role", "import")]).words(), "must name its sources");
    let made = form.send(&admin, &[("name", "League"), ("role", "import"), ("sources", "league")]);
    let token = made.text_of("token").unwrap();
    Client::new(&club.address, Some(&token)).import("source=league", "name,points\nAnn,100\n");
    assert!(!admin.get("~/settings/devices").text().contains(&token));
}

#[test]
fn only_a_cookie_with_a_tokens_own_name_signs_in() {
    let club = TestClub::with_members();
    let status =
        |name| club.anonymous().with_header("cookie", &format!("{name}={ADMIN_TOKEN}")).status("GET", "~/members");
    assert_eq!(["teai_token_1", "teai_token"].map(status), [200, 401]);
}
