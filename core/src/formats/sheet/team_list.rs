//! A list of teams and their players: a row for each player, or a row for each team, with or without headings.

use super::MOST_TITLE_ROWS;
use super::grid::{Grid, Line};
use crate::formats::cells::person::{self, Nobody};
use crate::formats::cells::{self, compact, is_among, pattern};
use crate::formats::{Crossing, Read};
use crate::points::ranks::{ClubRank, Ranks};
use crate::text::{Text, excerpt, or_blank, text};

#[derive(Debug, Default, PartialEq)]
pub struct TeamList {
    /// In the order of the list.
    pub players: Vec<ListedPlayer>,
    /// The text of rows and cells that gave no player, such as a title or a name that is struck through.
    pub passed_over: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ListedPlayer {
    pub line: u32,
    pub class: Option<String>,
    pub team: String,
    pub name: String,
    pub rank: Option<ClubRank>,
    /// Where the list numbers or names the boards. A reserve's is after all.
    pub order: Option<i64>,
}

impl TeamList {
    /// A list that is read as the same players.
    pub fn as_text(&self) -> String {
        let row = |player: &ListedPlayer| {
            let (class, rank, order) =
                (player.class.clone().unwrap_or_default(), or_blank(player.rank), or_blank(player.order));
            [class, player.team.clone(), player.name.clone(), rank, order]
                .map(|cell| format!("\"{}\"", cell.replace('"', "\"\"")))
                .join("\t")
        };
        let rows: Vec<String> = self.players.iter().map(row).collect();
        format!("class\tteam\tname\trank\torder\n{}", rows.join("\n"))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Class,
    Team,
    /// With the board that its heading names.
    Name(Option<i64>),
    PartOfAName,
    Rank,
    Order,
    Other,
}

pub const RESERVE: i64 = 1000;

/// From 主将, 三将, 補欠 or a number.
fn board_named(cell: &str) -> Option<i64> {
    let word = compact(cell);
    let boards = [
        "主将 大将 captain first 1st",
        "副将 vicecaptain vice-captain second 2nd",
        "三将 中堅 third 3rd",
        "四将 次鋒 fourth 4th",
        "五将 先鋒 fifth 5th",
        "六将",
        "七将",
        "八将",
        "九将",
    ];
    let named = boards.iter().position(|names| is_among(&word, names)).map(|index| index as i64 + 1);
    let is_a_reserve = pattern!("^(?:補欠|控え?|reserve|sub)[0-9]*$").is_match(&word);
    let number = word.trim_start_matches("board").trim_end_matches(['将', '番']);
    named.or(is_a_reserve.then_some(RESERVE)).or(cells::whole_number(number).map(i64::from))
}

fn column_headed(cell: &str) -> Column {
    let word = compact(cell);
    let of_a_name = pattern!("^(?:.*氏名|お?名前|選手名?|メンバー|参加者|names?|players?|members?)[0-9]*$");
    match () {
        () if is_among(
            &word,
            "チーム チーム名 団体 団体名 会社名 学校名 大学名 team teamname school university company",
        ) =>
        {
            Column::Team
        }
        () if is_among(&word, "クラス 部 組 部門 class division") => Column::Class,
        () if pattern!("^(?:.*(?:段級位?|段・級|段位|級位|棋力)|rank|grade)[0-9]*$").is_match(&word) => {
            Column::Rank
        }
        () if is_among(&word, "順 順番 席 席順 将 役 オーダー 区分 board order seed") => Column::Order,
        () if pattern!("^(?:代表|連絡|担当|監督|引率)").is_match(&word) => Column::Other,
        () if is_among(&word, "姓 名 苗字 名字 surname firstname lastname givenname familyname") => {
            Column::PartOfAName
        }
        () if of_a_name.is_match(&word) || board_named(cell).is_some() => Column::Name(board_named(cell)),
        () => Column::Other,
    }
}

fn headings_in(line: &Line<'_>) -> Option<Vec<Column>> {
    let mut columns: Vec<Column> = line.cells.iter().map(|cell| column_headed(cell)).collect();
    // It is where the team is from, unless nothing else names the team.
    if let Some(index) = line.cells.iter().position(|cell| *cell == "所属").filter(|_| !columns.contains(&Column::Team))
    {
        columns[index] = Column::Team;
    }
    let has_names = columns.iter().any(|column| matches!(column, Column::Name(_) | Column::PartOfAName));
    (columns.contains(&Column::Team) && has_names).then_some(columns)
}

pub fn has_headings(grid: &Grid) -> bool {
    grid.whole().lines_from(0).take(MOST_TITLE_ROWS).any(|line| headings_in(&line).is_some())
}

/// What the rows above leave to those below.
struct Reader<'a> {
    ranks: &'a Ranks,
    list: &'a mut TeamList,
    columns: Option<Vec<Column>>,
    class: Option<String>,
    team: Option<String>,
    is_the_team_struck: bool,
}

/// `class` holds until the sheet names one.
pub fn read(grid: &Grid, class: Option<&str>, ranks: &Ranks, list: &mut TeamList) -> Read<()> {
    let (area, is_headed) = (grid.whole(), has_headings(grid));
    let is_one_column = (0..area.row_count()).all(|index| area.filled(index).count() <= 1);
    let mut reader =
        Reader { ranks, list, columns: None, class: class.map(str::to_owned), team: None, is_the_team_struck: false };
    for (index, line) in area.lines_from(0).enumerate() {
        let filled: Vec<&str> = line.cells.iter().copied().filter(|cell| !cell.is_empty()).collect();
        let taken = (reader.list.players.len(), reader.list.passed_over.len());
        if let Some(columns) = headings_in(&line) {
            reader.take_headings(&line, columns)?;
            continue;
        } else if let [only] = filled[..]
            && let only = only.trim_matches(['【', '】', '[', ']', '＜', '＞', '■', '●', '◆', ' '])
            && pattern!("(?:クラス|の部|^[0-9一二三四五]+部)$|^class").is_match(&compact(only))
        {
            (reader.class, reader.team) = (Some(only.to_owned()), None);
            continue;
        } else if is_one_column && (area.follows_a_gap(index) || reader.team.is_none()) {
            reader.take_team(&line, line.cells.iter().position(|cell| !cell.is_empty()).unwrap_or(0));
        } else if (reader.columns.is_some() || !is_headed) && !filled.iter().any(|cell| person::is_total(cell)) {
            reader.take_row(&line, is_one_column).map_err(|cause| on_line(line.number, &cause))?;
        }
        let is_a_teams_name = reader.team.as_deref() == filled.first().copied()
            && index + 1 < area.row_count()
            && !area.follows_a_gap(index + 1);
        let is_untouched = (reader.list.players.len(), reader.list.passed_over.len()) == taken;
        if is_untouched && !(is_one_column && is_a_teams_name && !reader.is_the_team_struck) {
            reader.list.passed_over.push(excerpt(&filled.join(" ")));
        }
    }
    Ok(())
}

pub fn on_line(line: u32, cause: &Text) -> Text {
    text!("Line {line}:", "{line}行目：").then(cause)
}

impl Reader<'_> {
    fn take_headings(&mut self, line: &Line<'_>, mut columns: Vec<Column>) -> Read<()> {
        if columns.contains(&Column::PartOfAName) {
            return Err(text!(
                "Names are in two columns. Put each whole name in one.",
                "姓と名が別の列になっています。1つの列にまとめてください。"
            ));
        }
        if columns.iter().filter(|&&column| column == Column::Team).count() > 1 {
            return Err(text!(
                "Two columns name a team. Keep one, and put lists that stand side by side one below the other.",
                "チーム名の列が2つ以上あります。1つにしてください。表が横に並んでいるときは、縦につなげてください。"
            ));
        }
        // Boards are in the order of their columns, unless every heading says which it is.
        let is_unnamed = |column: &Column| *column == Column::Name(None);
        if columns.iter().any(is_unnamed) {
            columns
                .iter_mut()
                .filter(|column| matches!(column, Column::Name(Some(..RESERVE))))
                .for_each(|column| *column = Column::Name(None));
        }
        let unread =
            columns.iter().zip(&line.cells).filter(|(column, cell)| **column == Column::Other && !cell.is_empty());
        self.list.passed_over.extend(unread.map(|(_, heading)| excerpt(heading)));
        self.columns = Some(columns);
        Ok(())
    }

