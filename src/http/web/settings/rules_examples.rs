//! Whole sets of rules for a club to start from.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

use crate::handicap::{Komi, Rank, Stones, System, Table, TableRow};
use crate::points::ranks::{RankTable, Stretch};
use crate::points::rules::{OWN_TABLE, Rules, Run};
use crate::text::{Text, text};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, Display, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Example {
    Ryokuseikai,
    Table,
    Ranks,
    Ladder,
    Run,
}

impl Example {
    /// With what it comes to.
    pub fn name(self) -> (Text, Text) {
        match self {
            Self::Ryokuseikai => (
                text!("Points, by Ryokuseikai", "点数制（緑星会方式）"),
                text!("A point a game, and 11 points a stone.", "1局で1点動き、11点差ごとに1子です。"),
            ),
            Self::Table => (
                text!("Points with a table", "点数制（独自の手合割表）"),
                text!("Copy the club's printed table, row by row.", "クラブの手合割表を、1行ずつ写します。"),
            ),
            Self::Ranks => (
                text!("A stone a rank", "1段級差1子"),
                text!("No points. The club gives the ranks.", "持ち点は使わず、段級位はクラブが決めます。"),
            ),
            Self::Ladder => (
                text!("A ladder", "階段式"),
                text!(
                    "A point a game. The stronger a rank, the more points it takes.",
                    "1局で1点動き、上の段級位ほど多くの点数が要ります。"
                ),
            ),
            Self::Run => (
                text!("Three in a row", "3連勝で昇級"),
                text!(
                    "Three wins in a row go up a rank, and three losses down.",
                    "3連勝で1つ上がり、3連敗で1つ下がります。"
                ),
            ),
        }
    }

    pub fn rules(self) -> Rules {
        let a_stone_a_rank = || {
            let system = System::preset("amateur").expect("it is built in");
            Rules { max_stones: NonZeroU32::new(9), ..Rules::for_system("amateur", &system) }
        };
        let ladder = |stretches: &[(i64, i64, i64)]| Rules {
            rank_table: Some(ranks(stretches)),
            rank_follows_points: true,
            lowest_points: Some(0),
            ..a_stone_a_rank()
        };
        match self {
            Self::Ryokuseikai => Rules::default(),
            Self::Table => {
                Rules { points_per_rank: POINTS_A_ROW, ..Rules::for_system(OWN_TABLE, &System::Table(a_stone_a_row())) }
            }
            Self::Ranks => Rules { step: 0, ..a_stone_a_rank() },
            Self::Ladder => ladder(&[(-30, -21, 2), (-20, -11, 3), (-10, -1, 5), (0, 8, 8)]),
            Self::Run => Rules { step: 0, run: Some(Run { games: 3, step: 1 }), ..ladder(&[(-30, 8, 1)]) },
        }
    }
}

const POINTS_A_ROW: NonZeroU32 = NonZeroU32::new(10).unwrap();

fn a_stone_a_row() -> Table {
    let row = |handicap: u32| {
        let mut row = TableRow::new(handicap * POINTS_A_ROW.get(), Stones::new(handicap), Komi::ZERO);
        if handicap == 0 {
            (row.komi, row.nigiri) = (Komi::EVEN, true);
        }
        row
    };
    Table::try_from(Vec::from_iter((0..=9).map(row))).expect("the rows rise from 0")
}

/// Each stretch has its first and its last rank, in steps above 1d, and their width.
fn ranks(stretches: &[(i64, i64, i64)]) -> RankTable {
    let (mut rows, mut from) = (Vec::new(), 0);
    for &(first, last, width) in stretches {
        let [first_rank, last_rank] = [first, last].map(|level| Rank::from_level(level).into());
        let stretch = Stretch { first: first_rank, last: last_rank, width, start: None, counts_as: None };
        rows.extend(stretch.rows(from).expect("the ranks rise"));
        from += (last - first + 1) * width;
    }
    RankTable::try_from(rows).expect("the stretches rise")
}
