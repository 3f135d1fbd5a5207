//! Prices and payments, as real clubs have them.

use super::*;

fn club_with(prices: Value) -> TestClub {
    let club = TestClub::with_members();
    club.patch("/club", json!({"prices": prices, "uses_groups": true})).ok();
    club
}

fn price(name: &str, amount: impl Into<Value>, per: &str, group: Option<&str>) -> Value {
    json!({"name": name, "amount": amount.into(), "per": per, "group": group})
}

fn pay(club: &Client, member: i64, price: &str) -> Reply {
    club.post("/payments", json!({"member": member, "price": price}))
}

/// The first button of the strip, as they come in.
fn tap_the_usual(club: &TestClub, member: i64) {
    check_in(club, member);
    let desk = club.device("desk");
    desk.form(&format!("/?arrived={member}"), &format!("/members/{member}/pay")).send(&desk, &[]).leads_to();
}

fn takings(club: &Client, query: &str) -> String {
    let takings = club.get(&format!("/takings?{query}")).ok();
    let rows = takings["by_price"].as_array().unwrap().iter();
    let rows = rows.map(|row| format!("{} {} {}", row["price"].as_str().unwrap(), row["count"], row["total"]));
    format!("{}: {}", takings["total"], Vec::from_iter(rows).join(", "))
}

#[test]
fn a_salon_has_a_price_for_women_for_the_evening_and_for_a_first_visit() {
    let prices = [("席料", 1000, None), ("女性", 700, Some("Women")), ("夜間", 500, None), ("初回", 500, None)];
    let club = club_with(prices.map(|(name, amount, group)| price(name, amount, "visit", group)).into());
    club.patch("/members/2", json!({"groups": ["Women"]})).ok();
    tap_the_usual(&club, 1);
    tap_the_usual(&club, 2);
    check_in(&club, 3);
    let desk = club.device("desk");
    desk.submit("/members/3/pay", &[("per", "visit"), ("price", "夜間"), ("arrived", "3")]).leads_to();
    assert_says(&desk.words("/?arrived=3&paying=1"), "✓ 夜間 500");
    pay(&club, 4, "初回").ok();
    pay(&club, 4, "席料").refused(409, "paid_already");
    assert_eq!(takings(&club, "from=2026-06-10"), "2700: 席料 1 1000, 女性 1 700, 夜間 1 500, 初回 1 500");
    assert_eq!(club.get("/fees/2026-06-10").ok()["total"], 2700);
}

#[test]
fn yearly_dues_are_halved_for_students_and_for_those_who_join_late_and_a_guest_owes_none() {
    let prices = [("年会費", 6000, None), ("学生", 3000, Some("Students")), ("下期入会", 3000, None)];
    let club = club_with(prices.map(|(name, amount, group)| price(name, amount, "year", group)).into());
    club.patch("/members/2", json!({"groups": ["Students"]})).ok();
    let guest = club.add(json!({"name": "Passing Through", "points": 100, "guest": true}));
    tap_the_usual(&club, 1);
    tap_the_usual(&club, 2);
    pay(&club, 3, "下期入会").ok();
    assert_eq!(takings(&club, ""), "12000: 年会費 1 6000, 学生 1 3000, 下期入会 1 3000");
    assert_eq!(club.get("/members/3").ok()["dues_paid"], json!([2026]));
    check_in(&club, guest);
    let desk = club.device("desk");
    assert_lacks(&desk.words("/"), "owes");
    assert_says(&desk.words("/members/dues"), "Paid 3 Not yet 1 Total 12,000");
}

