//! Named figures that keep their order.

use serde::{Serialize, Serializer};

/// Pairs of a name and a value. As JSON they are an object.
#[derive(Clone, Debug)]
pub struct Figures<K, V>(pub Vec<(K, V)>);

impl<K: PartialEq, V: Copy> Figures<K, V> {
    /// The value with this name.
    pub fn get(&self, name: &K) -> Option<V> {
        self.0
            .iter()
            .find(|(key, _)| key == name)
            .map(|(_, value)| *value)
    }
}

impl<K, V> Default for Figures<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K, V> FromIterator<(K, V)> for Figures<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}

impl<K: Serialize, V: Serialize> Serialize for Figures<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}
