use super::*;
use crate::codec::Output;
use crate::codec::packing::SLACK;
use crate::error::Decoded;
use std::collections::BTreeMap;

/// Each document's positions, marked as a list gives them back.
type Model = BTreeMap<u32, Vec<u32>>;

#[derive(Clone, Copy, PartialEq)]
enum Positions {
    Kept,
    Dropped,
}

fn random_list(random: &mut fastrand::Rng, docs: usize, documents: u32) -> Model {
    let mut list = BTreeMap::new();
    while list.len() < docs {
        let count = if random.u8(..50) == 0 {
            random.u32(100..400)
        } else {
            random.u32(1..3)
        };
        let mut positions: Vec<u32> = (0..count)
            .map(|_| random.u32(..70_000) | if random.u8(..8) == 0 { 0 } else { IN_TEXT })
            .collect();
        positions.sort_unstable();
        // Some stand close together, as in a corpus that is sorted by topic.
        let among = if random.u8(..4) == 0 {
            documents / 50
        } else {
            documents
        };
        list.insert(random.u32(..among), positions);
    }
    list
}

fn encoded(postings: &Postings, documents: u32, layouts: Layouts) -> Vec<u8> {
    let mut out = Output::default();
    postings.encode(documents, layouts, &mut Default::default(), &mut out);
    [out.bytes(), &[0xff; SLACK]].concat()
}

fn collected(model: &Model, positions: Positions) -> Postings {
    let occurrence = |doc: u32, at: u32| {
        u64::from(doc) << 33 | u64::from(at >> 31) << 32 | u64::from(at & !IN_TEXT)
    };
    let occurrences: Vec<u64> = model
        .iter()
        .flat_map(|(&doc, all)| all.iter().map(move |&at| occurrence(doc, at)))
        .collect();
    let mut postings = Postings::default();
    match positions {
        Positions::Kept => postings.collect(&occurrences, model.len() as u32),
        Positions::Dropped => {
            let runs = occurrences.chunks(7).map(|run| run.iter().copied());
            postings.count(runs, model.len());
        }
    }
    postings
}

/// Returns whether the list came out in the layout for random access.
fn round_trip(model: &Model, documents: u32, positions: Positions, layouts: Layouts) -> bool {
    let mut postings = collected(model, positions);
    let bytes = encoded(&postings, documents, layouts);
    let list = List::read(&bytes, documents).unwrap();

    list.verify_lookups().unwrap();
    assert_counts(&list, model, documents);
    if positions == Positions::Kept {
        assert_positions(&list, model);
    }
    postings.clear();
    list.for_each_with_gaps(|doc, frequency, gaps| postings.push(doc, frequency, gaps))
        .unwrap();
    assert_eq!(encoded(&postings, documents, layouts), bytes);
    list.is_random_access()
}

fn assert_counts(list: &List<'_>, model: &Model, documents: u32) {
    let frequency = |doc| {
        let all = model.get(&doc).map_or(&[][..], Vec::as_slice);
        let title = all.iter().filter(|&&at| at < IN_TEXT).count() as u32;
        Frequency {
            text: all.len() as u32 - title,
            title,
        }
    };
    let rows = |columns: &Columns| {
        let row = |row| (columns.docs[row], columns.frequency(row));
        (0..columns.len).map(row).collect::<Vec<_>>()
    };
    let counted = |docs: &[u32]| Vec::from_iter(docs.iter().map(|&doc| (doc, frequency(doc))));
    let held: Vec<u32> = model.keys().copied().collect();
    assert_eq!(list.documents().unwrap(), held);

    let (mut seen, mut columns) = (Vec::new(), Columns::default());
    list.for_each(|doc, frequency| seen.push((doc, frequency)))
        .unwrap();
    assert_eq!(seen, counted(&held));

    seen.clear();
    for window in [0..768, 768..1024, 1024..documents] {
        list.read_window(window, &mut columns).unwrap();
        seen.extend(rows(&columns));
    }
    assert_eq!(seen, counted(&held));

    let all: Vec<u32> = (0..documents).collect();
    let mut shuffled = all.clone();
    fastrand::Rng::with_seed(4).shuffle(&mut shuffled);
    // As many as the list holds, but others.
    shuffled.truncate(held.len());
    for asked in [&held, &all, &shuffled] {
        columns.assign(asked);
        list.probe(&mut columns).unwrap();
        assert_eq!(rows(&columns), counted(asked));
    }
    let mut common = all;
    list.intersect(&mut common).unwrap();
    assert_eq!(common, held);
}

