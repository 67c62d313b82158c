//! How a caller names an element.

use std::fmt;

use crate::{
    contract::{ElementId, Error, Result, clip, quote},
    page::{
        script::locate::{ExactTarget, Query, Seen},
        tab::Document,
    },
};

const MAX_TARGET_CHARS: usize = 2_000;

const MAX_SHOWN_CHARS: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Id(ElementId),
    Selector(String),
    Text(String),
    /// A target in the row, card, section or dialog that an id or a text picks.
    Within {
        target: Box<Target>,
        place: Box<Target>,
    },
    Exact(Box<ExactTarget>),
    /// Two ways of naming it, which must agree.
    Both(Box<Target>, Box<Target>),
}

impl Target {
    /// An id, also as the snapshot prints it with a role and a name after it, or else a text.
    pub fn id_or_text(field: &str, input: &str) -> Result<Self> {
        let leading_id = input.trim_start().strip_prefix('[').and_then(|rest| rest.split_once(']'));
        match leading_id.map_or(input, |(id, _)| id).parse() {
            Ok(id) => Ok(Self::Id(id)),
            Err(_) => Self::text(field, input),
        }
    }

    pub fn text(field: &str, input: &str) -> Result<Self> {
        checked(field, input).map(Self::Text)
    }

    pub fn selector(field: &str, input: &str) -> Result<Self> {
        checked(field, input).map(Self::Selector)
    }

    /// The same, narrowed by the caller's `within` if there is one.
    pub fn within(self, place: Option<&str>) -> Result<Self> {
        let Some(place) = place else { return Ok(self) };
        Ok(Self::Within { target: self.into(), place: Self::id_or_text("within", place)?.into() })
    }

    /// The same, but a part of a name or of a row's text does not count.
    pub fn exactly(self, position: Option<[u32; 2]>, expect: Option<Seen>) -> Result<Self> {
        let (target, within) = match self {
            Self::Within { target, place } => (*target, Some(*place)),
            other => (other, None),
        };
        if position.is_some_and(|[place, count]| !(1..=count).contains(&place)) {
            return Err(Error::invalid("position is [which, of how many], counted from 1."));
        }
        let (element, selector, within) = match (target, within) {
            (Self::Text(text), None) => (Some(text), None, None),
            (Self::Text(text), Some(Self::Text(within))) => (Some(text), None, Some(within)),
            (Self::Selector(css), None) => (None, Some(css), None),
            (Self::Selector(css), Some(Self::Text(within))) => (None, Some(css), Some(within)),
            (Self::Both(..), _) => return Err(Error::invalid("with exact, give one of selector, element or text.")),
            _ => return Err(Error::invalid("exact and position go with texts and selectors, not with ids.")),
        };
        Ok(Self::Exact(ExactTarget { element, selector, within, position, expect }.into()))
    }

    pub(super) fn with_id_replaced(&self, old: ElementId, new: ElementId) -> Self {
        let replaced = |part: &Self| Box::new(part.with_id_replaced(old, new));
        match self {
            Self::Id(id) if *id == old => Self::Id(new),
            Self::Within { target, place } => Self::Within { target: replaced(target), place: replaced(place) },
            Self::Both(first, second) => Self::Both(replaced(first), replaced(second)),
            other => other.clone(),
        }
    }

    /// Those that it names its element or its place by.
    pub(in crate::page) fn ids(&self) -> Vec<ElementId> {
        match self {
            Self::Id(id) => vec![*id],
            Self::Within { target: first, place: second } | Self::Both(first, second) => {
                [first.ids(), second.ids()].concat()
            }
            _ => Vec::new(),
        }
    }

    /// The target as one document is told it, without its `within`.
    pub(super) fn query_in<'a>(&'a self, document: &Document) -> Query<'a> {
        match self {
            Self::Text(text) => Query::Text(text),
            Self::Selector(css) => Query::Selector(css),
            Self::Id(id) => document.local(*id).map_or(Query::Elsewhere, Query::Id),
            Self::Exact(target) => Query::Exact(target),
            Self::Both(first, second) => Query::Both(first.query_in(document).into(), second.query_in(document).into()),
            Self::Within { target, .. } => target.query_in(document),
        }
    }

    /// The text by which it names its row.
    pub(super) fn row_text(&self) -> Option<&str> {
        match self {
            Self::Within { place, .. } if let Self::Text(text) = &**place => Some(text),
            Self::Exact(target) => target.within.as_deref(),
            _ => None,
        }
    }

    /// The labels that a recorded run chose in it.
    pub fn chosen_before(&self) -> Option<&str> {
        if let Self::Exact(target) = self { target.expect.as_ref()?.option.as_deref() } else { None }
    }

    /// Whether a recorded run saw it in a form for signing in.
    pub fn is_for_login(&self) -> bool {
        matches!(self, Self::Exact(target) if target.expect.as_ref().is_some_and(|seen| seen.login == Some(true)))
    }

    pub fn css(&self) -> Option<&str> {
        match self {
            Self::Selector(css) => Some(css),
            Self::Within { target, .. } | Self::Both(target, _) => target.css(),
            Self::Exact(target) => target.selector.as_deref(),
            Self::Id(_) | Self::Text(_) => None,
        }
    }
}

fn checked(field: &str, input: &str) -> Result<String> {
    match input.trim() {
        "" => Err(Error::invalid(format!("{field} is empty. Name an element."))),
        long if long.chars().count() > MAX_TARGET_CHARS => {
            Err(Error::invalid(format!("{field} is longer than {MAX_TARGET_CHARS} characters.")))
        }
        text => Ok(text.to_owned()),
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => id.fmt(f),
            Self::Selector(text) | Self::Text(text) => f.write_str(&quote(text)),
            Self::Within { target, place } => write!(f, "{target} within {place}"),
            Self::Both(first, second) => write!(f, "both {first} and {second}"),
            Self::Exact(target) => {
                let ExactTarget { element, selector, within, position, .. } = &**target;
                let name = element.as_deref().or(selector.as_deref()).unwrap_or_default();
                // A role with its name has quotes already.
                write!(f, "exactly {}", if name.ends_with('"') { clip(name, MAX_SHOWN_CHARS) } else { quote(name) })?;
                within.iter().try_for_each(|within| write!(f, " within {}", quote(within)))?;
                position.iter().try_for_each(|[place, count]| write!(f, " as number {place} of {count}"))
            }
        }
    }
}
