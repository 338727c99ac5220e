//! Reads the footer of format 1, which has 13 tables in a fixed order and no tags.
//!
//! The bytes of those tables, of lists and of stored blocks have not changed since.

use super::footer::Footer;
use super::pages::Pages;
use super::section::Section::{self, *};
use crate::codec::Input;
use crate::error::Decoded;

const SECTIONS: [Section; 13] = [
    GroupMap,
    Groups,
    WordBlocks,
    WordIndex,
    Lengths,
    IdEnds,
    Ids,
    IdOrder,
    Hashes,
    SourceNumbers,
    SourceEnds,
    Sources,
    StoreIndex,
];

pub(super) fn read_footer(pages: &Pages) -> Decoded<Footer> {
    let mut input = Input(pages.last(Footer::COUNT_BYTES + 16 * SECTIONS.len() as u64)?);
    let mut footer = Footer::read_counts(&mut input)?;
    for section in SECTIONS {
        footer.sections[section] = [input.u64()?, input.u64()?];
    }
    Ok(footer)
}
