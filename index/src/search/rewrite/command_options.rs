//! Is `-rf` in `rm -rf` an exclusion? Not if the index holds the two as they were typed.

use crate::error::{IndexError, Result};
use crate::search::tree::{Form, Node, Scope};
use crate::{Index, SearchOptions};
use zici_analyzers::is_cjk;

pub(super) fn keep(tree: &mut Node<'_>, index: &Index, options: &SearchOptions) -> Result<()> {
    if let Node::Group(nodes) = tree {
        for at in 1..nodes.len() {
            if let Node::Not(excluded) = &nodes[at]
                && let (Some(command), Some(option)) = (word(&nodes[at - 1]), word(excluded))
                && is_held(command, option, index, options)?
            {
                nodes[at] = Node::text(format!("-{option}"), Form::Word, Scope::Anywhere);
            }
        }
    }
    tree.children_mut()
        .try_for_each(|child| keep(child, index, options))
}

fn word<'n>(node: &'n Node<'_>) -> Option<&'n str> {
    match node {
        Node::Text(text) if !text.is_condition() => Some(&text.text),
        _ => None,
    }
}

fn is_held(command: &str, option: &str, index: &Index, options: &SearchOptions) -> Result<bool> {
    let is_latin = |character: char| character.is_alphanumeric() && !is_cjk(character);
    let command = &command[command.trim_end_matches(is_latin).len()..];
    let option = &option[..option.len() - option.trim_start_matches(is_latin).len()];
    if command.is_empty() || option.is_empty() {
        return Ok(false);
    }
    let typed = format!("{command} -{option}");
    // The tokens keep `form -rf` out, and the text `rm, rf`.
    let [tokens, text] =
        [Form::Phrase, Form::Exact].map(|form| Node::text(&*typed, form, Scope::Anywhere));
    if index.manifest.stored {
        index.finds(Node::Group(vec![tokens, text]), options)
    } else if index.finds(tokens, options)? {
        Err(IndexError::NotStored(format!(
            "telling whether {typed:?} is text (say so with --plain) or an exclusion (put it first)"
        )))
    } else {
        Ok(false)
    }
}
