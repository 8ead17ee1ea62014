//! A blob's bytes.

use std::cell::Cell;

use js_sys::{ArrayBuffer, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableStreamByobReader, ReadableStreamReadResult};

const BUFFER_BYTES: u32 = 1 << 20;

thread_local! {
    static BUFFER: Cell<Option<ArrayBuffer>> = const { Cell::new(None) };
}

/// A large one goes through a buffer that is used again, where the browser can do that. A new buffer for each piece
/// of a file costs as much as the reading itself.
pub async fn bytes(blob: &Blob) -> Result<Vec<u8>, JsValue> {
    let size = blob.size() as usize;
    let Some(Ok(reader)) = (size > BUFFER_BYTES as usize).then(|| ReadableStreamByobReader::new(&blob.stream())) else {
        return Ok(Uint8Array::new(&JsFuture::from(blob.array_buffer()).await?).to_vec());
    };
    let (mut bytes, mut filled) = (vec![0; size], 0);
    let mut buffer = BUFFER.take().unwrap_or_else(|| ArrayBuffer::new(BUFFER_BYTES));
    while filled < size {
        let read = JsFuture::from(reader.read_with_array_buffer_view(&Uint8Array::new(&buffer))).await?;
        let chunk: Uint8Array = read.unchecked_into::<ReadableStreamReadResult>().get_value().dyn_into()?;
        let room = bytes[filled..].get_mut(..chunk.length() as usize).filter(|room| !room.is_empty());
        chunk.copy_to(room.ok_or("it changed while it was being read")?);
        (filled, buffer) = (filled + chunk.length() as usize, chunk.buffer());
    }
    BUFFER.set(Some(buffer));
    Ok(bytes)
}
