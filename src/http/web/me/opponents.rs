//! A member's terms against one opponent, and reporting a game with them.

use askama::Template;

use crate::access::Permission;
use crate::club::handicap::{self, HandicapView};
use crate::club::me;
use crate::club::members::{self, MemberQuery};
use crate::club::page::Page;
use crate::club::reporting::{self, Meant, NewSlip};
use crate::club::slips::KnownGame;
use crate::club::tournaments::{self, GameDue};
use crate::club::views::{BoardView, MemberName, MemberView};
use crate::error::{Code, Error, Result};
use crate::http::web::fields::{Fields, required};
use crate::http::web::problem::ask_first;
use crate::http::web::visit::{Ids, Visit, address, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::model::{MemberId, MemberResults, OwnResult};
use crate::points::club_time::ClubTime;
use crate::text::text;
use crate::tournament::Format;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadOwnPage, "/me/opponents", list)
        .get(Permission::ReadOwnPage, "/me/opponents/{id}", page)
        .post(Permission::ReportOwnGames, "/me/opponents/{id}", report);
}

#[derive(Template)]
#[template(path = "me/opponents.html")]
struct List {
    visit: Visit,
    page: Page<MemberView>,
}

async fn list(visit: Visit) -> Reply {
    let context = visit.context();
    let own = context.require_a_member(Permission::ReadOwnPage)?;
    let mut others =
        members::all(&context, &MemberQuery { q: visit.fields.text("q"), ..MemberQuery::of_the_active() })?;
    others.retain(|member| member.facts.id != own);
    others.sort_by_cached_key(|member| visit.by_name(member.facts.id));
    show(&List { page: visit.fields.paging(200).slice(others)?, visit })
}

#[derive(Template)]
#[template(path = "me/opponent.html")]
struct Opponent {
    visit: Visit,
    opponent: MemberName,
    due: HandicapView,
    /// Its terms hold, whatever is due.
    board: Option<BoardView>,
    /// The games that the two owe each other in tournaments.
    owed: Vec<GameDue>,
    today: Vec<GameOfToday>,
    /// A result that was sent, and is to be placed among today's games.
    sent: Option<OwnResult>,
}

struct GameOfToday {
    /// `None` if only its day is known.
    at: Option<ClubTime>,
    result: Option<OwnResult>,
    counts: bool,
    is_reported: bool,
    /// The field and the value that say that this one is meant.
    choice: (&'static str, i64),
}

async fn page(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    let mut tx = visit.read().await?;
    let own = tx.require_a_member(Permission::ReadOwnPage)?;
    let opponent = members::get(&tx, &id.into())?.facts;
    let opponent = MemberName { id: opponent.id, name: opponent.name };
    let due = handicap::between(&mut tx, own.into(), opponent.id.into(), None).await?;
    let owed = tournaments::games_due(&mut tx, [own, opponent.id]).await?;
    let known = reporting::games_to_choose_from(&mut tx, opponent.id).await?;
    let today = known.iter().map(|known| GameOfToday::new(&visit, known, own)).collect();
    let mut boards = me::own_boards(&mut tx).await?.into_iter();
    let board = boards.find(|board| [board.black.id, board.white.id].contains(&opponent.id));
    // The browser's Back button must not put a question again that has been answered.
    let is_unanswered = visit.fields.is("reported", &count_reported(&known, own));
    let sent = visit.fields.choice("result")?.filter(|_| is_unanswered);
    show(&Opponent { opponent, due, board, owed, today, sent, visit })
}

fn count_reported(known: &[KnownGame], own: MemberId) -> String {
    known.iter().filter(|known| known.has_been_reported_by(own)).count().to_string()
}

impl Opponent {
    /// Those to choose from, unless the pair's board is for a tournament already.
    fn leagues(&self) -> Vec<&GameDue> {
        let is_settled = self.board.as_ref().is_some_and(|board| board.tournament.is_some());
        self.owed.iter().filter(|game| game.format == Format::League && !is_settled).collect()
    }
}

impl GameOfToday {
    fn new(visit: &Visit, known: &KnownGame, own: MemberId) -> Self {
        let is_timed = known.game().is_none_or(|game| game.timed);
        Self {
            at: is_timed.then(|| visit.club().calendar.show(known.at())),
            result: known.result_for(own),
            counts: known.game().is_some(),
            is_reported: known.has_been_reported_by(own),
            choice: match known {
                KnownGame::Recorded(game) => ("game", game.id.into()),
                KnownGame::Reported(slip) | KnownGame::Both(slip, _) => ("slip", slip.id.into()),
            },
        }
    }
}

fn meant(fields: &Fields) -> Result<Meant> {
    Ok(match (fields.id("game")?, fields.id("slip")?, fields.get("none_of").parse()) {
        (Some(game), ..) => Meant::Game(game),
        (_, Some(slip), _) => Meant::Slip(slip),
        (.., Ok(shown)) => Meant::Another(shown),
        _ => Meant::Unknown,
    })
}

async fn report(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    let fields = &visit.fields;
    let result = required("result", fields.choice("result")?)?;
    if would_count_unasked(&visit, id).await? {
        let (name, words) = (members::get(&visit.context(), &id.into())?.facts.name, visit.own_report(&result));
        let question = text!(
            "Record your game with {name} as \"{words}\"?",
            "{name}さんとの対局を、あなたの「{words}」で記録しますか？"
        );
        return ask_first(&visit, question, text!("Yes, record it", "記録する"));
    }
    let tournament = fields.id("tournament")?;
    let (new, meant) = (NewSlip { opponent: id.into(), result, tournament, again: false }, meant(fields)?);
    match visit.write(async |tx| reporting::report_as_meant(tx, new, meant).await).await {
        Err(Error::Refused(refusal)) if refusal.code == Code::WhichGame => ask_which_game(&visit, id).await,
        Err(error) => Err(error),
        Ok(slip) if tournament.is_some() && slip.tournament != tournament => {
            go_to(format!("/me?slip={}&other_event=1", slip.id))
        }
        Ok(slip) => go_to(format!("/me?slip={}", slip.id)),
    }
}

async fn ask_which_game(visit: &Visit, opponent: MemberId) -> Reply {
    let own = visit.context().require_a_member(Permission::ReadOwnPage)?;
    let reported = count_reported(&games_with(visit, opponent).await?, own);
    let sent = ["result", "tournament"].map(|name| (name, visit.fields.get(name)));
    go_to(address(&visit.path, sent.into_iter().chain([("reported", reported.as_str())])))
}

/// Where results count at once, only the desk could undo a slip of the finger.
async fn would_count_unasked(visit: &Visit, opponent: MemberId) -> Result<bool> {
    if visit.settings().member_results != MemberResults::Trusted || visit.is_sure() {
        return Ok(false);
    }
    Ok(games_with(visit, opponent).await?.is_empty())
}

async fn games_with(visit: &Visit, opponent: MemberId) -> Result<Vec<KnownGame>> {
    let opponent = members::get(&visit.context(), &opponent.into())?.facts.id;
    reporting::games_to_choose_from(&mut visit.read().await?, opponent).await
}
