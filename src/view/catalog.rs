//! Finding events: what searching and sorting need, each worked out once.

use std::{
    cell::{OnceCell, RefCell},
    cmp::Reverse,
    rc::Rc,
};

use hashbrown::HashMap;

use super::{Filter, Listing, Order, Query};
use crate::{
    collection::{DAY, Interner, NON_EVENT, Place, type_label, words},
    pipeline::Analysis,
    plot::World,
};

/// A list this short is shown whole.
const FEW_CLUSTERS: usize = 200;
/// The notability from which a cluster is a likely event: with an event's type, with none, and typed `non_event`.
const LIKELY_NOTABILITY: [f32; 3] = [20.0, 35.0, 60.0];
/// Shorter words match only the start of a word. Longer ones match inside, since tags run words together.
const LEAST_LETTERS_INSIDE: usize = 4;

/// Folded names of towns. Looking them up is slow, so they outlast an analysis.
#[derive(Default)]
pub struct TownNames {
    of_place: HashMap<Place, u32>,
    folded: Interner,
}

pub struct Catalog {
    pub analysis: Analysis,
    town_names: Rc<RefCell<TownNames>>,
    town_of_event: OnceCell<Vec<u32>>,
    folded_users: OnceCell<Vec<String>>,
    orders: [OnceCell<Vec<u32>>; Order::ALL.len()],
    last: RefCell<Option<(Query, Rc<Listing>)>>,
}

/// How well an event answers a search.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Not,
    /// Through a few of its photos.
    Barely,
    Well,
}

impl Catalog {
    pub fn new(analysis: Analysis, town_names: Rc<RefCell<TownNames>>) -> Self {
        let (town_of_event, folded_users, orders, last) = Default::default();
        Self { analysis, town_names, town_of_event, folded_users, orders, last }
    }

    /// Does now what the first search would otherwise wait for.
    pub fn prepare(&self) {
        self.towns_matching("");
        self.users_matching("");
    }

    pub fn listing(&self, query: &Query) -> Rc<Listing> {
        let mut last = self.last.borrow_mut();
        last.take_if(|(asked, _)| asked != query);
        last.get_or_insert_with(|| (query.clone(), Rc::new(self.find(query)))).1.clone()
    }

    fn is_one_persons(&self) -> bool {
        self.analysis.named_users() <= 1
    }

    fn sorted(&self, order: Order) -> &[u32] {
        self.orders[order as usize].get_or_init(|| {
            let all = &self.analysis.events;
            let key = |event: u32| match (order, &all.list[event as usize], all.members.get(event).len() as u32) {
                (Order::Notability, facts, _) => (facts.notability.to_bits(), 0),
                (Order::Users, facts, photos) => (facts.users, photos),
                (Order::Photos, _, photos) => (photos, 0),
                (Order::Date, ..) => (0, 0),
                (Order::Newest, facts, _) => (facts.span.map_or(0, |_| event + 1), 0),
            };
            let mut keyed: Vec<_> = (0..all.list.len() as u32).map(|event| (Reverse(key(event)), event)).collect();
            keyed.sort_unstable();
            keyed.into_iter().map(|(_, event)| event).collect()
        })
    }

    fn find(&self, query: &Query) -> Listing {
        let (analysis, filter) = (&self.analysis, &query.filter);
        let order = query.order.unwrap_or(if self.is_one_persons() { Order::Date } else { Order::Notability });
        let is_selective =
            !self.is_one_persons() && analysis.events.list.len() > FEW_CLUSTERS && !filter.looks_for_something();
        let (fits, typer) = (self.fits(filter), analysis.typer());
        let (mut listing, mut barely) = (Listing { order, ..Listing::default() }, Vec::new());
        for &event in self.sorted(order).iter().filter(|&&event| fits[event as usize] != Fit::Not) {
            let event_type = typer.map_or("", |types| types.of_event(event).0);
            let is_wanted = filter.types.is_empty() || filter.types.iter().any(|wanted| wanted == event_type);
            let is_unlikely = is_selective && !self.is_likely(event, event_type);
            listing.unlikely += usize::from(is_wanted && is_unlikely);
            if is_unlikely && !query.shows_all {
                continue;
            }
            match listing.types.iter_mut().find(|(known, ..)| known == event_type) {
                Some((.., count)) => *count += 1,
                None => listing.types.extend(typer.map(|_| (event_type.to_owned(), analysis.ink_and_type(event).0, 1))),
            }
            if is_wanted {
                let is_demoted = fits[event as usize] == Fit::Barely && order == Order::Notability;
                if is_demoted { &mut barely } else { &mut listing.events }.push(event);
            }
        }
        listing.events.extend(barely);
        listing.types.sort_by_key(|(name, ink, _)| (!ink.is_a_hue(), name.is_empty(), type_label(name)));
        listing
    }

    fn is_likely(&self, event: u32, event_type: &str) -> bool {
        let (facts, photos) =
            (&self.analysis.events.list[event as usize], self.analysis.events.members.get(event).len());
        let least =
            LIKELY_NOTABILITY[["", NON_EVENT].iter().position(|&name| name == event_type).map_or(0, |at| at + 1)];
        facts.corrected.is_some() || (photos >= 3 && facts.notability >= least)
    }

