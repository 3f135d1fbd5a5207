//! A program written against the first release's Rust API, using each public item. It must always compile and pass.

use std::error::Error;
use std::fmt::Debug;
use std::hash::Hash;
use std::num::NonZeroU32;

use serde::Serialize;
use serde::de::DeserializeOwned;
use teai::handicap::{
    Board, Color, Formula, InvalidValue, Komi, Language, Name, Order, Rank, RankBands, RankSystem, Series, SeriesGame,
    SeriesRules, Side, SmallBoards, Stones, System, Table, TableRow, Terms, Tradition,
};

const fn count(number: u32) -> NonZeroU32 {
    NonZeroU32::new(number).unwrap()
}

#[test]
fn values_parse_print_and_serialize() -> Result<(), InvalidValue> {
    let (komi, rank, order, language): (Komi, Rank, Order, Language) =
        ("6.5".parse()?, "二段".parse()?, "bbw".parse()?, "ja-JP".parse()?);
    let values = (komi, rank, order, language, Color::Black.opposite(), Stones::from(11));
    let json = r#"[6.5,"2d","BBW","ja","white",11]"#;
    assert_eq!((serde_json::to_string(&values).unwrap(), serde_json::from_str(json).unwrap()), (json.into(), values));
    assert_eq!(format!("{komi} {rank} {order} {language} {}", Stones::NONE), "6.5 2d BBW ja 0");

    assert_eq!([Komi::EVEN, Komi::from_halves(13), Komi::try_from(6.5)?, (-komi).abs()], [komi; 4]);
    assert_eq!((komi.halves(), Komi::ZERO.points(), Stones::new(11).count(), Stones::new(11).free()), (13, 0.0, 11, 2));
    assert_eq!([Rank::dan(2), Rank::kyu(1).map(|rank| rank.moved(2)), Some(Rank::from_level(1))], [Some(rank); 3]);
    assert_eq!((rank.level(), rank.dan_number(), rank.label(language)), (1, Some(2), "二段".into()));
    assert_eq!(Rank::professional(1).map(|professional| professional.steps_above(rank)), Some(7));
    assert_eq!(
        [Language::from_tag("en_GB"), Language::from_tag("ja")],
        [Language::English, Language::Japanese].map(Some)
    );
    assert!(Board::try_from(7).unwrap_err().message(Language::Japanese).contains("7路盤"));
    Ok(())
}

#[test]
fn point_systems_give_terms() -> Result<(), InvalidValue> {
    let mut formula = Formula::new(count(11), Komi::ZERO, count(6));
    let Formula { points_per_stone, komi_at_zero, first_stone_at, .. } = Formula::RYOKUSEIKAI;
    assert_eq!(Formula::new(points_per_stone, komi_at_zero, first_stone_at), formula);
    formula.max_stones = Some(count(3));
    let others = [Formula::POINTS_12, Formula::POINTS_12_HALF, Formula::POINTS_13, Formula::POINTS_15];
    assert_eq!(others.map(|other| other.terms(24).stones.count()), [3, 2, 2, 2]);

    let terms @ Terms { stones, komi, weaker_plays, nigiri, name, .. } = System::Formula(formula).terms(40, 0);
    assert_eq!((komi.points(), weaker_plays, nigiri, name), (-18.0, Color::Black, false, Name::of(stones)));
    assert_eq!([name.to_string(), name.as_stronger_says(), name.reading()], ["三子", "向三子", "sanshi"]);
    assert!(terms.sentence("Ann", Language::English).starts_with("Ann"));
    assert!(terms.sentence_without_names(Language::Japanese).contains("下手"));
    assert!(terms.summary(Language::English).contains("18"));

    let mut even = TableRow::new(0, Stones::NONE, Komi::EVEN);
    even.nigiri = true;
    let table = Table::try_from(vec![even, TableRow::new(10, stones, komi)])?;
    let TableRow { from, stones, komi, .. } = table.rows()[1];
    assert_eq!((from, stones, komi, table.terms(9).name), (10, terms.stones, terms.komi, Name::EVEN));
    assert_eq!(System::Table(table).cycle(10), [terms]);

    let boards = SmallBoards { thirteen: count(2), nine: SmallBoards::default().nine };
    let scaled = [Board::Nineteen, Board::Thirteen, Board::Nine].map(|board| (board.size(), boards.scale(12, board)));
    assert_eq!((scaled, Board::default().placement(stones).len()), ([(19, 12), (13, 6), (9, 2)], 3));
    let bands = RankBands { shodan_points: 220, points_per_rank: RankBands::default().points_per_rank };
    assert_eq!((bands.lowest_points(bands.rank(225)), bands.starting_points("1d".parse()?)), (220, 225));
    Ok(())
}

