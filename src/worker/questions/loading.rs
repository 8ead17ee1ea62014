//! Questions that read files, or change the analysis.

use serde::{Deserialize, Serialize};

use super::{Question, training::read_model};
use crate::{
    classify::Kind,
    cluster::Settings,
    import::{self, Cause, Hints, Job, Library, Piece, Role},
    pipeline::{self, Edit, Failure, ModelChoice},
    share::{Link, Standpoint},
    view::Overview,
    worker::{
        desk::Call,
        fetch::Site,
        pool::{DroppedFile, Origin, Pool},
    },
};

#[derive(Serialize, Deserialize)]
pub struct ParsePiece(pub Job);

impl Question for ParsePiece {
    type Answer = Result<Piece, Cause>;

    async fn answer(self, call: &Call) -> Result<Self::Answer, Failure> {
        Ok(import::read_piece(&DroppedFile::new(&call.files[0], &Pool::default()), self.0).await)
    }
}

/// For the next import, which then need not wait for them.
#[derive(Serialize, Deserialize)]
pub struct StartParsers;

impl Question for StartParsers {
    type Answer = ();

    async fn answer(self, call: &Call) -> Result<(), Failure> {
        call.spare_pool().borrow().start();
        Ok(())
    }
}

/// Reads the files sent with it. The pictures from any archives come back, and take the next handles.
#[derive(Default, Serialize, Deserialize)]
pub struct Load {
    /// Otherwise they replace what is loaded.
    pub adds: bool,
    /// By file. Handles count up from `first_handle`.
    pub origins: Vec<Origin>,
    pub first_handle: u32,
    pub hints: Hints,
    /// Those of a result file or a link come first.
    pub settings: Settings,
    /// The fragment of a result link that the files may be those of.
    pub link: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Loaded {
    pub overview: Overview,
    /// If they are the link's files: where its sender stood, and the sender's model if it is a shipped one.
    pub restored: Option<(Standpoint, Option<Kind>)>,
}

impl Question for Load {
    type Answer = Loaded;

    async fn answer(self, call: &Call) -> Result<Loaded, Failure> {
        let (before, empty) = (self.adds.then(|| call.analysis()).transpose()?, Library::default());
        let imported = {
            let pool = call.spare_pool().take().with_handles_from(self.first_handle + call.files.len() as u32);
            let files = (self.first_handle..).zip(&call.files).zip(self.origins);
            let files: Vec<_> =
                files.map(|((handle, file), origin)| DroppedFile::from(file, origin, handle, &pool)).collect();
            let imported =
                pipeline::import(before.map_or(&empty, |before| &before.whole), &files, &self.hints, &call.progress)
                    .await?;
            let unpacked = pool.unpacked.take();
            call.gallery()
                .files
                .borrow_mut()
                .extend((self.first_handle..).zip(call.files.iter().chain(&unpacked).cloned()));
            call.files_out.replace(unpacked);
            imported
        };
        let (photos, progress) = (imported.library.photos.clone(), &call.progress);
        let link = match self.link.as_deref().map(Link::read) {
            Some(Ok(Link::Result(snapshot))) if snapshot.is_of(&photos) => Some(snapshot),
            _ => None,
        };
        let analysis = match (&link, before) {
            (Some(link), _) => {
                // The user's own corrections, and a result file's, are fuller than the link's.
                let own = imported.edits_after(before.map(|before| before.edits.clone()).unwrap_or_default());
                imported.analysed(link.settings(), own.and(&link.edits(&photos)), progress).await?
            }
            (None, Some(before)) => imported.added_to(before, progress).await?,
            (None, None) => {
                let settings = imported.settings().unwrap_or(self.settings);
                imported.analysed(settings, Default::default(), progress).await?
            }
        };
        Ok(Loaded { overview: call.offer(analysis), restored: link.map(|link| (link.standpoint(&photos), link.model)) })
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Change {
    Settings(Settings),
    /// With a shipped model; or else the file sent with it; or else the model of a result file.
    FindTypes(Option<Kind>),
    /// At this many more pictures.
    Look(usize),
    Edit(Edit),
    Zone(String),
    Role {
        file: usize,
        role: Role,
    },
}

impl Question for Change {
    type Answer = Overview;

    async fn answer(self, call: &Call) -> Result<Overview, Failure> {
        let (before, progress) = (call.analysis()?, &call.progress);
        Ok(call.offer(match self {
            Self::Settings(settings) => before.with_settings(settings, progress).await?,
            Self::FindTypes(shipped) => {
                let model = match shipped {
                    Some(kind) => ModelChoice::Shipped(kind),
                    None if call.files.is_empty() => ModelChoice::Saved,
                    None => ModelChoice::Own(read_model(&call.files[0]).await?.into()),
                };
                before.with_types(&model, &Site, progress).await?
            }
            Self::Look(most) => {
                let after = before.with_pixels(most, &Site, call.gallery(), progress).await?;
                if after.unseen_pictures().next().is_none() {
                    call.gallery().close();
                }
                after
            }
            Self::Edit(edit) => before.with_edit(edit, progress).await?,
            Self::Zone(name) => before.with_library(pipeline::in_zone(before.whole.clone(), &name)?, progress).await?,
            Self::Role { file, role } => {
                let mut library = before.whole.clone();
                library.set_role(file, role);
                before.with_library(library, progress).await?
            }
        }))
    }
}

/// Says that the page has moved to the revision that this is about.
#[derive(Serialize, Deserialize)]
pub struct Settle;

impl Question for Settle {
    type Answer = ();

    async fn answer(self, call: &Call) -> Result<(), Failure> {
        call.settle();
        Ok(())
    }
}
