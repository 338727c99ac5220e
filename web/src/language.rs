//! Chinese or English? Each text stands beside its translation, so neither can be left out.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Language {
    Chinese,
    English,
}

impl Language {
    /// From a language tag such as `zh-TW`.
    pub fn from_tag(tag: &str) -> Option<Self> {
        match tag.trim().split('-').next()?.to_ascii_lowercase().as_str() {
            "zh" => Some(Self::Chinese),
            "en" => Some(Self::English),
            _ => None,
        }
    }

    /// The one that an `Accept-Language` header weighs highest; English if it wants neither.
    pub fn preferred(header: &str) -> Self {
        let mut best = (Self::English, 0.0);
        for choice in header.split(',') {
            let (tag, weight) = choice.split_once(';').unwrap_or((choice, "q=1"));
            let weight = weight.trim().trim_start_matches(['q', 'Q', '=']);
            if let (Some(language), Ok(weight)) = (Self::from_tag(tag), weight.parse::<f32>())
                && weight > best.1
            {
                best = (language, weight);
            }
        }
        best.0
    }

    pub fn pick<T>(self, chinese: T, english: T) -> T {
        match self {
            Self::Chinese => chinese,
            Self::English => english,
        }
    }

    pub fn tag(self) -> &'static str {
        self.pick("zh", "en")
    }

    pub fn other(self) -> Self {
        self.pick(Self::English, Self::Chinese)
    }
}

#[cfg(test)]
mod tests {
    use super::Language::{self, Chinese, English};

    #[test]
    fn the_heaviest_known_language_wins() {
        assert_eq!(Language::preferred("zh-TW,en"), Chinese);
        assert_eq!(Language::preferred("zh;q=0.5, en-GB; q=0.8"), English);
        assert_eq!(Language::preferred("ja,ZH-cn;q=0.9,en;q=0.8"), Chinese);
        assert_eq!(Language::preferred("zh;q=0"), English);
        assert_eq!(Language::preferred(""), English);
    }
}
