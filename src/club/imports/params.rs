//! The parameters of an import, the same for the API, the pages, the command line and a schedule.

use serde::{Deserialize, Serialize};
use utoipa::IntoParams;

use crate::error::{Faults, Result};
use crate::formats::{DateOrder, KomiSign, ReadOptions};
use crate::planner::PastGames;
use crate::planner::{Duplicates, Mode, Policy};
use crate::points::calendar::parse_day;
use crate::report::Format;
use crate::store::imports::Import;
use crate::text::{excerpt, text};
use crate::{formats, limits, store};

#[derive(Debug, Clone, Default, Serialize, Deserialize, IntoParams, clap::Args)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ImportParams {
    /// The name under which the rows are remembered. By default the file's name, else a hash of its bytes.
    #[arg(long)]
    pub source: Option<String>,
    /// `append` adds what is new. `sync` also updates and withdraws, and needs a source or a file's name.
    #[arg(long)]
    #[param(inline)]
    pub mode: Option<Mode>,
    /// Give the report and write nothing.
    #[arg(long)]
    #[serde(default)]
    pub dry_run: bool,
    /// Write nothing if a row is held or invalid.
    #[arg(long)]
    #[serde(default)]
    pub strict: bool,
    /// Let a file of games create the members that it names.
    #[arg(long)]
    #[serde(default)]
    pub create_members: bool,
    /// Skip each game with someone who is no member, and do not ask who that is.
    #[arg(long)]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub members_only: bool,
    /// The points of a new member for whom the file has neither points nor a rank.
    #[arg(long, allow_negative_numbers = true)]
    pub default_points: Option<i64>,
    /// The date or time at which a roster's points stood. Earlier games then move nothing.
    #[arg(long)]
    pub points_as_of: Option<String>,
    /// The date of rows that have none.
    #[arg(long)]
    pub date: Option<String>,
    /// `hold` or `add` a row with the date and pair of a game that came in another way.
    #[arg(long)]
    #[param(inline)]
    pub duplicates: Option<Duplicates>,
    /// Sync even if much of the source would change. For an administrator.
    #[arg(long)]
    #[serde(default)]
    pub force: bool,
    /// csv, tsv, xlsx, xls, ods, json, jsonl, sgf, gib, ngf, ugf, zip, egd or opengotha. By default, found from the content.
    #[arg(long)]
    #[param(inline)]
    pub format: Option<Format>,
    /// Such as cp932 or euc-jp. By default, found from the content.
    #[arg(long)]
    pub encoding: Option<String>,
    /// dmy, mdy or ymd, for dates like 03/04/2026.
    #[arg(long)]
    #[param(inline)]
    pub date_order: Option<DateOrder>,
    /// Who gives a komi written as a bare positive number: black_gives (the default) or white_gives.
    #[arg(long)]
    #[param(inline)]
    pub komi_sign: Option<KomiSign>,
    /// The name or position of the worksheet, or `all`. By default, the first that has a header.
    #[arg(long)]
    pub sheet: Option<String>,
    /// What some columns are, by heading or position, as in `black:First,white:#3`. The source remembers it.
    #[arg(long)]
    pub columns: Option<String>,
    /// For games from before a roster came in: `history` if its points include them, or `count` to move the points.
    #[arg(long)]
    #[param(inline)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub past_games: Option<PastGames>,
    /// For a table with no dates: true if it is of a new event, or false if it is the source's last table again.
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_event: Option<bool>,
    /// The year of a roster's columns year_wins, year_losses, year_opening_points and year_dues.
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub year: Option<i64>,
    #[arg(skip)]
    #[serde(skip)]
    pub is_from_a_page: bool,
}

/// For work that has been waiting for them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Answers {
    /// As for an import.
    #[param(inline)]
    pub past_games: Option<PastGames>,
    /// As for an import.
    pub new_event: Option<bool>,
}

pub(super) fn policy_of(import: &Import) -> Result<Policy> {
    let unreadable = |cause| store::Error::Corrupt(format!("the parameters of import {}: {cause}", import.id));
    Ok(Policy::deserialize(&import.policy).map_err(unreadable)?)
}

impl ImportParams {
    pub fn check(&self) -> Result<(Policy, ReadOptions)> {
        let mut faults = Faults::default();
        let mode = self.mode.unwrap_or_default();
        faults.check("source", self.source.clone(), limits::title);

        faults.check("members_only", (self.members_only && self.create_members).then_some(()), |()| {
            Err::<(), _>(text!(
                "Unknown names are either skipped (members_only) or made members (create_members). Choose one.",
                "知らない名前は、対象外にするか、新しい会員として登録するかの、どちらか一方を選んでください。"
            ))
        });
        let policy = Policy {
            mode,
            strict: self.strict,
            force: self.force,
            create_members: self.create_members,
            members_only: self.members_only,
            default_points: faults.check("default_points", self.default_points, limits::points),
            points_as_of: faults.check("points_as_of", self.points_as_of.as_deref(), str::parse),
            date: faults.check("date", self.date.as_deref(), parse_day),
            duplicates: self.duplicates.unwrap_or_default(),
            past_games: self.past_games,
            new_event: self.new_event,
            year: faults.check("year", self.year, limits::within(1900..=2998)),
            is_from_a_page: self.is_from_a_page,
            scheduled: false,
        };
        let options = ReadOptions {
            format: self.format,
            encoding: faults.check("encoding", self.encoding.as_deref(), |label| {
                let shown = excerpt(label);
                formats::encoding_for(label).ok_or(text!(
                    "\"{shown}\" is not an encoding. Try cp932, euc-jp or utf-8.",
                    "「{shown}」という文字コードはありません。cp932、euc-jp、utf-8 などを指定してください。"
                ))
            }),
            date_order: self.date_order,
            komi_sign: self.komi_sign,
            sheet: self.sheet.clone(),
            columns: faults.check("columns", self.columns.as_deref(), str::parse).unwrap_or_default(),
            ..ReadOptions::default()
        };
        faults.finish().map(|()| (policy, options))
    }
}
