use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::*;

#[test]
fn a_first_start_prints_a_token_once_and_a_request_that_changes_nothing() {
    let database = TestDatabase::new();
    let mut server = Program::on(&database).with("TZ", "Asia/Tokyo").serve(&[]);
    let token = server.last_word_of("Admin token");
    let admin = server.client(Some(&token));
    let request = format!("  curl -s -H 'Authorization: Bearer {token}' {}/api/v1/club", server.address);
    assert_eq!(server.line_with("curl"), request);
    admin.add_four_members();
    if cfg!(unix) {
        assert_has(&admin.get("/club").ok(), json!({"time_zone": "Asia/Tokyo", "language": "ja"}));
    }
    assert!(!server.kill().contains("curl"));

    let again = Program::on(&database).serve(&["serve"]);
    assert_eq!(again.client(Some(&token)).points(), [171, 150, 205, 120]);
    assert!(!again.kill().contains("Admin token"));
}

#[test]
fn the_operators_own_token_must_be_long_and_is_not_printed() {
    let database = TestDatabase::new();
    let (status, output) = Program::on(&database).with("TEAI_ADMIN_TOKEN", "short").run(&["serve"]);
    assert!(status == 1 && output.contains("20 ASCII characters"), "{output}");
    let server = Program::on(&database).with("TEAI_ADMIN_TOKEN", ADMIN_TOKEN).serve(&[]);
    server.client(Some(ADMIN_TOKEN)).get("/tokens").ok();
    assert!(!server.kill().contains("token"));
}

#[test]
fn commands_work_beside_a_server_whose_next_answer_shows_what_they_did() {
    let club = TestClub::with_members();
    let teai = Program::on(&club.database);
    std::fs::write(
        club.database.folder().join("games.csv"),
        "date,winner,loser\n2026-01-10,井上 花,青木 一郎\n2026-01-10,井上 花,青木 一朗\n",
    )
    .unwrap();
    let (status, report) = teai.run(&["import", "games.csv"]);
    assert!(
        status == 1
            && report.contains("1 added, 1 held")
            && report.contains("line 3 [held] No member is called 青木 一朗."),
        "{report}"
    );
    assert_eq!(club.points()[..2], [170, 151]);
    assert_eq!(
        teai.ok(&["handicap", "青木一郎", "2"]),
        "井上 花 takes Black with 3 stones and gives 3 points of komi.\n三子 (sanshi)  Q16 D4 Q4\n"
    );
    assert!(teai.ok(&["export", "games"]).contains("1,2026-01-10,,,,井上 花,青木 一郎,win"));

    let desk =
        Client::new(&club.address, teai.ok(&["token", "create", "--role", "desk", "--name", "tablet"]).lines().next());
    desk.get("/members").ok();
    teai.ok(&["token", "revoke", "1"]);
    desk.get("/members").refused(401, "unauthorized");
    assert!(teai.ok(&["token", "list"]).contains("tablet"));
}

#[test]
fn points_ranks_and_tables_need_no_database() {
    let database = TestDatabase::sqlite();
    let first_line = |args: &[&str]| Program::on(&database).ok(args).lines().next().unwrap().to_owned();
    assert_eq!(
        first_line(&["handicap", "--points", "171", "150"]),
        "The player with 150 points takes Black with 3 stones and gives 1 point of komi."
    );
    assert_eq!(first_line(&["handicap", "--ranks", "3k", "2d", "--lang", "ja"]), "3級の方の黒番、四子、コミなしです。");
    assert_eq!(
        first_line(&["handicap", "--ranks", "3k", "2d", "--system", "ryokuseikai"]),
        "The 3k takes Black with 5 stones and no komi."
    );
    assert_eq!(
        first_line(&["handicap", "--ranks", "1d", "2d", "--system", "oteai", "--game", "2"]),
        "The 2d takes Black with no komi."
    );
    assert!(Program::on(&database).ok(&["table", "edo"]).contains("   3  B 2       先二 (sen-ni)"));
    assert!(Program::on(&database).ok(&["table", "points-12"]).contains("21       2      -3  2 stones, White gives 3"));
    assert_eq!(Program::on(&database).run(&["verify"]).0, 1);
    assert_eq!(std::fs::read_dir(database.folder()).unwrap().count(), 0);
}

#[test]
fn verify_finds_a_wrong_card_and_can_repair_it() {
    let club = TestClub::with_members();
    club.win(1, 2);
    let teai = Program::on(&club.database);
    assert!(teai.ok(&["verify"]).contains("All 4 cards"));
    club.database.execute("UPDATE cards SET total = 999 WHERE member_id = 1");
    club.database.execute("DELETE FROM card_lines WHERE member_id = 2");
    let (status, output) = teai.run(&["verify"]);
    assert!(
        status == 1
            && output.contains("999 points are stored, but the entries make 172")
            && output.contains("井上 花 (2)"),
        "{output}"
    );
    teai.ok(&["verify", "--repair"]);
}

#[test]
fn the_demo_has_a_year_of_games_and_leaves_the_real_club_alone() {
    let database = TestDatabase::sqlite();
    let demo = Program::on(&database).with("TMPDIR", database.folder().to_str().unwrap()).serve(&["demo"]);
    assert!(demo.client(None).list("/games?limit=1000").as_array().unwrap().len() > 1000);
    assert!(!database.folder().join("teai.db").exists());
}

#[test]
fn a_fault_in_the_settings_file_is_named_and_no_secret_is_shown() {
    let database = TestDatabase::sqlite();
    let source = "[[source]]\nname = \"league\"\nurl = \"http://127.0.0.1/?key=hush\"\n";
    let cases = [
        ("lisen = \"x\"".to_owned(), "line 1: unknown field `lisen`"),
        (source.replace("hush\"", "hush"), "line 3"),
        (format!("{source}schedule = \"often\""), "source \"league\": schedule \"often\""),
        (format!("{source}schedule = \"* * * * *\"\nmod = \"sync\""), "unknown field `mod`"),
    ];
    for (settings, expected) in cases {
        std::fs::write(database.folder().join("teai.toml"), settings).unwrap();
        let (status, output) = Program::on(&database).run(&["serve"]);
        assert!(status == 1 && output.contains(expected) && !output.contains("hush"), "{output}");
    }
}

#[test]
fn on_a_japanese_machine_the_first_start_and_a_refused_backup_speak_japanese() {
    let database = TestDatabase::sqlite();
    let teai = Program::on(&database).with("LC_ALL", "ja_JP.UTF-8");
    std::fs::write(database.folder().join("roster.csv"), "name,points").unwrap();
    assert!(teai.run(&["restore", "roster.csv"]).1.contains("teai のバックアップではありません"));

    let mut server = teai.command(&[]).stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(server.stdout.take().unwrap()).lines().map(Result::unwrap);
    let before_the_link: String = lines.take_while(|line| !line.contains("/sign-in/")).collect();
    server.kill().and_then(|()| server.wait()).unwrap();
    assert!(before_the_link.contains("サインインしてください"), "{before_the_link}");
}

#[test]
fn a_new_token_says_if_it_is_of_a_new_club_and_its_link_is_where_the_server_is() {
    let database = TestDatabase::sqlite();
    let teai = Program::on(&database);
    assert_says(&teai.ok(&["token", "create"]), "there was no club at");

    let server = teai.serve(&[]);
    let output = teai.ok(&["token", "create"]);
    assert!(!output.contains("no club"), "{output}");
    let link = output.split_whitespace().last().unwrap();
    server.client(None).signed_in_by(link.strip_prefix(&server.address).unwrap()).words("/settings");
}
