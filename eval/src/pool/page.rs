//! The page to judge on: one file that needs no network, keeps grades in the browser, and saves
//! them as the sheet.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use maud::{Markup, PreEscaped, html};
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64_with_seed;
use zici_base::CsvWriter;

use super::{Pool, SNIPPET_CHARACTERS};
use crate::language::Language;
use crate::render::{Page, visible};
use crate::words::shortened;

/// How much of a long document can be unfolded.
const MOST_CHARACTERS: usize = 3000;

impl Pool {
    /// The page. It offers the graded sheet for download as a CSV file named like `sheet`.
    pub fn to_html(&self, sheet: &Path, language: Language) -> String {
        let name = format!("{}.csv", sheet.file_stem().unwrap_or_default().display());
        let data = self.data(&name).expect("memory takes every write");
        let t = |english, chinese| language.pick(english, chinese);
        let content = html! {
            header {
                div.bar {
                    progress {}
                    span #count role="status" data-label=(t("graded", "已评")) {}
                    button #previous type="button" { (t("Previous query", "上一个查询")) }
                    button #next type="button" { (t("Next query", "下一个查询")) }
                    button #save.primary type="button" { (t("Save sheet", "保存表格")) }
                }
                p #query lang="zh" {}
            }
            p #unkept.alert hidden { (t("This browser does not keep your progress. Save the sheet before you leave.", "此浏览器无法保存进度，离开前请先保存表格。")) }
            p #done.alert hidden { (t("Everything is graded. Save the sheet, and give it to zici with --qrels.", "已全部评完。请保存表格，再用 --qrels 交给 zici。")) }
            noscript { p.alert { (t("This page needs JavaScript. The CSV sheet can be graded in Excel instead.", "本页需要 JavaScript，也可以改用 Excel 填写 CSV 表格。")) } }
            p.note.keys {
                (t("Keys: 0 to 3 grade, Backspace clears, ↑ ↓ change the hit, ← → the query, M shows more, S saves.",
                   "按键：0 至 3 评分，退格键清除，↑ ↓ 切换结果，← → 切换查询，M 展开全文，S 保存。"))
            }
            div #hits {}
            template #hit { (card(language)) }
            // With `<` escaped, no text of the corpus can end the element.
            script #data type="application/json" { (PreEscaped(data.to_string().replace('<', "\\u003c"))) }
            script { (PreEscaped(include_str!("page.js"))) }
        };
        let page = Page {
            title: t("How relevant is each hit?", "每条结果有多相关？"),
            language,
            style: include_str!("page.css"),
            has_script: true,
        };
        page.render(content)
    }

    /// The page saves lines of CSV that were written here, each with its grade appended.
    fn data(&self, sheet_name: &str) -> io::Result<serde_json::Value> {
        let text = |csv: Vec<u8>| String::from_utf8_lossy(&csv).into_owned();
        let (mut queries, mut texts) = (Vec::new(), BTreeMap::new());
        for question in &self.questions {
            let mut hits = Vec::new();
            for &place in &question.hits {
                let (row, document) = (self.row(&question.query, place), &self.documents[place]);
                let mut line = CsvWriter::new(Vec::new());
                line.row(row.cells())?;
                if document.text.chars().nth(SNIPPET_CHARACTERS).is_some() {
                    texts
                        .entry(place)
                        .or_insert_with(|| shortened(&document.text, MOST_CHARACTERS));
                }
                let pair = format!("{}\n{}", row.query, row.doc_id);
                hits.push(json!({
                    "key": format!("{:x}", xxh3_64_with_seed(pair.as_bytes(), document.content_hash())),
                    "title": visible(&row.title),
                    "snippet": visible(&row.snippet),
                    "document": place,
                    "line": text(line.finish()?).trim_end(),
                }));
            }
            queries.push(json!({"text": visible(&question.query.text), "hits": hits}));
        }
        let opening = text(self.start_sheet(Vec::new())?.finish()?);
        Ok(json!({"name": sheet_name, "opening": opening, "queries": queries, "texts": texts}))
    }
}

fn card(language: Language) -> Markup {
    let grades = language.pick(
        ["irrelevant", "related", "relevant", "perfect"],
        ["无关", "沾边", "相关", "完全符合"],
    );
    html! {
        article.hit tabindex="-1" {
            h2 lang="zh" {}
            p.snippet lang="zh" {}
            details { summary { (language.pick("More of the document", "更多内容")) } p.whole lang="zh" {} }
            div.grades role="group" {
                @for (grade, name) in grades.iter().enumerate() {
                    button type="button" value=(grade) aria-pressed="false" { b { (grade) } " " (name) }
                }
            }
        }
    }
}