fn assert_positions(list: &List<'_>, model: &Model) {
    let docs: Vec<u32> = model.keys().flat_map(|&doc| [doc, doc + 1]).collect();
    let mut opened = vec![PositionReader::default(); docs.len()];
    list.open(&docs, opened.iter_mut()).unwrap();
    for (doc, mut reader) in docs.iter().zip(opened) {
        let mut expected = model.get(doc).cloned().unwrap_or_default();
        expected.dedup();
        let first = reader.seek(0);
        let found = std::iter::successors(first, |last| reader.seek(last + 1));
        assert!(found.eq(expected.into_iter().map(i64::from)), "{doc}");
    }
}

#[test]
fn every_layout_gives_back_its_documents_counts_and_positions() {
    const DOCUMENTS: u32 = 20_000;
    let mut random = fastrand::Rng::with_seed(2);
    for docs in [1, 1, 1, 1, 2, 127, 128, 129, 256, 320, 500, 1400, 3000] {
        for positions in [Positions::Kept, Positions::Dropped] {
            let model = random_list(&mut random, docs, DOCUMENTS);
            assert!(!round_trip(&model, DOCUMENTS, positions, Layouts::Smallest));
            let is_random_access = round_trip(&model, DOCUMENTS, positions, Layouts::Fastest);
            assert_eq!(is_random_access, docs >= 320);
        }
    }
}

#[test]
fn a_list_may_hold_every_document() {
    let model = (0..1500).map(|doc| (doc, vec![doc | IN_TEXT])).collect();
    assert!(round_trip(&model, 1500, Positions::Kept, Layouts::Fastest));
}

#[test]
fn buckets_count_past_sixteen_bits() {
    // 65,536 documents in a row, which fill their buckets, then one in a hundred.
    let docs = (1 << 16..2 << 16).chain((2 << 16..1_000_000).step_by(100));
    let model = docs.map(|doc| (doc, vec![(doc % 7) | IN_TEXT])).collect();
    assert!(round_trip(
        &model,
        1_000_000,
        Positions::Kept,
        Layouts::Fastest
    ));
}

/// Uses a list in every way that a query does.
fn query(list: &List<'_>, documents: u32) -> Decoded<()> {
    let (mut docs, mut columns) = (list.documents()?, Columns::default());
    list.read_window(0..documents, &mut columns)?;
    List::prefetch([list].into_iter(), &[0, 5, documents - 1])?;
    list.probe(&mut columns)?;
    docs.extend((0..documents).step_by(7));
    columns.assign(&docs);
    list.probe(&mut columns)?;
    let mut opened = vec![PositionReader::default(); docs.len()];
    list.open(&docs, opened.iter_mut())?;
    for mut reader in opened {
        assert_eq!(reader.seek(i64::MAX), None);
    }
    list.intersect(&mut docs)
}

#[test]
fn a_damaged_random_access_list_never_panics_and_is_usable_if_it_passes_its_checks() {
    const DOCUMENTS: u32 = 2000;
    let (mut random, mut caught) = (fastrand::Rng::with_seed(5), 0);
    for docs in [140, 400] {
        let postings = collected(&random_list(&mut random, docs, DOCUMENTS), Positions::Kept);
        let sound = encoded(&postings, DOCUMENTS, Layouts::Fastest);
        // What follows these bytes is position gaps, and any value suits those.
        for at in 0..sound.len().min(1200) {
            let mut bytes = sound.clone();
            bytes[at] = [0, 0xff, random.u8(..)][random.usize(..3)];
            let Ok(list) = List::read(&bytes, DOCUMENTS) else {
                continue;
            };
            let read = list.for_each_with_gaps(|_, _, _| {});
            let is_sound = read.and(list.verify_lookups()).is_ok();
            let is_usable = query(&list, DOCUMENTS).is_ok();
            assert!(is_usable || !is_sound, "byte {at} of {docs} documents");
            caught += usize::from(!is_sound);
        }
    }
    assert!(caught > 300, "{caught}");
}
