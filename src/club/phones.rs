//! Members' own phones, as the desk signs them in and out.

use std::collections::{BTreeMap, BTreeSet};

use super::sign_in::{LinkView, NewSignInLink};
use super::{lookup, sign_in, tokens};
use crate::access::Permission;
use crate::error::Result;
use crate::ledger::{Context, Ledger, Tx, WriteTx};
use crate::model::{Action, MemberId, Role};
use crate::store::tokens::Token;

#[derive(Default)]
pub struct Phones {
    /// How many each member has.
    pub signed_in: BTreeMap<MemberId, usize>,
    /// Those with a phone that may no longer find teai.
    pub stranded: BTreeSet<MemberId>,
    /// Those who have a link that has not been used yet.
    pub invited: BTreeSet<MemberId>,
}

pub async fn list(tx: &mut Tx) -> Result<Phones> {
    tx.require(Permission::KeepPhones)?;
    let links = sign_in::live_links(tx).await?;
    let current = |owner: Option<MemberId>| owner.map(|id| tx.club.current(id));
    let mut phones =
        Phones { invited: links.iter().filter_map(|link| current(link.member_id)).collect(), ..Phones::default() };
    for token in tx.club.live_tokens() {
        match current(token.member_id) {
            Some(member) if token.is_stranded => _ = phones.stranded.insert(member),
            Some(member) => *phones.signed_in.entry(member).or_default() += 1,
            None => {}
        }
    }
    Ok(phones)
}

/// For when teai has another address than the phones know.
pub async fn strand_all(tx: &mut WriteTx) -> Result<()> {
    tx.require(Permission::KeepPhones)?;
    let club = tx.club.clone();
    for token in club.live_tokens().filter(|token| token.member_id.is_some() && !token.is_stranded) {
        mark(tx, token, true).await?;
    }
    Ok(())
}

/// A phone that was taken to be stranded has found its way.
pub async fn note_contact(ledger: &Ledger, context: &Context) -> Result<()> {
    let is_to_note = |token: &&Token| token.is_stranded && Some(token.id) == context.caller.actor.token_id;
    if !context.club.live_tokens().any(|token| is_to_note(&token)) {
        return Ok(());
    }
    let note = async |tx: &mut WriteTx| match tx.club.clone().live_tokens().find(is_to_note) {
        Some(token) => mark(tx, token, false).await,
        None => Ok(()),
    };
    ledger.write_unkeyed(&context.caller, note).await
}

async fn mark(tx: &mut WriteTx, token: &Token, is_stranded: bool) -> Result<()> {
    tx.log_change(Action::Update, token.id);
    tx.save_token(&Token { is_stranded, ..token.clone() }).await
}

pub fn link_for(member: MemberId) -> NewSignInLink {
    NewSignInLink { name: None, role: Role::Member, member: Some(member.into()) }
}

/// A link for each, to print.
pub async fn invite(tx: &mut WriteTx, members: &[MemberId]) -> Result<Vec<LinkView>> {
    let mut links = Vec::new();
    for &member in members {
        links.push(sign_in::create_link(tx, link_for(member)).await?);
    }
    Ok(links)
}

/// For a phone or a printed code that is lost.
pub async fn sign_out(tx: &mut WriteTx, member: MemberId) -> Result<()> {
    tx.require(Permission::KeepPhones)?;
    let member = lookup::id(tx, "member", &member.into())?;
    tokens::end_those_of(tx, member).await
}
