//! Seeded properties of the pure code: the formulas, and the file readers.

use std::num::NonZeroU32;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use teai::handicap::{Color, Formula, Komi, RankSystem, System, Terms, Tradition};
use teai::internal::{ReadOptions, read};

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(361), failure_persistence: None, ..ProptestConfig::default() }
}

fn any_formula() -> impl Strategy<Value = Formula> {
    let positive = |most: u32| (1..=most).prop_map(|number| NonZeroU32::new(number).unwrap());
    let own = (positive(30), -20..20_i64, positive(30))
        .prop_map(|(per_stone, halves, first)| Formula::new(per_stone, Komi::from_halves(halves), first));
    let presets = System::presets()
        .filter_map(|(_, system)| if let System::Formula(formula) = system { Some(*formula) } else { None });
    (prop_oneof![own, prop::sample::select(presets.collect::<Vec<_>>())], prop::option::of(positive(12))).prop_map(
        |(mut formula, cap)| {
            formula.max_stones = cap;
            formula
        },
    )
}

fn sound_files() -> Vec<Vec<u8>> {
    let sheet = "対局記録\n日付,時刻,黒番,白番,手合,コミ,結果,備考\n令和8年1月10日(土),14:05,青木,井上,三子,白2目半,黒3目半勝ち,\"a\nb\"\n〃,,7,8,先,なし,持碁,\n";
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().write_row(0, 0, ["name", "rank"]).unwrap().write_row(1, 0, ["Ann", "3k"]).unwrap();
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file("a.sgf", zip::write::SimpleFileOptions::default()).unwrap();
    std::io::Write::write_all(&mut zip, include_bytes!("fixtures/records.sgf")).unwrap();
    vec![
        include_bytes!("fixtures/records.sgf").into(),
        include_bytes!("fixtures/spring.h1").into(),
        include_bytes!("fixtures/spring.xml").into(),
        include_bytes!("fixtures/games.xls").into(),
sheet.into(),
",東,西,南,勝\n東,＼,○●,○,2\n西,●○,＼,,1\n南,●,,＼,0\n".into(),
"No,氏名,1回戦,,2回戦\n,,相手,勝敗,相手,勝敗\n1,東,2,○,3,●\n2,西,1,●,休み,\n3,南,,,1,○\n".into(),
"年,月,日,氏名,相手,勝敗,相手2,勝敗2\n2026,1,10,東,西,○,南,●\n,,17,〃,西,1,,\n".into(),
        encoding_rs::SHIFT_JIS.encode(sheet).0.into(),
        "\u{feff}氏名\t持ち点\t基準日\n青木\t１７１\t03/04/2026\n".encode_utf16().flat_map(u16::to_le_bytes).collect(),
        br#"{"games": [{"players": ["a", {"name": "b"}], "outcome": "jigo", "date": "2026-01-10"}, {"winner": 1, "loser": 2}]}"#.into(),
        b"{\"name\": \"Ann\", \"points\": 1}\n{\"name\": \"Ben\", \"aliases\": [\"B\"], \"rank\": \"2d\"}\n".into(),
        workbook.save_to_buffer().unwrap(),
        zip.finish().unwrap().into_inner(),
    ]
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn a_larger_difference_never_gives_the_weaker_player_less(formula in any_formula(), difference in 0..400_u32, more in 1..40_u32) {
        let worth = |terms: Terms| 2 * i64::from(terms.stones.count().saturating_sub(1) * formula.points_per_stone.get()) - terms.komi.halves();
        let (smaller, larger) = (formula.terms(difference), formula.terms(difference + more));
        prop_assert!(larger.stones >= smaller.stones && worth(larger) > worth(smaller));
    }

    #[test]
    fn a_wider_gap_in_ranks_never_gives_the_weaker_player_less(tradition in prop::sample::select(&[Tradition::Amateur, Tradition::Oteai, Tradition::Edo][..]), gap in 1..40_u32) {
        let moves_ahead = |gap| {
            let cycle = RankSystem::new(tradition).cycle(gap);
            cycle.iter().map(|terms| if terms.weaker_plays == Color::White { 0.0 } else { f64::from(terms.stones.count().max(1)) }).sum::<f64>() / cycle.len() as f64
        };
        prop_assert!(moves_ahead(gap + 1) > moves_ahead(gap));
    }

    /// A panic, a hang or an overflow of this thread's stack fails the test too.
    #[test]
    fn a_cut_or_mutated_file_is_read_or_refused_with_a_cause(
        file in prop::sample::select(sound_files()),
        cut in prop::option::of(any::<Index>()),
        edits in prop::collection::vec((any::<Index>(), prop_oneof![any::<u8>(), prop::sample::select(&b"()[];,\"\\\n09<>{"[..])], 0..300_usize), 0..4),
    ) {
        let mut file = file;
        for (at, byte, repeats) in edits {
            let at = at.index(file.len());
            file.splice(at..=at, vec![byte; if repeats < 250 { 1 } else { 5000 }]);
        }
        file.truncate(cut.map_or(file.len(), |cut| cut.index(file.len())));
        match read(&file, &ReadOptions::default(), &mut Default::default()) {
            Ok(contents) => {
                let places = contents.drafts.games.iter().map(|game| &game.place).chain(contents.drafts.rejected.iter().map(|(place, _)| place));
                prop_assert!(places.into_iter().all(|place| (1..=file.len() + 1).contains(&(place.line as usize))));
            }
            Err(cause) => prop_assert!(!cause.en.is_empty() && !cause.en.contains('\0')),
        }
    }
}
