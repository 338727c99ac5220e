//! A real SQLite, with the built library loaded into it.

#![allow(dead_code, reason = "each test file uses a part")]

#[path = "../../../../analyzers/tests/support/random_text.rs"]
pub mod random_text;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::CString;
use std::ptr::{null, null_mut};

use rusqlite::{Connection, Params, ffi};

pub fn load(connection: Connection) -> Connection {
    let name = format!("{DLL_PREFIX}zici_sqlite{DLL_SUFFIX}");
    let library = std::env::current_exe().unwrap().with_file_name(name);
    let library = CString::new(library.to_str().unwrap()).unwrap();
    // SAFETY: the connection is open, and the library is ours.
    let status = unsafe {
        ffi::sqlite3_enable_load_extension(connection.handle(), 1);
        ffi::sqlite3_load_extension(connection.handle(), library.as_ptr(), null(), null_mut())
    };
    assert_eq!(status, ffi::SQLITE_OK);
    connection
}

pub fn connect() -> Connection {
    load(Connection::open_in_memory().unwrap())
}

/// A database whose table `t` has one column, `body`, and the texts in rows from 1.
pub fn table(arguments: &str, texts: &[impl AsRef<str>]) -> Connection {
    let connection = connect();
    let create =
        format!("CREATE VIRTUAL TABLE t USING fts5(body, tokenize = \"zici {arguments}\"); BEGIN");
    connection.execute_batch(&create).unwrap();
    for text in texts {
        connection
            .execute("INSERT INTO t VALUES (?)", [text.as_ref()])
            .unwrap();
    }
    connection.execute_batch("COMMIT").unwrap();
    connection
}

pub fn column<T: rusqlite::types::FromSql>(
    connection: &Connection,
    sql: &str,
    values: impl Params,
) -> Vec<T> {
    let mut statement = connection.prepare(sql).unwrap();
    let rows = statement.query_map(values, |row| row.get(0)).unwrap();
    rows.map(Result::unwrap).collect()
}

/// The rows that match `expression`, in which `?` is `text`, with their matches in brackets.
pub fn marked(connection: &Connection, expression: &str, text: &str) -> Vec<String> {
    let sql = format!(
        "SELECT highlight(t, 0, '[', ']') FROM t WHERE t MATCH {expression} ORDER BY rowid"
    );
    column(connection, &sql, [text])
}
