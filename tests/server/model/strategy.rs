//! The changes that a club may make, at random.

use proptest::prelude::*;

use super::naive::*;

#[derive(Debug, Clone)]
pub enum Step {
    Play {
        pair: [usize; 2],
        result: &'static str,
        time: Time,
        rated: bool,
        board: i64,
        stones: i64,
    },
    Correct {
        game: usize,
        pair: [usize; 2],
        result: &'static str,
    },
    Move {
        game: usize,
        time: Time,
    },
    Void(usize),
    Restore(usize),
    Adjust {
        member: usize,
        sets: bool,
        amount: i64,
        time: Time,
    },
    VoidAdjustment(usize),
    Reopen {
        member: usize,
        points: i64,
        as_of: Time,
    },
    Merge([usize; 2]),
    Unmerge,
    Remove(usize),
    StartBoard([usize; 2]),
    FinishBoard {
        board: usize,
        result: &'static str,
    },
    CancelBoard(usize),
    /// Of the game that finished a board.
    Undo(usize),
    /// Of a game that was undone.
    Redo(usize),
    SetRules(Settings, Time),
    DeleteRules(usize),
    StartDayAt(i64),
    Wait(i64),
}

pub fn any_step() -> impl Strategy<Value = Step> {
    use prop::sample::select;
    let time = || prop_oneof![3 => Just(Time::Now), 2 => (-20..60_i64).prop_map(Time::HoursAgo), 2 => (-1..4_i64).prop_map(Time::DaysAgo)];
    let among = |members| (0..members, 1..3_usize).prop_map(move |(one, offset)| [one, (one + offset) % members]);
    let pair = || prop_oneof![9 => among(REGULARS), 1 => among(MEMBERS)];
    let result = || select(&["B", "B", "B", "W", "W", "W", "jigo", "B+F", "no_result"][..]);
    let (number, flag) = (|| 0..100_usize, any::<bool>);
    let settings = (
        0..3_i64,
        flag(),
        flag(),
        select(&["no_change", "white_wins", "black_wins"][..]),
        select(&["game", "day", "month"][..]),
        prop::option::of(1..3_usize),
        flag(),
        prop::option::of(-2..6_i64),
        prop::option::of(2..4_usize),
        prop::option::of(Just(MANY_STONES)),
    )
        .prop_map(
            |(
                step,
                step_below,
                provisional,
                jigo,
                settlement,
                pair_limit,
                small_boards,
                lowest_points,
                run,
                unrated_from_stones,
            )| Settings {
                step,
                step_below,
                provisional,
                jigo,
                settlement,
                pair_limit,
                small_boards,
                lowest_points,
                run,
                unrated_from_stones,
            },
        );
    prop_oneof![
        24 => (pair(), result(), time(), prop::bool::weighted(0.9), select(&[19, 19, 19, 13][..]), select(&[0, 0, 0, MANY_STONES - 1, MANY_STONES][..]))
            .prop_map(|(pair, result, time, rated, board, stones)| Step::Play { pair, result, time, rated, board, stones }),
        3 => (number(), pair(), result()).prop_map(|(game, pair, result)| Step::Correct { game, pair, result }),
        3 => (number(), time()).prop_map(|(game, time)| Step::Move { game, time }),
        3 => number().prop_map(Step::Void),
        3 => number().prop_map(Step::Restore),
        3 => (0..MEMBERS, flag(), select(&[-4, -1, 3, 6][..]), time()).prop_map(|(member, sets, amount, time)| Step::Adjust { member, sets, amount, time }),
        1 => number().prop_map(Step::VoidAdjustment),
        1 => (0..MEMBERS, -3..6_i64, time()).prop_map(|(member, points, as_of)| Step::Reopen { member, points, as_of }),
        5 => among(MEMBERS).prop_map(Step::Merge),
        2 => (0..MEMBERS).prop_map(Step::Remove),
        10 => among(MEMBERS).prop_map(Step::StartBoard),
        8 => (number(), result()).prop_map(|(board, result)| Step::FinishBoard { board, result }),
        1 => number().prop_map(Step::CancelBoard),
        4 => number().prop_map(Step::Undo),
        2 => number().prop_map(Step::Redo),
        4 => Just(Step::Unmerge),
        5 => (settings, time()).prop_map(|(settings, time)| Step::SetRules(settings, time)),
        1 => number().prop_map(Step::DeleteRules),
        1 => select(&[0, 4, 13][..]).prop_map(Step::StartDayAt),
        6 => (1..30_i64).prop_map(Step::Wait),
    ]
}
