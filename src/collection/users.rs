//! A user's name means the same person in any letter case.

use std::cmp::Reverse;

use super::{Collection, Interner};

fn lower_case(name: &str) -> impl Iterator<Item = char> {
    name.chars().flat_map(char::to_lowercase)
}

impl Collection {
    fn photos_by_user(&self) -> Vec<u32> {
        let mut counts = vec![0; self.user_names.count()];
        self.users.iter().for_each(|&user| counts[user as usize] += 1);
        counts
    }

    /// Gives all of a user's photos to the spelling that most of them have.
    pub fn unite_users(&mut self) {
        let (counts, mut lowered) = (self.photos_by_user(), Interner::default());
        let people: Vec<u32> =
            self.user_names.strings().iter().map(|name| lowered.intern(&String::from_iter(lower_case(name)))).collect();
        if lowered.count() == people.len() {
            return;
        }
        let mut spellings: Vec<u32> = (0..people.len() as u32).collect();
        spellings.sort_unstable_by_key(|&user| (counts[user as usize], Reverse(self.user_names.get(user))));
        let mut commonest = vec![0; lowered.count()];
        spellings.into_iter().for_each(|user| commonest[people[user as usize] as usize] = user);
        self.users.iter_mut().for_each(|user| *user = commonest[people[*user as usize] as usize]);
    }

    /// The one who has photos under this name.
    pub fn user_called(&self, name: &str) -> Option<u32> {
        let is_called = |user: u32| lower_case(self.user_names.get(user)).eq(lower_case(name));
        (0..).zip(self.photos_by_user()).find(|&(user, count)| count > 0 && is_called(user)).map(|(user, _)| user)
    }
}
