//! Hashes that name some content.

use serde::Serialize;
use sha2::{Digest, Sha256};

/// SHA-256 in hex. Each part carries its length, so parts cannot run into each other.
pub fn digest(parts: &[&[u8]]) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_be_bytes());
        hash.update(part);
    }
    hex::encode(hash.finalize())
}

/// The first eight bytes of SHA-256. Known rows store these, so it never changes.
pub fn hash(text: &str) -> i64 {
    let bytes: [u8; 32] = Sha256::digest(text).into();
    i64::from_be_bytes(std::array::from_fn(|index| bytes[index]))
}

/// A tag that changes whenever the view does.
pub fn entity_tag(view: &impl Serialize) -> String {
    tag_of_json(to_json(view).as_bytes())
}

pub fn tag_of_json(json: &[u8]) -> String {
    format!("\"{}\"", &digest(&[json])[..20])
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data serializes")
}
