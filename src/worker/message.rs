//! What crosses between threads.

use js_sys::{Array, Uint8Array};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::File;

use super::questions::Request;
use crate::{pipeline::Failure, progress::Stage};

/// Names one state of a worker's analysis: the number of the question that made it, or 0 for none.
///
/// Each question says which revision it is about. The worker gives up its old state only when the page has settled
/// on the new one, so the two agree even if Cancel and an answer cross on the way.
pub type Revision = u32;

#[derive(Serialize, Deserialize)]
pub enum ToWorker {
    Ask { number: u32, about: Revision, request: Box<Request> },
    Cancel { number: u32 },
}

#[derive(Serialize, Deserialize)]
pub enum FromWorker {
    Ready,
    Progress {
        number: u32,
        stage: Stage,
        fraction: f32,
    },
    /// On success the answer comes with it.
    Done {
        number: u32,
        failure: Option<Failure>,
    },
    Crashed(String),
}

/// Messages travel as postcard, which is many times quicker than a JavaScript value for each number. Files cannot,
/// so they ride beside it.
#[derive(Serialize, Deserialize)]
struct Envelope {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    bytes: Uint8Array,
    /// Apart, since it can be large and would otherwise be copied twice more.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    answer: Uint8Array,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    files: Array,
}

pub struct Received<Message> {
    pub message: Message,
    pub answer: Uint8Array,
    pub files: Vec<File>,
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_vec(value).expect("plain data always serialises")
}

/// The value to post, and its list of things to transfer.
pub fn seal(bytes: &[u8], answer: &[u8], files: &[File]) -> (JsValue, Array) {
    let envelope = Envelope { bytes: bytes.into(), answer: answer.into(), files: files.iter().collect() };
    (
        serde_wasm_bindgen::to_value(&envelope).expect("all fields are JavaScript values"),
        Array::of2(&envelope.bytes.buffer(), &envelope.answer.buffer()),
    )
}

/// None if the other side is of another release.
pub fn open<Message: DeserializeOwned>(posted: JsValue) -> Option<Received<Message>> {
    let Envelope { bytes, answer, files } = serde_wasm_bindgen::from_value(posted).ok()?;
    let message = postcard::from_bytes(&bytes.to_vec()).ok()?;
    Some(Received { message, answer, files: files.iter().map(JsCast::unchecked_into).collect() })
}

pub fn describe(error: &JsValue) -> String {
    let message = error.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
    message.or_else(|| error.as_string()).unwrap_or_else(|| "no reason given".to_owned())
}

/// Running out of memory traps without a panic.
pub fn trap(reason: &str) -> String {
    format!("it may have run out of memory ({reason}). The command can take larger collections than a browser.")
}

pub fn file(bytes: &[u8], name: &str) -> Result<File, Failure> {
    File::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)), name).map_err(no_file)
}

pub fn joined_file(parts: &[File], name: &str) -> Result<File, Failure> {
    File::new_with_blob_sequence(&parts.iter().collect::<Array>(), name).map_err(no_file)
}

fn no_file(error: JsValue) -> Failure {
    Failure::Other(format!("The file could not be made: {}", describe(&error)))
}
