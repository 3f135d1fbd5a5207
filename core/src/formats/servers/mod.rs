//! The records that Go servers save in formats of their own. Each file is one game.

mod gib;
mod ngf;
mod ugf;

use std::str::FromStr;

use encoding_rs::{EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE};
use jiff::civil::Date;

use super::cells::{pattern, person};
use super::encoding::Declaration;
use super::moves::Moves;
use super::{Drafts, GameRow, Place, Player, Read, ReadOptions, Rejected};
use crate::handicap::{Color, Komi, Rank};
use crate::points::calendar::When;
use crate::points::result::GameResult;
use crate::report::{Format, Status};
use crate::text::{Text, excerpt, text};

/// What one of these files says. It is `None` where it does not.
struct Record<'a> {
    /// Each name with its rank, Black first.
    players: [(&'a str, &'a str); 2],
    /// `None` for a game that was not finished.
    result: Option<GameResult<Color>>,
    day: Option<Date>,
    /// 1 means that Black moves first with no stones.
    handicap: Option<i32>,
    komi: Option<Komi>,
    board: i32,
    moves: Moves,
    /// See [`super::Rare::open_ended_from`].
    open_ended_from: Option<String>,
}

pub fn format_of(text: &str) -> Option<Format> {
    let start = text.trim_start();
    if start.starts_with(gib::START) {
        Some(Format::Gib)
    } else if ugf::is_likely(start) {
        Some(Format::Ugf)
    } else {
        ngf::is_likely(text).then_some(Format::Ngf)
    }
}

/// `None` unless it is one of these files.
pub(super) fn declaration(bytes: &[u8], ascii: &str) -> Option<Declaration> {
    let encoding = if format_of(ascii)? == Format::Ugf { ugf::encoding(ascii) } else { None };
    // A name or two are too little to guess from alone, so the server's country is a hint.
    let hint: Option<&[u8]> = match pattern!("GIBOKIND=([A-Za-z]+)").captures(ascii).as_ref().map(|found| &found[1]) {
        Some("Korea") => Some(b"kr"),
        Some("China") => Some(b"cn"),
        // Every country's server writes NGF alike.
        _ if may_be_korean_or_chinese(bytes) => None,
        _ => Some(b"jp"),
    };
    Some(Declaration { encoding, hint })
}

/// Their everyday letters are pairs of high bytes, which those of Shift_JIS seldom are.
fn may_be_korean_or_chinese(bytes: &[u8]) -> bool {
    bytes.split(u8::is_ascii).all(|run| run.len().is_multiple_of(2) && run.iter().all(|&byte| byte > 0xa0))
}

/// GIB and NGF come in few encodings. A guess at any other has gone wrong, and would make a stranger of a member.
pub(super) fn refuse_an_odd_guess(format: Format, encoding: &'static Encoding, options: &ReadOptions) -> Read<()> {
    let is_usual = [UTF_8, UTF_16LE, UTF_16BE, SHIFT_JIS, EUC_KR, GBK].contains(&encoding);
    if is_usual || options.encoding.is_some() || !matches!(format, Format::Gib | Format::Ngf) {
        return Ok(());
    }
    Err(text!(
        "The names are too short to tell the encoding from. Give it: gbk for Chinese, euc-kr for Korean, or cp932 for Japanese.",
        "名前が短いため、文字コードを判定できません。中国語なら GBK、韓国語なら EUC-KR、日本語なら Shift_JIS を指定してください。"
    ))
}

/// Pandanet's packed form has no sign but its name.
pub fn refuse_by_name(file_name: &str) -> Read<()> {
    if !file_name.to_ascii_lowercase().ends_with(".ugz") {
        return Ok(());
    }
    Err(text!(
        "A packed Pandanet record (ugz) cannot be read. Open it, and save it as SGF or UGF.",
        "パンダネットの圧縮された棋譜（ugz）は読み込めません。開いて、SGF か UGF で保存し直してください。"
    ))
}

/// A file that comes alone is refused if its one game cannot be read.
pub fn read(format: Format, text: &str) -> Read<Drafts> {
    let (mut drafts, place) = (Drafts::default(), Place::from(1));
    match draft(format, text, place.clone(), &mut drafts) {
        Err(Rejected(Status::Invalid, notice)) => return Err(notice.message),
        game => drafts.add_game(place, game)?,
    }
    Ok(drafts)
}

