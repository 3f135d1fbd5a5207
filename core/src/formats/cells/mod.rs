//! Single values, in the many ways that people write them. Each reader gives `None` for what it cannot be sure of.

pub mod date;
pub mod marks;
pub mod partial_date;
pub mod person;
pub mod result;
pub mod terms;

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::names;

/// A regular expression that is compiled once.
#[doc(hidden)]
#[macro_export]
macro_rules! pattern {
    ($pattern:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("a valid pattern"));
        &*PATTERN
    }};
}
pub use pattern;

/// Lower case, in ordinary width, with one kind of minus sign and one kind of space.
pub fn plain(cell: &str) -> Cow<'_, str> {
    if cell.bytes().all(|byte| byte.is_ascii_graphic() && !byte.is_ascii_uppercase()) {
        return cell.into();
    }
    let folded: String =
        cell.nfkc().flat_map(char::to_lowercase).map(|c| if "−‐‑–—―".contains(c) { '-' } else { c }).collect();
    folded.split_whitespace().collect::<Vec<_>>().join(" ").into()
}

/// [`plain`], with no spaces at all.
pub fn compact(cell: &str) -> String {
    plain(cell).replace(' ', "")
}

/// Whether a word is in a list that has spaces between its words.
pub fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}

/// What people put in a cell to say that there is nothing to put.
pub fn is_blank(cell: &str) -> bool {
    cell.len() <= 6 && matches!(&*plain(cell), "" | "-" | "--" | "ー" | "n/a" | "#n/a" | "null" | "nan")
}

/// What a spreadsheet shows for a formula that failed, or that it never worked out.
pub fn is_error(cell: &str) -> bool {
    cell.starts_with(['#', 'E', '='])
        && pattern!(r"^(?:#[A-Z/0_ ]+[!?]|#N/A|#NV|#{3,}|Err:[0-9]{3}|=\? .*)$").is_match(cell)
}

pub fn is_ditto(cell: &str) -> bool {
    matches!(cell, "〃" | "同" | "同上" | "々" | "″" | "\"" | "”" | "''")
}

/// A decimal number, with a point or a comma.
pub fn decimal(text: &str) -> Option<f64> {
    // `1,205` may be a thousand and more, or a little over one.
    let digits = pattern!(r"^[+-]?(?:[0-9]{1,9}(?:[.,][0-9]{0,2}|[.,][0-9]{4,20}|\.[05]00)?|[.,][0-9]{1,2})$");
    let exponent = pattern!(r"^[+-]?[0-9](?:\.[0-9]{1,20})?e[+-]0?[0-8]$");
    (digits.is_match(text) || exponent.is_match(text)).then(|| text.replace(',', ".").parse().ok())?
}

/// `171`, `１７１点`, `171.0`, `1,205`, `▲5`.
pub fn whole_number(cell: &str) -> Option<i32> {
    let text = compact(cell).replacen(['▲', '△'], "-", 1);
    let text = ["点", "pts", "pt"].iter().find_map(|unit| text.strip_suffix(unit)).unwrap_or(&text);
    if pattern!(r"^[+-]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.0+)?$").is_match(text) {
        return text.split('.').next()?.replace(',', "").parse().ok();
    }
    // `1.000` is one, or a thousand.
    let number =
        decimal(text).filter(|number| number.fract() == 0.0 && (number.abs() >= 10.0 || !text.ends_with(".000")));
    number.map(|number| number as i32)
}

/// The number of a row in a table of entrants: `3`, `③`, `3番`, `No.3` or `(3)`.
pub fn entry_number(cell: &str) -> Option<i32> {
    let text = Some(cell).filter(|cell| cell.len() < 20).map(compact)?;
    whole_number(text.trim_start_matches("no.").trim_start_matches('(').trim_end_matches([')', '番']))
}

/// With an ordinary space in place of a line break or a no-break space. A wide space stays, as names are written so.
pub fn one_line(cell: &str) -> Cow<'_, str> {
    let is_odd = |c: char| c.is_whitespace() && c != ' ' && c != '　';
    if !cell.contains(is_odd) {
        return cell.into();
    }
    cell.split(is_odd).map(str::trim).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ").into()
}

/// Whether a cell has only a word that calls its row off.
pub fn is_a_cancellation(cell: &str) -> bool {
    let words = "取消 取消し 取り消し 取りけし とりけし 取消済 取消済み 取り消し済み 無効 削除 抹消 誤記 誤入力 入力ミス 重複 中止 きゃんせる \
                 記入例 入力例 見本 さんぷる cancel cancelled canceled void voided deleted invalid duplicate example sample 作废 无效 취소 무효";
    // The reason may follow in brackets.
    let cell = cell.trim_start_matches(['(', '（']).split(['(', '（']).next().unwrap_or_default();
    cell.len() <= 30 && is_among(names::key(cell).trim_matches(|c: char| !c.is_alphanumeric()), words)
}

/// A card number or an id, without the `.0` that a program adds when it takes the column for numbers.
pub fn label(cell: &str) -> &str {
    let bare = cell.split_once('.').filter(|(digits, zeros)| {
        names::is_digits(digits) && !zeros.is_empty() && zeros.bytes().all(|byte| byte == b'0')
    });
    bare.map_or(cell, |(digits, _)| digits)
}

const LIST_SEPARATORS: [char; 3] = [';', '；', '、'];

/// Several names in one cell. A separator that is part of a name is doubled.
pub fn list(cell: &str) -> Vec<String> {
    let items = pattern!("(?:;;|；；|、、|[^;；、\n])+").find_iter(cell).map(|item| item.as_str().trim());
    let undouble = |item: &str| {
        LIST_SEPARATORS
            .iter()
            .fold(item.to_owned(), |item, mark| item.replace(&format!("{mark}{mark}"), &mark.to_string()))
    };
    items.filter(|item| !item.is_empty()).map(undouble).collect()
}

pub fn join_list(items: &[&str]) -> String {
    let double = |item: &&str| {
        LIST_SEPARATORS.iter().fold(item.to_string(), |item, &mark| item.replace(mark, &format!("{mark}{mark}")))
    };
    items.iter().map(double).collect::<Vec<_>>().join("; ")
}

pub fn flag(cell: &str) -> Option<bool> {
    let word = compact(cell);
    if is_among(&word, "true yes y 1 ○ 〇 ◯ ✓ はい 有 あり 対象 在籍") {
        return Some(true);
    }
    is_among(&word, "false no n 0 × ✕ いいえ 無 なし 対象外 退会 休会").then_some(false)
}

/// A column in which a mark, or the heading's own word, means yes. A cross could mean either.
pub fn tick(cell: &str) -> Option<bool> {
    let word = compact(cell);
    let is_marked = is_among(
        &word,
        "● ✔ ☑ レ △ draw jigo 持碁 ジゴ 引き分け forfeit walkover 不戦 不戦勝 friendly unrated 親善 対象外 teaching 指導碁",
    );
    if is_marked { Some(true) } else { flag(cell).filter(|_| !is_among(&word, "× ✕ 対象")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_are_read_as_typed_and_never_rounded() {
        let read = ["171", "１７１点", "171.0", "171,00", "1,205", "−5", "▲5", "+3"].map(whole_number);
        assert_eq!(read, [171, 171, 171, 171, 1205, -5, -5, 3].map(Some));
        assert_eq!(["171.5", "1.205", "1.000", "1e3", "abc", "", "9999999999"].map(whole_number), [None; 7]);
        assert_eq!(whole_number("1.71E+02"), Some(171));
        assert_eq!(["12.0", "12.5", "A.0"].map(label), ["12", "12.5", "A.0"]);
    }
}
