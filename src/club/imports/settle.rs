//! Settling a held row. The ruling is remembered, so the source's next import does not ask again.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::directory::{Directory, is_broken, no_points, pin_alias};
use super::games::{Fate, HeldGame, Plan};
use super::params::{Policy, day};
use super::report::{Remark, RowView};
use super::roster::{Roster, content_hash};
use super::undo::Change;
use crate::club::members::MemberRef;
use crate::club::{Caller, Club, Error, Faults, Kind, Result, Session, limits, to_json};
use crate::formats::{self, MemberRow, Player, Status};
use crate::names;
use crate::points::calendar::When;
use crate::store;
use crate::store::audit::{Action, Subject};
use crate::store::bindings::{Binding, BindingState};
use crate::store::counters::Counter;
use crate::store::imports::{Import, ImportRow, Settled};
use crate::store::members::Member;
use crate::text::text;

/// `add` puts the row in, `same` says that it is a game or member already in, `replace` rewrites that one
/// from the row, and `ignore` passes the row over.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum RulingAction {
    Add,
    Same,
    Replace,
    Ignore,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Ruling {
    pub action: RulingAction,
    /// Who the row's unknown or ambiguous name is. An unknown name is saved as that member's alias.
    pub member: Option<MemberRef>,
    /// Make a new member of the row's unknown name.
    #[serde(default)]
    pub create: bool,
    /// A new member's points, where the row has neither points nor a rank.
    pub points: Option<i64>,
    /// The date of a game that has none, or one in doubt.
    pub date: Option<String>,
    /// For `same` and `replace`: the game, if not the one that the row points to.
    pub game: Option<i64>,
}

impl From<RulingAction> for Settled {
    fn from(action: RulingAction) -> Self {
        match action {
            RulingAction::Add => Self::Add,
            RulingAction::Same => Self::Same,
            RulingAction::Replace => Self::Replace,
            RulingAction::Ignore => Self::Ignore,
        }
    }
}

impl Club {
    /// Gives the row as it now stands: it stays held if it has another question. Other rows of the
    /// import that waited only for the same name go in with it.
    pub async fn settle_row(&self, caller: &Caller, import: i64, row: i64, ruling: Ruling) -> Result<RowView> {
        self.write(caller, async |session| {
            let mut import = session.stored_import(import).await?;
            let missing = || {
                Error::new(
                    Kind::NotFound,
                    "row_not_found",
                    text!("The import has no row {row}.", "この取り込みに行 {row} はありません。"),
                )
            };
            let row =
                session.db.get::<ImportRow>(row).await?.filter(|row| row.import_id == import.id).ok_or_else(missing)?;
            if row.draft.is_none() || import.undone_at.is_some() {
                let detail = text!("This row is not waiting to be settled.", "この行は保留中ではありません。");
                return Err(Error::new(Kind::Conflict, "not_held", detail));
            }
            let mut faults = Faults::default();
            faults.check("points", ruling.points, limits::points);
            faults.check("date", ruling.date.as_deref(), |date| session.place(When::Day(day(date)?), session.now));
            faults.finish()?;

            session.audit(
                Action::Settle,
                (Subject::Import, import.id),
                (),
                serde_json::json!({"line": row.line, "action": ruling.action}),
            );
            let mut rows = match import.kind {
                formats::Kind::Games => session.settle_game(&mut import, row, &ruling).await?,
                formats::Kind::Roster => vec![session.settle_member(&mut import, row, &ruling).await?],
            };
            for row in &rows {
                import.counts.held -= 1;
                *import.counts.of(row.status) += 1;
            }
            session.db.save(&rows).await?;
            session.db.save_one(&import).await?;
            rows.truncate(1);
            Ok(session.row_views(rows).await?.remove(0))
        })
        .await
    }
}

