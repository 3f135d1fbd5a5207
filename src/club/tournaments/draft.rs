//! A tournament's settings as a caller writes them, and the checks on the way in.

use serde::Deserialize;
use serde_with::rust::{double_option, unwrap_or_skip};
use utoipa::ToSchema;

use crate::club::chart::{CLUB_SYSTEM, unknown_system};
use crate::error::{Code, Error, Faults, Refusal, Result};
use crate::handicap::{Board, Rank};
use crate::ledger::Context;
use crate::limits::{self, nullable, or_none, within};
use crate::points::calendar::parse_day;
use crate::points::result::Outcome;
use crate::text::{Text, excerpt, text};
use crate::tournament::{Band, Event, Format, Jigo, PointsBasis, Tiebreak, Tournament};

pub const MOST_ROUNDS: i64 = 200;
const MOST_CLASSES: usize = 50;
const MOST_PRIZES: usize = 100;

/// A new tournament needs `name` and `format`. In a change, what is left out stays, and null brings the default back.
#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"name": "秋の大会", "format": "swiss"}))]
pub struct TournamentDraft {
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub name: Option<String>,
    /// Like `classes`, it cannot change once play has begun.
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub format: Option<Format>,
    /// 4 in Swiss and McMahon. A league and a match have by default as many as their field allows.
    #[serde(default, with = "double_option")]
    pub rounds: Option<Option<i64>>,
    /// 1 in a league. A season has by default no limit.
    #[serde(default, with = "double_option")]
    pub games_per_pair: Option<Option<i64>>,
    /// With `ends_on`: the days of which a season counts the games.
    #[serde(default, with = "double_option")]
    pub starts_on: Option<Option<String>>,
    #[serde(default, with = "double_option")]
    pub ends_on: Option<Option<String>>,
    /// Whoever has fewer gets no place.
    #[serde(default, with = "double_option")]
    pub min_games: Option<Option<i64>>,
    /// Whether a knockout has a game for third place.
    pub third_place: Option<bool>,
    /// Bands of rank or points, the strongest first, for entrants who are given no class by hand.
    pub classes: Option<Vec<Band>>,
    /// The order of finish. If it has no measure of a player's own results, the format's comes first.
    #[serde(default, with = "double_option")]
    pub tiebreaks: Option<Option<Vec<Tiebreak>>>,
    /// By default as the club's rules have it.
    #[serde(default, with = "double_option")]
    pub jigo: Option<Option<Jigo>>,
    /// A handicap system: by default `club`. McMahon has its own handicap, unless this is `even`.
    #[serde(default, with = "double_option")]
    pub system: Option<Option<String>>,
    /// 19, 13 or 9.
    #[serde(default, with = "double_option")]
    pub board: Option<Option<i64>>,
    /// 9 under McMahon. Otherwise the system's own.
    #[serde(default, with = "double_option")]
    pub max_stones: Option<Option<i64>>,
    /// Of an even game, under McMahon and the rank systems: 6.5.
    #[serde(default, with = "double_option")]
    pub komi: Option<Option<f64>>,
    pub points: Option<PointsBasis>,
    /// False if its games are to move no points.
    pub rated: Option<bool>,
    /// Points for the first places of each class, given at the finish. For an administrator.
    pub prizes: Option<Vec<i64>>,
    /// With `floor`: McMahon's starting scores are held between these ranks, 1d and 20k.
    #[serde(default, with = "double_option")]
    pub bar: Option<Option<String>>,
    #[serde(default, with = "double_option")]
    pub floor: Option<Option<String>>,
    /// McMahon counts a score above this rank, 1d, as no more than it.
    #[serde(default, with = "double_option")]
    pub no_handicap_from: Option<Option<String>>,
    /// McMahon's handicap is the gap in score less this: 1.
    #[serde(default, with = "double_option")]
    pub handicap_less: Option<Option<i64>>,
    /// With `city` and `thinking_minutes`, which each player has: for the EGD file.
    #[serde(default, with = "double_option")]
    pub country: Option<Option<String>>,
    #[serde(default, with = "double_option")]
    pub city: Option<Option<String>>,
    #[serde(default, with = "double_option")]
    pub thinking_minutes: Option<Option<i64>>,
}

