//! One transaction, and the few shapes of query that the store uses.

use futures_util::future::BoxFuture;

use super::Result;
use super::column::{Column, Value, args};
use super::conditions::Conditions;
use super::driver::{Driver, SameKey, Visitor};
use super::record::{FromRow, Record, Rows};
use super::shared_commit::SharedCommit;

const KEYS_PER_LIST: usize = 256;

/// A state of the database to read from, or the one writer's transaction. Dropping it rolls back.
pub struct Connection {
    pub(super) driver: Driver,
    pub(super) shared_commit: SharedCommit,
}

impl Connection {
    pub(super) fn new(driver: Driver) -> Self {
        Self { driver, shared_commit: SharedCommit::default() }
    }

    pub async fn commit(mut self) -> Result<()> {
        self.prepare_to_read().await?;
        self.driver.commit().await
    }

    /// For any statement that writes.
    pub(super) async fn execute(&mut self, sql: &str, arguments: Vec<Value>) -> Result<()> {
        self.prepare_to_write().await?;
        self.driver.execute(sql, arguments).await
    }

    /// Runs `sql` with its `(..)` standing for the keys.
    pub(super) async fn execute_in<K: Column + Sync>(&mut self, sql: &str, keys: &[K]) -> Result<()> {
        for keys in keys.chunks(KEYS_PER_LIST) {
            let (sql, arguments) = self.with_list(sql, keys);
            self.execute(&sql, arguments).await?;
        }
        Ok(())
    }

    pub(super) fn each_row<'a>(
        &'a mut self,
        sql: &'a str,
        arguments: Vec<Value>,
        visit: Visitor<'a>,
    ) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            self.prepare_to_read().await?;
            self.driver.run(sql, arguments, visit).await
        })
    }

    pub(super) fn write<'a>(&'a mut self, rows: &'a dyn Rows, same_key: SameKey) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            if rows.count() > 0 {
                self.prepare_to_write().await?;
            }
            self.driver.write(rows, same_key).await
        })
    }

    /// Hands over the rows one by one, for results too large to hold.
    pub(super) async fn each<T: FromRow>(
        &mut self,
        sql: &str,
        arguments: Vec<Value>,
        mut visit: impl FnMut(T) + Send,
    ) -> Result<()> {
        self.each_row(sql, arguments, &mut |fields| fields.read().map(&mut visit)).await
    }

    pub(super) async fn all<T: FromRow + Send>(&mut self, sql: &str, arguments: Vec<Value>) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        self.each(sql, arguments, |row| rows.push(row)).await?;
        Ok(rows)
    }

    /// The row of a query that gives at most one.
    pub(super) async fn optional<T: FromRow + Send>(&mut self, sql: &str, arguments: Vec<Value>) -> Result<Option<T>> {
        Ok(self.all(sql, arguments).await?.pop())
    }

    /// Runs `sql` with its `(..)` standing for the keys.
    pub(super) async fn all_in<T: FromRow + Send, K: Column + Sync>(
        &mut self,
        sql: &str,
        keys: &[K],
    ) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        for keys in keys.chunks(KEYS_PER_LIST) {
            let (sql, arguments) = self.with_list(sql, keys);
            self.each(&sql, arguments, |row| rows.push(row)).await?;
        }
        Ok(rows)
    }

    fn with_list<K: Column>(&self, sql: &str, keys: &[K]) -> (String, Vec<Value>) {
        let mut arguments: Vec<Value> = keys.iter().map(K::to_value).collect();
        // Padding keeps the number of prepared statements small.
        arguments.resize(keys.len().next_power_of_two(), K::NULL);
        (sql.replace("(..)", &self.driver.placeholders(1, arguments.len())), arguments)
    }

    /// The records that a `WHERE`, `ORDER BY` or `JOIN` clause picks.
    pub(super) async fn select<R: Record>(&mut self, clause: &str, arguments: Vec<Value>) -> Result<Vec<R>> {
        self.all(&format!("SELECT {} FROM {} {clause}", R::ALL, R::TABLE), arguments).await
    }

    /// Up to `limit` records that meet the conditions, highest id first.
    pub(super) async fn newest<R: Record>(&mut self, mut conditions: Conditions, limit: i64) -> Result<Vec<R>> {
        let limit = conditions.bind(&limit);
        let (clause, arguments) = conditions.finish(&format!("ORDER BY id DESC LIMIT {limit}"));
        self.select(&clause, arguments).await
    }

    pub async fn get<R: Record>(&mut self, key: R::Key) -> Result<Option<R>> {
        Ok(self.select(&format!("WHERE {} = $1", R::COLUMNS[0]), args![key]).await?.pop())
    }

    /// For a reference that may be null.
    pub async fn get_if_any<R: Record>(&mut self, key: Option<R::Key>) -> Result<Option<R>> {
        match key {
            Some(key) => self.get(key).await,
            None => Ok(None),
        }
    }

    /// In no set order.
    pub async fn get_many<R: Record>(&mut self, keys: &[R::Key]) -> Result<Vec<R>> {
        self.all_in(&format!("SELECT {} FROM {} WHERE {} IN (..)", R::ALL, R::TABLE, R::COLUMNS[0]), keys).await
    }

    /// By key.
    pub async fn every<R: Record>(&mut self) -> Result<Vec<R>> {
        self.select(&format!("ORDER BY {}", R::COLUMNS[0]), Vec::new()).await
    }

    /// Up to `limit` records with keys past `after`, by key.
    pub async fn page<R: Record>(&mut self, after: R::Key, limit: i64) -> Result<Vec<R>> {
        self.select(&format!("WHERE {0} > $1 ORDER BY {0} LIMIT $2", R::COLUMNS[0]), args![after, limit]).await
    }

    pub async fn delete<R: Record>(&mut self, keys: &[R::Key]) -> Result<()> {
        self.execute_in(&format!("DELETE FROM {} WHERE {} IN (..)", R::TABLE, R::COLUMNS[0]), keys).await
    }

    pub async fn insert<R: Record>(&mut self, records: &[R]) -> Result<()> {
        self.write(&records, SameKey::Fails).await
    }

    /// Inserts the records, replacing any with the same key.
    pub async fn save<R: Record>(&mut self, records: &[R]) -> Result<()> {
        self.write(&records, SameKey::IsReplaced).await
    }

    pub async fn save_one<R: Record>(&mut self, record: &R) -> Result<()> {
        self.save(std::slice::from_ref(record)).await
    }
}
