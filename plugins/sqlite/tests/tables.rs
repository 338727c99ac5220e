//! What a table stores, and how it is defined.

mod support;

use std::ffi::{CString, c_char, c_int, c_void};
use std::fs;
use std::ptr::null_mut;

use rusqlite::{Connection, ffi};
use support::random_text::random_texts;
use support::{column, connect, load, marked, table};

/// A position, a start, an end and a term.
type Token = (u32, usize, usize, String);

/// Random texts, and the first 1,000 of the JSON Lines file that `ZICI_TEST_CORPUS` may name.
fn texts() -> Vec<String> {
    let corpus = std::env::var_os("ZICI_TEST_CORPUS").map(|path| fs::read_to_string(path).unwrap());
    let text = |line| {
        serde_json::from_str::<serde_json::Value>(line).unwrap()["text"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let documents = corpus.iter().flat_map(|corpus| corpus.lines()).take(1000);
    documents.map(text).chain(random_texts(500)).collect()
}

/// What FTS5 is handed for each text by the tokenizer that it has under the name `zici`.
fn tokens_for_fts5(db: &Connection, name: &str, texts: &[String]) -> Vec<Vec<Token>> {
    unsafe extern "C" fn gather(
        out: *mut c_void,
        flags: c_int,
        term: *const c_char,
        len: c_int,
        start: c_int,
        end: c_int,
    ) -> c_int {
        // SAFETY: `out` is the vector passed below, and the term has `len` bytes.
        let (out, term) = unsafe {
            (
                &mut *out.cast::<Vec<Token>>(),
                std::slice::from_raw_parts(term.cast(), len as usize),
            )
        };
        let position = out.last().map_or(0, |last| {
            last.0 + u32::from(flags & ffi::FTS5_TOKEN_COLOCATED == 0)
        });
        out.push((
            position,
            start as usize,
            end as usize,
            String::from_utf8_lossy(term).into(),
        ));
        ffi::SQLITE_OK
    }
    let (mut statement, mut api) = (null_mut(), null_mut::<ffi::fts5_api>());
    let (mut data, mut tokenizer) = (null_mut(), null_mut());
    let mut methods = ffi::fts5_tokenizer {
        xCreate: None,
        xDelete: None,
        xTokenize: None,
    };
    let name = CString::new(name).unwrap();
    // SAFETY: the calls that FTS5 documents, on an open connection.
    unsafe {
        ffi::sqlite3_prepare_v2(
            db.handle(),
            c"SELECT fts5(?)".as_ptr(),
            -1,
            &mut statement,
            null_mut(),
        );
        ffi::sqlite3_bind_pointer(
            statement,
            1,
            (&raw mut api).cast(),
            c"fts5_api_ptr".as_ptr(),
            None,
        );
        ffi::sqlite3_step(statement);
        ffi::sqlite3_finalize(statement);
        (*api).xFindTokenizer.unwrap()(api, c"zici".as_ptr(), &mut data, &mut methods);
        assert_eq!(
            methods.xCreate.unwrap()(data, &mut name.as_ptr(), 1, &mut tokenizer),
            0
        );
        let tokens = texts.iter().map(|text| {
            let mut out = Vec::new();
            let (flags, start, len) = (
                ffi::FTS5_TOKENIZE_DOCUMENT,
                text.as_ptr().cast(),
                text.len() as c_int,
            );
            methods.xTokenize.unwrap()(
                tokenizer,
                (&raw mut out).cast(),
                flags,
                start,
                len,
                Some(gather),
            );
            out
        });
        let tokens = tokens.collect();
        methods.xDelete.unwrap()(tokenizer);
        tokens
    }
}

#[test]
fn terms_positions_and_offsets_are_the_analyzers() {
    let texts = texts();
    for name in zici_analyzers::NAMES
        .iter()
        .filter(|name| **name != "maxmatch")
    {
        let analyzer = zici_analyzers::analyzer(name).unwrap();
        for (text, mut found) in texts.iter().zip(tokens_for_fts5(&connect(), name, &texts)) {
            let tokens = analyzer.tokens(text).into_iter();
            let mut expected: Vec<Token> = tokens
                .map(|token| (token.position, token.start, token.end, token.text))
                .collect();
            // `cjk` has stop words of its own, whose positions a space holds.
            found.retain(|token| *name != "cjk" || token.3 != " ");
            found.sort();
            expected.sort();
            assert_eq!(found, expected, "{name}: {text:?}");
        }
    }
}

#[test]
fn updates_and_bytes_that_are_not_utf8_leave_the_index_sound() {
    let db = table("stop_words zh", &Vec::from_iter(random_texts(200)));
    db.execute_batch(
        "UPDATE t SET body = body || '的确' WHERE rowid % 3 = 0;
         DELETE FROM t WHERE rowid % 5 = 0;
         INSERT INTO t VALUES (NULL), (42), (CAST(x'FFE4B8' AS TEXT) || '鲸鱼');
         INSERT INTO t(t) VALUES ('integrity-check');",
    )
    .unwrap();
    let sql = "SELECT hex(highlight(t, 0, '[', ']')) FROM t WHERE t MATCH '鱼'";
    assert_eq!(column::<String>(&db, sql, []), ["FFE4B8E9B2B85BE9B1BC5D"]);
}

#[test]
fn dictionaries_and_stop_lists_are_read_from_files() {
    let folder = tempfile::tempdir().unwrap();
    let (words, stops) = (
        folder.path().join("词 典.txt"),
        folder.path().join("stop.txt"),
    );
    fs::write(&words, "\u{FEFF}云杉智算盒\r\n").unwrap();
    fs::write(&stops, "发布").unwrap();
    let arguments = format!(
        "jieba user_dict '{}' stop_words '{}'",
        words.display(),
        stops.display()
    );
    let db = table(&arguments, &["云杉智算盒发布", "云杉"]);
    assert_eq!(
        marked(&db, "zici_query(?)", "发布雲杉智算盒"),
        ["[云杉智算盒]发布"]
    );
}

#[test]
fn a_table_with_the_whole_definition_needs_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let (words, file) = (
        folder.path().join("words.txt"),
        folder.path().join("notes.db"),
    );
    fs::write(&words, "云杉智算盒\nO'Neil\"酒店").unwrap();
    let db = load(Connection::open(&file).unwrap());
    let sql = "SELECT zici_tokenizer('jieba', 'user_dict', ?)";
    let definition = column::<String>(&db, sql, [words.to_str()]).remove(0);
    db.execute_batch(&format!(
        "CREATE VIRTUAL TABLE t USING fts5(body, tokenize = {definition});
         INSERT INTO t VALUES ('云杉智算盒'), ('云杉');"
    ))
    .unwrap();
    fs::remove_file(words).unwrap();
    let db = load(Connection::open(&file).unwrap());
    assert_eq!(marked(&db, "zici_query(?)", "云杉智算盒"), ["[云杉智算盒]"]);
}

#[test]
fn wrong_arguments_make_no_table_and_zici_tokenizer_says_why() {
    let db = connect();
    for (arguments, reason) in [
        ("jeiba", "unknown analyzer"),
        ("jieba dict x", "unknown option \"dict\""),
        ("jieba user_dict", "needs a value"),
        ("user_dict missing", "missing"),
        ("version new", "not a version number"),
        ("version 200", "upgrade zici"),
        ("maxmatch", "needs a dictionary"),
    ] {
        let create =
            format!("CREATE VIRTUAL TABLE t USING fts5(body, tokenize = 'zici {arguments}')");
        assert!(db.execute_batch(&create).is_err(), "{arguments}");
        let ask = format!(
            "SELECT zici_tokenizer('{}')",
            arguments.replace(' ', "', '")
        );
        let error = db.query_row(&ask, [], |_| Ok(())).unwrap_err().to_string();
        assert!(error.contains(reason), "{arguments}: {error}");
    }
}

#[test]
fn a_view_cannot_read_files_through_zici_tokenizer() {
    let db = connect();
    db.execute_batch("CREATE VIEW v AS SELECT zici_tokenizer('hybrid')")
        .unwrap();
    assert!(
        db.prepare("SELECT * FROM v")
            .unwrap_err()
            .to_string()
            .contains("unsafe use")
    );
}
