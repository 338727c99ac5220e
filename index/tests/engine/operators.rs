//! `OR`, parentheses, exclusions and `title:` equal a scan, and queries are read as they are meant.

use crate::exact::fold;
use crate::forge::with_every_part;
use crate::support::*;
use fastrand::Rng;
use zici_index::{
    Index, IndexError, IndexWriter, Match, Mode, QueryOutline, SearchOptions, WriteOptions,
};

/// A part of a query, and which documents meet it.
struct Part {
    typed: String,
    holds: Vec<bool>,
}

struct Queries<'a> {
    random: Rng,
    docs: &'a [Doc],
    /// Each document's title, text and rest.
    folded: Vec<[String; 3]>,
}

impl Queries<'_> {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    /// `fields` is how many of the title, text and rest count.
    fn operand(&mut self, fields: usize, depth: u32) -> Part {
        if depth > 0 && self.random.bool() {
            let is_or = self.random.bool();
            let parts: Vec<Part> = (0..self.random.usize(2..4))
                .map(|_| self.part(fields, depth - 1))
                .collect();
            let typed: Vec<&str> = parts.iter().map(|part| &*part.typed).collect();
            let holds = |doc: usize| match is_or {
                true => parts.iter().any(|part| part.holds[doc]),
                false => parts.iter().all(|part| part.holds[doc]),
            };
            let inside = typed.join(if is_or { " OR " } else { " " });
            return Part {
                typed: format!(
                    "{}{inside}{}",
                    self.pick(&["(", "（"]),
                    self.pick(&[")", "）"])
                ),
                holds: (0..self.docs.len()).map(holds).collect(),
            };
        }
        let text = substring(&mut self.random, self.docs, 3);
        if fold(&text).is_empty() {
            return self.operand(fields, 0);
        }
        let is_han = text
            .chars()
            .all(|character| ('一'..='鿿').contains(&character));
        let typed = match self.random.u8(..4) {
            0 | 1 if is_han => text.clone(),
            2 => format!("“{text}”"),
            _ => format!("\"{text}\""),
        };
        let needle = fold(&text);
        let holds = |doc: &[String; 3]| doc[..fields].iter().any(|field| field.contains(&needle));
        Part {
            typed,
            holds: self.folded.iter().map(holds).collect(),
        }
    }

    fn part(&mut self, fields: usize, depth: u32) -> Part {
        let (is_excluded, is_title) = (self.random.u8(..4) == 0, self.random.u8(..8) == 0);
        let fields = fields.min(if is_title {
            1
        } else {
            3 - usize::from(is_excluded)
        });
        let dash = if is_excluded {
            self.pick(&["-", "－"])
        } else {
            ""
        };
        let title = if is_title {
            self.pick(&["title:", "title："])
        } else {
            ""
        };
        let Part { typed, holds } = self.operand(fields, depth);
        Part {
            typed: format!("{dash}{title}{typed}"),
            holds: holds
                .into_iter()
                .map(|holds| holds != is_excluded)
                .collect(),
        }
    }
}

#[test]
fn operators_equal_a_scan() {
    let mut random = Rng::with_seed(1);
    let mut docs = latest(&docs(&mut random, 500));
    add_rests(&mut random, &mut docs);
    let (index, _dir) = build("hybrid", &docs, &layout(2, 2, 1 << 30));
    let folded = docs
        .iter()
        .map(|doc| [&doc.title, &doc.text, &doc.rest].map(|field| fold(field)));
    let mut queries = Queries {
        random,
        docs: &docs,
        folded: folded.collect(),
    };
    let mut with_hits = 0;
    for round in 0..300 {
        let [first, second, third] = [
            queries.operand(3, 0),
            queries.part(3, 2),
            queries.part(3, 2),
        ];
        let mut options = asking(Mode::Syntax, 0);
        // With any word enough, an `OR` still needs one of its sides, and the word beside it nothing.
        let is_any = round % 2 == 0;
        options.matching = if is_any { Match::Any } else { Match::All };
        let query = match is_any {
            true => format!("猫 {} OR {}", first.typed, second.typed),
            false => format!("{} {} {}", first.typed, second.typed, third.typed),
        };
        let is_hit = |&doc: &usize| match is_any {
            true => first.holds[doc] || second.holds[doc],
            false => first.holds[doc] && second.holds[doc] && third.holds[doc],
        };
        let expected: Vec<&str> = (0..docs.len())
            .filter(is_hit)
            .map(|doc| &*docs[doc].id)
            .collect();
        let every = hits(&index, &query, &options);
        let mut found: Vec<&str> = every.iter().map(|hit| &*hit.0).collect();
        found.sort_unstable();
        assert_eq!(found, expected, "{query:?}");
        options.limit = 3;
        assert_eq!(
            hits(&index, &query, &options),
            every[..every.len().min(3)],
            "{query:?}"
        );
        with_hits += usize::from(!every.is_empty());
    }
    assert!(with_hits > 150, "{with_hits}");
}

