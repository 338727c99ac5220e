//! Markdown, XML and web archives.

mod common;

use common::{encode, gzip, read, warc_record, warc_response};

const PAGE: &str = "<title>通知_示例网</title><p>本周三上午停水，请提前储水。</p>";
const TEXT: &str = "本周三上午停水，请提前储水。";

#[test]
fn markdown_takes_its_title_from_front_matter_or_an_opening_heading() {
    for (markdown, title) in [
        ("\r\n# 标题\r\n正文", "标题"),
        ("标题\n====\n正文", "标题"),
        ("---\ntitle: \"标题\"\n---\n# 小节", "标题"),
        ("正文\n# 小节", ""),
    ] {
        assert_eq!(read("a.md", markdown).documents[0].title, title);
    }
}

#[test]
fn markdown_is_read_as_it_is_shown_and_its_source_holds_the_rest() {
    let markdown = "---\ntags: 出行\n---\n# 购*票*\n\n高铁**二等**座见[官<b>网</b>](http://a.test/)，\
                    `a_b` 与 List<String> 和 __init__。\n\n- 甲\n- 乙\n\n| 站 | 价 |\n|---|---|\n| 京 | 5 |\n\n\
                    <div>块<i>内</i></div>\n\n```sh\n# 注 **释**\n```\n";
    let outcome = read("a.md", markdown).clean();
    let text = "购票\n\n高铁二等座见官网，a_b 与 List<String> 和 init。\n\n甲\n\n乙\n\n站\t价\n\n京\t5\n\n块内\n\n# 注 **释**";
    assert_eq!(outcome.records(), [["a.md", "购票", text]]);
    assert_eq!(
        outcome.rests(),
        ["tags: 出行\n\nhttp://a.test/\n\n__init__"]
    );
}

#[test]
fn xml_gives_its_text_content() {
    let xml = "<?xml version='1.0' encoding='gb2312'?><!-- 注释 --><feed><title>问&amp;答</title>\
               <a>甲</a><b>乙&nbsp;&#x4E19; & 丁</b><p><em>漏</em>电<em>保</em>护<br/>器</p>\
               <body><![CDATA[<p>第一段</p><p>第<b>二</b>段</p>]]></body></feed>";
    assert_eq!(
        read("a.xml", encode(xml, "gbk")).clean().records(),
        [[
            "a.xml",
            "问&答",
            "问&答\n\n甲\n\n乙\u{A0}丙 & 丁\n\n漏电保护\n\n器\n\n第一段\n\n第二段"
        ]]
    );
}

#[test]
fn inline_elements_milestones_and_notes_cut_no_word() {
    let tei = "<TEI><p><hi>高</hi><hi>铁</hi>二\n<lb n='2'/>等<note>注：<hi>硬</hi>座</note>座\n<pb/>\n<lb/>票</p>\
               <p>high<lb/>speed ra\n<lb break='no'/>il</p></TEI>";
    assert_eq!(
        read("a.xml", tei).clean().texts(),
        ["高铁二等座票\n\n注：硬座\n\nhigh speed rail"]
    );
}

#[test]
fn subtitles_give_their_speech_with_words_whole() {
    let srt = "1\r\n00:00:01,000 --> 00:00:02,000\r\n{\\an8}我买了高\r\n铁<i>二</i>\r\n\r\n\
               2\r\n00:00:02,100 --> 00:00:03,000\r\n等座\r\n3\r\n00:01:09,000 --> 00:01:10,000\r\n1 < 2\r\n";
    let vtt = "WEBVTT\n\nNOTE 草稿\n\n开场\n00:01.000 --> 00:02.000 align:start\n<v 甲>我买了高铁二\n\n\
               00:02.000 --> 00:03.000\n我买了高铁二\n等座\n\n01:09.000 --> 01:10.000\n1 &lt; 2";
    for (name, subtitles) in [("a.srt", srt), ("a.vtt", vtt)] {
        assert_eq!(
            read(name, encode(subtitles, "gbk")).clean().texts(),
            ["我买了高铁二等座\n\n1 < 2"]
        );
    }
}

#[test]
fn xml_entities_are_never_expanded() {
    let xml = r#"<!DOCTYPE a [<!ENTITY x "很长"><!ENTITY y "&x;&x;">]><a>&y;</a>"#;
    assert_eq!(read("a.xml", xml).clean().texts(), ["&y;"]);
}