impl Session {
    /// The ruled row comes first in what is given back.
    async fn settle_game(&mut self, import: &mut Import, row: ImportRow, ruling: &Ruling) -> Result<Vec<ImportRow>> {
        let mut held: HeldGame = draft_of(&row)?;
        held.row.when = ruling.date.as_deref().and_then(|date| day(date).ok()).map(When::Day).or(held.row.when);
        if row.notice.code == "contradiction" {
            held.row.rare_mut().doubt = None;
        }
        let named = if ruling.action == RulingAction::Ignore {
            None
        } else {
            self.answer_name(import, &mut held, ruling).await?
        };
        let mut waiting = vec![(row, held)];
        if let Some(name) = named {
            for other in self.db.import_rows(import.id, Some(Status::Held), 0, i64::MAX).await? {
                let is_about_a_name = ["member_not_found", "similar_name", "no_points"].contains(&&*other.notice.code);
                if other.id != waiting[0].0.id && other.draft.is_some() && is_about_a_name {
                    let held: HeldGame = draft_of(&other)?;
                    waiting.extend(
                        held.row
                            .players
                            .iter()
                            .any(|player| names::loose_key(&player.name) == name)
                            .then_some((other, held)),
                    );
                }
            }
        }

        let mut plan =
            Plan::new(self, import, Policy::of(import), waiting.iter().map(|(_, held)| held.row.clone()).collect())
                .await?;
        plan.identify_people(self, |index| waiting[index].1.chosen);
        for (item, (_, held)) in plan.items.iter_mut().zip(&waiting) {
            item.identity = held.identity;
            item.binding =
                plan.bindings.iter().position(|binding| Some(binding.id) == held.binding).map(|index| index as u32);
        }
        self.follow_rulings(&mut plan, &waiting[0].0, ruling).await?;
        let applied = plan.apply(self, import).await?;

        let settle = |(index, (mut row, held)): (usize, (ImportRow, HeldGame))| {
            match &plan.items[index].fate {
                Fate::Out(remark) => restate(&mut row, Remark::clone(remark), to_json(&held)),
                fate => {
                    let added = applied.added.iter().find(|(added, _)| *added == index).map(|(_, id)| *id);
                    row.game_id =
                        if let Fate::Bind(_, Some(id)) | Fate::Update(_, id) = *fate { Some(id) } else { added };
                    close(
                        &mut row,
                        plan.status(index).unwrap_or(Status::Skipped),
                        if index == 0 { ruling.action } else { RulingAction::Add },
                    );
                }
            }
            row
        };
        Ok(waiting.into_iter().enumerate().map(settle).collect())
    }

    /// Sets the fate of the ruled row, which is the first, and lets the others take the usual checks.
    async fn follow_rulings(&mut self, plan: &mut Plan, row: &ImportRow, ruling: &Ruling) -> Result<()> {
        let earlier = plan.items[0].binding.map(|index| plan.bindings[index as usize].clone());
        let has_same_id = earlier
            .as_ref()
            .is_some_and(|earlier| earlier.key_hash.is_some() && earlier.key_hash == plan.items[0].identity.key_hash);
        let was_asked = ["possible_duplicate", "possible_correction", "contradiction"].contains(&&*row.notice.code);
        // A row that was held for a name or a date, and is one that the source already has, takes the place of that one.
        let action = if ruling.action == RulingAction::Add && !was_asked && earlier.is_some() {
            RulingAction::Replace
        } else {
            ruling.action
        };
        let game = ruling.game.or(row.game_id).or(earlier.as_ref().and_then(|earlier| earlier.game_id));
        let own = earlier.filter(|earlier| match action {
            RulingAction::Add => false,
            RulingAction::Ignore => has_same_id,
            RulingAction::Same | RulingAction::Replace => earlier.game_id == game,
        });
        if own.is_none()
            && let Some(other) = plan.items[0].binding.take().map(|index| plan.bindings[index as usize].clone())
        {
            let state = if other.state == BindingState::Shared { other.state } else { BindingState::Left };
            self.db.save_one(&Binding { state, key_hash: other.key_hash.filter(|_| !has_same_id), ..other }).await?;
        }
        let state = own
            .as_ref()
            .filter(|own| own.state != BindingState::Shared)
            .map_or(BindingState::Shared, |_| BindingState::Bound);

        plan.items[0].fate = match action {
            RulingAction::Add => Fate::Open,
            RulingAction::Ignore => {
                own.map_or(Fate::Bind(BindingState::Ignored, None), |own| Fate::Bind(state, own.game_id))
            }
            RulingAction::Same | RulingAction::Replace => {
                let message = text!("Say which game this row is.", "この行がどの対局に当たるかを指定してください。");
                let game = self.game(game.ok_or_else(|| Error::invalid("game", message))?).await?;
                plan.load_games(self, vec![game.id]).await?;
                match &plan.items[0].problem {
                    _ if action == RulingAction::Same => Fate::Bind(state, Some(game.id)),
                    Some(problem) => Fate::Out(problem.clone()),
                    None => Fate::Update(state, game.id),
                }
            }
        };
        for item in plan.items.iter_mut().skip(1).filter(|item| item.binding.is_some() && item.problem.is_none()) {
            let message = text!("This row has changed since it went in.", "この行は、取り込んだ後に変更されています。");
            item.problem = Some(Remark::held("possible_correction", message).into());
        }
        let ruled = was_asked.then(|| std::mem::replace(&mut plan.items[0].fate, Fate::Unchanged));
        plan.hold_duplicates(self).await?;
        ruled.into_iter().for_each(|fate| plan.items[0].fate = fate);
        plan.hold_back_problems();
        Ok(())
    }

