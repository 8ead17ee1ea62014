//! The asking end of a worker. A question always ends: with its answer, a failure, or the worker's death.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::{Rc, Weak},
};

use futures::channel::oneshot;
use gloo::{
    events::{EventListener, EventListenerOptions},
    timers::callback::Interval,
};
use wasm_bindgen::JsCast;
use web_sys::{ErrorEvent, Event, File, MessageEvent, Worker, WorkerOptions, WorkerType};

use super::{
    message::{self, FromWorker, Received, Revision, ToWorker},
    questions::Question,
};
use crate::{
    pipeline::Failure,
    progress::{Cancelled, Stage},
};

/// A worker that the browser ends raises no event, but a living one reports progress many times a second.
const LONGEST_SILENCE_SECONDS: u32 = 60;

#[derive(Clone, Copy)]
pub enum Program {
    Worker,
    Looker,
}

impl Program {
    /// Beside the page, and beside the worker that starts others.
    fn script(self) -> &'static str {
        match self {
            Self::Worker => "./worker_loader.js",
            Self::Looker => "./looker_loader.js",
        }
    }
}

pub struct Reply<Answer> {
    pub answer: Answer,
    pub files: Vec<File>,
    /// If the question changed the analysis, this names the result.
    pub revision: Revision,
}

type Unsent = (Vec<u8>, Vec<File>);

struct Pending {
    done: oneshot::Sender<Result<Received<FromWorker>, Failure>>,
    on_progress: Rc<dyn Fn(Stage, f32)>,
}

pub struct Link {
    worker: Option<Worker>,
    /// Holds messages until the worker listens.
    outbox: RefCell<Option<Vec<Unsent>>>,
    pending: RefCell<BTreeMap<u32, Pending>>,
    last_number: Cell<u32>,
    silent_seconds: Cell<u32>,
    death: RefCell<Option<Failure>>,
    _listeners: Vec<EventListener>,
    _watchdog: Interval,
}

