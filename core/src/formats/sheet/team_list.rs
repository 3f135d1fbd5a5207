//! A list of teams and their players: a row for each player, or a row for each team, with or without headings.

use super::MOST_TITLE_ROWS;
use super::grid::{Grid, Line};
use crate::formats::Read;
use crate::formats::cells::person::{self, Nobody};
use crate::formats::cells::{self, compact, is_among, pattern};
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
    Name,
    Rank,
    Order,
    Other,
}

const RESERVE: i64 = 1000;

/// From 主将, 三将, 補欠 or a number.
fn board_named(cell: &str) -> Option<i64> {
    let word = compact(cell);
    let named = "主将 副将 三将 四将 五将 六将 七将 八将 九将"
        .split(' ')
        .position(|name| name == word)
        .map(|index| index as i64 + 1);
    let is_a_reserve = pattern!("^(?:補欠|控え?|reserve|sub)[0-9]*$").is_match(&word);
    let number = word.trim_start_matches("board").trim_end_matches(['将', '番']).parse().ok();
    named.or((word == "大将").then_some(1)).or(is_a_reserve.then_some(RESERVE)).or(number)
}

fn column_headed(cell: &str) -> Column {
    let word = compact(cell);
    let of_a_name =
        pattern!("^(?:.*氏名|お?名前|選手名?|メンバー|参加者|先鋒|次鋒|中堅|names?|players?|members?)[0-9]*$");
    match () {
        () if is_among(&word, "チーム チーム名 団体 団体名 会社名 学校名 大学名 team teamname") => {
            Column::Team
        }
        () if is_among(&word, "クラス 部 組 部門 class division") => Column::Class,
        () if pattern!("^(?:.*(?:段級位?|段・級|段位|級位|棋力)|rank|grade)[0-9]*$").is_match(&word) => {
            Column::Rank
        }
        () if is_among(&word, "順 順番 席 席順 将 役 オーダー 区分 board order seed") => Column::Order,
        () if pattern!("^(?:代表|連絡|担当|監督|引率)").is_match(&word) => Column::Other,
        () if of_a_name.is_match(&word) || board_named(cell).is_some() => Column::Name,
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
    (columns.contains(&Column::Team) && columns.contains(&Column::Name)).then_some(columns)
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
}

/// `class` holds until the sheet names one.
pub fn read(grid: &Grid, class: Option<&str>, ranks: &Ranks, list: &mut TeamList) -> Read<()> {
    let (area, is_headed) = (grid.whole(), has_headings(grid));
    let is_one_column = (0..area.row_count()).all(|index| area.filled(index).count() <= 1);
    let mut reader = Reader { ranks, list, columns: None, class: class.map(str::to_owned), team: None };
    for (index, line) in area.lines_from(0).enumerate() {
        let filled: Vec<&str> = line.cells.iter().copied().filter(|cell| !cell.is_empty()).collect();
        let count = reader.list.players.len();
        if let Some(columns) = headings_in(&line) {
            reader.take_headings(columns)?;
            continue;
        } else if let [only] = filled[..]
            && pattern!("(?:クラス|の部|^[0-9一二三四五]+部)$|^class").is_match(&compact(only))
        {
            (reader.class, reader.team) = (Some(only.to_owned()), None);
            continue;
        } else if is_one_column && (area.follows_a_gap(index) || reader.team.is_none()) {
            reader.team = Some(filled.concat());
        } else if (reader.columns.is_some() || !is_headed) && !filled.iter().any(|cell| person::is_total(cell)) {
            reader.take_row(&line, is_one_column).map_err(|cause| on_line(line.number, &cause))?;
        }
        let is_a_teams_name = reader.team.as_deref() == filled.first().copied()
            && index + 1 < area.row_count()
            && !area.follows_a_gap(index + 1);
        if reader.list.players.len() == count && !(is_one_column && is_a_teams_name) {
            reader.list.passed_over.push(excerpt(&filled.join(" ")));
        }
    }
    Ok(())
}

pub fn on_line(line: u32, cause: &Text) -> Text {
    text!("Line {line}:", "{line}行目：").then(cause)
}

impl Reader<'_> {
    fn take_headings(&mut self, columns: Vec<Column>) -> Read<()> {
        if columns.iter().filter(|&&column| column == Column::Team).count() > 1 {
            return Err(text!(
                "Two columns name a team. Keep one, and put lists that stand side by side one below the other.",
                "チーム名の列が2つ以上あります。1つにしてください。表が横に並んでいるときは、縦につなげてください。"
            ));
        }
        self.columns = Some(columns);
        Ok(())
    }

    /// With no headings, the first cell is the team, and each of the others is told by its text.
    fn column_of(&self, index: usize, cell: &str, is_one_column: bool) -> Column {
        match &self.columns {
            Some(columns) => columns.get(index).copied().unwrap_or(Column::Other),
            None if is_one_column => Column::Name,
            None if index == 0 => Column::Team,
            None if board_named(cell).is_some() => Column::Order,
            None if self.ranks.read(cell).is_ok() => Column::Rank,
            None => Column::Name,
        }
    }

    fn take_row(&mut self, line: &Line<'_>, is_one_column: bool) -> Read<()> {
        let (mut named, mut order, mut rank_ahead) = (Vec::<Option<(String, Option<ClubRank>)>>::new(), None, None);
        for (index, &cell) in line.cells.iter().enumerate() {
            let column = self.column_of(index, cell, is_one_column);
            let is_empty =
                cells::is_blank(cell) || matches!(person::nobody(cell), Some(Nobody::Blank | Nobody::Absent));
            match column {
                Column::Other => {}
                _ if cells::is_error(cell) => {
                    return Err(text!("A formula gives {cell}.", "数式がエラー（{cell}）になっています。"));
                }
                Column::Name if is_empty => named.push(None),
                Column::Name if line.look(index).crossing.is_some() => {
                    self.list.passed_over.push(excerpt(cell));
                    named.push(None);
                }
                Column::Name => named.extend(cell.split(['、', '\n']).map(|name| self.name_and_rank(name.trim()))),
                _ if is_empty || (cells::is_ditto(cell) && column != Column::Rank) => {}
                Column::Class => self.class = Some(cell.to_owned()),
                Column::Team => self.team = Some(cells::one_line(cell).into_owned()),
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
        for (name, rank) in named.into_iter().flatten() {
            let team = self.team.clone().ok_or_else(|| text!("No team is named.", "チーム名がありません。"))?;
            let (class, rank) = (self.class.clone(), rank.or(rank_ahead));
            self.list.players.push(ListedPlayer { line: line.number, class, team, name, rank, order });
        }
        Ok(())
    }

    /// From 山田 太郎, 山田 太郎 3段, 山田太郎3段 or 山田（三段）, with or without 主将 in front.
    fn name_and_rank(&self, cell: &str) -> Option<(String, Option<ClubRank>)> {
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

fn no_board(cell: &str) -> Text {
    let cell = excerpt(cell);
    text!(
        "\"{cell}\" is no board. Write a number, or reserve.",
        "「{cell}」を席順として読めません。主将・副将・三将・補欠か、数字で書いてください。"
    )
}
