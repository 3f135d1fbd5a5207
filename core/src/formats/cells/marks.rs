//! A cross-table's cell, which may have several marks, and with each its date, the player's colour or the handicap.

use super::pattern;
use super::result;
use crate::handicap::Color;

/// One game's.
#[derive(Default)]
pub struct Mark {
    pub result: String,
    pub date: Option<String>,
    pub color: Option<Color>,
    pub handicap: Option<String>,
}

fn date_among_words() -> &'static regex::Regex {
    pattern!(
        r"[(（]?((?:(?:\d{4}|[RＲ]\d{1,2}|(?:令和|平成)\d{1,2})[-/／.年]\d{1,2}[-/／.月]|\d{1,2}[/／月])\d{1,2}日?(?:[(（][月火水木金土日][)）])?)[)）]?"
    )
}

pub fn dates_in(cell: &str) -> impl Iterator<Item = &str> {
    date_among_words().captures_iter(cell).filter_map(|found| Some(found.get(1)?.as_str()))
}

pub fn without_dates(cell: &str) -> String {
    date_among_words().replace_all(cell, " ").trim().to_owned()
}

pub fn has_only_dates(cell: &str) -> bool {
    !cell.is_empty() && result::read(cell).is_none() && without_dates(cell).is_empty()
}

/// Of `○●`, `○ 1/10` or `黒○(2子)`. `None` if its marks and its dates do not pair off.
pub fn read(cell: &str) -> Option<Vec<Mark>> {
    let dates: Vec<&str> = if result::read(cell).is_some() { Vec::new() } else { dates_in(cell).collect() };
    // It may as well be half a point.
    if cell.contains("(1/2)") || cell.contains("（1/2）") {
        return None;
    }
    let rest = if dates.is_empty() { cell.to_owned() } else { without_dates(cell) };
    let mut marks: Vec<Mark> = several(&rest).into_iter().filter(|mark| !mark.is_empty()).map(with_its_terms).collect();
    let pair_off = dates.is_empty() || marks.is_empty() || dates.len() == marks.len();
    for (mark, date) in marks.iter_mut().zip(dates) {
        mark.date = Some(date.to_owned());
    }
    pair_off.then_some(marks)
}

/// The marks of a cell such as `○●`, or else the whole cell.
fn several(cell: &str) -> Vec<&str> {
    if pattern!(r"^(?:[○〇◯●×△□■][\s,、・/]*){2,}$").is_match(cell) {
        pattern!("[○〇◯●×△□■]").find_iter(cell).map(|mark| mark.as_str()).collect()
    } else {
        vec![cell]
    }
}

fn with_its_terms(text: &str) -> Mark {
    let terms = pattern!(r"[(（]?(互先|定先|先番?|向?[2-9２-９二三四五六七八九]子)[)）]?");
    let rest = terms.replace(text, "");
    let before = pattern!(r"(?s)^([黒白]番?)\s*([○〇◯●×△].*)$").captures(rest.trim()).map(|found| found.extract().1);
    let after =
        pattern!(r"^([○〇◯●×△])\s*[(（]?([黒白]番?)[)）]?$").captures(rest.trim()).map(|found| found.extract().1);
    let [color, rest] = before.or(after.map(|[mark, color]| [color, mark])).unwrap_or(["", rest.trim()]);
    if !result::has_a_mark(rest) {
        return Mark { result: text.to_owned(), ..Mark::default() };
    }
    let handicap = terms.captures(text).map(|found| found[1].to_owned());
    Mark { result: rest.to_owned(), date: None, color: result::color(color), handicap }
}
