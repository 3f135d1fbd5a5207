//! A game or the standings in words that a program can pass on. They hold only what the public may see.

use unicode_width::UnicodeWidthStr;

use crate::club::standings::Standing;
use crate::club::views::{GameView, PlayerView};
use crate::http::App;
use crate::http::web::visit::Visit;
use crate::ledger::Context;
use crate::points::result::GameResult;

/// One line.
pub fn game_in_a_sentence(app: &App, context: &Context, game: &GameView) -> String {
    let visit = Visit::of_the_public(app, context);
    let mut sentence = who_won(&visit, game);
    let terms = visit.terms(&game.facts.stones, &game.facts.komi);
    if !terms.is_empty() {
        sentence += &visit.fill(" ({})", "（{}）", terms);
    }
    sentence += visit.t(".", "。");
    let moves: Vec<String> = game.players.iter().filter_map(|player| points_moved(&visit, player)).collect();
    if game.facts.voided {
        sentence += visit.t(" This result has been voided.", "この結果は取り消されています。");
    } else if !moves.is_empty() {
        sentence += &visit.fill(" Points: {}.", "持ち点は、{}。", moves.join(visit.t(", ", "、")));
    }
    sentence + "\n"
}

fn who_won(visit: &Visit, GameView { facts, players: [first, second], .. }: &GameView) -> String {
    let [one, other] = if facts.winner == Some(second.id) { [second, first] } else { [first, second] };
    let (one, other, result) = (&one.name, &other.name, facts.game_result());
    let (manner, in_words) = (result.manner(visit.language), result.in_words(visit.language));
    let (english, japanese) = match result {
        GameResult::Win(..) | GameResult::Forfeit(_) => {
            (format!("{one} beat {other}{manner}"), format!("{one}さんが{other}さんに{in_words}"))
        }
        GameResult::Jigo => (format!("{one} and {other} played a jigo"), format!("{one}さんと{other}さんは持碁")),
        GameResult::NoResult => {
            (format!("{one} and {other} played to no result"), format!("{one}さんと{other}さんは無勝負"))
        }
    };
    visit.language.pick(english, japanese)
}

fn points_moved(visit: &Visit, player: &PlayerView) -> Option<String> {
    let (before, after) = player.points_before.zip(player.points_after)?;
    let name = visit.fill("{}", "{}さん", &player.name);
    (before != after && visit.shows_points(&player.id)).then(|| format!("{name} {before} → {after}"))
}

/// Its columns stand in line in a font of fixed width.
pub fn standings_as_a_table(app: &App, context: &Context, standings: &[Standing]) -> String {
    const NAME: usize = 1;
    let visit = Visit::of_the_public(app, context);
    let headings =
        [("Place", "順位"), ("Name", "氏名"), ("Points", "持ち点"), ("Won–lost", "成績"), ("Change", "増減")];
    let mut rows = vec![headings.map(|(english, japanese)| visit.t(english, japanese).to_owned())];
    rows.extend(standings.iter().map(|standing| row(&visit, standing)));
    let widths: [usize; 5] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));

    let mut table = String::new();
    for row in rows {
        let cells = row.into_iter().zip(widths).enumerate().map(|(column, (cell, width))| {
            let padding = " ".repeat(width - cell.width());
            if column == NAME { cell + &padding } else { padding + &cell }
        });
        table += cells.collect::<Vec<_>>().join("  ").trim_end();
        table += "\n";
    }
    table
}

fn row(visit: &Visit, standing: &Standing) -> [String; 5] {
    let (strength, change) = match visit.rank_in_standings(standing) {
        Some(rank) => (visit.rank(&rank), String::new()),
        None => (standing.points.to_string(), visit.signed(&standing.change)),
    };
    let record = visit.record(&standing.record.wins, &standing.record.losses, &standing.record.jigo);
    [standing.place.to_string(), standing.member.name.clone(), strength, record, change]
}
