//! Migrations are compiled in, so a change to one must rebuild the crate.

fn main() {
    println!("cargo::rerun-if-changed=migrations");
}
