use super::*;
use crate::random_text::random_texts;

fn entries(text: &str) -> Vec<(String, Option<u32>)> {
    let dictionary = Dictionary::parse(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    let words = dictionary.words.into_iter();
    words.map(|entry| (entry.word, entry.frequency)).collect()
}

/// Checks all the files before it fails.
#[track_caller]
fn assert_reads(files: &[&str], expected: &[(&str, Option<u32>)]) {
    let expected: Vec<_> = expected
        .iter()
        .map(|&(word, count)| (word.to_owned(), count))
        .collect();
    let read = files.iter().map(|file| (file, entries(file)));
    let wrong: Vec<_> = read.filter(|(_, found)| *found != expected).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn every_way_of_saving_an_entry_reads_the_same() {
    let with_frequency = [
        "云计算 1500",
        "云计算 1500 n",
        "云计算 n 1500",
        "云计算\t1500\tn",
        "云计算\tn\t1500",
        "云计算,1500,n",
        "云计算;1500",
        "云计算，1500",
        "\"云计算\",\"1500\"",
        "云计算　１５００　NZ",
        "\u{FEFF}# 词表\r\n\r\n  云计算  1500 \r\n",
        "云计算 1500 名词",
        "云计算 1500 # 新词",
        "词语,词频\n云计算,1500\n,\n",
        "word\tfreq\n云计算\t1500",
        "云计算 1500 PRODUCT",
        "云计算,\"1,500\"",
        "云计算\t1,500",
        "云计算 1,500",
        "云计算 1,500 n",
        "云计算,1500.0",
        "7,云计算,1500,n",
        "云计算,1500,n,信息技术",
        "云计算 n 1000 vn 500",
        "云计算\tnz\t1000\tgi\t500",
        "术语表,,\n序号,年份,词语,词频\n1,2024,云计算,1500",
        ",word,count\n0,云计算,1500",
        "\tword\tcount\n0\t云计算\t1500",
        "词语 词频\n云计算 1500",
        "yun'ji'suan 云计算 1500",
        "云计算\t1500\tyun ji suan",
        "云计算(yun|ji|suan) 1500",
        "---\nname: mine\nsort: by_weight\n...\n云计算\tyun ji suan\t1500",
    ];
    assert_reads(&with_frequency, &[("云计算", Some(1500))]);
    let without = [
        "云计算",
        "云计算 n",
        "云计算 brand",
        "云计算\tNZ",
        "云计算,,",
        "// 注\r云计算",
        "1,云计算",
        "词语,类别\n云计算,科技",
        "'yun'ji'suan 云计算",
        "yunjisuan 云计算",
        "云计算 yún jì suàn",
        "云计算 yun2 ji4 suan4",
        "云计算 yun'ji'suan 0",
        "yjs\t云计算\tzh-CN",
    ];
    assert_reads(&without, &[("云计算", None)]);
}

#[test]
fn the_rest_of_the_file_settles_what_a_line_leaves_open() {
    let both = [("云计算", None), ("区块链", None)];
    assert_reads(
        &[
            "1. 云计算\n2. 区块链",
            "1、云计算\n2、区块链",
            "0 云计算\n1 区块链",
        ],
        &both,
    );
    assert_reads(&["3 号线\n云计算"], &[("3 号线", None), ("云计算", None)]);
    assert_reads(
        &["nike 球鞋\n云计算\n'qu'kuai'lian 区块链\n小米 14pro"],
        &[("nike 球鞋", None), both[0], both[1], ("小米 14pro", None)],
    );
}

#[test]
fn spaces_and_symbols_stay_in_the_word() {
    for word in [
        "machine learning",
        "维生素 C",
        "Web 2.0",
        "iPhone 15 Pro",
        "1,000",
        "1,000元",
        "不鸣则已，一鸣惊人",
        "#话题#",
        "C#",
    ] {
        assert_reads(&[word], &[(word, None)]);
        assert_reads(
            &[&format!("{word} 9 nz"), &format!("{word}\t9")],
            &[(word, Some(9))],
        );
    }
}

#[test]
fn tags_are_kept() {
    for line in [
        "云计算 5 nz",
        "云计算 nz",
        "云计算,5,nz",
        "云计算 nz 5 v 2",
        "词语,词性\n云计算,nz",
    ] {
        let words = Dictionary::parse(line).unwrap().words;
        assert_eq!(words[0].tag.as_deref(), Some("nz"), "{line}");
    }
}

#[test]
fn a_bad_frequency_keeps_its_word_and_names_its_line() {
    for line in [
        "云计算 -5",
        "云计算 2.5 n",
        "云计算\t很多",
        "云计算,2.5",
        "云计算 \t 125472s",
        "云计算 310x",
    ] {
        let text = format!("好词 3\r\n\r\n{line}");
        assert_reads(&[&text], &[("好词", Some(3)), ("云计算", None)]);
        let warnings = Dictionary::parse(&text).unwrap().warnings;
        assert!(
            matches!(&warnings[..], [one] if one.starts_with("line 3: ")),
            "{line}: {warnings:?}"
        );
    }
    let many = Dictionary::parse(&"云计算 2.5\n".repeat(100)).unwrap();
    assert_eq!(
        (many.words.len(), many.warnings.len()),
        (100, MAX_WARNINGS + 1)
    );
}

#[test]
fn a_few_zeros_remove_and_the_many_of_a_counted_list_do_not() {
    let list = |count: usize, frequency: u32| -> String {
        (0..count)
            .map(|i| {
                format!(
                    "{}纹鲌\t{frequency}\n",
                    char::from_u32(0x4E00 + i as u32).unwrap()
                )
            })
            .collect()
    };
    let known: String =
        "中国 北京 上海 大学 学生 老师 朋友 工作 时间 问题 世界 今天".replace(' ', " 0\n") + " 0\n";
    let removed = |text: String| {
        entries(&text)
            .iter()
            .filter(|entry| entry.1 == Some(0))
            .count()
    };
    assert_eq!(removed(list(3, 0) + &list(100, 5)), 3);
    assert_eq!(removed(list(200, 0)), 200);
    assert_eq!(removed(known.clone() + &list(500, 5)), 12);
    assert_eq!(removed(known + &list(1, 5)), 12);
    assert_eq!(removed(list(80, 0) + &list(20, 5)), 0);
}

#[test]
fn what_is_no_dictionary_is_refused_by_name() {
    for (text, named) in [
        ("电脑,计算机\n手机,移动电话,mobile", "synonyms"),
        ("电脑，计算机", "synonyms"),
        ("云计算\n笔电 => 笔记本电脑", "synonyms"),
        ("Aa01A01= 人 士 人物 人士", "synonyms"),
        ("电脑\t计算机\n土豆\t马铃薯", "synonyms"),
        ("[\n\"云计算\",\n\"区块链\"\n]", "JSON"),
        ("{\"word\":\"云计算\"}", "JSON"),
        ("<?xml version=\"1.0\"?>\n<properties>", "XML"),
        ("今天上午，市政府召开了新闻发布会。", "running text"),
    ] {
        let error = Dictionary::parse(text).unwrap_err().to_string();
        assert!(error.contains(named), "{text}: {error}");
    }
    let long = Dictionary::parse(&"字".repeat(201));
    assert!(matches!(long, Err(AnalyzerError::LongWord { line: 1 })));
}

#[test]
fn any_text_gives_words_of_its_own_or_an_error() {
    for text in random_texts(10_000) {
        for ListedWord { word, .. } in Dictionary::parse(&text).unwrap_or_default().words {
            assert!(!word.is_empty() && text.contains(&word), "{text:?}");
        }
    }
}
