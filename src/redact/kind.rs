//! How readily a value could be taken for other text.

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// It is found anywhere, in any letter case, and also where a cut has left only its start or its end.
    Distinctive,
    /// It could be a word or a number of the page, so it is found only as a whole one.
    Plain,
    /// It is not looked for, since most pages hold it by chance.
    Tiny,
}

impl Kind {
    pub fn of(value: &str) -> Self {
        let value = value.trim();
        let is_plain = value.chars().all(char::is_alphabetic) || value.chars().all(char::is_numeric);
        match value.chars().count() {
            0..3 => Self::Tiny,
            3..6 => Self::Plain,
            6..12 if is_plain => Self::Plain,
            _ => Self::Distinctive,
        }
    }
}
