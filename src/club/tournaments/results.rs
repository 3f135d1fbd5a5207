//! How an ordinary game comes to be a tournament's, and what follows when it changes.

use super::entrants::entered;
use super::loading;
use super::view::name_of;
use crate::access::Permission;
use crate::club::finished;
use crate::club::views::{MemberName, PublicGame, member_name};
use crate::error::{Code, Error, Refusal, Result};
use crate::handicap::Terms;
use crate::ledger::{Context, Tx, WriteTx};
use crate::model::{Action, EntrantId, Game, MemberId, Slip, Target, TournamentId, unordered};
use crate::store::slips::SlipFilter;
use crate::text::text;
use crate::tournament::{Event, Format, Pairing, Tournament, mending};

/// The game that a pair is to play next in a tournament.
pub struct GameDue {
    pub tournament: TournamentId,
    pub name: String,
    pub format: Format,
    pub entrants: [EntrantId; 2],
    pub black: MemberName,
    pub is_even: bool,
    pub terms: Terms,
    pub board: i64,
    pub rated: bool,
}

/// It is refused if they owe none.
pub async fn game_due(tx: &mut Tx, id: TournamentId, players: [MemberId; 2]) -> Result<GameDue> {
    let event = event_for_a_game(tx, id).await?;
    let pair = pair_that_owes_a_game(tx, &event, players)?;
    Ok(due(tx, &event, pair))
}

/// In every tournament that is under way, for the desk to offer.
pub async fn games_due(tx: &mut Tx, [one, other]: [MemberId; 2]) -> Result<Vec<GameDue>> {
    tx.require(Permission::ReadPublic)?;
    let (ones, others, mut games) = (tx.db.entries_of(one).await?, tx.db.entries_of(other).await?, Vec::new());
    for own in ones.iter().filter(|own| !own.withdrawn) {
        let Some(theirs) = others.iter().find(|theirs| theirs.tournament_id == own.tournament_id) else { continue };
        let tournament = loading::stored(tx, own.tournament_id).await?;
        if tournament.finished_at.is_none() && tournament.format != Format::Season && !theirs.withdrawn {
            let (event, pair) = (loading::event(tx, tournament).await?, [own.id, theirs.id]);
            if event.owes_a_game(pair) {
                games.push(due(tx, &event, pair));
            }
        }
    }
    Ok(games)
}

/// A tournament under way that counts this game's margin, which the game does not give.
pub async fn wanting_a_margin(tx: &mut Tx, game: &PublicGame) -> Result<Option<TournamentId>> {
    tx.require(Permission::ReadPublic)?;
    let Some(winner) = game.winner.filter(|_| game.decided_by.is_none()) else { return Ok(None) };
    let mut entries = tx.db.entries_of(winner).await?;
    entries.sort_by_key(|entry| Some(entry.tournament_id) != game.tournament);
    for entry in entries {
        let tournament = loading::stored(tx, entry.tournament_id).await?;
        let counts_margins = tournament.finished_at.is_none() && tournament.settings.counts_margins(tournament.format);
        if counts_margins && loading::event(tx, tournament).await?.games_with_no_margin().contains(&game.id) {
            return Ok(Some(entry.tournament_id));
        }
    }
    Ok(None)
}

fn due(context: &Context, event: &Event, pair: [EntrantId; 2]) -> GameDue {
    let (meeting, settings) = (event.next_meeting(unordered(pair)), event.settings());
    GameDue {
        tournament: event.tournament.id,
        name: event.tournament.name.clone(),
        format: event.format(),
        entrants: pair,
        black: name_of(context, event, meeting.players.black),
        is_even: meeting.even,
        terms: meeting.terms(),
        board: settings.board,
        rated: settings.rated,
    }
}

