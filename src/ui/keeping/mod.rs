//! No work is lost: each change is saved in the browser, and the next visit offers to go on with it.

mod storage;

use gloo::timers::future::TimeoutFuture;
use leptos::{ev, prelude::*, task::spawn_local};

use self::storage::{Note, Refusal};
use super::{dropped::Dropped, store::Store};
use crate::{
    import::counted,
    pipeline::Failure,
    share::Format,
    worker::{Revision, joined_file, questions::GetSections},
};

/// Saving takes the worker's time, so the first searches of a new collection go before it.
const PAUSE_MILLISECONDS: u32 = 1500;

#[derive(Clone, Debug, Default, PartialEq)]
enum State {
    #[default]
    Saving,
    Saved,
    /// With why.
    Stopped(String),
}

#[derive(Clone, Copy)]
pub struct Keeper {
    /// As this tab last wrote or read it. None for a collection that is not stored yet.
    note: StoredValue<Option<Note>>,
    /// The store has the sections that the worker last wrote.
    has_sections: StoredValue<bool>,
    saved: StoredValue<Revision>,
    is_running: StoredValue<bool>,
    state: RwSignal<State>,
}

impl Keeper {
    pub fn new() -> Self {
        let (note, has_sections, saved, is_running, state) = Default::default();
        Self { note, has_sections, saved, is_running, state }
    }

    /// For another collection.
    pub fn reset(self) {
        self.note.set_value(None);
        self.has_sections.set_value(false);
        self.saved.set_value(0);
        self.state.set(State::Saving);
    }

    /// The untouched sample is no work.
    fn is_due(self, store: Store) -> bool {
        let is_work =
            !store.is_sample.get() || store.overview.read().steps != [0; 2] || self.note.read_value().is_some();
        // Read first, so that an effect that asks always follows it.
        let is_stopped = matches!(self.state.get(), State::Stopped(_));
        is_work && ![0, self.saved.get_value()].contains(&store.revision.get()) && !is_stopped
    }

    pub fn would_lose_corrections(self, store: Store) -> bool {
        let overview = store.overview.read_untracked();
        overview.corrected + overview.exclusions.len() > 0 && self.saved.get_value() != store.revision.get_untracked()
    }

    async fn save(self, store: Store) -> Result<(), Refusal> {
        let (revision, link, overview) =
            (store.revision.get_untracked(), store.link.get_value(), store.overview.get_untracked());
        let reply = match link.ask(GetSections(!self.has_sections.get_value()), revision, &[], |_, _| {}).await {
            _ if !std::rc::Rc::ptr_eq(&link, &store.link.read_value()) => return Ok(()),
            Err(Failure::Cancelled(_)) => return Ok(()),
            reply => reply.map_err(|failure| Refusal::Unpacked(failure.to_string()))?,
        };
        let mut files = reply.files.into_iter();
        let sections: Vec<_> = reply.answer.into_iter().map(|is_new| is_new.then(|| files.next()).flatten()).collect();
        let (before, now) = (self.note.get_value(), js_sys::Date::now());
        let note = Note {
            slot: before
                .as_ref()
                .map_or_else(|| format!("{now}-{}", js_sys::Math::random()), |before| before.slot.clone()),
            saved_at: now,
            summary: overview.summary(),
            corrected: (overview.corrected + overview.exclusions.len()) as u32,
            is_sample: store.is_sample.get_untracked(),
        };
        self.has_sections.set_value(false);
        storage::save(&note, before.as_ref(), &sections).await?;
        if std::rc::Rc::ptr_eq(&link, &store.link.read_value()) && self.note.get_value() == before {
            self.note.set_value(Some(note));
            self.has_sections.set_value(true);
            self.saved.set_value(revision);
        }
        Ok(())
    }

