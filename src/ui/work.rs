//! What the user can set going. One job runs at a time, and the page changes only when a job succeeds.

use std::sync::Arc;

use futures::future::{AbortHandle, abortable};
use leptos::{prelude::*, task::spawn_local};
use web_sys::File;

use super::{
    browser,
    dropped::Dropped,
    store::{Dialog, Model, Store, Tab},
};
use crate::{
    cluster::Settings,
    import::{Cause, Hints, ImportError, Role, media::is_media_name},
    pipeline::Failure,
    progress::Stage,
    view::Overview,
    worker::{
        Link, Program, Reply,
        questions::{
            Change, CheckModel, Export, GetDots, GetRows, Load, Loaded, Locate, PrepareSearch, Question, Settle, Train,
            Tune,
        },
    },
};

/// Types are redrawn after each batch of pictures. Batches start small, and grow to take about this long.
const MILLISECONDS_A_BATCH: f64 = 2000.0;
const FIRST_BATCH: usize = 24;

/// Whether the files might be read once the user has answered a question.
fn can_be_answered(failure: &Failure) -> bool {
    let Failure::Import(ImportError { cause, rows_before, preview, .. }) = failure else { return false };
    matches!(cause, Cause::AmbiguousDates(_)) || *rows_before > 0 || preview.is_some()
}

pub(super) async fn sample_file(name: &str) -> Result<File, Failure> {
    browser::fetch_file(&format!("./sample/{name}.csv"), &format!("sample-{name}.csv")).await
}

impl Store {
    /// Files dropped while others are being read join them.
    pub fn add_files(self, files: Vec<Dropped>) {
        if untrack(|| self.is_at_long_work() && !self.is_reading()) {
            self.fail(Failure::Other(
                "Files cannot be added just now. Wait for the job under way, or cancel it.".into(),
            ));
        } else if !files.is_empty() {
            let earlier = if untrack(|| self.is_reading()) { self.incoming.get_untracked() } else { Vec::new() };
            self.incoming.set([earlier, files].concat());
            self.read_again(|hints| *hints = Hints::default());
        }
    }

    pub fn read_again(self, answer: impl FnOnce(&mut Hints)) {
        self.hints.update_value(answer);
        // Made-up photos are never mixed with real ones.
        let adds = self.revision.get_untracked() != 0
            && !self.is_sample.get_untracked()
            && self.opened.read_untracked().is_none();
        self.start(Stage::Reading, async move {
            let mut others = self.incoming.get_untracked();
            let may_be_a_model =
                |dropped: &Dropped| !dropped.origin.is_from_a_folder && !is_media_name(&dropped.origin.path);
            let doubtful: Vec<File> =
                others.iter().filter(|dropped| may_be_a_model(dropped)).map(|dropped| dropped.file.clone()).collect();
            let mut are_models = self.ask(CheckModel, &doubtful).await?.answer.into_iter();
            let models = others.extract_if(.., |dropped| may_be_a_model(dropped) && are_models.next() == Some(true));
            let model = models.last().map(|dropped| dropped.file);
            model.iter().for_each(|file| self.own_model.set(Some(file.clone())));
            if !others.is_empty() {
                self.load(others, adds, self.hints.get_value(), false).await?;
            }
            self.incoming.set(Vec::new());
            self.find_types_with(model.map(Model::Own)).await
        });
    }

    pub fn try_sample(self) {
        self.incoming.set(Vec::new());
        self.start(Stage::Reading, async move {
            let (photos, truth) = futures::future::try_join(sample_file("photos"), sample_file("truth")).await?;
            self.load([photos, truth].map(Dropped::named).into(), false, Hints::default(), true).await?;
            self.find_types().await
        });
    }

    pub fn change_settings(self, change: impl FnOnce(&mut Settings)) {
        self.settings.update(change);
        let change = Change::Settings(self.settings.get_untracked());
        self.start(Stage::Splitting, async move {
            self.show_events(self.ask(change, &[]).await?).await?;
            self.find_types().await
        });
    }

    pub fn set_role(self, file: usize, role: Role) {
        self.start(Stage::Joining, async move {
            self.show(self.ask(Change::Role { file, role }, &[]).await?);
            self.tab.set(Tab::Scores);
            self.find_types().await
        });
    }

    pub fn set_zone(self, name: String) {
        self.start(Stage::Splitting, async move {
            self.show_events(self.ask(Change::Zone(name), &[]).await?).await?;
            self.find_types().await
        });
    }

    pub fn tune(self) {
        self.start(Stage::Tuning, async move {
            let Reply { answer: (answer, tuning), files, revision } =
                self.ask(Tune(self.score_setting.get_untracked()), &[]).await?;
            self.show_events(Reply { answer, files, revision }).await?;
            self.tuning.set(Some(tuning));
            self.find_types().await
        });
    }

