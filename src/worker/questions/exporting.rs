//! Files for the user to save.

use serde::{Deserialize, Serialize};
use web_sys::File;

use super::Question;
use crate::{
    export::{self, ArchivePart},
    pipeline::Failure,
    view::Query,
    worker::{
        desk::Call,
        message::{file, joined_file},
        pool::{DroppedFile, Pool},
    },
};

/// It comes back as a file.
#[derive(Clone, Serialize, Deserialize)]
pub enum Export {
    Photos,
    Labels,
    Album(u32),
    Albums(Query),
}

impl Export {
    pub fn needs_types(&self) -> bool {
        matches!(self, Self::Photos)
    }
}

impl Question for Export {
    type Answer = ();

    async fn answer(self, call: &Call) -> Result<(), Failure> {
        let analysis = call.analysis()?;
        let made = match self {
            Self::Photos => {
                let mut parts = Vec::new();
                analysis.write_result(|chunk| file(chunk, "").map(|part| parts.push(part)), &call.progress).await?;
                joined_file(&parts, "eventshed-result.csv")?
            }
            Self::Labels => {
                file(&export::corrected_labels(analysis.namer(), &analysis.library.pictures), "eventshed-truth.csv")?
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
