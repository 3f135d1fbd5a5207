//! Holds the source to the order of `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet, HashSet};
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
const FEATURES: [&str; 17] = [
    "restore answers",
    "startup",
    "upgrade",
    "erasure exports verify",
    "me phones rules backup",
    "imports merges room reporting promotion shifts sign_in clock awards",
    "games groups payments rank_changes visits",
    "tournaments",
    "adjustments",
    "members series handicap",
    "references ratings systems",
    "boards history opponents standings audit changes settings slips tokens chart",
    "game_changes",
    "finished",
    "views cards check_ins rank_timeline lookup page period schedules",
    "grouping teaching",
    "schemas",
];

/// And for the files of `club/imports`, so that an import runs one way.
const IMPORT_STEPS: [&str; 9] = [
    "run settle points undo",
    "view",
    "report forecast",
    "apply preview",
    "plan known years",
    "questions",
    "reading offers",
    "params words",
    "stored change",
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
    ["src", "core/src"]
        .into_iter()
        .flat_map(|folder| source_files_in(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)))
        .collect()
}

fn source_files_in(root: PathBuf) -> Vec<SourceFile> {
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
fn an_import_runs_one_way() {
    let mut crossings = 0;
    let is_a_step = |path: &[String]| path.len() > 2 && path[..2] == ["club", "imports"];
    for file in source_files().iter().filter(|file| is_a_step(&file.module)) {
        let own = &file.module[2];
        for path in file.paths_used().iter().filter(|path| is_a_step(path) && path[2] != *own) {
            assert!(row_of(&IMPORT_STEPS, &path[2]) > row_of(&IMPORT_STEPS, own), "{:?} uses {}", file.path, path[2]);
            crossings += 1;
        }
    }
    assert!(crossings > 30);
}

#[test]
fn only_the_router_uses_the_api_or_the_pages_from_outside() {
    let mut users = BTreeSet::new();
    for file in source_files().iter().filter(|file| file.module[0] == "http" && file.module.len() > 1) {
        let is_foreign = |path: &Vec<String>| {
            path.len() > 1 && path[0] == "http" && ["api", "web"].contains(&&*path[1]) && path[1] != file.module[1]
        };
        users.extend(file.paths_used().iter().any(is_foreign).then(|| file.module[1].clone()));
    }
    assert_eq!(Vec::from_iter(users), ["router"]);
}

#[test]
fn a_type_has_methods_only_where_it_is_declared() {
    let files = source_files();
    let mut declared = HashSet::new();
    for file in &files {
        for name in
            [file.captures(r"(?m)^ *(?:pub\S* )?(?:struct|enum) (\w+)"), file.captures(r#"(\w+) in ""#)].concat()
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

/// `game_changes` and `finished` say whether a stored game may change, and whatever stores one must have asked.
#[test]
fn only_these_store_a_changed_game() {
    let stores = |file: &SourceFile| !file.captures(r"\b(save_games|rewrite_games|void_games)\(").is_empty();
    let files = source_files().into_iter().filter(|file| file.module[0] == "club" && stores(file));
    let (asking, others): (Vec<_>, Vec<_>) = files.partition(|file| file.code.contains("game_changes::"));
    assert!(asking.len() >= 4);
    let expected = [
        // It stores for those that have asked.
        "cards",
        // They change only a note or an event's name.
        "erasure/records",
        "references/erasure",
        // A merge asks once, when the games and the entries have both moved.
        "references/merging",
        // A tournament that is deleted lets go of its games.
        "tournaments",
        // It is a step of a change that is then asked about.
        "tournaments/results",
        // They leave a game's facts as they are.
        "upgrade/games",
        "verify",
    ];
    assert_eq!(
        BTreeSet::from_iter(others.iter().map(|file| file.module[1..].join("/"))),
        expected.map(str::to_owned).into()
    );
}

/// Each with its text.
fn templates() -> Vec<(PathBuf, String)> {
    let files = files_under(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/http")).into_iter();
    let templates = files.filter(|path| path.extension().is_some_and(|kind| kind == "html"));
    templates.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// The compiler checks a struct's fields and a page's address, but not the name that a template gives a box.
#[test]
fn every_box_in_a_template_is_a_field_of_a_struct_that_serde_reads() {
    let mut fields = HashSet::new();
    for file in source_files() {
        for body in file.captures(r"(?s)derive\([^)]*Deserialize[^{;]*struct \w+ \{(.*?)\n\}") {
            fields.extend(ascii_pattern(r"(\w+): ").captures_iter(&body).map(|found| found[1].to_owned()));
        }
    }
    let boxes = ascii_pattern(
        r#"<(?:input|select|textarea|button)[^>]* name="(\w+)|(?:hidden|\.with|(?:form|fields)\.(?:get|has|is))\("(\w+)|ui::\w+\((?:form|request\.fields), "(\w+)"#,
    );
    // A file comes beside the fields, a multipart form must send something, and only its template asks for `filter`.
    const NOT_READ: [&str; 3] = ["file", "quit", "filter"];
    let mut checked = 0;
    for (path, text) in templates() {
        for name in boxes.captures_iter(&text).filter_map(|found| found.iter().skip(1).flatten().next()) {
            assert!(
                fields.contains(name.as_str()) || NOT_READ.contains(&name.as_str()),
                "{path:?} has {}",
                name.as_str()
            );
            checked += 1;
        }
    }
    assert!(checked > 200);
}

#[test]
fn a_template_takes_its_addresses_from_the_list_of_paths() {
    let literal = ascii_pattern(r#"(?:href|action)="(/\w*)"#);
    for (path, text) in templates() {
        for found in literal.captures_iter(&text) {
            assert_eq!(&found[1], "/assets", "{path:?}");
        }
    }
}

#[test]
fn a_text_that_has_a_name_is_not_written_out_again() {
    let files = source_files();
    let pair = r#"("(?:\\.|[^"\\])*"),\s*("(?:\\.|[^"\\])*")"#;
    let (declared, inline) =
        (ascii_pattern(&format!(r"(\w+) = {pair};")), ascii_pattern(&format!(r"\b(?:t|text!)\(\s*{pair}")));
    let mut names = BTreeMap::new();
    for file in files.iter().filter(|file| file.module[0] == "text") {
        names.extend(
            declared
                .captures_iter(&file.code)
                .map(|found| ([found[2].to_owned(), found[3].to_owned()], found[1].to_owned())),
        );
    }
    assert!(names.len() > 50);
    for (path, text) in files.into_iter().map(|file| (file.path, file.code)).chain(templates()) {
        for found in inline.captures_iter(&text) {
            assert_eq!(names.get(&[found[1].to_owned(), found[2].to_owned()]), None, "{path:?}");
        }
    }
}
