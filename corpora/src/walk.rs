//! Which files do the given paths stand for, and in what order?

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zici_base::TemporaryDir;

use crate::formats::Settings;
use crate::report::{Cause, Origin};
use crate::rules::is_hidden;
use crate::source::path_text;
use crate::{Child, FileKind, FileSystem, INDEX_MARKER, ReadError, ReadOptions, Rules, Skip};

/// Something that a path stands for: a file, a stream, or a thing that is left out.
#[derive(Clone)]
pub struct Listed {
    pub(crate) origin: Arc<Origin>,
    pub(crate) settings: Arc<Settings>,
    pub(crate) content: Content,
}

#[derive(Clone)]
pub(crate) enum Content {
    File {
        path: PathBuf,
        bytes: u64,
    },
    /// A pipe or, with no path, standard input.
    Stream(Option<PathBuf>),
    /// A stream that was copied into this directory, to be read twice.
    Spooled(Arc<TemporaryDir>),
    Skipped(Cause),
}

impl Content {
    pub const SPOOLED_NAME: &str = "stream";
}

impl Listed {
    /// As it appears in ids and messages.
    pub fn name(&self) -> &str {
        &self.origin.name
    }

    /// Gives it the name that an earlier command knew it by.
    pub fn rename(&mut self, name: &str) {
        self.origin = Origin::new(name, &self.origin.source);
    }

    /// See [`Document::source`](crate::Document::source).
    pub fn source(&self) -> &str {
        &self.origin.source
    }

    /// The options that it is read with.
    pub fn options(&self) -> &ReadOptions {
        &self.settings.options
    }

    /// For a regular file, where to open it and its size.
    pub fn file(&self) -> Option<(&Path, u64)> {
        match &self.content {
            Content::File { path, bytes } => Some((path, *bytes)),
            _ => None,
        }
    }

    /// How much there is to read, which is unknown for a stream.
    pub fn bytes(&self) -> Option<u64> {
        match self.content {
            Content::File { bytes, .. } => Some(bytes),
            Content::Stream(_) | Content::Spooled(_) => None,
            Content::Skipped(_) => Some(0),
        }
    }

    /// Why it is left out, if it is.
    pub fn skip(&self) -> Option<Skip> {
        match &self.content {
            Content::Skipped(cause) => Some(Skip::new(&self.origin, None, cause.clone())),
            _ => None,
        }
    }
}

/// Lists what the paths stand for, in order of argument and then of path bytes, and each file
/// once. A path is a file, a directory, or `-` for standard input; one that does not exist is an
/// error.
pub fn list(
    paths: &[PathBuf],
    rules: &Rules,
    files: &dyn FileSystem,
) -> Result<Vec<Listed>, ReadError> {
    let mut walk = Walk {
        rules,
        files,
        found: Vec::new(),
        visited: HashSet::new(),
        directories: Vec::new(),
        links: Vec::new(),
    };
    for path in paths {
        let start = walk.found.len();
        walk.given(path)?;
        walk.found[start..].sort_unstable_by(|a, b| a.name().cmp(b.name()));
    }
    Ok(walk.found)
}

struct Node {
    path: PathBuf,
    /// The source of the given path, and then the names below it, links included.
    source: PathBuf,
    /// Where it really is.
    canonical: PathBuf,
}

struct Walk<'a> {
    rules: &'a Rules,
    files: &'a dyn FileSystem,
    found: Vec<Listed>,
    /// Canonical paths.
    visited: HashSet<PathBuf>,
    directories: Vec<Node>,
    /// These wait for all real directories, so that a file is known by its real path if it can be.
    links: Vec<(Node, FileKind)>,
}

