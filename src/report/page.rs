//! One HTML page that needs nothing else. All text goes in escaped.

use super::TextTable;
use crate::picture::Picture;
use crate::words::printable;

const STYLE: &str = "
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2.2rem; border-bottom: 1px solid #d5dae1 }
svg { max-width: 100%; height: auto }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: .9rem }
th, td { padding: .2rem .7rem; text-align: right; border-bottom: 1px solid #e6e9ee; white-space: nowrap }
th:first-child, td:first-child { text-align: left }
pre { overflow-x: auto }
li, p, h2, h3 { overflow-wrap: anywhere }
figure { display: flex; flex-wrap: wrap; gap: 0 1.5rem; margin: 0; padding: .8rem 0; border-bottom: 1px solid #e6e9ee; break-inside: avoid }
figure svg { zoom: .7 }
figcaption { flex: 1 1 16rem }
figcaption * { margin: .2rem 0; font-size: 1rem }
";

pub(super) struct Page(String);

fn escaped(text: &str) -> String {
    quick_xml::escape::partial_escape(printable(text)).into_owned()
}

fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>", escaped(text))
}

impl Page {
    pub fn new(title: &str) -> Self {
        Self(format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             {}\n<style>{STYLE}</style>\n{}\n",
            element("title", title),
            element("h1", title)
        ))
    }

    fn add(&mut self, markup: &str) -> &mut Self {
        self.0 += markup;
        self.0.push('\n');
        self
    }

    pub fn heading(&mut self, text: &str) -> &mut Self {
        self.add(&element("h2", text))
    }

    pub fn paragraph(&mut self, text: &str) -> &mut Self {
        self.add(&element("p", text))
    }

    pub fn list(&mut self, items: &[String]) -> &mut Self {
        self.add(&format!("<ul>{}</ul>", items.iter().map(|item| element("li", item)).collect::<String>()))
    }

    /// A picture, if there is one, beside its title and its caption.
    pub fn figure(&mut self, picture: Option<&Picture>, title: &str, caption: &str) -> &mut Self {
        let picture = picture.map(|picture| picture.to_svg(&printable(title))).unwrap_or_default();
        self.add(&format!(
            "<figure>{picture}<figcaption>{}{}</figcaption></figure>",
            element("h3", title),
            element("p", caption)
        ))
    }

    /// Lines of text that show when their title is opened.
    #[cfg(unix)]
    pub fn folded_text(&mut self, title: &str, text: &str) -> &mut Self {
        let lines: Vec<String> =
            text.lines().map(|line| Vec::from_iter(line.split('\t').map(escaped)).join("\t")).collect();
        self.add(&format!("<details>{}<pre>{}</pre></details>", element("summary", title), lines.join("\n")))
    }

    pub fn table(&mut self, table: &TextTable) -> &mut Self {
        let row = |tag, cells: &[String]| {
            format!("<tr>{}</tr>\n", cells.iter().map(|cell| element(tag, cell)).collect::<String>())
        };
        let body: String = table.rows.iter().map(|cells| row("td", cells)).collect();
        self.add(&format!(
            "<div class=\"scroll\"><table>\n{}{body}</table></div>",
            row("th", &table.headings)
        ))
    }

    pub fn chart(&mut self, chart: &super::chart::Svg) -> &mut Self {
        self.add(&chart.0)
    }

    pub fn finish(self) -> String {
        self.0 + "</html>\n"
    }
}