#[test]
fn broken_xml_is_named_with_its_line() {
    read("a.xml", "<a>\n<![CDATA[未完").assert_errors(&["a.xml: not valid XML at line 2"]);
}

#[test]
fn a_file_without_a_telling_name_is_known_by_its_content() {
    let archive = warc_response("http://a.test/", "200 OK", PAGE.as_bytes());
    let (json, xml) = (
        format!("[{{\"text\":\"{TEXT}\"}}]"),
        format!("<?xml version='1.0'?><a>{TEXT}</a>"),
    );
    for content in [
        PAGE.as_bytes(),
        &archive,
        json.as_bytes(),
        xml.as_bytes(),
        TEXT.as_bytes(),
    ] {
        assert_eq!(read("-", gzip(content)).clean().texts(), [TEXT]);
    }
}

#[test]
fn archived_pages_are_read_through_their_http_encodings() {
    let zipped = gzip(PAGE.as_bytes());
    let chunks = zipped
        .chunks(26)
        .map(|c| [format!("{:X};x=1\r\n", c.len()).as_bytes(), c, b"\r\n"].concat());
    let chunked = [chunks.collect::<Vec<_>>().concat(), b"0\r\n\r\n".to_vec()].concat();
    // One uncompressed Brotli block, then the empty last one.
    let brotli = [
        &((PAGE.len() as u32 - 1) << 4 | 1 << 20).to_le_bytes()[..3],
        PAGE.as_bytes(),
        &[3],
    ]
    .concat();
    let both = "200 OK\r\ntransfer-encoding: chunked\r\nContent-Encoding: gzip";
    for (headers, body) in [
        (
            "200 OK\r\nContent-Type: text/html; charset=GBK",
            encode(PAGE, "gbk"),
        ),
        (both, chunked),
        (both, PAGE.into()),
        ("200 OK\r\nContent-Encoding: br", brotli),
        (
            "200 OK\r\nContent-Encoding: zstd",
            zstd::encode_all(PAGE.as_bytes(), 1).unwrap(),
        ),
    ] {
        let outcome = read("a.warc", warc_response("<http://a.test/1>", headers, &body)).clean();
        assert_eq!(
            outcome.records(),
            [["http://a.test/1", "通知", TEXT]],
            "{headers}"
        );
        assert_eq!(outcome.documents[0].url, "http://a.test/1");
    }
}

#[test]
fn only_pages_and_their_text_are_documents_in_an_archive() {
    let records = [
        warc_record("warcinfo", "", "application/warc-fields", b"software: test"),
        warc_record(
            "request",
            "http://a.test/",
            "application/http",
            b"GET / HTTP/1.1\r\n\r\n",
        ),
        warc_response(
            "http://a.test/logo",
            "200 OK\r\nContent-Type: image/png",
            &[0; 9000],
        ),
        warc_response("http://a.test/robots.txt", "200 OK", b"User-agent: *"),
        warc_response("http://a.test/part", "206 Partial Content", PAGE.as_bytes()),
        warc_response("http://a.test/gone", "404 Not Found", PAGE.as_bytes()),
        warc_record(
            "conversion",
            "http://a.test/wet",
            "text/plain",
            TEXT.as_bytes(),
        ),
    ];
    let outcome = read("a.warc.gz", records.map(|record| gzip(&record)).concat());
    assert_eq!(outcome.records(), [["http://a.test/wet", "", TEXT]]);
    assert_eq!((outcome.passed_over.len(), outcome.errors.len()), (3, 0));
}

#[test]
fn reading_an_archive_resumes_after_damage() {
    let good = warc_record(
        "conversion",
        "http://a.test/",
        "text/plain",
        TEXT.as_bytes(),
    );
    let outcome = read(
        "a.wet",
        [
            &good,
            &b"WARC/1.1\r\nrubbish\r\n\r\n"[..],
            &good,
            &good[..good.len() - 9],
        ]
        .concat(),
    );
    assert_eq!(outcome.texts(), [TEXT; 2]);
    outcome.assert_errors(&[
        "a.wet:9: no WARC header",
        "a.wet:20: the record is cut short",
    ]);
}

#[test]
fn a_large_archive_streams_in_small_batches() {
    let text = TEXT.repeat(100);
    let record = warc_record(
        "conversion",
        "http://a.test/",
        "text/plain",
        text.as_bytes(),
    );
    let outcome = read("a.wet", record.repeat(1000)).clean();
    assert!(outcome.texts() == vec![&text; 1000]);
    assert!(outcome.largest_batch < 2 << 20);
}
