//! Stands in for a public type in the API's description, so that the library's API does not depend on utoipa.

#[derive(utoipa::ToSchema)]
#[schema(as = Color, rename_all = "snake_case")]
#[expect(dead_code, reason = "it only describes")]
pub enum ColorSchema {
    Black,
    White,
}
