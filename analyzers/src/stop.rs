//! Stop lists: the built-in ones, and the form of a user's.

use crate::dictionary::content_lines;

/// The built-in stop list `zh` or `en`, a word on each line. No analyzer uses one unless asked to.
pub fn builtin_stop_list(name: &str) -> Option<&'static str> {
    match name {
        "zh" => Some(include_str!("../data/stop/zh.txt")),
        "en" => Some(include_str!("../data/stop/en.txt")),
        _ => None,
    }
}

/// The words of a stop list. Those on one line are separated by spaces, tabs or commas.
pub(crate) fn parse(list: &str) -> impl Iterator<Item = &str> {
    content_lines(list)
        .flat_map(|(_, line)| line.split_whitespace())
        .flat_map(|field| {
            // A list may stop the comma itself, or a number such as 1,000.
            let is_list = field.contains(char::is_alphabetic);
            field
                .split(move |c| is_list && matches!(c, ',' | '，' | '、'))
                .filter(|word| !word.is_empty())
        })
}
