//! The numbers behind a bar chart.

use serde::{Deserialize, Serialize};

use super::{Ink, Legend};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bars {
    pub title: String,
    pub labels: Vec<String>,
    /// From the bottom up.
    pub stacks: Vec<Stack>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stack {
    /// Empty where the chart has only one.
    pub name: String,
    pub ink: Ink,
    /// By bar.
    pub counts: Vec<u32>,
}

impl Bars {
    pub fn legend(&self) -> Legend {
        self.stacks.iter().filter(|stack| !stack.name.is_empty()).map(|stack| (stack.ink, stack.name.clone())).collect()
    }
}
