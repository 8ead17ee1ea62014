//! The state that components share, and how they ask the worker about it.

use std::{
    collections::{BTreeSet, VecDeque},
    ops::Range,
    rc::Rc,
    sync::Arc,
};

use futures::future::{AbortHandle, abortable};
use leptos::{prelude::*, task::spawn_local};
use web_sys::File;

use super::{browser, dropped::Dropped, editing::Picking, keeping::Keeper, sharing::Opened};
use crate::{
    classify::Kind,
    cluster::Settings,
    evaluate::Tuning,
    pipeline::{Edit, Failure},
    plot::{Dots, Theme, Viewport},
    progress::Stage,
    score::Setting,
    share::Dataset,
    view::{Drawing, EventDetails, Overview, Query, Rows, Whereabouts},
    worker::{
        Link, Revision,
        questions::{Question, StepRows, Trained},
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Timeline,
    Map,
    Overview,
    Scores,
    Train,
    Files,
}

impl Tab {
    pub const ALL: [Self; 6] = [Self::Timeline, Self::Map, Self::Overview, Self::Scores, Self::Train, Self::Files];

    pub fn label(self) -> &'static str {
        ["User-time image", "Map", "Overview", "Scores", "Train", "Import report"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialog {
    Columns,
    Keys,
    Export,
    Share,
}

#[derive(Clone, PartialEq)]
pub enum Model {
    Shipped(Kind),
    Own(File),
    /// That of a result file.
    Saved,
}

#[derive(Clone, Copy)]
pub struct Store {
    pub link: StoredValue<Rc<Link>, LocalStorage>,
    pub job: StoredValue<Option<AbortHandle>>,
    /// Being read, or waiting for the user to say how their dates run.
    pub incoming: RwSignal<Vec<Dropped>, LocalStorage>,
    /// What the user has said about those.
    pub hints: StoredValue<crate::import::Hints>,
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
    pub keeper: Keeper,
    pub opened: RwSignal<Option<Opened>>,
    /// A link that the loaded files are not those of. With further files they may yet be.
    pub unmatched_link: StoredValue<Option<Opened>>,
    /// A dataset link that waits for the user's word.
    pub asked_dataset: RwSignal<Option<Dataset>>,
    /// The addresses for a dataset link, one a line.
    pub hosted_files: RwSignal<String>,
    /// Stays until it is dismissed.
    pub remark: RwSignal<Option<String>>,
    /// What the UT-image last showed.
    pub image_view: StoredValue<Option<Viewport>>,

    pub tab: RwSignal<Tab>,
    pub dialog: RwSignal<Option<Dialog>>,
    pub query: RwSignal<Query>,
    pub drawing: RwSignal<Drawing>,
    /// What `dots` were made for.
    pub drawn: StoredValue<(Drawing, Revision)>,
    pub shows_streets: RwSignal<bool>,
    pub wanted_rows: RwSignal<Range<usize>>,
    pub selected: RwSignal<Option<u32>>,
    /// The key of a photo of the selected event, by which it is found again when events change.
    pub anchor: RwSignal<Option<u64>>,
    pub details: RwSignal<Option<EventDetails>>,
    pub picking: RwSignal<Option<Picking>>,
    pub waiting_edits: StoredValue<VecDeque<Edit>>,
    /// What the last edit did.
    pub said: RwSignal<Option<String>>,
    /// A control that gets the focus back once it is drawn anew.
    pub refocus: StoredValue<Option<&'static str>>,
    /// Another event, whose reason for staying apart from the selected one is asked for.
    pub compared: RwSignal<Option<u32>>,
    pub score_setting: RwSignal<Setting>,
    pub tuning: RwSignal<Option<Tuning>>,

    pub zoom_to_selection: Trigger,
    pub theme: ReadSignal<Theme>,
}

pub const FIRST_ROWS: Range<usize> = 0..24;

impl Store {
    pub fn new(link: Rc<Link>) -> Self {
        Self {
            link: StoredValue::new_local(link),
            job: StoredValue::new(None),
            hints: StoredValue::default(),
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
            keeper: Keeper::new(),
            opened: RwSignal::default(),
            asked_dataset: RwSignal::default(),
            hosted_files: RwSignal::default(),
            remark: RwSignal::default(),
            unmatched_link: StoredValue::default(),
            image_view: StoredValue::default(),
            tab: RwSignal::new(Tab::Timeline),
            dialog: RwSignal::default(),
            query: RwSignal::default(),
            drawing: RwSignal::default(),
            shows_streets: RwSignal::default(),
            anchor: RwSignal::default(),
            details: RwSignal::default(),
            picking: RwSignal::default(),
            said: RwSignal::default(),
            drawn: StoredValue::default(),
            waiting_edits: StoredValue::default(),
            refocus: StoredValue::default(),

            wanted_rows: RwSignal::new(FIRST_ROWS),
            selected: RwSignal::default(),
            compared: RwSignal::default(),
            score_setting: RwSignal::new(Setting::LabelledOnly),
            tuning: RwSignal::default(),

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

    /// A click on an event. It ends a merge or a move that waits for one; with Shift it compares that with the selected one.
    pub fn pick(self, event: Option<u32>, compares: bool) {
        match self.picking.get_untracked() {
            Some(picking) => event.into_iter().for_each(|event| self.finish_picking(picking.clone(), event)),
            None if compares && self.selected.get_untracked().is_some() => self.compared.set(event),
            None => self.select(event),
        }
    }

    /// While an event is being picked, this moves the candidate and leaves the selection.
    pub fn step_through_list(self, rows: i32) {
        let is_picking = self.picking.read_untracked().is_some();
        let from = self.compared.get_untracked().filter(|_| is_picking).or(self.selected.get_untracked());
        let go_to = move |event| if is_picking { self.compared.set(Some(event)) } else { self.select(Some(event)) };
        // Rows that are at hand need no answer, so quick keys never start from a stale row.
        let at_hand = self.rows.with_untracked(|shown| {
            let place = shown.rows.iter().position(|row| Some(row.event) == from)?;
            Some(shown.rows.get(place.checked_add_signed(rows as isize)?)?.event)
        });
        match at_hand {
            Some(event) => go_to(event),
            None => spawn_local(async move {
                self.ask_aside(StepRows(self.query.get_untracked(), from, rows))
                    .await
                    .flatten()
                    .into_iter()
                    .for_each(go_to)
            }),
        }
    }

    pub fn may_show(self, picture: &Whereabouts) -> bool {
        picture
            .address()
            .is_none_or(|address| browser::host(address).is_some_and(|host| self.allowed_hosts.read().contains(&host)))
    }

    /// Asks once, beside any job. None if that fails, or the analysis has changed by then.
    pub async fn ask_aside<Asked: Question>(self, question: Asked) -> Option<Asked::Answer> {
        let revision = self.revision.get_untracked();
        let reply = self
            .link
            .get_value()
            .ask(question, revision, &[], |_, _| {})
            .await
            .map_err(|failure| self.fail(failure))
            .ok()?;
        (self.revision.get_untracked() == revision).then_some(reply.answer)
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
            || (self.is_busy()
                && matches!(self.purpose.get(), Stage::Training | Stage::Tuning | Stage::Writing | Stage::Correcting))
    }

    /// Keeps asking `question` as it or the analysis changes. Only the latest answer is taken.
    pub fn follow<Asked: Question + 'static>(
        self,
        question: impl Fn() -> Option<Asked> + 'static,
        take: impl Fn(Option<Asked::Answer>) + Copy + 'static,
    ) {
        self.follow_unbound(move || self.is_loaded().then(&question).flatten(), take);
    }

    /// The same for a question that needs no collection.
    pub fn follow_unbound<Asked: Question + 'static>(
        self,
        question: impl Fn() -> Option<Asked> + 'static,
        take: impl Fn(Option<Asked::Answer>) + Copy + 'static,
    ) {
        Effect::new(move || {
            self.revision.track();
            let Some(question) = question() else { return take(None) };
            let (asking, handle) =
                abortable(
                    async move { self.ask_aside(question).await.into_iter().for_each(|answer| take(Some(answer))) },
                );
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
