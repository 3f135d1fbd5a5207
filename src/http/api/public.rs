//! What a caller with no token may see. A field that is not listed here is left out, so a new one starts private.

use std::collections::HashSet;
use std::sync::LazyLock;

use axum::http::header;
use axum::response::Response;
use serde_json::Value;

const PUBLIC_FIELDS: &str = "items next id member a b name number reading rank rank_history since diploma points pending \
    points_rank opening_points points_as_of wins losses jigo games newcomer guest active erased place change adjusted \
    kind at date game adjustment delta opponent color won points_before points_after not_counted \
    played_at outcome winner decided_by margin result players stones komi terms_assumed board rated voided event series \
    system black white difference cycle_length nigiri placement free_stones name_from_stronger summary text \
    order length stop_on_change first_step step lead kadoban finished games_played counted step_changed \
    promotion_claim to_rank against_others";

pub async fn restrict(response: Response) -> Response {
    if response.headers().get(header::CONTENT_TYPE).is_none_or(|kind| kind != "application/json") {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    let bytes = axum::body::to_bytes(body, usize::MAX).await.unwrap_or_default();
    let mut value = serde_json::from_slice(&bytes).unwrap_or_default();
    keep_public(&mut value);
    // The tag is a hash of the private fields too.
    parts.headers.remove(header::ETAG);
    parts.headers.remove(header::CONTENT_LENGTH);
    Response::from_parts(parts, value.to_string().into())
}

pub fn shows(field: &str) -> bool {
    static FIELDS: LazyLock<HashSet<&str>> = LazyLock::new(|| PUBLIC_FIELDS.split_whitespace().collect());
    FIELDS.contains(field)
}

fn keep_public(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(keep_public),
        Value::Object(fields) => {
            fields.retain(|field, _| shows(field));
            fields.values_mut().for_each(keep_public);
        }
        _ => {}
    }
}
