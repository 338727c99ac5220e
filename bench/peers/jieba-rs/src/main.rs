//! jieba-rs on the JSON Lines of standard input. `speed` times its cutter on each title and text;
//! `tag` prints, for each text, its words without the hidden Markov model and its tagged words.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use jieba_rs::Jieba;
use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn Error>> {
    let documents = serde_json::Deserializer::from_reader(std::io::stdin().lock()).into_iter();
    let documents: Vec<Value> = documents.collect::<Result<_, _>>()?;
    let texts = |field| {
        documents
            .iter()
            .filter_map(move |document| document[field].as_str())
    };
    let jieba = Jieba::new();
    match std::env::args().nth(1).as_deref() {
        Some("speed") => {
            let (started, mut bytes) = (Instant::now(), 0);
            for text in texts("title").chain(texts("text")) {
                black_box(jieba.cut(text, true));
                bytes += text.len();
            }
            println!(
                "{}",
                json!({"bytes": bytes, "seconds": started.elapsed().as_secs_f64()})
            );
        }
        Some("tag") => {
            for text in texts("text") {
                let plain = Vec::from_iter(jieba.cut(text, false).iter().map(|token| token.word));
                let tagged =
                    Vec::from_iter(jieba.tag(text, true).iter().map(|tag| (tag.word, tag.tag)));
                println!("{}", json!({"plain": plain, "tagged": tagged}));
            }
        }
        _ => return Err("usage: run speed|tag < CORPUS.jsonl".into()),
    }
    Ok(())
}
