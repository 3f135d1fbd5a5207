//! Carrying out a person's ruling on a held row of a roster.

use super::Roster;
use super::identity::remember;
use crate::club::imports::directory::is_planned;
use crate::club::imports::params::Policy;
use crate::club::imports::report::Remark;
use crate::club::imports::require_to_replace;
use crate::club::imports::settle::{Ruling, RulingAction, close, draft_of, restate};
use crate::club::{lookup, members};
use crate::digest::to_json;
use crate::error::{Error, Result};
use crate::formats::MemberRow;
use crate::ledger::{Tx, WriteTx};
use crate::model::MemberId;
use crate::store::imports::{Import, ImportRow};
use crate::text::text;

pub async fn settle_member(
    tx: &mut WriteTx,
    import: &mut Import,
    mut row: ImportRow,
    ruling: &Ruling,
) -> Result<ImportRow> {
    let mut draft: MemberRow = draft_of(&row)?;
    let mut roster = Roster::new(tx, import, Policy::of(import)?, &[]).await?;
    let binding = remember(&draft, roster.binding(tx, import, &draft));
    draft.points = ruling.points.map(|points| points as i32).or(draft.points);
    let is_taken = |roster: &Roster, by_other_than: Option<MemberId>| {
        let holder = draft.number.as_deref().and_then(|number| roster.directory.with_number(number));
        holder.is_some_and(|holder| Some(holder.id) != by_other_than)
    };

    // A row that only lacked points may have come in another way since.
    let namesakes: Vec<MemberId> = roster.directory.called(&draft.name).iter().map(|member| member.id).collect();
    let is_unexpected = row.notice.code == "no_points" && !namesakes.is_empty();

    let planned =
        match (ruling.action, lookup::optional_id(tx, "member", ruling.member.as_ref())?, row.member_ids.as_slice()) {
            (RulingAction::Ignore, ..) => Ok(roster.ignore(binding)),
            (RulingAction::Add, None, _) if is_unexpected => {
                let name = &draft.name;
                let message = text!(
                    "There is now a member called {name}. Say whether this row is the same member.",
                    "{name}さんはすでに登録されています。同じ会員かどうかを指定してください。"
                );
                Err(Remark { member_ids: namesakes, ..Remark::held("name_taken", message) })
            }
            (RulingAction::Add, None, _) => {
                let number = draft.number.clone().filter(|_| !is_taken(&roster, None));
                roster.create(tx, import, &MemberRow { number, ..draft.clone() }, binding)
            }
            (action, Some(id), _) | (action, None, &[id]) if !is_planned(id) => {
                let id = member_to_take_the_row(tx, id, action).await?;
                let mut details = draft.clone();
                details.number.take_if(|_| is_taken(&roster, Some(id)));
                // `same` keeps the member's own name and number, and the row's name becomes an alias.
                let member = roster.directory.member(id);
                if action != RulingAction::Replace {
                    let name = std::mem::replace(&mut details.name, member.name.clone());
                    details.aliases.extend(
                        (roster.directory.called(&name).is_empty() && roster.directory.may_be_alias(&name, id))
                            .then_some(name),
                    );
                    details.number.take_if(|_| member.number.is_some());
                }
                roster.update(tx, id, &details, binding)
            }
            _ => {
                return Err(Error::invalid(
                    "member",
                    text!("Say which member this row is.", "この行がどの会員に当たるかを指定してください。"),
                ));
            }
        };
    match planned {
        Ok(status) => close(&mut row, status, ruling.action),
        Err(remark) => restate(&mut row, remark, to_json(&draft)),
    }
    roster.apply(tx, import).await?;
    Ok(row)
}

/// The member may have been merged, removed or erased since the row was held.
async fn member_to_take_the_row(tx: &mut Tx, id: MemberId, action: RulingAction) -> Result<MemberId> {
    let member = lookup::member(tx, "member", &id.into())?.member.clone();
    if member.erased {
        return Err(members::member_erased());
    }
    if action == RulingAction::Replace {
        require_to_replace(tx, "member", member.import_id).await?;
    }
    Ok(member.id)
}
