//! Finding a member's id at OGS from their user name, and keeping it as an alias.

use serde::Deserialize;

use super::actions::saved_in_place;
use crate::club::members::{self, MemberPatch};
use crate::error::Error;
use crate::formats::ogs::{alias_of, player_in};
use crate::http::web::posted::required;
use crate::http::web::prelude::*;
use crate::http::web::request::{Ids, PageRequest};
use crate::http::web::{Pages, Reply};
use crate::input::field;
use crate::limits;
use crate::model::MemberId;
use crate::text::{Text, text};

pub fn add_to(pages: &mut Pages) {
    pages.post(Permission::KeepMembers, path::FIND_AT_OGS, find);
}

#[derive(Deserialize)]
struct OgsForm {
    username: Option<String>,
}

async fn find(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    const USERNAME: &str = field!(OgsForm.username);
    let invalid = |message: Text| Error::invalid(USERNAME, message);
    let username = limits::name(required(USERNAME, request.form::<OgsForm>()?.username)?).map_err(invalid)?;
    members::get(request.context(), &id.into())?;
    let not_set_up = || text!("teai.toml has no source of OGS.", "teai.toml に OGS の取り込み元がありません。");
    let ogs = request.app.sources.ogs().ok_or_else(not_set_up).map_err(invalid)?;
    let nobody = || text!("Nobody at OGS is called {username}.", "OGS に「{username}」という利用者はいません。");
    let player = ogs.player_called(&username).await.and_then(|player| player.ok_or_else(nobody)).map_err(invalid)?;
    request
        .write(async |tx| {
            let mut aliases = members::get(tx, &id.into())?.private.unwrap_or_default().aliases;
            let has_it = |aliases: &[String]| aliases.iter().any(|alias| player_in(alias) == Some(player));
            if let Some(other) = tx.club.listed_members().find(|other| other.id != id && has_it(&other.aliases)) {
                let name = &other.name;
                return Err(invalid(text!(
                    "{name} has that account.",
                    "そのアカウントは、{name}さんに登録されています。"
                )));
            }
            if !has_it(&aliases) {
                aliases.push(alias_of(player));
            }
            members::change(tx, &id.into(), MemberPatch { aliases: Some(aliases), ..MemberPatch::default() }).await
        })
        .await?;
    saved_in_place(id)
}
