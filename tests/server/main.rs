//! Black-box tests against a real server. `TEAI_TEST_DATABASE_URL` moves them all to Postgres.

mod access;
mod backups;
mod bad_input;
mod changes;
mod clock;
mod commands;
mod concurrency;
mod conventions;
mod daily_backups;
mod damage;
mod desk;
mod exports;
mod faults;
mod features;
mod following;
mod forms;
mod games;
mod handicap;
mod help;
mod import_formats;
mod import_layouts;
mod import_namesakes;
mod import_preview;
mod import_readings;
mod import_revisions;
mod import_rosters;
mod import_rows;
mod import_sync;
mod import_upgrade;
mod members;
mod model;
#[cfg(target_os = "linux")]
mod network;
#[cfg(target_os = "linux")]
mod open;
#[cfg(unix)]
mod outage;
mod pages;
mod phones;
mod printing;
mod promotion;
mod ratings;
mod records;
mod references;
mod releases;
mod restoring;
mod room;
mod rules;
mod schedules;
mod schema;
mod series;
mod signing_in;
mod support;
mod tournaments;
mod tradition;
mod year;
