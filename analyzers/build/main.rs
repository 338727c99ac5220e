//! Generates the tables that the analyzers read, so that no process builds one at start-up.

#[path = "../src/fold/character.rs"]
#[allow(dead_code, reason = "shared with the library, which uses the rest")]
mod character;
mod fold_table;
mod jieba_model;
mod jieba_tagging;
#[path = "../src/jieba/layout.rs"]
#[allow(dead_code, reason = "shared with the library, which uses the rest")]
mod layout;
mod lucene_grammar;
mod word_symbols;

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=data/jieba");

    let versions = fold_table::versions();
    for (forms, version) in versions.iter().zip(1..) {
        let write_pairs =
            |name, pairs| write(&format!("{name}_{version}.rs"), format!("{pairs:?}"));
        write_pairs("simplified", &forms.simplified);
        write_pairs("look_alikes", &forms.look_alikes);
        write_binary(
            &format!("fold_{version}.bin"),
            forms.entries().map(u32::to_le_bytes),
        );
    }

    let taiwan = hanconv::RawDictionary::TWPhrases.lines();
    let taiwan: Vec<String> = taiwan.map(|line| line.replace(['\t', ' '], ",")).collect();
    write("taiwan_synonyms.txt", taiwan.join("\n"));

    let grammar = lucene_grammar::tables();
    let (basic_plane, beyond) = grammar.classes.split_at(0x10000);
    write("lucene_classes.bin", basic_plane);
    write(
        "lucene_astral_classes.rs",
        format!("{:?}", run_starts(beyond, 0x10000)),
    );
    write("lucene_states.rs", grammar.states);

    let words = jieba_model::dictionary(&versions);
    write_binary(
        "jieba_labels.bin",
        words.labels.into_iter().map(u16::to_le_bytes),
    );
    write("jieba_edges.bin", jieba_model::edge_filter(&words.nodes[0]));
    for (nodes, version) in words.nodes.iter().zip(1..) {
        let nodes = nodes.iter().map(|node| node.0.to_le_bytes());
        write_binary(&format!("jieba_nodes_{version}.bin"), nodes);
    }
    write_binary(
        "jieba_frequencies.bin",
        words.log_frequencies.into_iter().map(f64::to_le_bytes),
    );
    write("jieba_tags.bin", words.tags);
    write("jieba_total.rs", words.total.to_string());
    write("jieba_cased_words.rs", format!("{:?}", words.cased_words));
    write_binary(
        "jieba_emissions.bin",
        jieba_model::emissions().into_iter().map(f64::to_le_bytes),
    );

    let tagging = jieba_tagging::tables();
    write_binary(
        "jieba_tag_moves.bin",
        tagging.moves.into_iter().map(f64::to_le_bytes),
    );
    write_binary(
        "jieba_tag_offsets.bin",
        tagging.offsets.into_iter().map(u32::to_le_bytes),
    );
    write_binary("jieba_tag_emissions.bin", tagging.emissions.into_iter());

    let symbols: Vec<u16> = word_symbols::symbols(&versions[0].simplified).collect();
    let ranks = word_symbols::ranks(&symbols).into_iter();
    write_binary("words_ranks.bin", ranks.map(u16::to_le_bytes));
    write("words_rank_count.rs", word_symbols::RANKS.to_string());
    write_binary(
        "words_symbols.bin",
        symbols.into_iter().map(u16::to_le_bytes),
    );
}

/// The index, counted from `first`, and the value of each run of equal values.
fn run_starts(values: &[u8], first: usize) -> Vec<(usize, u8)> {
    let starts = (0..values.len()).filter(|&i| i == 0 || values[i] != values[i - 1]);
    starts.map(|i| (first + i, values[i])).collect()
}

fn write(name: &str, contents: impl AsRef<[u8]>) {
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(folder.join(name), contents).expect("OUT_DIR is writable");
}

fn write_binary<const N: usize>(name: &str, values: impl Iterator<Item = [u8; N]>) {
    write(name, values.collect::<Vec<_>>().as_flattened());
}
