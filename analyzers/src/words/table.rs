//! Which weights belong to this feature? A table of rows that is read where it lies in a model's bytes.
//!
//! ```text
//! table = buckets:u32 slots:u32 pilot:u16{buckets} (check:u32 row){slots + 1}
//! ```
//! It is a perfect hash table, as in PTHash (Pibiri and Trani, 2021): a key's bucket has a pilot,
//! chosen so that the key's slot is its own. A look-up takes two reads and no branch. The last
//! slot is all zeros, and stands for every key that the table lacks.

use std::cmp::Reverse;
use std::hint::select_unpredictable;

const CHECK_BYTES: usize = 4;
/// No row is longer.
pub(super) const MAX_ROW_BYTES: usize = 256;

#[derive(Clone, Copy, Default)]
pub(super) struct Table<'a> {
    pilots: &'a [[u8; 2]],
    slots: &'a [u8],
    slot_count: u32,
}

impl<'a> Table<'a> {
    /// Takes a table from the start of `bytes`, if they are enough. Any contents are safe to look in.
    pub fn take(bytes: &mut &'a [u8], row_bytes: usize) -> Option<Self> {
        let (buckets, slot_count) = (take_count(bytes)?, take_count(bytes)?);
        let pilots = bytes.split_off(..buckets.checked_mul(2)?)?.as_chunks().0;
        let slots = bytes.split_off(
            ..slot_count
                .checked_add(1)?
                .checked_mul(CHECK_BYTES + row_bytes)?,
        )?;
        (buckets > 0 && slot_count > 0 && row_bytes <= MAX_ROW_BYTES).then_some(Self {
            pilots,
            slots,
            slot_count: slot_count as u32,
        })
    }

    /// The row of `key`, or zeros.
    #[inline(always)]
    pub fn row(&self, key: u32, row_bytes: usize) -> &'a [u8] {
        self.row_in(self.find(key, row_bytes), row_bytes)
    }

    /// The slot that holds the row of `key`.
    #[inline(always)]
    pub fn find(&self, key: u32, row_bytes: usize) -> u32 {
        let slot = self.slot_for(key);
        let check = &self.slots[slot * (CHECK_BYTES + row_bytes)..][..CHECK_BYTES];
        select_unpredictable(check == key.to_le_bytes(), slot as u32, self.slot_count)
    }

    #[inline(always)]
    fn slot_for(&self, key: u32) -> usize {
        let pilot = u16::from_le_bytes(self.pilots[bucket(key, self.pilots.len())]);
        slot(key, pilot, self.slot_count)
    }

    #[inline(always)]
    pub fn row_in(&self, slot: u32, row_bytes: usize) -> &'a [u8] {
        let at = slot as usize * (CHECK_BYTES + row_bytes) + CHECK_BYTES;
        &self.slots[at..at + row_bytes]
    }

    /// Every key with its row, unless that is all zeros.
    pub fn rows(&self, row_bytes: usize) -> impl Iterator<Item = (u32, &'a [u8])> + use<'a> {
        let slots = self.slots.chunks_exact(CHECK_BYTES + row_bytes);
        slots.filter_map(|slot| {
            let (key, row) = slot.split_first_chunk()?;
            (row.iter().any(|&byte| byte != 0)).then_some((u32::from_le_bytes(*key), row))
        })
    }
}

pub(super) fn take_count(bytes: &mut &[u8]) -> Option<usize> {
    let count = bytes.split_off(..4)?.try_into().ok()?;
    usize::try_from(u32::from_le_bytes(count)).ok()
}

#[inline(always)]
fn bucket(key: u32, buckets: usize) -> usize {
    let hash = u64::from(key).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
    ((hash * buckets as u64) >> 32) as usize
}

#[inline(always)]
fn slot(key: u32, pilot: u16, slots: u32) -> usize {
    let mixed = u64::from(key ^ key >> 15).wrapping_mul(u64::from(pilot) * 2 + 1);
    let hash = (mixed + u64::from(pilot)).wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 32;
    ((hash * u64::from(slots)) >> 32) as usize
}

/// Appends the table of `rows`, whose keys differ and whose lengths are `row_bytes`.
pub(super) fn write(rows: &[(u32, Vec<u8>)], row_bytes: usize, out: &mut Vec<u8>) {
    let keys: Vec<u32> = rows.iter().map(|row| row.0).collect();
    let mut slots = keys.len() as u32 + 1;
    let pilots = loop {
        slots += slots / 32 + 1;
        if let Some(pilots) = choose_pilots(&keys, slots) {
            break pilots;
        }
    };
    out.extend((pilots.len() as u32).to_le_bytes());
    out.extend(slots.to_le_bytes());
    out.extend(pilots.iter().flat_map(|pilot| pilot.to_le_bytes()));
    let (first, slot_bytes) = (out.len(), CHECK_BYTES + row_bytes);
    out.resize(first + (slots as usize + 1) * slot_bytes, 0);
    for (key, row) in rows {
        let at = first + slot(*key, pilots[bucket(*key, pilots.len())], slots) * slot_bytes;
        out[at..at + CHECK_BYTES].copy_from_slice(&key.to_le_bytes());
        out[at + CHECK_BYTES..at + slot_bytes].copy_from_slice(row);
    }
}

/// Places the fullest buckets first, while there is most room.
fn choose_pilots(keys: &[u32], slots: u32) -> Option<Vec<u16>> {
    let mut pilots = vec![0; slots as usize / 4 + 1];
    let mut buckets = vec![Vec::new(); pilots.len()];
    for &key in keys {
        buckets[bucket(key, pilots.len())].push(key);
    }
    let mut order: Vec<usize> = (0..buckets.len()).collect();
    order.sort_by_key(|&i| Reverse(buckets[i].len()));
    let (mut taken, mut chosen) = (vec![false; slots as usize], Vec::new());
    for i in order {
        pilots[i] = (0..=u16::MAX).find(|&pilot| {
            chosen.clear();
            buckets[i].iter().all(|&key| {
                let at = slot(key, pilot, slots);
                let is_free = !taken[at] && !chosen.contains(&at);
                chosen.push(at);
                is_free
            })
        })?;
        chosen.iter().for_each(|&at| taken[at] = true);
    }
    Some(pilots)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_gives_its_rows_and_zeros_for_other_keys() {
        for count in [0_u32, 1, 2, 7, 5000] {
            let row = |i: u32| vec![1, i as u8, (i >> 8) as u8];
            let rows: Vec<_> = (0..count).map(|i| (i * 65_538, row(i))).collect();
            let mut bytes = Vec::new();
            write(&rows, 3, &mut bytes);
            let table = Table::take(&mut &bytes[..], 3).unwrap();
            for (key, row) in &rows {
                assert_eq!(table.row(*key, 3), row);
                assert_eq!(table.row(key + 1, 3), [0; 3]);
            }
            assert_eq!(table.rows(3).count(), rows.len());
            assert!(Table::take(&mut &bytes[..bytes.len() - 1], 3).is_none());
        }
    }
}
