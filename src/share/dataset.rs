//! A link that names hosted files: `#v=1&file=photos.csv&method=split-merge&time-gap=24`.

use serde::{Deserialize, Serialize};

use super::LinkError;
use crate::{
    classify::Kind,
    cluster::{KNOBS, Method, Settings},
};

const VERSION: u32 = 1;
const MOST_FILES: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Dataset {
    /// Addresses, which may be relative to the page's.
    pub files: Vec<String>,
    pub settings: Settings,
    pub model: Kind,
}

impl Dataset {
    pub(super) fn read(fragment: &str) -> Result<Self, LinkError> {
        let mut dataset = Self::default();
        for (name, value) in form_urlencoded::parse(fragment.as_bytes()) {
            let unknown = || LinkError::Dataset(format!("setting “{name}={value}” is not known"));
            match &*name {
                "v" => match value.parse().map_err(|_| unknown())? {
                    version if version > VERSION => return Err(LinkError::Newer(version)),
                    _ => {}
                },
                "file" => dataset.files.push(value.to_string()),
                "method" => {
                    dataset.settings.method =
                        Method::ALL.into_iter().find(|method| method.name() == value).ok_or_else(unknown)?
                }
                "model" => {
                    dataset.model = Kind::ALL.into_iter().find(|kind| kind.name() == value).ok_or_else(unknown)?
                }
                _ => {
                    let knob = KNOBS.iter().find(|knob| knob.option() == name).ok_or_else(unknown)?;
                    (knob.set)(&mut dataset.settings, value.parse().map_err(|_| unknown())?);
                }
            }
        }
        dataset.settings.check().map_err(|error| LinkError::Dataset(format!("settings are wrong: {error}")))?;
        if !(1..=MOST_FILES).contains(&dataset.files.len()) {
            return Err(LinkError::Dataset(format!(
                "list of files must have from 1 to {MOST_FILES}, each as file=ADDRESS"
            )));
        }
        Ok(dataset)
    }

    /// Settings that are as usual are left out.
    pub fn fragment(&self) -> String {
        let (mut pairs, usual) = (form_urlencoded::Serializer::new(String::new()), Self::default());
        pairs.append_pair("v", &VERSION.to_string());
        pairs.extend_pairs(
            (self.settings.method != usual.settings.method).then(|| ("method", self.settings.method.name())),
        );
        pairs.extend_pairs((self.model != usual.model).then(|| ("model", self.model.name())));
        let changed = self
            .settings
            .method
            .knobs()
            .iter()
            .filter(|knob| (knob.get)(&self.settings) != (knob.get)(&usual.settings));
        pairs.extend_pairs(changed.map(|knob| (knob.option(), (knob.get)(&self.settings).to_string())));
        pairs.extend_pairs(self.files.iter().map(|file| ("file", file))).finish()
    }
}
