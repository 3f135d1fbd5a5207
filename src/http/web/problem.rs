//! A refusal as a page. The script lifts its message out and shows it over the form, which keeps what was typed.

use askama::Template;
use axum::response::{IntoResponse, Response};

use super::visit::{Visit, show};
use crate::error::Refusal;
use crate::http::Failure;
use crate::text::{Text, text};

#[derive(Template)]
#[template(path = "problem.html")]
struct Problem<'a> {
    visit: &'a Visit,
    refusal: Refusal,
    /// The label of a button that sends the form again, confirmed.
    confirmation: Option<Text>,
}

pub fn page(visit: &Visit, Failure { status, mut refusal }: Failure) -> Response {
    if let Some(detail) = for_the_desk(refusal.code) {
        for fault in &mut refusal.faults {
            fault.message = detail.clone();
        }
        refusal.detail = detail;
    }
    let confirmation = match refusal.code {
        "possible_repeat" => Some(text!("Yes, it is another game", "別の対局として記録する")),
        "name_taken" => Some(text!("Yes, it is someone else", "別の方として登録する")),
        _ => None,
    };
    (status, show(&Problem { visit, refusal, confirmation })).into_response()
}

/// In place of the messages that speak of the API's fields.
fn for_the_desk(code: &str) -> Option<Text> {
    Some(match code {
        "name_taken" => text!(
            "There is already a member of this name. Is this someone else?",
            "同じ名前の会員がすでにいます。同姓同名の別の方ですか？"
        ),
        "member_ambiguous" => text!(
            "Several members have this name. Type the card number, or choose from the suggestions.",
            "同じ名前の会員が複数います。会員番号を入力するか、候補から選んでください。"
        ),
        "member_has_games" => text!(
            "A member with games cannot be deleted. Retire or merge them instead.",
            "対局の記録がある会員は削除できません。退会か統合を使ってください。"
        ),
        "unauthorized" => text!("This device is not signed in.", "この端末はサインインしていません。"),
        "forbidden" => text!(
            "This device may not do that. Ask an administrator.",
            "この端末ではその操作はできません。管理者に依頼してください。"
        ),
        "stale" => text!(
            "Someone has changed this meanwhile. Reload the page, then make your change again.",
            "ほかの端末で変更されています。ページを読み込み直してから、もう一度変更してください。"
        ),
        "unavailable" => text!(
            "The records cannot be reached just now. Wait a little and press the button again.",
            "記録を読み書きできません。少し待ってから、もう一度ボタンを押してください。"
        ),
        _ => return None,
    })
}