#[test]
fn monthly_dues_and_a_fee_are_each_owed_in_their_own_time() {
    let club = club_with(json!([price("月会費", "１，０００円", "month", None), price("例会費", 300, "visit", None)]));
    for price in ["月会費", "例会費"] {
        pay(&club, 1, price).ok();
    }
    club.post("/payments", json!({"member": 1, "price": "月会費", "for": "2026-07"})).ok();
    club.set_time("2026-07-01T12:00+09:00");
    pay(&club, 1, "月会費").refused(409, "paid_already");
    tap_the_usual(&club, 1);
    assert_eq!(
        (takings(&club, "to=2026-06-30"), takings(&club, "from=2026-07-01")),
        ("2300: 月会費 2 2000, 例会費 1 300".into(), "300: 例会費 1 300".into())
    );
    assert_says(&club.device("desk").words("/members/dues?period=2026-06"), "Paid 1 Not yet 3");
}

#[test]
fn an_entry_fee_is_paid_as_often_as_it_is_asked_and_amounts_keep_their_decimals() {
    let club = club_with(json!([price("大会参加費", 1800, "once", None), price("Tea", 0.1, "once", None)]));
    let ids = ["大会参加費", "大会参加費", "Tea", "Tea", "Tea"].map(|price| pay(&club, 1, price).ok()["id"].clone());
    assert_eq!(takings(&club, ""), "3600.3: 大会参加費 2 3600, Tea 3 0.3");
    club.delete(&format!("/payments/{}", ids[0])).ok();
    club.delete(&format!("/payments/{}", ids[0])).refused(404, "payment_not_found");
    assert_eq!(column(&club.list("/payments?price=大会参加費&member=1"), "id"), json!([ids[1]]));
    pay(&club, 1, "Coffee").refused(404, "price_not_found");
}

#[test]
fn a_day_keeps_its_price_and_a_check_in_that_is_undone_takes_its_fee_with_it() {
    let club = club_with(json!([price("席料", 300, "visit", None)]));
    club.set_time("2026-06-17T12:00+09:00");
    let admin = club.device("admin");
    admin.form("/settings/prices", "/settings/prices").send(&admin, &[("prices[0].amount", "５００円")]).leads_to();
    assert_eq!(club.put("/members/1/fees/2026-06-10", json!({})).ok()["total"], 300);
    tap_the_usual(&club, 2);
    assert_eq!(takings(&club, ""), "800: 席料 2 800");
    admin.form("/?arrived=2", "/desk/present/2").send(&admin, &[("state", "never_came"), ("sure", "1")]).leads_to();
    assert_eq!(takings(&club, ""), "300: 席料 1 300");
}

#[test]
fn a_new_club_meets_few_entries_and_few_controls_and_a_walk_in_is_a_guest() {
    let club = TestClub::with_members();
    let admin = club.device("admin");
    let page = admin.get("~/settings").text();
    let menu = page.split("<nav").nth(1).unwrap().split("</nav>").next().unwrap();
    assert_eq!(menu.matches("<a ").count(), 6);
    let form = page.split("data-gives-way").nth(1).unwrap().split("</form>").next().unwrap();
    assert!(
        form.matches("class=\"field").count() + form.matches("<button").count() + form.matches("checkbox").count()
            <= 10
    );

    for (name, guest) in [("Walk In", None), ("New Member", Some(("guest", "")))] {
        let typed = Vec::from_iter([("name", name), ("points", "100")].into_iter().chain(guest));
        admin.form("/?newcomer=1", "/desk/newcomer").send(&admin, &typed).leads_to();
    }
    assert_has(&club.get("/members/5").ok(), json!({"guest": true, "number": null}));
    assert_has(&club.get("/members/6").ok(), json!({"guest": false, "number": "105"}));
}

#[test]
fn a_price_that_was_mistyped_can_be_mended_for_earlier_days_too() {
    let club = club_with(json!([price("席料", 1, "visit", None)]));
    let admin = club.device("admin");
    let save = |changes: &[(&str, &str)]| admin.form("/settings/prices", "/settings/prices").send(&admin, changes);
    assert_eq!(save(&[("prices[0].amount", "1.000")]).status, 422);
    save(&[("prices[0].amount", "500")]).leads_to();
    save(&[("corrects_the_amounts", "on")]).leads_to();
    assert_eq!(club.put("/members/1/fees/2026-06-01", json!({})).ok()["total"], 500);
}
