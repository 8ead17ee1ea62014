//! Questions about links and stored work.

use serde::{Deserialize, Serialize};

use super::Question;
use crate::{
    pipeline::{Failure, Section},
    share::{Dataset, Link, Sharing, Shown},
    worker::{
        desk::Call,
        message::{file, joined_file},
    },
};

#[derive(Serialize, Deserialize)]
pub enum Opening {
    Result(Box<Shown>),
    Dataset(Dataset),
}

question! {
    /// Takes a fragment.
    ReadLink(pub String) -> Opening, |asked, _call| match Link::read(&asked.0).map_err(|error| Failure::Other(error.to_string()))? {
        Link::Result(snapshot) => Opening::Result(snapshot.shown().into()),
        Link::Dataset(dataset) => Opening::Dataset(dataset),
    }
}

question! {
    /// The link, and what reading it back shows.
    MakeLink(pub Sharing) -> Result<(String, Shown), String>, |asked, call| {
        asked.0.link(call.catalog()?).map_err(|failure| failure.to_string()).and_then(|link| {
            match Link::read(link.split_once('#').map_or("", |(_, fragment)| fragment)) {
                Ok(Link::Result(snapshot)) => Ok((link, snapshot.shown())),
                _ => Err("The link could not be read back.".to_owned()),
            }
        })
    }
}

question! {
    /// Which sections of the result file have changed since it was last asked, or all. Those come back as files.
    GetSections(pub bool) -> [bool; 3], |asked, call| {
        let (analysis, before) = (call.analysis()?, call.last_saved().take().filter(|_| !asked.0));
        let are_new = Section::ALL.map(|section| before.as_ref().is_none_or(|before| !section.is_shared(analysis, before)));
        for (section, _) in Section::ALL.into_iter().zip(are_new).filter(|&(_, is_new)| is_new) {
            let mut parts = Vec::new();
            section.write(analysis, |chunk| file(chunk, "").map(|part| parts.push(part)), &call.progress).await?;
            call.files_out.borrow_mut().push(joined_file(&parts, "")?);
        }
        call.last_saved().replace(Some(analysis.clone()));
        are_new
    }
}
