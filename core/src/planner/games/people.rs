//! The first step: who each row's players are, and whether its values are within bounds.

use crate::formats::cells::person;
use crate::points::ranks::ClubRank;
use crate::points::ranks::rescaling::opening_on_the_latest_scale;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use arcstr::ArcStr;

use jiff::Timestamp;

use super::row::Row;
use crate::formats::{GameRow, Player};
use crate::model::{Federation, Member, MemberId, MemberRef};
use crate::planner::directory::unknown_name;
use crate::planner::{Directory, Person, Reason, Setting};
use crate::points::calendar::When;
use crate::report::Hold;
use crate::text::excerpt;
use crate::{limits, names};

/// Looking for near names is slow, and a file with more unknown names than this is simply the wrong file.
const NAMES_WITH_SUGGESTIONS: usize = 200;
/// Where strangers are expected, this many pairs of an unknown name and a member are compared instead.
const COMPARISONS_WITH_STRANGERS: usize = 2_000_000;

/// The members that a person picked for a held row's two names.
pub type Chosen = [Option<MemberId>; 2];

/// By name and PIN.
type Answers = HashMap<(ArcStr, Option<u32>), Result<Person, Arc<Reason>>>;

#[derive(Default)]
pub struct Found {
    pub new_pins: HashMap<Person, u32>,
    pub started_by_rank: HashSet<Person>,
    pub is_mostly_of_strangers: bool,
}

/// What the file says of a new person's strength, each from the earliest game that says it.
#[derive(Default)]
struct Strength {
    points: Option<(Timestamp, i64)>,
    rank: Option<(Timestamp, ClubRank)>,
}

/// `chosen` goes by the rows' indexes, and may be shorter.
pub fn find_players(rows: &mut [Row], chosen: &[Chosen], directory: &mut Directory, setting: &Setting) -> Found {
    let chosen = |index: usize| chosen.get(index).copied().unwrap_or_default();
    let mut found = Found::default();
    let unchosen = rows.iter().enumerate().flat_map(|(index, row)| {
        row.read.players.iter().zip(chosen(index)).filter_map(|(player, id)| id.is_none().then_some(&**player))
    });
    let answers = answer_each_name(unchosen, directory, setting, &mut found);
    mark_doubles(rows, &answers);

    let mut strengths: HashMap<Person, Strength> = HashMap::new();
    for (index, row) in rows.iter_mut().enumerate() {
        if row.read.when.is_none() && takes_default_date(&row.read) {
            row.read.when = setting.policy.date.map(When::Day);
        }
        let moment = row.moment(setting);
        let people = [0, 1].map(|seat| match chosen(index)[seat] {
            Some(id) => Ok(directory.current(id)),
            None => answer_for(&row.read.players[seat], &answers),
        });
        for (person, player) in people.iter().zip(&row.read.players) {
            if let Ok(person @ Person::New(_)) = *person {
                strengths.entry(person).or_default().note(player, moment.map_or(Timestamp::MAX, |moment| moment.at));
            }
        }
        let is_a_stranger = |reason: &&Arc<Reason>| matches!(***reason, Reason::Stranger(_));
        let stranger = people.iter().filter_map(|person| person.as_ref().err()).find(is_a_stranger).cloned();
        let [first, second] = people;
        let players = first.and_then(|first| Ok([first, second?]));
        row.day = moment.map(|moment| moment.day);
        row.players = players.as_ref().ok().copied();
        row.problem = stranger.or_else(|| check(row, players, directory, setting).err());
    }
    let has_an_unknown_name = |row: &&Row| matches!(row.problem.as_deref(), Some(Reason::UnknownName { .. }));
    let are_most_games_with_strangers = 2 * rows.iter().filter(has_an_unknown_name).count() > rows.len();
    found.is_mostly_of_strangers |= are_most_games_with_strangers && answers.values().any(Result::is_ok);
    give_starting_points(rows, &strengths, directory, setting, &mut found);
    found
}

/// A date that is there but in doubt is not a missing one.
fn takes_default_date(row: &GameRow) -> bool {
    row.rare().written_date.is_none()
        && !matches!(
            row.rare().doubt.as_ref().and_then(|doubt| doubt.hold()),
            Some(Hold::AmbiguousDate | Hold::PartialDate)
        )
}

