//! Small numbers as Go writes and says them.

const KANJI: [&str; 10] = ["", "一", "二", "三", "四", "五", "六", "七", "八", "九"];
const SPOKEN: [&str; 10] = ["", "ichi", "ni", "san", "yon", "go", "roku", "nana", "hachi", "kyū"];

/// 21 is 二十一.
pub fn kanji(number: u32) -> String {
    spell(number, &KANJI, "十")
}

/// 21 is nijūichi.
pub fn spoken(number: u32) -> String {
    spell(number, &SPOKEN, "jū")
}

fn spell(number: u32, digits: &[&str; 10], ten: &str) -> String {
    let (tens, units) = (number as usize / 10, digits[number as usize % 10]);
    match tens {
        0 => units.to_owned(),
        1 => format!("{ten}{units}"),
        2..=9 => format!("{}{ten}{units}", digits[tens]),
        _ => number.to_string(),
    }
}

/// Reads ASCII digits, or kanji up to 九十九 with the formal ones that diplomas use.
pub fn read(text: &str) -> Option<u32> {
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return text.parse().ok();
    }
    let digit = |text: &str| match text {
        "壱" | "壹" => Some(1),
        "弐" | "貳" => Some(2),
        "参" | "參" => Some(3),
        _ => (1..10).find(|&digit| KANJI[digit as usize] == text),
    };
    let digit_or = |text: &str, absent| if text.is_empty() { Some(absent) } else { digit(text) };
    match text.split_once(['十', '拾']) {
        Some((tens, units)) => Some(digit_or(tens, 1)? * 10 + digit_or(units, 0)?),
        None => digit(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kanji_numbers_read_back() {
        assert_eq!([kanji(2), kanji(10), kanji(14), kanji(20), kanji(38)], ["二", "十", "十四", "二十", "三十八"]);
        assert!((1..200).all(|number| read(&kanji(number)) == Some(number)));
        assert_eq!([read(""), read("二三"), read("十十"), read("+3")], [None; 4]);
    }
}
