//! Merging a member who was entered twice. The outcome is shown first.

use askama::Template;
use serde::Deserialize;
use strum::VariantArray;

use super::actions::saved;
use crate::club::members;
use crate::club::merges::{self, Detail, MergeReport, MergeRequest};
use crate::club::views::MemberView;
use crate::http::web::prelude::*;
use crate::http::web::request::{Ids, PageRequest, show};
use crate::http::web::{Pages, Reply};
use crate::input::TypedMember;
use crate::model::{Federation, MemberId};
use crate::text::{or_blank, text};

in_the_requests_language!(Merge);

pub fn add_to(pages: &mut Pages) {
    pages.post(Permission::MergeAndErase, path::MERGE, merge);
    pages.post(Permission::MergeAndErase, path::UNMERGE, unmerge);
}

#[derive(Template)]
#[template(path = "members/merge.html")]
struct Merge {
    request: PageRequest,
    leaving: MemberView,
    /// As they are before the merge.
    staying: MemberView,
    report: MergeReport,
}

#[derive(Deserialize)]
struct MergeForm {
    into: TypedMember,
    /// The boxes of `keep` have been shown.
    previewed: bool,
    keep: Vec<Detail>,
    confirmed: bool,
}

async fn merge(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    let MergeForm { into: TypedMember(into), previewed, keep, confirmed } = request.form()?;
    let leaving = members::get(request.context(), &id.into())?;
    let staying = members::get(request.context(), &into)?;
    let is_kept = |detail: &Detail| {
        if previewed { keep.contains(detail) } else { is_ticked_at_first(&request, *detail, &leaving, &staying) }
    };
    let keep = Some(Detail::VARIANTS.iter().copied().filter(is_kept).collect());
    let wanted = MergeRequest { into, keep, dry_run: !confirmed };
    let report = request.write(async |tx| merges::merge(tx, &id.into(), wanted).await).await?;
    if report.dry_run { show(&Merge { request, leaving, staying, report }) } else { saved(report.into.facts.id) }
}

/// What replaces nothing is.
fn is_ticked_at_first(request: &PageRequest, detail: Detail, leaving: &MemberView, staying: &MemberView) -> bool {
    match detail {
        Detail::Adjustments => true,
        Detail::Active => merges::has_come_back(request.context(), leaving.facts.id, staying.facts.id),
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
        let Self { request, leaving, report, .. } = self;
        let label = |detail| match detail {
            Detail::Adjustments => text!("Their adjustments of points", "点数調整").say(request.language),
            Detail::Rank => text!(
                "The rank {}",
                "段級位（{}）",
                or_blank(leaving.facts.rank.map(|rank| rank.label(request.language)))
            )
            .say(request.language),
            Detail::Number => text!("The card number {}", "会員番号（{}）", or_blank(leaving.facts.number.as_ref()))
                .say(request.language),
            Detail::Reading => text!("The reading {}", "ふりがな（{}）", or_blank(leaving.facts.reading.as_ref()))
                .say(request.language),
            Detail::Note => text!("The note: {}", "備考（{}）", or_blank(leaving.note())).say(request.language),
            Detail::Details => {
                text!("Their private details, where the two differ", "連絡先など（2人で内容が違う項目）")
                    .say(request.language)
            }
            Detail::Federation => {
                text!("The Latin name and the federations' numbers", "ローマ字の氏名と連盟の番号").say(request.language)
            }
            Detail::Active => {
                text!("Being active: the other has retired", "在籍（残る会員は退会しています）").say(request.language)
            }
        };
        let at_stake = Detail::VARIANTS
            .iter()
            .filter(|detail| report.kept.contains(detail) || report.left_behind.contains(detail));
        at_stake.map(|&detail| (detail, label(detail))).collect()
    }
}

async fn unmerge(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    request.write(async |tx| merges::unmerge(tx, &id.into()).await).await?;
    saved(id)
}
