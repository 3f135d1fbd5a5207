//! Holds the source to the layers of `docs/architecture.md`.

use std::path::{Path, PathBuf};

use regex::Regex;

/// A module may use only those in the rows below its own.
const LAYERS: [&str; 9] =
    ["cli", "http", "jobs", "club", "store formats", "rating", "points report", "handicap names", "text"];

fn layer(module: &str) -> usize {
    let row = LAYERS.iter().position(|row| row.split(' ').any(|known| known == module));
    row.unwrap_or_else(|| panic!("{module} is in no layer"))
}

fn files_under(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files_under(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

/// Each place where the pattern matches: the top module that it is in, what it captured, and the file.
fn uses_of(pattern: &str) -> Vec<(String, String, PathBuf)> {
    let (source, pattern) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Regex::new(pattern).unwrap());
    let mut found = Vec::new();
    for file in files_under(source.clone()).into_iter().filter(|file| file.extension().is_some_and(|kind| kind == "rs"))
    {
        let top = file.strip_prefix(&source).unwrap().iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        if !["lib", "main"].contains(&top) {
            // Climbing out of the top module is another way to say `crate::`.
            let depth = file.strip_prefix(&source).unwrap().iter().count() - usize::from(file.ends_with("mod.rs"));
            let code = std::fs::read_to_string(&file).unwrap();
            let code = code.replace(&format!("\nuse {}", "super::".repeat(depth)), "\nuse crate::");
            found.extend(pattern.captures_iter(&code).map(|used| (top.to_owned(), used[1].to_owned(), file.clone())));
        }
    }
    assert!(!found.is_empty(), "nothing matches {pattern}");
    found
}

#[test]
fn imports_point_down_and_only_the_use_cases_reach_the_store() {
    for (module, used, file) in uses_of(r"\bcrate::(\w+|\{)").into_iter().filter(|(module, used, _)| module != used) {
        assert!(layer(&used) > layer(&module) && (used != "store" || module == "club"), "{file:?} uses {used}");
    }
}

#[test]
fn sql_stays_in_the_store() {
    for (module, _, file) in uses_of(r"\b(sqlx)::") {
        assert_eq!(module, "store", "{file:?}");
    }
}

#[test]
fn the_readers_and_the_go_have_no_clock_no_files_and_nothing_async() {
    for (module, used, file) in uses_of(r"\b(async|tokio|axum|std::(?:\{[^}]*\b)?(?:fs|env|net)|\w+::now)\b") {
        assert!(module == "store" || layer(&module) < layer("formats"), "{file:?} uses {used}");
    }
}
