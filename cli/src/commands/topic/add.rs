//! `zici topic add`: flags to settings.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use zici_crawl::{Ahp, Home, Keyword, Settings};

use crate::analyzer::AnalyzerArgs;
use crate::output;

#[derive(clap::Args)]
#[command(
    after_help = "Adding a topic again changes what you name and keeps the rest. \
Seeds, keywords, scope and the analyzer are each replaced as a whole.

Examples:
  zici topic add 新能源 --seed https://example.com/news/ --keyword 电池=3 --keyword 充电桩
  zici topic add 新能源 --every 6h --depth 2
  zici topic add 芯片 --seed https://example.com/sitemap.xml --depth 0 --ahp matrix.csv"
)]
pub struct Args {
    /// The topic's name
    pub name: String,
    /// A page, sitemap or feed to start from. May be repeated
    #[arg(long, value_name = "URL")]
    seed: Vec<String>,
    /// Keep pages whose main text has this word. May be repeated
    #[arg(long, value_name = "WORD[=WEIGHT]")]
    keyword: Vec<Keyword>,
    /// Take the keywords and their weights from a pairwise comparison matrix
    #[arg(long, value_name = "CSV")]
    ahp: Option<PathBuf>,
    /// How many links to follow from a seed [default: 3]
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// Where links may lead: sites or hosts (the seeds'), any, a domain or a URL prefix. May be repeated [default: sites]
    #[arg(long)]
    scope: Vec<String>,
    /// The most pages to request in a round [default: 5000]
    #[arg(long, value_name = "N")]
    max_pages: Option<u64>,
    /// The time from the end of a round to the next, such as 30m, 6h or 7d [default: 24h]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    every: Option<Duration>,
    /// The pause between requests to one host, such as 0.5 or 500ms [default: 1s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    delay: Option<Duration>,
    /// The most that one request may take [default: 20s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    timeout: Option<Duration>,
    /// Fetch through this HTTP proxy, which must then keep links out of private networks; `none` for none
    #[arg(long, value_name = "URL")]
    proxy: Option<String>,
    /// How alike two pages must be to count as one story, from 0.2 to 1 [default: 0.88]
    #[arg(long, value_name = "SHARE", help_heading = "Ranking")]
    similarity: Option<f32>,
    /// The weight of the topic's keywords in a page [default: 0.2]
    #[arg(long, value_name = "WEIGHT", help_heading = "Ranking")]
    keyword_weight: Option<f32>,
    /// The weight of how many pages carry a story [default: 0.1]
    #[arg(long, value_name = "WEIGHT", help_heading = "Ranking")]
    repeat_weight: Option<f32>,
    /// The weight of how many sites carry a story [default: 0.2]
    #[arg(long, value_name = "WEIGHT", help_heading = "Ranking")]
    spread_weight: Option<f32>,
    #[command(flatten)]
    analyzer: AnalyzerArgs,
}

/// A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let parsed = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        // In lower case, or 30M would be thirty months.
        Err(_) => humantime::parse_duration(&text.to_lowercase()).ok(),
    };
    parsed.ok_or("write a time like 0.5, 500ms, 30s, 10m, 6h or 7d")
}

impl Args {
    pub fn save(&self, home: &Home) -> anyhow::Result<()> {
        let keywords = self.keywords()?;
        for Keyword { word, .. } in &keywords {
            if !word.is_ascii() && word.contains([',', '，', '、', ';', '；', ' ', '\u{3000}']) {
                output::warn(format_args!(
                    "{word:?} is matched as one phrase; repeat --keyword to give several"
                ));
            }
        }
        let analyzer = self
            .analyzer
            .is_given()
            .then(|| self.analyzer.load())
            .transpose()?;
        home.add(&self.name, analyzer.as_deref(), |settings| {
            self.edit(settings, &keywords)
        })?;
        Ok(())
    }

    fn keywords(&self) -> anyhow::Result<Vec<Keyword>> {
        let Some(path) = &self.ahp else {
            return Ok(self.keyword.clone());
        };
        let unweighted = self.keyword.iter().all(|keyword| keyword.weight == 1.0);
        ensure!(
            unweighted,
            "--ahp sets the weights; leave them out of --keyword"
        );
        let names: Vec<String> = self
            .keyword
            .iter()
            .map(|keyword| keyword.word.clone())
            .collect();
        let ahp = Ahp::read(path, &names)?;
        output::note(format_args!(
            "consistency ratio {:.4}",
            ahp.consistency_ratio
        ));
        Ok(ahp.keywords)
    }

    fn edit(&self, settings: &mut Settings, keywords: &[Keyword]) {
        fn set<T>(setting: &mut T, given: Option<T>) {
            if let Some(value) = given {
                *setting = value;
            }
        }
        fn listed<T: Clone>(values: &[T]) -> Option<Vec<T>> {
            (!values.is_empty()).then(|| values.to_vec())
        }
        set(&mut settings.seeds, listed(&self.seed));
        set(&mut settings.keywords, listed(keywords));
        set(&mut settings.scope, listed(&self.scope));
        set(&mut settings.depth, self.depth);
        set(&mut settings.max_pages, self.max_pages);
        set(&mut settings.every, self.every);
        set(&mut settings.delay, self.delay);
        set(&mut settings.timeout, self.timeout);
        let proxy = |url: String| (!["", "none"].contains(&&*url)).then_some(url);
        set(&mut settings.proxy, self.proxy.clone().map(proxy));
        set(&mut settings.similarity, self.similarity);
        set(&mut settings.weights.keywords, self.keyword_weight);
        set(&mut settings.weights.repeat, self.repeat_weight);
        set(&mut settings.weights.spread, self.spread_weight);
    }
}