fn answer_each_name<'a>(
    players: impl Iterator<Item = &'a Player>,
    directory: &mut Directory,
    setting: &Setting,
    found: &mut Found,
) -> Answers {
    let (mut answers, mut asked, mut unknown) = (Answers::new(), HashSet::new(), Vec::new());
    for player in players.filter(|player| asked.insert((&*player.name, player.pin))) {
        match find_or_create(player, directory, setting, found).transpose() {
            Some(answer) => _ = answers.insert((player.name.clone(), player.pin), answer.map_err(Arc::new)),
            None => unknown.push(player),
        }
    }
    // Someone whom the file creates may share a surname that an earlier row took for an alias.
    for ((name, pin), answer) in answers.iter_mut().filter(|_| directory.new_people().next().is_some()) {
        if let Ok(Person::Member(_)) = answer
            && let Err(reason) = directory.find(name, *pin)
        {
            *answer = Err(reason.into());
        }
    }
    let near_names = (!unknown.is_empty()).then(|| directory.near_names(setting.policy.members_only));
    found.is_mostly_of_strangers = unknown.len() >= answers.len() && answers.values().any(Result::is_ok);
    let members_only = setting.policy.members_only;
    let affordable = if members_only { COMPARISONS_WITH_STRANGERS / (setting.points.len() + 1) } else { 0 };
    for (count, player) in unknown.into_iter().enumerate() {
        let near_names = near_names.as_ref().filter(|_| count < NAMES_WITH_SUGGESTIONS.max(affordable));
        let reason = match unknown_name(player, near_names) {
            Reason::UnknownName { name, near, .. } if members_only && near.is_empty() => Reason::Stranger(name),
            reason => reason,
        };
        answers.insert((player.name.clone(), player.pin), Err(reason.into()));
    }
    answers
}

/// `None` for a name that no one has, and that is not to become a member.
fn find_or_create(
    player: &Player,
    directory: &mut Directory,
    setting: &Setting,
    found: &mut Found,
) -> Result<Option<Person>, Reason> {
    if let Some(person) = directory.find(&player.name, player.pin)? {
        if let Some(pin) = player.pin.filter(|_| directory.get(person).egd_pin().is_none()) {
            let mut member = directory.get(person).clone();
            member.federation.set_egd_pin(pin);
            directory.put(person, member);
            found.new_pins.insert(person, pin);
        }
        return Ok(Some(person));
    }
    if let Some(doubt) = directory.doubt_about_the_encoding(player).or_else(|| directory.doubt_about(&player.name)) {
        return Err(doubt);
    }
    if !setting.policy.create_members
        || matches!(MemberRef::from_person(&player.name), MemberRef::Number(_))
        || person::is_no_new_name(&player.name)
    {
        return Ok(None);
    }
    let name = limits::name(player.name.to_string()).map_err(Reason::beyond_limit("name"))?;
    let federation = Federation::with_egd_pin(player.pin);
    Ok(Some(directory.add_new(Member { name, federation, ..Member::blank(setting.now) })))
}

fn answer_for(player: &Player, answers: &Answers) -> Result<Person, Arc<Reason>> {
    let answer = answers[&(player.name.clone(), player.pin)].clone();
    if !player.has_a_double {
        return answer;
    }
    Err(Reason::TwoOfOneName {
        name: excerpt(&player.name),
        person: answer.ok().filter(|person| person.id().is_some()),
    }
    .into())
}

/// Two rows of one table are two people, so neither may be taken for someone whom both would be.
fn mark_doubles(rows: &mut [Row], answers: &Answers) {
    let taken_for = |row: &GameRow, player: &Player| {
        let answer = answers.get(&(player.name.clone(), player.pin)).filter(|_| player.entry.is_some())?;
        Some((row.place.of_the_table(), answer.clone().map_err(|_| (names::loose_key(&player.name), player.pin))))
    };
    let mut entries: HashMap<_, HashSet<Option<u16>>> = HashMap::new();
    for (row, player) in rows.iter().flat_map(|row| row.read.players.iter().map(move |player| (&row.read, player))) {
        if let Some(someone) = taken_for(row, player) {
            entries.entry(someone).or_default().insert(player.entry);
        }
    }
    entries.retain(|_, entries| entries.len() > 1);
    for row in rows.iter_mut().filter(|_| !entries.is_empty()) {
        for seat in 0..2 {
            let has_a_double =
                taken_for(&row.read, &row.read.players[seat]).is_some_and(|someone| entries.contains_key(&someone));
            if has_a_double {
                Arc::make_mut(&mut row.read.players[seat]).has_a_double = true;
            }
        }
    }
}

fn check(
    row: &mut Row,
    players: Result<[Person; 2], Arc<Reason>>,
    directory: &Directory,
    setting: &Setting,
) -> Result<(), Arc<Reason>> {
    if row.read.rare().is_annulled {
        return Err(Reason::Annulled(None).into());
    }
    if let Some(crossing) = row.read.rare().crossed_out {
        return Err(Reason::CrossedOut(crossing, None).into());
    }
    check_values(row, setting)?;
    let players = players?;
    if players[0] == players[1] {
        return Err(Reason::SamePlayer(directory.get(players[0]).name.clone()).into());
    }
    seat_the_winner(&mut row.read, players, directory)?;
    let is_answered = |hold: Option<Hold>| {
        hold.is_some_and(Hold::asks_when) && row.read.when.is_some() && !row.read.may_be_misdated()
    };
    match row.read.rare().doubt.as_deref().filter(|doubt| !is_answered(doubt.hold())) {
        Some(doubt) => Err(Reason::Doubt(doubt.clone()).into()),
        None if row.read.when.is_none() => Err(Reason::NoDate.into()),
        None => Ok(()),
    }
}

