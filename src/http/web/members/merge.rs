//! Merging a member who was entered twice. The outcome is shown first.

use askama::Template;
use strum::VariantArray;

use super::actions::saved;
use crate::access::Permission;
use crate::club::merges::{Detail, MergeReport, MergeRequest};
use crate::club::views::MemberView;
use crate::club::{members, merges};
use crate::http::web::fields::required;
use crate::http::web::visit::{Ids, Visit, show};
use crate::http::web::{Pages, Reply};
use crate::model::{Federation, MemberId};
use crate::text::or_blank;

pub fn add_to(pages: &mut Pages) {
    pages.post(Permission::MergeAndErase, "/members/{id}/merge", merge);
    pages.post(Permission::MergeAndErase, "/members/{id}/unmerge", unmerge);
}

#[derive(Template)]
#[template(path = "members/merge.html")]
struct Merge {
    visit: Visit,
    leaving: MemberView,
    /// As they are before the merge.
    staying: MemberView,
    report: MergeReport,
}

async fn merge(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    let (fields, into) = (&visit.fields, required("into", visit.fields.member("into"))?);
    let leaving = members::get(&visit.context(), &id.into())?;
    let staying = members::get(&visit.context(), &into)?;
    let is_kept = |detail: &Detail| {
        if fields.has("previewed") {
            fields.has(&format!("keep_{detail}"))
        } else {
            replaces_nothing(*detail, &staying)
        }
    };
    let keep = Detail::VARIANTS.iter().copied().filter(is_kept).collect();
    let request = MergeRequest { into, keep, dry_run: !fields.has("confirmed") };
    let report = visit.write(async |tx| merges::merge(tx, &id.into(), request).await).await?;
    if report.dry_run { show(&Merge { visit, leaving, staying, report }) } else { saved(report.into.facts.id) }
}

fn replaces_nothing(detail: Detail, staying: &MemberView) -> bool {
    match detail {
        Detail::Adjustments | Detail::Active => true,
        Detail::Rank => staying.facts.rank.is_none(),
        Detail::Number => staying.facts.number.is_none(),
        Detail::Reading => staying.facts.reading.is_none(),
        Detail::Note => staying.note().is_none(),
        Detail::Details => false,
        Detail::Federation => {
            staying.private.as_ref().is_none_or(|private| private.federation == Federation::default())
        }
    }
}

impl Merge {
    /// What the duplicate has that would otherwise be lost, each with its label.
    fn choices(&self) -> Vec<(Detail, String)> {
        let Self { visit, leaving, report, .. } = self;
        let label = |detail| match detail {
            Detail::Adjustments => visit.t("Their adjustments of points", "点数調整").to_owned(),
            Detail::Rank => {
                visit.fill("The rank {}", "段級位（{}）", or_blank(leaving.facts.rank.map(|rank| visit.rank(&rank))))
            }
            Detail::Number => {
                visit.fill("The card number {}", "会員番号（{}）", or_blank(leaving.facts.number.as_ref()))
            }
            Detail::Reading => visit.fill("The reading {}", "ふりがな（{}）", or_blank(leaving.facts.reading.as_ref())),
            Detail::Note => visit.fill("The note: {}", "備考（{}）", or_blank(leaving.note())),
            Detail::Details => {
                visit.t("Their private details, where the two differ", "連絡先など（2人で内容が違う項目）").to_owned()
            }
            Detail::Federation => {
                visit.t("The Latin name and the federations' numbers", "ローマ字の氏名と連盟の番号").to_owned()
            }
            Detail::Active => {
                visit.t("Being active: the other has retired", "在籍（残る会員は退会しています）").to_owned()
            }
        };
        let at_stake = Detail::VARIANTS
            .iter()
            .filter(|detail| report.kept.contains(detail) || report.left_behind.contains(detail));
        at_stake.map(|&detail| (detail, label(detail))).collect()
    }
}

async fn unmerge(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    visit.write(async |tx| merges::unmerge(tx, &id.into()).await).await?;
    saved(id)
}
