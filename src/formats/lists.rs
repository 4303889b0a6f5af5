//! Cells of a list as JSON, Python, C, Java or NumPy print it.

use super::NESTING_LIMIT;

pub(super) fn opens(byte: u8) -> bool {
    matches!(byte, b'[' | b'{' | b'(')
}

pub(super) fn closes(byte: u8) -> bool {
    matches!(byte, b']' | b'}' | b')')
}

/// The items of each innermost list, without their quotes.
pub(super) fn innermost(text: &str) -> Result<Vec<Vec<&str>>, String> {
    let bytes = text.as_bytes();
    let (mut lists, mut items) = (Vec::new(), Vec::new());
    let (mut at, mut depth, mut leaf_depth) = (0, 0, None);
    let mut after_comma = false;
    while let Some(&byte) = bytes.get(at) {
        let rest = &text[at..];
        let mut item = None;
        let mut length = 1;
        if byte == b'#' || rest.starts_with("//") {
            length = rest.find(['\n', '\r']).unwrap_or(rest.len());
        } else if rest.starts_with("/*") {
            length = rest.find("*/").map_or(rest.len(), |end| end + 2);
        } else if opens(byte) {
            depth += 1;
            if depth > NESTING_LIMIT || !items.is_empty() || depth == 1 && leaf_depth.is_some() {
                return Err("lists and cells are mixed".to_owned());
            }
        } else if closes(byte) {
            if !items.is_empty() || leaf_depth == Some(depth) {
                lists.push(std::mem::take(&mut items));
            }
            depth = depth.checked_sub(1).ok_or("a bracket closes that never opened")?;
        } else if byte == b',' {
            if after_comma {
                return Err("a cell is missing between two commas".to_owned());
            }
        } else if matches!(byte, b'"' | b'\'') {
            length = rest[1..].find(char::from(byte)).ok_or("a quote is not closed")? + 2;
            item = Some(rest[1..length - 1].trim());
        } else if !byte.is_ascii_whitespace() && byte != b';' {
            let ends = |symbol: char| symbol.is_ascii_whitespace() || "[]{}(),;#".contains(symbol);
            length = rest.find(ends).unwrap_or(rest.len());
            item = Some(&rest[..length]);
        }
        if let Some(item) = item {
            if depth == 0 || *leaf_depth.get_or_insert(depth) != depth {
                return Err("lists and cells are mixed".to_owned());
            }
            items.push(item);
        }
        after_comma = byte == b',' || after_comma && byte.is_ascii_whitespace();
        at += length;
    }
    if depth > 0 { Err("a bracket is not closed".to_owned()) } else { Ok(lists) }
}