impl Link {
    pub fn start(program: Program) -> Rc<Self> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options(program.script(), &options).ok();
        // Otherwise a parser's error rises to the worker that owns the collection and ends that too, even after this
        // link is gone.
        if let Some(worker) = &worker {
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(worker, "error", options, Event::prevent_default).forget();
        }
        let link = Rc::new_cyclic(|link: &Weak<Self>| {
            let listen = |worker: &Worker, name: &'static str, handle: fn(&Self, &Event)| {
                let link = link.clone();
                EventListener::new(worker, name, move |event| {
                    link.upgrade().into_iter().for_each(|link| handle(&link, event))
                })
            };
            let listeners = worker
                .iter()
                .flat_map(|to| [listen(to, "message", Self::receive), listen(to, "error", Self::on_error)]);
            let watched = link.clone();
            Self {
                _listeners: listeners.collect(),
                _watchdog: Interval::new(1000, move || {
                    watched.upgrade().into_iter().for_each(|link| link.count_silence())
                }),
                worker,
                outbox: RefCell::new(Some(Vec::new())),
                pending: RefCell::default(),
                last_number: Cell::default(),
                silent_seconds: Cell::default(),
                death: RefCell::default(),
            }
        });
        if link.worker.is_none() {
            link.die("the browser refused it; the page must be served over HTTP");
        }
        link
    }

    /// Dropping the future cancels the work.
    pub async fn ask<Asked: Question>(
        &self,
        question: Asked,
        about: Revision,
        files: &[File],
        on_progress: impl Fn(Stage, f32) + 'static,
    ) -> Result<Reply<Asked::Answer>, Failure> {
        if let Some(death) = self.death.borrow().clone() {
            return Err(death);
        }
        let number = self.last_number.get() + 1;
        self.last_number.set(number);
        let (done, outcome) = oneshot::channel();
        self.pending.borrow_mut().insert(number, Pending { done, on_progress: Rc::new(on_progress) });
        self.send(&ToWorker::Ask { number, about, request: Box::new(question.into()) }, files);
        let _cancel = CancelOnDrop { link: self, number };
        let Received { answer, files, .. } = outcome.await.map_err(|_| Cancelled)??;
        let answer = postcard::from_bytes(&answer.to_vec()).map_err(|_| Failure::Other(OTHER_RELEASE.into()))?;
        Ok(Reply { answer, files, revision: number })
    }

    /// Frees its memory, whoever else holds this link. Their questions are cancelled.
    pub fn end(&self) {
        self.fail_all(Cancelled.into());
    }

    pub fn is_dead(&self) -> bool {
        self.death.borrow().is_some()
    }

    pub fn questions_open(&self) -> usize {
        self.pending.borrow().len()
    }

    fn send(&self, message: &ToWorker, files: &[File]) {
        let bytes = message::encode(message);
        if let Some(outbox) = self.outbox.borrow_mut().as_mut() {
            return outbox.push((bytes, files.to_vec()));
        }
        self.post(&bytes, files);
    }

    fn post(&self, bytes: &[u8], files: &[File]) {
        let (value, transfer) = message::seal(bytes, &[], files);
        if let Some(Err(error)) =
            self.worker.as_ref().map(|worker| worker.post_message_with_transfer(&value, &transfer))
        {
            self.die(&message::describe(&error));
        }
    }

    fn receive(&self, event: &Event) {
        self.silent_seconds.set(0);
        let Some(received) = message::open(event.unchecked_ref::<MessageEvent>().data()) else {
            return self.die(OTHER_RELEASE);
        };
        match &received.message {
            FromWorker::Ready => {
                self.outbox.take().into_iter().flatten().for_each(|(bytes, files)| self.post(&bytes, &files))
            }
            FromWorker::Progress { number, stage, fraction } => {
                let listener = self.pending.borrow().get(number).map(|pending| pending.on_progress.clone());
                listener.into_iter().for_each(|listener| listener(*stage, *fraction));
            }
            FromWorker::Done { number, failure } => {
                let (pending, failure) = (self.pending.borrow_mut().remove(number), failure.clone());
                if let Some(pending) = pending {
                    _ = pending.done.send(failure.map_or(Ok(received), Err));
                }
            }
            FromWorker::Crashed(cause) => self.die(cause),
        }
    }

    fn on_error(&self, event: &Event) {
        let cause = event.dyn_ref().map_or_else(|| "its script could not be fetched".to_owned(), ErrorEvent::message);
        self.die(&if cause.contains("RuntimeError") { message::trap(&cause) } else { cause });
    }

    fn count_silence(&self) {
        self.silent_seconds.set(if self.questions_open() == 0 { 0 } else { self.silent_seconds.get() + 1 });
        if self.silent_seconds.get() > LONGEST_SILENCE_SECONDS {
            self.die("it has not answered for a minute");
        }
    }

    fn die(&self, cause: &str) {
        let what = if self.outbox.borrow().is_some() { "could not start" } else { "stopped" };
        self.fail_all(Failure::Other(format!("A background worker {what}: {cause}")));
    }

    fn fail_all(&self, failure: Failure) {
        let death = self.death.borrow_mut().get_or_insert(failure).clone();
        self.worker.iter().for_each(Worker::terminate);
        self.pending.take().into_values().for_each(|pending| _ = pending.done.send(Err(death.clone())));
    }
}

const OTHER_RELEASE: &str = "the page and its worker are of different releases; reload the page";

impl Drop for Link {
    fn drop(&mut self) {
        self.worker.iter().for_each(Worker::terminate);
    }
}

struct CancelOnDrop<'a> {
    link: &'a Link,
    number: u32,
}

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        let was_open = self.link.pending.borrow_mut().remove(&self.number).is_some();
        if was_open {
            self.link.send(&ToWorker::Cancel { number: self.number }, &[]);
        }
    }
}
