//! A group of members, such as the children or a class.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::ids::GroupId;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = GroupSettings)]
pub struct Group {
    pub id: GroupId,
    pub name: String,
    /// The size on which its members play each other, and a teacher. With null, 19.
    pub board: Option<i64>,
    /// Whether its members are suggested only to each other.
    pub paired_within: bool,
    /// Whether the pages show its members' ranks in place of their points.
    pub shown_by_rank: bool,
    /// Whether its members are left off the club's site.
    #[serde(default)]
    #[schema(required = true)]
    pub not_on_site: bool,
    /// A roster that still has one of these means this group.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former_names: Vec<String>,
}
