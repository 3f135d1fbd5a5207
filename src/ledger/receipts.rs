//! Saved answers, so that a repeated request changes nothing.

use jiff::SignedDuration;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::WriteTx;
use crate::access::IdempotencyKey;
use crate::digest::to_json;
use crate::error::{Code, Refusal, Result};
use crate::store;
use crate::store::receipts::Receipt;
use crate::text::text;

pub const KEY_LIFETIME: SignedDuration = SignedDuration::from_hours(7 * 24);

/// What a change may answer with.
pub trait Answer: Serialize + DeserializeOwned {
    /// What a repeat of the request is given.
    fn to_save(&self) -> String {
        to_json(self)
    }
}

/// The answer that the caller's key already got, if any. Only a request that is new is held to what its form showed,
/// for the first sending has itself changed that.
pub async fn earlier_answer(tx: &mut WriteTx) -> Result<Option<String>> {
    if let Some(key) = tx.caller.key.clone()
        && let Some(receipt) = earlier_receipt(tx, &key).await?
    {
        return answer_in(receipt, &key).map(Some);
    }
    super::shown::check(tx).await?;
    Ok(None)
}

/// A dry run's receipt is undone with the rest.
pub fn keep<T: Answer>(tx: &mut WriteTx, answer: &T) {
    let Some(IdempotencyKey { scope, request_hash }) = tx.caller.key.clone() else { return };
    tx.log.receipts.push(Receipt { scope, request_hash, answer: answer.to_save(), created_at: tx.tx.now });
}

pub fn read<T: Answer>(answer: &str) -> Result<T> {
    let unreadable = |cause| store::Error::Corrupt(format!("a saved answer: {cause}"));
    Ok(serde_json::from_str(answer).map_err(unreadable)?)
}

async fn earlier_receipt(tx: &mut WriteTx, key: &IdempotencyKey) -> Result<Option<Receipt>> {
    if let Some(in_this_commit) = tx.log.receipts.iter().find(|receipt| receipt.scope == key.scope) {
        return Ok(Some(in_this_commit.clone()));
    }
    let not_before = tx.now - KEY_LIFETIME;
    Ok(tx.db.receipt(&key.scope, not_before).await?)
}

fn answer_in(receipt: Receipt, key: &IdempotencyKey) -> Result<String> {
    if receipt.request_hash != key.request_hash {
        let detail = text!(
            "This idempotency key was used for another request. Use a new key for each new request.",
            "この冪等キーは別の内容のリクエストで使用済みです。新しいリクエストには新しいキーを使ってください。"
        );
        return Err(Refusal::new(Code::IdempotencyKeyReused, detail).at("Idempotency-Key").into());
    }
    Ok(receipt.answer)
}
