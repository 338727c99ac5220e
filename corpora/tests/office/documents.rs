//! Word, PowerPoint, EPUB and MHTML.

use crate::common::{encode, gzip, read, read_with};
use crate::support::*;

#[test]
fn words_runs_are_joined_and_its_tables_and_notes_kept() {
    let document = only(read_fixture("python-docx.docx"));
    assert_eq!(document.title, "购票须知");
    assert_eq!(
        document.text,
        "购票须知\n\n高铁二等座 & 一等座，共10^3个。\n\n票价\n\n车次\t票价\n\nG1\t553元"
    );
    assert_eq!(document.rest, "青石研究院内部资料\n\n请核对票价");
    let charging = CHARGING.repeat(7);
    assert_eq!(
        only(read_fixture("libreoffice.docx")).text,
        format!(
            "电池报告\n\n固态\n\n{BATTERY}\n\n型号\t续航\n\n青石一号\t六百公里\n\n充电\n\n{charging}\
             \n\n全文完。\n\n数据来自去年的抽样调查。"
        )
    );
}

#[test]
fn only_what_word_shows_is_read_and_that_once() {
    let run = |text: &str| format!("<w:r><w:t>{text}</w:t></w:r>");
    let boxed = format!(
        "<w:txbxContent><w:p>{}</w:p></w:txbxContent>",
        run("文本框")
    );
    let body = [
        "<w:pPr><w:tabs><w:tab/></w:tabs><w:rPr><w:vanish/></w:rPr></w:pPr>".to_owned(),
        run("知识"),
        format!(
            "<w:del>{}</w:del><w:moveFrom>{}</w:moveFrom>",
            run("删"),
            run("移")
        ),
        format!("<mc:Choice>{boxed}</mc:Choice><mc:Fallback>{boxed}</mc:Fallback>"),
        "<w:r><w:instrText>HYPERLINK</w:instrText></w:r>".to_owned(),
        format!("<w:ins>{}</w:ins>", run("&#x4EA7;")),
        format!(
            "<w:rt>{}</w:rt><w:rubyBase>{}</w:rubyBase>",
            run("quán"),
            run("权")
        ),
    ];
    let file = package(
        &format!("<w:document><w:p>{}</w:p></w:document>", body.concat()),
        &[],
    );
    assert_eq!(only(read("a.docx", file)).text, "文本框\n\n知识产权");
}

#[test]
fn a_page_that_was_wrapped_as_a_word_file_is_read() {
    let file = package(
        "<document/>",
        &[("aFChunk", "a.html", "<p>导出的<b>合同</b>")],
    );
    assert_eq!(only(read("a.docx", file)).text, "导出的合同");
    assert_eq!(
        only(read("a.doc", "<html><p>导出的合同")).text,
        "导出的合同"
    );
}

#[test]
fn a_file_with_no_text_is_named() {
    let outcome = read("a.docx", package("<document><p/></document>", &[]));
    assert!(outcome.warnings[0].starts_with("a.docx: it has no text"));
}

#[test]
fn a_heading_is_known_by_its_styles_name_or_its_parents() {
    let styles = "<styles><style styleId='mine'><basedOn val='1'/></style>\
        <style styleId='1'><name val='heading 1'/></style><style styleId='a'/></styles>";
    let paragraph = |(style, text)| format!("<p><pStyle val='{style}'/><t>{text}</t></p>");
    let body = [("1", "甲"), ("a", "乙"), ("mine", "丙"), ("a", "丁")].map(paragraph);
    let file = package(
        &format!("<document>{}</document>", body.concat()),
        &[("styles", "s.xml", styles)],
    );
    let outcome = read_with("a.docx", file, |o| o.passages = Some(99));
    assert_eq!(field(&outcome, "heading"), ["甲", "丙"]);
}

#[test]
fn the_content_says_what_a_file_is() {
    for name in ["libreoffice.docx", "reportlab.pdf", "libreoffice.epub"] {
        let text = only(read_fixture(name)).text;
        for other in ["-", "a.doc", "a.WPS", "a.zip"] {
            assert_eq!(
                only(read(other, fixture(name))).text,
                text,
                "{name} as {other}"
            );
        }
        assert_eq!(
            only(read(&format!("{name}.gz"), gzip(&fixture(name)))).text,
            text
        );
    }
}

