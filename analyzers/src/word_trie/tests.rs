use fastrand::Rng;

use super::*;

fn word(random: &mut Rng) -> String {
    let character = |random: &mut Rng| match random.u8(..8) {
        0 => random.char('一'..'龥'),
        _ => ['a', '中', '文', '𠮷', '𠮶', '\u{FFFF}', '\0'][random.usize(..7)],
    };
    (0..random.usize(1..7)).map(|_| character(random)).collect()
}

fn prefixes(trie: &WordTrie<usize>, text: &str) -> Vec<(usize, usize)> {
    trie.prefixes(text.chars().map(u32::from)).collect()
}

fn packed(trie: &WordTrie<usize>) -> Vec<u8> {
    let mut bytes = Vec::new();
    trie.pack(&mut bytes);
    bytes
}

#[test]
fn a_packed_trie_has_the_words_and_values_that_were_added() {
    let random = &mut Rng::with_seed(1);
    for (count, values) in [(0, 1), (1, 1), (40, 1), (3000, 300), (200_000, usize::MAX)] {
        let words: Vec<String> = (0..count).map(|_| word(random)).collect();
        let mut trie = WordTrie::default();
        (words.iter()).for_each(|word| trie.insert(word, random.usize(..values)));
        let bytes = packed(&trie);
        let unpacked = WordTrie::unpack(&mut bytes.clone().into()).unwrap();
        assert_eq!(unpacked.is_empty(), count == 0);
        assert_eq!(packed(&unpacked), bytes);
        let others: Vec<String> = (0..1000).map(|_| word(random)).collect();
        for text in words.iter().take(5000).chain(&others) {
            assert_eq!(prefixes(&unpacked, text), prefixes(&trie, text), "{text:?}");
        }
    }
}

#[test]
fn the_order_of_words_does_not_change_the_bytes() {
    let random = &mut Rng::with_seed(2);
    let words: Vec<String> = (0..500).map(|_| word(random)).collect();
    let (mut forward, mut backward) = (WordTrie::default(), WordTrie::default());
    for (first, last) in words.iter().zip(words.iter().rev()) {
        forward.insert(first, first.len());
        backward.insert(last, last.len());
    }
    assert_eq!(packed(&forward), packed(&backward));
}
