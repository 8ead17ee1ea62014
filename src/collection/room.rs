//! Room in growing columns. Doubling leaves holes and spare room as large as the data, and WebAssembly has only 4 GB.

/// What to do about a column's spare room. Growth is a multiple of its present length.
#[derive(Clone, Copy)]
pub enum Room {
    /// If it cannot grow by `next`, it gets room to grow by `in_all`.
    Expect { next: f32, in_all: f32 },
    /// It is complete.
    GiveBack,
}

impl Room {
    /// For a file of which `read` bytes of `size` are in the columns, and the rest will follow `step` at a time.
    pub fn for_rest_of(size: u64, read: u64, step: u64) -> Self {
        // The start of a file says little about the rest.
        const MOST_GROWTH: f32 = 7.0;
        let rest = size.saturating_sub(read) as f32 / read.max(1) as f32;
        Self::Expect { next: (1.2 * step as f32 / read.max(1) as f32).min(rest), in_all: (1.1 * rest).min(MOST_GROWTH) }
    }

    fn to_reserve(self, length: usize, capacity: usize) -> Option<usize> {
        let Self::Expect { next, in_all } = self else { return None };
        let is_short = ((capacity - length) as f32) < next * length as f32;
        Some(if is_short { (in_all * length as f32) as usize } else { 0 })
    }

    pub(super) fn make_in<T>(self, column: &mut Vec<T>) {
        match self.to_reserve(column.len(), column.capacity()) {
            // It is only a guess, so failing is no fault.
            Some(more) => _ = column.try_reserve_exact(more),
            None => column.shrink_to_fit(),
        }
    }

    pub(super) fn make_in_text(self, text: &mut String) {
        match self.to_reserve(text.len(), text.capacity()) {
            Some(more) => _ = text.try_reserve_exact(more),
            None => text.shrink_to_fit(),
        }
    }
}
