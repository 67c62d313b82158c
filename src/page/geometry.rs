//! Points and boxes, in CSS pixels.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::contract::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// A transform of points, in the order of CSS's `matrix3d`.
pub type Matrix = [f64; 16];

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

impl Point {
    /// The browser would take a point outside the viewport, and do nothing.
    pub fn check_in_viewport(self, (width, height): (u32, u32)) -> Result<()> {
        if (0.0..f64::from(width)).contains(&self.x) && (0.0..f64::from(height)).contains(&self.y) {
            return Ok(());
        }
        Err(Error::invalid(format!("The point {self} is outside the viewport of {width} by {height}.")))
    }

    pub fn plus(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }

    pub fn minus(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }

    /// The point at that part of the way to `to`.
    pub fn towards(self, to: Self, part: f64) -> Self {
        Self { x: self.x + (to.x - self.x) * part, y: self.y + (to.y - self.y) * part }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Rectangle {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rectangle {
    pub fn holds(self, inner: Self) -> bool {
        let (right, bottom) = (inner.x + inner.width, inner.y + inner.height);
        inner.x >= self.x && inner.y >= self.y && right <= self.x + self.width && bottom <= self.y + self.height
    }

    /// In whole pixels.
    pub fn overlap(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x).round(), self.y.max(other.y).round());
        let width = (self.x + self.width).min(other.x + other.width).round() - x;
        let height = (self.y + self.height).min(other.y + other.height).round() - y;
        (width > 0.0 && height > 0.0).then_some(Self { x, y, width, height })
    }

    /// Measured from the corner of `area`, in whole pixels. None if it lies outside.
    pub fn within(self, area: Self) -> Option<Self> {
        let (x, y) = ((self.x - area.x).round(), (self.y - area.y).round());
        let (width, height) = (self.width.round(), self.height.round());
        (x < area.width && y < area.height && x + width > 0.0 && y + height > 0.0).then_some(Self {
            x,
            y,
            width,
            height,
        })
    }
}
