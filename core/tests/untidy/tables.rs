//! The three kinds of table, each with the habits that go with it.

use crate::club::{PLAYERS, SUPPLIED_DAY};
use crate::drawing::{Drawing, Value};
use crate::habits::Secretary;

/// The columns of a list.
const DATE: u16 = 0;
const FIRST: u16 = 1;
const SECOND: u16 = 2;
const RESULT: u16 = 3;
const KOMI: u16 = 4;
const NOTE: u16 = 5;
const FILTERED: u16 = 6;

impl Secretary {
    pub fn list(&mut self) -> Drawing {
        let headings =
            self.any("日付,黒,白,結果|対局日,白番,黒番,勝敗|日付,氏名,相手,勝敗|date,player1,player2,winner");
        let mut table = Drawing::default();
        for (column, heading) in (0..).zip(headings.split(',').chain(["コミ", "備考"])) {
            table.put(0, column, Value::text(heading));
        }

        let (players, day, merges_the_date) = (self.players(), self.day_of_a_list(), self.one_in(4));
        for (position, &second) in players[1..].iter().enumerate() {
            let (row, game) = (table.end().0, self.game(players[0], second));
            let date = match self.rng.u8(..4) {
                _ if position > 0 && merges_the_date => None,
                0 if position > 0 => Some(Value::text(self.any("〃|同上"))),
                1 if headings.starts_with(['日', '対']) => Some(Value::text(self.day_in_words(day))),
                _ => Some(Value::Day(day)),
            };
            table.cells.extend(date.map(|date| ((row, DATE), date)));
            let result = match (headings.split(',').nth(1), game.winner == players[0]) {
                (Some("黒"), true) | (Some("白番"), false) => self.any("黒勝ち|B+R|黒中押し"),
                (Some("黒" | "白番"), _) => self.any("白勝ち|W+2.5"),
                (Some("氏名"), _) => self.mark(game, players[0]),
                _ => game.winner,
            };
            for (column, text) in [(FIRST, players[0]), (SECOND, game.opponent_of(players[0])), (RESULT, result)] {
                table.put(row, column, Value::text(text));
            }
            let komi = self.komi(&mut table, row);
            let is_crossed_out = self.one_in(5) && self.cross_out(&mut table, row);
            if !is_crossed_out && self.one_in(6) {
                self.merge_with_the_next_row(&mut table, row);
            }
            self.expect(game, day, komi, is_crossed_out);
        }
        let last = table.end().0 - 1;
        table.merges.extend(merges_the_date.then_some(((1, DATE), (last, DATE))));
        if self.may_filter && table.hidden_rows.is_empty() && table.merges.is_empty() && self.one_in(4) {
            self.filter(&mut table, last);
        }
        if self.one_in(3) {
            table.put(last + 1, DATE, Value::text(self.any("合計|1月計|計")));
            table.put(last + 1, RESULT, Value::Number(3.0, "0\"局\"", "3局".to_owned()));
        }
        table
    }

    fn komi(&mut self, table: &mut Drawing, row: u32) -> Option<f64> {
        let ways = [
            (3.0, "\"逆コミ\"0", "逆コミ3", -3.0),
            (6.0, "0\"目半\"", "6目半", 6.5),
            (-4.0, "\"コミ\"0;\"逆コミ\"0", "逆コミ4", -4.0),
            (-2.0, "0\"目\";[Red]0\"目\"", "-2目", -2.0),
            (5.5, "0_);\\(0\\)", "5.5", 5.5),
            (0.5, "General", "0.5", 0.5),
        ];
        let (stored, code, shown, komi) = self.rng.choice(ways).filter(|_| self.rng.bool())?;
        table.put(row, KOMI, Value::Number(stored, code, shown.to_owned()));
        Some(komi)
    }

    /// False for a habit that crosses nothing out.
    fn cross_out(&mut self, table: &mut Drawing, row: u32) -> bool {
        match self.rng.u8(..6) {
            0 => table.struck.extend((DATE..=NOTE).map(|column| (row, column))),
            1 => _ = table.struck.insert((row, self.rng.u16(FIRST..=RESULT))),
            2 => _ = table.struck_inside.insert((row, self.rng.u16(FIRST..=RESULT))),
            3 if self.may_hide_rows => _ = table.hidden_rows.insert(row),
            4 => table.put(row, NOTE, Value::text(self.any("取消|無効|cancelled|（取り消し）"))),
            _ => {
                table.put(row, NOTE, Value::text("前回の取消分を打ち直し"));
                table.struck.insert((row, NOTE));
                return false;
            }
        }
        true
    }

    fn merge_with_the_next_row(&mut self, table: &mut Drawing, row: u32) {
        table.merges.extend((FIRST..=RESULT).map(|column| ((row, column), (row + 1, column))));
        table.put(row + 1, NOTE, Value::text("長手数"));
        if self.rng.bool() {
            table.put(row + 1, SECOND, Value::Covered(PLAYERS[0].to_owned()));
        }
    }

    fn filter(&mut self, table: &mut Drawing, last: u32) {
        self.may_filter = false;
        table.filter = Some((0, last, FILTERED));
        table.put(0, FILTERED, Value::text("表示"));
        for row in 1..=last {
            table.put(row, FILTERED, Value::text(self.any("show|hide")));
        }
    }