    /// By event, for all of the filter but its types.
    fn fits(&self, filter: &Filter) -> Vec<Fit> {
        let events = &self.analysis.events;
        let passes = |(facts, members): (&crate::event::Event, &[u32])| {
            let holds = facts.users.max(1) >= filter.least_users
                && members.len() >= filter.least_photos as usize
                && filter.from.is_none_or(|from| facts.span.is_some_and(|span| span.end >= from))
                && filter.to.is_none_or(|to| facts.span.is_some_and(|span| span.start < to + DAY))
                && filter.area.is_none_or(|area| facts.place().is_some_and(|place| area.holds(World::of(place))))
                && (facts.corrected.is_some() || !filter.only_corrected);
            if holds { Fit::Well } else { Fit::Not }
        };
        let mut fits: Vec<Fit> = events.list.iter().zip(events.members.iter()).map(passes).collect();
        let mut narrow = |fit: &dyn Fn(usize) -> Fit| {
            fits.iter_mut().enumerate().for_each(|(event, own)| *own = fit(event).min(*own))
        };
        let yes_or_no = |holds: bool| if holds { Fit::Well } else { Fit::Not };
        if !filter.town.trim().is_empty() {
            let in_town = self.towns_matching(&words::run_together(&filter.town));
            narrow(&|event| yes_or_no(in_town[event]));
        }
        if !filter.user.trim().is_empty() {
            let exact = self.analysis.photos().user_called(filter.user.trim());
            let by_user = self.users_matching(&words::run_together(&filter.user));
            let counts = self.photos_by_event(|photo| {
                let user = self.analysis.photos().users[photo];
                exact.map_or(by_user[user as usize], |exact| exact == user)
            });
            narrow(&|event| yes_or_no(counts[event] > 0));
        }
        words::each_word(&filter.text, &mut String::new(), |word| {
            let found = self.search(word);
            narrow(&|event| found[event]);
        });
        fits
    }

    fn photos_by_event(&self, is_counted: impl Fn(usize) -> bool) -> Vec<u32> {
        let mut counts = vec![0; self.analysis.events.list.len()];
        self.analysis
            .events
            .of_photo
            .iter()
            .enumerate()
            .for_each(|(photo, &event)| counts[event as usize] += u32::from(is_counted(photo)));
        counts
    }

    /// By event, for one folded word: in its photos' text, users or ids, or in its town, type or given name.
    fn search(&self, word: &str) -> Vec<Fit> {
        let (analysis, photos) = (&self.analysis, self.analysis.photos());
        let is_word: Vec<bool> = photos.vocabulary.words.strings().iter().map(|own| matches(own, word)).collect();
        let (has_word, is_user, in_town) =
            (photos.having_word(|own| is_word[own as usize]), self.users_matching(word), self.towns_matching(word));
        let may_be_an_id = word.contains(|letter: char| letter.is_ascii_digit());
        let counts = self.photos_by_event(|photo| {
            let has_id = || photos.ids.get(photo as u32).split(['_', '-']).any(|part| part.eq_ignore_ascii_case(word));
            has_word[photo] || is_user[photos.users[photo] as usize] || (may_be_an_id && has_id())
        });
        let is_in = |text: &str| {
            let mut is_found = false;
            words::each_word(text, &mut String::new(), |own| is_found |= matches(own, word));
            is_found
        };
        let classes = analysis
            .classes()
            .iter()
            .filter(|class| *class != NON_EVENT && is_in(&type_label(class)))
            .collect::<Vec<_>>();
        let fit = |(event, count): (u32, u32)| {
            let has_type =
                || analysis.typer().is_some_and(|types| classes.iter().any(|class| *class == types.of_event(event).0));
            let given = analysis.events.list[event as usize]
                .corrected
                .iter()
                .flat_map(|corrected| corrected.name.iter().chain(&corrected.event_type));
            let is_named = in_town[event as usize]
                || (!classes.is_empty() && has_type())
                || given.into_iter().any(|text| is_in(text));
            match count as usize {
                count if is_named || 5 * count >= analysis.events.members.get(event).len() => Fit::Well,
                0 => Fit::Not,
                _ => Fit::Barely,
            }
        };
        (0..).zip(counts).map(fit).collect()
    }

    /// By user.
    fn users_matching(&self, folded: &str) -> Vec<bool> {
        let names = self
            .folded_users
            .get_or_init(|| self.analysis.photos().user_names.strings().iter().map(words::run_together).collect());
        names.iter().map(|name| matches(name, folded)).collect()
    }

    /// By event. Towns are known once types are.
    fn towns_matching(&self, folded: &str) -> Vec<bool> {
        let (namer, TownNames { of_place, folded: names }) =
            (self.analysis.namer(), &mut *self.town_names.borrow_mut());
        let town_of =
            |facts: &crate::event::Event| {
                let place = facts.place().filter(|_| self.analysis.types.is_some())?;
                Some(*of_place.entry(place).or_insert_with(|| {
                    names.intern(&words::run_together(namer.towns.nearest(place).unwrap_or_default()))
                }))
            };
        let towns = self
            .town_of_event
            .get_or_init(|| namer.events.list.iter().map(town_of).map(Option::unwrap_or_default).collect());
        let is_town: Vec<bool> = names.strings().iter().map(|name| matches(name, folded)).collect();
        towns.iter().map(|&town| is_town[town as usize]).collect()
    }
}

fn matches(folded: &str, wanted: &str) -> bool {
    // Counted in bytes, so that two characters of a script without spaces match inside too.
    !folded.is_empty()
        && if wanted.len() < LEAST_LETTERS_INSIDE { folded.starts_with(wanted) } else { folded.contains(wanted) }
}
