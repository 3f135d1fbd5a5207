//! How well each rating predicts a day's games from earlier days alone:
//! `cargo bench --bench predictions -- ROSTER GAMES`, with files that `teai import` reads.

use std::process::Command;
use std::sync::Arc;

use teai::internal::adviser::{self, Entrant};
use teai::internal::{Caller, Location, Ratings, Scoresheet, egf, ogs, startup};

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let (folder, files) = (tempfile::tempdir()?, std::env::args().skip(1).filter(|arg| arg != "--bench"));
    let database = folder.path().join("teai.db");
    let mut import = Command::new(env!("CARGO_BIN_EXE_teai"));
    import.arg("--data-dir").arg(folder.path()).arg("--database-url").arg(format!("sqlite:{}", database.display()));
    anyhow::ensure!(import.arg("import").args(files).status()?.success(), "the files did not go in whole");

    let ledger = startup::open(&Location::Sqlite(database), None, Arc::new(jiff::Timestamp::now)).await?;
    let context = ledger.context(&Caller::default()).await?;
    let (games, losses) = Ratings::new(ledger)
        .with_scoresheet(&context, None, |sheet| (sheet.played_games.len(), log_losses(sheet)))
        .await?;
    println!("\nMean log loss over {games} games; lower is better.");
    for (name, loss) in ["adviser", "egf", "ogs", "a coin"].into_iter().zip(losses) {
        println!("{name:>8}  {:.4}", loss / games as f64);
    }
    Ok(())
}

fn log_losses(sheet: &Scoresheet) -> [f64; 4] {
    // Today's points would give away later results.
    let members: Vec<Entrant> = sheet
        .members
        .iter()
        .map(|listed| Entrant { points: listed.entrant.placed_at, is_active: false, ..listed.entrant })
        .collect();
    let mut by_egf: Vec<_> = sheet.members.iter().map(|listed| egf::starting_rating(listed.starting_rank)).collect();
    let mut by_ogs: Vec<_> = sheet.members.iter().map(|listed| ogs::starting_rating(listed.starting_rank)).collect();
    let (mut losses, mut played) = ([0.0; 4], 0);
    for day in sheet.played_games.chunk_by(|one, other| one.day == other.day) {
        let estimates = adviser::advise(&members, &sheet.played_games[..played], &sheet.worth, day[0].day);
        for played_game in day {
            let chances = [
                adviser::expected_score(
                    played_game.players.map(|member| &estimates[member]),
                    played_game,
                    &sheet.worth,
                ),
                egf::expected_scores(played_game.players.map(|member| by_egf[member]), played_game)[0],
                ogs::expected_scores(played_game.players.map(|member| by_ogs[member]), played_game)[0],
                0.5,
            ];
            for (loss, chance) in losses.iter_mut().zip(chances) {
                *loss -= played_game.score * chance.ln() + (1.0 - played_game.score) * (1.0 - chance).ln();
            }
        }
        egf::replay(&mut by_egf, day);
        ogs::replay(&mut by_ogs, day);
        played += day.len();
    }
    losses
}
