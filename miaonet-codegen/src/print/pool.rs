//! Constants that are declared once, however often they are used.

use std::collections::BTreeMap;

#[derive(Default)]
pub struct Pool<T>(BTreeMap<T, usize>);

impl<T: Ord> Pool<T> {
    /// How many other values were first used before `value`.
    pub fn number(&mut self, value: T) -> usize {
        let next = self.0.len();
        *self.0.entry(value).or_insert(next)
    }

    /// Each value after its number, in that order.
    pub fn numbered(&self) -> impl Iterator<Item = (usize, &T)> {
        let by_number = self.0.iter().map(|(value, number)| (*number, value));
        BTreeMap::from_iter(by_number).into_iter()
    }
}
