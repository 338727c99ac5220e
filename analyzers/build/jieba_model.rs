//! jieba's dictionary as a double-array trie, and its hidden Markov model as a flat table.
//!
//! One trie holds the words both as written and folded, since nearly all are the same. It is written
//! out for each version of the fold tables, with that version's frequencies.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::read_to_string;
use std::ops::Range;

use flate2::read::GzDecoder;

use crate::fold_table::Forms;
use crate::layout::{HAN, Node, TAGS, UNSEEN, edge_bit};

pub struct Dictionary {
    /// The label of each code point of the basic plane; 0 if no word holds it.
    pub labels: Vec<u16>,
    pub nodes: [Vec<Node>; 2],
    /// The tag number of the word that ends at each node.
    pub tags: Vec<u8>,
    /// What a node's frequency numbers stand for. Numbers 0 and 1 are frequencies 0 and 1.
    pub log_frequencies: Vec<f64>,
    pub total: u64,
    /// The few words that have upper-case letters, with their frequencies.
    pub cased_words: Vec<(String, u32)>,
}

pub fn unpack(name: &str) -> String {
    let file = File::open(format!("data/jieba/{name}")).expect("the data is part of the package");
    read_to_string(GzDecoder::new(file)).expect("gzipped UTF-8")
}

/// For each character of [`HAN`], its log probability in the states B, M, E and S.
pub fn emissions() -> Vec<f64> {
    let mut table = vec![UNSEEN; HAN.count() * 4];
    for line in unpack("emissions.txt.gz").lines() {
        let fields: Vec<&str> = line.split(' ').collect();
        let state = "BMES".find(fields[0]).expect("a state");
        let code = fields[1].encode_utf16().next().expect("a character");
        table[usize::from(code - HAN.start()) * 4 + state] = fields[2].parse().expect("a number");
    }
    table
}

pub fn tag_number(tag: &str) -> u8 {
    TAGS.binary_search(&tag).expect("one of jieba's tags") as u8
}

/// A word with its frequency as written and among the folded words of each version, and its tag number.
type Word = (Vec<u16>, [u32; 3], u8);

fn folded_codes(forms: &Forms) -> Vec<u16> {
    let mut fold = vec![0_u16; 0x10000];
    for c in '\0'..='\u{D7FF}' {
        // A word with a character whose fold is outside the basic plane can never match.
        forms.steps().apply(c, |folded| {
            fold[c as usize] = u16::try_from(u32::from(folded)).unwrap_or(c as u16)
        });
    }
    fold
}

pub fn dictionary(versions: &[Forms; 2]) -> Dictionary {
    let [fold, refold] = versions.each_ref().map(folded_codes);
    let (mut words, mut cased_words) = (Vec::<Word>::new(), Vec::new());
    let (mut refolded_words, mut used_later) = (Vec::<Word>::new(), vec![false; 0x10000]);
    let (mut total, mut uses) = (0, vec![0_u32; 0x10000]);
    for line in unpack("dict.txt.gz").lines() {
        let mut fields = line.split(' ');
        let word = fields.next().expect("a word");
        let frequency: u32 = fields
            .next()
            .and_then(|field| field.parse().ok())
            .expect("a frequency");
        let tag = tag_number(fields.next().expect("a tag"));
        total += u64::from(frequency);
        if word.bytes().any(|byte| byte.is_ascii_uppercase()) {
            cased_words.push((word.to_owned(), frequency));
        }
        let written: Vec<u16> = word.encode_utf16().collect();
        let folded: Vec<u16> = written
            .iter()
            .map(|&code| fold[usize::from(code)])
            .collect();
        written
            .iter()
            .chain(&folded)
            .for_each(|&code| uses[usize::from(code)] += 1);
        let is_refolded = |&code: &u16| refold[usize::from(code)] != fold[usize::from(code)];
        let mut in_second = frequency;
        if written.iter().any(is_refolded) {
            let refolded = written.iter().map(|&code| refold[usize::from(code)]);
            refolded_words.push((refolded.collect(), [0, 0, frequency], tag));
            in_second = 0;
        }
        if written == folded {
            words.push((written, [frequency, frequency, in_second], tag));
        } else {
            words.push((written, [frequency, 0, 0], tag));
            words.push((folded, [0, frequency, in_second], tag));
        }
    }
    // Last, so that they change no tag or label of the first version.
    for &code in refolded_words.iter().flat_map(|word| &word.0) {
        used_later[usize::from(code)] = true;
    }
    words.append(&mut refolded_words);
    words.sort_by(|a, b| a.0.cmp(&b.0));
    words.dedup_by(|later, kept| {
        let same = later.0 == kept.0;
        if same {
            if later.1[0] > 0 {
                kept.2 = later.2;
            }
            let ([a, b, c], [x, y, z]) = (kept.1, later.1);
            kept.1 = [a.max(x), b + y, c + z];
        }
        same
    });

    let labels = labels_by_use(&uses, &used_later);
    let mut numbers: BTreeMap<u32, u16> = words
        .iter()
        .flat_map(|word| word.1)
        .map(|f| (f, 0))
        .collect();
    numbers.insert(1, 0);
    numbers
        .values_mut()
        .zip(0..)
        .for_each(|(number, i)| *number = i);
    let log_frequencies = numbers
        .keys()
        .map(|&frequency| f64::from(frequency).ln())
        .collect();
    let (nodes, tags) = double_array(&trie(&words, &labels, &numbers));
    Dictionary {
        labels,
        nodes,
        tags,
        log_frequencies,
        total,
        cased_words,
    }
}

