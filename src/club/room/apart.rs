//! Pairs whom the desk should never suggest.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::club::members::{MemberName, MemberRef};
use crate::club::{Caller, Club, Error, Result, Session};
use crate::store::audit::{Action, Subject};
use crate::store::counters::Counter;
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
    pub id: i64,
    pub a: MemberName,
    pub b: MemberName,
}

impl Club {
    pub async fn pairs_kept_apart(&self, caller: &Caller) -> Result<Vec<ApartView>> {
        self.read(caller).await?.pairs_kept_apart().await
    }

    pub async fn keep_apart(&self, caller: &Caller, new: NewApart) -> Result<ApartView> {
        self.write(caller, async |session| {
            let [a, b] = session.find_pair(&new.a, &new.b).await?.map(|holder| MemberName::from(&holder.member));
            let is_same = |pair: &ApartView| [&pair.a, &pair.b] == [&a, &b] || [&pair.a, &pair.b] == [&b, &a];
            if let Some(pair) = session.pairs_kept_apart().await?.into_iter().find(is_same) {
                return Ok(pair);
            }
            let pair = ApartView { id: session.ids.next(Counter::KeptApart), a, b };
            session.db.save_one(&KeptApart { id: pair.id, first_id: pair.a.id, second_id: pair.b.id }).await?;
            session.audit(Action::Create, (Subject::KeptApart, pair.id), (), &pair);
            Ok(pair)
        })
        .await
    }

    pub async fn stop_keeping_apart(&self, caller: &Caller, id: i64) -> Result<()> {
        self.write(caller, async |session| {
            let missing = || {
                Error::not_found(
                    "pair_not_found",
                    text!("No pair {id} is kept apart.", "組み合わせない設定 {id} はありません。"),
                )
            };
            let pair = session.pairs_kept_apart().await?.into_iter().find(|pair| pair.id == id).ok_or_else(missing)?;
            session.audit(Action::Delete, (Subject::KeptApart, id), pair, ());
            Ok(session.db.delete::<KeptApart>(&[id]).await?)
        })
        .await
    }
}

impl Session {
    pub(super) async fn pairs_kept_apart(&mut self) -> Result<Vec<ApartView>> {
        let mut pairs = Vec::new();
        for KeptApart { id, first_id, second_id } in self.db.page(0, i64::MAX).await? {
            pairs.push(ApartView { id, a: self.current_name(first_id).await?, b: self.current_name(second_id).await? });
        }
        Ok(pairs)
    }
}
