//! A topic to drive, and pages to give it.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use flate2::{Compression, write::GzEncoder};
use serde_json::Value;
use zici_tests::site::{Reply, Site, Visit};
use zici_tests::{Run, Sandbox};

pub const NAME: &str = "新能源";

/// One topic, whose keyword is 电池, in a home of its own.
pub struct Topic(pub Sandbox);

impl Topic {
    /// `flags` are separated by spaces. There is no delay unless they set one.
    pub fn new(seeds: &[String], flags: &str) -> Self {
        let topic = Self(Sandbox::new());
        topic.change(&format!(
            "--keyword 电池 --delay 0 --seed {}",
            seeds.join(" --seed ")
        ));
        topic.change(flags);
        topic
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = self.0.zici();
        command
            .args(line.split_whitespace())
            .args(["--home", "home"]);
        command
    }

    pub fn zici(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    pub fn change(&self, flags: &str) {
        self.zici(&format!("topic add {NAME} {flags}")).success();
    }

    /// Does a round, and returns the status after it.
    pub fn run(&self) -> Value {
        self.zici(&format!("topic run {NAME} --json"))
            .success()
            .json()
    }

    pub fn spawn(&self, line: &str) -> Background {
        Background(
            self.command(line)
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        )
    }

    pub fn status(&self) -> Value {
        self.zici("topic list --json").success().json()
    }

    pub fn search(&self, query: &str) -> Vec<Value> {
        let results = self
            .zici(&format!("search --topic {NAME} --json -k 0 {query}"))
            .json();
        results["hits"].as_array().unwrap().clone()
    }

    /// The URLs of the pages that have `text`.
    pub fn pages_with(&self, text: &str) -> BTreeSet<String> {
        ids(&self.search(&format!("--exact --no-collapse --no-snippets {text}")))
            .into_iter()
            .collect()
    }

    pub fn kept(&self) -> BTreeSet<String> {
        self.pages_with("电池")
    }

    /// Checks the WARC files with warcio, and returns the URL of each page in them, sorted.
    pub fn archived(&self) -> Vec<String> {
        let directory = self.status()["warc"].as_str().unwrap().to_owned();
        let files: Vec<_> = fs::read_dir(&directory)
            .unwrap()
            .map(|file| file.unwrap().path())
            .collect();
        let mut urls = ids(&self
            .0
            .run(["extract", "--json", &directory])
            .success()
            .json_lines());
        if Command::new("warcio").arg("--version").output().is_ok() {
            let report =
                Run::of(Command::new("warcio").args(["check", "-v"]).args(&files)).success();
            assert_eq!(
                report.stdout.matches("digest pass").count(),
                urls.len() + files.len()
            );
        } else {
            assert!(
                env::var_os("CI").is_none(),
                "warcio is not on PATH: pip install warcio"
            );
            eprintln!("warcio is not on PATH, so only zici itself read the WARC files");
        }
        urls.sort();
        urls
    }
}

/// A process that is killed, with no chance to clean up, when it is dropped.
pub struct Background(pub Child);

impl Drop for Background {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(
            started.elapsed() < Duration::from_secs(120),
            "it never happened"
        );
        thread::sleep(Duration::from_millis(5));
    }
}

/// Asserts the counts given as in `kept=3 errors=0`.
#[track_caller]
pub fn assert_counts(status: &Value, expected: &str) {
    for (name, value) in expected
        .split(' ')
        .map(|pair| pair.split_once('=').unwrap())
    {
        assert_eq!(
            status[name].to_string().trim_matches('"'),
            value,
            "{name} in {status}"
        );
    }
}

#[track_caller]
pub fn assert_spaced(log: &[Visit], milliseconds: u64) {
    assert!(log.len() > 1);
    for pair in log.windows(2) {
        assert!(
            pair[1].at - pair[0].at >= Duration::from_millis(milliseconds),
            "{pair:?}"
        );
    }
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn ids(hits: &[Value]) -> Vec<String> {
    hits.iter()
        .map(|hit| hit["id"].as_str().unwrap().to_owned())
        .collect()
}

pub fn urls(site: &Site, paths: &str) -> BTreeSet<String> {
    paths
        .split_whitespace()
        .map(|path| site.url(path))
        .collect()
}

pub fn paths(log: &[Visit]) -> Vec<&str> {
    log.iter().map(|visit| visit.path.as_str()).collect()
}

/// Sentences of 24 characters that differ with the seed, and are in both GBK and Big5.
pub fn prose(seed: u64, sentences: usize) -> String {
    let characters: Vec<char> = "的一是不了人我在有他中大上到子和你地出道也年得就那要下以生自去之家可她小心多天而能好都然日起成事只作想看文手十用主行方又如前所本面公同三已老分外但身些高意把法此回二理美月明其全工己部正名定女力等很最新什打便位因重被走四第相次政海口使教西再平真世信北少并加化由代入先山五太水市".chars().collect();
    let mut random = fastrand::Rng::with_seed(seed);
    let character = |place: usize| match place % 24 {
        11 => '，',
        23 => '。',
        _ => characters[random.usize(..characters.len())],
    };
    (0..sentences * 24).map(character).collect()
}

/// A news page. The keyword in its menu must not make it count as on topic.
pub fn page(title: &str, text: &str, links: &str) -> String {
    format!(
        "<html><head><title>{title}</title></head><body><nav><a href='/'>电池网</a>{links}</nav>\
         <article><h1>{title}</h1><p>{text}</p></article><footer>本站文章</footer></body></html>"
    )
}

pub fn links(hrefs: &str) -> String {
    hrefs
        .split_whitespace()
        .map(|href| format!("<li><a href='{href}'>更多</a></li>"))
        .collect()
}

/// A page with nothing but links.
pub fn hub(hrefs: &str) -> Reply {
    Reply::html(&format!("<title>目录</title><ul>{}</ul>", links(hrefs)))
}

/// An on-topic page that also says `words`.
pub fn story(seed: u64, words: &str) -> Reply {
    Reply::html(&page(
        "快讯",
        &format!("电池，{words}。{}", prose(seed, 8)),
        "",
    ))
}

/// A site whose front page links to the stories `/0`, `/1`…
pub fn small_site(number: u8, stories: u64) -> Site {
    let site = Site::start(number);
    let paths: Vec<String> = (0..stories).map(|story| format!("/{story}")).collect();
    for (seed, path) in (u64::from(number) << 32..).zip(&paths) {
        site.put(path, story(seed, "原文"));
    }
    site.put("/", hub(&paths.join(" ")));
    site
}
