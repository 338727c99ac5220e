//! A trie that is used where it lies, in a mapped file: under three bytes a node, so that
//! verifying all of it costs a search next to nothing. `docs/format.md` gives the layout.
//!
//! Nodes are numbered breadth first, so a node's children follow those of all earlier nodes, and
//! counting bits finds them. Every read is checked: wrong bytes lose words, and never panic.

use bytes::Bytes;
use foldhash::HashMap;

use super::growing::GrowingTrie;
use super::{Node, ROOT, Value};

const BLOCK_NODES: u32 = 32;

/// What a block says of each of its nodes.
#[derive(Clone, Copy)]
enum Mark {
    Word,
    OneChild,
    SeveralChildren,
}

/// For each [`Mark`], a bit for each node, and how many earlier nodes have it.
type Block = [[u32; 2]; 3];

pub(crate) struct PackedTrie {
    /// Of the edge into each node but the root.
    labels: Bytes,
    blocks: Bytes,
    /// A running total of the children of nodes that have several, from 0.
    totals: Bytes,
    /// For each word, which of `values` it has.
    numbers: Bytes,
    values: Bytes,
    /// The root's child by each label, or the root. Every character of a text is looked up here.
    from_root: Vec<Node>,
}

/// The fewest bytes that can number so many values.
fn number_bytes(values: usize) -> usize {
    match values {
        0..=1 => 0,
        2..=0x1_0000 => 2,
        _ => 4,
    }
}

pub(super) fn pack<V: Value>(trie: &GrowingTrie<V>, out: &mut Vec<u8>) {
    let (mut labels, mut blocks) = (Vec::new(), Vec::<Block>::new());
    let (mut totals, mut total) = (vec![0_u32], 0);
    let (mut numbers, mut values, mut known) = (Vec::new(), Vec::new(), HashMap::default());
    let (mut node, mut counts) = (ROOT, [0; 3]);
    trie.breadth_first(|value, children| {
        if node % BLOCK_NODES == 0 {
            blocks.push(counts.map(|before| [0, before]));
        }
        let mut mark = |mark: Mark| {
            blocks[(node / BLOCK_NODES) as usize][mark as usize][0] |= 1 << (node % BLOCK_NODES);
            counts[mark as usize] += 1;
        };
        if let Some(bits) = value.map(V::to_bits) {
            mark(Mark::Word);
            numbers.push(*known.entry(bits).or_insert_with(|| {
                values.push(bits.to_le_bytes());
                values.len() as u32 - 1
            }));
        }
        let before = labels.len();
        labels.extend(children.map(u16::to_le_bytes));
        match labels.len() - before {
            0 => {}
            1 => mark(Mark::OneChild),
            several => {
                mark(Mark::SeveralChildren);
                total += several as u32;
                totals.push(total);
            }
        }
        node += 1;
    });
    let narrowed = |integers: &[u32], bytes| -> Vec<u8> {
        let low_bytes = |integer: &u32| integer.to_le_bytes().into_iter().take(bytes);
        integers.iter().flat_map(low_bytes).collect()
    };
    write_tables(
        [
            labels.as_flattened(),
            &narrowed(blocks.as_flattened().as_flattened(), 4),
            &narrowed(&totals, 4),
            &narrowed(&numbers, number_bytes(values.len())),
            values.as_flattened(),
        ],
        out,
    );
}

fn write_tables(tables: [&[u8]; 5], out: &mut Vec<u8>) {
    for table in tables {
        out.extend((table.len() as u64).to_le_bytes());
        out.extend(table);
    }
}

fn take_table(input: &mut Bytes) -> Option<Bytes> {
    let (len, rest) = input.split_first_chunk()?;
    let len = usize::try_from(u64::from_le_bytes(*len)).ok();
    let len = len.filter(|&len| len <= rest.len())?;
    Some(input.split_to(8 + len).slice(8..))
}

#[inline]
fn row<const N: usize>(table: &[u8], index: u32) -> Option<[u8; N]> {
    table.as_chunks().0.get(index as usize).copied()
}

impl PackedTrie {
    /// Takes one off the front of `input`.
    pub fn take(input: &mut Bytes) -> Option<Self> {
        let mut trie = Self {
            labels: take_table(input)?,
            blocks: take_table(input)?,
            totals: take_table(input)?,
            numbers: take_table(input)?,
            values: take_table(input)?,
            from_root: Vec::new(),
        };
        let (first, labels) = trie.children(ROOT)?;
        let labels = labels.iter().map(|&label| u16::from_le_bytes(label));
        let mut from_root = vec![ROOT; labels.clone().max().map_or(0, usize::from) + 1];
        for (offset, label) in labels.enumerate() {
            from_root[usize::from(label)] = first.wrapping_add(offset as Node);
        }
        trie.from_root = from_root;
        Some(trie)
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        let tables = [
            &self.labels,
            &self.blocks,
            &self.totals,
            &self.numbers,
            &self.values,
        ];
        write_tables(tables.map(|table| &table[..]), out);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.labels.is_empty()
    }

    /// Whether the node has the mark, and how many earlier nodes do.
    #[inline]
    fn rank(&self, node: Node, mark: Mark) -> Option<(bool, u32)> {
        let pair = u64::from_le_bytes(row(&self.blocks, node / BLOCK_NODES * 3 + mark as u32)?);
        let (bits, before, bit) = (pair as u32, (pair >> 32) as u32, 1 << (node % BLOCK_NODES));
        let earlier = before.checked_add((bits & (bit - 1)).count_ones())?;
        Some((bits & bit != 0, earlier))
    }

    /// The first child, and the labels of all.
    #[inline]
    fn children(&self, node: Node) -> Option<(Node, &[[u8; 2]])> {
        let (has_one, only_children) = self.rank(node, Mark::OneChild)?;
        let (has_several, rank) = self.rank(node, Mark::SeveralChildren)?;
        let total = |rank| row(&self.totals, rank).map(u32::from_le_bytes);
        let start = only_children.checked_add(total(rank)?)?;
        let end = match has_several {
            true => only_children.checked_add(total(rank.checked_add(1)?)?)?,
            false => start.checked_add(has_one.into())?,
        };
        let labels = self.labels.as_chunks().0.get(start as usize..end as usize);
        Some((start.checked_add(1)?, labels?))
    }

    #[inline]
    pub fn child(&self, node: Node, unit: u16) -> Option<Node> {
        if node == ROOT {
            let child = self.from_root.get(usize::from(unit));
            return child.copied().filter(|&child| child != ROOT);
        }
        let (first, labels) = self.children(node)?;
        let offset = labels.binary_search_by_key(&unit, |&label| u16::from_le_bytes(label));
        Some(first + offset.ok()? as Node)
    }

    #[inline]
    pub fn value(&self, node: Node) -> Option<u64> {
        let (true, word) = self.rank(node, Mark::Word)? else {
            return None;
        };
        let number = match number_bytes(self.values.len() / 8) {
            0 => 0,
            2 => u16::from_le_bytes(row(&self.numbers, word)?).into(),
            _ => u32::from_le_bytes(row(&self.numbers, word)?),
        };
        row(&self.values, number).map(u64::from_le_bytes)
    }

    /// Each value that a word has.
    pub fn values(&self) -> impl Iterator<Item = u64> {
        let values = self.values.as_chunks().0.iter();
        values.map(|&value| u64::from_le_bytes(value))
    }
}
