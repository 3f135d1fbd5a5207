//! A club that comes to teai in the middle of its year, with figures so far.

use super::report::report;
use super::*;

fn points_over(club: &Client, period: &str) -> Value {
    let standing = &club.list(&format!("/standings?{period}"))[0];
    json!([standing["points_at_start"], standing["points"], standing["wins"]])
}

#[test]
fn a_club_that_starts_in_mid_year_keeps_its_year() {
    const ROSTER: &str = "name,points,W,L,April,Paid\nAda Lovell,150,12,5,143,6000\nBen Marsh,120,5,12,127,\n";
    const COLUMNS: &str =
        r#"columns=[["year_wins","W"],["year_losses","L"],["year_opening_points","April"],["year_dues","Paid"]]"#;
    let club = TestClub::new();
    assert_says(&club.import(&format!("{COLUMNS}&dry_run=true"), ROSTER).to_string(), "year_not_named");
    club.import(&format!("{COLUMNS}&year=2026&points_as_of=2026-06-10"), ROSTER);
    let year = || {
        let standings = club.list("/standings?from=2026-01-01&to=2026-12-31");
        json!(["wins", "losses", "points_at_start", "points", "change"].map(|field| column(&standings, field)))
    };
    assert_eq!(year(), json!([[12, 5], [5, 12], [143, 127], [150, 120], [7, -7]]));
    assert_eq!(column(&club.list("/members"), "dues_paid"), json!([[2026], []]));
    assert_eq!(report(&club, 2026)["In brief"].last().unwrap()[1], "6,000");

    // Games of that span are among the sheet's own, and later ones add to them.
    club.import("", "date,winner,loser\n2026-05-01,Ada Lovell,Ben Marsh\n");
    club.set_time("2026-06-11T12:00+09:00");
    club.win(2, 1);
    assert_eq!(year(), json!([[12, 6], [6, 12], [143, 127], [149, 121], [6, -6]]));
}

#[test]
fn games_from_before_the_opening_points_count_in_the_change() {
    let club = TestClub::new();
    club.import("points_as_of=2026-06-10", "name,points\nAda Lovell,150\nBen Marsh,120\n");
    club.import("", "date,winner,loser\n2026-05-01,Ben Marsh,Ada Lovell\n2026-05-08,Ben Marsh,Ada Lovell\n");
    let standings = club.list("/standings?from=2026-01-01");
    assert_eq!((column(&standings, "points"), column(&standings, "change")), (json!([150, 120]), json!([-2, 2])));
}

#[test]
fn a_cell_of_dues_is_a_tick_an_amount_or_a_day_and_an_undo_takes_it_back() {
    let club = TestClub::new();
    club.patch("/club", json!({"prices": [{"name": "Dues", "amount": 6000, "per": "year"}]})).ok();
    let cells = ["○", "３，０００円", "2026/4/15", "4/12", "R8.5.1", "x", "20260415", "46127", "3.000", "4.10"];
    let rows: String =
        (b'A'..).zip(cells).map(|(letter, cell)| format!("Player {},100,{cell}\n", letter as char)).collect();
    let report = club.import("year=2026&columns=year_dues:会費", format!("name,points,会費\n{rows}"));
    assert_eq!(club.points().len(), 6, "{report}");
    let payments = club.list("/payments");
    assert_eq!(column(&payments, "paid_on"), json!(["2026-05-01", "2026-04-15", "2026-04-12", null, null]));
    assert_eq!(column(&payments, "amount"), json!([6000, 6000, 6000, 3000, 6000]));
    club.delete("/members/1").refused(409, "member_has_visits");
    for pair in [[1, 2], [3, 4], [5, 6]] {
        club.win(pair[0], pair[1]);
    }
    assert_eq!(club.post("/imports/1/undo", json!({})).ok()["members_put_back"], 5);
    assert_eq!(club.list("/payments"), json!([]));
}

