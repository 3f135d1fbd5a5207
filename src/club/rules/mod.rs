//! The club's rules and their history.

mod draft;

pub use draft::RulesDraft;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::chart::{Chart, TableQuery, TermsAtDifference};
use super::{Caller, Club, Error, Page, Paging, Result, Session};
use crate::handicap::Board;
use crate::points::rules::{Rules, RulesVersion};
use crate::store::audit::{Action, Subject};
use crate::store::counters::Counter;
use crate::store::games::GameFilter;
use crate::store::settings::RulesRow;
use crate::text::text;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = RulesVersion)]
pub struct RulesView {
    /// Null for the defaults, which hold until a club sets its own.
    pub id: Option<i64>,
    /// Null for rules that hold from the beginning.
    #[schema(format = DateTime)]
    pub effective_at: Option<String>,
    #[serde(flatten)]
    pub rules: Rules,
}

impl Club {
    /// The rules in force now.
    pub async fn rules(&self, caller: &Caller) -> Result<RulesView> {
        Ok(self.read(caller).await?.current_rules_view())
    }

    /// Oldest first.
    pub async fn rules_history(&self, caller: &Caller, paging: Paging) -> Result<Page<RulesView>> {
        let session = self.read(caller).await?;
        paging.slice(session.club.rules.versions().iter().map(|version| session.rules_view(version)).collect())
    }

    /// The table that these rules would give. Nothing changes.
    pub async fn preview_rules(
        &self,
        caller: &Caller,
        draft: RulesDraft,
        query: &TableQuery,
    ) -> Result<Vec<TermsAtDifference>> {
        let (rules, _) = draft.check()?;
        Chart::own(&rules, Board::default()).table(query, self.language(caller).await?)
    }

    pub async fn set_rules(&self, caller: &Caller, draft: RulesDraft) -> Result<RulesView> {
        self.write(caller, async |session| {
            let was = session.current_rules_view();
            caller.expects(&was)?;
            let (rules, when) = draft.check()?;
            let effective_at = match when {
                Some(when) => Some(session.club.calendar.beginning(when).at),
                // With no games to protect, these take the very place of the rules in force.
                None if session.db.latest_games(&GameFilter::default(), 1).await?.is_empty() => {
                    session.club.rules.version_at(session.now).and_then(|version| version.effective_at)
                }
                None => Some(session.now),
            };
            let id = session.ids.next(Counter::Rules);
            session.db.save_one(&RulesRow { id, effective_at, rules: rules.clone() }).await?;
            session.rules_changed(effective_at).await?;
            let view = session.rules_view(&RulesVersion { id, effective_at, rules });
            session.audit(Action::Create, (Subject::Rules, id), was, &view);
            Ok(view)
        })
        .await
    }

    /// Deletes a mistaken version. The games that it governed fall under the one before.
    pub async fn delete_rules(&self, caller: &Caller, id: i64) -> Result<()> {
        self.write(caller, async |session| {
            let missing = || {
                Error::not_found(
                    "rules_not_found",
                    text!("The rules have no version {id}.", "規定の履歴に {id} 番はありません。"),
                )
            };
            let version =
                session.club.rules.versions().iter().find(|version| version.id == id).cloned().ok_or_else(missing)?;
            let was = session.rules_view(&version);
            caller.expects(&was)?;
            session.db.delete::<RulesRow>(&[id]).await?;
            session.audit(Action::Delete, (Subject::Rules, id), was, ());
            session.rules_changed(version.effective_at).await
        })
        .await
    }
}

impl Session {
    async fn rules_changed(&mut self, since: Option<Timestamp>) -> Result<()> {
        self.club = super::Context::load(&mut self.db).await?;
        let affected = self.db.members_with_entries_since(since.unwrap_or(Timestamp::MIN)).await?;
        self.replay(affected.into_iter().collect()).await
    }

    fn current_rules_view(&self) -> RulesView {
        match self.club.rules.version_at(self.now) {
            Some(version) => self.rules_view(version),
            None => RulesView { id: None, effective_at: None, rules: self.rules().clone() },
        }
    }

    fn rules_view(&self, version: &RulesVersion) -> RulesView {
        let effective_at = version.effective_at.map(|at| self.club.calendar.show(at));
        RulesView { id: Some(version.id), effective_at, rules: version.rules.clone() }
    }
}
