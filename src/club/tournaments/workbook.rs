//! A tournament as a workbook: its standings and its games, and before them those of its teams.

use super::reports::member_of;
use crate::error::Result;
use crate::formats::export::{Cell, xlsx_of_sheets};
use crate::ledger::{Context, Tx};
use crate::model::TournamentId;
use crate::text::{Language, Text, label, text};
use crate::tournament::{Event, Score, Standing, Teams, Tiebreak, standings};

type Rows = Vec<Vec<Cell>>;

pub async fn workbook(tx: &mut Tx, id: TournamentId) -> Result<Vec<u8>> {
    let (event, language) = (super::read(tx, id).await?, tx.language());
    let teams = event.teams();
    let mut sheets =
        vec![(label::TOURNAMENT_STANDINGS, places(tx, &event)), (label::GAMES, games(tx, &event, teams.as_ref()))];
    if let Some(teams) = &teams {
        sheets.push((text!("Teams", "チーム順位"), places_of_teams(language, teams)));
        sheets.push((text!("Matches", "チーム対戦"), matches(language, teams)));
    }
    Ok(xlsx_of_sheets(sheets.into_iter().map(|(name, rows)| (name.say(language), rows)))
        .map_err(std::io::Error::other)?)
}

fn headings(language: Language, words: &Text) -> Vec<Cell> {
    words.get(language).split(' ').map(Cell::from).collect()
}

fn number(score: Score) -> Cell {
    Cell::Number(score.points())
}

/// The columns that only some tournaments need, each with its heading.
fn further_figures(event: &Event, standing: &Standing, language: Language) -> Vec<(Text, Cell)> {
    let of_a_tiebreak = |tiebreak: Tiebreak| match tiebreak {
        Tiebreak::WinsLessLosses => Some((text!("wins_less_losses", "勝ち越し"), standing.wins_less_losses().into())),
        Tiebreak::WinRate => Some((text!("win_rate", "勝率"), Cell::Number(standing.win_rate()))),
        Tiebreak::WinsTimesRate => {
            Some((text!("wins_times_rate", "勝ち数×勝率"), Cell::Number(standing.wins_times_rate())))
        }
        Tiebreak::Margin => Some((text!("margin", "目数差"), number(standing.margin))),
        Tiebreak::WinsByRound => Some((text!("wins_by_round", "回戦点"), number(standing.wins_by_round))),
        Tiebreak::Direct => Some((text!("direct", "直接対決"), standing.direct.map(number).into())),
        Tiebreak::Seed => Some((text!("seed", "シード順"), standing.seed.into())),
        _ => None,
    };
    let own_order = if event.has_teams() { Vec::new() } else { event.order_of_finish() };
    let mut figures: Vec<_> = own_order.into_iter().filter_map(of_a_tiebreak).collect();
    if !event.settings().promotions.is_empty() && event.board_wins.is_none() {
        figures
            .push((text!("rank_earned", "認定"), event.rank_earned(standing).map(|rank| rank.label(language)).into()));
    }
    figures
}

/// The first row has the headings.
fn add_further_figures(rows: &mut Rows, event: &Event, standings: &[Standing], language: Language) {
    for (index, standing) in standings.iter().enumerate() {
        for (heading, cell) in further_figures(event, standing, language) {
            rows[0].extend((index == 0).then(|| heading.get(language).into()));
            rows[index + 1].push(cell);
        }
    }
}

fn places(context: &Context, event: &Event) -> Rows {
    let (language, standings) = (context.language(), standings(event));
    let words = text!(
        "class place name team rank points score wins losses jigo sos sosos sodos",
        "クラス 順位 氏名 チーム 段級位 持ち点 勝点 勝数 負数 持碁数 SOS SOSOS SODOS",
    );
    let mut rows = vec![headings(language, &words)];
    for standing in &standings {
        let player = &event.players[&standing.entrant];
        let mut row = vec![
            player.class.as_deref().into(),
            standing.place.map(|place| place as i64).into(),
            member_of(context, event, standing.entrant).name.as_str().into(),
            player.entrant.team.as_deref().into(),
            player.on_entry.rank.label(language).into(),
            Some(player.on_entry.points).filter(|_| !event.handicaps.ranks.stand_for_the_points()).into(),
            number(standing.score),
        ];
        row.extend([standing.wins, standing.losses, standing.jigo].map(Cell::from));
        row.extend([standing.sos, standing.sosos, standing.sodos].map(number));
        rows.push(row);
    }
    add_further_figures(&mut rows, event, &standings, language);
    rows
}

fn games(context: &Context, event: &Event, teams: Option<&Teams>) -> Rows {
    let language = context.language();
    let name = |entrant| Cell::from(member_of(context, event, entrant).name.as_str());
    let mut rows = vec![headings(
        language,
        &text!("round table date black white stones komi result", "回戦 席 対局日 黒番 白番 置石 コミ 結果"),
    )];
    if teams.is_some() {
        rows[0].extend(headings(language, &text!("position black_team white_team", "将 黒番のチーム 白番のチーム")));
    }
    for encounter in event.encounters() {
        let mut row = vec![
            encounter.round().into(),
            encounter.pairing.map(|pairing| pairing.table_number).into(),
            encounter.game.map(|game| Cell::Date(game.day)).into(),
            name(encounter.players.black),
            name(encounter.players.white),
            i64::from(encounter.stones.count()).into(),
            encounter.komi.map(|komi| Cell::Number(komi.points())).into(),
            encounter.result().map(|result| result.to_string()).into(),
        ];
        if let Some(teams) = teams {
            row.push(encounter.pairing.and_then(|pairing| teams.position(pairing.id)).into());
            row.extend(encounter.players.black_first().map(|player| event.entrant(player).team.as_deref().into()));
        }
        rows.push(row);
    }
    rows
}

fn places_of_teams(language: Language, teams: &Teams) -> Rows {
    let standings = standings(&teams.event);
    let words = text!(
        "class place team score wins losses draws sos boards",
        "クラス 順位 チーム 勝点 勝数 負数 引分数 SOS 総勝数"
    );
    let mut rows = vec![headings(language, &words)];
    let boards = 1..=standings.first().map_or(0, |standing| standing.board_wins.len());
    rows[0].extend(boards.map(|board| text!("board_{board}", "{board}将").say(language).into()));
    for standing in &standings {
        let mut row = vec![
            teams.event.class_of(standing.entrant).into(),
            standing.place.map(|place| place as i64).into(),
            teams.name(standing.entrant).into(),
            number(standing.score),
        ];
        row.extend([standing.wins, standing.losses, standing.jigo].map(Cell::from));
        row.extend(
            [standing.sos, standing.boards()].into_iter().chain(standing.board_wins.iter().copied()).map(number),
        );
        rows.push(row);
    }
    add_further_figures(&mut rows, &teams.event, &standings, language);
    rows
}

fn matches(language: Language, teams: &Teams) -> Rows {
    let words =
        text!("round class team boards other_boards other_team", "回戦 クラス チーム 勝数 相手の勝数 相手チーム");
    let mut rows = vec![headings(language, &words)];
    for of_teams in teams.event.pairings.iter().filter(|of_teams| !of_teams.cancelled) {
        let won = of_teams.white_id.map(|_| teams.boards_won(of_teams.id));
        rows.push(vec![
            of_teams.round.into(),
            teams.event.class_of(of_teams.black_id).into(),
            teams.name(of_teams.black_id).into(),
            won.map(|won| number(won.black)).into(),
            won.map(|won| number(won.white)).into(),
            of_teams.white_id.map(|team| teams.name(team)).into(),
        ]);
    }
    rows
}
