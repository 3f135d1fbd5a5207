//! A tournament as every page, sheet and file of it draws on it.

use std::collections::HashMap;

use crate::access::Permission;
use crate::club::tournaments;
use crate::error::Result;
use crate::handicap::Color;
use crate::http::display::words;
use crate::ledger::{Context, Tx};
use crate::model::{EntrantId, MemberId, TournamentId};
use crate::text::{Language, text};
use crate::tournament::{Encounter, Event, Format, Pairing, Score, Standing, Tiebreak, standings};

pub struct Overview {
    pub event: Event,
    pub standings: Vec<Standing>,
    /// Of whoever asked for it.
    pub context: Context,
    told_apart: HashMap<EntrantId, String>,
}

pub struct Table<'a> {
    pub pairing: &'a Pairing,
    /// Its terms in words, unless it is cancelled.
    pub summary: String,
    /// Black, then White.
    pub sides: [Side<'a>; 2],
    /// The first of its class, in a tournament that has classes.
    pub begins_class: Option<&'a str>,
    results: Option<[Score; 2]>,
}

pub struct Side<'a> {
    pub entrant: EntrantId,
    pub member: MemberId,
    pub name: &'a str,
    pub color: &'static str,
    pub has_won: bool,
}

impl Table<'_> {
    pub fn is_drawn(&self) -> bool {
        self.results == Some([Score::HALF; 2])
    }

    /// What a form that acts on it shows.
    pub fn about(&self) -> String {
        format!("entrant:{} entrant:{}", self.sides[0].entrant, self.sides[1].entrant)
    }
}

impl Overview {
    pub async fn read(tx: &mut Tx, id: TournamentId) -> Result<Self> {
        let event = tournaments::read(tx, id).await?;
        Ok(Self { standings: standings(&event), event, context: Context::clone(tx), told_apart: HashMap::new() })
    }

    /// For the pages at which results are entered and read. A certificate or a federation's file has plain names.
    pub fn telling_namesakes_apart(self) -> Self {
        let name = |entrant: &EntrantId| (*entrant, self.context.club.name_told_apart(self.member(entrant)));
        Self { told_apart: self.event.players.keys().map(name).collect(), ..self }
    }

    pub fn language(&self) -> Language {
        self.context.language()
    }

    pub fn id(&self) -> TournamentId {
        self.event.tournament.id
    }

    pub fn is(&self, format: Format) -> bool {
        self.event.format() == format
    }

    pub fn is_finished(&self) -> bool {
        self.event.tournament.finished_at.is_some()
    }

    pub fn may_be_run(&self) -> bool {
        !self.is_finished() && self.context.may(Permission::RunTournaments)
    }

    pub fn member(&self, entrant: &EntrantId) -> MemberId {
        self.event.entrant(*entrant).member_id
    }

    pub fn name(&self, entrant: &EntrantId) -> &str {
        self.told_apart.get(entrant).unwrap_or(&self.context.club.member(self.member(entrant)).name)
    }

    /// For a narrow cell: the first word, or the whole name where another entrant shares that.
    pub fn short_names(&self) -> HashMap<EntrantId, &str> {
        let first_word = |entrant: &EntrantId| self.name(entrant).split_whitespace().next().unwrap_or_default();
        let mut bearers: HashMap<&str, usize> = HashMap::new();
        for entrant in self.event.players.keys() {
            *bearers.entry(first_word(entrant)).or_default() += 1;
        }
        let short = |entrant: &EntrantId| {
            if bearers[first_word(entrant)] == 1 { first_word(entrant) } else { self.name(entrant) }
        };
        self.event.players.keys().map(|entrant| (*entrant, short(entrant))).collect()
    }

    /// Empty for someone in no class.
    pub fn class_name(&self, entrant: &EntrantId) -> String {
        self.event.class_of(*entrant).map(|class| words::class(self.language(), class)).unwrap_or_default()
    }