    fn take_team(&mut self, line: &Line<'_>, index: usize) {
        self.team = Some(cells::one_line(line.cell(index)).into_owned());
        self.is_the_team_struck = line.look(index).crossing == Some(Crossing::Struck);
    }

    /// With no headings, the first cell is the team, and each of the others is told by its text.
    fn column_of(&self, index: usize, cell: &str, is_one_column: bool) -> Column {
        match &self.columns {
            Some(columns) => columns.get(index).copied().unwrap_or(Column::Other),
            None if is_one_column => Column::Name(None),
            None if index == 0 => Column::Team,
            None if board_named(cell).is_some() => Column::Order,
            None if self.ranks.read(cell).is_ok() => Column::Rank,
            None => Column::Name(None),
        }
    }

    fn take_row(&mut self, line: &Line<'_>, is_one_column: bool) -> Read<()> {
        let (mut named, mut order, mut rank_ahead) = (Vec::<Option<(String, Option<ClubRank>)>>::new(), None, None);
        let mut boards = Vec::new();
        for (index, &cell) in line.cells.iter().enumerate() {
            let column = self.column_of(index, cell, is_one_column);
            let is_empty =
                cells::is_blank(cell) || matches!(person::nobody(cell), Some(Nobody::Blank | Nobody::Absent));
            match column {
                Column::Other | Column::PartOfAName => {}
                _ if cells::is_error(cell) => {
                    return Err(text!("A formula gives {cell}.", "数式がエラー（{cell}）になっています。"));
                }
                Column::Name(_) if is_empty => named.push(None),
                Column::Name(_) if self.is_the_team_struck || line.look(index).crossing.is_some() => {
                    self.list.passed_over.push(excerpt(cell));
                    named.push(None);
                }
                Column::Name(board) => {
                    boards.resize(named.len(), None);
                    for part in names_in(cell) {
                        match (self.ranks.read(part), named.last_mut()) {
                            // On a line of its own, below the name.
                            (Ok(below), Some(Some((_, rank @ None)))) if part != cell => *rank = Some(below),
                            _ => named.push(self.name_and_rank(part)),
                        }
                    }
                    boards.resize(named.len(), board);
                }
                _ if is_empty || (cells::is_ditto(cell) && column != Column::Rank) => {}
                Column::Class => self.class = Some(cell.to_owned()),
                Column::Team => self.take_team(line, index),
                Column::Order => order = Some(board_named(cell).ok_or_else(|| no_board(cell))?),
                Column::Rank => match named.last_mut() {
                    Some(Some((_, rank))) => *rank = Some(self.ranks.read(cell)?),
                    Some(None) => {}
                    None => rank_ahead = Some(self.ranks.read(cell)?),
                },
            }
        }
        if rank_ahead.is_some() && named.len() > 1 {
            return Err(text!(
                "Put each rank after its player's name.",
                "段級位は、それぞれの氏名の右に書いてください。"
            ));
        }
        let order = order.filter(|_| named.len() == 1);
        for ((name, rank), board) in named.into_iter().zip(boards).filter_map(|(player, board)| Some((player?, board)))
        {
            let team = self.team.clone().ok_or_else(|| text!("No team is named.", "チーム名がありません。"))?;
            if self.columns.is_none()
                && (column_headed(&team) == Column::Team || board_named(&team).is_some_and(|_| team.ends_with('将')))
            {
                return Err(text!(
                    "This layout cannot be read. Give each team a row, or each player a row under the headings team and name.",
                    "この並べ方は読めません。1行に1チームにするか、「チーム」「氏名」の見出しの下に1行に1人ずつ書いてください。"
                ));
            }
            if self.columns.is_none()
                && (team.contains(" - ") || self.name_and_rank(&team).is_some_and(|(_, rank)| rank.is_some()))
            {
                return Err(no_team(&team));
            }
            let (class, rank, order) = (self.class.clone(), rank.or(rank_ahead), order.or(board));
            self.list.players.push(ListedPlayer { line: line.number, class, team, name, rank, order });
        }
        Ok(())
    }

