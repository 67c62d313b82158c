//! Reads the parameters of a query, and cuts a list into pages.

use chrono::{DateTime, Utc};

use crate::contract::{Error, Result, quote};

const DEFAULT_LIMIT: u32 = 100;
const MAX_LIMIT: u32 = 1_000;

pub fn given(parameter: &Option<String>) -> Option<&str> {
    parameter.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

pub fn read_flag(name: &str, parameter: &Option<String>) -> Result<Option<bool>> {
    let flag = given(parameter).map(|text| text.to_lowercase().parse()).transpose();
    flag.map_err(|_| Error::invalid(format!("{name} is neither true nor false.")))
}

pub fn read_time(name: &str, parameter: &Option<String>) -> Result<Option<DateTime<Utc>>> {
    let Some(text) = given(parameter) else { return Ok(None) };
    // An offset's plus sign arrives as a space unless it was escaped.
    let mended = text.rsplit_once(' ').map(|(time, offset)| format!("{time}+{offset}")).unwrap_or_default();
    let time = DateTime::parse_from_rfc3339(text).or_else(|_| DateTime::parse_from_rfc3339(&mended));
    let refusal = |_| Error::invalid(format!("{name} {} is not a time such as 2027-01-31T09:00:00Z.", quote(text)));
    time.map(|time| Some(time.to_utc())).map_err(refusal)
}

pub fn checked_limit(limit: Option<u32>) -> Result<u32> {
    let limit = Some(limit.unwrap_or(DEFAULT_LIMIT)).filter(|limit| (1..=MAX_LIMIT).contains(limit));
    limit.ok_or_else(|| Error::invalid(format!("limit must be 1 to {MAX_LIMIT}.")))
}

pub fn read_cursor<T>(cursor: &Option<String>, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
    given(cursor)
        .map(|text| parse(text).ok_or_else(|| Error::invalid("cursor is not a next_cursor of this route.")))
        .transpose()
}

/// `rows` holds one more than the limit if there is another page.
pub fn cut_page<T>(rows: &mut Vec<T>, limit: u32, cursor_after: impl Fn(&T) -> String) -> Option<String> {
    let has_more = rows.len() > limit as usize;
    rows.truncate(limit as usize);
    rows.last().filter(|_| has_more).map(cursor_after)
}
