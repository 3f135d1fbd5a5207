//! The answers saved under idempotency keys.

use jiff::Timestamp;

use super::column::args;
use super::record::record;
use super::{Connection, Result};

record! {
    Receipt in "receipts" {
        scope: String,
        request_hash: String,
        /// JSON.
        answer: String,
        created_at: Timestamp,
    }
}

impl Connection {
    pub async fn receipt(&mut self, scope: &str, not_before: Timestamp) -> Result<Option<Receipt>> {
        Ok(self.select("WHERE scope = $1 AND created_at >= $2", args![scope.to_owned(), not_before]).await?.pop())
    }

    pub async fn receipts_after(&mut self, scope: String, limit: i64) -> Result<Vec<Receipt>> {
        self.select("WHERE scope > $1 ORDER BY scope LIMIT $2", args![scope, limit]).await
    }

    pub async fn delete_receipts_before(&mut self, at: Timestamp) -> Result<()> {
        self.execute("DELETE FROM receipts WHERE created_at < $1", args![at]).await
    }
}
