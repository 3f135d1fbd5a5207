//! Members' own phones, as the desk signs them in and out.

use std::collections::BTreeSet;

use super::sign_in::{LinkView, NewSignInLink};
use super::{lookup, sign_in, tokens};
use crate::access::Permission;
use crate::error::Result;
use crate::ledger::{Tx, WriteTx};
use crate::model::{MemberId, Role};

pub struct Phones {
    pub signed_in: BTreeSet<MemberId>,
    /// Those who have a link that has not been used yet.
    pub invited: BTreeSet<MemberId>,
}

pub async fn list(tx: &mut Tx) -> Result<Phones> {
    tx.require(Permission::KeepPhones)?;
    let links = sign_in::live_links(tx).await?;
    let current = |owner: Option<MemberId>| owner.map(|id| tx.club.current(id));
    Ok(Phones {
        signed_in: tx.club.live_tokens().filter_map(|token| current(token.member_id)).collect(),
        invited: links.iter().filter_map(|link| current(link.member_id)).collect(),
    })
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