    /// Their rank or their points, whichever the terms go by.
    pub fn strength(&self, entrant: &EntrantId) -> String {
        let strength = self.event.players[entrant].strength;
        let goes_by_rank = self.is(Format::Mcmahon) || self.event.handicaps.uses_ranks();
        if goes_by_rank || !words::shows_points(&self.context, &self.member(entrant)) {
            strength.rank.label(self.language())
        } else {
            words::not_alone(
                self.language(),
                words::points(self.language(), strength.points),
                strength.points,
                strength.rank,
            )
        }
    }

    pub fn tables(&self, round: i64) -> Vec<Table<'_>> {
        let encounters = self.event.encounters();
        let played: HashMap<_, &Encounter<'_>> = encounters
            .iter()
            .filter_map(|encounter| Some((encounter.game.and(encounter.pairing)?.id, encounter)))
            .collect();
        let (mut tables, mut class) = (Vec::new(), None);
        for (pairing, meeting) in self.event.round(round).filter_map(|pairing| Some((pairing, pairing.meeting()?))) {
            let encounter = played.get(&pairing.id);
            let players = encounter.map_or(meeting.players, |encounter| encounter.players);
            let side = |(color, name): (Color, &'static str)| Side {
                entrant: players[color],
                member: self.member(&players[color]),
                name: self.name(&players[color]),
                color: name,
                has_won: encounter.and_then(|encounter| encounter.winner()) == Some(players[color]),
            };
            let own_class = self.event.class_of(pairing.black_id);
            tables.push(Table {
                pairing,
                summary: if pairing.cancelled {
                    text!("Cancelled", "中止").say(self.language())
                } else {
                    meeting.terms().summary(self.language())
                },
                sides: [(Color::Black, "black"), (Color::White, "white")].map(side),
                begins_class: own_class.filter(|_| own_class != class),
                results: encounter.map(|encounter| encounter.results.black_first()),
            });
            class = own_class;
        }
        tables
    }

    pub fn byes(&self, round: i64) -> Vec<EntrantId> {
        self.event.round(round).filter(|pairing| pairing.white_id.is_none()).map(|bye| bye.black_id).collect()
    }

    pub fn word_for_a_bye(&self) -> String {
        match self.event.format() {
            Format::League | Format::Match => text!("Resting", "手空き").say(self.language()),
            _ => text!("Bye", "不戦勝").say(self.language()),
        }
    }

    pub fn standings_by_class(&self) -> impl Iterator<Item = &[Standing]> {
        self.standings.chunk_by(|one, other| self.event.class_of(one.entrant) == self.event.class_of(other.entrant))
    }

    pub fn tiebreaks(&self) -> Vec<Tiebreak> {
        self.event.settings().tiebreaks(self.event.format())
    }

    pub fn figure(&self, standing: &Standing, tiebreak: &Tiebreak) -> String {
        match tiebreak {
            Tiebreak::Score => standing.score.to_string(),
            Tiebreak::Wins => standing.wins.to_string(),
            Tiebreak::WinsLessLosses => words::signed(&(standing.wins - standing.losses)),
            Tiebreak::WinRate => format!("{:.3}", standing.win_rate()),
            Tiebreak::Sos => standing.sos.to_string(),
            Tiebreak::Sosos => standing.sosos.to_string(),
            Tiebreak::Sodos => standing.sodos.to_string(),
            Tiebreak::Direct => standing.direct.map_or("—".to_owned(), |wins| wins.to_string()),
        }
    }

    /// The one figure that the wall has room for.
    pub fn headline(&self, standing: &Standing) -> String {
        if self.event.format().is_swiss() {
            return text!("{}", "{}点", standing.score).say(self.language());
        }
        words::record(self.language(), &standing.wins, &standing.losses, &standing.jigo)
    }

    /// Each team of a class with what it has won, the leader first.
    pub fn teams(&self, class: &[Standing]) -> Vec<(&str, Score)> {
        let team =
            |standing: &Standing| Some((self.event.entrant(standing.entrant).team.as_deref()?, standing.team_score?));
        let mut teams: Vec<_> = class.iter().filter_map(team).collect();
        teams.dedup();
        teams
    }
}
