//! A tournament as every page, sheet and file of it draws on it.

use std::collections::{HashMap, HashSet};

use crate::access::Permission;
use crate::club::tournaments;
use crate::error::Result;
use crate::http::display::words;
use crate::ledger::{Context, Tx};
use crate::model::{EntrantId, MemberId, TournamentId};
use crate::text::{Language, label, text};
use crate::tournament::{Event, Format, Standing, Teams, standings};

pub struct Overview {
    pub event: Event,
    pub standings: Vec<Standing>,
    /// Of whoever asked for it.
    pub context: Context,
    /// The overview of the teams has them too.
    pub teams: Option<Teams>,
    of_teams: Option<Box<Overview>>,
    /// Those that are not just the member's: a team's, or a namesake's.
    names: HashMap<EntrantId, String>,
    /// Those of whom only the results are shown.
    nameless: HashSet<EntrantId>,
}

impl Overview {
    pub async fn read(tx: &mut Tx, id: TournamentId) -> Result<Self> {
        let mut overview = Self::of(&Context::clone(tx), tournaments::read(tx, id).await?);
        overview.teams = overview.event.teams();
        overview.of_teams = overview.teams.clone().map(|teams| {
            let names = teams.line_ups.keys().map(|&team| (team, teams.name(team).to_owned())).collect();
            Box::new(Self { names, teams: Some(teams.clone()), ..Self::of(tx, teams.event) })
        });
        Ok(overview)
    }

    fn of(context: &Context, event: Event) -> Self {
        Self {
            standings: standings(&event),
            event,
            context: context.clone(),
            teams: None,
            of_teams: None,
            names: HashMap::new(),
            nameless: HashSet::new(),
        }
    }

    /// Of those who are placed: the teams, or else the players. Every table and bracket can be drawn of either.
    pub fn sides(&self) -> &Self {
        self.of_teams.as_deref().unwrap_or(self)
    }

    /// That of the teams, if there are any, and then that of the players.
    pub fn levels(&self) -> Vec<&Self> {
        self.of_teams.as_deref().into_iter().chain([self]).collect()
    }

    /// Whether its entrants are teams.
    pub fn is_of_teams(&self) -> bool {
        self.event.board_wins.is_some()
    }

    /// A player's team, where teams count. Otherwise it is empty.
    pub fn team(&self, entrant: &EntrantId) -> &str {
        self.event.entrant(*entrant).team.as_deref().filter(|_| self.event.has_teams()).unwrap_or_default()
    }

    pub fn round_name(&self, round: &i64) -> String {
        self.sides().event.round_name(*round, None).say(self.language())
    }

    /// For the pages at which results are entered and read. A certificate or a federation's file has plain names.
    pub fn telling_namesakes_apart(self) -> Self {
        let name = |entrant: &EntrantId| (*entrant, self.context.club.name_told_apart(self.member(entrant)));
        Self { names: self.event.players.keys().map(name).collect(), ..self }
    }

    /// The others are numbered in the order of their places, which holds in this event alone.
    pub fn naming_only(self, is_named: impl Fn(MemberId) -> bool) -> Self {
        let entrants = self.standings.iter().map(|standing| standing.entrant);
        let nameless = Vec::from_iter(entrants.filter(|entrant| !is_named(self.member(entrant))));
        let word = label::NAMELESS.say(self.language());
        let numbered = |number: usize| text!("{word} {number}", "{word}{number}").say(self.language());
        let names = nameless.iter().copied().zip((1..).map(numbered)).collect();
        Self { names, nameless: nameless.into_iter().collect(), ..self }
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
        self.names.get(entrant).unwrap_or(&self.context.club.member(self.member(entrant)).name)
    }

    /// For a narrow cell: the first word, or the whole name where another entrant shares that.
    pub fn short_names(&self) -> HashMap<EntrantId, &str> {
        let first_word = |entrant: &EntrantId| self.name(entrant).split_whitespace().next().unwrap_or_default();
        let mut bearers: HashMap<&str, usize> = HashMap::new();
        for entrant in self.event.players.keys() {
            *bearers.entry(first_word(entrant)).or_default() += 1;
        }
        let short = |entrant: &EntrantId| {
            if bearers[first_word(entrant)] == 1 && !self.is_of_teams() {
                first_word(entrant)
            } else {
                self.name(entrant)
            }
        };
        self.event.players.keys().map(|entrant| (*entrant, short(entrant))).collect()
    }

    /// Empty for someone in no class.
    pub fn class_name(&self, entrant: &EntrantId) -> String {
        self.event.class_of(*entrant).map(|class| words::class(self.language(), class)).unwrap_or_default()
    }

    pub fn goes_by_rank(&self) -> bool {
        self.is(Format::Mcmahon) || self.event.handicaps.uses_ranks() || !self.event.settings().promotions.is_empty()
    }

    /// Their rank or their points, whichever the terms go by.
    pub fn strength(&self, entrant: &EntrantId) -> String {
        if self.is_of_teams() || self.nameless.contains(entrant) {
            return String::new();
        }
        let strength = self.event.players[entrant].strength;
        let goes_by_rank = self.goes_by_rank();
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

    pub fn standings_by_class(&self) -> impl Iterator<Item = &[Standing]> {
        self.standings.chunk_by(|one, other| self.event.class_of(one.entrant) == self.event.class_of(other.entrant))
    }
}