#[test]
fn any_jumble_of_syntax_is_a_query_whose_pages_totals_and_explanations_agree() {
    const SYNTAX: [&str; 18] = [
        " ", " ", " OR ", "(", ")", "（", "）", " -", "－", "\"", "“", "”", "「", "」", " title:",
        " price:", " price:>", "2",
    ];
    let random = &mut Rng::with_seed(2);
    let mut docs = latest(&docs(random, 150));
    add_rests(random, &mut docs);
    for analyzer in ["hybrid", "jieba-search"] {
        let (_, dir) = build(analyzer, &docs, &layout(2, 1, 1 << 30));
        let mut writer = IndexWriter::open(&dir, &WriteOptions::default()).unwrap();
        writer.add(&with_every_part("d1")).unwrap();
        writer.delete(&docs[5].id).unwrap();
        writer.commit().unwrap();
        let index = Index::open(&dir).unwrap();
        for round in 0..900 {
            let piece = |random: &mut Rng| match random.bool() {
                true => SYNTAX[random.usize(..SYNTAX.len())].to_owned(),
                false => text(random, 1),
            };
            let query: String = (0..random.usize(1..14)).map(|_| piece(random)).collect();
            let mut options = SearchOptions::default();
            options.matching = [Match::Any, Match::Words, Match::All][round % 3];
            options.weights.title = if round % 7 == 0 { 0.0 } else { 1.5 };
            (options.limit, options.total, options.explain) = (3, true, true);
            let best = index.search(&query, &options).unwrap();
            (options.limit, options.explain, options.snippets) = (0, false, false);
            let every = hits(&index, &query, &options);
            assert_eq!(
                (best.total, best.hits.len()),
                (Some(every.len() as u64), every.len().min(3)),
                "{query:?}"
            );
            for (hit, same) in best.hits.iter().zip(&every) {
                assert_eq!((&hit.id, hit.score), (&same.0, same.1), "{query:?}");
                let explained: f32 = hit
                    .explanation
                    .iter()
                    .flatten()
                    .map(|part| part.score)
                    .sum();
                assert!(
                    (explained - hit.score).abs() < 1e-4 * (1.0 + hit.score),
                    "{query:?}"
                );
            }
        }
    }
}

fn matching(index: &Index, query: &str, matching: Match) -> Vec<String> {
    let mut options = asking(Mode::Syntax, 0);
    options.matching = matching;
    let mut ids: Vec<String> = hits(index, query, &options)
        .into_iter()
        .map(|hit| hit.0)
        .collect();
    ids.sort();
    ids
}

#[test]
fn quotation_marks_inside_a_sentence_require_nothing() {
    let (index, _dir) = small("hybrid", &["公司开除员工是否合法", "末位淘汰制度"]);
    assert_eq!(
        ids(&index, "公司说“末位淘汰制度”要开除我，合法吗", Mode::Syntax),
        ["0", "1"]
    );
    assert_eq!(ids(&index, "公司 “末位淘汰制度”", Mode::Syntax), ["1"]);
    assert_eq!(ids(&index, "公司 “末位淘汰制度”", Mode::Words), ["0", "1"]);
}

