//! When two spellings are the same name. Names are stored as typed and compared by these keys.

use std::collections::HashMap;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Each group is one character, in its common form and then its older or variant forms.
const VARIANT_KANJI: &str = "高髙 崎﨑嵜碕 辺邊邉 斉齋齊斎 沢澤 浜濱濵 島嶋嶌 広廣 国國 桜櫻 吉𠮷 徳德 恵惠 真眞 竜龍 滝瀧 \
    栄榮 条條 関關 蔵藏 実實 寿壽 万萬 富冨 柳栁 瀬瀨 黒黑 渕淵渊 峰峯 野埜 館舘 槙槇 桧檜 曽曾 藪薮籔 亀龜 与與 来來 \
    礼禮 豊豐 学學 円圓 弥彌 会會 団團 塩鹽 横橫 緒緖 薫薰 寛寬 増增 静靜 浅淺 稲稻 穂穗 鉄鐵 伝傳 児兒 桑桒 土圡 松枩 ケヶ";

/// Stands where a name, or a text that may have one, has been taken out.
pub const REDACTED: &str = "[…]";

const HONORIFICS: [&str; 8] = ["さん", "さま", "様", "氏", "先生", "くん", "君", "ちゃん"];

/// A name without its width, case, spaces, or the difference between katakana and hiragana.
pub fn key(name: &str) -> String {
    let mut key = String::with_capacity(name.len());
    for c in name.nfkc().filter(|&c| !is_blank(c)).flat_map(char::to_lowercase) {
        match c {
            'ß' => key.push_str("ss"),
            'ς' => key.push('σ'),
            'ァ'..='ヶ' | 'ヽ' | 'ヾ' => key.extend(char::from_u32(c as u32 - 0x60)),
            _ => key.push(c),
        }
    }
    key
}

/// [`key`], and with variant kanji folded too. Names with the same key have the same loose key.
pub fn loose_key(name: &str) -> String {
    static COMMON_FORM: LazyLock<HashMap<char, char>> = LazyLock::new(|| {
        let groups = VARIANT_KANJI.split_whitespace().map(|group| key(group).chars().collect::<Vec<_>>());
        groups.flat_map(|group| group.iter().map(|&form| (form, group[0])).collect::<Vec<_>>()).collect()
    });
    key(name).chars().map(|c| *COMMON_FORM.get(&c).unwrap_or(&c)).collect()
}

/// A letter, with its other widths, its other kana, and its variant kanji.
pub fn forms_of(letter: char) -> Vec<String> {
    static FORMS: LazyLock<HashMap<String, Vec<String>>> = LazyLock::new(|| {
        let letters = ('!'..='~').chain('ぁ'..='ヾ').chain('！'..='ﾟ').chain(VARIANT_KANJI.chars()).map(String::from);
        let voiced = ('ｦ'..='ﾝ').flat_map(|kana| ['ﾞ', 'ﾟ'].map(|mark| format!("{kana}{mark}")));
        let mut forms = HashMap::<_, Vec<_>>::new();
        for form in letters.chain(voiced) {
            forms.entry(loose_key(&form)).or_default().push(form);
        }
        forms
    });
    let letter = letter.to_string();
    FORMS.get(&loose_key(&letter)).into_iter().flatten().cloned().chain([letter]).collect()
}

/// [`loose_key`], without an honorific or a rank after it.
pub fn bare_key(name: &str) -> String {
    let key = loose_key(name);
    let is_numeral = |c: char| c.is_ascii_digit() || "初一二三四五六七八九十".contains(c);
    let without_rank = || Some(key.strip_suffix(['段', '級'])?.trim_end_matches(is_numeral));
    HONORIFICS.iter().find_map(|honorific| key.strip_suffix(honorific)).or_else(without_rank).unwrap_or(&key).to_owned()
}

pub fn ends_with_honorific(text: &str) -> bool {
    HONORIFICS.iter().any(|honorific| text.ends_with(honorific))
}

pub fn starts_with_honorific(text: &str) -> bool {
    HONORIFICS.iter().any(|honorific| text.starts_with(honorific))
}

/// Whether someone who wrote `short` could have meant `full`, as by a surname or a given name alone.
pub fn may_mean(short: &str, full: &str) -> bool {
    let (part, words) = (bare_key(short), full.split_whitespace().map(loose_key).collect::<Vec<_>>());
    match words.as_slice() {
        _ if part.is_empty() => false,
        // With no space, the surname could end anywhere.
        [whole] => whole.starts_with(&part) || whole.ends_with(&part),
        _ => words.contains(&part) || (words.concat().starts_with(&part) && part.starts_with(&words[0])),
    }
}

