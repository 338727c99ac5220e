//! The statistical segmenter: its words, its dictionaries, its training and its files.

#[path = "support/random_text.rs"]
mod random_text;

use std::ops::{ControlFlow, Range};
use std::sync::LazyLock;

use random_text::random_texts;
use zici_analyzers::{AnalyzerConfig, Example, ModelError, Segmenter, Trainer, WordModel};

fn config(name: &str, dictionary: &str) -> AnalyzerConfig {
    let mut config = AnalyzerConfig::named(name).unwrap();
    config.add_dictionary(dictionary).unwrap();
    config
}

fn cut(config: &AnalyzerConfig, text: &str) -> String {
    let words = Segmenter::new(config).unwrap().words(text).into_iter();
    words.map(|word| &text[word]).collect::<Vec<_>>().join("|")
}

fn terms(config: &AnalyzerConfig, text: &str) -> String {
    let tokens = config.build().unwrap().tokens(text).into_iter();
    tokens.map(|token| token.text).collect::<Vec<_>>().join("|")
}

/// Trains on lines of words between spaces.
fn train(trainer: &Trainer, lines: &[&str]) -> WordModel {
    let sentence = |line: &&str| {
        let mut end = 0;
        let words = line.split(' ').map(|word| {
            end += word.len();
            end - word.len()..end
        });
        (line.replace(' ', ""), words.collect())
    };
    let sentences: Vec<(String, Vec<Range<usize>>)> = lines.iter().map(sentence).collect();
    let examples = sentences.iter().map(|(text, words)| Example {
        text,
        words,
        tags: &[],
    });
    (trainer.train(&Vec::from_iter(examples), |_, _| ControlFlow::Continue(()))).unwrap()
}

/// In this standard, 了 is part of its verb.
const OWN_STANDARD: [&str; 6] = [
    "他 吃了 饭 。",
    "我们 看了 电影 。",
    "她 买了 三 本 书 。",
    "学生 写了 作业 。",
    "老师 说了 很多 话 。",
    "我 喝了 水 。",
];

static OWN_MODEL: LazyLock<WordModel> =
    LazyLock::new(|| train(&Trainer::default(), &OWN_STANDARD.repeat(3)));

#[test]
fn both_scripts_are_cut_alike_and_terms_are_folded() {
    let words = config("words", "");
    assert_eq!(
        cut(&words, "他们在图书馆看窗外的风景。"),
        "他们|在|图书|馆|看|窗外|的|风景|。"
    );
    assert_eq!(
        cut(&words, "他們在圖書館看窗外的風景。"),
        "他們|在|圖書|館|看|窗外|的|風景|。"
    );
    assert_eq!(
        terms(&words, "這個ＧＰＵ，價格是12,480元"),
        "这|个|gpu|价格|是|12,480|元"
    );
}

#[test]
fn foreign_words_numbers_and_emoji_are_never_cut() {
    let text = "café KX4800B，3.14；don't 👨‍👩‍👧🇨🇳 (x)";
    assert_eq!(
        cut(&config("words", ""), text),
        "café|KX4800B|，|3.14|；|don't|👨‍👩‍👧|🇨🇳|(|x|)"
    );
}

#[test]
fn a_space_ends_a_word_and_a_wrapped_line_does_not_end_a_term() {
    let words = config("words", "");
    assert_eq!(terms(&words, "我们的问\n题"), "我们|的|问题");
    assert_eq!(terms(&words, "我们的问 题"), "我们|的|问|题");
}

#[test]
fn listed_words_always_win_and_a_zero_removes_one() {
    let words = config("words", "的问 1\nBlue Heron酒店\n頭髮白\n我们 0");
    assert_eq!(cut(&words, "我们的问题"), "我|们|的问|题");
    assert_eq!(
        cut(&words, "在blue heron酒店，头发白了"),
        "在|blue heron酒店|，|头发白|了"
    );
}

#[test]
fn a_zero_spares_another_spelling_except_in_an_old_index() {
    for name in ["jieba", "words"] {
        for dictionary in ["银纹鲌 7\n银纹鮊 0", "银纹鮊 0\n银纹鲌 7"] {
            assert_eq!(
                terms(&config(name, dictionary), "银纹鲌"),
                "银纹鲌",
                "{name}"
            );
        }
        assert_ne!(
            terms(&config(name, "银纹鲌 7\n银纹鲌 0"), "银纹鲌"),
            "银纹鲌",
            "{name}"
        );
    }
    let mut old = config("jieba", "银纹鲌 7\n银纹鮊 0");
    assert_ne!(terms(old.set_version(1).unwrap(), "银纹鲌"), "银纹鲌");
}

