//! Black-box tests against a real server. `TEAI_TEST_DATABASE_URL` moves them all to Postgres.

mod access;
mod backups;
mod bad_input;
mod changes;
mod commands;
mod concurrency;
mod conventions;
mod exports;
mod faults;
mod forms;
mod games;
mod handicap;
mod import_formats;
mod import_namesakes;
mod import_revisions;
mod import_rosters;
mod import_rows;
mod import_sync;
mod members;
mod model;
#[cfg(unix)]
mod outage;
mod pages;
mod promotion;
mod ratings;
mod references;
mod releases;
mod room;
mod rules;
mod schedules;
mod schema;
mod series;
mod support;
