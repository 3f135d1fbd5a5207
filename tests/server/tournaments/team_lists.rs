//! A list of teams gives the same teams however it is laid out, or says why not.

use super::*;

const EXPECTED: &str = "北町: 青木 一 null, 石田 二 2k, 上野 三 3d / 南町: 江川 四 5k, 小田 五 1d";

fn club() -> TestClub {
    let club = TestClub::new();
    club.add(json!({"name": "青木 一", "points": 150}));
    club.post("/tournaments", json!({"name": "Cup", "format": "swiss", "team_size": 2})).ok();
    club
}

fn send(club: &Client, query: &str, list: impl Into<Vec<u8>>) -> Reply {
    club.send("POST", &format!("/tournaments/1/teams?{query}"), list)
}

fn in_brief(entered: &Value) -> String {
    let player =
        |player: &Value| format!("{} {}", player["name"].as_str().unwrap(), player["rank"].as_str().unwrap_or("null"));
    let team = |team: &Value| {
        format!(
            "{}: {}",
            team["team"].as_str().unwrap(),
            Vec::from_iter(team["players"].as_array().unwrap().iter().map(player)).join(", ")
        )
    };
    Vec::from_iter(entered["teams"].as_array().unwrap().iter().map(team)).join(" / ")
}

#[test]
fn every_usual_layout_gives_the_same_teams() {
    let by_player = "秋の団体戦 申込書\n\nチーム名,将,氏名,棋力\n北町,副将,石田 二,2級\n〃,主将,青木 一,\n,補欠,上野 三,三段\n南町,1,江川 四,５級\n,2,小田 五,初段\n合計,,5名,\n";
    let lists: [Vec<u8>; 12] = [
"【Aクラス】\nチーム,席,氏名\n北町,先鋒,\"上野 三\n三段\"\n,中堅,\"石田 二\n2級\"\n,大将,青木 一\n南町,1,江川 四 5級\n,2,小田 五 初段".into(),
"チーム,補欠,副将,主将\n北町,上野 三3段,石田 二2級,青木 一\n南町,,小田 五初段,江川 四5級".into(),
"team,captain,player 2,player 3\n北町,青木 一,石田 二 2k,上野 三 3d\n南町,江川 四 5k / 小田 五 1d".into(),
"北町\n1. 青木 一\n2. 石田 二 2級\n③上野 三 3段\n\n南町\n江川 四5級・小田 五初段\n".into(),
"team,name,order\n北町,青木 一,1.0\n北町,上野 三 3d,3.0\n北町,石田 二 2k,2.0\n南町,江川 四 5k and 小田 五 1d,".into(),
        "北町、青木一、石田 二 2級、上野 三（三段）\n南町：江川 四5級、小田 五 初段".into(),
        "北町\t青木 一\t\t石田 二\t2k\t上野 三\t3d\r\n南町\t江川 四\t5k\t小田 五\t1d\r\n".into(),
        "北町\n主将 青木 一\n副将 石田 二 2級\n上野 三 3段\n\n南町\n江川 四 5級\n小田 五 1段\n".into(),
        "No,チーム,主将,段級,副将,段級,補欠,段級,連絡先\n1,北町,青木 一,,石田 二,2級,上野 三,3段,000\n2,南町,江川 四,5級,小田 五,初段,-,,000\n".into(),
        by_player.into(),
        encoding_rs::SHIFT_JIS.encode(by_player).0.into_owned(),
        xlsx(&[("説明", "締切は10月です"), ("申込", by_player)]),
    ];
    let club = club();
    for (index, list) in lists.into_iter().enumerate() {
        assert_eq!(in_brief(&send(&club, "dry_run=true", list).ok()), EXPECTED, "list {index}");
    }
    assert_eq!(club.points().len(), 1);
}

#[test]
fn strangers_become_guests_once_and_a_later_list_adds_a_reserve() {
    let club = club();
    for _ in 0..2 {
        send(&club, "", "Aクラス\n北町、青木 一 初段、石田 二 2級").ok();
    }
    send(&club, "", "北町、上野 三 3段").ok();
    assert_eq!(column(&club.list("/members"), "guest"), json!([false, true, true]));
    let entrants = club.list("/tournaments/1/entrants");
    assert_eq!((column(&entrants, "seed"), column(&entrants, "rank")), (json!([1, 2, 3]), json!(["1d", "2k", "3d"])));
    assert_eq!(column(&club.list("/tournaments/1/team-standings"), "class"), json!(["Aクラス"]));
}

#[test]
fn a_list_that_cannot_be_trusted_enters_nobody() {
    let club = club();
    let causes = [
        ("北町、石田 二 2級、青木", "Line 1"),
        ("北町、青木 一\n南町、青木一", "on line 1 too"),
        ("チーム,氏名,段級\n北町,石田 二,強い", "Line 2"),
        ("チーム,氏名,チーム,氏名\n北町,青木 一,南町,石田 二", "side by side"),
        ("チーム,氏名\n,青木 一", "No team"),
        ("チーム名,北町\n主将,青木 一", "layout cannot be read"),
        ("青木 一、石田 二 2級", "seems to be a player"),
        ("上野 三 3段、石田 二 2級", "seems to be a player"),
        ("北町 - 青木 一、石田 二 2級", "seems to be a player"),
        ("北町\n石田 二 2級\n\n青木 一\n上野 三 3段", "seems to be a player"),
        ("school,team,name\n北町,A,青木 一", "Two columns name a team"),
        ("team,name,order\n北町,青木 一,1\n,石田 二 2級,1", "has this board"),
        ("チーム,姓,名,段級位\n北町,石田,二,2級", "Names are in two columns"),
    ];
    for (list, cause) in causes {
        assert_says(&send(&club, "", list).refused(422, "invalid").to_string(), cause);
    }
    assert_eq!((club.points().len(), club.list("/tournaments/1/entrants")), (1, json!([])));
}

#[test]
fn a_team_whose_name_is_struck_through_is_left_out() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let (sheet, struck) = (workbook.add_worksheet(), rust_xlsxwriter::Format::new().set_font_strikethrough());
    sheet.write_with_format(0, 0, "北町", &struck).unwrap().write(0, 1, "青木 一").unwrap();
    sheet.write_row(1, 0, ["南町", "江川 四 5級"]).unwrap();
    let entered = send(&club(), "dry_run=true", workbook.save_to_buffer().unwrap()).ok();
    assert_eq!((in_brief(&entered).as_str(), &entered["passed_over"]), ("南町: 江川 四 5k", &json!(["青木 一"])));
}
