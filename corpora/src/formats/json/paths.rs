//! The dotted names of a portion's JSON fields. Records mostly repeat the same keys in the same
//! order, so finding a key's column is one comparison.

use std::collections::HashMap;

use crate::formats::record::{Assembler, Role};

/// Past these limits a value has no name, and can only be part of the rest.
const MAX_PATHS: usize = 4096;
const MAX_NAME_BYTES: usize = 512;

pub(super) const ROOT: usize = 0;
const UNNAMED: usize = 1;

#[derive(Default)]
pub(super) struct Path {
    name: String,
    /// In the order in which they were first seen.
    children: Vec<(Box<str>, usize)>,
    by_key: HashMap<Box<str>, usize>,
    column: Option<usize>,
    /// Whether anything is read from it or from inside it.
    pub is_wanted: bool,
    pub is_id: bool,
    pub is_text: bool,
}

pub(super) struct Paths(Vec<Path>);

impl Paths {
    pub fn new(assembler: &Assembler<'_>) -> Self {
        let nameless = || Path {
            is_wanted: assembler.takes_all(),
            ..Path::default()
        };
        Self(vec![nameless(), nameless()])
    }

    pub fn get(&self, path: usize) -> &Path {
        &self.0[path]
    }

    /// The path of the `nth` member of an object.
    #[inline]
    pub fn child(
        &mut self,
        parent: usize,
        nth: usize,
        key: &str,
        assembler: &Assembler<'_>,
    ) -> usize {
        match self.0[parent].children.get(nth) {
            Some((expected, child)) if **expected == *key => *child,
            _ => self.find_or_add(parent, key, assembler),
        }
    }

    fn find_or_add(&mut self, parent: usize, key: &str, assembler: &Assembler<'_>) -> usize {
        let above = &self.0[parent];
        if let Some(&child) = above.by_key.get(key) {
            return child;
        } else if parent == UNNAMED || above.name.len() + key.len() > MAX_NAME_BYTES {
            return UNNAMED;
        }
        let name = match parent {
            ROOT => key.trim().to_owned(),
            // MongoDB's exports wrap values, as in `{"$oid": "…"}` and `{"$date": …}`.
            _ if matches!(key, "$oid" | "$date") || key.starts_with("$number") => return parent,
            _ => format!("{}.{key}", above.name),
        };
        let child = self.0.len();
        if child >= MAX_PATHS && !assembler.asks_for(&name) {
            return UNNAMED;
        }
        self.0.push(Path {
            is_wanted: assembler.takes_all() || assembler.asks_for(&name),
            is_id: assembler.suits(Role::Id, &name),
            is_text: assembler.suits(Role::Text, &name),
            name,
            ..Path::default()
        });
        let above = &mut self.0[parent];
        above.children.push((key.into(), child));
        above.by_key.insert(key.into(), child);
        child
    }

    /// A path becomes a column with its first value.
    #[inline]
    pub fn column(&mut self, path: usize, assembler: &mut Assembler<'_>) -> usize {
        let Path { name, column, .. } = &mut self.0[path];
        *column.get_or_insert_with(|| assembler.add_column(name))
    }
}
