//! Making the files that clubs keep, and saying in few words what they gave.

use std::io::{Cursor, Write};

use rust_xlsxwriter::Workbook;
use serde_json::Value;

use super::Client;

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Each sheet has a name, and its cells with commas between. `=0` is a formula that points at an empty cell.
pub fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    let mut workbook = Workbook::new();
    for (name, text) in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        for (row, line) in (0..).zip(text.lines()) {
            for (column, cell) in (0..).zip(line.split(',')) {
                match cell.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number),
                    Err(_) if cell == "=0" => sheet.write_formula(row, column, "=Z99"),
                    Err(_) => sheet.write(row, column, cell),
                }
                .unwrap();
            }
        }
    }
    workbook.save_to_buffer().unwrap()
}

/// `rows` is the XML of one table's rows.
pub fn ods_of(rows: &str) -> Vec<u8> {
    let content = format!(
        "<office:document-content><office:body><office:spreadsheet><table:table table:name=\"one\">{rows}</table:table>\
         </office:spreadsheet></office:body></office:document-content>"
    );
    zip(&[
        ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", b"<manifest:manifest></manifest:manifest>"),
        ("content.xml", content.as_bytes()),
    ])
}

pub fn ods(text: &str) -> Vec<u8> {
    let cell = |cell: &str| match cell.parse::<f64>() {
        _ if cell.is_empty() => "<table:table-cell/>".to_owned(),
        Ok(number) => format!("<table:table-cell office:value-type=\"float\" office:value=\"{number}\"/>"),
        Err(_) => format!("<table:table-cell office:value-type=\"string\"><text:p>{cell}</text:p></table:table-cell>"),
    };
    let row =
        |line: &str| format!("<table:table-row>{}</table:table-row>", line.split(',').map(cell).collect::<String>());
    ods_of(&text.lines().map(row).collect::<String>())
}

/// Sorted, each as in `01-10 Ann>Ben B+R H3 K-5 9x9 unrated`, with only what is known and not usual.
pub fn games_in_brief(club: &Client) -> Vec<String> {
    let mut games: Vec<String> = club.list("/games").as_array().unwrap().iter().map(game_in_brief).collect();
    games.sort();
    games
}

fn game_in_brief(game: &Value) -> String {
    let text = |value: &Value| value.to_string().replace('"', "");
    let mut players = [&game["players"][0], &game["players"][1]];
    let has_colors = !players[0]["color"].is_null();
    players.sort_by_key(|player| (player["id"] != game["winner"], text(&player["name"])));
    let sign = if game["winner"].is_null() { '=' } else { '>' };
    let words = [
        Some(format!("{} {}{sign}{}", &text(&game["date"])[5..], text(&players[0]["name"]), text(&players[1]["name"]))),
        (has_colors && sign == '>').then(|| text(&game["result"])),
        (!has_colors && game["outcome"] == "forfeit").then(|| "forfeit".to_owned()),
        game["stones"].as_i64().filter(|&stones| stones > 0).map(|stones| format!("H{stones}")),
        game["komi"].as_f64().map(|komi| format!("K{komi}")),
        (game["board"] != 19).then(|| format!("{0}x{0}", game["board"])),
        (game["rated"] == false).then(|| "unrated".to_owned()),
    ];
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Each as in `Ann 150 3k`.
pub fn members_in_brief(club: &Client) -> Vec<String> {
    let brief = |member: &Value| {
        let (name, rank) = (member["name"].as_str().unwrap(), member["rank"].as_str().unwrap_or_default());
        format!("{name} {} {rank}", member["points"]).trim_end().to_owned()
    };
    club.list("/members").as_array().unwrap().iter().map(brief).collect()
}

/// Imports a file into an empty club, and undoes it. Gives its games or else its members, each row that is held or
/// invalid, and each warning, with `; ` between. Or else the refusal.
pub fn what_it_gives(club: &Client, query: &str, file: impl AsRef<[u8]>) -> String {
    let reply = club.send("POST", &format!("/imports?create_members&default_points=150&{query}"), file.as_ref());
    if reply.status == 422 {
        return format!("refused: {}", reply.refused(422, "unreadable_file")["detail"].as_str().unwrap());
    }
    let report = reply.ok();
    let mut words = if report["kind"] == "roster" { members_in_brief(club) } else { games_in_brief(club) };
    words.extend(super::rows(&report).into_iter().filter(|row| row.contains(" held ") || row.contains(" invalid ")));
    let warnings = report["warnings"].as_array().unwrap();
    words.extend(warnings.iter().map(|warning| format!("! {}", warning["code"].as_str().unwrap())));
    club.post(&format!("/imports/{}/undo", report["id"]), serde_json::json!({})).ok();
    if words.is_empty() { "nothing".to_owned() } else { words.join("; ") }
}

/// Each case is a file, a line that starts with `=> `, and what the file gives. A refusal need only begin alike.
#[track_caller]
pub fn assert_cases(club: &Client, query: &str, cases: &str) {
    let mut wrong = Vec::new();
    for case in cases.trim().split("\n\n") {
        let (file, expected) = case.split_once("\n=> ").unwrap();
        let found = what_it_gives(club, query, file);
        if found != expected && !(expected.starts_with("refused") && found.starts_with(expected)) {
            wrong.push(format!("{file}\n=> {expected}\nbut {found}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}
