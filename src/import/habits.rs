//! Conventions that no single cell settles, and that hold for a whole file.

use serde::{Deserialize, Serialize};

use super::{Cause, DateOrder, report::Example};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Habits {
    pub date_order: Option<DateOrder>,
    pub spaces_separate_tags: bool,
}

/// What the rows read so far show. Each example is the first of its kind.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    pub day_first: Option<Example>,
    pub month_first: Option<Example>,
    pub either_order: Option<Example>,
    pub tags_have_separators: bool,
    pub tags_have_spaces: bool,
}

impl Evidence {
    pub fn append(&mut self, later: Evidence, lines_before: u64) {
        let shifted = |example: Option<Example>| example.map(|example| example.after(lines_before));
        self.day_first = self.day_first.take().or(shifted(later.day_first));
        self.month_first = self.month_first.take().or(shifted(later.month_first));
        self.either_order = self.either_order.take().or(shifted(later.either_order));
        self.tags_have_separators |= later.tags_have_separators;
        self.tags_have_spaces |= later.tags_have_spaces;
    }

    /// `asked` is the user's word on the order of dates, for files that do not show it.
    pub fn habits(&self, asked: Option<DateOrder>) -> Habits {
        let date_order = match (&self.day_first, &self.month_first) {
            (Some(_), None) => Some(DateOrder::DayFirst),
            (None, Some(_)) => Some(DateOrder::MonthFirst),
            (None, None) if self.either_order.is_none() => None,
            _ => asked,
        };
        Habits { date_order, spaces_separate_tags: self.tags_have_spaces && !self.tags_have_separators }
    }

    /// The line and the cause, if the file has dates whose order stays open.
    pub fn open_question(&self, asked: Option<DateOrder>) -> Option<(u64, Cause)> {
        if self.habits(asked).date_order.is_some() {
            return None;
        }
        if let (Some(day), Some(month)) = (self.day_first.clone(), self.month_first.clone()) {
            let cause = Cause::MixedDates { month_first: month.value, day_first: day.value, line: day.line };
            return Some((month.line, cause));
        }
        self.either_order.clone().map(|example| (example.line, Cause::AmbiguousDates(example.value)))
    }
}
