//! A zip whose members are the parts of one document, and name each other.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;

use crate::archive::{Archive, Unpacked};
use crate::limits::{self, Budget};
use crate::xml::{self, Node};
use crate::{Error, Result};

pub(crate) struct Package {
    archive: Archive,
    /// By [`key`].
    parts: HashMap<String, usize>,
}

/// How an Office file's part refers to another.
pub(crate) struct Relationship {
    pub id: String,
    /// The last word of its type, which the strict and the transitional formats share.
    pub kind: String,
    pub part: String,
}

/// Parts are named in any letter case, and some programs write Windows paths.
fn key(name: &str) -> String {
    let name = percent_decode_str(name).decode_utf8_lossy();
    let name = name.to_lowercase().replace('\\', "/");
    name.trim_start_matches('/').to_owned()
}

/// The part that a link in the part `from` leads to.
pub(crate) fn resolve(from: &str, link: &str) -> String {
    let mut path: Vec<_> = from.split('/').collect();
    path.truncate(if link.starts_with('/') {
        0
    } else {
        path.len() - 1
    });
    for step in link.split('/') {
        match step {
            "" | "." => {}
            ".." => _ = path.pop(),
            step => path.push(step),
        }
    }
    path.join("/")
}

impl Package {
    pub fn new(archive: Archive) -> Self {
        let members = archive.members().iter();
        let names = members.map(|member| key(&String::from_utf8_lossy(&member.name)));
        Self {
            parts: names.zip(0..).collect(),
            archive,
        }
    }

    pub fn into_archive(self) -> Archive {
        self.archive
    }

    pub fn has(&self, part: &str) -> bool {
        self.parts.contains_key(&key(part))
    }

    fn open(&self, part: &str, budget: &Budget) -> Result<Unpacked> {
        let missing = || Error::damaged(format_args!("{part} is missing"));
        let member = &self.archive.members()[*self.parts.get(&key(part)).ok_or_else(missing)?];
        self.archive.open_within(member, budget)
    }

    pub fn bytes(&self, part: &str, budget: &Budget) -> Result<Vec<u8>> {
        limits::read_whole(self.open(part, budget)?)
    }

    /// Reads all of a part that is XML, less the elements that are `ignored`.
    pub fn walk(
        &self,
        part: &str,
        budget: &Budget,
        ignored: &[&str],
        mut visit: impl FnMut(Node<'_>) -> Result<()>,
    ) -> Result<()> {
        self.search(part, budget, ignored, |node| visit(node).map(|()| false))
    }

    /// Walks until `visit` has found what it wants. The part's checksum is then not checked.
    pub fn search(
        &self,
        part: &str,
        budget: &Budget,
        ignored: &[&str],
        mut visit: impl FnMut(Node<'_>) -> Result<bool>,
    ) -> Result<()> {
        xml::walk(self.open(part, budget)?, ignored, &mut visit)
    }

    /// The name of the part's outermost element. A part that is not XML has none.
    pub fn root_name(&self, part: &str, budget: &Budget) -> Result<String> {
        let mut root = String::new();
        if part.ends_with(".xml") {
            self.search(part, budget, &[], |node| {
                if let Node::Start(name, _) = node {
                    root = name.to_owned();
                }
                Ok(!root.is_empty())
            })?;
        }
        Ok(root)
    }

    /// Those to other parts. The package's own are those of the part `""`.
    pub fn relationships(&self, part: &str, budget: &Budget) -> Result<Vec<Relationship>> {
        let name = part.rsplit('/').next().unwrap_or_default();
        let (list, mut found) = (resolve(part, &format!("_rels/{name}.rels")), Vec::new());
        if !self.has(&list) {
            return Ok(found);
        }
        self.walk(&list, budget, &[], |node| {
            if let Node::Start("Relationship", attributes) = node
                && attributes.get("TargetMode").as_deref() != Some("External")
                && let [Some(id), Some(kind), Some(target)] =
                    ["Id", "Type", "Target"].map(|name| attributes.get(name))
            {
                found.push(Relationship {
                    id: id.into_owned(),
                    kind: kind.rsplit('/').next().unwrap_or_default().to_owned(),
                    part: resolve(part, &target),
                });
            }
            Ok(())
        })?;
        Ok(found)
    }

    fn part_of_kind(&self, kind: &str, budget: &Budget) -> Result<Option<String>> {
        let mut related = self.relationships("", budget)?.into_iter();
        Ok(related.find(|own| own.kind == kind).map(|own| own.part))
    }

    /// `None` if this is no Office file.
    pub fn main_part(&self, budget: &Budget) -> Result<Option<String>> {
        self.part_of_kind("officeDocument", budget)
    }

    /// The title among an Office file's properties.
    pub fn stated_title(&self, budget: &Budget) -> Result<String> {
        match self.part_of_kind("core-properties", budget)? {
            Some(part) if self.has(&part) => self.first_title(&part, budget),
            _ => Ok(String::new()),
        }
    }

    /// The text of the part's first `<title>`.
    pub fn first_title(&self, part: &str, budget: &Budget) -> Result<String> {
        let (mut title, mut edges) = (String::new(), 0);
        self.walk(part, budget, &[], |node| {
            match node {
                Node::Start("title", _) | Node::End("title") => edges += 1,
                Node::Text(text) if edges == 1 => title += text,
                _ => {}
            }
            Ok(())
        })?;
        Ok(title)
    }
}

/// The part that each relationship's id stands for.
pub(crate) fn by_id(related: &[Relationship]) -> HashMap<&str, &str> {
    (related.iter().map(|own| (&*own.id, &*own.part))).collect()
}
