//! The parts of a page that needs no other file. Every text that goes in is escaped.

use truearc_message::table::Table;

use super::text::printable;

const STYLE: &str = "\
body { font: 15px/1.45 sans-serif; color: #111; background: #fff; max-width: 900px; margin: 2em auto; padding: 0 1em }
svg { max-width: 100%; height: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin-bottom: 2em }
th, td { padding: 2px 10px; text-align: left; border-bottom: 1px solid #ddd }
pre { background: #f4f4f4; padding: 1em; overflow-x: auto }";

pub fn element(tag: &str, text: &str) -> String {
    let text = printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!("<{tag}>{}</{tag}>", text.replace('"', "&quot;"))
}

pub fn table(table: &Table) -> String {
    let row = |tag: &str, cells: &[String]| {
        let cells: String = cells.iter().map(|cell| element(tag, cell)).collect();
        format!("<tr>{cells}</tr>\n")
    };
    let body: String = table.rows.iter().map(|cells| row("td", cells)).collect();
    format!("<table>\n{}{body}</table>", row("th", &table.header))
}

/// The parts are HTML already.
pub fn page(title: &str, parts: &[String]) -> String {
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         {}\n<style>\n{STYLE}\n</style>\n</head>\n<body>\n{}\n{}\n</body>\n</html>\n",
        element("title", title),
        element("h1", title),
        parts.join("\n"),
    )
}
