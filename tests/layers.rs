//! Holds the source to the order of `docs/architecture.md`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use regex::Regex;

/// A module may use only those in the rows below its own, so there is no cycle.
const LAYERS: [&str; 17] = [
    "cli",
    "http",
    "desktop",
    "jobs",
    "club",
    "ledger",
    "access input",
    "error",
    "store planner",
    "formats",
    "tournament",
    "limits",
    "model rating",
    "points report",
    "handicap names",
    "text",
    "digest",
];

/// Likewise for the features within `club`.
const FEATURES: [&str; 13] = [
    "restore",
    "erasure exports startup backup verify",
    "me phones",
    "imports merges room reporting promotion shifts sign_in clock awards",
    "games groups payments visits",
    "tournaments",
    "adjustments",
    "members series handicap",
    "references ratings rules systems",
    "boards history opponents standings audit changes settings slips tokens chart",
    "views cards check_ins rank_timeline lookup page period schedules",
    "grouping teaching",
    "schemas",
];

struct SourceFile {
    path: PathBuf,
    /// Its module's path within the crate.
    module: Vec<String>,
    /// Without comments and unit tests.
    code: String,
}

fn row_of(order: &[&str], module: &str) -> usize {
    let row = order.iter().position(|row| row.split(' ').any(|known| known == module));
    row.unwrap_or_else(|| panic!("{module} is in no row"))
}

/// Unicode's `\w` and `\b` are slow to build and to match.
fn ascii_pattern(pattern: &str) -> Regex {
    Regex::new(&pattern.replace(r"\w", "[A-Za-z0-9_]").replace(r"\b", r"(?-u:\b)")).unwrap()
}

fn files_under(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files_under(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

fn source_files() -> Vec<SourceFile> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let comments = Regex::new(r"(?m)^ *//.*").unwrap();
    let mut files = Vec::new();
    for path in files_under(root.clone()).into_iter().filter(|path| path.extension().is_some_and(|kind| kind == "rs")) {
        let parts = path.strip_prefix(&root).unwrap().with_extension("");
        let module: Vec<String> =
            parts.iter().map(|part| part.display().to_string()).filter(|part| part != "mod").collect();
        let text = std::fs::read_to_string(&path).unwrap();
        let code = comments.replace_all(text.split("#[cfg(test)]").next().unwrap(), "").into_owned();
        if !["lib", "main", "bin"].contains(&module[0].as_str()) {
            files.push(SourceFile { path, module, code });
        }
    }
    files
}

impl SourceFile {
    /// Each path that starts with `crate::` or `super::`, from the crate's root.
    fn paths_used(&self) -> Vec<Vec<String>> {
        let pattern = ascii_pattern(r"\b(crate::|(?:super::)+)((?:\w+::)*)(\w+|\{[^}]*\})");
        let mut paths = Vec::new();
        for found in pattern.captures_iter(&self.code) {
            let climbed = found[1].matches("super").count();
            let start = if climbed == 0 { &[] } else { &self.module[..self.module.len() - climbed] };
            for last in found[3].trim_matches(['{', '}']).split(',').map(str::trim).filter(|last| !last.is_empty()) {
                let rest = format!("{}{last}", &found[2]);
                paths.push(start.iter().cloned().chain(rest.split("::").map(str::to_owned)).collect());
            }
        }
        paths
    }

    fn captures(&self, pattern: &str) -> Vec<String> {
        ascii_pattern(pattern).captures_iter(&self.code).map(|found| found[1].to_owned()).collect()
    }

    /// The feature within `club`, or else the top module.
    fn home(&self) -> &[String] {
        &self.module[..if self.module[0] == "club" { self.module.len().min(2) } else { 1 }]
    }
}

#[test]
fn imports_point_down_and_nothing_above_the_use_cases_reaches_the_store() {
    let mut crossings = 0;
    for file in source_files() {
        let own = &file.module[0];
        for used in file.paths_used().iter().map(|path| &path[0]).filter(|used| *used != own) {
            let is_above_the_use_cases = row_of(&LAYERS, own) < row_of(&LAYERS, "club");
            assert!(row_of(&LAYERS, used) > row_of(&LAYERS, own), "{:?} uses {used}", file.path);
            assert!(!(is_above_the_use_cases && used == "store"), "{:?} uses the store", file.path);
            crossings += 1;
        }
    }
    assert!(crossings > 100);
}

#[test]
fn a_feature_uses_only_those_below_it() {
    let mut crossings = 0;
    for file in source_files().iter().filter(|file| file.module[0] == "club" && file.module.len() > 1) {
        let own = &file.module[1];
        for path in file.paths_used().iter().filter(|path| path[0] == "club" && path[1] != *own) {
            assert!(row_of(&FEATURES, &path[1]) > row_of(&FEATURES, own), "{:?} uses {}", file.path, path[1]);
            crossings += 1;
        }
    }
    assert!(crossings > 100);
}

#[test]
fn a_type_has_methods_only_where_it_is_declared() {
    let files = source_files();
    let mut declared = HashSet::new();
    for file in &files {
        for name in [file.captures(r"(?m)^(?:pub\S* )?(?:struct|enum) (\w+)"), file.captures(r#"(\w+) in ""#)].concat()
        {
            declared.insert((file.home(), name));
        }
    }
    let mut blocks = 0;
    for file in &files {
        for name in file.captures(r"(?m)^impl(?:<[^>]*>)? (\w+)(?:<[^>]*>)? \{") {
            assert!(declared.contains(&(file.home(), name.clone())), "{:?} gives methods to {name}", file.path);
            blocks += 1;
        }
    }
    assert!(blocks > 50);
}

#[test]
fn sql_stays_in_the_store_and_no_handler_uses_a_connection() {
    let files = source_files();
    let with_sql: Vec<_> = files.iter().filter(|file| file.code.contains("sqlx::")).collect();
    assert!(!with_sql.is_empty());
    for file in with_sql {
        assert_eq!(file.module[0], "store", "{:?}", file.path);
    }
    for file in files.iter().filter(|file| row_of(&LAYERS, &file.module[0]) < row_of(&LAYERS, "club")) {
        assert_eq!(file.captures(r"(\.db)\s*\."), [""; 0], "{:?}", file.path);
    }
}

#[test]
fn the_model_the_readers_and_the_go_have_no_clock_no_files_and_nothing_async() {
    let impure = r"\b(async|tokio|axum|std::(?:\{[^}]*\b)?(?:fs|env|net)|\w+::now)\b";
    let (pure, others): (Vec<_>, Vec<_>) = source_files()
        .into_iter()
        .partition(|file| file.module[0] != "store" && row_of(&LAYERS, &file.module[0]) >= row_of(&LAYERS, "planner"));
    assert!(others.iter().any(|file| !file.captures(impure).is_empty()));
    for file in pure {
        assert_eq!(file.captures(impure), [""; 0], "{:?}", file.path);
    }
}
