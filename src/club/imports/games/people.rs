//! The first step: who each row's players are, and whether its values are within bounds.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::Timestamp;

use super::identity::Identity;
use super::{Fate, Item, Plan};
use crate::club::imports::directory::{has_pin, is_only_an_alias, is_planned, no_points, pin_alias};
use crate::club::imports::report::Remark;
use crate::club::limits;
use crate::club::lookup::MemberRef;
use crate::formats::{GameRow, Player, Rejected};
use crate::handicap::Rank;
use crate::ledger::Context;
use crate::model::{Member, MemberId};
use crate::points::calendar::Moment;
use crate::report::Status;
use crate::text::{excerpt, text};

type Found = Result<MemberId, Arc<Remark>>;
/// By name and PIN.
type Known = HashMap<(Arc<str>, Option<u32>), Found>;

/// What the file says of a new member's strength, each from the earliest game that says it.
#[derive(Default)]
struct Strength {
    points: Option<(Timestamp, i64)>,
    rank: Option<(Timestamp, Rank)>,
}

impl Plan {
    /// `chosen` gives the members that a person picked for a row's two names.
    pub fn identify_people(&mut self, tx: &Context, chosen: impl Fn(usize) -> [Option<MemberId>; 2]) {
        let mut rows = std::mem::take(&mut self.rows);
        let unchosen = rows.iter().enumerate().flat_map(|(index, row)| {
            row.players.iter().zip(chosen(index)).filter_map(|(player, id)| id.is_none().then_some(player))
        });
        let known = self.find_all(tx, unchosen);
        let mut strengths: HashMap<MemberId, Strength> = HashMap::new();
        for (index, row) in rows.iter_mut().enumerate() {
            let found = [0, 1].map(|seat| match (chosen(index)[seat], &row.players[seat]) {
                (Some(id), _) => Ok(self.directory.current(id)),
                (None, player) => known[&(player.name.clone(), player.pin)].clone(),
            });
            let moment = row.when.map(|when| tx.club.calendar.place(when, tx.now));
            for (id, player) in found
                .iter()
                .zip(&row.players)
                .filter_map(|(id, player)| Some((*id.as_ref().ok().filter(|&&id| is_planned(id))?, player)))
            {
                strengths.entry(id).or_default().note(player, moment.map_or(Timestamp::MAX, |moment| moment.at));
            }

            let [first, second] = found;
            let players = first.and_then(|first| Ok([first, second?]));
            let problem = check_values(tx, row, moment).map_err(Arc::new).and(players.clone()).and_then(|players| {
                self.check_players(row, players).and_then(|()| check_doubts(row)).map_err(Arc::new)
            });
            let day = moment.map(|moment| moment.day);
            self.items.push(Item {
                identity: Identity::default(),
                players: players.ok(),
                day,
                problem: problem.err(),
                binding: None,
                fate: Fate::Open,
            });
        }
        self.rows = rows;
        self.give_starting_points(tx, &strengths);
    }