#[test]
fn no_character_is_lost_and_every_word_has_a_tag() {
    let listed = "京市长\n*a\n字·字\nthe GPU\n/\n中文 0\n株式\n会社";
    let mut filtered = config("words", listed);
    filtered
        .add_stop_words("的")
        .add_keep_pattern(r"#\w+")
        .add_drop_pattern("4.?");
    let others = ["words", "jieba", "maxmatch", "unigram"].map(|name| config(name, listed));
    let long = [
        "长江大桥".repeat(5000),
        "a1。".repeat(9000),
        "㍿\u{200B} \u{301}中\n文".into(),
    ];
    for config in others.into_iter().chain([config("words", ""), filtered]) {
        let segmenter = Segmenter::new(&config).unwrap();
        for text in random_texts(600).chain(long.clone()) {
            let (words, mut end) = (segmenter.words(&text), 0);
            for word in &words {
                let (between, written) = (&text[end..word.start], &text[word.clone()]);
                assert!(between.trim().is_empty(), "{config:?} {text:?}");
                assert!(
                    !written.is_empty() && written == written.trim() && !written.contains('\n')
                );
                end = word.end;
            }
            assert!(text[end..].trim().is_empty(), "{config:?} {text:?}");
            assert_eq!(segmenter.tags(&text, &words).unwrap().len(), words.len());
        }
    }
}

#[test]
fn a_line_is_cut_the_same_whatever_is_around_it() {
    let (analyzer, lines) = (
        config("words", "").build().unwrap(),
        Vec::from_iter(random_texts(500)),
    );
    let terms = |text: &str| analyzer.tokens(text).into_iter().map(|token| token.text);
    let apart: Vec<String> = lines.iter().flat_map(|line| terms(line)).collect();
    assert_eq!(Vec::from_iter(terms(&lines.join("\n\n"))), apart);
}

#[test]
fn tags_are_the_models_or_jiebas_and_a_listed_one_wins_if_it_is_of_that_set() {
    let tags = |name, dictionary| {
        let (segmenter, text) = (
            Segmenter::new(&config(name, dictionary)).unwrap(),
            "我們喜歡雲賬房。",
        );
        segmenter
            .tags(text, &segmenter.words(text))
            .unwrap()
            .join(" ")
    };
    assert_eq!(tags("words", "云账房 PROPN"), "PRON VERB PROPN PUNCT");
    assert_eq!(tags("jieba", "云账房 5 nz"), "r v nz x");
    assert!(!tags("words", "云账房 5 nz").contains("nz"));
}

#[test]
fn training_learns_a_standard_and_always_gives_the_same_bytes() {
    let on_top = train(
        &Trainer::on_top_of_built_in().unwrap(),
        &OWN_STANDARD.repeat(3),
    );
    assert!(on_top.has_tags() && !OWN_MODEL.has_tags());
    for model in [on_top, OWN_MODEL.clone()] {
        let mut words = config("words", "");
        assert_eq!(cut(&words, "他们卖了房子。"), "他们|卖|了|房子|。");
        words.set_model(model).unwrap();
        let stored: AnalyzerConfig =
            serde_json::from_str(&serde_json::to_string(&words).unwrap()).unwrap();
        assert_eq!(cut(&stored, "他们卖了房子。"), "他们|卖了|房子|。");
    }
    assert!(train(&Trainer::default(), &OWN_STANDARD.repeat(3)) == *OWN_MODEL);
}

#[test]
fn a_damaged_model_is_refused_and_a_forged_one_cannot_break_the_cutter() {
    let whole = WordModel::built_in().unwrap().as_bytes().to_vec();
    let refusal = |bytes: &[u8]| WordModel::from_bytes(bytes.to_vec()).unwrap_err();
    assert!(matches!(refusal(b"PK\x03\x04"), ModelError::Foreign));
    assert!(matches!(
        refusal(b"ZICIWORD\x07\0\0\0"),
        ModelError::Format(7)
    ));
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let at = random.usize(12..whole.len());
        assert!(matches!(refusal(&whole[..at]), ModelError::Damaged));
        let mut bytes = whole.clone();
        bytes[at..]
            .iter_mut()
            .take(100_000)
            .for_each(|byte| *byte ^= random.u8(1..));
        assert!(matches!(refusal(&bytes), ModelError::Damaged));

        let (body, crc) = bytes.split_last_chunk_mut().unwrap();
        *crc = crc32fast::hash(body).to_le_bytes();
        if let Ok(model) = WordModel::from_bytes(bytes) {
            let words = cut(
                config("words", "").set_model(model).unwrap(),
                "南京市长江大桥。",
            );
            assert_eq!(words.replace('|', ""), "南京市长江大桥。");
        }
    }
}

/// Indexes name the built-in model without holding it, and users' models are read by these features.
#[test]
fn the_built_in_model_and_what_it_reads_never_change() {
    let bytes = WordModel::built_in().unwrap().as_bytes().to_vec();
    let crc = crc32fast::hash(&bytes[..bytes.len() - 4]);
    assert!(WordModel::from_bytes(bytes).is_ok());
    let every_han: String = ('一'..='龥')
        .flat_map(|c| [c, '人', '大'])
        .step_by(2)
        .collect();
    let words = config("words", "");
    let cuts = cut(&words, &every_han) + &cut(&words, &String::from_iter(random_texts(300)));
    assert_eq!(
        (crc, crc32fast::hash(cuts.as_bytes())),
        (2_023_040_540, 847_890_211)
    );
}