    async fn run(self, store: Store) {
        while untrack(|| self.is_due(store)) {
            self.state.set(State::Saving);
            let has_edits = store.overview.read_untracked().steps != [0; 2];
            TimeoutFuture::new(if has_edits { 50 } else { PAUSE_MILLISECONDS }).await;
            // Looking at pictures can take an hour, so a first save waits only for the types from text.
            let can_wait =
                !has_edits && (self.note.read_value().is_some() || !store.overview.read_untracked().has_types);
            if !untrack(|| self.is_due(store)) || (untrack(|| store.is_busy()) && can_wait) {
                continue;
            }
            let stopped = match self.save(store).await {
                Ok(()) => continue,
                Err(Refusal::Changed) => {
                    self.reset();
                    store.remark.set(Some("This collection is open in another tab too, and was saved there. This tab’s work is now saved beside it.".into()));
                    continue;
                }
                Err(Refusal::Gone) => "it was forgotten, or made room for newer work, in another tab".to_owned(),
                Err(Refusal::Unpacked(cause)) => format!("it could not be packed ({cause})"),
                Err(Refusal::Full) => "the browser’s storage is full".to_owned(),
                Err(Refusal::Blocked(cause)) => format!("the browser blocks storage ({cause})"),
            };
            store.remark.set(Some(format!(
                "Your work is not being saved, because {stopped}. Export the result file to keep it."
            )));
            self.state.set(State::Stopped(stopped));
        }
        self.state
            .maybe_update(|state| *state == State::Saving && std::mem::replace(state, State::Saved) == State::Saving);
    }

    /// For as long as the page lives.
    pub fn follow(self, store: Store) {
        Effect::new(move || {
            if self.is_due(store) && !std::mem::replace(&mut *self.is_running.write_value(), true) {
                spawn_local(async move {
                    self.run(store).await;
                    self.is_running.set_value(false);
                });
            }
        });
        window_event_listener(ev::beforeunload, move |event| {
            if self.would_lose_corrections(store) {
                event.prevent_default();
            }
        });
    }
}

fn refused(refusal: &Refusal) -> Failure {
    Failure::Other(match refusal {
        Refusal::Blocked(cause) => format!("The browser blocks its storage ({cause})."),
        _ => "That work is no longer stored.".to_owned(),
    })
}

impl Store {
    fn continue_with(self, note: Note) {
        self.start(crate::progress::Stage::Reading, async move {
            let sections = storage::sections(&note.slot).await.map_err(|refusal| refused(&refusal))?;
            self.load(
                vec![Dropped::named(joined_file(&sections, Format::Result.file_name())?)],
                false,
                Default::default(),
                note.is_sample,
            )
            .await?;
            self.keeper.note.set_value(Some(note));
            self.find_types().await?;
            // Nothing has changed, so another tab that has it open need not be disturbed.
            self.keeper.saved.set_value(self.revision.get_untracked());
            Ok(())
        });
    }
}

/// On the landing page.
#[component]
pub fn StoredWork() -> impl IntoView {
    let (store, notes) = (Store::current(), RwSignal::new(Vec::new()));
    spawn_local(async move { _ = notes.try_set(storage::notes().await.unwrap_or_default()) });
    let forget = move |_| {
        spawn_local(async move {
            storage::forget()
                .await
                .map_or_else(|refusal| store.fail(refused(&refusal)), |()| _ = notes.try_set(Vec::new()))
        })
    };
    let line = move |note: Note| {
        let when = String::from(
            js_sys::Date::new(&note.saved_at.into()).to_locale_string("default", &wasm_bindgen::JsValue::UNDEFINED),
        );
        let corrected = if note.corrected > 0 {
            format!("{} · ", counted(note.corrected as usize, "correction"))
        } else {
            String::new()
        };
        view! {
            <li>
                <p><b>{note.summary.clone()}</b><span class="hint">{format!("{corrected}{when}")}</span></p>
                <button on:click=move |_| store.continue_with(note.clone())>"Continue"</button>
            </li>
        }
    };
    view! {
        <Show when=move || !notes.read().is_empty()>
            <section class="stored" aria-label="Stored work">
                <ul>{move || notes.get().into_iter().map(line).collect_view()}</ul>
                <p class="hint">"Stored in this browser. "<button class="link" on:click=forget>"Forget"</button></p>
            </section>
        </Show>
    }
}

/// In the header: whether the work is saved, and the way to stop or start that.
#[component]
pub fn SaveState() -> impl IntoView {
    let (store, keeper) = (Store::current(), Store::current().keeper);
    let forget = move |_| {
        keeper.reset();
        keeper.state.set(State::Stopped("you chose to forget it".into()));
        spawn_local(async move { storage::forget().await.unwrap_or_else(|refusal| store.fail(refused(&refusal))) });
    };
    move || {
        match keeper.state.get() {
        State::Stopped(cause) => view! {
            <p class="hint saved" title=format!("Because {cause}")>"Not saved. "<button class="link" on:click=move |_| keeper.reset()>"Save"</button></p>
        }
        .into_any(),
        State::Saved if keeper.note.read_value().is_some() => {
            view! { <p class="hint saved">"Saved in this browser. "<button class="link" on:click=forget>"Forget"</button></p> }.into_any()
        }
        _ => ().into_any(),
    }
    }
}
