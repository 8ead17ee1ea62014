//! A kernel matrix of which only the rows used last are held.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

/// A row, and when it was last used.
type Held = (Rc<[f32]>, u64);

pub struct Kernel<'a> {
    compute_row: Box<dyn Fn(usize) -> Vec<f32> + 'a>,
    rows: RefCell<Vec<Option<Held>>>,
    free_places: Cell<usize>,
    clock: Cell<u64>,
}

impl<'a> Kernel<'a> {
    pub fn new(examples: usize, most_bytes: usize, compute_row: impl Fn(usize) -> Vec<f32> + 'a) -> Self {
        Self {
            compute_row: Box::new(compute_row),
            rows: RefCell::new(vec![None; examples]),
            free_places: Cell::new((most_bytes / size_of::<f32>() / examples.max(1)).max(1)),
            clock: Cell::new(0),
        }
    }

    pub fn row(&self, example: usize) -> Rc<[f32]> {
        let mut rows = self.rows.borrow_mut();
        let row = rows[example].take().map(|(row, _)| row).unwrap_or_else(|| {
            match self.free_places.get() {
                0 => {
                    let oldest = rows.iter_mut().min_by_key(|held| held.as_ref().map_or(u64::MAX, |&(_, used)| used));
                    oldest.into_iter().for_each(|held| *held = None);
                }
                free => self.free_places.set(free - 1),
            }
            (self.compute_row)(example).into()
        });
        self.clock.set(self.clock.get() + 1);
        rows[example] = Some((row.clone(), self.clock.get()));
        row
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_cache_gives_up_the_row_that_was_used_longest_ago() {
        let computed = RefCell::new(Vec::new());
        let kernel = Kernel::new(5, 2 * 5 * size_of::<f32>(), |row| {
            computed.borrow_mut().push(row);
            vec![row as f32; 5]
        });
        for row in [0, 1, 0, 2, 0, 1] {
            assert_eq!(kernel.row(row)[4], row as f32);
        }
        assert_eq!(*computed.borrow(), [0, 1, 2, 1]);
        assert_eq!(kernel.rows.borrow().iter().flatten().count(), 2);
    }
}
