//! Random corpora, and their words as a plain scan finds them.

use std::collections::BTreeMap;

use fastrand::Rng;
use tempfile::TempDir;
use zici_index::{Document, FieldKind, Index, IndexWriter, Value, WriteOptions};
use zici_stats::{Options, Row, Statistic, Study, Summary};

pub const SEEDS: std::ops::Range<u64> = 0..6;
const WORDS: &str = "头发 頭髮 发展 發展 经济 經濟 的 的 的 中国 人民 哈 哈哈 乾隆 𠮷 一带一路 GPU gpu ＧＰＵ 5G café 了 在 山 水";
const MARKS: [&str; 9] = ["，", "、", "。", "！", "\n", " ", "…", ". ", "\r\n\r\n"];

pub struct Record {
    pub title: String,
    pub text: String,
    pub year: Option<u32>,
    pub tags: Vec<&'static str>,
}

pub struct Corpus {
    pub index: Index,
    /// The live ones, by id.
    pub records: BTreeMap<String, Record>,
    seed: u64,
    _folder: TempDir,
}

fn text(random: &mut Rng, words: usize) -> String {
    let common: Vec<&str> = WORDS.split(' ').collect();
    let piece = |_| match random.usize(..10) {
        0 | 1 => MARKS[random.usize(..MARKS.len())].into(),
        2 => random.char('\u{4e00}'..'\u{5200}').to_string(),
        _ => common[random.usize(..common.len())].to_owned(),
    };
    (0..words).map(piece).collect()
}

impl Corpus {
    /// Built in three commits, of which the later replace and delete.
    pub fn random(seed: u64) -> Self {
        let (mut random, folder) = (Rng::with_seed(seed), tempfile::tempdir().unwrap());
        let mut options = WriteOptions::default();
        options.shards = 1 + seed as u32 % 3;
        let mut records = BTreeMap::new();
        for commit in 0..3 {
            let analyzer =
                zici_analyzers::analyzer(["hybrid", "hybrid", "jieba"][seed as usize % 3]);
            let mut writer = match commit {
                0 => IndexWriter::create(&folder, analyzer.unwrap(), &options),
                _ => IndexWriter::open(&folder, &options),
            }
            .unwrap();
            for field in ["date:date", "tags"] {
                writer.declare(&field.parse().unwrap()).unwrap();
            }
            for _ in 0..8 * commit {
                let id = format!("d{}", random.usize(..90));
                writer.delete(&id).unwrap();
                records.remove(&id);
            }
            for number in 0..40 {
                let id = format!("d{}", random.usize(..90));
                let lengths = [
                    random.usize(..4),
                    if number == 39 {
                        3000
                    } else {
                        random.usize(..60)
                    },
                ];
                let [title, text] = lengths.map(|words| text(&mut random, words));
                let record = Record {
                    title,
                    text,
                    year: Some(random.u32(2020..2025)).filter(|&year| year > 2020),
                    tags: ["甲", "乙", "丙"]
                        .into_iter()
                        .filter(|_| random.bool())
                        .collect(),
                };
                let date = record
                    .year
                    .map(|year| format!("{year}-{:02}-05", random.u32(1..13)));
                let mut document = Document::new(&*id, &*record.text)
                    .title(&*record.title)
                    .rest("中国的头发");
                if let Some(date) = &date {
                    document =
                        document.field("date", FieldKind::Date.parse(date).unwrap().unwrap());
                }
                if !record.tags.is_empty() {
                    let tags = record.tags.iter().map(|&tag| tag.into());
                    document = document.field("tags", Value::Keywords(tags.collect()));
                }
                writer.add(&document).unwrap();
                records.insert(id, record);
            }
            writer.commit().unwrap();
        }
        Self {
            index: Index::open(&folder).unwrap(),
            records,
            seed,
            _folder: folder,
        }
    }

    /// Odd seeds have a filter.
    pub fn selects(&self, record: &Record) -> bool {
        self.seed.is_multiple_of(2) || record.year >= Some(2023)
    }

    pub fn selected(&self) -> impl Iterator<Item = (&String, &Record)> {
        self.records
            .iter()
            .filter(|(_, record)| self.selects(record))
    }

    /// Every row, which is the same with one thread and ample memory as with three and next to none.
    pub fn run(&self, statistic: Statistic, settings: &[(&str, &str)]) -> (Vec<Row>, Summary) {
        let mut options = Options::default();
        let filter = (self.seed % 2 == 1).then_some(("filter", "date>=2023"));
        for (name, value) in [("k", "0")].iter().chain(&filter).chain(settings) {
            options.set(statistic, name, value).unwrap();
        }
        let [ample, cramped] = [(1, 1 << 30), (3, 12 << 10)].map(|resources| {
            let mut study = Study::new(&self.index).unwrap();
            (study.threads, study.memory) = resources;
            let mut table = study.run(statistic, &options).unwrap();
            (
                table.by_ref().collect::<Result<Vec<_>, _>>().unwrap(),
                table.summary,
            )
        });
        assert!(
            ample == cramped,
            "{statistic:?} {settings:?} depends on resources"
        );
        ample
    }
}

pub struct Word {
    pub term: String,
    pub written: String,
    pub place: std::ops::Range<usize>,
}

/// jieba's words, in stretches that end where `ends` says so of the text between two words.
pub fn stretches(text: &str, ends: fn(&str) -> bool) -> Vec<Vec<Word>> {
    let mut stretches: Vec<Vec<Word>> = Vec::new();
    for token in zici_analyzers::analyzer("jieba").unwrap().tokens(text) {
        let last = stretches.last().and_then(|stretch| stretch.last());
        if last.is_none_or(|last| ends(&text[last.place.end..token.start])) {
            stretches.push(Vec::new());
        }
        stretches.last_mut().unwrap().push(Word {
            term: token.text,
            written: text[token.start..token.end].split_whitespace().collect(),
            place: token.start..token.end,
        });
    }
    stretches
}

pub fn clauses(text: &str) -> Vec<Vec<Word>> {
    stretches(text, |between| between.contains(|own| own != ' '))
}

pub fn sentences(text: &str) -> Vec<Vec<Word>> {
    stretches(text, |between| {
        between.contains(['。', '！', '…', '\n', '.'])
    })
}

pub fn folded(text: &str) -> String {
    let mut folded = String::new();
    zici_analyzers::Folds::default().fold(text, &mut folded);
    folded
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64) {
    assert!(
        (found - expected).abs() <= 1e-6 * expected.abs().max(1e-3),
        "{found} is not {expected}"
    );
}