#[test]
fn slides_are_pages_in_the_order_of_the_show() {
    for name in ["python-pptx.pptx", "libreoffice.pptx"] {
        let outcome = read_with(name, fixture(name), |o| o.passages = Some(500)).clean();
        assert_eq!(
            outcome.texts(),
            [
                format!("固态电池\n\n{BATTERY}\n\n这里停顿一下。"),
                format!("充电网络\n\n{CHARGING}")
            ]
        );
        assert_eq!(field(&outcome, "page"), ["1", "2"]);
        assert_eq!(field(&outcome, "heading"), ["固态电池", "充电网络"]);
        assert_eq!(outcome.documents[0].title, "固态电池");
    }
}

#[test]
fn words_headings_are_the_paths_of_its_passages() {
    let name = "libreoffice.docx";
    let outcome = read_with(name, fixture(name), |o| o.passages = Some(500));
    assert_eq!(
        field(&outcome, "heading"),
        ["电池报告 > 固态", "电池报告 > 充电"]
    );
}

fn epub(more: &[(&str, &[u8])]) -> Vec<u8> {
    let book = "<package><dc:title>小书</dc:title><manifest>\
        <item id='a' href='../%E4%B8%80.xhtml' media-type='application/xhtml+xml'/>\
        <item id='b' href='2.xhtml' media-type='application/xhtml+xml'/></manifest>\
        <spine><itemref idref='b'/><itemref idref='a'/></spine></package>";
    let own: [(_, &[u8]); 4] = [
        (
            "META-INF/container.xml",
            b"<c><rootfile full-path='o/b.opf'/></c>",
        ),
        ("o/b.opf", book.as_bytes()),
        ("一.xhtml", "<title/><h1>下篇</h1><p>结束".as_bytes()),
        ("o/2.xhtml", "<h1>上篇</h1><p>开<i>始</i>".as_bytes()),
    ];
    zip(&[&own, more].concat())
}

#[test]
fn a_book_is_read_in_the_order_of_its_spine() {
    let book = only(read("a.epub", epub(&[])));
    assert_eq!(
        [book.title, book.text],
        ["小书", "上篇\n\n开始\n\n下篇\n\n结束"]
    );
    assert!(
        only(read_fixture("libreoffice.epub"))
            .text
            .contains(BATTERY)
    );
    let locked = b"<e><enc:CipherReference URI='o/2.xhtml'/></e>";
    read("a.epub", epub(&[("META-INF/encryption.xml", locked)]))
        .assert_errors(&["a.epub: encrypted"]);
}

#[test]
fn a_saved_page_gives_its_main_text() {
    let page = format!("<title>快讯</title><nav><a href=/>首页</a></nav><p>{BATTERY}");
    let bytes = encode(&page, "gbk");
    // A soft line break may fall inside a character.
    let quoted = bytes
        .chunks(25)
        .map(|line| line.iter().map(|b| format!("={b:02X}")).collect());
    let file = format!(
        "From: <Saved by Blink>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\t\
         boundary=\"--b\"\r\n\r\n----b\r\nContent-Type: text/html; charset=gb2312\r\n\
         Content-Transfer-Encoding: quoted-printable\r\n\r\n{}\r\n\
         ----b\r\nContent-Type: text/css\r\n\r\np {{}}\r\n\
         ----b\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n5bm/5ZGK\r\n\
         ----b--\r\n",
        quoted.collect::<Vec<String>>().join("=\r\n")
    );
    for name in ["a.mhtml", "a.doc"] {
        let page = only(read(name, &file));
        assert_eq!(
            [page.title, page.text, page.rest],
            ["快讯", BATTERY, "首页\n\n广告"]
        );
    }
    let cut = read("a.mht", &file[..file.len() - 200]);
    assert!(
        cut.warnings
            .iter()
            .any(|warning| warning.contains("cut short"))
    );
}

#[test]
fn what_cannot_be_read_is_named_with_its_reason() {
    for name in ["encrypted.docx", "encrypted.pdf", "scanned.pdf"] {
        let reason = name.split('.').next().unwrap();
        read_fixture(name).assert_errors(&[&format!("{name}: {reason}")]);
    }
    for name in ["a.docx", "a.pdf", "a.xlsx", "a.zip"] {
        read(name, "not found").assert_errors(&[&format!("{name}: damaged")]);
    }
    let unread = [
        read_fixture("libreoffice.doc"),
        read("a.wps", fixture("libreoffice.doc")),
        read("a.odt", zip(&[("META-INF/manifest.xml", b"<m/>")])),
        read("a.doc", r"{\rtf1 \'d6\'d0}"),
        read("a.caj", [0, 1, 2, 0, 0, 0, 255, 3].repeat(99)),
    ];
    for outcome in unread {
        assert!(outcome.passed_over[0].contains(": not a kind of file that zici reads"));
        assert_eq!((outcome.documents.len(), outcome.errors.len()), (0, 0));
    }
}
