//! Known games, written in every layout with random headings, spellings and extra columns.

use fastrand::Rng;

use crate::support::*;

const PLAYERS: [&str; 6] = ["東 一", "西 二", "南 三", "Ann Lee", "Ben Ito", "박하늘"];
const DAY: &str = "2026-02-07|2026/2/7|令和8年2月7日(土)|7 Feb 2026|20260207";
const NAME: &str = "氏名|名前|Name|PLAYER|お名前|성명";
const DATE: &str = "日付|対局日|Date|game_date|날짜|日付（西暦）";
/// Each with a win and a loss.
const MARKS: [[&str; 2]; 5] = [["○", "●"], ["〇", "×"], ["勝", "負"], ["win", "loss"], ["○中押し", "●3目半"]];

/// A winner and a loser, by their places in [`PLAYERS`].
type Game = [usize; 2];
type Round = Vec<Game>;

/// A heading, and a cell for each row.
type Column = (String, Vec<String>);

struct Writer {
    rng: Rng,
    marks: [&'static str; 2],
    /// Of the columns that nobody could know.
    unknown: Vec<String>,
}

impl Writer {
    fn any(&mut self, spellings: &str) -> String {
        self.rng.choice(spellings.split('|').collect::<Vec<_>>()).unwrap().to_owned()
    }

    fn column<T>(&mut self, headings: &str, rows: &[T], mut cell: impl FnMut(&mut Self, &T) -> String) -> Column {
        (self.any(headings), rows.iter().map(|row| cell(self, row)).collect())
    }

    fn mark(&self, game: Game, player: usize) -> String {
        self.marks[usize::from(game[0] != player)].to_owned()
    }

    /// Some of a league's rounds, in which everyone plays once.
    fn rounds(&mut self) -> Vec<Round> {
        let mut rounds = Vec::new();
        for turn in 0..self.rng.usize(2..=5) {
            let mut games = vec![[turn, 5], [(turn + 1) % 5, (turn + 4) % 5], [(turn + 2) % 5, (turn + 3) % 5]];
            for game in &mut games {
                self.rng.shuffle(game);
            }
            rounds.push(games);
        }
        rounds
    }

    fn list(&mut self, games: &[Game]) -> Vec<Column> {
        // Each game with the player who is named first.
        let rows: Vec<(Game, usize)> = games.iter().map(|&game| (game, game[self.rng.usize(..2)])).collect();
        let first = |_: &mut Self, &(_, own): &(Game, usize)| PLAYERS[own].to_owned();
        let second = |_: &mut Self, &(game, own): &(Game, usize)| PLAYERS[other(game, own)].to_owned();
        let mut columns = match self.rng.u8(..4) {
            0 => vec![
                self.column("勝者|Winner|勝った人|胜者", games, |_, game| PLAYERS[game[0]].to_owned()),
                self.column("敗者|Loser|負けた人|패자", games, |_, game| PLAYERS[game[1]].to_owned()),
            ],
            1 => vec![
                self.column("黒|黒番|Black|PB|흑", &rows, first),
                self.column("白|白番|White|PW|백", &rows, second),
                self.column("結果|勝敗|Result", &rows, |writer, &(game, black)| {
                    writer.any(if game[0] == black {
                        "B+R|黒勝ち|白負け|Black"
                    } else {
                        "W+2.5|白中押し勝ち|white"
                    })
                }),
            ],
            2 => vec![
                self.column(NAME, &rows, first),
                self.column("相手|対戦相手|Opponent", &rows, second),
                self.column("勝敗|結果|Result|勝敗（本人）", &rows, |writer, &(game, own)| {
                    writer.mark(game, own)
                }),
            ],
            _ => vec![
                self.column("player1|対局者1|Player A", &rows, first),
                self.column("player2|対局者2|Player B", &rows, second),
                self.column("勝敗(相手)|result (player2)", &rows, |writer, &(game, own)| {
                    writer.mark(game, other(game, own))
                }),
            ],
        };
        columns.push(self.column(DATE, games, |writer, _| writer.any(DAY)));
        self.rng.shuffle(&mut columns);
        columns
    }

    fn side_by_side(&mut self, games: &[Game]) -> Vec<Column> {
        let halves = self.list(games).into_iter().map(|(heading, mut left)| {
            let right = left.split_off(games.len().div_ceil(2));
            ((heading.clone(), left), (heading, right))
        });
        let (left, right): (Vec<Column>, Vec<Column>) = halves.unzip();
        [left, vec![Column::default()], right].concat()
    }

    fn names(&mut self) -> Column {
        self.column(NAME, &PLAYERS, |_, name| (*name).to_owned())
    }

