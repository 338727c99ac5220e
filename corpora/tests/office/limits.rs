//! Files that are damaged, or made to be huge or endless.

use fastrand::Rng;

use crate::common::read;
use crate::sheets::workbook;
use crate::support::*;

const EXPANDS: &str = "it unpacks to more than the limit";

#[test]
fn a_cut_or_flipped_file_is_read_right_or_is_named() {
    let mut rng = Rng::with_seed(1);
    for entry in std::fs::read_dir(fixtures()).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if name.ends_with(".py") || name.starts_with('.') {
            continue;
        }
        let (file, sound) = (fixture(&name), read_fixture(&name));
        for round in 0..12 {
            let (mut bytes, at) = (file.clone(), rng.usize(8..file.len()));
            let is_cut = round % 3 == 0;
            match is_cut {
                true => bytes.truncate(at),
                false => bytes[at] ^= 1 << rng.u8(..8),
            }
            let outcome = read(&name, bytes);
            let said = [&outcome.errors[..], &outcome.warnings].concat().concat();
            assert!(!said.contains("the parser failed"), "{name} at {at}");
            // Only a zip has a checksum on all that it holds.
            if is_cut || file.starts_with(b"PK") {
                let is_named = !said.is_empty() || outcome.passed_over != sound.passed_over;
                assert!(
                    is_named || outcome.texts() == sound.texts(),
                    "{name} at {at}"
                );
            }
        }
    }
}

/// Changes the size that an archive's list states for its last member.
fn with_stated_size(mut file: Vec<u8>, size: u32) -> Vec<u8> {
    let at = memchr::memmem::rfind(&file, b"PK\x01\x02").unwrap() + 24;
    file[at..at + 4].copy_from_slice(&size.to_le_bytes());
    file
}

#[test]
fn a_false_size_costs_one_member() {
    let file = zip(&[("b.txt", "邻居".as_bytes()), ("a.txt", &[b'a'; 9999])]);
    for (size, reason) in [
        (4_000_000_000, EXPANDS),
        (10, "damaged (it unpacks to more"),
    ] {
        let outcome = read("a.zip", with_stated_size(file.clone(), size));
        outcome.assert_errors(&[&format!("a.zip/a.txt: {reason}")]);
        assert_eq!(outcome.texts(), ["邻居"]);
    }
}

#[test]
fn what_is_used_many_times_counts_each_time() {
    let strings = format!("<si><t>{}</t></si>", "长".repeat(30_000));
    let cells = "<row><c t='s'><v>0</v></c></row>".repeat(5000);
    read("a.xlsx", workbook(&cells, &strings)).assert_errors(&[&format!("a.xlsx: {EXPANDS}")]);
    // Each form draws the next ten times.
    let form = |next: usize| {
        let entries = format!("/Subtype /Form /Resources << /XObject << /X {next} 0 R >> >>");
        stream(
            &entries,
            "/X Do ".repeat(10) + &" ".repeat(20_000) + "(a) Tj",
        )
    };
    let forms: Vec<_> = (6..18).map(form).collect();
    let file = pdf(stream("", "/X Do"), "/XObject << /X 5 0 R >>", &forms);
    read("a.pdf", file).assert_errors(&[&format!("a.pdf: {EXPANDS}")]);
}

#[test]
fn a_stream_that_is_packed_twice_is_refused_wherever_it_stands() {
    // Two bytes of run-length code make 128.
    let (filters, packed) = (
        "/Filter [/FlateDecode /RunLengthDecode]",
        zlib(&b"\x81 ".repeat(1 << 20)),
    );
    let objects = stream(&format!("/Type /ObjStm /N 1 /First 4 {filters}"), &packed);
    for file in [
        pdf(stream(filters, &packed), "", &[]),
        pdf(stream("", ""), "", &[objects]),
    ] {
        read("a.pdf", file).assert_errors(&[&format!("a.pdf: {EXPANDS}")]);
    }
}

#[test]
fn nesting_and_cycles_overflow_no_stack() {
    let deep = format!("<document>{}</document>", "<p>".repeat(100_000));
    read("a.docx", package(&deep, &[])).assert_errors(&["a.docx: damaged (its XML nests"]);
    let font = cid_font("GBK-EUC-H", "GB1");
    let shown = |more: &str| stream("", format!("BT /F 9 Tf <D6D0> Tj ET {more}"));
    let itself = stream("/Subtype /Form", "/X Do");
    let outcome = read(
        "a.pdf",
        pdf(
            shown("/X Do"),
            "/XObject << /X 6 0 R >>",
            &[font.clone(), itself],
        ),
    );
    assert_eq!((outcome.texts(), outcome.warnings.len()), (vec!["中"], 1));
    for opening in ["[", "<< /A ", "q "] {
        let file = pdf(
            shown(&opening.repeat(20_000)),
            "",
            std::slice::from_ref(&font),
        );
        assert_eq!(read("a.pdf", file).texts(), ["中"]);
    }
    let mut cyclic = pdf(shown(""), "", &[font]);
    let at = memchr::memmem::find(&cyclic, b"[3 0 R]").unwrap();
    cyclic[at + 1] = b'2';
    read("a.pdf", cyclic).assert_errors(&["a.pdf: damaged"]);
}

#[test]
fn object_streams_that_each_need_the_next_overflow_no_stack() {
    for (count, reason) in [(999, "no pages"), (20_000, "its objects nest too deeply")] {
        // Object 2n + 1 is in the stream 2n + 2, whose length is object 2n + 3.
        let (mut file, mut table) = (b"%PDF-1.7\n".to_vec(), vec![0; 7]);
        for stream in (2..=2 * count).step_by(2) {
            for (kind, place) in [(2, stream), (1, file.len() as u32)] {
                table.extend([&[kind][..], &place.to_be_bytes(), &[0, 0]].concat());
            }
            let entries = format!("/Type /ObjStm /N 1 /First 8 /Length {} 0 R", stream + 1);
            let content = format!("stream\n{:5} 0 10\nendstream", stream - 1);
            file.extend(format!("{stream} 0 obj\n<< {entries} >>\n{content}\nendobj\n").bytes());
        }
        let (size, start) = (2 * count + 1, file.len());
        file.extend(format!("{size} 0 obj\n").bytes());
        file.extend(stream(
            &format!("/Type /XRef /W [1 4 2] /Size {size} /Root 1 0 R"),
            table,
        ));
        file.extend(format!("\nendobj\nstartxref\n{start}\n%%EOF").bytes());
        read("a.pdf", file).assert_errors(&[&format!("a.pdf: damaged ({reason}")]);
    }
}
