//! Credentials in URLs, which a topic's owner may see and its visitors may not.

use std::collections::BTreeSet;

use url::Url;

const HIDDEN: &str = "…";
/// A parameter with one of these in its name is a credential wherever it stands.
const SECRET_STEMS: [&str; 9] = [
    "token",
    "secret",
    "passw",
    "credential",
    "apikey",
    "accesskey",
    "appkey",
    "authkey",
    "jwt",
];
/// These are credentials only in a seed: sites also use them in links that are meant for anyone.
const SEED_SECRET_NAMES: [&str; 11] = [
    "key",
    "auth",
    "authorization",
    "pass",
    "pwd",
    "sig",
    "sign",
    "signature",
    "session",
    "sessionid",
    "ticket",
];
/// A shorter value would also be found in text that has nothing to do with it.
const MIN_VALUE_BYTES: usize = 6;

/// The credentials of a topic's seeds.
pub(crate) struct Secrets {
    names: BTreeSet<String>,
    /// As they are sent, and decoded.
    values: BTreeSet<String>,
}

impl Secrets {
    pub fn of(seeds: &[Url]) -> Self {
        let (mut names, mut values) = (BTreeSet::new(), BTreeSet::new());
        for seed in seeds {
            let sent = seed.query().into_iter().flat_map(|query| query.split('&'));
            for (pair, (_, decoded)) in sent.zip(seed.query_pairs()) {
                let name = plain_name(pair);
                let is_weak_sign =
                    SEED_SECRET_NAMES.iter().any(|own| name == *own) || name.ends_with("signature");
                // `key=电池` is a search.
                if has_secret_stem(&name) || (is_weak_sign && decoded.is_ascii()) {
                    names.insert(name);
                    values.extend(pair.split_once('=').map(|(_, value)| value.to_owned()));
                    values.insert(decoded.into_owned());
                }
            }
        }
        values.retain(|value| value.len() >= MIN_VALUE_BYTES);
        Self { names, values }
    }

    /// The URL that a page is shown under.
    pub fn public_url(&self, url: &Url) -> String {
        let is_public = |pair: &&str| {
            let name = plain_name(pair);
            !has_secret_stem(&name) && !self.names.contains(&name)
        };
        let pairs = url.query().into_iter().flat_map(|query| query.split('&'));
        let query = pairs.filter(is_public).collect::<Vec<_>>().join("&");
        let mut url = url.clone();
        url.set_query(Some(&*query).filter(|query| !query.is_empty()));
        self.hide_values(url.into())
    }

    /// Pages and error messages repeat the address that they were asked for.
    pub fn hide_values(&self, text: String) -> String {
        self.values
            .iter()
            .fold(text, |text, value| match text.contains(value) {
                true => text.replace(value, HIDDEN),
                false => text,
            })
    }

    /// For a topic's status, where no URL needs to work: all that could be a credential is hidden,
    /// whatever it is called.
    pub fn hide_in_urls(&self, text: &str) -> String {
        let hide = |word: &str| {
            let Some((scheme, rest)) = word.split_once("://") else {
                return word.to_owned();
            };
            let (path, query) = rest
                .split_once('?')
                .map_or((rest, ""), |(path, _)| (path, "?…"));
            let segments = path.split('/').enumerate();
            let shown = segments.map(|(at, segment)| {
                if at > 0 && is_opaque(segment) {
                    HIDDEN
                } else {
                    segment
                }
            });
            format!("{scheme}://{}{query}", shown.collect::<Vec<_>>().join("/"))
        };
        self.hide_values(text.split(' ').map(hide).collect::<Vec<_>>().join(" "))
    }
}

/// The name of a `name=value` pair, in lower case and without separators.
fn plain_name(pair: &str) -> String {
    let name = pair.split('=').next().unwrap_or_default();
    name.to_ascii_lowercase().replace(['-', '_'], "")
}

fn has_secret_stem(name: &str) -> bool {
    SECRET_STEMS.iter().any(|stem| name.contains(stem))
}

/// Private feeds often have their key in the path.
fn is_opaque(segment: &str) -> bool {
    let mut runs = segment.split(['.', '%']);
    runs.any(|run| {
        run.len() >= 16
            && run.contains(|c: char| c.is_ascii_digit())
            && run.contains(|c: char| c.is_ascii_alphabetic())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn secrets(seed: &str) -> Secrets {
        Secrets::of(&[seed.parse().unwrap()])
    }

    #[test]
    fn a_page_keeps_the_parameters_that_name_it() {
        let secrets = secrets("http://a.test/?sig=s3cr3t99&id=123456");
        for (url, public) in [
            ("/?sig=s3cr3t99&id=123456", "/?id=123456"),
            ("/a?Access_Token=old", "/a"),
            (
                "/a?key=x&next=%2F%3Fsig%3Ds3cr3t99",
                "/a?key=x&next=%2F%3Fsig%3D…",
            ),
        ] {
            let url = format!("http://a.test{url}").parse().unwrap();
            assert_eq!(secrets.public_url(&url), format!("http://a.test{public}"));
        }
    }

    #[test]
    fn a_status_shows_no_query_and_no_key_in_a_path() {
        assert_eq!(
            secrets("http://a.test/")
                .hide_in_urls("to http://a.test/9f86d081884c7d65/rss?k=1; widen it"),
            "to http://a.test/…/rss?… widen it"
        );
    }
}
