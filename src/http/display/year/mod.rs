//! The report for the annual meeting. It is a list of tables, so its page and its workbook say the same.

mod money;
mod people;
mod results;
mod table;

use askama::Template;

use self::table::{Table, Value};
use crate::access::Permission;
use crate::club::awards::{self, AwardsQuery, USUAL_MIN_GAMES};
use crate::club::grouping::GroupQuery;
use crate::club::payments::{self, PaymentQuery, Takings};
use crate::club::period::PeriodQuery;
use crate::club::standings::{self, StandingsCache};
use crate::club::tournaments::winners;
use crate::club::{roll, visits};
use crate::error::Result;
use crate::formats::export::xlsx_of_sheets;
use crate::http::assets;
use crate::http::display::Span;
use crate::ledger::Tx;
use crate::model::Feature;
use crate::text::{Language, text};

#[derive(Template)]
#[template(path = "year.html")]
pub struct YearReport {
    pub language: Language,
    pub club: String,
    pub title: String,
    pub tables: Vec<Table>,
}

impl YearReport {
    /// With no period, it is of this year.
    pub async fn read(tx: &mut Tx, cache: &StandingsCache, mut when: PeriodQuery, query: AwardsQuery) -> Result<Self> {
        tx.require(Permission::ReadDetails)?;
        if when.from.is_none() && when.to.is_none() {
            let (first, last) = tx.this_year().days();
            when = PeriodQuery::days(first, last);
        }
        let (everyone, min_games) = (GroupQuery::default(), query.min_games.unwrap_or(USUAL_MIN_GAMES));
        let days = when.club_days(tx)?;
        let standings = standings::list(tx, cache, when.clone(), &everyone).await?;
        let players = standings.iter().filter(|standing| standing.record.games > 0);
        let roll = roll::of(tx, days, &players.map(|standing| standing.member.id).collect())?;
        let games = standings::games_played(tx, &when, &everyone).await?;
        let attendance = visits::report(tx, when.clone(), &everyone).await?;
        let attendance = Some(&attendance).filter(|_| tx.club.settings.uses(Feature::Attendance));
        let awards =
            awards::list(tx, cache, when.clone(), &everyone, AwardsQuery { min_games: Some(min_games) }).await?;
        let winners = winners::within(tx, days).await?;
        let payments = payments::all(tx, &when, &PaymentQuery::default()).await?;

        let mut summary = Table::new(tx, text!("In brief", "概要"), text!("Item|Figure", "項目|数"));
        let mut carried = tx.club.everyone().flat_map(|member| &member.carried_years);
        let name_of_the_games =
            match carried.any(|year| days.first <= Some(year.first_day) && year.first_day <= roll.last_day) {
                true => text!("Games, without those that came as totals", "対局数（名簿から引き継いだ勝敗を除く）"),
                false => text!("Games", "対局数"),
            };
        let mut figures = vec![
            (text!("Members at the start", "期首の会員数"), roll.at_the_start),
            (text!("Joined", "入会"), roll.joined.len()),
            (text!("Left", "退会"), roll.left.len()),
            (text!("Members at the end", "期末の会員数"), roll.at_the_end.len()),
            (name_of_the_games, games),
        ];
        if let Some(total) = attendance.map(|attendance| attendance.summary.total) {
            figures
                .extend([(text!("Meetings", "開催日数"), total.meetings), (text!("Visits", "延べ人数"), total.visits)]);
        }
        summary
            .rows
            .extend(figures.into_iter().map(|(label, figure)| vec![label.say(tx.language()).into(), figure.into()]));
        if !payments.is_empty() {
            summary.rows.push(vec![
                text!("Takings", "入金の合計").say(tx.language()).into(),
                Value::Money(Takings::of(tx, &payments).total),
            ]);
        }

        let mut tables = vec![summary, people::joined_and_left(tx, &roll)];
        tables.extend(attendance.map(|attendance| people::attendance(tx, &attendance.summary)));
        tables.extend([money::by_price(tx, &payments), money::by_month(tx, &payments)]);
        tables.extend([results::winners(tx, &winners), results::promotions(tx, &awards)]);
        tables.extend(tx.club.settings.uses(Feature::Awards).then(|| results::awards(tx, &awards, min_games)));
        tables.push(results::records(tx, &standings, attendance));
        tables.push(people::roster(tx, &roll, &standings));
        tables.retain(|table| !table.rows.is_empty());
        let title = text!("Report for {}", "{} 総会資料", Span::of(tx, when).title).say(tx.language());
        Ok(Self { language: tx.language(), club: tx.club.settings.name.clone(), title, tables })
    }

    /// With its styles inside it, and with no script and no link.
    pub fn as_a_page(&self) -> String {
        self.render().expect("a page's values all print")
    }

    pub fn as_a_workbook(&self) -> Result<Vec<u8>> {
        let mut sheets: Vec<_> = self.tables.iter().map(|table| (table.heading.clone(), table.as_a_sheet())).collect();
        sheets[0].1.extend([Vec::new(), vec![self.club.as_str().into()], vec![self.title.as_str().into()]]);
        Ok(xlsx_of_sheets(sheets).map_err(std::io::Error::other)?)
    }
}
