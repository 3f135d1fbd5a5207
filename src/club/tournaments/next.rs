//! Making the next tournament from the last.

use serde::Deserialize;
use serde_with::rust::unwrap_or_skip;
use utoipa::ToSchema;

use super::doubts::listed;
use super::entrants::{self, EntrantDraft, MOST_ENTRANTS};
use super::{TournamentDraft, TournamentView, loading};
use crate::access::Permission;
use crate::error::{Code, Error, Result};
use crate::input::{Input, Patch, field_names};
use crate::ledger::{Context, WriteTx};
use crate::limits::within;
use crate::model::{EntrantId, TournamentId};
use crate::text::text;
use crate::tournament::{Berth, Event, Format, Obstacle, Settings, Succession, next_field};

/// With neither `up` nor `top`, it is the same as last time. Any setting of a tournament may be sent beside these.
#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = NextTournament, example = json!({"name": "11月リーグ", "up": 2}))]
pub struct NextDraft {
    pub name: String,
    /// By default the last one's.
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub format: Option<Format>,
    /// So many players or teams of each class change places with as many of the class above.
    pub up: Option<i64>,
    /// The first so many of each class go into one class, seeded.
    pub top: Option<i64>,
    #[serde(skip)]
    pub settings: Patch,
}

impl NextDraft {
    pub fn read(input: Input) -> Result<Self> {
        let (draft, settings) = input.read_beside(field_names::<Settings>())?;
        Ok(Self { settings, ..draft })
    }

    fn succession(&self) -> Result<Succession> {
        let count =
            |field, count| within(1..=MOST_ENTRANTS as i64)(count).map_err(|cause| Error::invalid(field, cause));
        match (self.up, self.top) {
            (None, None) => Ok(Succession::AsBefore),
            (Some(up), None) => Ok(Succession::Exchange(count("up", up)? as usize)),
            (None, Some(top)) => Ok(Succession::Top(count("top", top)? as usize)),
            (Some(_), Some(_)) => Err(Error::invalid(
                "top",
                text!("Give up or top, not both.", "up と top は、どちらか一方だけ指定してください。"),
            )),
        }
    }
}

/// Whoever has left the club since is not entered.
pub async fn create(tx: &mut WriteTx, last: TournamentId, draft: NextDraft) -> Result<TournamentView> {
    tx.require(Permission::HoldTournaments)?;
    let (last, succession) = (super::read(tx, last).await?, draft.succession()?);
    let berths = berths(tx, &last, succession)?;
    let format = draft.format.unwrap_or(last.format());
    let settings = settings_carried_over(tx, &last, format, succession);
    let new = TournamentDraft { name: Some(draft.name), format: Some(format), settings: draft.settings };
    let id = super::create_from(tx, settings, new).await?.id;
    let (mut event, teams) = (loading::event_to_change(tx, id).await?, last.teams());
    for Berth { competitor, class, seed } in berths {
        let line_up = teams.as_ref().map_or(vec![competitor], |teams| teams.line_ups[&competitor].clone());
        for (board, player) in (1..).zip(line_up) {
            let was = last.entrant(player).clone();
            if tx.club.member(was.member_id).erased || !tx.club.member(was.member_id).is_active() {
                continue;
            }
            let (seed, team_seed) = if teams.is_some() { (Some(board), seed) } else { (seed, None) };
            let draft = EntrantDraft {
                class: Some(class.clone()),
                team: Some(was.team),
                club: Some(was.club),
                seed: Some(seed),
                team_seed: Some(team_seed),
                ..EntrantDraft::default()
            };
            entrants::put_in(tx, &mut event, was.member_id, draft).await?;
        }
    }
    super::get(tx, id).await
}

/// Who would be where, of the players or of the teams.
pub fn berths(context: &Context, last: &Event, succession: Succession) -> Result<Vec<Berth>> {
    let open = last.open_pairings().count();
    if open > 0 && succession != Succession::AsBefore && !last.is_finished() {
        let cause = text!(
            "The next event goes by this one's places, and games have no result: {open}.",
            "次の大会は今回の順位で決まりますが、結果のない対局が{open}局あります。"
        );
        return Err(Error::new(Code::ResultsMissing, cause));
    }
    let finished = last.as_finished();
    let competitors = finished.teams().map_or(finished, |teams| teams.event);
    let berths = next_field(&competitors, succession).map_err(|obstacle| refusal(context, last, obstacle))?;
    for (index, berth) in berths.iter().enumerate().filter(|_| last.has_teams()) {
        let team = |berth: &Berth| &last.entrant(berth.competitor).team;
        if berths[..index].iter().any(|other| other.class == berth.class && team(other) == team(berth)) {
            return Err(two_teams_of_one_name(context, last, berth.competitor));
        }
    }
    Ok(berths)
}

fn settings_carried_over(context: &Context, last: &Event, format: Format, succession: Succession) -> Settings {
    let mut settings = last.settings().clone();
    if format != last.format() {
        let team_size = settings.team_size.filter(|_| format.takes_a_team_size());
        settings = Settings {
            rounds: None,
            games_per_pair: None,
            min_games: None,
            tiebreaks: Vec::new(),
            team_size,
            ..settings
        };
    }
    if matches!(succession, Succession::Top(_)) {
        settings.classes.clear();
    }
    if context.ranks().stand_for_the_points() {
        settings.prizes.clear();
    }
    // No day is in two seasons, and none between them is lost.
    let day_after = settings.ends_on.take().and_then(|last_day| last_day.tomorrow().ok());
    settings.starts_on = (format == Format::Season).then(|| day_after.unwrap_or(context.today()));
    settings
}

fn refusal(context: &Context, last: &Event, obstacle: Obstacle) -> Error {
    match obstacle {
        Obstacle::PlaceShared(level) => {
            let (en, ja) = listed(context, last, &level);
            let detail = text!(
                "These are level, and only some of them can go: {en}. Part them by lot first.",
                "{ja}が同じ順位のため、だれが入るかを決められません。先に、同順位の中の順番を決めてください。"
            );
            Error::new(Code::PlaceShared, detail)
        }
        Obstacle::ClassTooSmall(of_the_class) => {
            let message = text!(
                "Too few have a place for so many to move.",
                "順位の付いた方が少ないため、この数では入れ替えられません。"
            );
            Error::invalid("up", message.about(last.class_of(of_the_class).unwrap_or_default()))
        }
        Obstacle::OneClass => Error::invalid(
            "up",
            text!("There are no two classes to move between.", "入れ替えには、クラスが2つ以上必要です。"),
        ),
    }
}

fn two_teams_of_one_name(context: &Context, last: &Event, team: EntrantId) -> Error {
    let (en, ja) = listed(context, last, &[team]);
    let message = text!(
        "Two teams called {en} would be in one class. Give one of them another name first.",
        "同じクラスに、{ja}という名前のチームが2つ入ってしまいます。先に一方の名前を変えてください。"
    );
    Error::invalid("name", message)
}
