//! A refusal or a question as a page. The script lifts it out and shows it over the form, which keeps what was typed.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use super::Reply;
use super::request::{PageRequest, show};
use crate::club::games::GameDraft;
use crate::club::room::BoardResult;
use crate::error::{Candidate, Code, Fault, Refusal};
use crate::http::Failure;
use crate::http::web::prelude::*;
use crate::input::field;
use crate::text::{Text, text};

in_the_requests_language!(Problem<'_>);

#[derive(Template)]
#[template(path = "problem.html")]
struct Problem<'a> {
    request: &'a PageRequest,
    /// `None` for a question that a handler asks of its own accord.
    code: Option<Code>,
    detail: Text,
    faults: Vec<Fault>,
    /// Those who have the name of a new member.
    namesakes: Vec<Candidate>,
    /// None unless it is a question.
    answers: Vec<Answer>,
}

/// What the buttons under a question add to a form.
#[derive(Default, Deserialize)]
pub struct Answers {
    /// Yes, to [`ask_first`].
    pub sure: bool,
    /// It is another game, or another member of that name.
    pub confirmed: bool,
    /// It is the game that a player has reported.
    pub same: bool,
}

impl Answers {
    /// The beginning of a new game's draft. It asks whether the game is known already, until the form has answered.
    pub fn new_game(&self) -> GameDraft {
        let (again, is_reported) = (self.confirmed, self.same);
        GameDraft { again, is_reported, ask_if_repeated: !again && !is_reported, ..GameDraft::default() }
    }

    /// The same for a game on a board.
    pub fn board_result(&self) -> BoardResult {
        let GameDraft { ask_if_repeated, is_reported, .. } = self.new_game();
        BoardResult { ask_if_repeated, is_reported, ..BoardResult::default() }
    }
}

/// A button that sends the form again, with one more field.
struct Answer {
    field: &'static str,
    label: Text,
}

/// For a change that cannot be undone, or that looks like a slip. A yes makes [`Answers::sure`] true.
pub fn ask_first(request: &PageRequest, question: Text, yes: Text) -> Reply {
    ask_which(request, question, vec![(field!(Answers.sure), yes)])
}

/// Like [`ask_first`], for a question with several answers: each is a field of the form, with its button's label.
pub fn ask_which(request: &PageRequest, question: Text, answers: Vec<(&'static str, Text)>) -> Reply {
    let answers = answers.into_iter().map(|(field, label)| Answer { field, label }).collect();
    let page = Problem { request, code: None, detail: question, faults: Vec::new(), namesakes: Vec::new(), answers };
    Ok((StatusCode::CONFLICT, show(&page)).into_response())
}

pub fn page(request: &PageRequest, Failure { status, mut refusal }: Failure) -> Response {
    // A member is told why in words that are meant for them.
    let is_for_a_member = refusal.code == Code::Forbidden && request.is_a_member();
    if let Some(detail) = for_the_desk(refusal.code).filter(|_| !is_for_a_member) {
        for fault in &mut refusal.faults {
            fault.message = detail.clone();
        }
        refusal.detail = detail;
    }
    if refusal.code == Code::PossibleRepeat {
        refusal.detail = refusal.detail.then(&text!("Is this another game?", "別の対局として記録しますか？"));
    }
    let Refusal { code, detail, faults, members } = refusal;
    let namesakes = if code == Code::NameTaken { members } else { Vec::new() };
    let page = Problem { request, code: Some(code), detail, faults, namesakes, answers: answers_to(code) };
    (status, show(&page)).into_response()
}

fn answers_to(code: Code) -> Vec<Answer> {
    let confirmed = |label| Answer { field: field!(Answers.confirmed), label };
    match code {
        Code::PossibleRepeat => vec![confirmed(text!("Yes, it is another game", "別の対局として記録する"))],
        Code::ReportedAlready => vec![
            Answer { field: field!(Answers.same), label: text!("It is that game", "同じ対局です") },
            confirmed(text!("It is another game", "別の対局として記録する")),
        ],
        Code::SecondMeeting => vec![confirmed(text!("Yes, let them meet again", "もう一度当てる"))],
        Code::NameTaken => vec![confirmed(text!("Yes, it is someone else", "別の方として登録する"))],
        _ => Vec::new(),
    }
}

/// In place of the messages that speak of the API's fields.
fn for_the_desk(code: Code) -> Option<Text> {
    Some(match code {
        Code::NameTaken => text!(
            "There is already a member of this name. Is this someone else?",
            "同じ名前の会員がすでにいます。同姓同名の別の方ですか？"
        ),
        Code::MemberAmbiguous => text!(
            "Several members have this name. Type the card number, or choose from the suggestions.",
            "同じ名前の会員が複数います。会員番号を入力するか、候補から選んでください。"
        ),
        Code::MemberHasGames => text!(
            "A member with games cannot be deleted. Retire or merge them instead.",
            "対局の記録がある会員は削除できません。退会か統合を使ってください。"
        ),
        Code::Unauthorized => text!("This device is not signed in.", "この端末はサインインしていません。"),
        Code::Forbidden => text!(
            "This device may not do that. Ask an administrator.",
            "この端末ではその操作はできません。管理者に依頼してください。"
        ),
        Code::Stale => text!(
            "This has changed since the page was opened, so nothing was done. Look at it as it is now, and try again.",
            "この画面を開いた後で内容が変わったため、何もしませんでした。最新の内容を確かめてから、やり直してください。"
        ),
        Code::Unavailable => text!(
            "The records cannot be reached just now. Wait a little and press the button again. If it goes on, see whether the computer's disk is full.",
            "記録を読み書きできません。少し待ってから、もう一度ボタンを押してください。続くときは、パソコンの空き容量を確かめてください。"
        ),
        _ => return None,
    })
}