pub(super) fn draft(format: Format, text: &str, place: Place, drafts: &mut Drafts) -> Result<GameRow, Rejected> {
    // An old editor ends a file with Ctrl-Z.
    let text = text.trim_end_matches('\u{1a}');
    let record = match format {
        Format::Gib => gib::read(text)?,
        Format::Ngf => ngf::read(text)?,
        _ => ugf::read(text)?,
    };
    let [Some(black), Some(white)] = record.players.map(|(name, rank)| {
        let name = Some(name.trim()).filter(|name| !name.is_empty() && !person::is_placeholder(name))?;
        Some(Player { name: drafts.share(name), ..Player::default() }.with_rank(rank_in(rank)))
    }) else {
        return Err(damaged(text!("A player has no name.", "対局者の名前がありません。")));
    };
    let result = record.result.ok_or_else(Rejected::no_result)?.map(|color| Some(u8::from(color == Color::White)));
    let mut game = GameRow::new(place, [black, white], true, result).unless_pair_go()?;
    record.moves.mark(&mut game);
    game.rare_mut().open_ended_from = record.open_ended_from;
    game.when = record.day.map(When::Day);
    game.take_a_servers_handicap(record.handicap);
    (game.komi, game.board) = (record.komi, Some(record.board));
    Ok(game)
}

/// Unlike `str::lines`, this knows the lone CR with which an old Mac ends a line.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    pattern!(r"\r\n?|\n").split(text)
}

/// A server adds marks of its own, and writes a professional as `9DP`.
fn rank_in(written: &str) -> Option<Rank> {
    pattern!("[D段단]P$").replace(written.trim().trim_end_matches('*'), "p").parse().ok()
}

/// The first number in a record's date is its year.
fn day_in(written: &str) -> Result<Date, Rejected> {
    let parts = pattern!(r"^\s*([0-9]{4})[-/]? ?([0-9]{1,2})[-/]? ?([0-9]{1,2})(?:$|[-, ])").captures(written);
    let day =
        parts.and_then(|parts| Date::new(parts[1].parse().ok()?, parts[2].parse().ok()?, parts[3].parse().ok()?).ok());
    day.ok_or_else(|| unreadable(text!("date", "対局日"), written))
}

fn number<T: FromStr>(what: impl FnOnce() -> Text, written: &str) -> Result<T, Rejected> {
    written.trim().parse().map_err(|_| unreadable(what(), written))
}

fn board_in(written: &str) -> Result<i32, Rejected> {
    number::<u8>(|| text!("board", "路盤"), written).map(i32::from)
}

fn handicap_in(written: &str) -> Result<i32, Rejected> {
    number::<u8>(|| text!("handicap", "置石"), written).map(i32::from)
}

/// In the file's own units, of which `per_point` make a point.
fn komi_in(written: &str, per_point: f64) -> Result<Komi, Rejected> {
    let what = || text!("komi", "コミ");
    Komi::try_from(number::<f64>(what, written)? / per_point).map_err(|_| unreadable(what(), written))
}

fn unreadable_result(written: &str) -> Rejected {
    unreadable(text!("result", "結果"), written)
}

fn unreadable_move(written: &str) -> Rejected {
    unreadable(text!("move", "着手"), written)
}

fn unreadable(Text { en, ja, .. }: Text, written: &str) -> Rejected {
    let written = excerpt(written.trim());
    damaged(text!("The {en} \"{written}\" cannot be read.", "{ja}「{written}」を読み取れません。"))
}

fn damaged(cause: Text) -> Rejected {
    Rejected::invalid("bad_value", text!("The record may be damaged.", "棋譜が壊れているかもしれません。").then(&cause))
}

/// Files that were joined into one would otherwise give only their first game.
fn several_games() -> Rejected {
    let message = text!(
        "The file has more than one game. Save each by itself, and put them in a zip.",
        "1つのファイルに複数の対局があります。1局ずつ保存して、zip にまとめてください。"
    );
    Rejected::invalid("bad_value", message)
}
