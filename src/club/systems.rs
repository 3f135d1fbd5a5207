//! The handicap systems that a caller can ask for by name. They are open to anyone.

use serde::Serialize;
use utoipa::ToSchema;

use super::chart::{Chart, OTHER_SYSTEMS, Variation, unknown_system};
use crate::error::{Code, Refusal, Result};
use crate::handicap::System;
use crate::ledger::Context;
use crate::points::handicaps::Handicaps;
use crate::points::rules::{CLUB_SYSTEM, Rules};
use crate::rating::RatingSystem;
use crate::text::{Text, text};

#[derive(Debug, Serialize, ToSchema)]
pub struct SystemSummary {
    pub name: String,
    /// What a difference is counted in: `points` or `ranks`.
    pub kind: &'static str,
    pub description: String,
}

/// A system for a caller with no members in mind.
pub fn chart(context: &Context, name: &str, variation: Variation) -> Result<Chart> {
    if name == CLUB_SYSTEM {
        return Chart::new(context.rules(), Some(name), variation);
    }
    if System::preset(name).is_none() && name.parse::<RatingSystem>().is_err() {
        let detail = unknown_system(name, OTHER_SYSTEMS);
        return Err(Refusal::new(Code::SystemNotFound, detail).at("system").into());
    }
    Chart::new(&Rules::default(), Some(name), variation)
}

pub fn list(context: &Context) -> Vec<SystemSummary> {
    let summary = |(name, uses_ranks): (&str, bool)| SystemSummary {
        name: name.to_owned(),
        kind: if uses_ranks { "ranks" } else { "points" },
        description: describe(name).get(context.language()).to_owned(),
    };
    let presets = System::presets().map(|(name, system)| (name, system.uses_ranks()));
    let own = (CLUB_SYSTEM, Handicaps::own(context.rules()).uses_ranks());
    presets.chain([("egf", true), ("ogs", true), own]).map(summary).collect()
}

pub fn describe(system: &str) -> Text {
    match system {
        "ryokuseikai" => {
            text!("Ryokuseikai: 11 points a stone, no komi between equals", "緑星会方式（11点で1子、同点はコミなし）")
        }
        "points-12" => text!("12 points a stone, komi 6 between equals", "12点で1子、同点はコミ6目"),
        "points-12-half" => {
            text!("12 points a stone, komi 6.5 between equals, so no jigo", "12点で1子、同点はコミ6目半（持碁なし）")
        }
        "points-13" => text!("13 points a stone, komi 6 between equals", "13点で1子、同点はコミ6目"),
        "points-15" => text!("15 points a stone, komi 6.5 between equals", "15点で1子、同点はコミ6目半"),
        "even" => text!("Every game even", "総互先"),
        "amateur" => text!("A stone for each rank", "1段級差1子"),
        "oteai" => text!("Oteai: a stone for three ranks", "大手合（三段差1子）"),
        "edo" => text!("Edo: a stone for two ranks", "江戸時代の手合割（二段差1子）"),
        "egf" => text!("By the European Go Federation's ratings", "欧州囲碁連盟（EGF）のレーティングによる手合"),
        "ogs" => text!("By the Online Go Server's ratings", "OGS のレーティングによる手合"),
        _ => text!("The club's own table", "このクラブの手合割"),
    }
}
