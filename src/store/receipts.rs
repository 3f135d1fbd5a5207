//! The answers saved under idempotency keys.

use jiff::Timestamp;

use super::column::args;
use super::record::{Fields, Record, record};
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
    /// It goes past the games that wait to be written, which have no bearing on it.
    pub async fn receipt(&mut self, scope: &str, not_before: Timestamp) -> Result<Option<Receipt>> {
        let sql = format!("SELECT {} FROM receipts WHERE scope = $1 AND created_at >= $2", Receipt::ALL);
        let mut receipt = None;
        let mut keep = |fields: &mut Fields| {
            receipt = Some(fields.read()?);
            Ok(())
        };
        self.driver.run(&sql, args![scope.to_owned(), not_before], &mut keep).await?;
        Ok(receipt)
    }

    pub async fn delete_receipts_before(&mut self, at: Timestamp) -> Result<()> {
        self.execute("DELETE FROM receipts WHERE created_at < $1", args![at]).await
    }
}
