//! The state that components share, and how they ask the worker about it.

use std::{collections::BTreeSet, ops::Range, rc::Rc, sync::Arc};

use futures::future::{AbortHandle, abortable};
use leptos::{prelude::*, task::spawn_local};
use web_sys::File;

use super::{browser, dropped::Dropped};
use crate::{
    classify::Kind,
    cluster::Settings,
    evaluate::Tuning,
    pipeline::Failure,
    plot::{Dots, Hit, Theme},
    progress::Stage,
    score::Setting,
    view::{Order, Overview, Rows},
    worker::{
        Link, Program, Revision,
        questions::{Question, Trained},
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Timeline,
    Scores,
    Train,
    Files,
}

#[derive(Clone, PartialEq)]
pub enum Model {
    Shipped(Kind),
    Own(File),
}

#[derive(Clone, Copy)]
pub struct Store {
    pub link: StoredValue<Rc<Link>, LocalStorage>,
    pub job: StoredValue<Option<AbortHandle>>,
    /// Being read, or waiting for the user to say how their dates run.
    pub incoming: RwSignal<Vec<Dropped>, LocalStorage>,
    /// All that were sent to the worker, by handle.
    pub files: StoredValue<Vec<File>, LocalStorage>,
    /// Those that the user has agreed to load pictures from.
    pub allowed_hosts: RwSignal<BTreeSet<String>>,
    pub activity: RwSignal<Option<(Stage, f32)>>,
    /// The stage that the job began with.
    pub purpose: RwSignal<Stage>,
    pub failure: RwSignal<Option<Failure>>,

    pub revision: RwSignal<Revision>,
    pub overview: RwSignal<Overview>,
    pub dots: RwSignal<Arc<Dots>>,
    pub rows: RwSignal<Rows>,
    pub is_sample: RwSignal<bool>,

    /// What the controls show; ahead of the overview while the worker catches up.
    pub settings: RwSignal<Settings>,
    /// What types are found with.
    pub model: RwSignal<Model, LocalStorage>,
    /// The last one dropped or trained, which stays on offer.
    pub own_model: RwSignal<Option<File>, LocalStorage>,
    /// With its model and its predictions.
    pub trained: RwSignal<Option<(Trained, Vec<File>)>, LocalStorage>,
    pub tab: RwSignal<Tab>,
    pub order: RwSignal<Order>,
    pub wanted_rows: RwSignal<Range<usize>>,
    pub selected: RwSignal<Option<u32>>,
    /// Another event, whose reason for staying apart from the selected one is asked for.
    pub compared: RwSignal<Option<u32>>,
    pub score_setting: RwSignal<Setting>,
    pub tuning: RwSignal<Option<Tuning>>,
    pub hovered: RwSignal<Option<Hit>>,
    pub zoom_to_selection: Trigger,
    pub theme: ReadSignal<Theme>,
}

pub const FIRST_ROWS: Range<usize> = 0..40;

impl Store {
    pub fn new() -> Self {
        Self {
            link: StoredValue::new_local(Link::start(Program::Worker)),
            job: StoredValue::new(None),
            incoming: RwSignal::new_local(Vec::new()),
            files: StoredValue::new_local(Vec::new()),
            allowed_hosts: RwSignal::default(),
            activity: RwSignal::default(),
            purpose: RwSignal::new(Stage::Reading),
            failure: RwSignal::default(),
            revision: RwSignal::default(),
            overview: RwSignal::default(),
            dots: RwSignal::default(),
            rows: RwSignal::default(),
            is_sample: RwSignal::default(),
            settings: RwSignal::default(),
            model: RwSignal::new_local(Model::Shipped(Kind::default())),
            own_model: RwSignal::new_local(None),
            trained: RwSignal::new_local(None),
            tab: RwSignal::new(Tab::Timeline),
            order: RwSignal::default(),
            wanted_rows: RwSignal::new(FIRST_ROWS),
            selected: RwSignal::default(),
            compared: RwSignal::default(),
            score_setting: RwSignal::new(Setting::LabelledOnly),
            tuning: RwSignal::default(),
            hovered: RwSignal::default(),
            zoom_to_selection: Trigger::new(),
            theme: browser::theme(),
        }
    }

    pub fn current() -> Self {
        expect_context()
    }

    pub fn select(self, event: Option<u32>) {
        self.selected.set(event);
        self.compared.set(None);
    }

    /// A click on an event. With Shift it compares that with the selected one.
    pub fn pick(self, event: Option<u32>, compares: bool) {
        if compares && self.selected.get_untracked().is_some() { self.compared.set(event) } else { self.select(event) }
    }

    pub fn is_loaded(self) -> bool {
        self.revision.get() != 0
    }

    pub fn is_busy(self) -> bool {
        self.activity.with(Option::is_some)
    }

    pub fn is_reading(self) -> bool {
        self.is_busy() && !self.incoming.with(Vec::is_empty)
    }

    /// Work that another job would throw away, so that only Cancel may end it.
    pub fn is_at_long_work(self) -> bool {
        self.is_reading()
            || (self.is_busy() && matches!(self.purpose.get(), Stage::Training | Stage::Tuning | Stage::Writing))
    }

    /// Keeps asking `question` as it or the analysis changes. Only the latest answer is taken.
    pub fn follow<Asked: Question + 'static>(
        self,
        question: impl Fn() -> Option<Asked> + 'static,
        take: impl Fn(Option<Asked::Answer>) + Copy + 'static,
    ) {
        Effect::new(move || {
            let revision = self.revision.get();
            let Some(question) = question().filter(|_| revision != 0) else { return take(None) };
            let link = self.link.get_value();
            let (asking, handle) = abortable(async move {
                match link.ask(question, revision, &[], |_, _| {}).await {
                    Ok(reply) if self.revision.get_untracked() == revision => take(Some(reply.answer)),
                    Ok(_) => {}
                    Err(failure) => self.fail(failure),
                }
            });
            on_cleanup(move || handle.abort());
            spawn_local(async { _ = asking.await });
        });
    }

    pub fn answer_to<Asked>(self, question: impl Fn() -> Option<Asked> + 'static) -> ReadSignal<Option<Asked::Answer>>
    where
        Asked: Question<Answer: Send + Sync> + 'static,
    {
        let (answer, set_answer) = signal(None);
        self.follow(question, move |found| set_answer.set(found));
        answer
    }
}
