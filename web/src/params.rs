//! The parameters of a query string, read strictly: a value is what was meant, or is refused.

use std::ops::RangeInclusive;

use percent_encoding::percent_decode_str;
use zici_index::Parameter;

use crate::problem::Problem;

#[derive(Default)]
pub(crate) struct Params(Vec<(String, String)>);

impl Params {
    pub fn parse(query: &str) -> Result<Self, Problem> {
        // Decoding lossily would turn a query typed in a GBK terminal into one that finds nothing.
        let decode = |text: &str| {
            let bytes = percent_decode_str(&text.replace('+', " ")).collect();
            String::from_utf8(bytes).map_err(|_| Problem::NotUtf8)
        };
        let pairs = query
            .split('&')
            .filter(|pair| !pair.is_empty())
            .map(|pair| {
                let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
                Ok((decode(name)?, decode(value)?))
            });
        pairs.collect::<Result<_, _>>().map(Self)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (&**name, &**value))
    }

    /// The last value given. An empty one, as a form sends for a blank field, is none.
    pub fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.iter().rfind(|(given, _)| *given == name)?;
        Some(value).filter(|value| !value.is_empty())
    }

    /// Every value given that is not empty.
    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let given = self.iter().filter(move |(given, _)| *given == name);
        given
            .map(|(_, value)| value)
            .filter(|value| !value.is_empty())
    }

    /// A text of at most `max_chars` characters; empty if it was not given.
    pub fn text(&self, name: &'static str, max_chars: usize) -> Result<&str, Problem> {
        let text = self.get(name).unwrap_or_default();
        match text.chars().nth(max_chars) {
            None => Ok(text),
            Some(_) => Err(Problem::TooLong { name, max_chars }),
        }
    }

    /// Insists that the parameter is there, though it may be empty.
    pub fn require(&self, name: &'static str) -> Result<(), Problem> {
        let is_given = self.iter().any(|(given, _)| given == name);
        is_given.then_some(()).ok_or(Problem::Missing(name))
    }

    pub fn switch(&self, name: &'static str) -> Result<Option<bool>, Problem> {
        let parse = |value| Parameter::switch(value).ok_or(Problem::NotASwitch(name));
        self.get(name).map(parse).transpose()
    }

    pub fn number(
        &self,
        name: &'static str,
        range: RangeInclusive<usize>,
    ) -> Result<Option<usize>, Problem> {
        let parse = |value: &str| {
            let number = value.parse().ok().filter(|number| range.contains(number));
            number.ok_or(Problem::OutOfRange { name, range })
        };
        self.get(name).map(parse).transpose()
    }
}
