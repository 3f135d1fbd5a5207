//! A tournament's report to the European Go Database or the American Go Association, laid out as OpenGotha does.

use crate::handicap::Rank;
use crate::text::or_blank;
use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use jiff::civil::Date;

use crate::handicap::{Color, Komi};
use crate::model::EntrantId;
use crate::names;
use crate::points::result::GameResult;
use crate::text::{Text, text};
use crate::tournament::{Encounter, Event, Format, RuleSet, Settings};

/// The AGA numbers those who have no id down from this.
const LAST_AGA_ID: u32 = 99_999;

/// Neither federation rates a game with more stones.
const LARGEST_HANDICAP: i64 = 9;
/// What is taken for the thinking time where none is set.
const USUAL_MINUTES: i64 = 60;
/// The EGF's classes, each with its least basic and adjusted minutes.
const CLASSES: [(char, i64, i64); 3] = [('A', 60, 75), ('B', 40, 50), ('C', 25, 30)];

pub struct Report<'a> {
    pub event: &'a Event,
    /// In the order of the rows.
    pub people: Vec<Person>,
    pub today: Date,
}

pub struct Person {
    pub entrant: EntrantId,
    /// In ASCII, the surname first.
    pub name: Option<String>,
    pub rank: Option<Rank>,
    pub country: Option<String>,
    pub egd_pin: Option<u32>,
    pub aga_id: Option<String>,
}

impl Person {
    fn surname_and_given_names(&self) -> (&str, &str) {
        let name = self.name.as_deref().unwrap_or_default();
        let (surname, given) = name.split_once(',').or(name.split_once(' ')).unwrap_or((name, ""));
        (surname.trim(), given.trim())
    }
}

/// The EGF adds the time of 45 moves in byoyomi.
fn adjusted_minutes(settings: &Settings) -> i64 {
    settings.thinking_minutes.unwrap_or(USUAL_MINUTES) + 45 * settings.byoyomi_seconds.unwrap_or(0) / 60
}

fn egf_class(settings: &Settings) -> Result<char, Text> {
    let (basic, adjusted) = (settings.thinking_minutes.unwrap_or(USUAL_MINUTES), adjusted_minutes(settings));
    let class =
        CLASSES.iter().find(|&&(_, least_basic, least_adjusted)| basic >= least_basic && adjusted >= least_adjusted);
    class.map(|&(class, ..)| class).ok_or_else(|| {
        text!(
            "The EGD takes games of at least 25 minutes each, and 30 with 45 moves of byoyomi. These have {basic} and {adjusted}.",
            "EGD に報告できるのは、持ち時間が25分以上で、秒読み45手分を足して30分以上の大会です。この大会は{basic}分（秒読みを足して{adjusted}分）です。"
        )
    })
}

fn check_the_board(settings: &Settings) -> Result<(), Text> {
    match settings.board {
        19 => Ok(()),
        size => Err(text!(
            "The federations rate only games on 19 lines, and these were on {size}.",
            "連盟に報告できるのは19路盤の対局だけです。この大会は{size}路盤です。"
        )),
    }
}

fn has_too_many_stones(encounter: &Encounter<'_>) -> bool {
    encounter.handicap() > LARGEST_HANDICAP
}

/// Or why the event cannot be reported.
pub fn egd(report: &Report<'_>) -> Result<String, Text> {
    let (event, settings) = (report.event, report.event.settings());
    check_the_board(settings)?;
    let (first, last) = report.days();
    let city = settings.city.as_deref().and_then(names::in_ascii).unwrap_or_default();
    let mut lines = vec![
        format!("; CL[{}]", egf_class(settings)?),
        format!("; EV[{}]", report.name()),
        format!("; PC[{},{city}]", settings.country.as_deref().unwrap_or_default()),
        format!("; DT[{first},{last}]"),
        "; HA[h9]".to_owned(),
        format!("; KM[{}]", report.komi()),
        format!("; TM[{}]", adjusted_minutes(settings)),
    ];
    lines.extend(report.egd_warnings().iter().map(|warning| format!("; CM[{}]", warning.en)));
    lines.push(";".to_owned());

    let cells = report.cells();
    for (row, person) in (1..).zip(&report.people) {
        let (surname, given) = person.surname_and_given_names();
        let one_word = |name: &str| if name.is_empty() { "_".to_owned() } else { name.replace([' ', ','], "_") };
        let (name, player) = (format!("{} {}", one_word(surname), one_word(given)), &event.players[&person.entrant]);
        let club = player.entrant.club.as_deref().and_then(names::in_ascii).unwrap_or_default();
        let club: String = club.chars().filter(char::is_ascii_alphanumeric).take(4).collect();
        let club = if club.is_empty() { "xxxx" } else { &club };
        let (rank, country) = (or_blank(person.rank), person.country.as_deref().unwrap_or("XX"));
        let mut line = format!("{row:>4} {name:<30} {rank:>3} {country} {club:<4}");
        for cell in &cells[&person.entrant] {
            let _ = write!(line, " {cell:>8}");
        }
        line.extend(person.egd_pin.map(|pin| format!(" |{pin:08}")));
        lines.push(line);
    }
    Ok(lines.join("\n") + "\n")
}

