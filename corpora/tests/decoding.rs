//! Telling encodings apart, with and without labels.

mod common;

use common::{encode, read, read_with};
use zici_corpora::{decode, read_text};

const SIMPLIFIED: &str = include_str!("../samples/01-知识产权.md");
const TRADITIONAL: &str = include_str!("../samples/04-夜市.txt");

#[test]
fn a_label_that_the_bytes_contradict_is_not_believed() {
    let texts = [
        (SIMPLIFIED, "gbk"),
        (SIMPLIFIED, "utf-8"),
        (TRADITIONAL, "big5"),
        (TRADITIONAL, "gbk"),
    ];
    for (text, encoding) in texts {
        for label in [
            "utf-8",
            "gb2312",
            "big5",
            "iso-8859-1",
            "utf-16",
            "shift_jis",
            "nonsense",
        ] {
            assert_eq!(
                decode(&encode(text, encoding), Some(label)).text,
                text,
                "{encoding} as {label}"
            );
        }
    }
}

#[test]
fn a_word_or_two_is_read_as_chinese() {
    for word in [
        "中文",
        "联通",
        "云计算 5 n",
        "的\n了\n",
        "知识产权",
        "堃喆镕玥",
    ] {
        assert_eq!(decode(&encode(word, "gbk"), None).text, word);
    }
    for word in ["中文", "台灣", "圖書館", "的\n了\n", "許功蓋"] {
        assert_eq!(decode(&encode(word, "big5"), None).text, word);
    }
}

#[test]
fn a_word_that_is_valid_utf8_by_accident_is_read_as_chinese() {
    let gbk = "学习 系统 什么 目录 模式 一些 小说 图片 学校 同时 之一 目前 为什么 农业 状态 知识 女 也 水 PDF模式 贫瘠化";
    let big5 = "翻譯 警覺 聽覺";
    for (words, encoding) in [(gbk, "gbk"), (big5, "big5")] {
        for word in words.split(' ') {
            assert!(str::from_utf8(&encode(word, encoding)).is_ok(), "{word}");
            for (name, content) in [
                ("a.txt", word.to_owned()),
                ("a.html", format!("<p>{word}</p>")),
                ("a.jsonl", format!("{{\"text\":\"{word}\"}}\n")),
                ("a.csv", format!("id,text\r\n1,{word}\r\n")),
            ] {
                assert_eq!(read(name, encode(&content, encoding)).texts(), [word]);
            }
        }
    }
}

#[test]
fn short_utf8_in_other_alphabets_stays_utf8() {
    for text in [
        "да",
        "Чай",
        "мама",
        "ж",
        "Уезд",
        "«да»",
        "ақ",
        "иә",
        "һәм",
        "Σ",
        "και",
        "αβγ",
        "μία",
        "5 μm",
        "kΩ",
        "ϵ²",
        "é",
        "café",
        "äöü",
        "ñ",
        "Žižek",
        "Ž. Novak",
        "ữ",
        "ư",
        "25°C",
        "±",
        "½",
        "¿sí?",
        "Hawaiʻi",
        "the vowel ɪ is short",
        "bɪt",
        "שר",
        "բան",
        "باب",
        "ā á ǎ à",
        "😀",
    ] {
        assert_eq!(decode(text.as_bytes(), None).text, text);
    }
}

#[test]
fn a_mark_or_a_label_settles_a_word_that_could_be_utf8() {
    for name in ["a.txt", "a.tsv"] {
        assert!(read(name, "\u{FEFF}text\nѧϰ").texts()[0].ends_with("ѧϰ"));
    }
    assert_eq!(decode("ѧϰ".as_bytes(), Some("utf-8")).text, "ѧϰ");
    assert_eq!(decode("ѧϰ".as_bytes(), Some("big5")).text, "悝炾");
}

#[test]
fn other_languages_are_not_mistaken_for_chinese() {
    for (text, encoding) in [
        (
            "La réalité dépasse déjà la fiction, à côté du café.",
            "windows-1252",
        ),
        (
            "今日は天気がいいので、近くの公園まで散歩に行きました。桜がとてもきれいに咲いていました。",
            "shift_jis",
        ),
        (
            "今日は天気がいいので、近くの公園まで散歩に行きました。桜がとてもきれいに咲いていました。",
            "euc-jp",
        ),
        (
            "오늘은 날씨가 좋아서 가까운 공원까지 산책을 다녀왔습니다. 벚꽃이 아주 예쁘게 피어 있었고 사람들도 많았습니다.",
            "euc-kr",
        ),
    ] {
        assert_eq!(decode(&encode(text, encoding), None).text, text);
        assert_eq!(decode(&encode(text, encoding), Some(encoding)).text, text);
    }
}

