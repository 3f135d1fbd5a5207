//! What people have asked for since a backup, and a restore must not undo.

use jiff::Timestamp;

use crate::club::erasure;
use crate::error::Result;
use crate::ledger::{Tx, WriteTx};
use crate::model::{Member, MemberId};
use crate::store::members::Erasure;
use crate::store::settings::Settings;

pub struct Privacy {
    erasures: Vec<Erasure>,
    /// In a backup an id may be someone else's, so each is with when they were entered.
    members_off_the_site: Vec<(MemberId, Timestamp)>,
    /// Each name that such a group has had.
    groups_off_the_site: Vec<String>,
}

impl Privacy {
    pub async fn of(tx: &mut Tx) -> Result<Self> {
        let erasures = erasure::made_so_far(tx).await?;
        let members = tx.club.everyone().filter(|member| tx.club.member(tx.club.current(member.id)).not_on_site);
        let groups = tx.club.settings.member_groups.iter().filter(|group| group.not_on_site);
        Ok(Self {
            erasures,
            members_off_the_site: members.map(|member| (member.id, member.created_at)).collect(),
            groups_off_the_site: groups
                .flat_map(|group| group.former_names.iter().chain([&group.name]))
                .cloned()
                .collect(),
        })
    }

    /// In a club that has just been restored.
    pub async fn keep(self, tx: &mut WriteTx) -> Result<()> {
        erasure::make_again(tx, self.erasures).await?;
        for (id, created_at) in self.members_off_the_site {
            if tx.club.get(id).is_some_and(|entry| entry.member.created_at == created_at) {
                let member = tx.club.member(tx.club.current(id)).clone();
                tx.save_member(&Member { not_on_site: true, ..member }).await?;
            }
        }
        let mut settings = Settings::clone(&tx.club.settings);
        for group in &mut settings.member_groups {
            group.not_on_site |= self.groups_off_the_site.contains(&group.name);
        }
        if self.groups_off_the_site.is_empty() { Ok(()) } else { tx.save_settings(&settings).await }
    }
}
