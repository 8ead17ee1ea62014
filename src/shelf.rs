//! The models and tables that come with eventshed. Each is fetched only when something needs it.

use std::{any::Any, borrow::Cow, cell::RefCell, collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{
    classify::{
        Kind, Model,
        text::{FeatureSet, Featurizer, Ontology, Tagger},
        visual::Lens,
    },
    collection::{PackedError, Towns},
    plot::Outlines,
};

#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
#[error("{file} could not be loaded: {cause}")]
pub struct ShelfError {
    file: String,
    cause: String,
}

pub trait Shelf: Sized {
    /// A file of `www/models`.
    fn fetch(&self, file: &str) -> impl Future<Output = Result<Cow<'static, [u8]>, String>>;

    fn towns(&self) -> impl Future<Output = Result<Arc<Towns>, ShelfError>> {
        open_once(self, "towns.bin", Towns::from_bytes)
    }

    /// The default's half for pixels is a file of its own, so that it is fetched only for photos.
    fn model(&self, kind: Kind, has_pictures: bool) -> impl Future<Output = Result<Arc<Model>, ShelfError>> {
        async move {
            if kind != Kind::Default {
                return open(self, &format!("{}.model", kind.name()), Model::from_bytes).await.map(Arc::new);
            }
            let mut model = open_once(self, "default.model", Model::from_bytes).await?;
            if has_pictures {
                Arc::make_mut(&mut model).pixels = open(self, "default-pixels.model", Model::from_bytes).await?.pixels;
            }
            Ok(model)
        }
    }

    fn outlines(&self) -> impl Future<Output = Result<Arc<Outlines>, ShelfError>> {
        open_once(self, "outlines.bin", Outlines::from_bytes)
    }

    fn lens(&self, kind: Kind) -> impl Future<Output = Result<Lens, ShelfError>> {
        open(self, if kind == Kind::Default { "projection.bin" } else { "codebook.bin" }, Lens::from_bytes)
    }

    fn featurizer(&self, set: FeatureSet) -> impl Future<Output = Result<Featurizer, ShelfError>> {
        async move {
            let tagger = open(self, "tagger.bin", Tagger::from_bytes);
            Ok(match set {
                FeatureSet::Default => Featurizer::Default,
                FeatureSet::Text => Featurizer::Paper(tagger.await?, None),
                FeatureSet::TextOntology => {
                    Featurizer::Paper(tagger.await?, Some(open(self, "ontology.bin", Ontology::from_bytes).await?))
                }
            })
        }
    }
}

async fn open<T>(shelf: &impl Shelf, file: &str, unpack: fn(&[u8]) -> Result<T, PackedError>) -> Result<T, ShelfError> {
    let content = shelf.fetch(file).await.and_then(|bytes| unpack(&bytes).map_err(|error| error.to_string()));
    content.map_err(|cause| ShelfError { file: file.to_owned(), cause })
}

/// For what nearly every collection needs.
async fn open_once<T: Any + Send + Sync>(
    shelf: &impl Shelf,
    file: &'static str,
    unpack: fn(&[u8]) -> Result<T, PackedError>,
) -> Result<Arc<T>, ShelfError> {
    thread_local! {
        static OPENED: RefCell<BTreeMap<&'static str, Arc<dyn Any + Send + Sync>>> = RefCell::default();
    }
    if let Some(opened) = OPENED.with_borrow(|all| all.get(file)?.clone().downcast().ok()) {
        return Ok(opened);
    }
    let opened = Arc::new(open(shelf, file, unpack).await?);
    OPENED.with_borrow_mut(|all| all.insert(file, opened.clone()));
    Ok(opened)
}

/// Built into the command.
#[cfg(feature = "command")]
pub struct BuiltIn;

#[cfg(feature = "command")]
impl Shelf for BuiltIn {
    async fn fetch(&self, file: &str) -> Result<Cow<'static, [u8]>, String> {
        macro_rules! among {
            ($($name:literal),*) => {
                match file {
                    $($name => Ok(Cow::Borrowed(include_bytes!(concat!("../www/models/", $name)).as_slice())),)*
                    _ => Err("it is not built in".to_owned()),
                }
            };
        }
        among!(
            "towns.bin",
            "default.model",
            "text.model",
            "text-ontology.model",
            "default-pixels.model",
            "visual.model",
            "visual-two-step.model",
            "composite.model",
            "codebook.bin",
            "projection.bin",
            "tagger.bin",
            "ontology.bin"
        )
    }
}
