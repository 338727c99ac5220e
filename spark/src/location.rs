//! Is a path on this machine, or a URI for Hadoop?

use std::path::Path;

use crate::error::{At, Result, SparkError};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Location<'a> {
    /// Means what it means without `--spark`, whatever Hadoop's default file system is.
    Local(&'a Path),
    Remote(&'a str),
}

impl<'a> Location<'a> {
    pub fn of(text: &'a str) -> Self {
        let is_scheme = |name: &str| {
            name.len() > 1
                && name.starts_with(|c: char| c.is_ascii_alphabetic())
                && name
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
        };
        match text.split_once(':') {
            Some(("file", path)) if path.starts_with('/') => {
                let after = |host| path.strip_prefix(host).filter(|rest| rest.starts_with('/'));
                Self::Local(Path::new(
                    after("//localhost").or(after("//")).unwrap_or(path),
                ))
            }
            Some((scheme, rest)) if is_scheme(scheme) && rest.starts_with('/') => {
                Self::Remote(text)
            }
            _ => Self::Local(Path::new(text)),
        }
    }
}

/// A local path as Hadoop's `Path` takes it: absolute, with a scheme, and nothing escaped.
pub(crate) fn local_uri(path: &Path) -> Result<String> {
    // Hadoop would take `link/..` for nothing at all, so what exists of the path is resolved here.
    let absolute = std::path::absolute(path).at(path)?;
    let resolved = absolute.ancestors().find_map(|ancestor| {
        let mut resolved = ancestor.canonicalize().ok()?;
        resolved.extend(absolute.strip_prefix(ancestor).ok()?);
        Some(resolved)
    });
    Ok(format!(
        "file://{}",
        unicode(&resolved.unwrap_or(absolute))?
    ))
}

pub(crate) fn unicode(path: &Path) -> Result<&str> {
    path.to_str()
        .ok_or_else(|| SparkError::NotUnicode(path.to_owned()))
}

pub(crate) fn child(directory: &str, name: &str) -> String {
    format!(
        "{}/{name}",
        directory.strip_suffix('/').unwrap_or(directory)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_scheme_other_than_file_makes_a_path_remote() {
        for uri in ["hdfs://name:8020/a", "hdfs:/a", "s3a://bucket/语料"] {
            assert_eq!(Location::of(uri), Location::Remote(uri));
        }
        for path in ["a/b", "/a", "12:30.txt", "notes:a", "C:/a", "a/b:/c"] {
            assert_eq!(Location::of(path), Location::Local(Path::new(path)));
        }
        for uri in ["file:/a/b", "file:///a/b", "file://localhost/a/b"] {
            assert_eq!(Location::of(uri), Location::Local(Path::new("/a/b")));
        }
    }
}
