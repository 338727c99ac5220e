//! Memory for sorted tokens.

use memmap2::{MmapMut, MmapOptions};
use std::ops::{Deref, DerefMut};

const LARGE_BYTES: usize = 256 << 10;

/// Large slabs come straight from the operating system, which takes them back when they are
/// dropped, and supplies all their pages in one call: a fault every 4 KiB costs more than the sort.
///
/// Huge pages would be a little faster still, except on a virtual machine whose host takes back
/// each free one: getting those again made a build half as long again.
pub(super) enum Slab {
    Heap(Vec<u8>),
    Mapped(MmapMut),
}

impl Slab {
    pub fn zeroed(bytes: usize) -> Self {
        match (bytes >= LARGE_BYTES).then(|| MmapOptions::new().len(bytes).populate().map_anon()) {
            Some(Ok(map)) => Self::Mapped(map),
            _ => Self::Heap(vec![0; bytes]),
        }
    }
}

#[cfg(target_os = "linux")]
impl Drop for Slab {
    /// Threads can give pages back at the same time, whereas they unmap them in turn.
    fn drop(&mut self) {
        if let Self::Mapped(map) = self {
            // SAFETY: nothing reads the map again.
            let _ = unsafe { map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
        }
    }
}

impl Deref for Slab {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Heap(bytes) => bytes,
            Self::Mapped(map) => map,
        }
    }
}

impl DerefMut for Slab {
    fn deref_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Heap(bytes) => bytes,
            Self::Mapped(map) => map,
        }
    }
}
