//! Memory for a sealed chunk's tokens.

use memmap2::MmapMut;
use std::ops::{Deref, DerefMut};

const HUGE_PAGE: usize = 2 << 20;

/// Large slabs come straight from the operating system, which takes them back when they are
/// dropped, and can supply them in huge pages: a fault every 4 KiB costs more than the sort.
pub(super) enum Slab {
    Heap(Vec<u64>),
    Mapped(MmapMut, usize),
}

impl Slab {
    pub fn zeroed(len: usize) -> Self {
        let bytes = len * size_of::<u64>();
        match (bytes >= HUGE_PAGE).then(|| MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE))) {
            Some(Ok(map)) => {
                // Only a hint, and only for whole pages, so that no memory is wasted.
                #[cfg(target_os = "linux")]
                let _ =
                    map.advise_range(memmap2::Advice::HugePage, 0, bytes / HUGE_PAGE * HUGE_PAGE);
                Self::Mapped(map, bytes)
            }
            _ => Self::Heap(vec![0; len]),
        }
    }
}

impl Deref for Slab {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        match self {
            Self::Heap(values) => values,
            Self::Mapped(map, bytes) => bytemuck::cast_slice(&map[..*bytes]),
        }
    }
}

impl DerefMut for Slab {
    fn deref_mut(&mut self) -> &mut [u64] {
        match self {
            Self::Heap(values) => values,
            Self::Mapped(map, bytes) => bytemuck::cast_slice_mut(&mut map[..*bytes]),
        }
    }
}
