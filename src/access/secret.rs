//! The secrets of tokens and sign-in links. Only their hashes are stored.

use crate::digest::digest;

/// 256 random bits, as text.
pub fn new_secret() -> String {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("the operating system gives random bytes");
    format!("teai_{}", hex::encode(bytes))
}

/// Six random digits, for a person to type.
pub fn new_code() -> String {
    format!("{:06}", getrandom::u64().expect("the operating system gives random bytes") % 1_000_000)
}

/// A secret is random and long, so a plain hash is enough.
pub fn hash_of(secret: &str) -> String {
    digest(&[secret.as_bytes()])
}