pub fn aga(report: &Report<'_>) -> Result<String, Text> {
    check_the_board(report.event.settings())?;
    let rules = match report.event.settings().rule_set {
        RuleSet::Japanese => "Japanese",
        RuleSet::Aga => "AGA",
        RuleSet::Chinese => "Chinese",
        RuleSet::Ing => "Ing",
    };
    let (first, last) = report.days();
    let mut lines = vec![
        format!("TOURNEY {}", report.name()),
        format!("     start={}", first.strftime("%-m/%-d/%Y")),
        format!("     finish={}", last.strftime("%-m/%-d/%Y")),
        format!("     rules={rules}"),
        String::new(),
        "PLAYERS".to_owned(),
    ];
    let is_taken = |id: &String| report.people.iter().any(|person| person.aga_id.as_ref() == Some(id));
    let mut stand_ins = (1..=LAST_AGA_ID).rev().map(|id| id.to_string()).filter(|id| !is_taken(id));
    let mut ids = HashMap::new();
    for person in &report.people {
        let id = person.aga_id.clone().or_else(|| stand_ins.next()).unwrap_or_default();
        let (surname, given) = person.surname_and_given_names();
        lines.push(format!("{id} {surname}, {given} {}", or_blank(person.rank)));
        ids.insert(person.entrant, id);
    }
    lines.extend([String::new(), "GAMES".to_owned()]);
    for encounter in report.event.results().iter().filter(|result| !has_too_many_stones(result)) {
        let Some(GameResult::Win(winner, _)) = encounter.result() else { continue };
        let (white, black) = (&ids[&encounter.players.white], &ids[&encounter.players.black]);
        let winner = if winner == Color::White { 'W' } else { 'B' };
        lines.push(format!(
            "{white} {black} {winner} {} {}",
            encounter.stones,
            encounter.komi.unwrap_or_default().halves() / 2
        ));
    }
    lines.push("END".to_owned());
    Ok(lines.join("\n") + "\n")
}

