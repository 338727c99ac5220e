//! The documents that an evaluation holds in memory.

/// A document to evaluate on.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub(crate) id: String,
    pub(crate) title: String,
    pub(crate) text: String,
}

impl Document {
    /// A document with no title.
    pub fn new(id: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            title: String::new(),
            text: text.into(),
        }
    }

    /// Sets the title, which is searched as a field of its own.
    #[must_use]
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = title.into();
        self
    }

    pub(crate) fn fields(&self) -> [&str; 2] {
        [&self.title, &self.text]
    }

    pub(crate) fn bytes(&self) -> usize {
        self.title.len() + self.text.len()
    }
}

impl From<zici_corpora::Document<'_>> for Document {
    fn from(document: zici_corpora::Document<'_>) -> Self {
        Self::new(document.id, document.text).title(document.title)
    }
}

/// Every title and text, in order.
pub(crate) fn fields(documents: &[Document]) -> impl Iterator<Item = &str> {
    documents
        .iter()
        .flat_map(Document::fields)
        .filter(|field| !field.is_empty())
}
