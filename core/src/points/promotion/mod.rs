//! The ways in which results earn a change of rank.

pub mod oteai;
pub mod period;
pub mod window;

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};
use utoipa::ToSchema;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = PromotionMethod)]
pub enum Method {
    Oteai,
    Window,
    Period,
}
