//! The parts of teai that a club turns on. The pages leave the others out, and their routes work either way.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use strum::{Display, VariantArray};
use utoipa::openapi::{ObjectBuilder, RefOr, Schema, Type};

use crate::text::{Text, label, term, text};

/// In the order of the settings page. A stored name is never changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Feature {
    Tournaments,
    Attendance,
    Groups,
    Teachers,
    Details,
    Dues,
    Awards,
    Sharing,
    Years,
    Series,
    Ratings,
}

impl Feature {
    /// Its field in the club's JSON, such as `uses_dues`.
    pub fn switch(self) -> String {
        format!("uses_{self}")
    }

    /// For the list of changes.
    pub fn name(self) -> Text {
        match self {
            Self::Tournaments => label::TOURNAMENTS,
            Self::Attendance => text!("Attendance", "出席"),
            Self::Groups => label::GROUPS,
            Self::Teachers => text!("Teachers", "指導碁"),
            Self::Details => text!("Private details", "連絡先など"),
            Self::Dues => text!("Dues", "会費"),
            Self::Awards => text!("Awards", "表彰"),
            Self::Sharing => text!("Sharing results", "結果の共有"),
            Self::Years => text!("This year and last year", "今年度・昨年度"),
            Self::Series => term::SERIES,
            Self::Ratings => text!("Other ratings", "参考レーティング"),
        }
    }

    /// Beside its switch.
    pub fn label(self) -> Text {
        match self {
            Self::Tournaments => text!(
                "Tournaments: leagues, Swiss, knockouts and team matches",
                "大会（リーグ戦・スイス方式・トーナメント・団体戦）"
            ),
            Self::Attendance => {
                text!("Attendance, with a table for the community centre", "出席の集計（公民館などへの報告用）")
            }
            Self::Groups => text!("Groups, such as a children's class", "グループ（子ども教室、クラス分けなど）"),
            Self::Teachers => text!("Teachers and teaching games", "指導者と指導碁"),
            Self::Details => {
                text!("Members' private details, such as a telephone number", "会員の連絡先など（電話・住所）")
            }
            Self::Dues => text!("Dues, table fees and takings", "会費・席料と入金の集計"),
            Self::Awards => text!("Awards", "表彰（最高勝率・最多対局など）"),
            Self::Sharing => {
                text!("Sharing results by message or on a web site", "結果の共有（LINE・メール・ホームページ）")
            }
            Self::Years => {
                text!("“This year” and “Last year” beside each period", "成績や対局に「今年度」「昨年度」のボタン")
            }
            Self::Series => text!("Series, such as a match of ten", "番碁（十番碁・打ち込み碁）"),
            Self::Ratings => text!("Other ratings (EGF and OGS)", "参考レーティング（EGF・OGS）"),
        }
    }
}

/// Those that are on. As JSON it has every feature's switch, and one that is missing is off.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Features(BTreeSet<Feature>);

impl Features {
    pub fn has(&self, feature: Feature) -> bool {
        self.0.contains(&feature)
    }

    pub fn set(&mut self, feature: Feature, is_on: bool) {
        if is_on {
            self.0.insert(feature);
        } else {
            self.0.remove(&feature);
        }
    }
}

impl Serialize for Features {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(Feature::VARIANTS.iter().map(|&feature| (feature.switch(), self.has(feature))))
    }
}

impl<'de> Deserialize<'de> for Features {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let switches = BTreeMap::<String, bool>::deserialize(deserializer)?;
        let is_on = |feature: &Feature| switches.get(&feature.switch()) == Some(&true);
        Ok(Self(Feature::VARIANTS.iter().copied().filter(is_on).collect()))
    }
}

impl utoipa::PartialSchema for Features {
    fn schema() -> RefOr<Schema> {
        let mut switches = ObjectBuilder::new();
        for feature in Feature::VARIANTS {
            let meaning = format!("Whether the pages show this. {}.", feature.label().en);
            let switch = ObjectBuilder::new().schema_type(Type::Boolean).description(Some(meaning));
            switches = switches.property(feature.switch(), switch).required(feature.switch());
        }
        switches.into()
    }
}

impl utoipa::ToSchema for Features {}
