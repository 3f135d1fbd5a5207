//! Standings in another order than by points.

use std::cmp::Reverse;

use serde::Deserialize;
use strum::EnumString;
use utoipa::{IntoParams, ToSchema};

use super::Standing;
use crate::model::shared_places;

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, ToSchema, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Sort {
    #[default]
    Points,
    WinRate,
    Wins,
    Games,
    Change,
}

#[derive(Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct SortQuery {
    /// The most comes first, and the places follow. By default, `points`.
    #[param(inline)]
    pub sort: Option<Sort>,
}

/// Of equals, whoever played more comes first, and then the stronger.
pub fn sorted(by_points: &[Standing], sort: Sort) -> Vec<Standing> {
    let figure = |standing: &Standing| match sort {
        Sort::Points => None,
        Sort::WinRate => standing.win_rate.map(|rate| (rate * 1e9).round() as i64),
        Sort::Wins => Some(standing.record.wins),
        Sort::Games => Some(standing.record.games),
        Sort::Change => Some(standing.change),
    };
    let mut standings = by_points.to_vec();
    if sort != Sort::Points {
        standings.sort_by_key(|standing| Reverse((figure(standing), standing.record.games)));
        for (place, equals) in shared_places(&mut standings, figure) {
            equals.iter_mut().for_each(|standing| standing.place = place);
        }
    }
    standings
}