/// A name without its word order or accents: enough to suspect a match, never to make one.
pub fn resemblance_key(name: &str) -> String {
    // Only Latin accents go: a voiced kana is another letter.
    let is_accent = |c: char| is_combining_mark(c) && c < '\u{370}';
    let plain: String = name.nfkd().filter(|&c| !is_accent(c)).collect();
    let mut words: Vec<String> = plain.split([' ', ',', '・', '-', '_']).map(loose_key).collect();
    words.sort();
    words.concat().replace('ı', "i").replace('ł', "l").replace('ø', "o")
}

/// A card number without its width, case or leading zeros.
pub fn number_key(number: &str) -> String {
    let key = key(number);
    if !is_digits(&key) {
        return key;
    }
    key[key.bytes().take(key.len() - 1).take_while(|&digit| digit == b'0').count()..].to_owned()
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Spaces, and what shows as nothing: zero-width and direction marks, and variation selectors.
fn is_blank(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
        || matches!(c, '\u{feff}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}' | '\u{1160}')
}

/// Without its accents, for a file that takes only ASCII and has its own use for some signs. `None` if it is in
/// another script.
pub fn in_ascii(name: &str) -> Option<String> {
    const LETTERS: [(char, &str); 13] = [
        ('ß', "ss"),
        ('ł', "l"),
        ('Ł', "L"),
        ('ø', "o"),
        ('Ø', "O"),
        ('æ', "ae"),
        ('Æ', "Ae"),
        ('œ', "oe"),
        ('Œ', "Oe"),
        ('đ', "d"),
        ('Đ', "D"),
        ('ı', "i"),
        ('’', "'"),
    ];
    let mut plain: String = name.nfkd().filter(|&c| !is_combining_mark(c)).collect();
    for (letter, spelled) in LETTERS {
        plain = plain.replace(letter, spelled);
    }
    let words: Vec<&str> =
        plain.split(|c: char| c.is_whitespace() || "[]|;#".contains(c)).filter(|word| !word.is_empty()).collect();
    Some(words.join(" ")).filter(|plain| !plain.is_empty() && plain.is_ascii())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn width_case_spaces_and_kana_do_not_tell_names_apart() {
        assert_eq!(key("ｱｵｷﾞ　ケン"), key("あおぎけん"));
        assert_eq!(key("ＭＡＲＩＡ  Weiß"), key("maria weiss"));
        assert_eq!(key("葛\u{e0100}西"), key("葛西"));
        assert_eq!(key("\u{200b} \u{3000}\u{3164}"), "");
    }

    #[test]
    fn variant_kanji_match_only_loosely() {
        for (one, other) in [("髙木", "高木"), ("川﨑", "川崎"), ("渡邊", "渡邉"), ("齋藤", "斉藤"), ("小澤", "小沢")]
        {
            assert_ne!(key(one), key(other));
            assert_eq!(loose_key(one), loose_key(other));
        }
    }

    #[test]
    fn reordered_and_unaccented_names_only_resemble_each_other() {
        assert_eq!(resemblance_key("Lefèvre, Zoé"), resemblance_key("zoe LEFEVRE"));
        assert_ne!(loose_key("Zoé"), loose_key("Zoe"));
        assert_ne!(resemblance_key("かと"), resemblance_key("かど"));
    }

    #[test]
    fn a_name_may_be_meant_by_a_word_or_an_end_and_not_by_any_part() {
        for (short, full) in [
            ("青木", "青木 一郎"),
            ("青木さん", "青木一郎"),
            ("青木三段", "青木 一郎"),
            ("青木一", "青木 一郎"),
            ("一郎", "鈴木一郎"),
            ("zoé", "Lefèvre Zoé"),
        ] {
            assert!(may_mean(short, full), "{short}");
        }
        for (short, full) in [("林", "小林 一郎"), ("林", "林田 花"), ("さん", "青木 一郎"), ("青木 二郎", "青木 一郎")]
        {
            assert!(!may_mean(short, full), "{short}");
        }
    }

    #[test]
    fn card_numbers_match_whatever_their_width_or_zeros() {
        assert_eq!(["００７", "7", "000", "Ａ-07"].map(number_key), ["7", "7", "0", "a-07"]);
    }
}
