//! A trie that words can be added to: a hash table of its edges.

use foldhash::HashMap;

use super::{Node, ROOT};

pub(crate) struct GrowingTrie<V> {
    /// From a node and a UTF-16 unit to the next node. Node `n` has the value `values[n - 1]`.
    edges: HashMap<(Node, u16), Node>,
    values: Vec<Option<V>>,
}

impl<V: Copy> GrowingTrie<V> {
    pub fn new() -> Self {
        Self {
            edges: HashMap::default(),
            values: Vec::new(),
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn insert(&mut self, word: &str, value: V) {
        let mut node = ROOT;
        for unit in word.encode_utf16() {
            node = *self.edges.entry((node, unit)).or_insert_with(|| {
                self.values.push(None);
                self.values.len() as Node
            });
        }
        self.values[node as usize - 1] = Some(value);
    }

    #[inline]
    pub fn child(&self, node: Node, unit: u16) -> Option<Node> {
        self.edges.get(&(node, unit)).copied()
    }

    #[inline]
    pub fn value(&self, node: Node) -> Option<V> {
        *self.values.get((node as usize).wrapping_sub(1))?
    }

    /// Visits each node's value and its children's labels: breadth first, and siblings by label.
    pub fn breadth_first(&self, mut visit: impl FnMut(Option<V>, &mut dyn Iterator<Item = u16>)) {
        let mut edges: Vec<_> = self.edges.iter().map(|(&from, &to)| (from, to)).collect();
        edges.sort_unstable_by_key(|&((node, unit), _)| u64::from(node) << 16 | u64::from(unit));
        let mut starts = vec![0_u32; self.values.len() + 2];
        for &((node, _), _) in &edges {
            starts[node as usize + 1] += 1;
        }
        for node in 1..starts.len() {
            starts[node] += starts[node - 1];
        }
        let (mut order, mut next) = (vec![ROOT], 0);
        while let Some(&node) = order.get(next) {
            let own = &edges[starts[node as usize] as usize..starts[node as usize + 1] as usize];
            order.extend(own.iter().map(|&(_, child)| child));
            visit(
                self.value(node),
                &mut own.iter().map(|&((_, unit), _)| unit),
            );
            next += 1;
        }
    }
}
