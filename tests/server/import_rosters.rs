use crate::support::*;

#[test]
fn a_roster_creates_members_and_updates_details_but_never_points() {
    let club = TestClub::with_members();
    let roster = "会員番号,氏名,ふりがな,段級位,持ち点\n101,青木一郎,あおき いちろう,2級,999\n102,井上 花,,,\n105,小川 均,,初段,\n106,加藤 静,,,\n,合計,,,4\n";
    let report = club.import("source=r&points_as_of=2026-06-01", roster);
    assert_eq!(
        (&report["kind"], counts(&report).as_str()),
        (&json!("roster"), "added 1, updated 1, unchanged 1, skipped 1, held 1")
    );
    assert_has(
        &club.get("/members/1").ok(),
        json!({"name": "青木 一郎", "reading": "あおき いちろう", "rank": "2k", "points": 171, "points_as_of": null}),
    );
    assert_has(
        &club.get("/members/5").ok(),
        json!({"number": "105", "points": 205, "points_as_of": "2026-06-01", "newcomer": false}),
    );
    club.settle(&report, 5, json!({"action": "add", "points": 80})).ok();

    // The same file again does not undo what the desk has changed since.
    club.patch("/members/1", json!({"rank": "1k"})).ok();
    assert_eq!(counts(&club.import("source=r", roster)), "unchanged 4, skipped 1");
    assert_eq!(
        (club.points(), &club.get("/members/1").ok()["rank"]),
        (vec![171, 150, 205, 120, 205, 80], &json!("1k"))
    );
}

#[test]
fn a_row_whose_number_and_name_belong_to_different_members_is_held() {
    let club = TestClub::with_members();
    let roster = "number,name,points\n101,井上 花,1\n777,上田 実,1\n104,遠藤 望,1\n";
    let report = club.import("source=r", roster);
    assert_eq!(rows(&report), ["2 held number_conflict", "3 held number_conflict", "4 held number_conflict"]);
    club.settle(&report, 4, json!({"action": "replace"})).ok();
    club.settle(&report, 2, json!({"action": "same", "member": 2})).ok();
    club.settle(&report, 3, json!({"action": "replace"})).ok();
    assert_eq!(column(&club.list("/members"), "number"), json!(["101", "102", "777", "104"]));
    assert_eq!(counts(&club.import("source=r", roster)), "unchanged 3");
}

#[test]
fn namesakes_are_two_members_only_where_the_roster_tells_them_apart() {
    let club = TestClub::new();
    let roster = "id,name,points\n1,鈴木 実,100\n2,鈴木 実,110\n,渡邊 清,120\n,渡邉 清,130\n,森 進,140\n,森 進,150\n";
    assert_eq!(rows(&club.import("source=one", roster)), ["7 held duplicate_row"]);
    assert_eq!(counts(&club.import("source=other", roster)), "unchanged 5, held 1");
    assert_eq!(club.points(), [100, 110, 120, 130, 140]);
}

#[test]
fn undoing_a_roster_removes_its_members_unless_they_have_played() {
    let club = TestClub::with_members();
    let roster = "number,name,rank\n101,青木 一郎,5d\n105,Ann,1k\n106,Ben,1k\n";
    club.import("", roster);
    club.win(6, 2);
    assert_has(
        &club.post("/imports/1/undo", json!({})).ok(),
        json!({"members_removed": 1, "members_put_back": 1, "members_kept": [6]}),
    );
    assert_eq!(club.get("/members/1").ok()["rank"], json!(null));
    assert_eq!(counts(&club.import("", roster)), "added 1, updated 1, unchanged 1");
}

#[test]
fn a_new_column_does_not_undo_what_the_desk_has_changed() {
    let club = TestClub::new();
    club.import("source=r", "number,name,rank\n1,Ann Lee,3k\n");
    club.patch("/members/1", json!({"name": "Ann Grey", "rank": "2k"})).ok();
    assert_eq!(counts(&club.import("source=r", "number,name,rank,note\n1,Ann Lee,3k,paid\n")), "updated 1");
    assert_has(&club.get("/members/1").ok(), json!({"name": "Ann Grey", "rank": "2k", "note": "paid"}));
    club.import("source=r", "number,name,rank,note\n1,Ann Lee,1k,paid\n");
    assert_eq!(club.get("/members/1").ok()["rank"], "1k");
}

#[test]
fn a_held_row_whose_member_has_been_added_since_asks_again() {
    let club = TestClub::new();
    let report = club.import("", "name,points\nAnn,\n");
    club.add(json!({"name": "Ann", "points": 90}));
    assert_eq!(club.settle(&report, 2, json!({"action": "add", "points": 80})).ok()["code"], "name_taken");
    club.settle(&report, 2, json!({"action": "same"})).ok();
    assert_eq!(club.points(), [90]);
}

#[test]
fn a_count_of_members_under_the_roster_is_no_member() {
    let report = TestClub::new().import("default_points=100", "氏名,持ち点\n青木 一郎,171\n計 1名,\n");
    assert_eq!(rows(&report), ["3 skipped totals_row"]);
}
