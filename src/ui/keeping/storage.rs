//! Work that the browser stores, in IndexedDB: the sections of a result file, under a note that describes them.

use futures::channel::oneshot;
use gloo::events::EventListener;
use js_sys::Array;
use leptos::prelude::window;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    DomException, EventTarget, File, IdbDatabase, IdbKeyRange, IdbObjectStore, IdbRequest, IdbTransactionMode,
};

use crate::pipeline::Section;

const VERSION: u32 = 1;
const STORE: &str = "work";
const NOTE: &str = "note";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Note {
    /// Names the collection in the store.
    pub slot: String,
    /// In milliseconds since 1970. A tab that finds another time than it last wrote knows of another tab.
    pub saved_at: f64,
    pub summary: String,
    pub corrected: u32,
    pub is_sample: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    Full,
    /// The worker failed to write it.
    Unpacked(String),
    Blocked(String),
    /// Another tab has saved over it.
    Changed,
    /// Another tab has forgotten it.
    Gone,
}

impl From<JsValue> for Refusal {
    fn from(error: JsValue) -> Self {
        match error.dyn_ref::<DomException>().map(DomException::name) {
            Some(name) if name == "QuotaExceededError" => Self::Full,
            name => Self::Blocked(name.unwrap_or_else(|| "no reason given".into())),
        }
    }
}

/// Whether `success` came before `failure`.
async fn either(target: &EventTarget, success: &'static str, failure: &'static str) -> bool {
    let [(succeeded, _first), (failed, _second)] = [success, failure].map(|name| {
        let (done, waited) = oneshot::channel();
        (waited, EventListener::once(target, name, move |_| _ = done.send(())))
    });
    matches!(futures::future::select(succeeded, failed).await, futures::future::Either::Left(_))
}

async fn outcome(request: &IdbRequest) -> Result<JsValue, Refusal> {
    if either(request, "success", "error").await {
        Ok(request.result()?)
    } else {
        Err(JsValue::from(request.error()?).into())
    }
}

/// Each site on a host has a store of its own.
async fn database() -> Result<IdbDatabase, Refusal> {
    let name = format!("eventshed {}", window().location().pathname()?.trim_end_matches("index.html"));
    let request = window().indexed_db()?.ok_or(JsValue::NULL)?.open_with_u32(&name, VERSION)?;
    let opening = request.clone();
    let _upgrade = EventListener::once(&request, "upgradeneeded", move |_| {
        _ = opening.result().and_then(|database| database.unchecked_into::<IdbDatabase>().create_object_store(STORE));
    });
    Ok(outcome(&request).await?.unchecked_into())
}

/// All of `work` takes effect, or none.
async fn transact<T>(
    mode: IdbTransactionMode,
    work: impl AsyncFnOnce(&IdbObjectStore) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    let database = database().await?;
    let transaction = database.transaction_with_str_and_mode(STORE, mode)?;
    database.close();
    let work = async {
        let store = transaction.object_store(STORE)?;
        work(&store).await.inspect_err(|_| _ = transaction.abort())
    };
    match futures::future::join(either(&transaction, "complete", "abort"), work).await {
        (false, Ok(_)) => Err(JsValue::from(transaction.error()).into()),
        (_, outcome) => outcome,
    }
}

/// Notes sort together, and so do the sections of one slot.
fn key(group: &str, name: &str) -> JsValue {
    Array::of2(&group.into(), &name.into()).into()
}

fn group(name: &str) -> Result<IdbKeyRange, JsValue> {
    IdbKeyRange::bound(&key(name, ""), &key(name, "~"))
}

async fn all_notes(store: &IdbObjectStore) -> Result<Vec<Note>, Refusal> {
    let found = Array::from(&outcome(&store.get_all_with_key(&group(NOTE)?.into())?).await?);
    let mut notes: Vec<Note> = found.iter().filter_map(|note| serde_wasm_bindgen::from_value(note).ok()).collect();
    notes.sort_by(|a, b| b.saved_at.total_cmp(&a.saved_at));
    Ok(notes)
}

/// The newest first.
pub async fn notes() -> Result<Vec<Note>, Refusal> {
    transact(IdbTransactionMode::Readonly, all_notes).await
}

pub async fn sections(slot: &str) -> Result<Vec<File>, Refusal> {
    let found = transact(IdbTransactionMode::Readonly, async |store| {
        outcome(&store.get_all_with_key(&group(slot)?.into())?).await
    })
    .await?;
    Some(Array::from(&found).iter().map(JsCast::unchecked_into).collect::<Vec<_>>())
        .filter(|files| files.len() == Section::ALL.len())
        .ok_or(Refusal::Gone)
}

/// `before` is the note as this tab last saw it; a section that is None stays as it was then. Of other collections,
/// those with corrections stay, and the newest without.
pub async fn save(note: &Note, before: Option<&Note>, sections: &[Option<File>]) -> Result<(), Refusal> {
    let save = async |store: &IdbObjectStore| {
        let (own, others): (Vec<Note>, Vec<Note>) =
            all_notes(store).await?.into_iter().partition(|stored| stored.slot == note.slot);
        if own.first() != before {
            return Err(if own.is_empty() { Refusal::Gone } else { Refusal::Changed });
        }
        for stale in others.iter().filter(|other| other.corrected == 0).skip(1) {
            store.delete(&key(NOTE, &stale.slot))?;
            store.delete(&group(&stale.slot)?.into())?;
        }
        for (number, file) in sections.iter().enumerate().filter_map(|(number, file)| Some((number, file.as_ref()?))) {
            store.put_with_key(file, &key(&note.slot, &number.to_string()))?;
        }
        store.put_with_key(&serde_wasm_bindgen::to_value(note).map_err(JsValue::from)?, &key(NOTE, &note.slot))?;
        Ok(())
    };
    transact(IdbTransactionMode::Readwrite, save).await
}

pub async fn forget() -> Result<(), Refusal> {
    transact(IdbTransactionMode::Readwrite, async |store| outcome(&store.clear()?).await.map(drop)).await
}
