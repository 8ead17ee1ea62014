//! Files for the user to save.

use serde::{Deserialize, Serialize};
use web_sys::File;

use super::Question;
use crate::{
    export::{self, ArchivePart},
    pipeline::Failure,
    plot::Viewport,
    share::{Format, Subject},
    view::{Drawing, Query},
    worker::{
        desk::Call,
        message::{file, joined_file},
        pool::{DroppedFile, Pool},
    },
};

/// It comes back as a file.
#[derive(Clone, Serialize, Deserialize)]
pub enum Export {
    File { format: Format, query: Query, drawing: Drawing, view: Option<Viewport> },
    Album(u32),
    Albums(Query),
}

impl Export {
    pub fn needs_types(&self) -> bool {
        matches!(self, Self::File { format, .. } if ![Format::Sed, Format::Corrections].contains(format))
    }
}

impl Question for Export {
    type Answer = ();

    async fn answer(self, call: &Call) -> Result<(), Failure> {
        let made = match self {
            Self::File { format, query, drawing, view } => {
                let (subject, mut parts) =
                    (Subject { catalog: call.catalog()?, query: &query, drawing, view }, Vec::new());
                format.write(&subject, |chunk| file(chunk, "").map(|part| parts.push(part)), &call.progress).await?;
                joined_file(&parts, format.file_name())?
            }
            Self::Album(event) => albums(call, &[event]).await?,
            Self::Albums(query) => albums(call, &call.listing(&query)?.events).await?,
        };
        call.files_out.borrow_mut().push(made);
        Ok(())
    }
}

async fn albums(call: &Call, events: &[u32]) -> Result<File, Failure> {
    let (albums, pool) = (call.analysis()?.albums(events.iter().copied()), Pool::default());
    let name = match &albums[..] {
        [] => return Err(Failure::Other("None of the listed events has a photo’s file.".into())),
        [only] => &only.folder,
        _ => "eventshed-albums",
    };
    let open = |picture: &_| DroppedFile::new(&call.gallery().file(picture), &pool);
    let part = |part| match part {
        ArchivePart::Bytes(bytes) => file(&bytes, ""),
        ArchivePart::File(picture) => Ok(call.gallery().file(picture)),
    };
    let parts = export::archive::<_, Failure>(&albums, open, &call.progress).await?;
    joined_file(&parts.into_iter().map(part).collect::<Result<Vec<_>, _>>()?, &format!("{name}.zip"))
}
