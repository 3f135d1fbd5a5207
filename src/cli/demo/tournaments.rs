//! The invented club's leagues, and its Swiss of today.

use fastrand::Rng;

use crate::access::Caller;
use crate::club::games::{self, GameDraft};
use crate::club::tournaments::{self, TournamentDraft, entrants, rounds};
use crate::error::Result;
use crate::ledger::{Ledger, WriteTx};
use crate::model::{MemberId, MemberRef, TournamentId};
use crate::points::calendar::days_after;
use crate::text::text;
use crate::tournament::Format;

const LEAGUE: [i64; 7] = [3, 5, 7, 9, 12, 14, 18];
const SWISS: [i64; 11] = [1, 2, 6, 10, 11, 13, 17, 19, 20, 22, 24];

/// A round is paired outside any transaction, so this takes the ledger.
pub async fn invent(ledger: &Ledger, caller: &Caller) -> Result<()> {
    let mut rng = Rng::with_seed(19);
    ledger.write_unkeyed(caller, async |tx| play_half_a_league(tx, &mut rng).await).await?;
    let name = text!("Members' Cup", "会員親睦大会").say(ledger.snapshot().await?.settings.language);
    let swiss = ledger.write(caller, async |tx| create(tx, &name, Format::Swiss, &SWISS).await).await?;
    for results_in in [usize::MAX, 2] {
        let round =
            rounds::add(ledger, &rounds::Pairer::default(), caller, swiss, rounds::RoundDraft::default()).await?;
        for pairing in round.pairings.iter().take(results_in) {
            let result = result(swiss, [pairing.black.id, pairing.white.id], &mut rng);
            ledger.write(caller, async |tx| games::record(tx, result).await).await?;
        }
    }
    ledger.write_unkeyed(caller, async |tx| play_a_whole_league(tx, &mut rng).await).await
}

async fn play_a_whole_league(tx: &mut WriteTx, rng: &mut Rng) -> Result<()> {
    let (name, field) = (text!("Masters", "名人戦").say(tx.language()), &SWISS[..4]);
    let (league, day) = (create(tx, &name, Format::League, field).await?, days_after(tx.today(), -1).to_string());
    for (index, &one) in field.iter().enumerate() {
        for &other in &field[..index] {
            let result = result(league, [one, other].map(MemberId), rng);
            games::record(tx, GameDraft { played_at: Some(Some(day.clone())), ..result }).await?;
        }
    }
    tournaments::finish(tx, league).await.map(drop)
}

async fn create(tx: &mut WriteTx, name: &str, format: Format, members: &[i64]) -> Result<TournamentId> {
    let draft = TournamentDraft { name: Some(name.to_owned()), format: Some(format), ..TournamentDraft::default() };
    let id = tournaments::create(tx, draft).await?.id;
    let members: Vec<MemberRef> = members.iter().map(|&id| MemberId(id).into()).collect();
    entrants::enter_all(tx, id, &members).await.map(|()| id)
}

async fn play_half_a_league(tx: &mut WriteTx, rng: &mut Rng) -> Result<()> {
    let league = create(tx, &text!("Club League", "定例リーグ戦").say(tx.language()), Format::League, &LEAGUE).await?;
    for (index, &one) in LEAGUE.iter().enumerate() {
        for &other in LEAGUE[..index].iter().filter(|&&other| (one + other) % 3 != 0) {
            let day = days_after(tx.today(), -1 - 7 * rng.i64(0..4));
            let result = result(league, [one, other].map(MemberId), rng);
            games::record(tx, GameDraft { played_at: Some(Some(day.to_string())), ..result }).await?;
        }
    }
    Ok(())
}

fn result(tournament: TournamentId, mut pair: [MemberId; 2], rng: &mut Rng) -> GameDraft {
    rng.shuffle(&mut pair);
    let [winner, loser] = pair.map(|id| Some(id.into()));
    GameDraft { winner, loser, tournament: Some(Some(tournament)), ..GameDraft::default() }
}
