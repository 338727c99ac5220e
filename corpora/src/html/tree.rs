//! The document tree, in one vector, so that no depth can overflow the stack.

use html5ever::tendril::StrTendril;
use html5ever::{Attribute, LocalName, QualName, ns};

pub(super) type NodeId = u32;

pub(super) const ROOT: NodeId = 0;

pub(super) struct Element {
    pub name: QualName,
    pub attributes: Vec<Attribute>,
}

impl Element {
    pub fn tag(&self) -> &LocalName {
        &self.name.local
    }

    /// False inside SVG and MathML, where `<title>` is not the page's title.
    pub fn is_html(&self) -> bool {
        self.name.ns == ns!(html)
    }

    pub fn attribute(&self, name: LocalName) -> Option<&str> {
        let found = self
            .attributes
            .iter()
            .find(|attribute| attribute.name.local == name)?;
        Some(&found.value)
    }
}

pub(super) enum Content {
    Element(Element),
    Text(StrTendril),
    /// The root, or a comment.
    Nothing,
}

struct Node {
    content: Content,
    parent: Option<NodeId>,
    previous: Option<NodeId>,
    next: Option<NodeId>,
    first_child: Option<NodeId>,
    last_child: Option<NodeId>,
}

pub(super) struct Tree {
    nodes: Vec<Node>,
}

/// Receives the tree in document order.
pub(super) trait Visitor<'t> {
    /// Returns whether to go inside. If so, `leave` follows the element's content.
    fn enter(&mut self, element: &'t Element) -> bool;
    fn leave(&mut self, element: &'t Element);
    fn text(&mut self, text: &'t str);
}

impl Tree {
    pub fn new() -> Self {
        let mut tree = Self { nodes: Vec::new() };
        tree.create(Content::Nothing);
        tree
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id as usize]
    }

    pub fn content(&self, id: NodeId) -> &Content {
        &self.node(id).content
    }

    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        self.node(id).parent
    }

    pub fn first_child(&self, id: NodeId) -> Option<NodeId> {
        self.node(id).first_child
    }

    pub fn create(&mut self, content: Content) -> NodeId {
        let (parent, previous, next, first_child, last_child) = (None, None, None, None, None);
        self.nodes.push(Node {
            content,
            parent,
            previous,
            next,
            first_child,
            last_child,
        });
        (self.nodes.len() - 1) as NodeId
    }

    fn child_before(&self, parent: NodeId, next: Option<NodeId>) -> Option<NodeId> {
        next.map_or(self.node(parent).last_child, |next| {
            self.node(next).previous
        })
    }

    /// Moves `id` under `parent`: before the child `next`, or to the end.
    pub fn insert(&mut self, parent: NodeId, next: Option<NodeId>, id: NodeId) {
        self.detach(id);
        let previous = self.child_before(parent, next);
        self.node_mut(id).parent = Some(parent);
        self.link(parent, previous, Some(id));
        self.link(parent, Some(id), next);
    }

    /// As [`Self::insert`], but text that follows text joins it.
    pub fn insert_text(&mut self, parent: NodeId, next: Option<NodeId>, text: StrTendril) {
        if let Some(previous) = self.child_before(parent, next)
            && let Content::Text(before) = &mut self.node_mut(previous).content
        {
            return before.push_tendril(&text);
        }
        let id = self.create(Content::Text(text));
        self.insert(parent, next, id);
    }

    pub fn detach(&mut self, id: NodeId) {
        let node = self.node_mut(id);
        let (previous, next) = (node.previous.take(), node.next.take());
        if let Some(parent) = node.parent.take() {
            self.link(parent, previous, next);
        }
    }

    /// Makes two children of `parent` neighbours; `None` stands for either end.
    fn link(&mut self, parent: NodeId, left: Option<NodeId>, right: Option<NodeId>) {
        match left {
            Some(left) => self.node_mut(left).next = right,
            None => self.node_mut(parent).first_child = right,
        }
        match right {
            Some(right) => self.node_mut(right).previous = left,
            None => self.node_mut(parent).last_child = left,
        }
    }

    pub fn walk<'t>(&'t self, visitor: &mut impl Visitor<'t>) {
        let mut open: Vec<(&Node, &Element)> = Vec::new();
        let mut next = self.first_child(ROOT);
        loop {
            let Some(node) = next.map(|id| self.node(id)) else {
                let Some((node, element)) = open.pop() else {
                    return;
                };
                visitor.leave(element);
                next = node.next;
                continue;
            };
            next = node.next;
            match &node.content {
                Content::Element(element) if visitor.enter(element) => {
                    open.push((node, element));
                    next = node.first_child;
                }
                Content::Text(text) => visitor.text(text),
                _ => {}
            }
        }
    }
}
