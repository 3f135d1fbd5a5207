use super::*;

/// 5 and 6 are children of 30 and 28 kyu.
fn club_with_children() -> TestClub {
    let club = TestClub::with_members();
    club.patch("/club", every_part()).ok();
    club.add(json!({"name": "Kai", "rank": "30k", "groups": ["Aクラス"]}));
    club.add(json!({"name": "Mio", "rank": "28k", "groups": ["Ａくらす", "aクラス"]}));
    club
}

#[test]
fn a_group_narrows_members_standings_attendance_awards_and_prints() {
    let club = club_with_children();
    club.win(5, 6);
    club.win(1, 2);
    assert_has(&club.list("/groups"), json!([{"name": "Aクラス", "active_members": 2}]));
    assert_eq!(column(&club.list("/members?group=aクラス"), "id"), json!([5, 6]));
    assert_has(&club.list("/standings?group=Aクラス"), json!([{"place": 1, "member": {"id": 6}}, {"place": 2}]));
    assert_eq!(club.get("/attendance?group=Aクラス").ok()["people"], 2);
    assert_has(&club.list("/awards?group=Aクラス")[1], json!({"members": [{"id": 5}], "value": 1}));
    let desk = club.device("desk");
    for page in ["/members", "/standings", "/print/report", "/members/dues", "/standings/share"] {
        let words = desk.words(&format!("{page}?group=Aクラス"));
        assert!(words.contains("Kai") && !words.contains("青木"), "{words}");
    }
    assert!(!desk.words("/print/cards?group=Aクラス").contains("青木"));
    for path in ["/members", "/standings", "/attendance", "/awards", "/results.txt"] {
        club.get(&format!("{path}?group=B")).refused(404, "group_not_found");
    }
}

#[test]
fn a_group_has_its_own_board_and_pairs_and_is_shown_by_rank() {
    let club = club_with_children();
    club.add(json!({"name": "Beginner", "rank": "30k"}));
    for member in 5..=7 {
        check_in(&club, member);
    }
    assert_has(&club.get("/room").ok()["suggestions"], json!([{"a": {"id": 5}, "b": {"id": 7}}]));
    club.put("/groups/Aクラス", json!({"board": 9, "paired_within": true, "shown_by_rank": true})).ok();
    assert_has(&club.get("/room").ok()["suggestions"], json!([{"a": {"id": 5}, "b": {"id": 6}}]));
    assert_eq!([5, 7].map(|other| club.get(&format!("/handicap?a=6&b={other}")).ok()["board"].clone()), [9, 19]);
    assert_eq!(club.post("/room/boards", json!({"a": 5, "b": 6})).ok()["board"], 9);
    let game = club.post("/room/boards/1/finish", json!({"winner": 5})).ok();
    club.patch("/members/7", json!({"active": false})).ok();
    club.delete("/room/present/7").ok();

    let (desk, points) = (club.device("desk"), game["players"][0]["points_after"].to_string());
    let pages = "/ /?q=Kai /?a=5&b=6 /?arrived=5 /?game=1 /members /members/5 /standings /wall /print/cards /print/report /standings/share";
    for page in pages.split(' ') {
        let words = desk.words(page);
        assert!(words.contains("30k") && !words.contains(&points), "{page}: {words}");
    }
    assert_says(&club.device("admin").words("/settings/groups"), "Games on 9×9 move no points");
    club.put("/groups/Aクラス", json!({"board": 10})).invalid(&["board"]);
}

#[test]
fn a_group_is_renamed_and_filled_on_its_page_without_undoing_another_device() {
    let club = club_with_children();
    let admin = club.device("admin");
    let form = admin.form("/settings/groups/1", "/settings/groups/1");
    club.patch("/members/2", json!({"groups": ["Aクラス", "Other"]})).ok();
    form.send(&admin, &[("name", "子ども"), ("member", "1"), ("member", "6")]).leads_to();
    assert_eq!(column(&club.list("/members?group=子ども"), "id"), json!([1, 2, 6]));

    club.put("/groups/Other", json!({"name": "子ドモ"})).refused(409, "group_exists");
    club.delete("/groups/子ども").ok();
    assert_eq!(club.get("/members/2").ok()["groups"], json!(["Other"]));
}