fn check_values(row: &Row, setting: &Setting) -> Result<(), Reason> {
    let read = &row.read;
    // With its day and month exchanged, a date may well lie ahead.
    let ahead = row
        .moment(setting)
        .filter(|_| !read.may_be_misdated())
        .map(|moment| setting.calendar.check_not_ahead(moment, setting.now));
    ahead.transpose().map_err(Reason::DateAhead)?;
    read.stones.map(|stones| limits::stones(stones.into())).transpose().map_err(Reason::beyond_limit("stones"))?;
    read.komi.map(|komi| limits::komi(komi.points())).transpose().map_err(Reason::beyond_limit("komi"))?;
    read.board.map(|size| limits::board(size.into())).transpose().map_err(Reason::beyond_limit("board"))?;
    read.event.as_deref().map(limits::check_title).transpose().map_err(Reason::beyond_limit("event"))?;
    read.rare().note.clone().map(limits::note).transpose().map_err(Reason::beyond_limit("note"))?;
    Ok(())
}

/// Finds the seat of a winner who is spelled unlike either player.
fn seat_the_winner(row: &mut GameRow, players: [Person; 2], directory: &Directory) -> Result<(), Reason> {
    let Some(name) = row.rare().winner_name.clone() else { return Ok(()) };
    let meant = directory.answering_to(&name);
    let may_mean = |person| directory.is_only_an_alias(&name, &meant) && directory.may_mean(&name, person);
    let seat = match players.map(|player| meant.contains(&player)) {
        [true, false] if !may_mean(players[1]) => Some(0),
        [false, true] if !may_mean(players[0]) => Some(1),
        // A surname that is nobody's whole name, and fits just one of the two.
        _ if meant.is_empty() => match players.map(|player| directory.may_mean(&name, player)) {
            [true, false] => Some(0),
            [false, true] => Some(1),
            _ => None,
        },
        _ => None,
    };
    let is_another_member =
        !meant.is_empty() && players.iter().all(|player| !meant.contains(player) && !may_mean(*player));
    if seat.is_none() && !is_another_member && row.result.winner() == Some(None) {
        return Err(Reason::UnknownWinner(excerpt(&name)));
    }
    if seat.is_none() || row.result.winner().flatten().is_some_and(|told| Some(told) != seat) {
        return Err(Reason::NeitherWon(excerpt(&name)));
    }
    row.result = row.result.map(|_| seat);
    Ok(())
}

fn give_starting_points(
    rows: &mut [Row],
    strengths: &HashMap<Person, Strength>,
    directory: &mut Directory,
    setting: &Setting,
    found: &mut Found,
) {
    let mut lacking: HashMap<Person, Arc<Reason>> = HashMap::new();
    for (&person, strength) in strengths {
        let mut member = directory.get(person).clone();
        let (rank, points) = (strength.rank.map(|(_, rank)| rank), strength.points.map(|(_, points)| points));
        let starting = setting
            .policy
            .starting_points(points, rank, &setting.rules)
            .ok_or_else(|| Reason::NoPoints(member.name.clone()));
        let as_of = setting.policy.points_as_of.map(|when| setting.calendar.beginning(when));
        let as_of = opening_on_the_latest_scale(as_of, points.is_some(), setting.rescaled, &setting.calendar);
        let starting = starting.and_then(|points| limits::points(points).map_err(Reason::beyond_limit("points")));
        match starting.and_then(|points| Ok((points, as_of.map_err(Reason::beyond_limit("points_as_of"))?))) {
            Ok(opening) => (member.opening_points, member.points_as_of) = opening,
            Err(reason) => _ = lacking.insert(person, reason.into()),
        }
        if let Some(rank) = rank {
            member.set_first_rank(rank, false);
            if points.is_none() {
                found.started_by_rank.insert(person);
            }
        }
        directory.put(person, member);
    }
    for row in rows.iter_mut().filter(|row| row.problem.is_none()) {
        row.problem = row.players.iter().flatten().find_map(|person| lacking.get(person)).cloned();
    }
}

impl Strength {
    fn note(&mut self, player: &Player, at: Timestamp) {
        keep_earliest(&mut self.points, at, player.points.map(i64::from));
        keep_earliest(&mut self.rank, at, player.rank);
    }
}

fn keep_earliest<T>(kept: &mut Option<(Timestamp, T)>, at: Timestamp, value: Option<T>) {
    if value.is_some() && kept.as_ref().is_none_or(|(earliest, _)| at < *earliest) {
        *kept = value.map(|value| (at, value));
    }
}