impl TournamentDraft {
    pub(super) fn apply(self, context: &Context, tournament: &mut Tournament) -> Result<()> {
        let (mut faults, settings) = (Faults::default(), &mut tournament.settings);
        let rank = |rank: String| rank.parse::<Rank>();
        let system = |name: String| match context.rules().preset(&name) {
            None if name != CLUB_SYSTEM => Err(unknown_system(&name, CLUB_SYSTEM)),
            _ => Ok(name),
        };
        faults.set("name", &mut tournament.name, self.name, limits::title);
        faults.set("rounds", &mut settings.rounds, self.rounds, nullable(within(1..=MOST_ROUNDS)));
        faults.set("games_per_pair", &mut settings.games_per_pair, self.games_per_pair, nullable(within(1..=100)));
        faults.set("starts_on", &mut settings.starts_on, self.starts_on, nullable(|day: String| parse_day(&day)));
        faults.set("ends_on", &mut settings.ends_on, self.ends_on, nullable(|day: String| parse_day(&day)));
        faults.set("min_games", &mut settings.min_games, self.min_games, nullable(within(0..=10_000)));
        faults.set("classes", &mut settings.classes, self.classes, bands);
        faults.set("tiebreaks", &mut settings.tiebreaks, self.tiebreaks, |order| each_once(order.unwrap_or_default()));
        faults.set("system", &mut settings.system, self.system, nullable(system));
        faults.set("board", &mut settings.board, self.board, nullable(|size| Board::try_from(size).map(|_| size)));
        faults.set("max_stones", &mut settings.max_stones, self.max_stones, nullable(within(0..=30)));
        faults.set("komi", &mut settings.komi, self.komi, nullable(limits::komi));
        faults.set("prizes", &mut settings.prizes, self.prizes, prizes);
        faults.set("bar", &mut settings.bar, self.bar, nullable(rank));
        faults.set("floor", &mut settings.floor, self.floor, nullable(rank));
        faults.set("no_handicap_from", &mut settings.no_handicap_from, self.no_handicap_from, nullable(rank));
        faults.set("handicap_less", &mut settings.handicap_less, self.handicap_less, nullable(within(0..=9)));
        faults.set("country", &mut settings.country, self.country, or_none(limits::country));
        faults.set("city", &mut settings.city, self.city, or_none(limits::name));
        faults.set(
            "thinking_minutes",
            &mut settings.thinking_minutes,
            self.thinking_minutes,
            nullable(within(1..=6000)),
        );
        tournament.format = self.format.unwrap_or(tournament.format);
        settings.third_place = self.third_place.unwrap_or(settings.third_place);
        settings.jigo = self.jigo.unwrap_or(settings.jigo);
        settings.points = self.points.unwrap_or(settings.points);
        settings.is_unrated = self.rated.map_or(settings.is_unrated, |rated| !rated);

        if settings.ends_on.is_some() && settings.ends_on < settings.starts_on {
            faults.add("ends_on", text!("It ends before it starts.", "終了日が開始日より前です。"));
        }
        if settings.floor() > settings.bar() {
            faults.add("floor", text!("The floor is above the bar.", "下限が上限より上になっています。"));
        }
        faults.finish()
    }
}

/// What has been played under one format, or in certain classes, would mean something else under others.
pub fn refuse_what_play_has_settled(event: &Event, changed: &Tournament) -> Result<()> {
    let paired = event.rounds_paired();
    if changed.format != Format::Knockout
        && changed.settings.rounds(changed.format).is_some_and(|rounds| rounds < paired)
    {
        let message = text!("{paired} rounds have been paired already.", "すでに{paired}回戦まで組んであります。");
        return Err(Error::invalid("rounds", message));
    }
    let (field, detail) = if changed.format != event.format() {
        (
            "format",
            text!("Play has begun, so the format cannot change.", "対局が始まっているため、方式は変えられません。"),
        )
    } else if changed.settings.classes != event.settings().classes && event.format() != Format::Season {
        (
            "classes",
            text!(
                "Play has begun, so the classes cannot change.",
                "対局が始まっているため、クラス分けは変えられません。"
            ),
        )
    } else if changed.settings.jigo != event.settings().jigo
        && event.format() == Format::Knockout
        && event.games.iter().any(|game| game.outcome == Outcome::Jigo)
    {
        (
            "jigo",
            text!(
                "There has been a jigo, so its rule cannot change.",
                "持碁の対局があったため、持碁の扱いは変えられません。"
            ),
        )
    } else {
        return Ok(());
    };
    if event.has_begun() { Err(Refusal::new(Code::TournamentBegun, detail).at(field).into()) } else { Ok(()) }
}

fn bands(mut bands: Vec<Band>) -> Result<Vec<Band>, Text> {
    if bands.len() > MOST_CLASSES {
        return Err(text!("There may be {MOST_CLASSES} classes at most.", "クラスは{MOST_CLASSES}個までです。"));
    }
    for band in &mut bands {
        band.name = limits::name(std::mem::take(&mut band.name))?;
    }
    for (index, band) in bands.iter().enumerate() {
        let hides_it = |earlier: &Band| earlier.from_rank <= band.from_rank && earlier.from_points <= band.from_points;
        if bands[..index].iter().any(|earlier| earlier.name == band.name || hides_it(earlier)) {
            let name = excerpt(&band.name);
            return Err(text!(
                "Nobody would be in \"{name}\". List each class once, the strongest first.",
                "「{name}」に入る方がいなくなります。強いクラスから順に、1回ずつ指定してください。"
            ));
        }
    }
    Ok(bands)
}

fn each_once(order: Vec<Tiebreak>) -> Result<Vec<Tiebreak>, Text> {
    let is_repeated = (0..order.len()).any(|index| order[..index].contains(&order[index]));
    if is_repeated {
        Err(text!("Name each only once.", "同じものは1回だけ指定してください。"))
    } else {
        Ok(order)
    }
}

fn prizes(prizes: Vec<i64>) -> Result<Vec<i64>, Text> {
    if prizes.len() > MOST_PRIZES {
        return Err(text!("There may be {MOST_PRIZES} prizes at most.", "加点できるのは{MOST_PRIZES}位までです。"));
    }
    prizes.into_iter().map(within(-1000..=1000)).collect()
}
