//! The tables that a segment may hold. `docs/format.md` gives their bytes.
//!
//! A new one takes a line below, a `write` in `SegmentWriter::finish` and a check in `verify`.
//! A segment without it, of whatever format, reads it as empty.

macro_rules! sections {
    ($($name:ident = $tag:literal,)*) => {
        #[derive(Clone, Copy)]
        pub(crate) enum Section {
            $($name,)*
        }

        /// By [`Section`].
        pub(super) const TAGS: &[[u8; 4]] = &[$(*$tag,)*];
    };
}

sections! {
    GroupMap = b"gmap",
    Groups = b"grps",
    WordBlocks = b"wblk",
    WordIndex = b"widx",
    Lengths = b"lens",
    IdEnds = b"iend",
    Ids = b"idss",
    IdOrder = b"iord",
    Hashes = b"hash",
    SourceNumbers = b"snum",
    SourceEnds = b"send",
    Sources = b"srcs",
    StoreIndex = b"stor",
    Symbols = b"symb",
    SourceNameEnds = b"nend",
    SourceNames = b"nams",
    RestDocuments = b"Rdoc",
    Columns = b"cols",
    RestGroupMap = b"Rmap",
    RestGroups = b"Rgrp",
    RestWordBlocks = b"Rblk",
    RestWordIndex = b"Ridx",
}

/// Each part of the documents has its own dictionary and lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    /// Titles and texts.
    Main,
    Rest,
}

#[derive(Clone, Copy)]
pub(super) struct DictionarySections {
    pub group_map: Section,
    pub groups: Section,
    pub word_blocks: Section,
    pub word_index: Section,
}

impl Part {
    pub const ALL: [Self; 2] = [Self::Main, Self::Rest];

    #[inline(always)]
    pub(super) fn sections(self) -> DictionarySections {
        use Section::*;
        let [group_map, groups, word_blocks, word_index] = match self {
            Self::Main => [GroupMap, Groups, WordBlocks, WordIndex],
            Self::Rest => [RestGroupMap, RestGroups, RestWordBlocks, RestWordIndex],
        };
        DictionarySections {
            group_map,
            groups,
            word_blocks,
            word_index,
        }
    }
}
