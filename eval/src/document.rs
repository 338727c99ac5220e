//! The documents that an evaluation holds in memory.

pub(crate) type Document = zici_base::Document<'static>;

/// What a comparison looks at: the id, title and text. The rest is passed over.
pub(crate) fn compared_part(document: zici_base::Document<'_>) -> Document {
    Document::new(document.id.into_owned(), document.text.into_owned())
        .title(document.title.into_owned())
}

pub(crate) fn title_and_text(document: &Document) -> [&str; 2] {
    [&document.title, &document.text]
}

/// Every title and text, in order.
pub(crate) fn texts(documents: &[Document]) -> impl Iterator<Item = &str> {
    let texts = documents.iter().flat_map(title_and_text);
    texts.filter(|text| !text.is_empty())
}