#[test]
fn a_members_form_keeps_groups_and_details() {
    let club = club_with_children();
    club.patch("/members/5", json!({"details": {"Address": "1 Hill\nTown"}})).ok();
    let desk = club.device("desk");
    let mut form = desk.form("/members/5/edit", "/members/5");
    let mut type_a_new_one = |label: &str| {
        form.sent.iter_mut().rfind(|field| field.0 == "label").unwrap().1 = label.to_owned();
        form.sent.iter_mut().rfind(|field| field.0 == "details").unwrap().1 = "090".to_owned();
        form.send(&desk, &[])
    };
    assert_says(&type_a_new_one("").words(), "Give the new detail a label");
    assert_says(&type_a_new_one("Address").words(), "given twice");
    type_a_new_one("Phone").leads_to();
    assert_has(
        &club.get("/members/5").ok(),
        json!({"groups": ["Aクラス"], "details": {"Address": "1 Hill\nTown", "Phone": "090"}}),
    );
}

const ROSTER: &str = "氏名,持ち点,区分,電話,備考\n青木 一郎,171,一般,090-0000-0001,\n小川 澄,10,子ども、Aクラス,0120000002,\n江藤 望,120,,,\n";

#[test]
fn a_rosters_columns_are_kept_when_someone_chooses_that_and_are_exported_again() {
    let club = TestClub::new();
    assert_eq!(club.import("source=a", ROSTER)["warnings"][0]["code"], "unread_column");
    assert_has(&club.get("/members/1").ok(), json!({"groups": [], "details": {}}));
    assert_eq!(counts(&club.import("source=a&columns=group:区分,detail:電話", ROSTER)), "updated 2, unchanged 1");
    assert_has(
        &club.get("/members/2").ok(),
        json!({"groups": ["子ども", "Aクラス"], "details": {"電話": "0120000002"}}),
    );

    // What the desk has corrected since stays, as long as the file says nothing new of it.
    club.patch("/members/1", json!({"details": {"電話": "new", "備考": "=1+1"}, "teacher": true})).ok();
    assert_eq!(counts(&club.import("source=a", ROSTER)), "unchanged 3");

    let own = |club: &TestClub| ["groups", "details", "teacher"].map(|field| column(&club.list("/members"), field));
    for file in ["members.csv?lang=ja", "members.xlsx?lang=en"] {
        let other = TestClub::new();
        other.import("", club.get(&format!("/exports/{file}")).bytes);
        assert_eq!(own(&other), own(&club), "{file}");
    }
}

#[test]
fn undoing_a_roster_takes_back_its_groups_and_details() {
    let club = TestClub::with_members();
    club.import("columns=group:区分,detail:電話", ROSTER);
    club.post("/imports/1/undo", json!({})).ok();
    let member = club.get("/members/1").ok();
    assert_eq!((&member["groups"], &member["details"]), (&json!([]), &json!({})));
}

#[test]
fn ones_and_zeros_tick_a_group_unless_they_number_the_classes() {
    let club = TestClub::new();
    let import =
        |rows: &str| club.import("source=a&columns=group:水曜会,group:組", format!("氏名,持ち点,水曜会,組\n{rows}"));
    let report = import("青木,171,1,1\n井上,150,0,2\n上田,140,1,なし\n");
    assert_eq!(column(&club.list("/members"), "groups"), json!([["水曜会", "1"], ["2"], ["水曜会"]]));
    assert_has(
        &report["warnings"],
        json!([{"code": "new_groups", "message": "The file has 3 new group(s): 1, 2, 水曜会."}]),
    );

    import("青木,171,,\n井上,150,0,2\n上田,140,0,\n");
    assert_eq!(column(&club.list("/members"), "groups"), json!([["水曜会", "1"], ["2"], []]));
}

#[test]
fn a_class_that_moves_up_together_leaves_its_old_group_and_no_other() {
    let club = TestClub::new();
    let import =
        |class: &str| club.import("source=a&columns=group:クラス", format!("氏名,持ち点,クラス\n青木,10,{class}\n"));
    import("入門");
    club.patch("/members/1", json!({"groups": ["入門", "役員"]})).ok();
    import("初級");
    assert_eq!(club.get("/members/1").ok()["groups"], json!(["役員", "初級"]));
}

#[test]
fn a_number_that_a_spreadsheet_took_the_zero_from_is_warned_of() {
    for (label, value, warnings) in [
        ("電話", "9000000001", json!(["lost_zero"])),
        ("郵便番号", "600001", json!(["lost_zero"])),
        ("電話", "09000000001", json!([])),
        ("口座", "900000001", json!([])),
    ] {
        let roster = format!("氏名,持ち点,{label}\n青木,171,{value}\n");
        let report = TestClub::new().import(&format!("columns=detail:{label}"), roster);
        assert_eq!(column(&report["warnings"], "code"), warnings, "{label} {value}");
    }
}
