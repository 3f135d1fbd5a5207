//! A game or the standings in words that a program can pass on. They hold only what the public may see.

use unicode_width::UnicodeWidthStr;

use crate::club::standings::Standing;
use crate::club::views::{GameView, PlayerView};
use crate::http::display::words;
use crate::ledger::Context;
use crate::points::result::GameResult;
use crate::text::{Language, label, term, text};

/// One line.
pub fn game_in_a_sentence(context: &Context, game: &GameView) -> String {
    let language = context.language();
    let mut sentence = who_won(language, game);
    let terms = words::terms(language, &game.facts.stones, &game.facts.komi, &game.facts.even);
    if !terms.is_empty() {
        sentence += &text!(" ({terms})", "（{terms}）").say(language);
    }
    sentence += &text!(".", "。").say(language);
    let moves: Vec<String> = game.players.iter().filter_map(|player| points_moved(context, game, player)).collect();
    if game.facts.voided {
        sentence += &text!(" This result has been voided.", "この結果は取り消されています。").say(language);
    } else if !moves.is_empty() {
        let (what, moves) =
            (words::points_or_ranks(context, term::POINTS.get(language)), moves.join(label::COMMA.get(language)));
        sentence += &text!(" {what}: {moves}.", "{what}は、{moves}。").say(language);
    }
    sentence + "\n"
}

fn who_won(language: Language, GameView { facts, players: [first, second], .. }: &GameView) -> String {
    let [one, other] = if facts.winner == Some(second.id) { [second, first] } else { [first, second] };
    let (one, other, result) = (&one.name, &other.name, facts.game_result());
    let (manner, in_words) = (result.manner(language), result.in_words(language));
    let sentence = match result {
        GameResult::Win(..) | GameResult::Forfeit(_) => {
            text!("{one} beat {other}{manner}", "{one}さんが{other}さんに{in_words}")
        }
        GameResult::Jigo => text!("{one} and {other} played a jigo", "{one}さんと{other}さんは持碁"),
        GameResult::NoResult => text!("{one} and {other} played to no result", "{one}さんと{other}さんは無勝負"),
    };
    sentence.say(language)
}

fn points_moved(context: &Context, game: &GameView, player: &PlayerView) -> Option<String> {
    let language = context.language();
    let (before, after) = player.points_before.zip(player.points_after)?;
    let name = text!("{}", "{}さん", player.name).say(language);
    words::moved(context, game, player).filter(|_| before != after).map(|moved| format!("{name} {moved}"))
}

/// Its columns stand in line in a font of fixed width.
pub fn standings_as_a_table(context: &Context, standings: &[Standing]) -> String {
    const NAME: usize = 1;
    let language = context.language();
    let (strength, change) = if !words::has_points(standings) {
        (term::RANK, text!("", ""))
    } else {
        (term::POINTS, text!("Change", "増減"))
    };
    let headings = [term::PLACE, label::NAME, strength, term::WON_AND_LOST, change];
    let mut rows = vec![headings.map(|heading| heading.say(language))];
    rows.extend(standings.iter().map(|standing| row(context, standing)));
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

fn row(context: &Context, standing: &Standing) -> [String; 5] {
    let language = context.language();
    let (strength, change) = match words::rank_in_standings(context, standing) {
        Some(rank) => (rank.label(language), String::new()),
        None => (words::figure_in_standings(context, standing), words::signed(&standing.change)),
    };
    let record = words::record(language, &standing.record.wins, &standing.record.losses, &standing.record.jigo);
    [standing.place.to_string(), standing.member.name.clone(), strength, record, change]
}
