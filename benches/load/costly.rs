//! Small files that could cost much. Each goes to a server of its own, whose memory is capped.

use std::time::Instant;

use rust_xlsxwriter::Workbook;

use crate::memory_of;
use crate::support::*;

const MEMORY_CAP: &str = "ulimit -d 300000";

pub fn run() {
    println!("\nCostly files, under `{MEMORY_CAP}`");
    import("40,000 rows that share one long text", &[shared_text(40_000, 0)]);
    import("that text in 990 unread columns of 20 rows", &[shared_text(20, 990)]);
    let list = "1,".repeat(5_000_000);
    import("10 MB of JSON with one unread list", &[format!(r#"[{{"name":"Ann","points":1,"x":[{list}1]}}]"#).into()]);
    for (what, size, files) in [
        ("members named by alias", 20_000, by_alias as fn(usize) -> Vec<Vec<u8>>),
        ("namesakes in a roster", 5_000, namesakes),
    ] {
        let [tenth, whole] = [size / 10, size].map(|size| import(&format!("{size} {what}"), &files(size)));
        println!("    {:.1} times as long as a tenth", whole / tenth);
    }
}

/// Gives the seconds that the last file took.
fn import(what: &str, files: &[Vec<u8>]) -> f64 {
    let database = TestDatabase::new();
    // What the allocator reserves ahead would count against the cap, though it is never touched.
    let program = Program::on(&database).with("TEAI_ADMIN_TOKEN", ADMIN_TOKEN).with("MIMALLOC_ARENA_RESERVE", "32MiB");
    let served = program.serve_after(MEMORY_CAP, &["--keep-backups=0"]);
    let (admin, (last, earlier)) = (served.client(Some(ADMIN_TOKEN)), files.split_last().unwrap());
    for file in earlier {
        admin.import("", file);
    }
    let started = Instant::now();
    let reply = admin.send("POST", "/imports?past_games=count", last.clone());
    let seconds = started.elapsed().as_secs_f64();
    let outcome = if reply.status == 422 { "refused".to_owned() } else { counts(&reply.ok()) };
    println!("  {what}: {outcome}, {seconds:.2} s, peak memory {}", memory_of(&served, "VmHWM"));
    seconds
}

/// The longest text that a cell can hold, as every name or else in every unread column.
fn shared_text(rows: u32, unread_columns: u16) -> Vec<u8> {
    let (mut workbook, long) = (Workbook::new(), "x".repeat(32_767));
    let sheet = workbook.add_worksheet().write_row(0, 0, ["name", "points"]).unwrap();
    for row in 1..=rows {
        let name = if unread_columns == 0 { long.clone() } else { format!("Member {row}") };
        sheet.write(row, 0, name).unwrap().write(row, 1, 100).unwrap();
        for column in 0..unread_columns {
            sheet.write(row, 2 + column, &long).unwrap();
        }
    }
    workbook.save_to_buffer().unwrap()
}

fn by_alias(members: usize) -> Vec<Vec<u8>> {
    let roster: String = (0..members).map(|id| format!("Member {id},nick{id}x,100\n")).collect();
    let games: String = (1..members).map(|id| format!("2026-01-10,nick{id}x,nick{}x\n", id - 1)).collect();
    vec![format!("name,aliases,points\n{roster}").into(), format!("date,winner,loser\n{games}").into()]
}

fn namesakes(members: usize) -> Vec<Vec<u8>> {
    let roster: String = (1..=members).map(|number| format!("{number},鈴木 実,100\n")).collect();
    vec![format!("number,name,points\n{roster}").into()]
}
