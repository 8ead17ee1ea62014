//! What a worker keeps between questions.

use std::{cell::RefCell, rc::Rc};

use web_sys::File;

use super::{eyes::Gallery, message::Revision, serve::Reporter};
use crate::{
    classify::train::Report,
    pipeline::Analysis,
    progress::Cancelled,
    view::{Listing, Order, Overview},
};

struct State {
    revision: Revision,
    analysis: Rc<Analysis>,
    listing: RefCell<Option<Rc<Listing>>>,
}

#[derive(Default)]
pub struct Desk {
    shown: RefCell<Option<Rc<State>>>,
    /// The newest result, until the page moves to it.
    offered: RefCell<Option<Rc<State>>>,
    gallery: Gallery,
    report: RefCell<Option<Report>>,
}

/// One question being answered.
pub struct Call {
    desk: Rc<Desk>,
    number: u32,
    state: Option<Rc<State>>,
    pub files: Vec<File>,
    pub files_out: RefCell<Vec<File>>,
    pub progress: Reporter,
}

impl Call {
    pub fn new(desk: Rc<Desk>, number: u32, about: Revision, files: Vec<File>, progress: Reporter) -> Self {
        let known = [&desk.shown, &desk.offered].map(|state| state.borrow().clone());
        let state = known.into_iter().flatten().find(|state| state.revision == about);
        Self { desk, number, state, files, files_out: RefCell::default(), progress }
    }

    /// A question about a revision that is gone has been overtaken, and nobody waits for its answer.
    pub fn analysis(&self) -> Result<&Analysis, Cancelled> {
        self.state.as_ref().map(|state| &*state.analysis).ok_or(Cancelled)
    }

    pub fn listing(&self, order: Order) -> Result<Rc<Listing>, Cancelled> {
        let state = self.state.as_ref().ok_or(Cancelled)?;
        let mut kept = state.listing.borrow_mut();
        kept.take_if(|listing| listing.order != order);
        Ok(kept.get_or_insert_with(|| Rc::new(Listing::of(&state.analysis, order))).clone())
    }

    pub fn offer(&self, analysis: Analysis) -> Overview {
        let overview = Overview::of(&analysis);
        let state = State { revision: self.number, analysis: Rc::new(analysis), listing: RefCell::default() };
        self.desk.offered.replace(Some(Rc::new(state)));
        overview
    }

    /// The page shows the revision that this call is about, so the one before it can go.
    pub fn settle(&self) {
        self.desk.shown.replace(self.state.clone());
    }

    pub fn gallery(&self) -> &Gallery {
        &self.desk.gallery
    }

    /// The last cross-validation.
    pub fn report(&self) -> &RefCell<Option<Report>> {
        &self.desk.report
    }
}
