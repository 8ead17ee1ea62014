//! From files of any kind to an analysis.

use std::rc::Rc;

use super::{
    Analysis, Edits, Failure,
    result_file::{self, RESULT_FILE, Saved},
};
use crate::{
    cluster::Settings,
    collection::zone_named,
    import::{self, Hints, Library, Source, paths},
    progress::{Progress, Stage},
};

/// A library, and what the result files among its sources held.
pub struct Imported {
    pub library: Library,
    pub saved: Vec<Saved>,
}

async fn is_result_file(source: &impl Source) -> bool {
    let mark = RESULT_FILE.mark();
    let may_be_one =
        !source.is_from_a_folder() && !import::media::is_media_name(source.name()) && source.size() > mark.len() as u64;
    !source.is_from_a_folder() && paths::has_ending(source.name(), "eventshed")
        || may_be_one && source.read(0..mark.len() as u64).await.is_ok_and(|start| start == mark)
}

/// `library` with more files. A failure in any of them adds none.
pub async fn import(
    library: &Library,
    sources: &[impl Source],
    hints: &Hints,
    progress: &impl Progress,
) -> Result<Imported, Failure> {
    let (mut files, mut saved, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for source in sources {
        if !is_result_file(source).await {
            others.push(source);
            continue;
        }
        let bytes = source.read(0..source.size()).await.map_err(|cause| cause.in_file(source.name(), None))?;
        let (own_files, own) = result_file::read(source.name(), &bytes, progress).await?;
        files.extend(own_files);
        saved.push(own);
    }
    if !others.is_empty() || saved.is_empty() {
        files.extend(import::read_all::<Failure, _>(&others, hints, progress).await?);
    }
    progress.report(Stage::Joining, 0.0).await?;
    Ok(Imported { library: library.with(files)?, saved })
}

pub fn in_zone(library: Library, name: &str) -> Result<Library, Failure> {
    let unknown = || Failure::Other(format!("“{name}” is not a time zone; one is named like Europe/Paris."));
    Ok(library.in_zone(zone_named(name.trim()).ok_or_else(unknown)?))
}

impl Imported {
    /// Those of the first result file.
    pub fn settings(&self) -> Option<Settings> {
        Some(self.saved.first()?.settings)
    }

    pub fn edits_after(&self, earlier: Edits) -> Edits {
        let renewed = |edits: &Edits| edits.rekeyed(&self.library.successors);
        self.saved.iter().fold(renewed(&earlier), |edits, saved| edits.and(&renewed(&saved.edits)))
    }

    /// A result file's events are taken as they are, if its photos, settings and exclusions are.
    pub async fn analysed(
        self,
        settings: Settings,
        edits: Edits,
        progress: &impl Progress,
    ) -> Result<Analysis, Failure> {
        let edits = self.edits_after(edits);
        let Some(saved) = self.saved.into_iter().next() else {
            return Analysis::edited_anew(self.library, settings, edits, None, progress).await;
        };
        let is_as_saved = saved.settings == settings
            && saved.edits.exclusions == edits.exclusions
            && saved.keys == self.library.photos.keys
            && saved.taken == self.library.photos.taken
            && saved.uploaded == self.library.photos.uploaded
            && !self.library.has_side_text();
        let analysis =
            Analysis::edited_anew(self.library, settings, edits, is_as_saved.then_some(saved.clustering), progress)
                .await?;
        Ok(Analysis { saved_model: saved.model, viewing: saved.viewing.map(Rc::new), ..analysis })
    }

    /// For a library that grew from that of `before`.
    pub async fn added_to(self, before: &Analysis, progress: &impl Progress) -> Result<Analysis, Failure> {
        if self.saved.is_empty() {
            return before.with_library(self.library, progress).await;
        }
        let edits = self.edits_after(before.edits.clone());
        // The steps back know nothing of the file's corrections, and would lose them.
        Ok(Analysis { history: Rc::default(), ..before.with_photos(self.library, edits, progress).await? })
    }
}