#[test]
fn a_dash_is_text_where_the_index_holds_the_command() {
    let texts = [
        "慎用 rm -rf 删除",
        "rm 的用法",
        "ls -l -a",
        "java, python",
        "java 入门",
        "form -x",
        "rm x",
    ];
    for analyzer in ["hybrid", "jieba", "cjk"] {
        let (index, _dir) = small(analyzer, &texts);
        let first = |query| hits(&index, query, &asking(Mode::Syntax, 1)).remove(0).0;
        assert_eq!(first("rm -rf 是什么意思"), "0");
        assert_eq!(first("ls -l -a"), "2");
        assert_eq!(ids(&index, "java -python", Mode::Syntax), ["4"]);
        assert_eq!(ids(&index, "rm -x", Mode::Syntax), ["0", "1"]);
        for excluding in ["-rf rm", "rm -\"rf\""] {
            assert_eq!(ids(&index, excluding, Mode::Syntax), ["1", "6"]);
        }
    }
}

#[test]
fn each_dictionary_word_is_required_wherever_it_stands() {
    let texts = [
        "解除劳动合同应当支付赔偿",
        "劳动合同的解除",
        "合作解决劳资赔付，除非动议同意补偿",
    ];
    for analyzer in ["hybrid", "jieba", "cjk", "whitespace"] {
        let (index, _dir) = small(analyzer, &texts);
        assert_eq!(
            matching(&index, "劳动合同解除赔偿", Match::Words),
            ["0"],
            "{analyzer}"
        );
        assert_eq!(
            matching(&index, "解除的劳动合同", Match::Words),
            ["1"],
            "{analyzer}"
        );
    }
    let (index, _dir) = small("hybrid", &texts);
    assert_eq!(matching(&index, "劳动合同解除赔偿", Match::All), [""; 0]);
    assert_eq!(matching(&index, "劳动合同解除 -赔偿", Match::Words), ["1"]);
}

#[test]
fn with_no_hit_the_condition_that_removed_the_last_is_named() {
    let (index, _dir) = small("hybrid", &["苹果手机", "苹果电脑", "香蕉"]);
    let culprit = |query| {
        index
            .search(query, &SearchOptions::default())
            .unwrap()
            .removed_by
    };
    assert_eq!(culprit("苹果 -手机 -电脑 -香蕉").unwrap(), "-电脑");
    assert_eq!(culprit("-手机 “苹果” title:电脑").unwrap(), "title:电脑");
    assert_eq!(culprit("苹果 梨 OR 桃").unwrap(), "(梨 OR 桃)");
    assert_eq!(culprit("梨 -手机"), None);
    assert_eq!(culprit("苹果 -手机"), None);
}

#[test]
fn the_tree_is_explained_and_outlined() {
    let (index, _dir) = small("hybrid", &["猫"]);
    let (query, mut options) = ("猫 OR “狗” －title:鱼 粮", SearchOptions::default());
    options.explain = true;
    assert_eq!(
        index
            .search(query, &options)
            .unwrap()
            .explanation
            .unwrap()
            .tree,
        r#"group(or(word("猫"), quoted("狗")), not(title(word("鱼"))), word("粮"))"#
    );
    let outline = QueryOutline::of(&index, query, Mode::Syntax);
    assert_eq!(
        (outline.conditions, outline.words.join(" ")),
        (3, "猫 狗 粮".into())
    );
}

#[test]
fn without_stored_text_a_word_that_postings_cannot_settle_is_an_error() {
    let mut options = WriteOptions::default();
    options.store = false;
    let texts = [
        "招聘 C 和 Java",
        "招聘 T 字 体恤 JavaScript",
        "招聘 rm -rf",
        "招聘 JavaScript 与 java.util",
    ];
    let docs: Vec<Doc> = (0..)
        .zip(texts)
        .map(|(id, text)| Doc::new(&id.to_string(), text))
        .collect();
    let (index, _dir) = build("hybrid", &docs, &options);
    for query in ["招聘 -C++", "招聘 -T恤", "T恤 OR 猫", "rm -rf"] {
        let refused = index.search(query, &SearchOptions::default());
        assert!(matches!(refused, Err(IndexError::NotStored(_))), "{query}");
    }
    assert_eq!(ids(&index, "招聘 -体恤 -rm -c", Mode::Syntax), ["3"]);
    assert_eq!(ids(&index, "T恤", Mode::Syntax), ["1"]);
    if index.analyzer().guarantees().extra_tokens {
        assert_eq!(ids(&index, "招聘 -java", Mode::Syntax), ["1", "2"]);
    }
}
