//! Bytes to text. This comes before any parsing, because in CP932 a kanji's second byte may be `\` or `]`.

use std::borrow::Cow;
use std::sync::LazyLock;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, EUC_JP, EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use regex::bytes::Regex;

use super::ReadOptions;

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

/// By a byte-order mark, the caller's word, valid UTF-8, what the file or its sender declares, or else a guess.
pub fn decode<'a>(bytes: &'a [u8], options: &ReadOptions) -> (Cow<'a, str>, &'static Encoding) {
    let encoding = options
        .encoding
        .or_else(|| str::from_utf8(bytes).is_ok().then_some(UTF_8))
        .or_else(|| declared_inside(bytes))
        // Web servers say UTF-8 of anything.
        .or(options.declared_encoding.filter(|&declared| declared != UTF_8))
        .unwrap_or_else(|| {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            detector.guess(None, Utf8Detection::Deny)
        });
    let (text, encoding, _) = encoding.decode(bytes);
    (text, encoding)
}

/// SGF's `CA`, or XML's `encoding`. Fox always writes UTF-8, though it may cut a title in the middle of a letter.
fn declared_inside(bytes: &[u8]) -> Option<&'static Encoding> {
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?-u)(?:\bCA\[|<\?xml[^>]*encoding=["'])([\w -]+)|\bAP\[foxwq"#).expect("a valid pattern")
    });
    match DECLARATION.captures(bytes)?.get(1) {
        Some(label) => {
            encoding_for(str::from_utf8(label.as_bytes()).ok()?).filter(|encoding| encoding.is_ascii_compatible())
        }
        None => Some(UTF_8),
    }
}
