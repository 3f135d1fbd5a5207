//! Stones, komi and boards.

use super::result::points;
use super::{compact, is_among, pattern, whole_number};
use crate::handicap::{Komi, numerals};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct KomiCell {
    pub komi: Komi,
    /// A number alone, which does not say who gives it.
    pub is_bare: bool,
}

/// `互先`, `先`, `2子`, `二子`, and any komi that follows: `三子・黒コミ1目`.
pub fn handicap(cell: &str) -> Option<(i32, Option<KomiCell>)> {
    if let Some(stones) = whole_number(cell) {
        return Some((stones, None));
    }
    let text = compact(cell);
    if is_among(&text, "even none nigiri sen なし 無し ニギリ 握り 分先 让先 호선 정선") {
        return Some((0, None));
    }
    let terms = pattern!(
        r"^向?(?:(互先?|先相先|定先|常先|先番?|星目|井目|聖目)|(?:h|ha|让|置き?石?)?([0-9]+|[一二三四五六七八九十]+)(?:子(?:局|番|置き?)?|stones?|점|$))[・,、/(]?(.*?)\)?$"
    );
    let found = terms.captures(&text)?;
    let stones = match (found.get(1), found.get(2)) {
        (Some(name), _) if name.as_str().ends_with('目') => 9,
        (Some(_), _) => 0,
        (_, number) => numerals::read(number?.as_str())?.try_into().ok()?,
    };
    // A bare number here may be anything: 先二 is a cycle, not komi 2.
    Some((
        stones,
        if found[3].is_empty() {
            None
        } else {
            Some(komi(&found[3]).filter(|_| found[3].contains(['コ', '目', '.', 'な']))?)
        },
    ))
}

/// Whether terms with no stones are called even, or Black's without a full komi. `None` if the cell does not say.
pub fn is_even(cell: &str) -> Option<bool> {
    let text = compact(cell);
    let names = pattern!(
        "^(?:(互先?|even|nigiri|ニギリ|握り|分先|호선)|[定常]先|先番?|sen|让先|정선)(?:$|[・,、/(コ逆黒白0-9])"
    );
    Some(names.captures(&text)?.get(1).is_some())
}

/// `6.5`, `6目半`, `黒6目半`, `逆コミ3`, `白3目`, `なし`.
pub fn komi(cell: &str) -> Option<KomiCell> {
    let text = compact(cell);
    if is_among(&text, "なし 無し 無 ナシ コミなし コミ無し none no nokomi") {
        return Some(KomiCell { komi: Komi::ZERO, is_bare: false });
    }
    let parts = pattern!(
        r"^(黒番?|先番|白番?|black|white)?(?:から|が|gives)?(逆|reverse)?(?:コミ|込み?|komi)?(.+?)(?:コミ)?(出し|もらい|貰い)?$"
    );
    let found = parts.captures(&text)?;
    let amount = Komi::try_from(points(&found[3])?).ok()?;
    let is_white = found.get(1).map(|who| who.as_str().starts_with(['白', 'w']));
    let receives = found.get(4).is_some_and(|verb| verb.as_str() != "出し");
    let white_gives = match (is_white.map(|is_white| is_white != receives), found.get(2)) {
        (None, None) if found.get(4).is_none() => return Some(KomiCell { komi: amount, is_bare: true }),
        (None, None) => receives,
        (Some(white_gives), None) => white_gives,
        (None | Some(true), Some(_)) => true,
        (Some(false), Some(_)) => return None,
    };
    // With the giver named, a minus sign could be meant either way.
    (amount >= Komi::ZERO).then_some(KomiCell { komi: if white_gives { -amount } else { amount }, is_bare: false })
}

/// `19`, `19路`, `十三路盤`, `9x9`.
pub fn board(cell: &str) -> Option<i32> {
    let text = compact(cell);
    let text = text.trim_end_matches('盤').trim_end_matches('路');
    let (size, other) = text.split_once(['x', '×', '*', ':']).unwrap_or((text, text));
    whole_number(size).or_else(|| numerals::read(size)?.try_into().ok()).filter(|_| size == other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn komi_takes_its_sign_from_who_gives_it() {
        let read = |cell| komi(cell).map(|cell| (cell.komi.points(), cell.is_bare));
        assert_eq!(["6.5", "6,5", "６目半", "コミ六目半"].map(read), [Some((6.5, true)); 4]);
        assert_eq!(["黒6目半", "黒コミ6.5", "6目半出し", "白6目半もらい"].map(read), [Some((6.5, false)); 4]);
        assert_eq!(["逆コミ3", "白3目", "白から逆コミ3目", "黒3目もらい"].map(read), [Some((-3.0, false)); 4]);
        assert_eq!(["-3目半", "半目", "なし"].map(read), [Some((-3.5, true)), Some((0.5, true)), Some((0.0, false))]);
        assert_eq!(["0.3", "白-3", "黒逆コミ3", "6.5.5", "nan", "コミ"].map(read), [None; 6]);
    }

    #[test]
    fn terms_give_the_stones_and_perhaps_the_komi() {
        let read = |cell| handicap(cell).map(|(stones, komi)| (stones, komi.map(|cell| cell.komi.points())));
        assert_eq!(["互先", "先", "定先", "0", "even"].map(read), [Some((0, None)); 5]);
        assert_eq!(
            ["2子", "二子", "２", "H2", "向二子", "2 stones", "2子番", "二子置き"].map(read),
            [Some((2, None)); 8]
        );
        assert_eq!(["三子・黒コミ1目", "先(逆コミ3目)"].map(read), [Some((3, Some(1.0))), Some((0, Some(-3.0)))]);
        assert_eq!(["先二", "二三二", "2.5", "many"].map(read), [None; 4]);
    }

    #[test]
    fn a_board_is_square() {
        assert_eq!(
            ["19", "19路", "十九路盤", "19x19", "19:19", "19x13"].map(board),
            [Some(19), Some(19), Some(19), Some(19), Some(19), None]
        );
    }
}