    fn by_rounds(&mut self, rounds: &[Round], is_numbered: bool) -> Vec<Column> {
        let everyone: Vec<usize> = (0..PLAYERS.len()).collect();
        let mut columns = vec![self.names()];
        let headings = if is_numbered {
            columns.insert(0, self.column("No|No.|番号|参加番号", &everyone, |_, place| (place + 1).to_string()));
            self.any("#回戦 相手,#回戦 勝敗|R# opponent,R# result|相手（#回戦）,結果（#回戦）")
        } else {
            columns.push(self.column(DATE, &everyone, |writer, _| writer.any(DAY)));
            self.any("相手#,勝敗#|Opponent #,Result #|第#局 相手,第#局 結果")
        };
        for (number, round) in (1..).zip(rounds) {
            let headings = headings.replace('#', &number.to_string());
            let (of_opponent, of_result) = headings.split_once(',').unwrap();
            let game_of = |own: usize| *round.iter().find(|game| game.contains(&own)).unwrap();
            columns.push(self.column(of_opponent, &everyone, |_, &own| {
                let opponent = other(game_of(own), own);
                if is_numbered { (opponent + 1).to_string() } else { PLAYERS[opponent].to_owned() }
            }));
            columns.push(self.column(of_result, &everyone, |writer, &own| writer.mark(game_of(own), own)));
        }
        columns
    }

    fn cross_table(&mut self, games: &[Game]) -> Vec<Column> {
        let everyone: Vec<usize> = (0..PLAYERS.len()).collect();
        let (diagonal, is_numbered, is_half) = (self.any("＼|-||*"), self.rng.bool(), self.rng.bool());
        let mut columns = vec![self.names()];
        for (place, name) in PLAYERS.iter().enumerate() {
            let heading = if is_numbered { (place + 1).to_string() } else { (*name).to_owned() };
            columns.push(self.column(&heading, &everyone, |writer, &own| {
                match games.iter().find(|game| game.contains(&own) && game.contains(&place)) {
                    _ if own == place => diagonal.clone(),
                    Some(&game) if !is_half || own < place => writer.mark(game, own),
                    _ => String::new(),
                }
            }));
        }
        columns
    }

    /// With perhaps a title, and a column at either end that nobody could know.
    fn text(&mut self, mut columns: Vec<Column>) -> String {
        let rows = columns[0].1.len();
        for (headings, place) in [("会場|Table no|先月の勝者", columns.len()), ("電話|Checked by|コミ（前回）", 0)]
        {
            if self.rng.bool() {
                let column = self.column(headings, &vec![(); rows], |writer, ()| writer.any("12|あり|B-4|2025/1/1"));
                self.unknown.push(column.0.clone());
                columns.insert(place, column);
            }
        }
        let line = |cell: &dyn Fn(&Column) -> String| columns.iter().map(cell).collect::<Vec<_>>().join(",");
        let mut lines = vec![line(&|column| column.0.clone())];
        lines.extend((0..rows).map(|row| line(&|column| column.1.get(row).cloned().unwrap_or_default())));
        self.any("|二月の例会\n|Results\n\n") + &lines.join("\n")
    }

    /// A file, and the same as text.
    fn file(&mut self, layout: u64, rounds: &[Round]) -> (Vec<u8>, String) {
        let games = rounds.concat();
        let columns = match layout {
            0 => self.list(&games),
            1 => self.side_by_side(&games),
            2 => self.by_rounds(rounds, true),
            3 => self.by_rounds(rounds, false),
            4 => self.cross_table(&games),
            _ => return self.sheet_a_round(rounds),
        };
        let text = self.text(columns);
        let file = match self.rng.u8(..3) {
            0 => text.clone().into(),
            1 => ods(&text),
            _ => xlsx(&[("Sheet1", &text)]),
        };
        (file, text)
    }

    fn sheet_a_round(&mut self, rounds: &[Round]) -> (Vec<u8>, String) {
        let mut texts = Vec::new();
        for round in rounds {
            let columns = self.list(round);
            texts.push(self.text(columns));
        }
        let sheets: Vec<_> =
            ["1月", "2月", "3月", "4月", "5月"].into_iter().zip(texts.iter().map(String::as_str)).collect();
        (xlsx(&sheets), texts.join("\n\n"))
    }
}

fn other(game: Game, than: usize) -> usize {
    game[0] + game[1] - than
}

#[test]
fn every_layout_gives_exactly_its_games_and_names_what_it_did_not_read() {
    let club = TestClub::new();
    for name in PLAYERS {
        club.add(json!({"name": name, "points": 150}));
    }
    let cases = std::env::var("PROPTEST_CASES").map_or(90, |cases| cases.parse().unwrap());
    for seed in 0..cases {
        let mut rng = Rng::with_seed(seed);
        let mut writer = Writer { marks: MARKS[rng.usize(..MARKS.len())], rng, unknown: Vec::new() };
        let rounds = writer.rounds();
        let (file, text) = writer.file(seed % 6, &rounds);
        println!("seed {seed}\n{text}");
        let report = club.import("sheet=all&date=2026-02-07", file);

        let brief = |game: &Game| format!("02-07 {}>{}", PLAYERS[game[0]], PLAYERS[game[1]]);
        let mut expected: Vec<String> = rounds.concat().iter().map(brief).collect();
        expected.sort();
        let found = games_in_brief(&club);
        // The shorter of two tables may have a last row with only a remark, which is skipped.
        assert_has(&report["counts"], json!({"added": expected.len(), "held": 0, "invalid": 0}));
        assert!(found.iter().zip(&expected).all(|(found, expected)| found.starts_with(expected)), "{found:?}");
        for heading in &writer.unknown {
            assert!(report["warnings"].to_string().contains(heading), "{heading} is not in {report}");
        }
        club.post(&format!("/imports/{}/undo", report["id"]), json!({})).ok();
    }
}
