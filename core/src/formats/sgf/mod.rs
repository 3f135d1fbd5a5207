//! SGF game records. The tree is walked with a stack of its own, because some servers nest every move.

mod game_info;

use std::rc::Rc;

use arcstr::ArcStr;

use encoding_rs::UTF_8;

use self::game_info::GameInfo;
use super::cells::pattern;
use super::encoding::{Declaration, encoding_for};
use super::moves::Moves;
use super::{Drafts, Lines, Place, Read, Rejected, formats_read};
use crate::handicap::Color;
use crate::text::{Language, text};

const DEEPEST: usize = 100_000;

/// Where the first record starts. Text may come before it, and the Nihon Ki-in writes no `;`.
pub fn first_record(text: &str) -> Option<usize> {
    pattern!(r"\(\s*(?:;[\s;]*(?:[A-Za-z]+\s*\[|[()])|[A-Z][A-Za-z]*\[)").find(text).map(|found| found.start())
}

/// `None` unless there is a record. Fox always writes UTF-8, though it may cut a title in the middle of a letter.
pub(super) fn declaration(ascii: &str, language: Language) -> Option<Declaration> {
    let record = &ascii[first_record(ascii)?..];
    let declared = pattern!(r"(?-u:\b)(?:CA\[([A-Za-z0-9_ -]+)|AP\[foxwq)").captures(record);
    let encoding = declared.and_then(|found| found.get(1).map_or(Some(UTF_8), |label| encoding_for(label.as_str())));
    // Two surnames are too little to guess from alone.
    Some(Declaration { encoding, hint: (language == Language::Japanese).then_some(b"jp") })
}

pub fn read(text: &str) -> Read<Drafts> {
    first_record(text).ok_or_else(|| {
        text!("The file holds no game record.", "棋譜（SGF）が見つかりません。").then(&formats_read())
    })?;
    let mut drafts = Drafts::default();
    read_into(text, None, &mut drafts)?;
    Ok(drafts)
}

pub(super) fn read_into(text: &str, file: Option<ArcStr>, drafts: &mut Drafts) -> Read<()> {
    let mut walk = Walk { text, position: 0, lines: Lines::of(text), file, drafts };
    while let Some(start) = first_record(&text[walk.position..]) {
        walk.position += start;
        walk.tree()?;
    }
    Ok(())
}

/// What holds on the way from the root to the present node.
#[derive(Clone)]
struct Path<'a> {
    info: Rc<GameInfo<'a>>,
    /// Where the players or result were last set. Each such place is one game.
    game_at: (usize, u32),
    moves: Moves,
    has_branched: bool,
}

struct Walk<'a, 'd> {
    text: &'a str,
    position: usize,
    lines: Lines<'a>,
    file: Option<ArcStr>,
    drafts: &'d mut Drafts,
}

impl<'a> Walk<'a, '_> {
    /// Reads from a `(` to its `)`, and drafts each game on the way.
    fn tree(&mut self) -> Read<()> {
        let root = (self.position, self.lines.at(self.position));
        let mut path = Path { info: Rc::default(), game_at: root, moves: Moves::default(), has_branched: false };
        let (mut above, mut drafted) = (Vec::<Path<'a>>::new(), std::collections::HashSet::new());
        let mut name = String::new();
        let (mut name_is_complete, mut branch_at) = (false, root);

        while let Some(&byte) = self.text.as_bytes().get(self.position) {
            self.position += 1;
            match byte {
                b'(' if above.len() == DEEPEST => {
                    return Err(text!(
                        "The record nests deeper than {DEEPEST} levels.",
                        "棋譜の分岐が深すぎます（上限 {DEEPEST}）。"
                    ));
                }
                b'(' => {
                    above.push(Path { has_branched: true, ..path.clone() });
                    path.has_branched = false;
                    branch_at = (self.position - 1, self.lines.at(self.position - 1));
                }
                b')' => {
                    // The first leaf under a game's information ends its main line.
                    if !path.has_branched && drafted.insert(path.game_at.0) {
                        let place = Place { file: self.file.clone(), line: path.game_at.1, table: 0 };
                        let game = path.info.draft(place.clone(), path.moves, self.drafts);
                        self.drafts.add_game(place, game)?;
                    }
                    match above.pop() {
                        Some(parent) if !above.is_empty() => path = parent,
                        _ => return Ok(()),
                    }
                }
                b'[' => {
                    let Some(value) = self.value() else { break };
                    name_is_complete = true;
                    path.take(&name, value, branch_at);
                }
                b'A'..=b'Z' | b'a'..=b'z' => {
                    if std::mem::take(&mut name_is_complete) {
                        name.clear();
                    }
                    // In old names such as PlayerBlack only the capitals count.
                    if byte.is_ascii_uppercase() {
                        name.push(char::from(byte));
                    }
                }
                b';' => name.clear(),
                _ => {}
            }
        }
        self.position = self.text.len();
        self.drafts.reject(Place { file: self.file.clone(), line: root.1, table: 0 }, Rejected::cut_short())
    }

    /// From after a `[` to its `]`, with the escapes left in.
    fn value(&mut self) -> Option<&'a str> {
        let start = self.position;
        loop {
            match self.text.as_bytes().get(self.position)? {
                b']' => break,
                b'\\' => self.position += 2,
                _ => self.position += 1,
            }
        }
        self.position += 1;
        Some(&self.text[start..self.position - 1])
    }
}

impl<'a> Path<'a> {
    fn take(&mut self, name: &str, value: &'a str, branch_at: (usize, u32)) {
        if let "B" | "W" = name {
            // Programs differ in how they write a pass, and in whether they keep the last ones.
            if !matches!(value.trim(), "" | "tt") {
                self.moves.add(if name == "B" { Color::Black } else { Color::White }, value.trim().as_bytes());
            }
        } else if GameInfo::wants(name, self.moves.count > 0)
            && !value.trim().is_empty()
            && Rc::make_mut(&mut self.info).set(name, value, branch_at.0)
        {
            self.game_at = branch_at;
        }
    }
}