/// Common characters get small labels, which keeps a node's children close together.
fn labels_by_use(uses: &[u32], used_later: &[bool]) -> Vec<u16> {
    let mut codes: Vec<usize> = (0..uses.len())
        .filter(|&code| uses[code] > 0 || used_later[code])
        .collect();
    codes.sort_by_key(|&code| Reverse(uses[code]));
    let mut labels = vec![0; uses.len()];
    codes
        .into_iter()
        .zip(1..)
        .for_each(|(code, label)| labels[code] = label);
    labels
}

#[derive(Default)]
struct TrieNode {
    label: u16,
    frequencies: [u16; 3],
    tag: u8,
    children: Range<usize>,
}

/// The trie of sorted `words`, breadth first, so that siblings are adjacent.
fn trie(words: &[Word], labels: &[u16], numbers: &BTreeMap<u32, u16>) -> Vec<TrieNode> {
    let mut nodes = vec![TrieNode::default()];
    let mut below = vec![(words, 0)];
    let mut parent = 0;
    while let Some(&(words, depth)) = below.get(parent) {
        let first_child = nodes.len();
        for group in words.chunk_by(|a, b| a.0[depth] == b.0[depth]) {
            let (word, frequencies, tag) = &group[0];
            let ends_here = word.len() == depth + 1;
            let frequencies = if ends_here {
                frequencies.map(|f| numbers[&f])
            } else {
                [0; 3]
            };
            nodes.push(TrieNode {
                label: labels[usize::from(word[depth])],
                frequencies,
                tag: *tag,
                children: 0..0,
            });
            below.push((&group[usize::from(ends_here)..], depth + 1));
        }
        nodes[parent].children = first_child..nodes.len();
        parent += 1;
    }
    nodes
}

/// Gives each parent a base of its own at which all its children find free slots, widest first.
fn double_array(trie: &[TrieNode]) -> ([Vec<Node>; 2], Vec<u8>) {
    let mut parents: Vec<usize> = (0..trie.len())
        .filter(|&i| !trie[i].children.is_empty())
        .collect();
    parents.sort_by_key(|&i| Reverse(trie[i].children.len()));
    let (mut slots, mut taken_bases) = (Bits::new(), Bits::new());
    taken_bases.set(Node::LEAF_BASE);
    let mut bases = vec![Node::LEAF_BASE; trie.len()];
    let (mut from, mut width) = (0, 0);
    for &parent in &parents {
        let children = &trie[trie[parent].children.clone()];
        // Where one parent did not fit, another of about its width is unlikely to.
        if children.len().ilog2() != width {
            (from, width) = (0, children.len().ilog2());
        }
        bases[parent] = loop {
            let mut free = !taken_bases.window(from);
            for child in children {
                free &= !slots.window(from + usize::from(child.label));
                if free == 0 {
                    break;
                }
            }
            if free != 0 {
                break from + free.trailing_zeros() as usize;
            }
            from += 64;
        };
        from = from.saturating_sub(256);
        taken_bases.set(bases[parent]);
        children
            .iter()
            .for_each(|child| slots.set(bases[parent] + usize::from(child.label)));
    }
    assert_eq!(
        bases[0],
        Node::ROOT_BASE,
        "the root is the widest node, and is placed first"
    );

    let highest_base = bases.iter().max().expect("a root");
    let len = highest_base + trie[0].children.len() * 2;
    let (mut nodes, mut tags) = ([(); 2].map(|()| vec![Node::VACANT; len]), vec![0; len]);
    for parent in parents {
        for i in trie[parent].children.clone() {
            let TrieNode {
                label, frequencies, ..
            } = trie[i];
            let slot = bases[parent] + usize::from(label);
            for (nodes, &folded) in nodes.iter_mut().zip(&frequencies[1..]) {
                nodes[slot] = Node::new(label, bases[i], [frequencies[0], folded]);
            }
            tags[slot] = trie[i].tag;
        }
    }
    (nodes, tags)
}

/// Has the [`edge_bit`] of each node set.
pub fn edge_filter(nodes: &[Node]) -> Vec<u8> {
    let mut filter = vec![0; edge_bit(nodes.len(), 0).div_ceil(8)];
    for (slot, node) in (nodes.iter().enumerate()).filter(|(_, node)| node.0 != Node::VACANT.0) {
        let bit = edge_bit(slot, node.label());
        filter[bit / 8] |= 1 << (bit % 8);
    }
    filter
}

struct Bits(Vec<u64>);

impl Bits {
    fn new() -> Self {
        Self(vec![0; Node::MAX_BASE / 64 * 2])
    }

    fn set(&mut self, at: usize) {
        self.0[at / 64] |= 1 << (at % 64);
    }

    /// The 64 bits from `at` on.
    fn window(&self, at: usize) -> u64 {
        ((u128::from(self.0[at / 64 + 1]) << 64 | u128::from(self.0[at / 64])) >> (at % 64)) as u64
    }
}
