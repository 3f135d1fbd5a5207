//! Bytes to text. This comes before any parsing, because in CP932 a kanji's second byte may be `\` or `]`.

use std::borrow::Cow;
use std::sync::LazyLock;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, EUC_JP, EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use regex::bytes::Regex;

use super::ReadOptions;

/// Words that a club's file is likely to have near its top. They settle what statistics cannot in a short file.
const TELLING_WORDS: &str = "氏名 名前 会員 対局 日付 年月日 黒番 白番 勝者 敗者 勝敗 結果 相手 持ち点 持点 点数 段級 棋力 手合 コミ \
    勝ち 中押し 持碁 初段 姓名 日期 黑方 白方 结果 中盘 段位 级] 이름 날짜 결과 불계 급] 단]";

/// Takes the labels of the web, and the code page numbers that people know.
pub fn encoding_for(label: &str) -> Option<&'static Encoding> {
    match label.trim().to_ascii_lowercase().replace(['-', '_'], "").as_str() {
        "cp932" | "932" | "windows932" | "shiftjis" => Some(SHIFT_JIS),
        "eucjp" => Some(EUC_JP),
        "cp936" => Some(GBK),
        "cp949" | "uhc" | "euckr" => Some(EUC_KR),
        "cp950" => Some(BIG5),
        "latin1" => Some(WINDOWS_1252),
        "latin9" => Some(encoding_rs::ISO_8859_15),
        "utf8sig" => Some(UTF_8),
        "utf16" | "utf16le" => Some(UTF_16LE),
        "utf16be" => Some(UTF_16BE),
        _ => Encoding::for_label_no_replacement(label.trim().as_bytes()),
    }
}

pub fn decode<'a>(bytes: &'a [u8], options: &ReadOptions) -> (Cow<'a, str>, &'static Encoding) {
    let encoding = options.encoding.unwrap_or_else(|| detect(bytes, options.declared_encoding));
    // A byte-order mark overrules whatever was chosen.
    let (text, encoding, _) = encoding.decode(bytes);
    (text, encoding)
}

fn detect(bytes: &[u8], declared: Option<&'static Encoding>) -> &'static Encoding {
    if let Some(utf16) = utf16_without_mark(bytes) {
        return utf16;
    }
    if is_utf8_but_for_slips(bytes) {
        return UTF_8;
    }
    let fits =
        |encoding: &&'static Encoding| encoding.is_ascii_compatible() && !encoding.decode_without_bom_handling(bytes).1;
    declared_inside(bytes)
        .into_iter()
        .chain(declared)
        .find(fits)
        .or_else(|| by_telling_words(bytes))
        .unwrap_or_else(|| guess(bytes))
}

/// Separators and digits are ASCII, so in UTF-16 many bytes on one side are zero.
fn utf16_without_mark(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = &bytes[..bytes.len().min(4096)];
    let [even, odd] = [0, 1].map(|side| head.iter().skip(side).step_by(2).filter(|&&byte| byte == 0).count());
    (even.max(odd) > head.len() / 16 && even.max(odd) > 2 * even.min(odd)).then_some(if odd > even {
        UTF_16LE
    } else {
        UTF_16BE
    })
}

/// A few broken bytes spoil a few names, which are then held. Another encoding would spoil them all.
fn is_utf8_but_for_slips(bytes: &[u8]) -> bool {
    if std::str::from_utf8(bytes).is_ok() {
        return true;
    }
    let count = |(sound, broken), chunk: std::str::Utf8Chunk<'_>| {
        (
            sound + chunk.valid().chars().filter(|c| !c.is_ascii()).count(),
            broken + usize::from(!chunk.invalid().is_empty()),
        )
    };
    let (sound, broken) = bytes.utf8_chunks().fold((0, 0), count);
    sound >= 5 * broken
}

/// SGF's `CA`, or XML's `encoding`.
fn declared_inside(bytes: &[u8]) -> Option<&'static Encoding> {
    static DECLARATION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?-u)(?:\bCA\[|<\?xml[^>]*encoding=["'])([\w -]+)"#).expect("a valid pattern"));
    encoding_for(std::str::from_utf8(&DECLARATION.captures(bytes)?[1]).ok()?)
}

fn by_telling_words(bytes: &[u8]) -> Option<&'static Encoding> {
    let found = |encoding: &'static Encoding| {
        let head = encoding.decode_without_bom_handling(&bytes[..bytes.len().min(2048)]).0;
        (TELLING_WORDS.split_whitespace().filter(|word| head.contains(word)).count(), encoding)
    };
    let mut scores = [SHIFT_JIS, EUC_JP, GBK, EUC_KR].map(found);
    scores.sort_by_key(|(words, _)| std::cmp::Reverse(*words));
    (scores[0].0 > scores[1].0).then_some(scores[0].1)
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let sample = &bytes[bytes.iter().position(|byte| !byte.is_ascii()).unwrap_or(0).saturating_sub(64)..];
    detector.feed(&sample[..sample.len().min(1 << 20)], sample.len() <= 1 << 20);
    // Accented letters stand alone among plain ones, and the bytes of kanji come in runs.
    let high = |byte: &&u8| !byte.is_ascii();
    let in_runs = sample
        .chunk_by(|one, next| high(&one) == high(&next))
        .filter(|run| run.len() > 1 && high(&&run[0]))
        .flatten()
        .count();
    let is_latin = 2 * in_runs <= sample.iter().filter(high).count();
    // Of the encodings for kanji, only Shift_JIS uses these bytes for common characters.
    let is_japanese = sample.iter().any(|byte| (0x81..=0x9f).contains(byte));
    let region = is_latin.then_some(&b"fr"[..]).or(is_japanese.then_some(b"jp"));
    detector.guess(region, Utf8Detection::Deny)
}