/// A game of the tournament that is on a board at the desk, or on a slip, must still have a place when it is recorded.
pub(super) async fn refuse_while_under_way(
    tx: &mut Tx,
    id: TournamentId,
    loses_its_place: impl Fn([MemberId; 2]) -> bool,
) -> Result<()> {
    let would_be_lost = |slip: &Slip, game: Option<&Game>| {
        game.is_none() && slip.terms.tournament == Some(id) && loses_its_place(slip.pair())
    };
    refuse_while_a_slip_waits(tx, would_be_lost).await?;
    let boards = tx.db.open_boards().await?;
    let Some(board) = boards.iter().find(|board| board.tournament_id == Some(id) && loses_its_place(board.pair()))
    else {
        return Ok(());
    };
    let [one, other] = board.pair().map(|member| member_name(tx, member).name);
    let detail = text!(
        "{one} and {other} are playing their game of this tournament. At the desk, enter its result or cancel it first.",
        "{one}さんと{other}さんが、この大会の対局中です。先に受付で、結果を入れるか、対局を取りやめてください。"
    );
    Err(Error::new(Code::AlreadyPlaying, detail))
}

/// `matters` gets each open slip, with its game if it has counted.
pub(super) async fn refuse_while_a_slip_waits(
    tx: &mut Tx,
    matters: impl Fn(&Slip, Option<&Game>) -> bool,
) -> Result<()> {
    let open = tx.db.every_slip(&SlipFilter { is_open: Some(true), ..SlipFilter::default() }).await?;
    let games: Vec<Game> = tx.db.get_many(&Vec::from_iter(open.iter().filter_map(|slip| slip.game_id))).await?;
    let game_of = |slip: &Slip| games.iter().find(|game| Some(game.id) == slip.game_id);
    let Some(slip) = open.iter().find(|slip| matters(slip, game_of(slip))) else { return Ok(()) };
    let [one, other] = slip.pair().map(|member| member_name(tx, member).name);
    let detail = text!(
        "The result that was reported for {one} and {other} is still waiting. At the desk, confirm or reject it first.",
        "{one}さんと{other}さんの対局の報告が、確認待ちです。先に受付で、記録するか却下してください。"
    );
    Err(Error::new(Code::SlipWaiting, detail))
}

/// Where a game is to stand, once it has been stored.
pub struct Place {
    event: Event,
    pairing: Option<Pairing>,
}

/// For a game that is about to be stored, and has not moved the points yet. It gets its round.
pub async fn find_place(tx: &mut WriteTx, game: &mut Game) -> Result<Option<Place>> {
    let Some(id) = game.tournament_id else { return Ok(None) };
    let mut event = event_for_a_game(tx, id).await?;
    event.games.retain(|played| played.id != game.id);
    let pair = pair_that_owes_a_game(tx, &event, game.players())?;
    if event.format() == Format::Season && !event.tournament.season_takes(game) {
        let message = text!(
            "A season counts only rated games of its own days.",
            "期間戦に数えられるのは、期間内の、点数に数える対局だけです。"
        );
        return Err(Error::invalid("tournament", message));
    }
    // A game that is restored goes back to its own round.
    let is_its_own = |pairing: &&Pairing| pairing.is_open() && pair.iter().all(|&player| pairing.has(player));
    let in_its_round = game.round.and_then(|round| event.round(round).find(is_its_own));
    let pairing = in_its_round.or(event.open_pairing(pair)).cloned();
    game.round = pairing.as_ref().map(|pairing| pairing.round);
    loading::freeze_if_beginning(tx, &event, Some(game)).await?;
    Ok(Some(Place { event, pairing }))
}

impl Place {
    pub async fn fill(self, tx: &mut WriteTx, game: &Game) -> Result<()> {
        let pairing = self.pairing.map(|pairing| Pairing { game_id: Some(game.id), ..pairing });
        tx.db.save(pairing.as_slice()).await?;
        follow_result(tx, &self.event, game, pairing.as_ref()).await
    }
}

