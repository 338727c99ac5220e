//! Runs html5ever into a [`Tree`], within limits that keep its time linear.
//!
//! Its tree builder searches the open elements at most tags, and reopens every unclosed `<b>` or
//! `<font>` in each paragraph. [`Guard`] stands between the tokenizer and it to prevent both.

use std::borrow::Cow;
use std::cell::{Cell, Ref, RefCell};
use std::collections::HashMap;

use html5ever::interface::{ElementFlags, NodeOrText, QuirksMode, Tracer, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::tokenizer::{
    BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts,
};
use html5ever::tree_builder::{TreeBuilder, TreeBuilderOpts};
use html5ever::{Attribute, LocalName, QualName, TokenizerResult, local_name, ns};

use super::flatten::Flattener;
use super::outline::is_block;
use super::tree::{Content, Element, NodeId, ROOT, Tree};
use super::{PageError, attribute_limit};

/// Deeper elements are flattened, as browsers flatten them; their text is kept.
const MAX_DEPTH: usize = 512;

/// The limits are checked after each piece. A tag that spans no whole piece is cheap whatever it holds.
const PIECE_BYTES: usize = 8 << 10;

pub(super) fn parse(html: &str) -> Result<Tree, PageError> {
    match build(html, None) {
        Err(PageError::TooLarge) => build(html, Some(Flattener::default())),
        built => built,
    }
}

fn build(html: &str, flattener: Option<Flattener>) -> Result<Tree, PageError> {
    let sink = Sink {
        attribute_lists: Cell::new(0),
        tree: RefCell::new(Tree::new()),
        unnamed: RefCell::new(QualName::new(None, ns!(), local_name!(""))),
    };
    // Without scripting, what `<noscript>` holds is parsed as markup.
    let options = TreeBuilderOpts {
        scripting_enabled: false,
        ..TreeBuilderOpts::default()
    };
    let guard = Guard {
        builder: TreeBuilder::new(sink, options),
        depth_bound: Cell::new(0),
        saturated: Cell::new(false),
        dropped: RefCell::default(),
        saw_token: Cell::new(false),
        flattener: flattener.map(RefCell::new),
    };
    let tokenizer = Tokenizer::new(guard, TokenizerOpts::default());
    let (queue, mut rest) = (BufferQueue::default(), html);
    // Where the token that is being read may have started, until that has been checked.
    let mut unchecked = Some(html);
    while !rest.is_empty() {
        let end = (PIECE_BYTES..rest.len()).find(|&at| rest.is_char_boundary(at));
        let (piece, after) = rest.split_at(end.unwrap_or(rest.len()));
        queue.push_back(StrTendril::from_slice(piece));
        while !matches!(tokenizer.feed(&queue), TokenizerResult::Done) {}
        let sink = &tokenizer.sink.builder.sink;
        if sink.tree.borrow().len() + sink.attribute_lists.get() > crate::max_nodes(html) {
            return Err(PageError::TooLarge);
        }
        if tokenizer.sink.saw_token.take() {
            unchecked = Some(rest);
        } else if let Some(from) = unchecked.take()
            && attribute_limit::is_exceeded(from.as_bytes(), from.len() - after.len())
        {
            return Err(PageError::TooManyAttributes);
        }
        rest = after;
    }
    tokenizer.end();
    Ok(tokenizer.sink.builder.sink.finish())
}

struct Guard {
    builder: TreeBuilder<NodeId, Sink>,
    /// The depth when it was last counted, plus the elements opened since.
    depth_bound: Cell<usize>,
    /// The limit was reached, and nothing has been closed since.
    saturated: Cell<bool>,
    /// How many start tags of each name were dropped and still await their end tag.
    dropped: RefCell<HashMap<LocalName, usize>>,
    saw_token: Cell<bool>,
    flattener: Option<RefCell<Flattener>>,
}

impl Guard {
    /// Whether the tree builder should see this tag.
    fn admits(&self, tag: &Tag) -> bool {
        let mut dropped = self.dropped.borrow_mut();
        if tag.kind == TagKind::EndTag {
            if let Some(waiting @ 1..) = dropped.get_mut(&tag.name) {
                *waiting -= 1;
                return false;
            }
            self.saturated.set(false);
            return true;
        }
        let foreign = self.adjusted_current_node_present_but_not_in_html_namespace();
        if (cannot_nest(&tag.name) && !foreign) || self.has_room() {
            return true;
        }
        *dropped.entry(tag.name.clone()).or_default() += 1;
        false
    }

    fn has_room(&self) -> bool {
        if self.depth_bound.get() >= MAX_DEPTH && !self.saturated.get() {
            let open = Count::default();
            self.builder.trace_handles(&open);
            self.depth_bound.set(open.0.get());
            self.saturated.set(open.0.get() >= MAX_DEPTH);
        }
        self.depth_bound.set(self.depth_bound.get() + 1);
        !self.saturated.get()
    }
}

impl TokenSink for Guard {
    type Handle = NodeId;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<NodeId> {
        if !matches!(token, Token::ParseError(_)) {
            self.saw_token.set(true);
        }
        let token = match &self.flattener {
            Some(flattener) => flattener.borrow_mut().pass(token, |opening| {
                _ = self.builder.process_token(opening, line);
            }),
            None => Some(token),
        };
        let Some(token) = token else {
            return TokenSinkResult::Continue;
        };
        let Token::TagToken(mut tag) = token else {
            return self.builder.process_token(token, line);
        };
        if is_formatting(&tag.name) {
            // An inline element that means nothing here and is never reopened.
            tag.name = local_name!("bdi");
        }
        if !self.admits(&tag) {
            if !is_block(&tag.name) {
                return TokenSinkResult::Continue;
            }
            (tag.kind, tag.name) = (TagKind::StartTag, local_name!("br"));
            tag.attrs.clear();
        }
        // XHTML's `<script src="…"/>` would otherwise swallow the page.
        let close = tag.self_closing && tag.kind == TagKind::StartTag && holds_raw_text(&tag.name);
        let end = close.then(|| Tag {
            kind: TagKind::EndTag,
            attrs: Vec::new(),
            ..tag.clone()
        });
        let result = self.builder.process_token(Token::TagToken(tag), line);
        match (end, &result) {
            (Some(end), TokenSinkResult::RawData(_)) => {
                let _ = self.builder.process_token(Token::TagToken(end), line);
                TokenSinkResult::Continue
            }
            _ => result,
        }
    }

    fn end(&self) {
        self.builder.end();
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.builder
            .adjusted_current_node_present_but_not_in_html_namespace()
    }
}

fn is_formatting(name: &LocalName) -> bool {
    is_tag!(name, "b" "big" "code" "em" "font" "i" "nobr" "s" "small" "strike" "strong" "tt" "u")
}

pub(super) fn holds_raw_text(name: &LocalName) -> bool {
    is_tag!(name, "script" "style" "title" "textarea" "iframe" "noembed" "noframes" "xmp")
}

/// A new `<a>` closes the one before it.
fn cannot_nest(name: &LocalName) -> bool {
    holds_raw_text(name) || is_tag!(name, "a" "br" "img" "meta" "base")
}

#[derive(Default)]
struct Count(Cell<usize>);

impl Tracer for Count {
    type Handle = NodeId;

    fn trace_handle(&self, _: &NodeId) {
        self.0.set(self.0.get() + 1);
    }
}

struct Sink {
    tree: RefCell<Tree>,
    unnamed: RefCell<QualName>,
    /// Room for four attributes takes as much as a node.
    attribute_lists: Cell<usize>,
}

impl Sink {
    fn insert(&self, parent: NodeId, next: Option<NodeId>, child: NodeOrText<NodeId>) {
        match child {
            NodeOrText::AppendNode(id) => self.tree.borrow_mut().insert(parent, next, id),
            NodeOrText::AppendText(text) => self.tree.borrow_mut().insert_text(parent, next, text),
        }
    }
}

impl TreeSink for Sink {
    type Handle = NodeId;
    type Output = Tree;
    type ElemName<'a> = Ref<'a, QualName>;

    fn finish(self) -> Tree {
        self.tree.into_inner()
    }

    fn get_document(&self) -> NodeId {
        ROOT
    }

    fn elem_name<'a>(&'a self, target: &'a NodeId) -> Ref<'a, QualName> {
        let name = Ref::filter_map(self.tree.borrow(), |tree| match tree.content(*target) {
            Content::Element(element) => Some(&element.name),
            _ => None,
        });
        name.unwrap_or_else(|_| self.unnamed.borrow())
    }

    fn create_element(
        &self,
        name: QualName,
        attributes: Vec<Attribute>,
        _: ElementFlags,
    ) -> NodeId {
        (self.attribute_lists).update(|lists| lists + attributes.capacity().div_ceil(4));
        self.tree
            .borrow_mut()
            .create(Content::Element(Element { name, attributes }))
    }

    fn create_comment(&self, _: StrTendril) -> NodeId {
        self.tree.borrow_mut().create(Content::Nothing)
    }

    fn create_pi(&self, _: StrTendril, _: StrTendril) -> NodeId {
        self.tree.borrow_mut().create(Content::Nothing)
    }

    fn append(&self, parent: &NodeId, child: NodeOrText<NodeId>) {
        self.insert(*parent, None, child);
    }

    fn append_before_sibling(&self, sibling: &NodeId, child: NodeOrText<NodeId>) {
        let parent = self.tree.borrow().parent(*sibling);
        if let Some(parent) = parent {
            self.insert(parent, Some(*sibling), child);
        }
    }

    fn append_based_on_parent_node(
        &self,
        table: &NodeId,
        above: &NodeId,
        child: NodeOrText<NodeId>,
    ) {
        let parent = self.tree.borrow().parent(*table);
        match parent {
            Some(parent) => self.insert(parent, Some(*table), child),
            None => self.insert(*above, None, child),
        }
    }

    fn get_template_contents(&self, template: &NodeId) -> NodeId {
        *template
    }

    fn same_node(&self, a: &NodeId, b: &NodeId) -> bool {
        a == b
    }

    fn remove_from_parent(&self, target: &NodeId) {
        self.tree.borrow_mut().detach(*target);
    }

    fn reparent_children(&self, from: &NodeId, to: &NodeId) {
        let mut tree = self.tree.borrow_mut();
        while let Some(child) = tree.first_child(*from) {
            tree.insert(*to, None, child);
        }
    }

    // None of these bears on a page's text.
    fn parse_error(&self, _: Cow<'static, str>) {}
    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}
    fn set_quirks_mode(&self, _: QuirksMode) {}
    fn add_attrs_if_missing(&self, _: &NodeId, _: Vec<Attribute>) {}
}
