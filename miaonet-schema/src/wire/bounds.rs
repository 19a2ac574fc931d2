//! Checking `min` and `max`.

use super::or;
use crate::error::{ErrorKind, Unit};
use crate::layout::{Bound, Bounds};

impl Bounds {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn check(&self, found: i128, unit: Unit) -> Result<(), ErrorKind> {
        match self.min {
            Some(min) if found < min.int => Err(ErrorKind::BelowMin { found, min: min.int, unit }),
            _ => self.check_max(found, unit),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn check_max(&self, found: i128, unit: Unit) -> Result<(), ErrorKind> {
        match self.max {
            Some(max) if found > max.int => Err(ErrorKind::AboveMax { found, max: max.int, unit }),
            _ => Ok(()),
        }
    }

    /// `round` gives a bound the field's precision, so that `max = 0.1` admits the `f32` 0.1.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn check_float(&self, value: f64, round: fn(f64) -> f64) -> Result<(), ErrorKind> {
        let within = self.min.is_none_or(|min| value >= round(min.float))
            && self.max.is_none_or(|max| value <= round(max.float));
        if within { Ok(()) } else { Err(ErrorKind::FloatOutOfBounds) }
    }

    pub(crate) const fn is_empty(&self) -> bool {
        matches!((self.min, self.max), (Some(min), Some(max)) if min.float > max.float)
    }

    /// These bounds, with no `max` above `capacity`.
    pub(crate) const fn capped(self, capacity: Option<usize>) -> Self {
        match (capacity, self.max) {
            (Some(capacity), Some(max)) if max.int <= capacity as i128 => self,
            (Some(most), _) => Self { max: Some(Bound::new(most as i128, most as f64)), ..self },
            (None, _) => self,
        }
    }

    /// These bounds, with any that are missing taken from `defaults`.
    pub(crate) const fn or(self, defaults: Self) -> Self {
        Self { min: or(self.min, defaults.min), max: or(self.max, defaults.max) }
    }
}
