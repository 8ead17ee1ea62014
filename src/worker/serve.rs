//! The answering end of a worker.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::Rc,
};

use futures::future::{AbortHandle, abortable};
use gloo::events::EventListener;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{DedicatedWorkerGlobalScope, File, MessageChannel, MessageEvent, PromiseRejectionEvent};

use super::{
    desk::{Call, Desk},
    message::{self, FromWorker, Received, ToWorker},
    questions::Request,
};
use crate::{
    pipeline::Failure,
    progress::{Cancelled, Progress, Stage},
};

const MILLISECONDS_BETWEEN_PAUSES: f64 = 30.0;

/// Each report repaints the page, which takes a core's time from the work.
const MILLISECONDS_BETWEEN_REPORTS: f64 = 150.0;

pub fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(message: &FromWorker, answer: &[u8], files: &[File]) {
    let (value, transfer) = message::seal(&message::encode(message), answer, files);
    scope().post_message_with_transfer(&value, &transfer).expect("bytes and files can be posted");
}

fn tell(message: &FromWorker) {
    post(message, &[], &[]);
}

pub fn serve() {
    listen(Request::answer)
}

pub fn serve_as_looker() {
    listen(Request::answer_as_looker)
}

fn listen(answer: impl AsyncFn(Request, &Call) -> Result<Vec<u8>, Failure> + Copy + 'static) {
    std::panic::set_hook(Box::new(|panic| tell(&FromWorker::Crashed(panic.to_string()))));
    // A trap inside a promise raises no error event.
    let on_trap = |event: &web_sys::Event| {
        let reason = message::describe(&event.unchecked_ref::<PromiseRejectionEvent>().reason());
        tell(&FromWorker::Crashed(message::trap(&reason)));
    };
    EventListener::new(&scope(), "unhandledrejection", on_trap).forget();
    let desk = Rc::new(Desk::default());
    let running: Rc<RefCell<BTreeMap<u32, AbortHandle>>> = Rc::default();
    let on_message = move |event: &web_sys::Event| {
        let received = message::open(event.unchecked_ref::<MessageEvent>().data());
        match received.expect("the page is of another release; reload it") {
            Received { message: ToWorker::Cancel { number }, .. } => {
                running.borrow_mut().remove(&number).iter().for_each(AbortHandle::abort)
            }
            Received { message: ToWorker::Ask { number, about, request }, files, .. } => {
                let progress = Reporter {
                    number,
                    last_pause: Cell::new(js_sys::Date::now()),
                    last_report: Cell::new(0.0),
                    stage: Cell::new(None),
                };
                let call = Call::new(desk.clone(), number, about, files, progress);
                let (work, handle) = abortable(async move {
                    let answer = answer(*request, &call).await;
                    let done = FromWorker::Done { number, failure: answer.as_ref().err().cloned() };
                    post(&done, &answer.unwrap_or_default(), &call.files_out.take());
                });
                running.borrow_mut().insert(number, handle);
                let running = running.clone();
                spawn_local(async move {
                    _ = work.await;
                    running.borrow_mut().remove(&number);
                });
            }
        }
    };
    EventListener::new(&scope(), "message", on_message).forget();
    tell(&FromWorker::Ready);
}

/// Cancelled work is dropped at one of its pauses.
pub struct Reporter {
    number: u32,
    last_pause: Cell<f64>,
    last_report: Cell<f64>,
    stage: Cell<Option<Stage>>,
}

impl Progress for Reporter {
    async fn report(&self, stage: Stage, fraction: f32) -> Result<(), Cancelled> {
        let now = js_sys::Date::now();
        if self.stage.replace(Some(stage)) != Some(stage) || now - self.last_report.get() > MILLISECONDS_BETWEEN_REPORTS
        {
            self.last_report.set(now);
            tell(&FromWorker::Progress { number: self.number, stage, fraction });
        }
        if now - self.last_pause.get() > MILLISECONDS_BETWEEN_PAUSES {
            let_messages_in().await;
            self.last_pause.set(js_sys::Date::now());
        }
        Ok(())
    }
}

/// A timer would do, but browsers slow timers down.
pub async fn let_messages_in() {
    let Ok(channel) = MessageChannel::new() else { return };
    let arrival = js_sys::Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
    if channel.port2().post_message(&JsValue::NULL).is_ok() {
        _ = JsFuture::from(arrival).await;
    }
    channel.port1().close();
}
