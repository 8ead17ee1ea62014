//! What the user asks of the event list. All views follow it.

use serde::{Deserialize, Serialize};

use crate::{
    collection::{Seconds, Span, type_label},
    import::counted,
    plot::Area,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    #[default]
    Notability,
    Users,
    Photos,
    Date,
    Newest,
}

impl Order {
    pub const ALL: [Self; 5] = [Self::Notability, Self::Users, Self::Photos, Self::Date, Self::Newest];

    pub fn label(self) -> &'static str {
        ["Most notable", "Most users", "Most photos", "By date", "Newest first"][self as usize]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Query {
    /// None for the order that suits the collection.
    pub order: Option<Order>,
    /// The unlikely clusters too.
    pub shows_all: bool,
    pub filter: Filter,
}

/// Empty text, an empty list and 0 let everything pass.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Filter {
    pub text: String,
    pub types: Vec<String>,
    /// The starts of the first day and of the last.
    pub from: Option<Seconds>,
    pub to: Option<Seconds>,
    pub user: String,
    pub least_users: u32,
    pub least_photos: u32,
    pub town: String,
    pub area: Option<Area>,
    pub only_corrected: bool,
}

impl Query {
    pub fn most_notable() -> Self {
        Self { order: Some(Order::Notability), ..Self::default() }
    }

    pub fn everything() -> Self {
        Self { order: Some(Order::Date), shows_all: true, ..Self::default() }
    }
}

impl Filter {
    pub fn described(&self) -> String {
        let given = |lead: &str, text: &str| (!text.is_empty()).then(|| format!("{lead} “{text}”"));
        let day = |lead: &str, day: Option<Seconds>| day.map(|day| format!("{lead} {}", Span::at(day)));
        let least = |count: u32, noun: &str| (count > 0).then(|| format!("at least {}", counted(count as usize, noun)));
        let parts = [
            given("search", &self.text),
            given("type", &self.types.iter().map(|name| type_label(name)).collect::<Vec<_>>().join("” or “")),
            day("from", self.from),
            day("to", self.to),
            given("user", &self.user),
            given("town", &self.town),
            least(self.least_users, "user"),
            least(self.least_photos, "photo"),
            self.area.map(|_| "an area of the map".to_owned()),
            self.only_corrected.then(|| "only corrected".to_owned()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whoever asks for a word or a user wants every cluster that has it.
    pub(super) fn looks_for_something(&self) -> bool {
        !self.text.trim().is_empty() || !self.user.trim().is_empty()
    }

    /// How many of the fields beside the text and the types are set.
    pub fn further_fields(&self) -> usize {
        let Self { from, to, user, least_users, least_photos, town, area, only_corrected, .. } = self;
        let set = [
            from.or(*to).is_some(),
            !user.is_empty(),
            *least_users > 0,
            *least_photos > 0,
            !town.is_empty(),
            area.is_some(),
            *only_corrected,
        ];
        set.into_iter().filter(|&is_set| is_set).count()
    }
}
