//! What a worker keeps between questions.

use std::{cell::RefCell, rc::Rc};

use web_sys::File;

use super::{eyes::Gallery, message::Revision, pool::Pool, serve::Reporter};
use crate::{
    classify::train::Report,
    pipeline::Analysis,
    progress::Cancelled,
    view::{Catalog, Listing, Overview, Query, TownNames},
};

struct State {
    revision: Revision,
    catalog: Catalog,
}

#[derive(Default)]
pub struct Desk {
    shown: RefCell<Option<Rc<State>>>,
    /// The newest result, until the page moves to it.
    offered: RefCell<Option<Rc<State>>>,
    gallery: Gallery,
    spare_pool: RefCell<Pool>,
    last_saved: RefCell<Option<Analysis>>,
    town_names: Rc<RefCell<TownNames>>,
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
    pub fn catalog(&self) -> Result<&Catalog, Cancelled> {
        self.state.as_ref().map(|state| &state.catalog).ok_or(Cancelled)
    }

    pub fn analysis(&self) -> Result<&Analysis, Cancelled> {
        Ok(&self.catalog()?.analysis)
    }

    /// So has one about an event that is no more, as from a click on a map that was not yet redrawn.
    pub fn analysis_with(&self, event: u32) -> Result<&Analysis, Cancelled> {
        Some(self.analysis()?).filter(|analysis| (event as usize) < analysis.events.list.len()).ok_or(Cancelled)
    }

    pub fn listing(&self, query: &Query) -> Result<Rc<Listing>, Cancelled> {
        Ok(self.catalog()?.listing(query))
    }

    pub fn offer(&self, analysis: Analysis) -> Overview {
        let overview = Overview::of(&analysis);
        let state = State { revision: self.number, catalog: Catalog::new(analysis, self.desk.town_names.clone()) };
        self.desk.offered.replace(Some(Rc::new(state)));
        overview
    }

    /// The page shows the revision that this call is about, so the one before it can go.
    pub fn settle(&self) {
        self.desk.shown.replace(self.state.clone());
    }

    pub fn last_saved(&self) -> &RefCell<Option<Analysis>> {
        &self.desk.last_saved
    }

    pub fn spare_pool(&self) -> &RefCell<Pool> {
        &self.desk.spare_pool
    }

    pub fn gallery(&self) -> &Gallery {
        &self.desk.gallery
    }

    /// The last cross-validation.
    pub fn report(&self) -> &RefCell<Option<Report>> {
        &self.desk.report
    }
}