#[test]
fn a_roster_that_brings_only_a_years_figures_or_dues_counts_as_updated() {
    let club = TestClub::new();
    let import = |options: &str, ada: &str| {
        let query = format!(r#"year=2026&columns=[["year_wins","W"],["year_dues","Paid"]]&{options}"#);
        let report = club.import(&query, format!("name,points,W,Paid\nAda Lovell,150,{ada}\nBen Marsh,120,3,\n"));
        json!([report["counts"]["updated"], report["counts"]["unchanged"]])
    };
    import("", "12,");
    for ada in ["13,", "13,6000"] {
        assert_eq!([import("dry_run=true", ada), import("", ada)], [json!([1, 1]), json!([1, 1])], "{ada}");
        assert_eq!(import("", ada), json!([0, 2]));
    }
}

#[test]
fn someone_whose_figures_are_in_an_earlier_year_cannot_be_deleted() {
    let club = TestClub::new();
    let query = r#"year=2026&columns=[["year_wins","W"],["year_losses","L"]]"#;
    club.import(query, "name,points,W,L\nAda Lovell,150,10,5\nBen Marsh,120,4,9\n");
    club.delete("/members/2").ok();
    club.set_time("2027-04-10T12:00+09:00");
    club.delete("/members/1").refused(409, "member_has_visits");
}

#[test]
fn a_corrected_figure_of_a_roster_leaves_the_games_since() {
    let club = TestClub::new();
    let import = |date: &str, ada: &str| {
        let query = format!(r#"year=2026&columns=[["year_wins","W"],["year_losses","L"]]&{date}"#);
        club.import(&query, format!("name,points,W,L\nAda Lovell,150,{ada}\nBen Marsh,120,4,9\n"));
        let standings = club.list("/standings?from=2026-04-01");
        json!([column(&standings, "wins"), column(&standings, "losses")])
    };
    import("points_as_of=2026-06-01", "10,5");
    (0..3).for_each(|_| _ = club.win(1, 2));
    club.set_time("2026-07-01T12:00+09:00");
    assert_eq!(import("", "11,5"), json!([[14, 4], [5, 12]]));
    assert_eq!(import("points_as_of=2026-07-01", "11,5"), json!([[14, 4], [5, 12]]));
    // These can have the three in them.
    assert_eq!(import("", "15,6"), json!([[15, 4], [6, 12]]));
}

#[test]
fn the_date_of_someones_points_is_not_the_day_on_which_they_joined() {
    let club = TestClub::new();
    club.import("", "name,points,points_as_of\nAda Lovell,150,2026-06-01\nBen Marsh,120,2026-04-10\n");
    let brief = &report(&club, 2026)["In brief"];
    assert_eq!([&brief[0][1], &brief[1][1]], ["2", "0"]);
}

#[test]
fn a_period_before_the_opening_points_ends_where_the_next_begins() {
    let club = TestClub::new();
    club.import("points_as_of=2026-06-10", "name,points,joined\nAda Lovell,150,2020-01-01\nBen Marsh,120,2020-01-01\n");
    let wins = ["2025-05-01", "2026-02-01", "2026-03-01"].map(|day| format!("{day},Ada Lovell,Ben Marsh\n"));
    club.import("", format!("date,winner,loser\n{}", wins.concat()));

    assert_eq!(points_over(&club, "from=2025-01-01&to=2025-12-31"), json!([147, 148, 1]));
    assert_eq!(points_over(&club, "from=2026-01-01&to=2026-02-28"), json!([148, 149, 1]));
    assert_eq!(points_over(&club, "from=2026-03-01"), json!([149, 150, 1]));
}

#[test]
fn two_carried_years_each_keep_their_own_points_and_both_count_in_all_time() {
    let club = TestClub::new();
    let columns = r#"points_as_of=2026-06-10&columns=[["year_wins","W"],["year_opening_points","April"]]"#;
    for (year, figures) in [(2025, "20,130"), (2026, "12,143")] {
        club.import(&format!("{columns}&year={year}"), format!("name,points,W,April\nAda Lovell,150,{figures}\n"));
    }

    assert_eq!(points_over(&club, "from=2025-04-01&to=2026-03-31"), json!([130, 143, 20]));
    assert_eq!(points_over(&club, "from=2026-04-01&to=2027-03-31"), json!([143, 150, 12]));
    assert_eq!(points_over(&club, ""), json!([130, 150, 32]));
}

#[test]
fn last_year_alone_ends_where_its_wins_and_losses_lead_and_has_its_members() {
    let club = TestClub::new();
    let columns = "points_as_of=2026-06-10&year=2025&columns=year_wins:W,year_losses:L,year_opening_points:Then";
    club.import(columns, "氏名,持ち点,今期首,W,L,Then\nAda Lovell,210,200,13,3,190\n");

    assert_eq!(club.points(), [210]);
    assert_eq!(points_over(&club, "from=2025-04-01&to=2026-03-31"), json!([190, 200, 13]));
    let report = report(&club, 2025);
    assert_eq!(report["In brief"][3], ["Members at the end", "1"]);
    assert_says(&club.get("/year.html?from=2025-04-01&to=2026-03-31").text(), "81.3%");
}

#[test]
fn dues_paid_on_a_day_to_come_are_refused_by_name() {
    let club = TestClub::new();
    let roster = "name,points,会費\nAda Lovell,150,2026/12/15\n";
    let answer = club.send("POST", "/imports?year=2026&columns=year_dues:会費", roster);
    assert_says(&answer.text(), "Ada Lovell are marked as paid on 2026-12-15");
    assert_eq!(club.list("/members"), json!([]));
}

#[test]
fn a_card_shows_its_opening_points_after_the_games_that_are_in_them() {
    let club = TestClub::new();
    club.import(
        "",
        "name,points,points_as_of\nAda Lovell,150,2026-05-01\nBen Marsh,120,2026-05-01\nCy Noble,9,2026-05-01\n",
    );
    club.win_at(1, 2, "2026-04-10");
    club.win_at(1, 3, "2026-05-10");
    let words = club.device("admin").words("/members/1");
    let places = ["Cy Noble", "Opening points", "Ben Marsh"].map(|line| words.find(line).expect(line));
    assert!(places.is_sorted(), "{words}");
}