impl Report<'_> {
    pub fn egd_warnings(&self) -> Vec<Text> {
        let komi = self.komi();
        let has_other_komi = |encounter: &Encounter<'_>| {
            let is_usual =
                |own: Komi| if encounter.handicap() == 0 { own == komi } else { (0..=1).contains(&own.halves()) };
            encounter.game.is_some()
                && !has_too_many_stones(encounter)
                && encounter.komi.is_some_and(|own| !is_usual(own))
        };
        let mut warnings = self.warning_of(has_other_komi, |count| {
            text!(
                "The file has one komi, {komi}, for even games and none with a handicap. Games that had another: {count}.",
                "EGD のファイルのコミは、互先が{komi}目、置碁はなしの1通りだけです。これと違うコミの対局が{count}局あります。"
            )
        });
        let has_no_result = |encounter: &Encounter<'_>| matches!(encounter.result(), None | Some(GameResult::NoResult));
        warnings.extend(self.warning_of(has_no_result, |count| {
            text!(
                "Games with no result, which stand as absences: {count}.",
                "結果のない対局が{count}局あり、欠席として書かれます。"
            )
        }));
        warnings.extend(self.warnings_for_both());
        warnings.extend(egf_class(self.event.settings()).err());
        if self.event.settings().thinking_minutes.is_none() {
            warnings.push(text!(
                "No thinking time is set, so it says 60 minutes.",
                "持ち時間が未設定のため、60分と書かれます。"
            ));
        }
        warnings
    }

    pub fn aga_warnings(&self) -> Vec<Text> {
        let is_left_out = |encounter: &Encounter<'_>| !matches!(encounter.result(), Some(GameResult::Win(..)));
        let mut warnings = self.warning_of(is_left_out, |count| {
            text!(
                "Only games that were won on the board are in it. Left out: {count}.",
                "AGA のファイルには、持碁・不戦勝・結果のない対局は入りません（{count}局）。"
            )
        });
        warnings.extend(self.warnings_for_both());
        warnings
    }

    fn warnings_for_both(&self) -> Vec<Text> {
        let mut warnings = self.warning_of(has_too_many_stones, |count| {
            text!(
                "Games with more than {LARGEST_HANDICAP} stones are not rated. Left out: {count}.",
                "置石が{LARGEST_HANDICAP}子を超える対局は、連盟では数えないため入りません（{count}局）。"
            )
        });
        warnings.extend(check_the_board(self.event.settings()).err());
        warnings
    }

    fn warning_of(&self, concerns: impl Fn(&Encounter<'_>) -> bool, words: impl Fn(usize) -> Text) -> Vec<Text> {
        let count = self.event.encounters().iter().filter(|encounter| concerns(encounter)).count();
        Vec::from_iter((count > 0).then(|| words(count)))
    }

    fn name(&self) -> String {
        let tournament = &self.event.tournament;
        names::in_ascii(&tournament.name).unwrap_or_else(|| format!("Tournament {}", tournament.id))
    }

    fn days(&self) -> (Date, Date) {
        let (days, settings) = (self.event.games.iter().map(|game| game.day), self.event.settings());
        let first = days.clone().min().or(settings.starts_on).unwrap_or(self.today);
        (first, days.max().unwrap_or(first))
    }

    /// That of most of the even games.
    fn komi(&self) -> Komi {
        let mut counts = BTreeMap::new();
        for komi in self
            .event
            .encounters()
            .iter()
            .filter(|encounter| encounter.handicap() == 0)
            .filter_map(|encounter| encounter.komi)
        {
            *counts.entry(komi).or_insert(0) += 1;
        }
        counts.into_iter().max_by_key(|&(_, count)| count).map_or(self.event.settings().komi, |(komi, _)| komi)
    }

    /// Each player's cell in each column. A game is in its round's, or with no round or as a replay in the next that
    /// both players have free.
    fn cells(&self) -> HashMap<EntrantId, Vec<String>> {
        let event = self.event;
        let rows: HashMap<EntrantId, usize> = self.people.iter().map(|person| person.entrant).zip(1..).collect();
        let mut filled: HashMap<(EntrantId, i64), String> = HashMap::new();
        for pairing in event.pairings.iter().filter(|pairing| pairing.game_id.is_none()) {
            let has_scored =
                pairing.white_id.is_none() && (event.format().is_swiss() || event.format() == Format::Knockout);
            filled.extend(
                pairing
                    .seated()
                    .map(|player| ((player, pairing.round), if has_scored { "0+" } else { "0-" }.to_owned())),
            );
        }
        for encounter in event.results() {
            let is_free =
                |column: &i64| encounter.pair().iter().all(|&player| !filled.contains_key(&(player, *column)));
            let column = (encounter.round().unwrap_or(1)..).find(is_free).expect("some column is free");
            for (player, color, opponent) in encounter.sides() {
                let opponents_row = rows.get(&opponent).copied();
                filled.insert((player, column), cell(&encounter, color, opponents_row));
            }
        }
        let columns = filled.keys().map(|&(_, column)| column).max().unwrap_or(0);
        let absence = if event.format() == Format::Mcmahon { "0=" } else { "0-" };
        let mut row = |player| {
            (1..=columns).map(|column| filled.remove(&(player, column)).unwrap_or(absence.to_owned())).collect()
        };
        rows.into_keys().map(|player| (player, row(player))).collect()
    }
}

/// An opponent who never came has no row, and a win over them is a free one.
fn cell(encounter: &Encounter<'_>, color: Color, opponents_row: Option<usize>) -> String {
    let Some(opponents_row) = opponents_row else { return "0+".to_owned() };
    let won_or_lost = |winner| if winner == color { '+' } else { '-' };
    let (mark, how) = match encounter.result().filter(|_| !has_too_many_stones(encounter)) {
        Some(GameResult::Win(winner, _)) => (won_or_lost(winner), '/'),
        Some(GameResult::Forfeit(winner)) => (won_or_lost(winner), '!'),
        Some(GameResult::Jigo) => ('=', '/'),
        Some(GameResult::NoResult) | None => return "0-".to_owned(),
    };
    format!("{opponents_row}{mark}{how}{}{}", if color == Color::Black { 'b' } else { 'w' }, encounter.handicap())
}
