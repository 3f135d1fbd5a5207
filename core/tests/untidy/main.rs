//! Known games, drawn as untidy workbooks. An import gives exactly those games, and holds the ones that are crossed out.
//!
//! `TEAI_SEEDS=0..10000` tries more.

mod club;
mod drawing;
mod habits;
mod tables;

use std::ops::Range;
use std::process::Command;

use self::drawing::Book;

fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(given) = std::env::var("TEAI_SEEDS") else { return usual };
    let (first, end) = given.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

#[track_caller]
fn assert_gives_its_games(book: &Book, file: &[u8], case: &str) {
    let mut expected = book.games.clone();
    expected.sort();
    assert_eq!(club::games_of(file), Ok(expected), "{case}\n{book}");
}

#[test]
fn an_untidy_workbook_gives_exactly_its_games() {
    for seed in seeds(0..150) {
        let book = habits::book(seed, false);
        assert_gives_its_games(&book, &book.xlsx(), &format!("seed {seed}"));
    }
}

/// As CSV a sheet loses its merges and what is crossed out, and here its tables may touch. So it may be refused, or keep
/// games out.
#[test]
fn an_untidy_sheet_saved_as_csv_gives_no_other_game() {
    for seed in seeds(0..150) {
        let book = habits::book(seed, true);
        let mut drawn: Vec<String> = book.games.iter().map(|game| game.replace("crossed_out ", "")).collect();
        let found = club::games_of(book.sheets[0].csv().as_bytes()).unwrap_or_default();
        for game in found.iter().filter(|game| game.starts_with("20")) {
            let place = drawn.iter().position(|drawn| drawn == game);
            drawn.swap_remove(place.unwrap_or_else(|| panic!("seed {seed}: nobody played {game}\n{book}")));
        }
    }
}

#[test]
#[ignore = "it needs LibreOffice"]
fn an_untidy_workbook_that_libreoffice_has_saved_gives_the_same_games() {
    let folder = tempfile::tempdir().unwrap();
    let books: Vec<(u64, Book)> = seeds(0..24).map(|seed| (seed, habits::book(seed, false))).collect();
    for (seed, book) in &books {
        std::fs::write(folder.path().join(format!("{seed}.xlsx")), book.xlsx()).unwrap();
    }
    for format in ["xlsx", "xls", "ods"] {
        let mut convert = Command::new("soffice");
        convert.current_dir(&folder).env("HOME", folder.path());
        convert.args(["--headless", "--convert-to", format, "--outdir", "saved"]);
        assert!(convert.args(books.iter().map(|(seed, _)| format!("{seed}.xlsx"))).output().unwrap().status.success());
        for (seed, book) in &books {
            let file = std::fs::read(folder.path().join(format!("saved/{seed}.{format}"))).unwrap();
            assert_gives_its_games(book, &file, &format!("seed {seed} as {format}"));
        }
    }
}
