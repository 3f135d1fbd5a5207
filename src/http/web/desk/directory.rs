//! The list from which members are checked in with one tap, and its 五十音 index.

use std::ops::RangeInclusive;

use jiff::SignedDuration;

use crate::club::views::MemberName;
use crate::http::web::sorting::name_order;
use crate::ledger::Context;
use crate::model::MemberWithCard;

const INDEX: [(&str, RangeInclusive<char>); 15] = [
    ("あ", 'ぁ'..='お'),
    ("か", 'か'..='ご'),
    ("さ", 'さ'..='ぞ'),
    ("た", 'た'..='ど'),
    ("な", 'な'..='の'),
    ("は", 'は'..='ぽ'),
    ("ま", 'ま'..='も'),
    ("や", 'ゃ'..='よ'),
    ("ら", 'ら'..='ろ'),
    ("わ", 'ゎ'..='ん'),
    ("A", 'a'..='e'),
    ("F", 'f'..='j'),
    ("K", 'k'..='o'),
    ("P", 'p'..='t'),
    ("U", 'u'..='z'),
];
/// For a name in kanji that has no reading.
const OTHERS: &str = "他";
pub const REGULARS: &str = "regulars";

const REGULAR_WITHIN: SignedDuration = SignedDuration::from_hours(24 * 90);
/// A club of no more than this is listed whole.
const A_SCREENFUL: usize = 40;
const MOST_SHOWN: usize = 200;

pub struct Directory {
    /// The parts of the index that have someone.
    pub parts: Vec<&'static str>,
    pub members: Vec<MemberName>,
    pub is_cut: bool,
}

impl Directory {
    pub fn new(context: &Context, part: &str) -> Self {
        let active = context.club.listed().filter(|entry| entry.member.is_active());
        let mut everyone: Vec<(String, &MemberWithCard)> =
            active.map(|entry| (name_order(&entry.member), &**entry)).collect();
        everyone.sort_by(|one, other| one.0.cmp(&other.0));

        let mut parts: Vec<&str> = INDEX.iter().map(|(label, _)| *label).chain([OTHERS]).collect();
        parts.retain(|part| everyone.iter().any(|(reading, _)| part_of(reading) == *part));

        let is_regular = |MemberWithCard { member, card }: &MemberWithCard| {
            card.last_entry_at.unwrap_or(member.created_at) + REGULAR_WITHIN > context.now
        };
        if part != REGULARS {
            everyone.retain(|(reading, _)| part_of(reading) == part);
        } else if everyone.len() > A_SCREENFUL && everyone.iter().any(|(_, entry)| is_regular(entry)) {
            everyone.retain(|(_, entry)| is_regular(entry));
        }
        let members = everyone.iter().take(MOST_SHOWN).map(|(_, entry)| (&entry.member).into()).collect();
        Self { parts, members, is_cut: everyone.len() > MOST_SHOWN }
    }
}

fn part_of(reading: &str) -> &'static str {
    let initial = reading.chars().next().unwrap_or_default();
    INDEX.iter().find(|(_, letters)| letters.contains(&initial)).map_or(OTHERS, |(label, _)| label)
}
