//! What stands where a name should, and is not a person.

use super::{compact, is_among, is_ditto, is_error, label, pattern};

/// In bytes. Anything longer is taken for a name.
const LONGEST_WORD: usize = 30;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Nobody {
    /// A dash, or the 0 of an empty cell.
    Blank,
    /// A formula's.
    Error,
    /// A bye or an absence.
    Absent,
    Total,
}

pub fn nobody(cell: &str) -> Option<Nobody> {
    if is_error(cell) {
        return Some(Nobody::Error);
    }
    if cell.len() > LONGEST_WORD {
        return None;
    }
    let text = compact(cell);
    let word = text.trim_matches(|c| "()[]<>【】「」*-".contains(c));
    let absent = pattern!(
        "^(?:bye|byeplayer|absent|absence|noshow|freeround|forfeit|walkover|w/o|nobody|spielfrei|freilos|exempt\
         |欠|休|欠席者?|欠場|欠番|休み|お休み|休場|棄権|抜け?番|空き番?|空席|手空き|手すき|相手なし|対戦なし|対局なし|不戦.?.?\
         |轮空|輪空|缺席|弃权|부전승?|결석|불참|기권)$"
    );
    match word {
        "" | "0" | "ー" | "なし" | "無し" | "n/a" | "null" | "未定" | "tbd" => Some(Nobody::Blank),
        _ if absent.is_match(word) => Some(Nobody::Absent),
        _ => is_word_for_a_total(word).then_some(Nobody::Total),
    }
}

/// `合計`, `計 12名`, `1月計`, `Average`.
pub fn is_total(cell: &str) -> bool {
    let is_a_date = cell.starts_with(|c: char| c.is_ascii_digit()) && !cell.ends_with('計');
    cell.len() <= LONGEST_WORD && !is_a_date && nobody(cell) == Some(Nobody::Total)
}

/// A word in brackets, or a bare number. It may be a member's name or card, but nobody new is called so.
pub fn is_no_new_name(cell: &str) -> bool {
    pattern!(r"^(?:[(\[<【「〈《〔][^)\]>】」〉》〕]*[)\]>】」〉》〕]|[0-9]+)$").is_match(&compact(cell))
}

fn is_word_for_a_total(word: &str) -> bool {
    pattern!(
        r"^(?:[0-9一二三四五六七八九十]+[月年]度?分?の?|[月年]間?|[上下]半?期)?(?:合計|計|小計|総計|累計|平均|以上|最高|最低|最大|最小|人数|会員数|合计|总计|합계|평균|총계|totals?|subtotal|grandtotal|sum|average|avg|mean|summe|gesamt)(?:点数?|値|人数|持ち?点|points)?[:.(]?(?:[0-9]+[名人局]?)?$"
    )
    .is_match(word)
}

/// What a program writes in a game record for a player whom it does not know.
pub fn is_placeholder(name: &str) -> bool {
    name.len() <= LONGEST_WORD
        && is_among(
            &compact(name),
            "black white blackplayer whiteplayer 黒 白 黒番 白番 黑 黑方 白方 黑棋 白棋 흑 백 unknown anonymous noname ? 不明 名無し",
        )
}

/// Whether a name in a column of players would be read as that name.
pub fn reads_as_name(name: &str) -> bool {
    nobody(name).is_none() && !is_ditto(name) && label(name) == name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_absences_and_totals_are_nobody_in_any_spelling() {
        let spellings = [
            (Nobody::Error, "#N/A|#REF!|#VALUE!|#DIV/0!|#NAME?|#SPILL!|Err:502|#NV|########"),
            (Nobody::Absent, "bye|(BYE)|Ｂｙｅ|欠席|（欠席）|不戦勝|抜け番|お休み|轮空|부전승|No show"),
            (Nobody::Total, "合計|平均点|計 12名|Total:|Average|합계|【合計】"),
            (Nobody::Blank, "0|０|-|―|なし"),
        ];
        for (kind, spellings) in spellings {
            for spelling in spellings.split('|') {
                assert_eq!(nobody(spelling), Some(kind), "{spelling}");
            }
        }
        assert_eq!(["平井", "Byers", "計良 正", "Sumi", "#12 山田", "休場 一郎", "10"].map(nobody), [None; 7]);
    }
}
