//! When each host may next be asked, by any topic in any process.

use std::time::Duration;

use rusqlite::params;

use super::Store;
use crate::error::Result;
use crate::time::{self, Moment};

const MAX_PAUSE: Duration = Duration::from_secs(24 * 3600);

impl Store {
    /// Takes the host's next turn and returns zero, or else returns how long to wait for it.
    pub fn take_turn(&self, host: &str, delay: Duration) -> Result<Duration> {
        self.write(|| {
            let sql = "SELECT not_before FROM hosts WHERE host = ?";
            let not_before: Option<Moment> = self.first(sql, [host], |row| row.get(0))?;
            let wait = time::until(not_before.unwrap_or(0));
            if wait.is_zero() {
                self.pause_host(host, delay)?;
            }
            Ok(wait)
        })
    }

    pub fn pause_host(&self, host: &str, pause: Duration) -> Result<()> {
        let sql = "INSERT INTO hosts VALUES (?1, ?2) ON CONFLICT DO UPDATE SET not_before = max(not_before, ?2)";
        self.execute(
            sql,
            params![host, time::after(time::now(), pause.min(MAX_PAUSE))],
        )
        .map(drop)
    }

    /// Forgets pauses that are over, and those that only a clock set back could explain.
    pub fn forget_past_pauses(&self) -> Result<()> {
        let sql = "DELETE FROM hosts WHERE not_before NOT BETWEEN ? AND ?";
        self.execute(sql, [time::now(), time::after(time::now(), MAX_PAUSE)])
            .map(drop)
    }
}
