//! The questions about a whole file, without whose answers nothing of it is written.

use crate::model::Counter;
use crate::points::calendar::Moment;
use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;

use super::change::{Change, PointsDate};
use crate::club::views::audit_member;
use crate::error::{Code, Error, Fault, Refusal, Result};
use crate::ledger::{Context, WriteTx};
use crate::model::{Action, ImportId, Member, MemberId};
use crate::planner::games::GamesPlan;
use crate::planner::{PastGames, Policy};
use crate::points::calendar::When;
use crate::points::card::Carried;
use crate::report::{Notice, Question};

use crate::text::{Text, excerpt, text};

const MEMBERS_IN_HAND: usize = 500;

#[derive(Debug, Clone)]
pub struct Asked {
    pub question: Question,
    /// Why it is asked, in words for a page that has the answers under them.
    pub cause: Text,
    pub is_open: bool,
}

impl Asked {
    fn code(&self) -> Code {
        match self.question {
            Question::PastGames => Code::PointsMayIncludeGames,
            Question::NewEvent => Code::MayBeANewEvent,
        }
    }

    /// With how a program or a command answers it.
    fn in_full(&self) -> Text {
        self.cause.then(&match self.question {
            Question::PastGames => text!(
                "If those points include these games, give past_games=history. If the games are to move them, give past_games=count.",
                "持ち点に計算済みであれば past_games=history、これから持ち点を動かすのであれば past_games=count を指定してください。"
            ),
            Question::NewEvent => text!(
                "If this is a new event, give new_event=true. If it is the same one, grown or mended, give new_event=false.",
                "新しい大会・期の表であれば new_event=true、前回の表の続きや訂正であれば new_event=false を指定してください。"
            ),
        })
    }

    /// For a dry run, which goes on as if the games counted and the event were the same.
    pub fn as_a_warning(&self) -> Option<Notice> {
        self.is_open.then(|| Notice::new(self.code().into(), self.in_full()))
    }
}

/// Each open question is a fault at the parameter that answers it.
pub fn refuse_if_open(asked: &[Asked]) -> Result<()> {
    let open: Vec<&Asked> = asked.iter().filter(|asked| asked.is_open).collect();
    let Some(first) = open.first() else { return Ok(()) };
    let detail = open[1..].iter().fold(first.in_full(), |detail, asked| detail.then(&asked.in_full()));
    let faults =
        open.iter().map(|asked| Fault { field: <&str>::from(asked.question).to_owned(), message: asked.cause.clone() });
    Err(Refusal { faults: faults.collect(), ..Refusal::new(first.code(), detail) }.into())
}

/// Those that a refusal asks, each with its cause.
pub fn asked_by(error: &Error) -> Vec<(Question, Text)> {
    let Error::Refused(refusal) = error else { return Vec::new() };
    let faults =
        refusal.faults.iter().filter(|_| matches!(refusal.code, Code::PointsMayIncludeGames | Code::MayBeANewEvent));
    faults.filter_map(|fault| Some((fault.field.parse().ok()?, fault.message.clone()))).collect()
}

pub fn about_the_event(cause: Text, policy: &Policy) -> Asked {
    Asked { question: Question::NewEvent, cause, is_open: policy.new_event.is_none() }
}

pub fn has_the_games_of(source: &str) -> Text {
    let source = excerpt(source);
    text!(
        "This table has the games that came in from {source}.",
        "この表には、「{source}」から取り込んだ対局が載っています。"
    )
}

/// The members whose points may have a plan's games in them, with all who came in the same rosters.
#[derive(Default)]
pub struct PointsInDoubt {
    pub asked: Option<Asked>,
    members: Vec<MemberId>,
    answer: Option<PastGames>,
}

impl PointsInDoubt {
    pub fn of(context: &Context, plan: &GamesPlan, policy: &Policy) -> Self {
        let is_asked_about = |member: &&Member| {
            member.undated_points.is_some_and(|points| points.roster.is_some() || policy.is_from_a_page)
        };
        let undated: BTreeMap<MemberId, _> = context
            .club
            .listed_members()
            .filter(is_asked_about)
            .filter_map(|member| Some((member.id, member.undated_points?)))
            .collect();
        let (mut rosters, mut games, mut last_day) = (BTreeSet::<Option<ImportId>>::new(), 0, None);
        for (day, players) in plan.incoming().take_while(|_| !undated.is_empty()) {
            let later =
                || players.iter().filter_map(|player| undated.get(&player.id()?)).filter(|points| day < points.day);
            games += usize::from(later().next().is_some());
            rosters.extend(later().map(|points| points.roster));
            last_day = last_day.max(later().map(|points| points.day).max());
        }
        let Some(day) = last_day else { return Self::default() };
        let members =
            undated.iter().filter(|(_, points)| rosters.contains(&points.roster)).map(|(id, _)| *id).collect();
        let cause = text!(
            "{games} game(s) are from before {day}, when their players' points came in with no date.",
            "会員の持ち点を登録した日（{day}）より前の対局が{games}局あります。"
        );
        let asked = Asked { question: Question::PastGames, cause, is_open: policy.past_games.is_none() };
        Self { asked: Some(asked), members, answer: policy.past_games }
    }

    /// The member as the answer leaves them. Whatever is on their card by `last_seq` goes on counting.
    pub fn answered(&self, context: &Context, member: &Member, last_seq: i64) -> Member {
        let mut member = member.clone();
        let points = member.undated_points.take_if(|_| self.members.binary_search(&member.id).is_ok());
        if let Some(points) = points.filter(|_| self.answer == Some(PastGames::History)) {
            member.points_as_of = Some(start_of(context, points.day));
            member.carried = Some(Carried { counted_through: last_seq, ..member.carried.unwrap_or_default() });
        }
        member
    }

    /// No card changes, as what is on it goes on counting.
    pub async fn keep_the_answer(&self, tx: &mut WriteTx) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for ids in self.members.chunks(MEMBERS_IN_HAND) {
            let mut members = Vec::new();
            for &id in ids {
                let was = tx.club.member(id).clone();
                let became = self.answered(tx, &was, tx.ids.last(Counter::Entry));
                if became.opening() != was.opening() {
                    audit_member(tx, Action::Update, Some(&was), &became);
                }
                changes.push(Change::PointsDated {
                    member: id,
                    was: PointsDate::of(&was),
                    became: PointsDate::of(&became),
                });
                members.push(became);
            }
            tx.save_members(&members).await?;
        }
        Ok(changes)
    }
}

pub fn start_of(context: &Context, day: Date) -> Moment {
    context.club.calendar.beginning(When::Day(day))
}
