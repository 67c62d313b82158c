//! The ways in which a character of a value can be written, as regular expressions.

/// Each layer of escaping doubles them.
const BACKSLASHES: &str = r"(?:\\|(?i:%5c))*";
/// Pages collapse spaces, and the snapshot wraps its lines at them.
const SPACES: &str = r"(?:[\s+_]|\\+[nrt]|(?i:%(?:25)*(?:20|09|0a|0d)|&nbsp;|&#32;))+";

/// One pattern for each character, or run of spaces.
pub fn spellings(value: &str) -> Vec<String> {
    let mut patterns: Vec<String> = value.trim().chars().map(spelling).collect();
    patterns.dedup_by(|one, other| one == other && one == SPACES);
    patterns
}

fn spelling(character: char) -> String {
    if character.is_ascii_alphanumeric() {
        return character.into();
    }
    if character.is_whitespace() {
        return SPACES.into();
    }
    let (code, literal) = (u32::from(character), regex::escape(&character.to_string()));
    let percents: String = character.to_string().bytes().map(|byte| format!("%(?:25)*{byte:02x}")).collect();
    let units: String =
        character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!(r"(?:\\+|%5c|%)u{unit:04x}")).collect();
    let byte = if code < 0x100 { format!(r"|(?:\\+x|%){code:02x}") } else { String::new() };
    let name = match character {
        '&' => "|amp",
        '<' => "|lt",
        '>' => "|gt",
        '"' => "|quot",
        '\'' => "|apos",
        _ => "",
    };
    // The browser writes `_` for what a file's name cannot hold.
    let in_file_name = if character.is_ascii() { "|_" } else { "" };
    let encoded = format!("(?i:{percents}|{units}{byte}|&(?:amp;)*(?:#0*{code}|#x0*{code:x}{name});)");
    format!("{BACKSLASHES}(?:{encoded}|{literal}{in_file_name})")
}
