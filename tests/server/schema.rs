use crate::support::*;

fn migration_names(database: &str) -> Vec<String> {
    let folder = std::fs::read_dir(format!("{}/migrations/{database}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut names: Vec<String> = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Each database is held to one snapshot, and so to the other.
#[test]
fn both_databases_have_the_same_schema() {
    assert_eq!(migration_names("sqlite"), migration_names("postgres"));
    let club = TestClub::new();
    let database = &club.database;
    let schema = [database.columns(), database.foreign_keys(), database.indexes()].map(|lines| lines.join("\n"));
    insta::assert_snapshot!("schema", schema.join("\n\n"));
}

#[test]
fn a_database_from_a_newer_release_is_refused() {
    let database = TestDatabase::new();
    Program::on(&database).ok(&["token", "create"]);
    database.execute(
        "UPDATE _sqlx_migrations SET version = 9999 WHERE version = (SELECT MAX(version) FROM _sqlx_migrations)",
    );
    let (status, output) = Program::on(&database).run(&["verify"]);
    assert!(status == 1 && output.contains("newer release"), "{output}");
}
