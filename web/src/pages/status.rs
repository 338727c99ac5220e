//! The state of the index, or of each topic.

use std::time::SystemTime;

use askama::Template;
use zici_crawl::{PartState, TopicStatus};
use zici_index::Stats;

use super::{Frame, show};
use crate::problem::Problem;
use crate::reply::Reply;
use crate::source::Status;

/// A label and its value.
type Fact = (&'static str, String);

#[derive(Template)]
#[template(path = "index_status.html")]
struct IndexStatusPage<'a> {
    frame: &'a Frame<'a>,
    facts: Vec<Fact>,
    stale: Option<String>,
}

#[derive(Template)]
#[template(path = "topic_status.html")]
struct TopicStatusPage<'a> {
    frame: &'a Frame<'a>,
    topics: Vec<TopicStatus>,
}

pub(crate) fn status(frame: &Frame<'_>) -> Result<Reply, Problem> {
    match frame.source.status()? {
        Status::Index { overview, stale } => Reply::html(&IndexStatusPage {
            frame,
            facts: index_facts(frame, &overview.stats),
            stale,
        }),
        Status::Topics { topics } => Reply::html(&TopicStatusPage { frame, topics }),
    }
}

fn index_facts(frame: &Frame<'_>, stats: &Stats) -> Vec<Fact> {
    let stored = if stats.stored {
        frame.say("是", "Yes")
    } else {
        frame.say("否", "No")
    };
    vec![
        (frame.say("文档", "Documents"), show::count(stats.documents)),
        (frame.say("词元", "Tokens"), show::count(stats.tokens)),
        (
            frame.say("磁盘占用", "Size on disk"),
            show::size(stats.bytes),
        ),
        (frame.say("分词器", "Analyzer"), stats.analyzer.clone()),
        (frame.say("分片", "Shards"), show::count(stats.shards)),
        (frame.say("段", "Segments"), show::count(stats.segments)),
        (
            frame.say("已删除，待合并", "Deleted, unmerged"),
            show::count(stats.deleted),
        ),
        (frame.say("保存原文", "Stores text"), stored.to_owned()),
    ]
}

impl TopicStatusPage<'_> {
    fn no_topics(&self) -> String {
        Problem::NoTopics.message(self.frame.language)
    }

    /// The crawler's state and the indexer's, in words and as whether it is running.
    fn parts_of(&self, topic: &TopicStatus) -> [(String, bool); 2] {
        let frame = self.frame;
        let parts = [
            (frame.say("爬虫", "Crawler "), topic.crawler),
            (frame.say("索引器", "Indexer "), topic.indexer),
        ];
        parts.map(|(part, state)| match state {
            PartState::Running => (format!("{part}{}", frame.say("运行中", "running")), true),
            PartState::Idle => (format!("{part}{}", frame.say("空闲", "idle")), false),
        })
    }

    fn schedule_of(&self, topic: &TopicStatus) -> Vec<Fact> {
        let (frame, now) = (self.frame, SystemTime::now());
        let parse = |time: &Option<String>| humantime::parse_rfc3339(time.as_deref()?).ok();
        let every = show::interval(topic.settings.every, frame.language);
        let last = parse(&topic.last_run).map(|time| show::relative(time, now, frame.language));
        let next = match parse(&topic.next_run) {
            Some(time) if time > now => show::relative(time, now, frame.language),
            Some(_) if topic.failure.is_some() => {
                frame.say("一分钟内重试", "within a minute").to_owned()
            }
            Some(_) => frame.say("即将开始", "due now").to_owned(),
            None => (frame.language).pick(
                format!("本轮结束 {every}后"),
                format!("{every} after this one"),
            ),
        };
        vec![
            (
                frame.say("已索引网页", "Pages indexed"),
                show::count(topic.documents),
            ),
            (
                frame.say("上次运行", "Last run"),
                last.unwrap_or("–".to_owned()),
            ),
            (frame.say("下次运行", "Next run"), next),
            (frame.say("间隔", "Interval"), every),
        ]
    }

    /// The first is the sum of the others.
    fn requests_of(&self, topic: &TopicStatus) -> Vec<Fact> {
        let round = &topic.round;
        self.counts([
            ("抓取", "Fetched", round.fetched),
            ("保留", "Kept", round.kept),
            ("过滤", "Filtered", round.filtered),
            ("跳转", "Redirected", round.redirected),
            ("不存在", "Not found", round.missing),
            ("失败", "Failed", round.failed),
        ])
    }

    /// The rarer counts, which are no part of that sum, unless they are 0.
    fn others_of(&self, topic: &TopicStatus) -> Vec<Fact> {
        let counts = [
            ("排队中", "Queued", topic.queued),
            ("robots.txt 禁止", "Forbidden", topic.round.blocked),
            ("跳过", "Skipped", topic.round.skipped),
            ("保持原样", "Held", topic.round.held),
            ("移除", "Dropped", topic.round.dropped),
            ("恢复", "Restored", topic.round.restored),
            ("搁置", "Set aside", topic.aside),
        ];
        self.counts(counts.into_iter().filter(|(.., count)| *count > 0))
    }

    fn counts(
        &self,
        counts: impl IntoIterator<Item = (&'static str, &'static str, u64)>,
    ) -> Vec<Fact> {
        let fact =
            |(chinese, english, count)| (self.frame.say(chinese, english), show::count(count));
        counts.into_iter().map(fact).collect()
    }
}
