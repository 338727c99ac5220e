//! The topic database, which is the one source of truth. The `.sql` files describe it.
//!
//! All that a page changes is one transaction. Its WARC record is synced before that, and cut off
//! again if the transaction never came; the index is built afterwards from what the database holds.
//! So a kill at any moment costs only the requests then in flight.

mod answers;
mod aside;
#[cfg(test)]
mod compatibility;
mod file;
mod frontier;
mod hosts;
mod pages;
mod signals;
mod topics;

use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{
    Connection, ErrorCode, OptionalExtension, Params, Row, ToSql, Transaction, TransactionBehavior,
};
use serde::{Serialize, de::DeserializeOwned};

use crate::directory;
use crate::error::{CrawlError, Result};
pub(crate) use answers::Said;
pub(crate) use frontier::{Entry, State, UNREACHED};
pub(crate) use signals::Signals;
pub(crate) use topics::{Stage, TopicId, TopicRow};

/// Each leads from the version that is its index to the next.
const MIGRATIONS: [&str; 2] = [include_str!("schema.sql"), include_str!("schema_2.sql")];
const SCHEMA_VERSION: i32 = MIGRATIONS.len() as i32;
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"zici");
const BUSY_TIMEOUT: Duration = Duration::from_secs(60);

/// One connection.
pub(crate) struct Store(Connection, file::Opened);

impl Store {
    /// Creates the database if there is none, and migrates an older one.
    pub fn open(path: &Path) -> Result<Self> {
        let (connection, opened) = file::Opened::connect(path)?;
        let store = Self(connection, opened);
        store.0.busy_timeout(BUSY_TIMEOUT)?;
        store.0.set_prepared_statement_cache_capacity(64);
        let unknown = || CrawlError::UnknownSchema(path.to_owned());
        match store.identity() {
            Ok(Some((APPLICATION_ID, SCHEMA_VERSION))) => {}
            // It cannot be migrated, and this is all that reading it would miss.
            Ok(Some((APPLICATION_ID, 1))) if store.0.is_readonly(rusqlite::MAIN_DB)? => {
                let sql = "PRAGMA temp_store = MEMORY; CREATE TEMP TABLE articles_aside (topic, url, article)";
                store.0.execute_batch(sql)?;
            }
            Ok(None | Some((APPLICATION_ID, 1..SCHEMA_VERSION))) => {
                directory::make_private(path)?;
                store.migrate()?;
            }
            Ok(Some(_)) => return Err(unknown()),
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::NotADatabase) => {
                return Err(unknown());
            }
            Err(error) => return Err(error.into()),
        }
        // A power cut may then undo the last transactions, whose pages are fetched again.
        store
            .0
            .execute_batch("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")?;
        Ok(store)
    }

    /// False once the file has been removed or replaced, and must be opened again.
    pub fn is_current(&self) -> bool {
        self.1.is_current()
    }

    /// The application id and schema version, unless the database is empty.
    fn identity(&self) -> rusqlite::Result<Option<(i32, i32)>> {
        let sql = "SELECT * FROM pragma_application_id, pragma_user_version WHERE EXISTS (SELECT 1 FROM sqlite_schema)";
        self.0.query_row(sql, [], |row| row.try_into()).optional()
    }

    fn migrate(&self) -> Result<()> {
        // With a write-ahead log, searches never wait for the crawler. Turning it on can fail at
        // once, whatever the busy timeout, when another process is creating the database too.
        let started = Instant::now();
        while let Err(error) = self.0.pragma_update(None, "journal_mode", "WAL") {
            if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy)
                || started.elapsed() > BUSY_TIMEOUT
            {
                return Err(error.into());
            }
            sleep(Duration::from_millis(10));
        }
        self.write(|| {
            // Another process may have done it since the version was read.
            let done = self.identity()?.map_or(0, |(_, version)| version);
            for (migration, version) in MIGRATIONS.iter().zip(1..).skip(done as usize) {
                self.0.execute_batch(migration)?;
                self.0
                    .pragma_update(None, "application_id", APPLICATION_ID)?;
                self.0.pragma_update(None, "user_version", version)?;
            }
            Ok(())
        })
    }

    /// Makes all the changes of `work`, or none.
    pub fn write<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.transaction(TransactionBehavior::Immediate, work)
    }

    /// Lets `work` see the database as of one moment.
    pub fn read<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.transaction(TransactionBehavior::Deferred, work)
    }

    fn transaction<T>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let transaction = Transaction::new_unchecked(&self.0, behavior)?;
        let value = work()?;
        transaction.commit()?;
        Ok(value)
    }

    /// Returns the number of rows changed.
    fn execute(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.0.prepare_cached(sql)?.execute(params)?)
    }

    fn first<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self
            .0
            .prepare_cached(sql)?
            .query_row(params, read)
            .optional()?)
    }

    fn one<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<T> {
        Ok(self.0.prepare_cached(sql)?.query_row(params, read)?)
    }

    fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self
            .0
            .prepare_cached(sql)?
            .query_map(params, read)?
            .collect::<Result<_, _>>()?)
    }
}

/// A value kept as JSON text.
struct Json<T>(T);

/// A value kept as compressed JSON.
struct Packed<T>(T);

fn unwritable(error: impl std::error::Error + Send + Sync + 'static) -> rusqlite::Error {
    rusqlite::Error::ToSqlConversionFailure(Box::new(error))
}

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, slot: Assign) -> rusqlite::Result<()> {
        serde_json::to_string(&self.0)
            .map_err(unwritable)?
            .to_sql(slot)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_slice(value.as_bytes()?)
            .map(Self)
            .map_err(FromSqlError::other)
    }
}

impl<T: Serialize> ToSql for Packed<T> {
    fn to_sql(&self, slot: Assign) -> rusqlite::Result<()> {
        let json = serde_json::to_vec(&self.0).map_err(unwritable)?;
        zstd::bulk::compress(&json, 0)
            .map_err(unwritable)?
            .to_sql(slot)
    }
}

impl<T: DeserializeOwned> FromSql for Packed<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let json = zstd::decode_all(value.as_blob()?).map_err(FromSqlError::other)?;
        Json::column_result(ValueRef::Text(&json)).map(|Json(value)| Self(value))
    }
}

/// Stores an enum of unit variants as the words that serde gives them.
macro_rules! stored_as_word {
    ($name:ty) => {
        impl rusqlite::ToSql for $name {
            fn to_sql(&self, slot: rusqlite::types::Assign) -> rusqlite::Result<()> {
                let word = serde_json::to_string(self).map_err($crate::store::unwritable)?;
                word.trim_matches('"').to_sql(slot)
            }
        }

        impl rusqlite::types::FromSql for $name {
            fn column_result(
                value: rusqlite::types::ValueRef<'_>,
            ) -> rusqlite::types::FromSqlResult<Self> {
                serde_json::from_value(value.as_str()?.into())
                    .map_err(rusqlite::types::FromSqlError::other)
            }
        }
    };
}
use stored_as_word;
