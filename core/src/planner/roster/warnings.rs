//! What a person should check in a roster's groups, details and days.

use super::Decision;
use super::RosterRow;
use crate::model::Group;
use crate::points::rules::{Rules, Settlement};
use std::collections::BTreeSet;

use crate::model::Member;
use crate::report::Notice;
use crate::text::{excerpt, text};

/// A group's name is public, and a slip in one cell makes one.
pub fn new_groups(of_the_club: &[Group], members: &[&Member]) -> Option<Notice> {
    let named = members
        .iter()
        .flat_map(|member| member.statuses.groups())
        .filter(|name| of_the_club.iter().all(|group| group.name != **name));
    let names = Vec::from_iter(BTreeSet::from_iter(named.map(String::as_str)));
    let (count, english, japanese) = (names.len(), excerpt(&names.join(", ")), excerpt(&names.join("、")));
    let message =
        text!("The file has {count} new group(s): {english}.", "新しいグループが{count}個あります：{japanese}");
    (count > 0).then(|| Notice::new("new_groups", message))
}

/// A spreadsheet turns 090… into the number 90….
pub fn lost_zeros(members: &[&Member]) -> Option<Notice> {
    let mut details = members.iter().flat_map(|member| &member.details);
    let label = excerpt(details.find(|(label, value)| lacks_its_zero(label, value))?.0);
    let message = text!(
        "A number under {label} seems to have lost its first 0. Type it as text, with its hyphens, and import again.",
        "「{label}」に、先頭の 0 が消えたと思われる番号があります。ハイフンを付けて入力し直し、もう一度取り込んでください。"
    );
    Some(Notice::new("lost_zero", message))
}

pub fn days_not_taken(rows: &[RosterRow]) -> Option<Notice> {
    let mut days = rows.iter().filter_map(|row| Some((row.read.place.line, row.read.day_not_taken.as_ref()?)));
    let ((line, cell), count) = (days.next()?, 1 + days.count());
    let message = text!(
        "In {count} row(s) a day of joining or leaving was not taken, such as \"{cell}\" on line {line}. It must be a whole date that has come, and nobody leaves before joining.",
        "入会日または退会日を取り込んでいない行が{count}行あります（{line}行目の「{cell}」など）。年月日がそろっていない日付、まだ来ていない日付、入会日より前の退会日は取り込みません。"
    );
    Some(Notice::new("days_not_taken", message))
}

/// A club that settles every game has nowhere to keep them.
pub fn pending_points_settled(rows: &[RosterRow], rules: &Rules) -> Option<Notice> {
    let has_pending = |row: &&RosterRow| {
        matches!(row.decision, Decision::Add(_)) && row.read.pending.is_some_and(|pending| pending != 0)
    };
    let count = rows.iter().filter(has_pending).count();
    let message = text!(
        "{count} member(s) have pending points in the file. This club settles every game, so those were added to their points. To keep them pending, undo this and set the settlement first.",
        "ファイルに未精算の点数がある方が{count}人います。このクラブは1局ごとに精算するため、持ち点に加えました。未精算のまま残すときは、この取り込みを取り消し、先に精算の時期を設定してください。"
    );
    (count > 0 && rules.settlement == Settlement::Game).then(|| Notice::new("pending_settled", message))
}

/// Every Japanese telephone number begins with 0, and every postcode has seven digits.
fn lacks_its_zero(label: &str, value: &str) -> bool {
    let label = crate::names::key(label);
    let is_of = |words: &[&str]| words.iter().any(|word| label.contains(word));
    let is_a_number = !value.starts_with('0') && value.bytes().all(|byte| byte.is_ascii_digit());
    match value.len() {
        9 | 10 => is_a_number && is_of(&["電話", "携帯", "連絡先", "tel", "fax"]),
        5 | 6 => is_a_number && is_of(&["郵便", "〒"]),
        _ => false,
    }
}

pub fn figures_of_a_year(rows: &[super::RosterRow], taken: &[super::YearToTake]) -> Option<Notice> {
    if let (Some(year), count) = (taken.first().map(|first| first.year), taken.len()) {
        let message = text!(
            "The figures and dues of {count} member(s) are taken as those of {year}. Games that are in already are not counted twice. Dues that are recorded already stay as they are, and are mended under Takings. A card that was open when the year began keeps its own points for that day.",
            "{count}人分の勝敗・持ち点・会費を、{year}年度の分として取り込みます。入力済みの対局と二重には数えません。記録済みの会費は変わりません（直すときは「入金の集計」で）。年度のはじめからカードのある方は、期首の点にカードの点を使います。"
        );
        return Some(Notice::new("year_taken", message));
    }
    let message = text!(
        "The columns for a year's figures and dues are not taken, as no year is named.",
        "年度が指定されていないため、年度の勝敗・持ち点・会費の列は取り込みません。"
    );
    rows.iter().any(|row| !row.read.year.is_blank()).then(|| Notice::new("year_not_named", message))
}
