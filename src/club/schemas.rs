//! Stands in for a public type in the API's description, so that the library's API does not depend on utoipa.

use strum::VariantArray;
use utoipa::openapi::{ObjectBuilder, RefOr, Schema, Type};

use crate::model::{Feature, Features};

#[derive(utoipa::ToSchema)]
#[schema(as = Color, rename_all = "snake_case")]
#[expect(dead_code, reason = "it only describes")]
pub enum ColorSchema {
    Black,
    White,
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
