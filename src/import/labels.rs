//! Files that say which event or type each photo belongs to.

use serde::{Deserialize, Serialize};

use crate::collection::{EVENT_TYPES, Interner, Strings, canonical_type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Truth,
    Submission,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LabelColumn {
    pub names: Interner,
    /// 0 where the cell is empty.
    pub of_row: Vec<u32>,
}

impl LabelColumn {
    pub fn push(&mut self, label: &str) {
        self.of_row.push(self.names.intern(label));
    }

    pub fn get(&self, row: u32) -> &str {
        self.names.get(self.of_row[row as usize])
    }

    pub fn is_blank(&self) -> bool {
        self.names.count() == 1
    }

    fn append(&mut self, other: &LabelColumn) {
        let renumbered = self.names.absorb(&other.names);
        self.of_row.extend(other.of_row.iter().map(|&label| renumbered[label as usize]));
    }

    fn iter(&self) -> impl Iterator<Item = &str> {
        self.of_row.iter().map(|&label| self.names.get(label))
    }
}

impl<'a> FromIterator<&'a str> for LabelColumn {
    fn from_iter<I: IntoIterator<Item = &'a str>>(labels: I) -> Self {
        let mut column = Self::default();
        labels.into_iter().for_each(|label| column.push(label));
        column
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Labels {
    pub ids: LabelColumn,
    pub events: LabelColumn,
    pub event_types: LabelColumn,
    pub photo_types: LabelColumn,
    pub origins: LabelColumn,
    pub folds: LabelColumn,
    /// Two columns and no header: which is the photo is not yet known.
    pub(super) unnamed_pair: bool,
    /// Only a result of our own has a `photo_type` column.
    pub is_our_result: bool,
}

impl Labels {
    pub fn of_one_type(ids: &Strings, class: &str) -> Self {
        let filled = |cell: &'static str| ids.iter().map(|_| cell).collect::<LabelColumn>();
        let event_types = ids.iter().map(|_| class).collect();
        Self {
            ids: ids.iter().collect(),
            events: filled(""),
            event_types,
            photo_types: filled(""),
            origins: filled(""),
            folds: filled(""),
            unnamed_pair: false,
            is_our_result: false,
        }
    }

    pub fn len(&self) -> usize {
        self.ids.of_row.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ids.of_row.is_empty()
    }

    /// For labels that come from a file of our own.
    pub fn is_sound(&self) -> bool {
        let columns = [&self.ids, &self.events, &self.event_types, &self.photo_types, &self.origins, &self.folds];
        !self.is_empty()
            && columns.iter().all(|column| column.of_row.len() == self.len() && column.names.is_sound(&column.of_row))
    }

    pub fn can_be_scored(&self) -> bool {
        !self.events.is_blank() || !self.types().is_blank()
    }

    /// Each photo's own type where the file has one, and else its event's.
    pub fn types(&self) -> &LabelColumn {
        if self.photo_types.is_blank() { &self.event_types } else { &self.photo_types }
    }

    pub(super) fn append(&mut self, other: &Labels) {
        self.ids.append(&other.ids);
        self.events.append(&other.events);
        self.event_types.append(&other.event_types);
        self.photo_types.append(&other.photo_types);
        self.origins.append(&other.origins);
        self.folds.append(&other.folds);
    }

    /// Settles the columns of two files without knowing the photos: ids are what the files share.
    pub fn orient_together(&mut self, other: &mut Labels) {
        let mut either_column = other.ids.names.strings().clone();
        if other.unnamed_pair {
            either_column.append(other.events.names.strings());
        }
        self.orient(&either_column);
        other.orient(self.ids.names.strings());
    }

    /// Of two unnamed columns, the photo's is the one that holds more of `known_ids`.
    pub fn orient(&mut self, known_ids: &Strings) {
        if !std::mem::take(&mut self.unnamed_pair) {
            return;
        }
        let fit = |column: &LabelColumn| {
            let mut is_known = vec![false; column.names.count()];
            known_ids.iter().filter_map(|id| column.names.find(id)).for_each(|name| is_known[name as usize] = true);
            (is_known[1..].iter().filter(|&&known| known).count(), column.names.count())
        };
        if fit(&self.events) > fit(&self.ids) {
            std::mem::swap(&mut self.ids, &mut self.events);
        }
        if self.events.names.strings().iter().skip(1).all(|label| EVENT_TYPES.contains(&canonical_type(label))) {
            let types = self.events.iter().map(canonical_type).collect();
            self.events = std::mem::replace(&mut self.event_types, types);
        }
    }

    /// For each distinct id, the first row that has it.
    pub fn first_rows(&self) -> Vec<Option<u32>> {
        let mut first_rows = vec![None; self.ids.names.count()];
        for (row, &id) in (0..).zip(&self.ids.of_row).filter(|&(_, &id)| id != 0) {
            first_rows[id as usize].get_or_insert(row);
        }
        first_rows
    }

    /// The row that labels each photo, under the first of its names that any row has.
    pub fn rows_of<'a>(&self, names: impl Iterator<Item = impl IntoIterator<Item = &'a str>>) -> Vec<Option<u32>> {
        let first_rows = self.first_rows();
        names.map(|names| names.into_iter().find_map(|name| first_rows[self.ids.names.find(name)? as usize])).collect()
    }

    /// Rows that give a photo another label than an earlier row did.
    pub fn conflicts(&self) -> impl Iterator<Item = u32> {
        let first_rows = self.first_rows();
        let labels = |row: u32| (self.events.get(row), self.types().get(row));
        (0..self.len() as u32).filter(move |&row| {
            first_rows[self.ids.of_row[row as usize] as usize].is_some_and(|first| labels(first) != labels(row))
        })
    }
}
