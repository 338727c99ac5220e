use super::*;
use crate::codec::Output;
use crate::codec::packing::SLACK;
use std::collections::BTreeMap;

const DOCUMENTS: u32 = 3000;

/// Each document's positions, marked as a list gives them back.
fn random_list(random: &mut fastrand::Rng, docs: usize) -> BTreeMap<u32, Vec<u32>> {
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
        list.insert(random.u32(..DOCUMENTS), positions);
    }
    list
}

#[test]
fn every_layout_gives_back_its_documents_counts_and_positions() {
    let mut random = fastrand::Rng::with_seed(2);
    let (mut postings, mut columns) = (Postings::default(), Columns::default());
    for docs in [1, 1, 1, 1, 2, 127, 128, 129, 256, 700, 3000] {
        for positions in [Positions::Kept, Positions::Dropped] {
            let model = random_list(&mut random, docs);
            let occurrence = |doc: u32, at: u32| {
                u64::from(doc) << 33 | u64::from(at >> 31) << 32 | u64::from(at & !IN_TEXT)
            };
            let occurrences: Vec<u64> = model
                .iter()
                .flat_map(|(&doc, all)| all.iter().map(move |&at| occurrence(doc, at)))
                .collect();
            postings.collect(&occurrences, positions);
            let mut out = Output::default();
            postings.encode(DOCUMENTS, &mut [[0; 128]; 3], &mut out);
            let bytes = [out.bytes(), &[0xff; SLACK]].concat();
            let list = List::read(&bytes, DOCUMENTS).unwrap();
            assert_eq!(
                list.is_dense(),
                positions == Positions::Dropped && docs >= 256
            );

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
            let counted =
                |docs: &[u32]| Vec::from_iter(docs.iter().map(|&doc| (doc, frequency(doc))));
            let held: Vec<u32> = model.keys().copied().collect();
            assert_eq!(list.documents().unwrap(), held);

            let mut seen = Vec::new();
            list.for_each(|doc, frequency| seen.push((doc, frequency)))
                .unwrap();
            assert_eq!(seen, counted(&held));

            seen.clear();
            for window in [0..640, 640..704, 704..DOCUMENTS] {
                list.read_window(window, &mut columns).unwrap();
                seen.extend(rows(&columns));
            }
            assert_eq!(seen, counted(&held));

            let all: Vec<u32> = (0..DOCUMENTS).collect();
            let mut shuffled = all.clone();
            random.shuffle(&mut shuffled);
            for asked in [&held, &all, &shuffled] {
                columns.assign(asked);
                list.probe(&mut columns).unwrap();
                assert_eq!(rows(&columns), counted(asked));
            }
            let mut common = all;
            list.intersect(&mut common).unwrap();
            assert_eq!(common, held);

            let (mut reader, mut found) = (list.positions(), Vec::new());
            for (&doc, expected) in model.iter().filter(|_| positions == Positions::Kept) {
                reader.read(doc, &mut found).unwrap();
                assert_eq!(&found, expected);
            }

            postings.clear();
            list.for_each_with_gaps(|doc, frequency, gaps| postings.push(doc, frequency, gaps))
                .unwrap();
            let mut again = Output::default();
            postings.encode(DOCUMENTS, &mut [[0; 128]; 3], &mut again);
            assert_eq!(again.bytes(), out.bytes());
        }
    }
}
