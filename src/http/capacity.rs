//! How many connections the server can hold, given how many files the system lets it open.

const MOST_CONNECTIONS: usize = 900;

/// For the database, the inbox, a backup and the runtime's own.
const OTHER_FILES: usize = 80;

#[derive(Clone, Copy)]
pub struct Capacity {
    pub connections: usize,
    /// Well under `connections`, so that screens never crowd out results.
    pub event_streams: usize,
}

impl Capacity {
    /// A Mac's terminal allows only 256 files at first, and more to a program that asks.
    pub fn of_this_process() -> Self {
        let wanted = MOST_CONNECTIONS + OTHER_FILES;
        let files =
            rlimit::increase_nofile_limit(wanted as u64).map_or(wanted, |files| files.min(wanted as u64) as usize);
        let connections = files.saturating_sub(OTHER_FILES).max(files / 4);
        Self { connections, event_streams: connections / 3 }
    }
}
