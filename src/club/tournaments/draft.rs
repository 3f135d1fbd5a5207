//! A tournament's settings as a caller writes them, and the checks on the way in.

use serde::Deserialize;
use serde_with::rust::unwrap_or_skip;
use utoipa::ToSchema;

use crate::club::chart::unknown_system;
use crate::error::{Code, Error, Faults, Refusal, Result};
use crate::handicap::Board;
use crate::input::{Input, Patch, field_names};
use crate::ledger::Context;
use crate::limits::{self, or_none, within};
use crate::points::ranks::Ranks;
use crate::points::result::Outcome;
use crate::points::rules::CLUB_SYSTEM;
use crate::text::{Text, excerpt, text};
use crate::tournament::{Band, Event, Format, Settings, Tiebreak, Tournament};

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
    /// Fields of [`Settings`], which are sent beside those above.
    #[serde(skip)]
    pub settings: Patch,
}

impl TournamentDraft {
    pub fn read(input: Input) -> Result<Self> {
        let (draft, settings) = input.read_beside(field_names::<Settings>())?;
        Ok(Self { settings, ..draft })
    }

    pub(super) fn apply(self, context: &Context, tournament: &mut Tournament) -> Result<()> {
        let mut faults = Faults::default();
        faults.set("name", &mut tournament.name, self.name, limits::title);
        tournament.format = self.format.unwrap_or(tournament.format);
        let had_prizes = !tournament.settings.prizes.is_empty();
        self.settings.apply(&mut tournament.settings, &mut faults);
        if !had_prizes && !tournament.settings.prizes.is_empty() && context.ranks().stand_for_the_points() {
            faults.add(
                "prizes",
                text!(
                    "This club goes by rank, and has no points to give.",
                    "段級位だけを使うクラブでは、加点できません。"
                ),
            );
        }
        check(context, &mut tournament.settings, &mut faults);
        faults.finish()
    }
}

/// The rule of each setting. Typed names are tidied too.
fn check(context: &Context, settings: &mut Settings, faults: &mut Faults) {
    let (given, ranks) = (settings.clone(), context.ranks());
    faults.check("rounds", given.rounds, within(1..=MOST_ROUNDS));
    faults.check("games_per_pair", given.games_per_pair, within(1..=100));
    faults.check("min_games", given.min_games, within(0..=10_000));
    faults.set("classes", &mut settings.classes, Some(given.classes), |given| bands(given, &ranks));
    faults.set("bar", &mut settings.bar, Some(given.bar), |rank| ranks.checked(rank));
    faults.set("floor", &mut settings.floor, Some(given.floor), |rank| ranks.checked(rank));
    faults.set("no_handicap_from", &mut settings.no_handicap_from, Some(given.no_handicap_from), |rank| {
        ranks.checked(rank)
    });
    faults.check("tiebreaks", Some(given.tiebreaks), each_once);
    if given.system != CLUB_SYSTEM && context.rules().preset(&given.system).is_none() {
        faults.add("system", unknown_system(&given.system, CLUB_SYSTEM));
    }
    faults.check("board", Some(given.board), Board::try_from);
    faults.check("max_stones", given.max_stones, within(0..=30));
    faults.check("komi", Some(given.komi.points()), limits::komi);
    faults.check("prizes", Some(given.prizes), prizes);
    faults.check("handicap_less", Some(given.handicap_less), within(0..=9));
    faults.set("country", &mut settings.country, Some(given.country), or_none(limits::country));
    faults.set("city", &mut settings.city, Some(given.city), or_none(limits::name));
    faults.check("thinking_minutes", given.thinking_minutes, within(1..=6000));
    if given.ends_on.is_some() && given.ends_on < given.starts_on {
        faults.add("ends_on", text!("It ends before it starts.", "終了日が開始日より前です。"));
    }
    if ranks.usual(settings.floor) > ranks.usual(settings.bar) {
        faults.add("floor", text!("The floor is above the bar.", "下限が上限より上になっています。"));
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

fn bands(mut bands: Vec<Band>, ranks: &Ranks) -> Result<Vec<Band>, Text> {
    if bands.len() > MOST_CLASSES {
        return Err(text!("There may be {MOST_CLASSES} classes at most.", "クラスは{MOST_CLASSES}個までです。"));
    }
    for band in &mut bands {
        band.name = limits::name(std::mem::take(&mut band.name))?;
        band.from_rank = band.from_rank.map(|rank| ranks.checked(rank)).transpose()?;
    }
    for (index, band) in bands.iter().enumerate() {
        let least = |band: &Band| band.from_rank.map(|rank| ranks.order(rank));
        let hides_it = |earlier: &Band| least(earlier) <= least(band) && earlier.from_points <= band.from_points;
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
