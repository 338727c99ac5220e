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

    fn facts_of(&self, topic: &TopicStatus) -> Vec<Fact> {
        let (frame, round) = (self.frame, &topic.round);
        let when = |time: &Option<String>| {
            let time = time
                .as_deref()
                .and_then(|time| humantime::parse_rfc3339(time).ok());
            time.map_or("–".to_owned(), |time| {
                show::relative(time, SystemTime::now(), frame.language)
            })
        };
        vec![
            (
                frame.say("已索引网页", "Pages indexed"),
                show::count(topic.documents),
            ),
            (frame.say("上次运行", "Last run"), when(&topic.last_run)),
            (frame.say("下次运行", "Next run"), when(&topic.next_run)),
            (
                frame.say("间隔", "Interval"),
                show::duration(topic.settings.every, frame.language),
            ),
            (frame.say("抓取", "Fetched"), show::count(round.fetched)),
            (frame.say("保留", "Kept"), show::count(round.kept)),
            (frame.say("过滤", "Filtered"), show::count(round.filtered)),
            (frame.say("错误", "Errors"), show::count(round.errors)),
        ]
    }
}
