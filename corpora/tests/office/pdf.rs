//! PDF: fonts, the order of reading, and pages.

use crate::common::{encode, read, read_with};
use crate::support::*;

fn text_of(content: &str, objects: &[Vec<u8>]) -> String {
    let content = stream("", format!("BT /F 10 Tf 50 700 Td {content} ET"));
    only(read("a.pdf", pdf(content, "", objects))).text.into()
}

fn hex(text: &str, label: &str) -> String {
    let digits = encode(text, label).into_iter().map(|b| format!("{b:02X}"));
    format!("<{}>", digits.collect::<String>())
}

#[test]
fn paragraphs_are_whole_across_lines_and_pages_and_running_heads_are_the_rest() {
    let document = only(read_fixture("libreoffice.pdf"));
    let opening = format!(
        "电池报告\n\n固态\n\n{BATTERY}\n\n型号\t续航\n\n青石一号\t六百公里\n\n充电\n\n{}\n\n全文完。",
        CHARGING.repeat(7)
    );
    assert!(document.text.starts_with(&opening), "{}", document.text);
    assert!(document.text.ends_with("数据来自去年的抽样调查。"));
    assert_eq!(
        [document.title, document.rest],
        ["电池报告", "青石研究院内部资料\n\n1\n\n2"]
    );
    let printed = only(read_fixture("chromium.pdf"));
    assert_eq!([printed.title, printed.text], ["快讯", BATTERY]);
}

#[test]
fn columns_and_vertical_lines_are_read_in_their_order() {
    let columns = format!("{}\n\n{}", BATTERY.repeat(3), CHARGING.repeat(4));
    assert_eq!(only(read_fixture("libreoffice-columns.pdf")).text, columns);
    assert_eq!(
        only(read_fixture("libreoffice-vertical.pdf")).text,
        TRADITIONAL.repeat(3) + "\n\n青石研究院内部资料"
    );
    let disordered = only(read_fixture("reportlab-disorder.pdf"));
    assert_eq!(disordered.text, format!("电池简报\n\n{BATTERY}{CHARGING}"));
    assert_eq!(disordered.rest, "严禁外传");
    let [first, second] = ["春眠不觉晓处处闻", "啼鸟"].map(|line| hex(line, "gbk"));
    let vertical = format!("200 0 Td {first} Tj -15 0 Td {second} Tj");
    assert_eq!(
        text_of(&vertical, &[cid_font("GBK-EUC-V", "GB1")]),
        "春眠不觉晓处处闻啼鸟"
    );
}

#[test]
fn fonts_need_no_to_unicode_map() {
    for name in ["reportlab.pdf", "restricted.pdf"] {
        let document = only(read_fixture(name));
        assert_eq!(document.title, "两页的报告");
        assert_eq!(
            document.text,
            format!("{BATTERY}\n\nCafé prices\n\n{TRADITIONAL}\n\nCafé prices")
        );
    }
    let old = b"<< /Subtype /TrueType /BaseFont /#CB#CE#CC#E5 /Encoding /WinAnsiEncoding >>";
    let named = b"<< /Subtype /Type1 /Encoding << /Differences [1 /uni4E2D /f_i /fl] >> >>";
    for (font, string, text) in [
        (cid_font("Identity-H", "GB1"), "<11CF 0ED3>".into(), "中文"),
        (cid_font("Identity-H", "CNS1"), "<0295 02D6>".into(), "中文"),
        (
            cid_font("GBK-EUC-H", "GB1"),
            hex("朱镕基a", "gbk"),
            "朱镕基a",
        ),
        (cid_font("ETen-B5-H", "CNS1"), hex("臺灣", "big5"), "臺灣"),
        (
            cid_font("UniGB-UTF16-H", "GB1"),
            hex("𠮷⼈⻓", "utf-16be"),
            "𠮷人长",
        ),
        (old.into(), hex("中文", "gbk"), "中文"),
        (named.into(), "<010203>".into(), "中fifl"),
    ] {
        assert_eq!(text_of(&format!("{string} Tj"), &[font]), text);
    }
}

#[test]
fn a_font_program_names_its_glyphs_if_nothing_else_does() {
    // A TrueType font with only a `cmap`, of format 6: 一 and 丁 are glyphs 2 and 1.
    let words: [u16; 27] = [
        1, 0, 1, 0, 0, 0, 0x636D, 0x6170, 0, 0, 0, 28, 0, 26, 0, 1, 3, 1, 0, 12, 6, 14, 0, 0x4E00,
        2, 2, 1,
    ];
    let font = b"<< /Subtype /Type0 /Encoding /Identity-H \
                 /DescendantFonts [<< /FontDescriptor << /FontFile2 6 0 R >> >>] >>";
    let program = stream("", words.map(u16::to_be_bytes).concat());
    assert_eq!(text_of("<00010002> Tj", &[font.into(), program]), "丁一");
    let content = stream("", "BT /F 10 Tf <00010002> Tj ET");
    read("a.pdf", pdf(content, "", &[font.into()])).assert_errors(&["a.pdf: its fonts do not say"]);
}

#[test]
fn latin_words_are_parted_by_gaps_and_joined_over_hyphens() {
    let content = "[(full) -300 (te) 20 (xt search is inter-)] TJ 0 -12 Td (national, 10) Tj \
                   4 Ts /F 7 Tf (23) Tj";
    assert_eq!(
        text_of(
            content,
            &[b"<< /Subtype /Type1 /BaseFont /Helvetica >>".into()]
        ),
        "full text search is international, 10^23"
    );
}

#[test]
fn a_passage_has_the_page_that_it_starts_on() {
    let cut = |name| read_with(name, fixture(name), |o| o.passages = Some(1000)).clean();
    let pages = cut("reportlab.pdf");
    assert_eq!(field(&pages, "page"), ["1", "2"]);
    assert!(pages.texts()[1].starts_with(TRADITIONAL));
    let report = cut("libreoffice.pdf");
    assert_eq!(field(&report, "page"), ["1", "1", "2"]);
    assert_eq!(field(&report, "heading")[2], "电池报告 > 充电");
    assert!(report.texts()[2].starts_with(CHARGING));
}

#[test]
fn passages_of_pages_lose_no_text_and_keep_their_limit() {
    let solid = |text: &str| text.split_whitespace().collect::<String>();
    for name in [
        "libreoffice.pdf",
        "libreoffice-columns.pdf",
        "python-pptx.pptx",
    ] {
        let whole = solid(&only(read_fixture(name)).text);
        for most in [1, 2, 7, 40, 59, 300] {
            let cut = read_with(name, fixture(name), |o| o.passages = Some(most));
            assert_eq!(solid(&cut.texts().concat()), whole);
            assert!((cut.texts().iter()).all(|text| (1..=most).contains(&text.chars().count())));
            assert!(field(&cut, "page").is_sorted());
        }
    }
}

#[test]
fn a_page_that_gives_no_text_is_named() {
    let outcome = read_fixture("part-scanned.pdf");
    assert!(outcome.texts()[0].starts_with(BATTERY));
    assert_eq!(
        outcome.warnings,
        ["part-scanned.pdf: page 3 is scanned, with no text; run the file through OCR"]
    );
}
