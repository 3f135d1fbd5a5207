//! The log of changes as a program follows it.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::page::Paging;
use crate::access::Permission;
use crate::error::{Code, Error, Result};
use crate::ledger::Tx;
use crate::limits;
use crate::model::{Action, Counter, Subject};
use crate::points::club_time::ClubTime;
use crate::text::text;

/// What a `read` token may not know of, and what only the pages need.
const LEFT_OUT: [Subject; 4] = [Subject::Token, Subject::SignInLink, Subject::Fee, Subject::Attendance];

#[derive(Debug, Default, Clone, Copy, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ChangeQuery {
    /// The last `seq` that was dealt with, or an answer's `next_after`. By default 0, the beginning.
    #[param(minimum = 0)]
    pub after: Option<i64>,
    /// 100 by default.
    #[param(minimum = 1, maximum = 1000)]
    pub limit: Option<i64>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Changes)]
pub struct ChangePage {
    pub items: Vec<ChangeView>,
    /// The `after` of the next request.
    pub next_after: i64,
    /// The `after` for whoever wants only what happens from now on.
    pub latest: i64,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Change)]
pub struct ChangeView {
    /// It only ever rises, though not always by one.
    pub seq: i64,
    /// Of the commit.
    pub at: ClubTime,
    /// Such as `game`, `member`, `slip` or `tournament`. `card` is a member's points and history. It and `visit` go by
    /// the member's id, and `round` by the tournament's.
    pub subject: &'static str,
    pub id: i64,
    pub action: Action,
}

/// In the order committed.
pub async fn list(tx: &mut Tx, query: ChangeQuery) -> Result<ChangePage> {
    tx.require(Permission::ReadPrivate)?;
    let limit = Paging { limit: query.limit, cursor: None }.size()?;
    let after =
        limits::within(0..=i64::MAX)(query.after.unwrap_or(0)).map_err(|fault| Error::invalid("after", fault))?;
    let offset = tx.db.counters().await?.last(Counter::ChangesOffset);
    let latest = offset + tx.club.revision.seq;
    if after != 0 && !(offset + 1..=latest).contains(&after) {
        let detail = text!(
            "This number is not from the club's present history: a backup has been restored since. Begin again from after=0.",
            "この番号は現在の履歴のものではありません。バックアップから復元されています。after=0 から読み直してください。"
        );
        return Err(Error::new(Code::Restored, detail));
    }
    let rows = tx.db.changes_after((after - offset).max(0), &LEFT_OUT, limit).await?;
    let next_after = rows.get(limit as usize - 1).map_or(latest, |last| offset + last.seq);
    let items = rows.into_iter().map(|row| ChangeView {
        seq: offset + row.seq,
        at: tx.club.calendar.show(row.at),
        subject: row.subject.into(),
        id: row.subject_id,
        action: row.action,
    });
    Ok(ChangePage { items: items.collect(), next_after, latest })
}