impl Walk<'_> {
    fn given(&mut self, path: &Path) -> Result<(), ReadError> {
        let failed = |cause| ReadError::Io {
            path: path.to_owned(),
            cause,
        };
        let pipe = (path != Path::new("-")).then_some(path);
        let kind = pipe.map_or(Ok(FileKind::Special), |path| self.files.kind(path));
        let kind = kind.map_err(failed)?;
        let canonical = match kind {
            FileKind::Special => PathBuf::new(),
            _ => self.files.canonical(path).map_err(failed)?,
        };
        let node = Node {
            path: path.to_owned(),
            source: path_text(&canonical).into(),
            canonical,
        };
        match kind {
            FileKind::Special => return self.push(&node, Content::Stream(pipe.map(Into::into))),
            _ if self.rules.refuses(&node.source) => return self.skip(&node, Cause::Excluded),
            FileKind::Directory => self.directory(node, Cause::IndexGiven)?,
            FileKind::File(_) => self.take(node, kind)?,
        }
        loop {
            if let Some(directory) = self.directories.pop() {
                self.directory(directory, Cause::Index)?;
            } else if let Some((link, kind)) = self.links.pop() {
                self.link(link, kind)?;
            } else {
                return Ok(());
            }
        }
    }

    fn take(&mut self, node: Node, kind: FileKind) -> Result<(), ReadError> {
        match kind {
            FileKind::Special => return self.skip(&node, Cause::Special),
            FileKind::Directory => self.directories.push(node),
            FileKind::File(bytes) if self.visited.insert(node.canonical.clone()) => {
                let path = node.path.clone();
                self.push(&node, Content::File { path, bytes })?;
            }
            FileKind::File(_) => {}
        }
        Ok(())
    }

    fn directory(&mut self, directory: Node, if_index: Cause) -> Result<(), ReadError> {
        if !self.visited.insert(directory.canonical.clone()) {
            return Ok(());
        }
        let mut children = match self.files.children(&directory.path) {
            Ok(children) => children,
            Err(cause) if self.files.is_outage(&directory.path, &cause) => {
                let path = directory.path;
                return Err(ReadError::Io { path, cause });
            }
            Err(error) => return self.skip(&directory, Cause::unreadable(&error)),
        };
        let is_marker = |child: &Child| {
            child.name == INDEX_MARKER && matches!(child.kind, Ok(FileKind::File(_)))
        };
        if children.iter().any(is_marker) {
            return self.skip(&directory, if_index);
        }
        children.sort_unstable_by(|a, b| b.name.cmp(&a.name));
        for child in children {
            let node = Node {
                path: directory.path.join(&child.name),
                source: directory.source.join(path_text(child.name.as_ref())),
                canonical: directory.canonical.join(&child.name),
            };
            let is_directory = matches!(child.kind, Ok(FileKind::Directory));
            match child.kind {
                _ if !self.rules.admits(&node.source, is_directory) => {}
                _ if is_hidden(&child.name) => self.skip(&node, Cause::Hidden)?,
                Err(error) => self.skip(&node, Cause::unreadable(&error))?,
                Ok(kind) if child.is_link => self.links.push((node, kind)),
                Ok(kind) => self.take(node, kind)?,
            }
        }
        Ok(())
    }

    fn link(&mut self, mut link: Node, kind: FileKind) -> Result<(), ReadError> {
        link.canonical = match self.files.canonical(&link.path) {
            Ok(target) => target,
            Err(error) => return self.skip(&link, Cause::unreadable(&error)),
        };
        let (rules, target) = (self.rules, PathBuf::from(path_text(&link.canonical)));
        if rules.excludes(&target) {
            self.skip(&link, Cause::Excluded)
        } else if rules.reaches(&target, kind == FileKind::Directory)
            || self.visited.contains(&link.canonical)
        {
            self.skip(&link, Cause::Revisited)
        } else if rules.contains(&target) || rules.settings(&link.source)?.options.follow {
            self.take(link, kind)
        } else {
            self.skip(&link, Cause::LeadsOut)
        }
    }

    fn skip(&mut self, node: &Node, cause: Cause) -> Result<(), ReadError> {
        self.push(node, Content::Skipped(cause))
    }

    fn push(&mut self, node: &Node, content: Content) -> Result<(), ReadError> {
        let typed = path_text(&node.path);
        let mut name = typed.as_str();
        while let Some(rest) = (name.strip_prefix('.'))
            .and_then(|rest| rest.strip_prefix(std::path::is_separator))
            .filter(|rest| !rest.is_empty())
        {
            name = rest.trim_start_matches(std::path::is_separator);
        }
        self.found.push(Listed {
            origin: Origin::new(name, path_text(&node.source)),
            settings: self.rules.settings(&node.source)?,
            content,
        });
        Ok(())
    }
}
