//! Who is in the next event, and where, from the standings of the last.

use std::ops::Range;

use super::{Event, Standing, knockout, standings};
use crate::model::EntrantId;

/// In a larger bracket, seeds stay in the order of their classes.
const MOST_SEEDS_TO_ARRANGE: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Succession {
    AsBefore,
    /// So many of each class change places with as many of the one above.
    Exchange(usize),
    /// So many of each class go into one.
    Top(usize),
}

/// A player's or a team's place in the next event.
#[derive(Debug, Clone, PartialEq)]
pub struct Berth {
    pub competitor: EntrantId,
    /// `None` leaves it to the bands, if there are any.
    pub class: Option<String>,
    pub seed: Option<i64>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Obstacle {
    /// These are level, and only some of them can go.
    PlaceShared(Vec<EntrantId>),
    /// This one's class has too few.
    ClassTooSmall(EntrantId),
    OneClass,
}

/// Of an event's competitors, once it is finished.
pub fn next_field(event: &Event, succession: Succession) -> Result<Vec<Berth>, Obstacle> {
    let standings = standings(event);
    let by_class = standings.chunk_by(|one, next| event.class_of(one.entrant) == event.class_of(next.entrant));
    let classes: Vec<Vec<&Standing>> = by_class.map(Vec::from_iter).collect();
    let as_before = |&competitor: &EntrantId| {
        let entrant = event.entrant(competitor);
        Berth { competitor, class: entrant.class.clone(), seed: entrant.seed }
    };
    match succession {
        Succession::AsBefore => Ok(event.players.keys().map(as_before).collect()),
        Succession::Top(count) => qualifiers(event, &classes, count),
        Succession::Exchange(count) => {
            let (ranked, unranked): (Vec<_>, Vec<_>) =
                classes.into_iter().partition(|class| event.class_of(class[0].entrant).is_some());
            let mut berths = exchanged(event, &ranked, count)?;
            berths.extend(unranked.concat().into_iter().map(|row| as_before(&row.entrant)));
            Ok(berths)
        }
    }
}

/// The first so many, unless the line runs through a shared place.
fn first<'a>(rows: impl Iterator<Item = &'a Standing>, count: usize) -> Result<Vec<EntrantId>, Obstacle> {
    let rows: Vec<&Standing> = rows.collect();
    if let Some(beyond) = rows.get(count).filter(|beyond| beyond.order == rows[count - 1].order) {
        let mut level: Vec<_> = rows.iter().filter(|row| row.order == beyond.order).map(|row| row.entrant).collect();
        level.sort_unstable();
        return Err(Obstacle::PlaceShared(level));
    }
    Ok(rows.iter().take(count).map(|row| row.entrant).collect())
}

/// Whoever has withdrawn or has no place is passed over.
fn best_of(event: &Event, class: &[&Standing], count: usize) -> Result<Vec<EntrantId>, Obstacle> {
    first(class.iter().copied().filter(|row| row.place.is_some() && !event.entrant(row.entrant).withdrawn), count)
}

/// Each class starts with those who came down, and ends with those who came up.
fn exchanged(event: &Event, classes: &[Vec<&Standing>], count: usize) -> Result<Vec<Berth>, Obstacle> {
    if classes.len() < 2 {
        return Err(Obstacle::OneClass);
    }
    let (mut rising, mut falling) = (vec![Vec::new(); classes.len() + 1], vec![Vec::new(); classes.len() + 1]);
    for (index, class) in classes.iter().enumerate() {
        let (has_one_above, has_one_below) = (index > 0, index + 1 < classes.len());
        let needed = count * (usize::from(has_one_above) + usize::from(has_one_below));
        let too_small = Obstacle::ClassTooSmall(class[0].entrant);
        if class.len() < needed {
            return Err(too_small);
        }
        if has_one_above {
            rising[index] = Some(best_of(event, class, count)?).filter(|best| best.len() == count).ok_or(too_small)?;
        }
        if has_one_below {
            let from_the_bottom = class.iter().rev().copied().filter(|row| !rising[index].contains(&row.entrant));
            falling[index + 1] = first(from_the_bottom, count)?.into_iter().rev().collect();
        }
    }
    let mut berths = Vec::new();
    for (index, class) in classes.iter().enumerate() {
        let stays = |id: &EntrantId| !rising[index].contains(id) && !falling[index + 1].contains(id);
        let staying = class.iter().map(|row| row.entrant).filter(stays);
        let field = falling[index].iter().copied().chain(staying).chain(rising[index + 1].iter().copied());
        let name = event.class_of(class[0].entrant).map(str::to_owned);
        berths.extend(field.zip(1..).map(|(competitor, seed)| Berth {
            competitor,
            class: name.clone(),
            seed: Some(seed),
        }));
    }
    Ok(berths)
}

/// The winners are the first seeds, and then come the runners-up.
fn qualifiers(event: &Event, classes: &[Vec<&Standing>], count: usize) -> Result<Vec<Berth>, Obstacle> {
    let best = classes.iter().map(|class| best_of(event, class, count)).collect::<Result<Vec<_>, _>>()?;
    let (mut seeds, mut tiers) = (Vec::new(), Vec::new());
    for place in 0..best.iter().map(Vec::len).max().unwrap_or(0) {
        let start = seeds.len();
        seeds.extend(best.iter().filter_map(|class| class.get(place)));
        tiers.push(start..seeds.len());
    }
    if seeds.len() <= MOST_SEEDS_TO_ARRANGE {
        keep_classmates_apart(event, &mut seeds, tiers.get(1..).unwrap_or_default());
    }
    Ok(seeds
        .into_iter()
        .zip(1..)
        .map(|(competitor, seed)| Berth { competitor, class: None, seed: Some(seed) })
        .collect())
}

/// Swaps seeds within their tiers, for as long as that makes those of one class meet later in a bracket.
fn keep_classmates_apart(event: &Event, seeds: &mut [EntrantId], tiers: &[Range<usize>]) {
    let lines = knockout::seeds_by_line(seeds.len());
    let line_of: Vec<usize> = (0..seeds.len()).filter_map(|seed| lines.iter().position(|&own| own == seed)).collect();
    let closeness = |seeds: &[EntrantId], own: usize| -> usize {
        let is_a_classmate =
            |&other: &usize| other != own && event.class_of(seeds[other]) == event.class_of(seeds[own]);
        // The highest bit in which two lines differ is the round in which they meet.
        (0..seeds.len())
            .filter(is_a_classmate)
            .map(|other| (lines.len() >> (line_of[own] ^ line_of[other]).ilog2()).pow(2))
            .sum()
    };
    let mut has_improved = true;
    while std::mem::take(&mut has_improved) {
        for (one, other) in
            tiers.iter().flat_map(|tier| tier.clone().flat_map(|one| (tier.start..one).map(move |other| (one, other))))
        {
            let before = closeness(seeds, one) + closeness(seeds, other);
            seeds.swap(one, other);
            if closeness(seeds, one) + closeness(seeds, other) < before {
                has_improved = true;
            } else {
                seeds.swap(one, other);
            }
        }
    }
}
