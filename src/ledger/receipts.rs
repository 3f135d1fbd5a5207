//! Saved answers, so that a repeated request changes nothing.

use jiff::SignedDuration;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::WriteTx;
use crate::access::IdempotencyKey;
use crate::digest::to_json;
use crate::error::{Kind, Refusal, Result};
use crate::store;
use crate::store::receipts::Receipt;
use crate::text::text;

pub const KEY_LIFETIME: SignedDuration = SignedDuration::from_hours(7 * 24);

/// What a change may answer with.
pub trait Answer: Serialize + DeserializeOwned {
    /// Stored with it, so that it can be read again as its type.
    const KIND: &str;

    /// What a repeat of the request is given.
    fn to_save(&self) -> String {
        to_json(self)
    }
}

/// Does the work and saves its answer, or gives the answer that the caller's key already got. Only a request that is
/// new is held to what its form showed, for the first sending has itself changed that.
pub async fn once<T: Answer>(tx: &mut WriteTx, work: impl AsyncFnOnce(&mut WriteTx) -> Result<T>) -> Result<T> {
    let key = tx.caller.key.clone();
    if let Some(key) = &key
        && let Some(receipt) = earlier_receipt(tx, key).await?
    {
        return answer_in(&receipt, key);
    }
    super::shown::check(tx).await?;
    let answer = work(tx).await?;
    let Some(key) = key else { return Ok(answer) };
    // A rehearsal's receipt is undone with the rest.
    let receipt = Receipt {
        scope: key.scope,
        request_hash: key.request_hash,
        answer: answer.to_save(),
        created_at: tx.now,
        kind: Some(T::KIND.to_owned()),
    };
    tx.log.receipts.push(receipt);
    Ok(answer)
}

async fn earlier_receipt(tx: &mut WriteTx, key: &IdempotencyKey) -> Result<Option<Receipt>> {
    if let Some(in_this_commit) = tx.log.receipts.iter().find(|receipt| receipt.scope == key.scope) {
        return Ok(Some(in_this_commit.clone()));
    }
    let not_before = tx.now - KEY_LIFETIME;
    Ok(tx.db.receipt(&key.scope, not_before).await?)
}

fn answer_in<T: Answer>(receipt: &Receipt, key: &IdempotencyKey) -> Result<T> {
    if receipt.request_hash != key.request_hash {
        let detail = text!(
            "This idempotency key was used for another request. Use a new key for each new request.",
            "この冪等キーは別の内容のリクエストで使用済みです。新しいリクエストには新しいキーを使ってください。"
        );
        return Err(Refusal::new(Kind::Invalid, "idempotency_key_reused", detail).at("Idempotency-Key").into());
    }
    let unreadable = |cause| store::Error::Corrupt(format!("a saved answer: {cause}"));
    Ok(serde_json::from_str(&receipt.answer).map_err(unreadable)?)
}