    fn find_all<'a>(&mut self, tx: &Context, players: impl Iterator<Item = &'a Player>) -> Known {
        let mut known = Known::new();
        for player in players {
            known.entry((player.name.clone(), player.pin)).or_insert_with(|| self.find(tx, player).map_err(Arc::new));
        }
        if self.directory.planned == 0 {
            return known;
        }
        // A member whom the file creates may share a surname that an earlier row took for an alias.
        for ((name, pin), found) in &mut known {
            if let Ok(id) = *found
                && !is_planned(id)
                && let Err(remark) = self.directory.find(name, *pin)
            {
                *found = Err(remark.into());
            }
        }
        known
    }

    fn find(&mut self, tx: &Context, player: &Player) -> Result<MemberId, Remark> {
        if let Some(id) = self.directory.find(&player.name, player.pin)? {
            if let Some(pin) = player.pin.filter(|_| !has_pin(self.directory.member(id))) {
                let mut member = self.directory.member(id).clone();
                member.aliases.push(pin_alias(pin));
                self.directory.put(member);
                self.new_pins.insert(id, pin);
            }
            return Ok(id);
        }
        if let Some(doubt) = self.directory.doubt_about(&player.name) {
            return Err(doubt);
        }
        if !self.policy.create_members || matches!(MemberRef::from_person(&player.name), MemberRef::Number(_)) {
            return Err(self.directory.unknown(&player.name));
        }
        let name = limits::name(player.name.to_string()).map_err(Remark::beyond_limit("name"))?;
        Ok(self.directory.plan(Member {
            name,
            aliases: player.pin.map(pin_alias).into_iter().collect(),
            ..Member::blank(tx.now)
        }))
    }

    /// Also finds the seat of a winner who is spelled unlike either player.
    fn check_players(&self, row: &mut GameRow, players: [MemberId; 2]) -> Result<(), Remark> {
        if players[0] == players[1] {
            let name = &self.directory.member(players[0]).name;
            return Err(Remark::new(
                Status::Invalid,
                "same_member",
                text!("Both players are {name}.", "対局者が2人とも{name}さんになっています。"),
            ));
        }
        let Some(name) = row.rare().winner_name.clone() else { return Ok(()) };
        let meant = self.directory.answering_to(&name);
        let may_mean = |name, id| is_only_an_alias(name, &meant) && self.directory.may_mean(name, id);
        let seat = match players.map(|player| meant.iter().any(|member| member.id == player)) {
            [true, false] if !may_mean(&name, players[1]) => Some(0),
            [false, true] if !may_mean(&name, players[0]) => Some(1),
            _ => None,
        };
        if seat.is_none() || row.result.winner().flatten().is_some_and(|told| Some(told) != seat) {
            let name = excerpt(&name);
            let message = text!(
                "The winner, {name}, is neither player, or not the one that the result gives.",
                "勝者「{name}」がどちらの対局者でもないか、結果と食い違っています。"
            );
            return Err(Remark::new(Status::Invalid, "bad_winner", message));
        }
        row.result = row.result.map(|_| seat);
        Ok(())
    }

    fn give_starting_points(&mut self, tx: &Context, strengths: &HashMap<MemberId, Strength>) {
        let mut lacking = HashMap::new();
        for (&id, strength) in strengths {
            let mut member = self.directory.member(id).clone();
            let rank = strength.rank.map(|(_, rank)| rank);
            let points = strength.points.map(|(_, points)| points);
            match self.policy.starting_points(points, rank, tx.rules()).map(limits::points) {
                Some(Ok(points)) => member.opening_points = points,
                Some(Err(message)) => drop(lacking.insert(id, Arc::new(Remark::beyond_limit("points")(message)))),
                None => drop(lacking.insert(id, Arc::new(no_points(&member.name)))),
            }
            if rank.is_some() {
                member.set_rank(rank, None, false);
            }
            self.directory.put(member);
        }
        for item in self.items.iter_mut().filter(|item| item.problem.is_none()) {
            item.problem = item.players.iter().flatten().find_map(|id| lacking.get(id)).cloned();
        }
    }
}

impl Strength {
    fn note(&mut self, player: &Player, at: Timestamp) {
        fn keep_earliest<T>(kept: &mut Option<(Timestamp, T)>, at: Timestamp, value: Option<T>) {
            if value.is_some() && kept.as_ref().is_none_or(|(earliest, _)| at < *earliest) {
                *kept = value.map(|value| (at, value));
            }
        }
        keep_earliest(&mut self.points, at, player.points.map(i64::from));
        keep_earliest(&mut self.rank, at, player.rank);
    }
}

fn check_values(tx: &Context, row: &GameRow, moment: Option<Moment>) -> Result<(), Remark> {
    let ahead = moment.map(|moment| tx.club.calendar.check_not_ahead(moment, tx.now));
    ahead.transpose().map_err(|message| Remark::new(Status::Invalid, "bad_date", message))?;
    row.stones.map(|stones| limits::stones(stones.into())).transpose().map_err(Remark::beyond_limit("stones"))?;
    row.komi.map(|komi| limits::komi(komi.points())).transpose().map_err(Remark::beyond_limit("komi"))?;
    row.board.map(|size| limits::board(size.into())).transpose().map_err(Remark::beyond_limit("board"))?;
    row.event.as_deref().map(limits::check_title).transpose().map_err(Remark::beyond_limit("event"))?;
    row.rare().note.clone().map(limits::note).transpose().map_err(Remark::beyond_limit("note"))?;
    Ok(())
}

fn check_doubts(row: &GameRow) -> Result<(), Remark> {
    let is_answered = |code: &str| code.ends_with("_date") && row.when.is_some();
    if let Some(doubt) = row.rare().doubt.as_deref().filter(|doubt| !is_answered(&doubt.code)) {
        return Err(Rejected(Status::Held, doubt.clone()).into());
    }
    if row.when.is_none() {
        return Err(Remark::held(
            "no_date",
            text!(
                "The game has no date. Give one, or import with date.",
                "対局日がありません。日付を書くか、「日付がない対局の日付」（date）を指定して取り込んでください。"
            ),
        ));
    }
    Ok(())
}