    pub fn use_model(self, model: Model) {
        self.start(Stage::Classifying, self.find_types_with(Some(model)));
    }

    pub fn finish_types(self) {
        self.start(Stage::Classifying, self.find_types());
    }

    pub fn train(self, question: Train) {
        self.start(Stage::Training, async move {
            let reply = self.ask(question, &[]).await?;
            self.trained.set(Some((reply.answer, reply.files)));
            Ok(())
        });
    }

    pub fn export(self, export: Export) {
        self.dialog.set(None);
        self.start(Stage::Writing, async move {
            if export.needs_types() && !self.overview.read_untracked().has_all_types() {
                self.find_types().await?;
            }
            let is_png = matches!(export, Export::File { format, .. } if format.is_png());
            for file in self.ask(export, &[]).await?.files {
                browser::save(if is_png { browser::as_png(file).await? } else { file });
            }
            self.purpose.set(Stage::Classifying);
            // Pictures that were being looked at are taken up again.
            if self.overview.read_untracked().unseen_pictures > 0 { self.find_types().await } else { Ok(()) }
        });
    }

    pub fn cancel(self) {
        self.job.write_value().take().iter().for_each(AbortHandle::abort);
        self.activity.set(None);
        self.settings.set(self.overview.read_untracked().settings);
    }

    /// A new worker, since the old one's memory would never shrink.
    pub fn start_over(self) {
        self.revision.set(0);
        self.overview.set(Overview::default());
        self.cancel();
        self.link.read_value().end();
        self.link.set_value(Link::start(Program::Worker));
        self.failure.set(None);
        self.is_sample.set(false);
        self.files.set_value(Vec::new());
        self.allowed_hosts.write().clear();
        self.forget_view();
        self.model.set(Model::Shipped(Default::default()));
    }

    /// What belonged to the collection before.
    fn forget_view(self) {
        self.select(None);
        self.anchor.set(None);
        self.details.set(None);
        self.picking.set(None);
        self.said.set(None);
        self.remark.set(None);
        self.keeper.reset();
        self.unmatched_link.set_value(None);
        self.hosted_files.write().clear();
        self.model.maybe_update(|model| {
            *model == Model::Saved && std::mem::replace(model, Model::Shipped(Default::default())) == Model::Saved
        });
        self.trained.set(None);
        self.query.set(Default::default());
        self.drawing.set(Default::default());
        self.wanted_rows.set(super::store::FIRST_ROWS);
    }

    pub fn fail(self, failure: Failure) {
        if self.link.read_value().is_dead() {
            self.start_over();
        }
        if matches!(failure, Failure::Import(ImportError { preview: Some(_), .. })) {
            self.dialog.set(Some(Dialog::Columns));
        }
        if !matches!(failure, Failure::Cancelled(_)) {
            self.failure.set(Some(failure));
        }
    }

    pub(super) fn start(self, stage: Stage, work: impl Future<Output = Result<(), Failure>> + 'static) {
        // With nothing to lose, a worker that failed to load gets another try.
        if self.revision.get_untracked() == 0 && self.link.read_value().is_dead() {
            self.link.set_value(Link::start(Program::Worker));
        }
        let (job, handle) = abortable(async move {
            let outcome = work.await;
            self.cancel();
            if !outcome.as_ref().is_err_and(can_be_answered) {
                self.incoming.set(Vec::new());
            }
            outcome.unwrap_or_else(|failure| self.fail(failure));
        });
        self.job.write_value().replace(handle).iter().for_each(AbortHandle::abort);
        if stage != Stage::Reading {
            self.incoming.set(Vec::new());
        }
        self.failure.set(None);
        self.purpose.set(stage);
        self.activity.set(Some((stage, 0.0)));
        spawn_local(async { _ = job.await });
    }

    pub(super) async fn ask<Asked: Question>(
        self,
        question: Asked,
        files: &[File],
    ) -> Result<Reply<Asked::Answer>, Failure> {
        let on_progress = move |stage, fraction| self.activity.set(Some((stage, fraction)));
        self.link.get_value().ask(question, self.revision.get_untracked(), files, on_progress).await
    }

