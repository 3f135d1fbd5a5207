//! Pairs whom the desk should never suggest.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::access::Permission;
use crate::club::lookup;
use crate::club::views::{MemberName, member_name};
use crate::error::{Code, Error, Result};
use crate::ledger::{Context, Tx, WriteTx};
use crate::model::{Action, KeptApartId, MemberRef, unordered};
use crate::store::room::KeptApart;
use crate::text::text;

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = NewKeptApart)]
pub struct NewApart {
    pub a: MemberRef,
    pub b: MemberRef,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = KeptApart)]
pub struct ApartView {
    pub id: KeptApartId,
    pub a: MemberName,
    pub b: MemberName,
}

pub async fn pairs_kept_apart(tx: &mut Tx) -> Result<Vec<ApartView>> {
    tx.require(Permission::ReadPrivate)?;
    Ok(pairs(tx).await?.iter().map(|row| view(tx, row)).collect())
}

pub async fn keep_apart(tx: &mut WriteTx, new: NewApart) -> Result<ApartView> {
    tx.require(Permission::KeepRoom)?;
    let [a, b] = lookup::pair(tx, &new.a, &new.b)?.map(|entry| entry.member.id);
    if let Some(row) = pairs(tx).await?.iter().find(|row| unordered(row.pair()) == unordered([a, b])) {
        return Ok(view(tx, row));
    }
    let row = KeptApart { id: tx.ids.next_id(), first_id: a, second_id: b };
    tx.db.save_one(&row).await?;
    let view = view(tx, &row);
    tx.audit(Action::Create, row.id, (), &view);
    Ok(view)
}

pub async fn stop_keeping_apart(tx: &mut WriteTx, id: KeptApartId) -> Result<()> {
    tx.require(Permission::KeepRoom)?;
    let Some(row) = tx.db.get::<KeptApart>(id).await? else {
        let detail = text!("No pair {id} is kept apart.", "組み合わせない設定 {id} はありません。");
        return Err(Error::new(Code::PairNotFound, detail));
    };
    let was = view(tx, &row);
    tx.audit(Action::Delete, id, was, ());
    Ok(tx.db.delete::<KeptApart>(&[id]).await?)
}

/// Without those that a merge has put out of sight.
pub(super) async fn pairs(tx: &mut Tx) -> Result<Vec<KeptApart>> {
    let mut pairs: Vec<KeptApart> = tx.db.every().await?;
    pairs.retain(|row| row.pair().into_iter().all(|id| tx.club.member(id).is_listed()));
    Ok(pairs)
}

fn view(context: &Context, row: &KeptApart) -> ApartView {
    ApartView { id: row.id, a: member_name(context, row.first_id), b: member_name(context, row.second_id) }
}
