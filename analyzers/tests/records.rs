//! A stored analyzer keeps its tokens.

#[path = "support/random_text.rs"]
mod random_text;

use serde_json::{Value, json};
use zici_analyzers::{AnalyzerConfig, AnalyzerError, Folds};

/// A record as release 0.1.0 wrote it.
fn released(name: &str, dictionary: Value) -> AnalyzerConfig {
    let on = !matches!(name, "cjk" | "whitespace" | "maxmatch");
    serde_json::from_value(json!({
        "name": name, "tokenizer": name,
        "folds": {"nfkc": on, "lowercase": on, "simplify": on, "drop_invisible": on, "join_han": on},
        "dictionary": dictionary, "stop_words": [], "keep": [], "drop": [],
    }))
    .unwrap()
}

/// A digest of the tokens, and the literal fold, of every character and of random texts.
fn digest(config: &AnalyzerConfig) -> u32 {
    let characters: Vec<char> = ('\0'..'\u{32000}').collect();
    let texts = (characters.chunks(7).map(String::from_iter))
        .chain(random_text::random_texts(3000))
        .chain([
            "看著乾隆回覆 café 12,480 服务好 吃的 setTimeout nginx.conf cookies".into(),
            "第三十二条 Mate 60 C++ 二○○一 马克•吐温 O’Reilly iPhone™ Москва 🎂".into(),
        ]);
    let (analyzer, mut digest, mut folded) =
        (config.build().unwrap(), flate2::Crc::new(), String::new());
    for text in texts {
        config.literal_folds().fold(&text, &mut folded);
        digest.update(folded.as_bytes());
        analyzer.analyze(&text, &mut |token| {
            digest.update(token.term.as_bytes());
            for number in [token.start as u32, token.end as u32, token.position] {
                digest.update(&number.to_le_bytes());
            }
        });
    }
    digest.sum()
}

/// The digests are those of release 0.1.0's code. They never change.
#[test]
fn a_released_record_gives_the_tokens_that_it_gave() {
    let listed = json!([["京市长", null], ["字·字", 9], ["中文", 0], ["C++", null]]);
    let digests = [
        released("hybrid", json!([])),
        released("hybrid", listed.clone()),
        released("unigram", json!([])),
        released("cjk", json!([])),
        released("jieba", json!([])),
        released("jieba-search", listed.clone()),
        released("whitespace", json!([])),
        released("maxmatch", listed),
    ]
    .map(|config| {
        let stored_again = serde_json::to_string(&config).unwrap();
        assert_eq!(config, serde_json::from_str(&stored_again).unwrap());
        digest(&config)
    });
    assert_eq!(
        digests,
        [
            3909837774, 3906847972, 2903070645, 839633138, 3439681789, 3353080167, 2698860316,
            4163599447
        ]
    );
}

#[test]
fn a_name_still_means_the_analyzer_that_was_recorded_under_it() {
    for name in ["hybrid", "cjk", "jieba"] {
        let (old, mut asked) = (
            released(name, json!([])),
            AnalyzerConfig::named(name).unwrap(),
        );
        assert!(old.is_version_of(&asked));
        let mut folds = Folds::default();
        folds.simplify = false;
        assert!(!old.is_version_of(asked.clone().set_folds(folds)));
        assert!(!old.is_version_of(asked.add_stop_words("的")));
        assert!(!old.is_version_of(&AnalyzerConfig::named("unigram").unwrap()));
    }
}

#[test]
fn a_record_from_a_later_release_is_refused() {
    for version in ["/versions/tokens", "/versions/dictionary", "/folds/table"] {
        let mut record = serde_json::to_value(AnalyzerConfig::named("hybrid").unwrap()).unwrap();
        *record.pointer_mut(version).unwrap() = json!(200);
        let config: AnalyzerConfig = serde_json::from_value(record).unwrap();
        assert!(matches!(
            config.build(),
            Err(AnalyzerError::LaterRelease(_))
        ));
    }
}

#[test]
fn a_version_number_stands_for_a_whole_record() {
    let latest = AnalyzerConfig::named("jieba").unwrap();
    assert_eq!(
        *latest.clone().set_version(1).unwrap(),
        released("jieba", json!([]))
    );
    assert_eq!(*latest.clone().set_version(2).unwrap(), latest);
    assert!(latest.clone().set_version(3).is_err());
}