    pub(super) async fn load(
        self,
        dropped: Vec<Dropped>,
        adds: bool,
        hints: Hints,
        is_sample: bool,
    ) -> Result<(), Failure> {
        let had_truth = adds && self.overview.read_untracked().truth().is_some();
        let (files, origins): (Vec<File>, _) =
            dropped.into_iter().map(|dropped| (dropped.file, dropped.origin)).unzip();
        browser::learn_sizes(&files).await;
        let (first_handle, settings) = (self.files.read_value().len() as u32, self.settings.get_untracked());
        self.files.write_value().extend_from_slice(&files);
        let opened = self.opened.get_untracked().or(self.unmatched_link.get_value().filter(|_| adds));
        let question = Load {
            adds,
            origins,
            first_handle,
            hints,
            settings,
            link: opened.as_ref().map(|opened| opened.fragment.clone()),
        };
        let Reply { answer: Loaded { overview, restored }, files, revision } = self.ask(question, &files).await?;
        self.files.write_value().extend_from_slice(&files);
        let only_adds_truth = adds && !had_truth && overview.truth().is_some() && overview.has_types;
        if !adds {
            self.forget_view();
            if overview.has_saved_model {
                self.model.set(Model::Saved);
            }
        }
        if let Some((standpoint, model)) = &restored {
            self.query.set(standpoint.query.clone());
            self.drawing.set(standpoint.drawing);
            self.anchor.set(standpoint.anchor);
            model.iter().for_each(|&kind| self.model.set(Model::Shipped(kind)));
        }
        self.settings.set(overview.settings);
        self.show_events(Reply { answer: overview, files, revision }).await?;
        self.is_sample.set(is_sample);
        self.tab.set(if only_adds_truth { Tab::Scores } else { Tab::Timeline });
        if let Some(opened) = opened {
            self.leave_link(opened, restored.map(|(standpoint, _)| standpoint.tab));
        }
        Ok(())
    }

    /// Fetches what the first paint needs, and then changes everything at once.
    pub(super) async fn show_events(self, reply: Reply<Overview>) -> Result<(), Failure> {
        let link = self.link.get_value();
        let drawing = self.drawing.get_untracked();
        let dots = link.ask(GetDots(drawing), reply.revision, &[], |_, _| {});
        let rows = link.ask(
            GetRows(self.query.get_untracked(), self.wanted_rows.get_untracked()),
            reply.revision,
            &[],
            |_, _| {},
        );
        let selected = link.ask(Locate(self.anchor.get_untracked()), reply.revision, &[], |_, _| {});
        let (dots, rows, selected) = futures::future::try_join3(dots, rows, selected).await?;
        self.select(selected.answer);
        self.drawn.set_value((drawing, reply.revision));
        self.dots.set(Arc::new(dots.answer));
        self.rows.set(rows.answer);
        self.show(reply);
        browser::mark_when_painted("events-shown");
        Ok(())
    }

    pub(super) async fn find_types(self) -> Result<(), Failure> {
        self.find_types_with(None).await
    }

    /// `new_model` replaces the one in use, once it has worked.
    pub(super) async fn find_types_with(self, new_model: Option<Model>) -> Result<(), Failure> {
        let model = new_model.clone().unwrap_or_else(|| self.model.get_untracked());
        if self.revision.get_untracked() != 0 && (new_model.is_some() || !self.overview.read_untracked().has_types) {
            // The worker answers in turn, so the first paint's questions go before this long one.
            leptos::task::tick().await;
            let reply = match &model {
                Model::Shipped(shipped) => self.ask(Change::FindTypes(Some(*shipped)), &[]).await?,
                Model::Saved => self.ask(Change::FindTypes(None), &[]).await?,
                Model::Own(file) => self.ask(Change::FindTypes(None), std::slice::from_ref(file)).await?,
            };
            self.show_types(reply).await?;
        }
        if let Model::Own(file) = &model {
            self.own_model.set(Some(file.clone()));
        }
        self.model.set(model);
        let mut batch = FIRST_BATCH;
        while self.overview.read_untracked().unseen_pictures > 0 {
            let start = js_sys::Date::now();
            self.show_types(self.ask(Change::Look(batch), &[]).await?).await?;
            batch *= if js_sys::Date::now() - start < MILLISECONDS_A_BATCH / 2.0 { 2 } else { 1 };
        }
        if self.overview.read_untracked().has_types {
            browser::mark_when_painted("types-shown");
            spawn_local(async move {
                browser::next_frame().await;
                self.ask_aside(PrepareSearch()).await;
            });
        }
        Ok(())
    }

    async fn show_types(self, reply: Reply<Overview>) -> Result<(), Failure> {
        let rows = GetRows(self.query.get_untracked(), self.wanted_rows.get_untracked());
        self.rows.set(self.link.get_value().ask(rows, reply.revision, &[], |_, _| {}).await?.answer);
        self.show(reply);
        Ok(())
    }

    fn show(self, Reply { answer, revision, .. }: Reply<Overview>) {
        self.overview.set(answer);
        self.revision.set(revision);
        let link = self.link.get_value();
        spawn_local(async move { _ = link.ask(Settle, revision, &[], |_, _| {}).await });
    }
}
