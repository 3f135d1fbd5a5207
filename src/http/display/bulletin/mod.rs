//! Results as they are published. A bulletin is lines of names and figures, so its text and its page say the same.

mod of_a_period;
mod of_a_tournament;

use std::collections::BTreeSet;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};

use askama::Template;
use serde::Deserialize;
use utoipa::IntoParams;

use super::short_names;
use crate::club::grouping::GroupQuery;
use crate::club::period::PeriodQuery;
use crate::club::standings::StandingsCache;
use crate::club::views::MemberName;
use crate::error::{Error, Result};
use crate::http::assets;
use crate::input::field;
use crate::ledger::{Context, Tx};
use crate::model::{MemberId, TournamentId};
use crate::text::{Language, text};

#[derive(Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct BulletinQuery {
    /// A date or a time, inclusive. By default, the beginning.
    pub from: Option<String>,
    /// A date or a time, inclusive. By default, now.
    pub to: Option<String>,
    /// Only those who were in this group on the period's last day, and their games.
    pub group: Option<String>,
    /// In place of a period and a group.
    pub tournament: Option<TournamentId>,
    /// Only surnames, with an initial or a number where members share one. A name with no space gives only the number.
    pub short_names: Option<bool>,
}

#[derive(Template)]
#[template(path = "bulletin.html")]
pub struct Bulletin {
    language: Language,
    club: String,
    title: String,
    summary: String,
    sections: Vec<Section>,
    /// Those who stand in it by number, because their surname is not known.
    pub without_a_surname: Vec<MemberName>,
}

pub struct Section {
    pub heading: String,
    pub lines: Vec<Line>,
    /// False for what would make a message too long.
    pub is_in_the_text: bool,
}

pub struct Line {
    /// Empty in a list that has no places.
    pub place: String,
    pub names: String,
    pub figures: String,
}

/// Words and names as the public gets them.
pub struct Writer {
    context: Context,
    short_names: HashMap<MemberId, String>,
    named: Mutex<BTreeSet<MemberId>>,
}

impl Writer {
    pub fn name(&self, id: MemberId) -> &str {
        self.named().insert(id);
        self.short_names.get(&id).unwrap_or(&self.context.club.member(id).name)
    }

    fn named(&self) -> MutexGuard<'_, BTreeSet<MemberId>> {
        self.named.lock().expect("nothing panics under this lock")
    }

    /// Each player with the mark of their result.
    pub fn game(&self, players: [(&str, MemberId); 2], terms: String) -> Line {
        let [one, other] = players.map(|(mark, id)| format!("{mark}{}", self.name(id)));
        Line { place: String::new(), names: format!("{one} – {other}"), figures: terms }
    }

    pub fn bulletin(&self, title: String, summary: String, mut sections: Vec<Section>) -> Bulletin {
        sections.retain(|section| !section.lines.is_empty());
        let shortened = Vec::from_iter(self.named().iter().copied().filter(|id| self.short_names.contains_key(id)));
        let members = shortened.into_iter().map(|id| self.context.club.member(id));
        Bulletin {
            without_a_surname: members
                .filter(|member| short_names::split(&member.name).is_none())
                .map(Into::into)
                .collect(),
            language: self.context.language(),
            club: self.context.club.settings.name.clone(),
            title,
            summary,
            sections,
        }
    }
}

impl Bulletin {
    pub async fn read(cache: &StandingsCache, tx: &mut Tx, query: BulletinQuery) -> Result<Self> {
        let mut writer = Writer { context: Context::clone(tx), short_names: HashMap::new(), named: Mutex::default() };
        if query.short_names == Some(true) {
            writer.short_names = short_names::among(tx.club.listed_members());
        }
        match query {
            BulletinQuery { tournament: None, from, to, group, .. } => {
                of_a_period::write(&writer, cache, tx, PeriodQuery { from, to }, &GroupQuery { group }).await
            }
            BulletinQuery { tournament: Some(id), from: None, to: None, group: None, .. } => {
                of_a_tournament::write(&writer, tx, id).await
            }
            _ => {
                let message = text!(
                    "A tournament's results take no period and no group.",
                    "大会の結果には、期間やグループを指定できません。"
                );
                Err(Error::invalid(field!(BulletinQuery.tournament), message))
            }
        }
    }

    /// It has no columns, which a phone's font would not keep in line.
    pub fn as_text(&self) -> String {
        let mut lines = vec![self.club.clone(), self.title.clone(), self.summary.clone()];
        for section in self.sections.iter().filter(|section| section.is_in_the_text) {
            lines.push(format!("\n■ {}", section.heading));
            for Line { place, names, figures } in &section.lines {
                let line = text!("{place} {names}  {figures}", "{place} {names}　{figures}");
                lines.push(line.get(self.language).trim().to_owned());
            }
        }
        lines.join("\n") + "\n"
    }

    /// With its styles inside it, and with no script and no link.
    pub fn as_a_page(&self) -> String {
        self.render().expect("a page's values all print")
    }
}