    /// From 山田 太郎, 山田 太郎 3段, 山田太郎3段 or 山田（三段）, with or without 主将 in front.
    fn name_and_rank(&self, cell: &str) -> Option<(String, Option<ClubRank>)> {
        let cell = pattern!(r"^(?:\d+\s*[.)．）]|[①-⑳])\s*(\D.*)$")
            .captures(cell)
            .and_then(|parts| parts.get(1))
            .map_or(cell, |rest| rest.as_str());
        let has_a_board = |(board, _): &(&str, &str)| board_named(board).is_some();
        let cell = cell.split_once(char::is_whitespace).filter(has_a_board).map_or(cell, |(_, rest)| rest.trim());
        let ends = [
            pattern!(r"^(.+?)\s*[(（]([^()（）]+)[)）]$"),
            pattern!(r"^(.+)\s(\S+)$"),
            pattern!(r"^(\D+?)(\d+[段級]|[初二三四五六七八九]段)$"),
        ];
        let split = ends.iter().filter_map(|end| end.captures(cell)).find_map(|parts| {
            let rank = self.ranks.read(&parts[2]).ok().filter(|_| cells::whole_number(&parts[2]).is_none())?;
            Some((parts[1].trim().to_owned(), Some(rank)))
        });
        split.or_else(|| (!cell.is_empty()).then(|| (cell.to_owned(), None)))
    }
}

/// A dot parts two names, except among katakana, where it parts the words of one.
fn names_in(cell: &str) -> impl Iterator<Item = &str> {
    let separator = match pattern!(r"[ァ-ヶA-Za-z]・").is_match(cell) {
        true => pattern!(r"[、\n/／]|\s(?:and|&)\s"),
        false => pattern!(r"[、\n/／・]|\s(?:and|&)\s"),
    };
    separator.split(cell).map(str::trim)
}

pub fn no_team(team: &str) -> Text {
    let team = excerpt(team);
    text!(
        "\"{team}\" stands where a team's name should, and seems to be a player. Begin each team with its name and a comma.",
        "チーム名の位置にある「{team}」は、選手の名前のようです。チーム名を先頭に書き、「、」で区切ってください。"
    )
}

fn no_board(cell: &str) -> Text {
    let cell = excerpt(cell);
    text!(
        "\"{cell}\" is no board. Write a number, or reserve.",
        "「{cell}」を席順として読めません。主将・副将・三将・補欠か、数字で書いてください。"
    )
}
