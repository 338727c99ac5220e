//! Generates the tables that the analyzers read, so that no process builds one at start-up.

#[path = "../src/fold/character.rs"]
#[allow(dead_code, reason = "shared with the library, which uses the rest")]
mod character;
mod fold_table;

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=build");
    let simplified = fold_table::simplified_forms();
    write_array("simplified.rs", &simplified);
    write_u32s("fold.bin", fold_table::entries(&simplified));
}

fn write(name: &str, contents: impl AsRef<[u8]>) {
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(folder.join(name), contents).expect("OUT_DIR is writable");
}

fn write_array(name: &str, items: &[impl std::fmt::Debug]) {
    write(name, format!("{items:?}"));
}

fn write_u32s(name: &str, values: impl IntoIterator<Item = u32>) {
    let bytes: Vec<u8> = values.into_iter().flat_map(u32::to_le_bytes).collect();
    write(name, bytes);
}
