//! The button that takes a result back. A member's report must not go with it unasked.

use axum::response::Response;
use serde::Deserialize;

use crate::club::{games, reporting, slips};
use crate::error::Result;
use crate::http::display::words;
use crate::http::web::problem::{Answers, ask_which};
use crate::http::web::request::PageRequest;
use crate::input::field;
use crate::model::GameId;
use crate::text::text;

#[derive(Deserialize)]
struct Undoing {
    /// Only what the desk has said is taken back.
    keep_report: bool,
}

/// Gives the question, if there is one to ask first.
pub async fn undo_or_ask(request: &PageRequest, game: GameId) -> Result<Option<Response>> {
    let slip = slips::of_game(&mut request.read().await?, game).await?;
    if request.form::<Undoing>()?.keep_report {
        let id = slip.map(|slip| slip.id).unwrap_or_default();
        return request.write(async |tx| reporting::take_back_the_desks_word(tx, id).await).await.map(|()| None);
    }
    let Some(slip) = slip.filter(|_| !request.answers().sure) else {
        return request.write(async |tx| games::undo(tx, game).await).await.map(|_| None);
    };
    let name = words::told_apart(request.context(), &slip.member.id);
    let said = words::result_told_apart(request.context(), &slip.result.between([slip.member.id, slip.opponent.id]));
    let question = text!(
        "{name} has reported this game from a phone: {said}. Is that report to go too?",
        "この対局は、{name}さんがスマホから「{said}」と報告しています。その報告も取り消しますか？"
    );
    let keep = (field!(Undoing.keep_report), text!("Undo only the desk's entry", "受付の入力だけ取り消す"));
    let void = (field!(Answers.sure), text!("Undo the game and the report", "対局を報告ごと取り消す"));
    ask_which(request, question, slip.desk_has_reported.then_some(keep).into_iter().chain([void]).collect()).map(Some)
}
