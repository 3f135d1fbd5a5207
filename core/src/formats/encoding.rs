//! Bytes to text. This comes before any parsing, because in CP932 a kanji's second byte may be `\` or `]`.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, EUC_JP, EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8};

/// Takes the labels of the web, and the name by which Windows knows Shift_JIS.
pub fn encoding_for(label: &str) -> Option<&'static Encoding> {
    if label.eq_ignore_ascii_case("cp932") {
        return Some(SHIFT_JIS);
    }
    Encoding::for_label_no_replacement(label.as_bytes())
}

/// What the bytes of a name say in each encoding that Go servers use. `None` if the bytes cannot be had again.
pub fn readings_of(name: &str, read_as: &'static Encoding) -> Option<Vec<String>> {
    let (bytes, _, is_lossy) = read_as.encode(name);
    let read = |encoding: &'static Encoding| encoding.decode_without_bom_handling_and_without_replacement(&bytes);
    let readings = [UTF_8, SHIFT_JIS, EUC_JP, EUC_KR, GBK, BIG5].into_iter().filter_map(read).map(Cow::into_owned);
    (!is_lossy).then(|| readings.filter(|reading| reading != name).collect())
}

/// What a file says of its encoding.
#[derive(Default)]
pub struct Declaration {
    pub encoding: Option<&'static Encoding>,
    /// A country's domain, such as `jp`, for the guess to lean to.
    pub hint: Option<&'static [u8]>,
}

/// A byte-order mark comes before all else.
pub fn decode<'a>(
    bytes: &'a [u8],
    chosen: Option<&'static Encoding>,
    declaration: impl FnOnce() -> Declaration,
) -> (Cow<'a, str>, &'static Encoding) {
    // An editor that saves a file as UTF-8 leaves its declaration as it was.
    let encoding = chosen.or_else(|| str::from_utf8(bytes).is_ok().then_some(UTF_8)).unwrap_or_else(|| {
        let Declaration { encoding, hint } = declaration();
        encoding.unwrap_or_else(|| {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            detector.guess(hint, Utf8Detection::Allow)
        })
    });
    let (text, encoding, _) = encoding.decode(bytes);
    (text, encoding)
}
