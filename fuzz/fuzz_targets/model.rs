//! A model is refused, or cuts and tags a text without losing any of it.
#![no_main]

use zici_analyzers::{AnalyzerConfig, Segmenter, WordModel};

const TEXT: &str = "南京市长江大桥于1968年通车。GPU顯卡😀";

// A model is megabytes, which no fuzzer would find. So the input is also read as edits to a real
// one, each a place and a byte, and the checksum is then made right.
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = WordModel::from_bytes(input.to_vec());
    let mut bytes = WordModel::built_in().unwrap().as_bytes().to_vec();
    let (edits, rest) = input.as_chunks::<4>();
    for &[a, b, c, byte] in edits {
        let at = u32::from_le_bytes([a, b, c, 0]) as usize % bytes.len();
        bytes[at] = byte;
    }
    if let [a, b, c] = *rest {
        bytes.truncate(u32::from_le_bytes([a, b, c, 0]) as usize);
    }
    if let Some((body, crc)) = bytes.split_last_chunk_mut() {
        *crc = crc32fast::hash(body).to_le_bytes();
    }
    if let Ok(model) = WordModel::from_bytes(bytes) {
        let mut config = AnalyzerConfig::named("words").unwrap();
        let segmenter = Segmenter::new(config.set_model(model).unwrap()).unwrap();
        let words = segmenter.words(TEXT);
        assert_eq!(
            String::from_iter(words.iter().map(|word| &TEXT[word.clone()])),
            TEXT
        );
        if let Ok(tags) = segmenter.tags(TEXT, &words) {
            assert_eq!(tags.len(), words.len());
        }
    }
});
