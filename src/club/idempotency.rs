//! Saved answers, so that a repeated request changes nothing.

use jiff::SignedDuration;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Session;
use super::error::{Kind, Refusal, Result};
use crate::store;
use crate::store::receipts::Receipt;
use crate::text::text;

const KEY_LIFETIME: SignedDuration = SignedDuration::from_hours(7 * 24);

impl Session {
    /// The answer that the caller's idempotency key already got.
    pub(super) async fn earlier_answer<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        let Some(key) = &self.caller.key else { return Ok(None) };
        let receipt = match self.receipts.iter().find(|receipt| receipt.scope == key.scope) {
            Some(receipt) => Some(receipt.clone()),
            None => self.db.receipt(&key.scope, self.now - KEY_LIFETIME).await?,
        };
        let Some(receipt) = receipt else { return Ok(None) };
        if receipt.request_hash != key.request_hash {
            let detail = text!(
                "This idempotency key was used for another request. Use a new key for each new request.",
                "この冪等キーは別の内容のリクエストで使用済みです。新しいリクエストには新しいキーを使ってください。"
            );
            return Err(Refusal::new(Kind::Invalid, "idempotency_key_reused", detail).at("Idempotency-Key").into());
        }
        Ok(serde_json::from_str(&receipt.answer)
            .map_err(|error| store::Error::Corrupt(format!("a saved answer: {error}")))?)
    }

    pub(super) async fn write_receipts(&mut self) -> Result<()> {
        if !self.receipts.is_empty() {
            self.db.delete_receipts_before(self.now - KEY_LIFETIME).await?;
            self.db.insert(&self.receipts).await?;
        }
        Ok(())
    }

    /// Keeps an answer under the caller's idempotency key, to be written with the commit.
    pub(super) fn save_answer(&mut self, answer: &impl Serialize) {
        if let Some(key) = self.caller.key.take() {
            let answer = super::to_json(answer);
            self.receipts.push(Receipt {
                scope: key.scope,
                request_hash: key.request_hash,
                answer,
                created_at: self.now,
            });
        }
    }
}
