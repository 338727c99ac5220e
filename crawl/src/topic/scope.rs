//! May a link be followed?

use std::collections::HashSet;

use url::{Host, Position, Url};

use super::settings::{Settings, bad};
use crate::error::Result;
use crate::net::urls;

/// The union of a topic's scope entries and its seeds.
#[derive(Default)]
pub(crate) struct Scope {
    any: bool,
    seeds: HashSet<Url>,
    sites: HashSet<String>,
    hosts: HashSet<String>,
    domains: Vec<String>,
    /// Without the scheme, since sites move between http and https.
    prefixes: Vec<String>,
}

impl Scope {
    pub fn new(settings: &Settings) -> Result<Self> {
        let seeds = settings.seed_urls()?;
        let mut scope = Self::default();
        for entry in &settings.scope {
            match entry.to_ascii_lowercase().as_str() {
                "any" => scope.any = true,
                "sites" => scope
                    .sites
                    .extend(seeds.iter().map(|seed| urls::site(seed).to_owned())),
                "hosts" => scope
                    .hosts
                    .extend(seeds.iter().map(|seed| urls::host(seed).to_owned())),
                _ => scope.add_domain_or_prefix(entry).ok_or_else(|| {
                    bad(format!(
                        "scope {entry:?} is not sites, hosts, any, a domain such as example.com \
                         or a URL prefix such as https://example.com/news/"
                    ))
                })?,
            }
        }
        scope.seeds.extend(seeds);
        Ok(scope)
    }

    fn add_domain_or_prefix(&mut self, entry: &str) -> Option<()> {
        if entry.contains("://") {
            self.prefixes
                .push(urls::parse(entry).ok()?[Position::BeforeHost..].to_owned());
            return Some(());
        }
        let domain = Host::parse(entry.trim_start_matches("*.").trim_matches('.'))
            .ok()?
            .to_string();
        // A bare word is likelier a misspelt `sites` than a domain.
        let plausible = domain.contains(['.', ':']) || domain == "localhost";
        plausible.then(|| self.domains.push(domain))
    }

    pub fn contains(&self, url: &Url) -> bool {
        let in_domain = |domain: &String| {
            let subdomain = url.host_str().and_then(|host| host.strip_suffix(domain));
            subdomain.is_some_and(|labels| labels.is_empty() || labels.ends_with('.'))
        };
        self.any
            || self.seeds.contains(url)
            || self.sites.contains(urls::site(url))
            || self.hosts.contains(urls::host(url))
            || self.domains.iter().any(in_domain)
            || self
                .prefixes
                .iter()
                .any(|prefix| url[Position::BeforeHost..].starts_with(prefix))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scope(entry: &str) -> Result<Scope> {
        Scope::new(&Settings {
            seeds: vec!["https://news.example.com.cn/".to_owned()],
            scope: vec![entry.to_owned()],
            ..Settings::default()
        })
    }

    #[test]
    fn each_kind_of_entry_admits_its_own_urls() {
        for (entry, url, expected) in [
            ("sites", "http://auto.example.com.cn/a", true),
            ("sites", "http://other.com.cn/a", false),
            ("hosts", "http://news.example.com.cn/a", true),
            ("hosts", "http://auto.example.com.cn/a", false),
            ("any", "http://example.org/", true),
            ("Example.org", "http://www.example.org/", true),
            ("example.org", "http://badexample.org/", false),
            ("example.org", "https://news.example.com.cn/", true),
            (
                "https://example.org/汽车/",
                "http://example.org/汽车/1",
                true,
            ),
            (
                "https://example.org",
                "https://example.org.example.net/",
                false,
            ),
        ] {
            let url = urls::parse(url).unwrap();
            assert_eq!(
                scope(entry).unwrap().contains(&url),
                expected,
                "{entry} {url}"
            );
        }
    }

    #[test]
    fn misspelt_entry_is_refused() {
        assert!(scope("site").is_err());
        assert!(scope("example.org/news").is_err());
    }
}
