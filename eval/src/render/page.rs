//! What the report and the judging page share: one file that may load nothing.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::language::Language;

pub(crate) struct Page {
    pub title: &'static str,
    pub language: Language,
    pub style: &'static str,
    pub has_script: bool,
}

impl Page {
    pub fn render(&self, content: Markup) -> String {
        let scripts = if self.has_script {
            "; script-src 'unsafe-inline'"
        } else {
            ""
        };
        let page = html! {
            (DOCTYPE)
            html lang=(self.language.pick("en", "zh-Hans")) {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy"
                        content={ "default-src 'none'; style-src 'unsafe-inline'" (scripts) };
                    title { (self.title) }
                    style { (PreEscaped(include_str!("page.css"))) (PreEscaped(self.style)) }
                }
                body {
                    main { h1 { (self.title) } (content) }
                    footer.note { "zici " (env!("CARGO_PKG_VERSION")) }
                }
            }
        };
        page.into_string()
    }
}