    pub fn cross_table(&mut self) -> Drawing {
        let (players, is_numbered, is_half) = (self.players(), self.rng.bool(), self.rng.bool());
        let (diagonal, has_numbers, dates) =
            (self.any("＼|-|"), self.rng.bool(), self.any("||in|under|opposite|beside"));
        let dates = if (dates == "opposite" && !is_half) || (dates == "beside" && is_numbered) { "in" } else { dates };
        let width = if dates == "beside" { 2 } else { 1 };
        // Each row's player, by the order of the columns.
        let mut order: Vec<usize> = (0..players.len()).collect();
        if (!is_numbered || has_numbers || diagonal == "＼") && self.one_in(3) {
            self.rng.shuffle(&mut order);
        }
        let (name, height) = (u16::from(has_numbers), if dates == "under" { 2 } else { 1 });
        let row_of = |player: usize| 1 + height * order.iter().position(|&own| own == player).unwrap() as u32;
        let column_of = |player: usize| name + 1 + width * player as u16;
        let (mut table, merges_names) = (Drawing::default(), height == 2 && self.rng.bool());
        table.put(0, 0, Value::text("No"));
        table.put(0, name, Value::text("氏名"));
        for (own, player) in players.iter().enumerate() {
            table.put(0, column_of(own), if is_numbered { Value::count(own + 1) } else { Value::text(*player) });
            table.merges.extend((width == 2).then_some(((0, column_of(own)), (0, column_of(own) + 1))));
            table.put(row_of(own), 0, Value::count(own + 1));
            table.put(row_of(own), name, Value::text(*player));
            table.put(row_of(own), column_of(own), Value::text(diagonal));
            table.merges.extend(merges_names.then_some(((row_of(own), name), (row_of(own) + 1, name))));
        }
        for (own, other) in (0..players.len()).flat_map(|own| (0..own).map(move |other| (other, own))) {
            if other > 1 && self.one_in(3) {
                continue;
            }
            let (game, is_crossed_out) = (self.game(players[own], players[other]), self.one_in(10));
            let day = if dates.is_empty() { SUPPLIED_DAY } else { self.day() };
            for (side, (own, other)) in
                [(own, other), (other, own)].into_iter().take(if is_half { 1 } else { 2 }).enumerate()
            {
                let (mut mark, position) = (self.mark(game, players[own]).to_owned(), (row_of(own), column_of(other)));
                match dates {
                    _ if side == 1 && self.rng.bool() => {}
                    "in" => mark += &format!("{}{}", self.any(" |\n"), self.day_in_words(day)),
                    "opposite" => table.put(row_of(other), column_of(own), Value::Day(day)),
                    "beside" => table.put(position.0, position.1 + 1, Value::Day(day)),
                    "under" => table.put(position.0 + 1, position.1, Value::Day(day)),
                    _ => {}
                }
                table.cells.insert(position, Value::text(mark));
                table.struck.extend((is_crossed_out && side == 0).then_some(position));
            }
            self.expect(game, day, None, is_crossed_out);
        }
        self.add_scores(table, order.iter().map(|&player| row_of(player)))
    }

    pub fn round_table(&mut self) -> Drawing {
        let (players, by_number, heading) = (self.players(), self.rng.bool(), self.any("#回戦|R#|#"));
        let (mut table, has_dates) = (Drawing::default(), heading != "#" && self.one_in(3));
        let height = if heading != "#" && self.one_in(3) { 2 } else { 1 };
        let row_of = |player: usize| 1 + u32::from(has_dates) + height * player as u32;
        table.put(0, 0, Value::text("No"));
        table.put(0, 1, Value::text("氏名"));
        for (own, player) in players.iter().enumerate() {
            table.put(row_of(own), 0, Value::count(own + 1));
            table.put(row_of(own), 1, Value::text(*player));
        }
        for round in 1..=self.rng.u16(2..=3) {
            table.put(0, 1 + round, Value::text(heading.replace('#', &round.to_string())));
            let day = if has_dates { self.day() } else { SUPPLIED_DAY };
            table.cells.extend(has_dates.then_some(((1, 1 + round), Value::Day(day))));
            let mut seats: Vec<usize> = (0..players.len()).collect();
            self.rng.shuffle(&mut seats);
            for &[one, other] in seats.as_chunks().0 {
                let game = self.game(players[one], players[other]);
                for (own, other) in [(one, other), (other, one)] {
                    let opponent = if by_number { (other + 1).to_string() } else { players[other].to_owned() };
                    let mark = if game.winner == players[own] { "○" } else { "●" };
                    table.put(row_of(own) + height - 1, 1 + round, Value::text(mark));
                    table.put(
                        row_of(own),
                        1 + round,
                        Value::text(if height == 1 { opponent + mark } else { opponent }),
                    );
                }
                self.expect(game, day, None, false);
            }
        }
        self.add_scores(table, (0..players.len()).map(row_of))
    }

    /// Small numbers at the right, which could be taken for marks or for entry numbers.
    fn add_scores(&mut self, mut table: Drawing, rows: impl Iterator<Item = u32>) -> Drawing {
        let column = table.end().1;
        if self.rng.bool() {
            table.put(0, column, Value::text(self.any("勝|勝ち|順位|点数")));
            rows.for_each(|row| table.put(row, column, Value::count(self.rng.usize(..4))));
        }
        table
    }
}