#[test]
fn a_broken_byte_costs_one_character_and_a_warning() {
    for encoding in ["utf-8", "gbk", "big5"] {
        let (before, after) = TRADITIONAL.split_once("一隻").unwrap();
        let outcome = read(
            "a.txt",
            [
                encode(before, encoding),
                vec![0xFF],
                encode(after, encoding),
            ]
            .concat(),
        );
        assert_eq!(outcome.texts(), [format!("{before}\u{FFFD}{after}")]);
        assert!(outcome.warnings[0].starts_with("a.txt:3: 1 byte sequence is not valid"));
    }
}

#[test]
fn gb18030_is_named_only_for_characters_beyond_gbk() {
    let name = |text| decode(&encode(text, "gb18030"), None).encoding;
    assert_eq!(
        [name("第1个和第2个地名"), name("地名用字里有𠮷这个字")],
        ["GBK", "gb18030"]
    );
}

#[test]
fn a_utf8_mark_before_gbk_is_ignored() {
    let bytes = [b"\xEF\xBB\xBF".to_vec(), encode(SIMPLIFIED, "gbk")].concat();
    assert_eq!(decode(&bytes, None).text, SIMPLIFIED);
}

#[test]
fn a_stray_zero_byte_makes_text_neither_binary_nor_utf16() {
    for text in [
        "plain words with a stray\0 byte in them",
        &format!("{SIMPLIFIED}\0"),
    ] {
        assert_eq!(read("a.txt", text).clean().texts(), [text]);
    }
}

#[test]
fn a_named_encoding_overrides_detection() {
    let named = |label: &str| {
        let outcome = read_with("a.txt", encode("学习", "gbk"), |o| {
            o.encoding = Some(label.into())
        });
        outcome.documents[0].text.to_string()
    };
    // These four bytes are valid UTF-8 too.
    assert_eq!(
        [named("cp936"), named("cp950"), named("UTF-8")],
        ["学习", "悝炾", "ѧϰ"]
    );
}

#[test]
fn gbk_after_megabytes_of_ascii_is_decoded() {
    let ascii = format!("{}\n", "plain ".repeat(100)).repeat(4000);
    let bytes = [ascii.as_bytes(), &encode("最后一行是中文", "gbk")].concat();
    assert!(read("a.txt", &bytes).clean().texts()[0].ends_with("\n最后一行是中文"));
    let lines = read_with("a.txt", &bytes, |options| options.lines = true).clean();
    assert_eq!(lines.records()[4000], ["a.txt:4001", "", "最后一行是中文"]);
}

#[test]
fn files_joined_in_different_encodings_are_read_line_by_line() {
    let line = |encoding| encode("{\"text\":\"今天天气很好\"}\n", encoding);
    for (most, other) in [("gbk", "utf-8"), ("utf-8", "gbk")] {
        let outcome = read(
            "a.jsonl",
            [line(most).repeat(20), line(other), line(most)].concat(),
        );
        assert_eq!(outcome.clean().texts(), ["今天天气很好"; 22]);
    }
}

#[test]
fn word_lists_are_read_in_any_encoding_with_unix_line_ends() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("user.dict");
    for (mark, encoding) in [
        ("\u{FEFF}", "utf-8"),
        ("", "gbk"),
        ("\u{FEFF}", "utf-16le"),
        ("", "utf-16be"),
    ] {
        std::fs::write(
            &path,
            encode(&format!("{mark}云计算 5\r\n区块链\r"), encoding),
        )
        .unwrap();
        assert_eq!(read_text(&path).unwrap().text, "云计算 5\n区块链\n");
    }
    std::fs::write(&path, b"PK\x03\x04 a spreadsheet").unwrap();
    assert!(
        read_text(&path)
            .unwrap_err()
            .to_string()
            .contains("is a binary file")
    );
}