/// For any change to a stored game, before it is stored. It refuses one that its tournament cannot take.
/// What a finished one allows is for `game_changes` to say.
pub async fn follow_change(tx: &mut WriteTx, was: &Game, game: &mut Game) -> Result<()> {
    let place_of = |game: &Game| game.tournament_id.filter(|_| !game.voided).map(|id| (id, unordered(game.players())));
    let (left, joined) = (place_of(was), place_of(game));
    if game.tournament_id != was.tournament_id {
        game.round = None;
    }
    if let Some(id) = game.tournament_id.filter(|_| game.voided) {
        tx.db.get::<Tournament>(id).await?.ok_or_else(|| Error::invalid("tournament", loading::no_tournament(id)))?;
    }
    let tournament: Option<Tournament> = tx.db.get_if_any(left.map(|(id, _)| id)).await?;
    if let Some(tournament) = tournament.filter(|tournament| tournament.finished_at.is_none()) {
        let event = loading::event(tx, tournament).await?;
        let mut pairing = event.pairings.iter().find(|pairing| pairing.game_id == Some(was.id)).cloned();
        if left == joined {
            tx.save_games(std::slice::from_ref(game)).await?;
        } else {
            pairing = pairing.map(|pairing| Pairing { game_id: None, ..pairing });
            tx.db.save(pairing.as_slice()).await?;
        }
        follow_result(tx, &event, was, pairing.as_ref()).await?;
    }
    if joined.is_some()
        && joined != left
        && let Some(place) = find_place(tx, game).await?
    {
        if game.tournament_id != was.tournament_id && !place.event.settings().rated {
            game.rated = false;
        }
        tx.save_games(std::slice::from_ref(game)).await?;
        place.fill(tx, game).await?;
    }
    Ok(())
}

/// Tells the pages, and in a bracket calls for a replay or reseats the next game.
async fn follow_result(tx: &mut WriteTx, event: &Event, game: &Game, pairing: Option<&Pairing>) -> Result<()> {
    tx.log_change(Action::Update, Target::rounds(event.tournament.id));
    let mut concerned: Vec<EntrantId> =
        game.players().iter().filter_map(|&member| Some(event.entrant_of(member)?.id)).collect();
    if let Some(pairing) = pairing.filter(|_| event.format() == Format::Knockout) {
        let event = loading::event(tx, event.tournament.clone()).await?;
        let mending::Mending { added, needless, mut reseated } = mending::after_a_result(&event, pairing.id);
        let gone = event.pairings.iter().filter(|pairing| needless.contains(&pairing.id));
        concerned.extend(gone.flat_map(Pairing::seated));
        tx.db.delete::<Pairing>(&needless).await?;
        reseated.extend(added.into_iter().map(|pairing| Pairing { id: tx.ids.next_id(), ..pairing }));
        tx.db.save(&reseated).await?;
        concerned.extend(reseated.iter().flat_map(Pairing::seated));
    }
    for entrant in concerned {
        tx.log_change(Action::Update, entrant);
    }
    Ok(())
}

async fn event_for_a_game(tx: &mut Tx, id: TournamentId) -> Result<Event> {
    let tournament: Option<Tournament> = tx.db.get(id).await?;
    match tournament {
        None => Err(Error::invalid("tournament", loading::no_tournament(id))),
        Some(tournament) if tournament.finished_at.is_some() => Err(finished::refusal(&tournament)),
        Some(tournament) => loading::event(tx, tournament).await,
    }
}

fn pair_that_owes_a_game(context: &Context, event: &Event, [one, other]: [MemberId; 2]) -> Result<[EntrantId; 2]> {
    let pair = [entered(context, event, "tournament", one)?, entered(context, event, "tournament", other)?];
    if event.format() == Format::Season || event.owes_a_game(pair) {
        return Ok(pair);
    }
    let (name, [one, other]) = (&event.tournament.name, pair.map(|id| name_of(context, event, id).name));
    let detail = text!(
        "In {name}, {one} and {other} have no game that waits for a result. If theirs is in and is wrong, correct that one.",
        "「{name}」に、{one}さんと{other}さんの結果待ちの対局はありません。入力済みの結果が違っていれば、それを訂正してください。"
    );
    Err(Refusal::new(Code::NoOpenPairing, detail).at("tournament").into())
}