#[test]
fn rank_systems_give_cycles_and_series() {
    let traditions = [Tradition::Even, Tradition::Amateur, Tradition::Oteai, Tradition::Edo];
    assert_eq!(traditions.map(|tradition| RankSystem::new(tradition).cycle(3).len()), [1, 1, 3, 2]);
    let Some(System::Ranks(mut system)) = System::preset("edo") else { panic!("edo is a rank system") };
    assert_eq!(
        (system.tradition, system.order, system.even_komi),
        (Tradition::Edo, Order::BlackBlackWhite, Komi::EVEN)
    );
    assert!(System::presets().any(|(name, system)| name == "oteai" && system.uses_ranks()));

    system.order = Order::BlackWhiteBlack;
    let mut rules = SeriesRules::new(system, 0);
    assert_eq!((rules.system, rules.step), (system, 0));
    (rules.margin, rules.first_black, rules.length, rules.stop_on_change) = (count(2), Side::B, Some(count(10)), true);
    let mut series = Series::new(rules);
    assert_eq!((series.play(Some(Side::A)), series.lead()), (None, 1));
    let SeriesGame { black, terms, kadoban, .. } = series.next_game().unwrap();
    assert_eq!((black, terms.name, kadoban), (Side::B.other(), Name::EVEN, true));
    assert_eq!((series.play(Some(Side::A)), series.step(), series.games_played()), (Some(Side::A), 1, 2));
}

#[test]
fn what_was_const_stays_const() {
    const SERIES: Series = Series::new(SeriesRules::new(RankSystem::new(Tradition::Edo), 2));
    const KOMI: Komi = Komi::from_halves(-13).abs();
    const STONES: Stones = Stones::new(11);
    assert_eq!(const { (SERIES.step(), SERIES.lead(), SERIES.games_played(), Side::A.other()) }, (2, 0, 0, Side::B));
    assert_eq!(const { (KOMI.halves(), STONES.count(), STONES.free(), Board::Nine.size()) }, (13, 11, 2, 9));
    assert_eq!(const { (Color::White.opposite(), Name::of(STONES)) }, (Color::Black, Name::of(STONES)));
    assert_eq!(const { TableRow::new(3, STONES, KOMI) }.from, 3);
    assert_eq!(const { Formula::new(count(11), Komi::ZERO, count(6)) }, Formula::RYOKUSEIKAI);
}

/// Compiles only while each type has the traits.
macro_rules! implement {
    ($bounds:tt: $($kind:ty),+) => { $(implement!(@one $bounds $kind);)+ };
    (@one [$($bound:tt)+] $kind:ty) => {
        const _: () = {
            const fn has_them<T: $($bound)+>() {}
            has_them::<$kind>();
        };
    };
}

implement!([Debug + Clone + Eq + Send + Sync + 'static]: InvalidValue, Series, System, Table);
implement!([Debug + Copy + Eq + Send + Sync + 'static]: Board, Color, Formula, Komi, Language, Name, Order, Rank, RankBands,
    RankSystem, SeriesGame, SeriesRules, Side, SmallBoards, Stones, TableRow, Terms, Tradition);
implement!([Hash]: Board, Color, Komi, Rank, Stones);
implement!([Ord]: Komi, Rank, Stones);
implement!([Default]: Board, Komi, Language, RankBands, SmallBoards, Stones);
implement!([Serialize + DeserializeOwned]: Color, Komi, Language, Order, Rank, Stones, Table, TableRow);
implement!([Error]: InvalidValue);
