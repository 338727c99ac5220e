//! Which files do the given paths stand for, and in what order?

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::report::{Cause, Origin};
use crate::stream::Reader;
use crate::{INDEX_MARKER, ReadError};

pub(crate) struct Entry {
    pub origin: Arc<Origin>,
    pub kind: EntryKind,
}

pub(crate) enum EntryKind {
    /// `bytes` is unknown for a named pipe.
    File {
        path: PathBuf,
        bytes: Option<u64>,
    },
    Stream {
        reader: Reader,
        first_line: u64,
    },
    Skipped(Cause),
}

/// `--glob`: as in `.gitignore`, a pattern without a slash matches a name at any depth.
pub(crate) struct Filter {
    include: GlobSet,
    exclude: GlobSet,
}

impl Filter {
    pub fn new(patterns: &[String]) -> Result<Self, ReadError> {
        let bad = |error: globset::Error| ReadError::BadGlob(error.to_string());
        let (mut include, mut exclude) = (GlobSetBuilder::new(), GlobSetBuilder::new());
        for pattern in patterns {
            let (set, pattern) = match pattern.strip_prefix('!') {
                Some(rest) => (&mut exclude, rest),
                None => (&mut include, pattern.as_str()),
            };
            let pattern = pattern.trim_start_matches("./").trim_matches('/');
            let anywhere = format!("**/{pattern}");
            let mut glob = GlobBuilder::new(&anywhere);
            set.add(
                glob.literal_separator(true)
                    .case_insensitive(true)
                    .build()
                    .map_err(bad)?,
            );
        }
        Ok(Self {
            include: include.build().map_err(bad)?,
            exclude: exclude.build().map_err(bad)?,
        })
    }

    pub fn admits(&self, path: &Path, is_directory: bool) -> bool {
        !self.exclude.is_match(path)
            && (is_directory || self.include.is_empty() || self.include.is_match(path))
    }
}

/// Lists what one argument stands for, in order of path bytes.
pub(crate) fn list(path: &Path, filter: &Filter) -> Result<Vec<Entry>, ReadError> {
    if path == Path::new("-") {
        let origin = Arc::new(Origin {
            name: "-".to_owned(),
            source: String::new(),
        });
        let kind = EntryKind::Stream {
            reader: Box::new(std::io::stdin()),
            first_line: 1,
        };
        return Ok(vec![Entry { origin, kind }]);
    }
    let metadata = fs::metadata(path).map_err(|cause| ReadError::Io {
        path: path.to_owned(),
        cause,
    })?;
    // A shell's `<(command)` has no canonical path.
    let canonical = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let root = Node {
        path: path.to_owned(),
        source: canonical,
    };
    if !metadata.is_dir() {
        let bytes = metadata.is_file().then_some(metadata.len());
        return Ok(vec![root.entry(EntryKind::File {
            path: path.to_owned(),
            bytes,
        })]);
    }
    if path.join(INDEX_MARKER).is_file() {
        return Ok(vec![root.entry(EntryKind::Skipped(Cause::IndexGiven))]);
    }
    let mut walk = Walk {
        filter,
        found: Vec::new(),
        directories: vec![root],
        links: Vec::new(),
    };
    walk.run();
    walk.found
        .sort_unstable_by(|a, b| a.origin.name.cmp(&b.origin.name));
    Ok(walk.found)
}

struct Node {
    path: PathBuf,
    source: PathBuf,
}

impl Node {
    fn entry(&self, kind: EntryKind) -> Entry {
        let typed = path_text(&self.path);
        let mut name = typed.as_str();
        while let Some(rest) = name.strip_prefix("./").filter(|rest| !rest.is_empty()) {
            name = rest.trim_start_matches('/');
        }
        let origin = Origin {
            name: name.to_owned(),
            source: path_text(&self.source),
        };
        Entry {
            origin: Arc::new(origin),
            kind,
        }
    }
}

/// Bytes that are not UTF-8 are escaped, not replaced, so that two files never share an id.
fn path_text(path: &Path) -> String {
    let mut text = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02X}")));
    }
    text
}

struct Walk<'a> {
    filter: &'a Filter,
    found: Vec<Entry>,
    directories: Vec<Node>,
    /// Links to directories wait for all real ones, so a file is known by its real path if the
    /// walk reaches that too.
    links: Vec<Node>,
}

impl Walk<'_> {
    fn run(&mut self) {
        let mut visited = HashSet::new();
        while let Some(directory) = self.directories.pop().or_else(|| self.links.pop()) {
            let outcome = fs::canonicalize(&directory.path).and_then(|canonical| {
                if directory.path.join(INDEX_MARKER).is_file() {
                    self.skip(&directory, Cause::Index);
                } else if visited.insert(canonical) {
                    self.read_directory(&directory)?;
                } else {
                    self.skip(&directory, Cause::Revisited);
                }
                Ok(())
            });
            if let Err(error) = outcome {
                self.skip(&directory, Cause::unreadable(&error));
            }
        }
    }

    fn read_directory(&mut self, directory: &Node) -> std::io::Result<()> {
        let mut children = fs::read_dir(&directory.path)?.collect::<Result<Vec<_>, _>>()?;
        children.sort_by_cached_key(|child| std::cmp::Reverse(child.file_name()));
        for child in children {
            let name = child.file_name();
            let node = Node {
                path: child.path(),
                source: directory.source.join(&name),
            };
            let metadata = fs::metadata(&node.path);
            let is_directory = metadata.as_ref().is_ok_and(fs::Metadata::is_dir);
            if !self.filter.admits(&node.path, is_directory) {
                continue;
            }
            match metadata {
                _ if name.as_encoded_bytes().starts_with(b".") => self.skip(&node, Cause::Hidden),
                Err(error) => self.skip(&node, Cause::unreadable(&error)),
                Ok(_) if is_directory && child.file_type()?.is_symlink() => self.links.push(node),
                Ok(_) if is_directory => self.directories.push(node),
                Ok(file) if file.is_file() => {
                    let kind = EntryKind::File {
                        path: node.path.clone(),
                        bytes: Some(file.len()),
                    };
                    self.found.push(node.entry(kind));
                }
                Ok(_) => self.skip(&node, Cause::Special),
            }
        }
        Ok(())
    }

    fn skip(&mut self, node: &Node, cause: Cause) {
        self.found.push(node.entry(EntryKind::Skipped(cause)));
    }
}
