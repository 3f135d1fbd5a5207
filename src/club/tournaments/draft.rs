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
use crate::tournament::{
    Band, Event, Format, Margins, PromotionRow, Score, Scores, Settings, Tiebreak, Tournament, class_key,
};

pub const MOST_ROUNDS: i64 = 200;
const MOST_CLASSES: usize = 50;
const MOST_PRIZES: usize = 100;
const MOST_PROMOTIONS: usize = 100;
const LARGEST_TEAM: i64 = 50;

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
        let (had_prizes, earlier_order) =
            (!tournament.settings.prizes.is_empty(), tournament.settings.tiebreaks.clone());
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
        check_the_teams(tournament, &mut faults);
        // An order that an earlier release took does not hold up other changes.
        if tournament.settings.tiebreaks != earlier_order {
            faults.check("tiebreaks", Some(tournament.settings.tiebreaks.clone()), led_by_wins);
        }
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
    faults.check("scores", Some(given.scores), scores);
    faults.check("margins", Some(given.margins), margins);
    faults.set("promotions", &mut settings.promotions, Some(given.promotions), |rows| promotions(rows, &ranks));
    faults.check("team_size", given.team_size, within(2..=LARGEST_TEAM));
    faults.check("byoyomi_seconds", given.byoyomi_seconds, within(1..=600));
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

fn check_the_teams(Tournament { format, settings, .. }: &Tournament, faults: &mut Faults) {
    if settings.team_size.is_some() && !format.takes_a_team_size() {
        let message = text!(
            "Only a league, a Swiss and a knockout have a size of team.",
            "1チームの人数を決められるのは、リーグ戦・スイス方式・トーナメントだけです。"
        );
        faults.add("team_size", message);
    }
    let has_teams = settings.team_size.is_some();
    if settings.tiebreaks(*format).iter().any(|tiebreak| !tiebreak.suits(has_teams)) {
        let message = match has_teams {
            true => text!("Teams cannot be placed by margins.", "団体戦の順位には、目数差を使えません。"),
            false => text!("Only teams can be placed by boards.", "総勝数と上位席の勝ち数は、団体戦でだけ使えます。"),
        };
        faults.add("tiebreaks", message);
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
    } else if changed.settings.team_size != event.settings().team_size {
        (
            "team_size",
            text!(
                "Play has begun, so the size of a team cannot change.",
                "対局が始まっているため、1チームの人数は変えられません。"
            ),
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
        if bands[..index].iter().any(|earlier| class_key(&earlier.name) == class_key(&band.name) || hides_it(earlier)) {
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

/// Or someone who lost every game could win. One with no count of wins at all gets the format's in front.
fn led_by_wins(order: Vec<Tiebreak>) -> Result<(), Text> {
    if order.iter().position(|tiebreak| tiebreak.can_lead()).is_none_or(|first| first == 0) {
        return Ok(());
    }
    Err(text!(
        "The first must count a player's own results, as the score and the wins do.",
        "1番目は、勝点や勝ち数など、本人の勝敗を数えるものにしてください。"
    ))
}

/// In halves, from `least` to `most`.
pub fn halves(score: Score, least: i64, most: i64) -> Result<Score, Text> {
    let is_sound = (Score::whole(least)..=Score::whole(most)).contains(&score) && score.quarters() % 2 == 0;
    is_sound.then_some(score).ok_or_else(|| {
        text!(
            "Give a multiple of 0.5 from {least} to {most}.",
            "{least} から {most} までの、0.5 刻みの数を指定してください。"
        )
    })
}

fn scores(scores: Scores) -> Result<(), Text> {
    let Scores { win, jigo, loss, forfeit_win, forfeit_loss, bye } = scores;
    for score in [win, jigo, loss, forfeit_win, forfeit_loss, bye].into_iter().flatten() {
        halves(score, -100, 100)?;
    }
    let is_in_order =
        (scores.loss()..=scores.win()).contains(&scores.jigo()) && scores.forfeit_loss() <= scores.forfeit_win();
    if scores.loss() < scores.win() && is_in_order {
        return Ok(());
    }
    Err(text!(
        "A win must be worth more than a loss, and a jigo must lie between them.",
        "勝ちは負けより大きい点に、持碁はその間の点にしてください。"
    ))
}

fn margins(Margins { resignation, time, forfeit, most }: Margins) -> Result<(), Text> {
    [resignation, time, forfeit].into_iter().chain(most).try_for_each(|points| halves(points, 0, 1000).map(drop))
}

fn promotions(rows: Vec<PromotionRow>, ranks: &Ranks) -> Result<Vec<PromotionRow>, Text> {
    if rows.len() > MOST_PROMOTIONS {
        return Err(text!("There may be {MOST_PROMOTIONS} rows at most.", "{MOST_PROMOTIONS}行までです。"));
    }
    let checked = |row: PromotionRow| {
        let rank = |rank: Option<_>| rank.map(|rank| ranks.checked(rank)).transpose();
        let (mut from, mut to) = (rank(row.from)?, rank(row.to)?);
        // Kyu ranks are as often written from 1 down as up to it.
        if from.zip(to).is_some_and(|(from, to)| ranks.is_above(from, to)) {
            (from, to) = (to, from);
        }
        let wins = row.wins.map(within(0..=10_000)).transpose()?;
        let place = row.place.map(within(1..=10_000)).transpose()?;
        Ok(PromotionRow { from, to, wins, place, up: within(0..=30)(row.up)? })
    };
    let in_its_row =
        |(number, row)| checked(row).map_err(|cause| text!("Row {number}:", "{number}行目：").then(&cause));
    (1..).zip(rows).map(in_its_row).collect()
}

fn prizes(prizes: Vec<i64>) -> Result<Vec<i64>, Text> {
    if prizes.len() > MOST_PRIZES {
        return Err(text!("There may be {MOST_PRIZES} prizes at most.", "加点できるのは{MOST_PRIZES}位までです。"));
    }
    prizes.into_iter().map(within(-1000..=1000)).collect()
}
