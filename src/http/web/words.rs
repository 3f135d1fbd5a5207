//! Values as a page says them. Each text is given in both languages, so a missing translation does not compile.

use std::fmt::Display;

use jiff::civil::Date;

use super::visit::Visit;
use crate::club::series::SeriesView;
use crate::club::sign_in::LinkView;
use crate::club::views::{GameView, MemberName};
use crate::handicap::{Color, Komi, Name, Rank, Stones, Terms};
use crate::model::{OwnResult, Role, SlipStatus};
use crate::points::club_time::{ClubTime, DayOrTime};
use crate::points::result::Outcome;
use crate::points::rules::Settlement;
use crate::report::Status;
use crate::text::{Language, Text};

impl Visit {
    pub fn t<'a>(&self, english: &'a str, japanese: &'a str) -> &'a str {
        self.language.pick(english, japanese)
    }

    /// A text with a value in place of `{}`. English may give a singular and a plural, with `|` between.
    pub fn fill(&self, english: &str, japanese: &str, value: impl Display) -> String {
        let value = value.to_string();
        let english = english.split_once('|').map_or(english, |(one, many)| if value == "1" { one } else { many });
        self.t(english, japanese).replace("{}", &value)
    }

    pub fn say<'a>(&self, text: &'a Text) -> &'a str {
        text.get(self.language)
    }

    pub fn date(&self, date: &Date) -> String {
        let weekday = ["月", "火", "水", "木", "金", "土", "日"][date.weekday().to_monday_zero_offset() as usize];
        date.strftime(&self.language.pick("%a %-d %b %Y".to_owned(), format!("%Y年%-m月%-d日（{weekday}）")))
            .to_string()
    }

    pub fn short_date(&self, date: &Date) -> String {
        date.strftime(self.t("%-d %b %Y", "%Y/%-m/%-d")).to_string()
    }

    pub fn month(&self, date: &Date) -> String {
        date.strftime(self.t("%B %Y", "%Y年%-m月")).to_string()
    }

    pub fn moment(&self, time: &ClubTime) -> String {
        format!("{} {}", self.short_date(&time.on_the_clock().date()), self.clock(time))
    }

    pub fn day_or_time(&self, when: &DayOrTime) -> String {
        match when {
            DayOrTime::Day(day) => self.short_date(day),
            DayOrTime::Time(time) => self.moment(time),
        }
    }

    pub fn clock(&self, time: &ClubTime) -> String {
        time.on_the_clock().strftime("%H:%M").to_string()
    }

    pub fn rank(&self, rank: &Rank) -> String {
        rank.label(self.language)
    }

    /// Strongest first, each with its value for a form.
    pub fn ranks(&self) -> Vec<(String, String)> {
        let (dan, kyu) = ((1..=9).rev().filter_map(Rank::dan), (1..=30).filter_map(Rank::kyu));
        let ranks = dan.chain(kyu).chain((1..=9).rev().filter_map(Rank::professional));
        ranks.map(|rank| (rank.to_string(), self.rank(&rank))).collect()
    }

    pub fn points(&self, points: impl Display) -> String {
        self.fill("{} pt|{} pts", "{}点", points)
    }

    pub fn signed(&self, change: &i64) -> String {
        match change.signum() {
            0 => "±0".to_owned(),
            1 => format!("+{change}"),
            _ => format!("−{}", change.unsigned_abs()),
        }
    }

    pub fn record(&self, wins: &i64, losses: &i64, jigo: &i64) -> String {
        let jigo = if *jigo > 0 { self.fill(", {} jigo", "{}持碁", jigo) } else { String::new() };
        self.language.pick(format!("{wins}–{losses}{jigo}"), format!("{wins}勝{losses}敗{jigo}"))
    }

    /// As much of a game's terms as is known.
    pub fn terms(&self, stones: &Option<Stones>, komi: &Option<Komi>) -> String {
        match (*stones, *komi) {
            (Some(Stones::NONE), Some(komi)) if komi.points() >= 6.0 => Terms::even(komi).summary(self.language),
            (Some(stones), Some(komi)) => Terms::taking(stones, komi).summary(self.language),
            (Some(Stones::NONE), None) => self.t("No stones", "置石なし").to_owned(),
            (Some(stones), None) => self.language.pick(format!("{stones} stones"), Name::of(stones).to_string()),
            (None, Some(komi)) if komi < Komi::ZERO => self.fill("White gives {}", "逆コミ{}", komi.abs()),
            (None, Some(komi)) => self.fill("Komi {}", "コミ{}", komi),
            (None, None) => String::new(),
        }
    }

    pub fn color(&self, color: &Color) -> &'static str {
        if *color == Color::Black { self.t("Black", "黒") } else { self.t("White", "白") }
    }

    /// From one player's side.
    pub fn own_result(&self, outcome: &Outcome, won: &Option<bool>) -> &'static str {
        match (outcome, *won == Some(true)) {
            (Outcome::Win, true) => self.t("Won", "勝ち"),
            (Outcome::Win, false) => self.t("Lost", "負け"),
            (Outcome::Forfeit, true) => self.t("Won by forfeit", "不戦勝"),
            (Outcome::Forfeit, false) => self.t("Lost by forfeit", "不戦敗"),
            (Outcome::Jigo, _) => self.t("Jigo", "持碁"),
            (Outcome::NoResult, _) => self.t("No result", "無勝負"),
        }
    }

    pub fn result(&self, GameView { facts, players, .. }: &GameView) -> String {
        match players.iter().find(|player| Some(player.id) == facts.winner) {
            Some(winner) => facts.game_result().won_by(&winner.name, self.language),
            None => facts.game_result().in_words(self.language),
        }
    }

    /// Under rules that settle each game, some may be left from the rules before.
    pub fn has_unsettled_points(&self, game: &GameView) -> bool {
        let mut players = game.players.iter().filter_map(|player| self.club().get(player.id));
        self.rules().settlement != Settlement::Game
            || players.any(|entry| entry.card.balance.pending(self.today()) != 0)
    }

    pub fn status(&self, status: &Status) -> &'static str {
        status.label(self.language)
    }

    /// Who is ahead at the present terms, and by how much.
    pub fn lead(&self, series: &SeriesView, lead: &i32) -> String {
        let name = if *lead > 0 { &series.a.name } else { &series.b.name };
        match lead.abs() {
            0 => self.t("Level", "五分").to_owned(),
            games => self.language.pick(format!("{name} leads by {games}"), format!("{name}さんの{games}番勝ち越し")),
        }
    }

    /// The whole series, from the side of whoever has won more.
    pub fn score(&self, series: &SeriesView) -> String {
        let count = |winner| series.games.iter().filter(|game| game.counted && game.winner == winner).count() as i64;
        let (of_a, of_b, jigo) = (count(Some(series.a.id)), count(Some(series.b.id)), count(None));
        let record = self.record(&of_a.max(of_b), &of_a.min(of_b), &jigo);
        let name = if of_a > of_b { &series.a.name } else { &series.b.name };
        if of_a == of_b {
            record
        } else {
            self.language.pick(format!("{name} {record}"), format!("{name}さんの{record}"))
        }
    }

    /// The terms that a series has reached, and who takes them.
    pub fn series_terms(&self, series: &SeriesView) -> String {
        let (name, reading) = (series.name.clone(), series.reading.clone());
        let taker = if series.step > 0 { &series.b.name } else { &series.a.name };
        match series.step {
            0 => self.language.pick(reading, name),
            _ => self.language.pick(format!("{taker} takes {reading}"), format!("{taker}さんの{name}")),
        }
    }

    /// As on a paper card.
    pub fn mark(&self, outcome: &Outcome, won: &Option<bool>) -> &'static str {
        match (outcome, *won == Some(true)) {
            (Outcome::Win, true) => "○",
            (Outcome::Win, false) => "●",
            (Outcome::Forfeit, true) => "□",
            (Outcome::Forfeit, false) => "■",
            (Outcome::Jigo, _) => "△",
            (Outcome::NoResult, _) => "－",
        }
    }

    pub fn role(&self, role: &Role) -> &'static str {
        role.label(self.language)
    }

    /// The member whose phone a link signs in, or else the device.
    pub fn holder_of<'a>(&'a self, link: &'a LinkView) -> &'a str {
        link.member.and_then(|id| self.club().get(id)).map_or(&link.name, |entry| &entry.member.name)
    }

    /// What a player says of their own game.
    pub fn own_report(&self, result: &OwnResult) -> &'static str {
        match result {
            OwnResult::Won => self.t("Won", "勝ち"),
            OwnResult::Lost => self.t("Lost", "負け"),
            OwnResult::Jigo => self.t("Jigo", "持碁"),
        }
    }

    /// The same, by the winner's name.
    pub fn reported_result(&self, result: &OwnResult, player: &MemberName, opponent: &MemberName) -> String {
        match result {
            OwnResult::Won => self.fill("{} won", "{}さんの勝ち", &player.name),
            OwnResult::Lost => self.fill("{} won", "{}さんの勝ち", &opponent.name),
            OwnResult::Jigo => self.own_report(result).to_owned(),
        }
    }

    pub fn slip_status(&self, status: &SlipStatus) -> &'static str {
        match status {
            SlipStatus::Waiting => self.t("Waiting to be confirmed", "確認待ち"),
            SlipStatus::Disputed => self.t("With the desk", "受付が確認します"),
            SlipStatus::Confirmed => self.t("Recorded", "記録済み"),
            SlipStatus::Rejected => self.t("Not taken", "却下・取り下げ"),
            SlipStatus::Voided => self.t("Voided", "取り消し済み"),
        }
    }

    /// The time, with the date unless that is today.
    pub fn time_if_today(&self, date: &Date, time: &ClubTime) -> String {
        if *date == self.today() { self.clock(time) } else { self.moment(time) }
    }

    pub fn other_language(&self) -> Language {
        self.language.pick(Language::Japanese, Language::English)
    }
}