    /// Takes the ruling's word on the row's first unknown name. Gives that name's key if it now means someone in every row.
    async fn answer_name(
        &mut self,
        import: &mut Import,
        held: &mut HeldGame,
        ruling: &Ruling,
    ) -> Result<Option<String>> {
        if ruling.member.is_none() && !ruling.create && ruling.points.is_none() {
            return Ok(None);
        }
        let directory = Directory::new(self.db.every_member().await?);
        let found = held.row.players.each_ref().map(|player| directory.find(&player.name, player.pin));
        let seat = (0..2).find(|&seat| held.chosen[seat].is_none() && !matches!(found[seat], Ok(Some(_)))).ok_or_else(
            || {
                Error::invalid(
                    if ruling.create { "create" } else { "member" },
                    text!("Both of the row's players are known.", "この行の対局者は2人とも分かっています。"),
                )
            },
        )?;
        let Player { name, pin, rank, points } = held.row.players[seat].clone();
        // A card number, or a name that is broken or shared, would mislead as an alias.
        let may_be_alias =
            found[seat].is_ok() && !is_broken(&name) && matches!(MemberRef::from_person(&name), MemberRef::Name(_));
        let checked_name = limits::name(name.to_string()).map_err(|message| Error::invalid("member", message));

        let id = if let Some(member) = &ruling.member {
            let was = self.find("member", member).await?.member;
            let mut became = was.clone();
            became.aliases.extend(checked_name.ok().filter(|_| may_be_alias && !was.erased));
            self.update_member(&was, &became).await?;
            let id = was.id;
            self.log_changes(import, vec![Change::Member { was, became, binding: None }]).await?;
            id
        } else {
            let by_rank = rank.map(|rank| self.rules().bands().starting_points(rank));
            let points = ruling.points.or(points.map(i64::from)).or(by_rank).or(Policy::of(import).default_points);
            let points = points.ok_or_else(|| no_points(&name).notice.message).and_then(limits::points);
            let mut member = Member {
                name: checked_name?,
                aliases: pin.map(pin_alias).into_iter().collect(),
                opening_points: points.map_err(|message| Error::invalid("points", message))?,
                id: self.ids.next(Counter::Member),
                import_id: Some(import.id),
                ..self.blank_member()
            };
            rank.into_iter().for_each(|rank| member.set_rank(Some(rank), None, false));
            self.enrol(std::slice::from_ref(&member)).await?;
            import.members_created += 1;
            member.id
        };
        held.chosen[seat] = Some(id);
        Ok(may_be_alias.then(|| names::loose_key(&name)))
    }

    async fn settle_member(&mut self, import: &mut Import, mut row: ImportRow, ruling: &Ruling) -> Result<ImportRow> {
        let mut draft: MemberRow = draft_of(&row)?;
        let mut roster = Roster::new(self, import, Policy::of(import), &[]).await?;
        let binding = Binding { content_hash: content_hash(&draft), ..roster.binding(self, import, &draft) };
        draft.points = ruling.points.map(|points| points as i32).or(draft.points);
        let is_taken = |roster: &Roster, by_other_than| {
            draft
                .number
                .as_deref()
                .and_then(|number| roster.directory.with_number(number))
                .is_some_and(|holder| holder.id != by_other_than)
        };

        let planned =
            match (ruling.action, self.find_id("member", ruling.member.as_ref()).await?, row.member_ids.as_slice()) {
                (RulingAction::Ignore, ..) => Ok(roster.ignore(binding)),
                (RulingAction::Add, None, _) => {
                    let number = draft.number.clone().filter(|_| !is_taken(&roster, 0));
                    roster.create(self, import, &MemberRow { number, ..draft.clone() }, binding)
                }
                (action, Some(id), _) | (action, None, &[id]) if id > 0 => {
                    let (id, mut details) = (roster.directory.current(id), draft.clone());
                    details.number.take_if(|_| is_taken(&roster, id));
                    // `same` keeps the member's own name and number, and the row's name becomes an alias.
                    let member = roster.directory.member(id);
                    if action != RulingAction::Replace {
                        let name = std::mem::replace(&mut details.name, member.name.clone());
                        details
                            .aliases
                            .extend((roster.directory.called(&name).is_empty() && !is_broken(&name)).then_some(name));
                        details.number.take_if(|_| member.number.is_some());
                    }
                    roster.update(self, id, &details, binding)
                }
                _ => {
                    return Err(Error::invalid(
                        "member",
                        text!("Say which member this row is.", "この行がどの会員に当たるかを指定してください。"),
                    ));
                }
            };
        match planned {
            Ok(status) => close(&mut row, status, ruling.action),
            Err(remark) => restate(&mut row, remark, to_json(&draft)),
        }
        roster.apply(self, import).await.map(|()| row)
    }
}

fn draft_of<T: DeserializeOwned>(row: &ImportRow) -> Result<T> {
    let unreadable = |cause| store::Error::Corrupt(format!("the draft of held row {}: {cause}", row.id));
    Ok(serde_json::from_str(row.draft.as_deref().unwrap_or_default()).map_err(unreadable)?)
}

fn close(row: &mut ImportRow, status: Status, action: RulingAction) {
    (row.status, row.settled, row.draft) = (status, Some(action.into()), None);
}

fn restate(row: &mut ImportRow, remark: Remark, draft: String) {
    Remark { status: row.status, notice: row.notice, member_ids: row.member_ids, game_id: row.game_id } = remark;
    row.draft = (row.status == Status::Held).then_some(draft);
}
