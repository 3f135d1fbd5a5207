//! How a series stands, in words.

use super::record;
use crate::club::series::SeriesView;
use crate::text::{Language, text};

/// Who is ahead at the present terms, and by how much.
pub fn lead(language: Language, series: &SeriesView, lead: &i32) -> String {
    let name = if *lead > 0 { &series.a.name } else { &series.b.name };
    let lead = match lead.abs() {
        0 => text!("Level", "五分"),
        games => text!("{name} leads by {games}", "{name}さんの{games}番勝ち越し"),
    };
    lead.say(language)
}

/// The whole series, from the side of whoever has won more.
pub fn score(language: Language, series: &SeriesView) -> String {
    let count = |winner| series.games.iter().filter(|game| game.counted && game.winner == winner).count() as i64;
    let (of_a, of_b, jigo) = (count(Some(series.a.id)), count(Some(series.b.id)), count(None));
    let record = record(language, &of_a.max(of_b), &of_a.min(of_b), &jigo);
    let name = if of_a > of_b { &series.a.name } else { &series.b.name };
    if of_a == of_b { record } else { text!("{name} {record}", "{name}さんの{record}").say(language) }
}

/// The terms that a series has reached, and who takes them.
pub fn series_terms(language: Language, series: &SeriesView) -> String {
    let (name, reading) = (&series.name, &series.reading);
    let taker = if series.step > 0 { &series.b.name } else { &series.a.name };
    let terms = match series.step {
        0 => text!("{reading}", "{name}"),
        _ => text!("{taker} takes {reading}", "{taker}さんの{name}"),
    };
    terms.say(language)
}
