//! The models and tables that come with eventshed. Each is fetched only when something needs it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::{
    classify::{
        Shipped, TextModel,
        text::{FeatureSet, Featurizer, Ontology, Tagger},
    },
    collection::{PackedError, Towns},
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

    fn towns(&self) -> impl Future<Output = Result<Towns, ShelfError>> {
        open(self, "towns.bin", Towns::from_bytes)
    }

    fn model(&self, shipped: Shipped) -> impl Future<Output = Result<TextModel, ShelfError>> {
        async move { open(self, &format!("{}.model", shipped.name()), TextModel::from_bytes).await }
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
        among!("towns.bin", "default.model", "text.model", "text-ontology.model", "tagger.bin", "ontology.bin")
    }
}
