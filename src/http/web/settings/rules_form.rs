//! The rules to the fields of their form, and back.

use serde_json::Value;

use crate::club::rules::RulesDraft;
use crate::error::{Error, Result};
use crate::handicap::System;
use crate::http::web::fields::{Fields, required};
use crate::limits;
use crate::points::rules::{Provisional, RowDraft, Rules, StepBelow};

/// These follow the system. They show as blank while they are its own, so that choosing another system changes them.
const OF_THE_SYSTEM: [&str; 5] = ["points_per_stone", "komi_at_zero", "first_stone_at", "points_per_rank", "order"];

pub fn kind_of(system: &str) -> &'static str {
    match System::preset(system) {
        Some(System::Formula(_)) => "formula",
        Some(system) if Rules::for_system("", &system).order.is_some() => "cycles",
        Some(_) => "ranks",
        None => "table",
    }
}

/// The fields have the API's names, so a fault points at its box.
pub fn form_of(rules: &Rules) -> Fields {
    fn flatten(name: &str, value: &Value, pairs: &mut Vec<(String, String)>) {
        match value {
            Value::Object(fields) => {
                for (key, value) in fields {
                    flatten(format!("{name}.{key}").trim_start_matches('.'), value, pairs);
                }
            }
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    flatten(&format!("{name}[{index}]"), item, pairs);
                }
            }
            Value::Null | Value::Bool(false) => {}
            Value::String(text) => pairs.push((name.to_owned(), text.clone())),
            other => pairs.push((name.to_owned(), other.to_string())),
        }
    }
    let fields = |rules: &Rules| {
        let mut pairs = Vec::new();
        flatten("", &serde_json::to_value(rules).expect("plain data serializes"), &mut pairs);
        pairs
    };
    let defaults = System::preset(&rules.system).map(|system| {
        let preset = Rules::for_system(&rules.system, &system);
        // The width of a rank follows the club's own points to a stone.
        fields(&Rules { points_per_rank: rules.points_per_stone.unwrap_or(preset.points_per_rank), ..preset })
    });
    let mut pairs = fields(rules);
    pairs.retain(|pair| {
        !(OF_THE_SYSTEM.contains(&&*pair.0) && defaults.iter().flatten().any(|default| default == pair))
    });
    if rules.rows.is_none() {
        pairs.extend(
            [("from", "0"), ("stones", "0"), ("komi", "6.5")]
                .map(|(part, value)| (format!("rows[0].{part}"), value.to_owned())),
        );
    }
    let boards: Vec<String> = rules.rated_boards.iter().map(i64::to_string).collect();
    Fields::of(pairs.into_iter().chain([("rated_boards".to_owned(), boards.join(" "))]))
}

/// Hidden groups are passed over. The thresholds of promotion have a form of their own, and stay as they are.
pub fn draft(fields: &Fields, current: &Rules) -> Result<RulesDraft> {
    let both = |one: &str, other: &str| -> Result<Option<(i64, i64)>> {
        match (fields.whole(one)?, fields.whole(other)?) {
            (None, None) => Ok(None),
            (first, second) => Ok(Some((required(one, first)?, required(other, second)?))),
        }
    };
    let mut draft = RulesDraft {
        system: fields.get("system").to_owned(),
        effective_at: fields.text("effective_at"),
        even_komi: fields.decimal("even_komi")?,
        divisor_13x13: fields.whole("divisor_13x13")?,
        divisor_9x9: fields.whole("divisor_9x9")?,
        shodan_points: fields.whole("shodan_points")?,
        points_per_rank: fields.whole("points_per_rank")?,
        step: fields.whole("step")?,
        step_below: both("step_below.points", "step_below.step")?.map(|(points, step)| StepBelow { points, step }),
        provisional: both("provisional.games", "provisional.step")?.map(|(games, step)| Provisional { games, step }),
        jigo: fields.choice("jigo")?,
        settlement: fields.choice("settlement")?,
        max_games_per_pair_per_day: fields.whole("max_games_per_pair_per_day")?,
        rated_boards: Some(fields.wholes("rated_boards")?),
        promotion_window: Some(current.promotion_window.clone()),
        ..RulesDraft::default()
    };
    match kind_of(&draft.system) {
        "formula" => {
            draft.points_per_stone = fields.whole("points_per_stone")?;
            draft.first_stone_at = fields.whole("first_stone_at")?;
            draft.komi_at_zero = fields.decimal("komi_at_zero")?;
            draft.max_stones = fields.whole("max_stones")?;
        }
        "cycles" => draft.order = fields.text("order"),
        "table" => draft.rows = Some(rows(fields)?),
        _ => {}
    }
    Ok(draft)
}

pub fn row_names(fields: &Fields) -> impl Iterator<Item = &str> {
    fields.pairs.iter().filter_map(|(name, _)| name.strip_suffix(".from")).filter(|row| row.starts_with("rows["))
}

fn rows(fields: &Fields) -> Result<Vec<RowDraft>> {
    let mut rows = Vec::new();
    for row in row_names(fields) {
        let [from, stones, komi, nigiri] = ["from", "stones", "komi", "nigiri"].map(|part| format!("{row}.{part}"));
        if [&from, &stones, &komi].iter().any(|name| fields.has(name)) {
            let row = RowDraft {
                from: required(&from, fields.whole(&from)?)?,
                stones: fields.stones(&stones)?.unwrap_or(0),
                komi: fields.signed_komi(&komi)?.unwrap_or(0.0),
                nigiri: fields.has(&nigiri) || fields.get(&stones).starts_with('互'),
            };
            // Checked here too, since blank rows are left out and the rules would then name another box.
            limits::stones(row.stones).map_err(|message| Error::invalid(&stones, message))?;
            rows.push(row);
        }
    }
    Ok(rows)
}
