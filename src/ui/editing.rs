//! Correcting events: choosing the other event of a merge or a move, and sending edits one after another.

use leptos::{prelude::*, task::spawn_local};

use super::store::Store;
use crate::{
    pipeline::{Edit, Exclusion, Failure},
    progress::Stage,
    worker::questions::{Change, GetKey},
};

/// An edit that waits for the user to pick an event.
#[derive(Clone, Debug, PartialEq)]
pub enum Picking {
    Merge { kept: u64, name: String },
    Move(Vec<u64>),
}

fn outcome(edit: &Edit) -> String {
    match edit {
        Edit::Merge { .. } => "Merged.".into(),
        Edit::Move { to: Some(_), .. } => "Moved.".into(),
        Edit::Move { .. } | Edit::SplitFrom(_) | Edit::SplitOffUser { .. } => "Split off as a new event.".into(),
        Edit::Rename(..) => "Renamed.".into(),
        Edit::Retype(..) => "Type changed.".into(),
        Edit::Release(_) => "Corrections taken back.".into(),
        Edit::Exclude(Exclusion::User(name)) => format!("Photos by {name} are left out."),
        Edit::Exclude(Exclusion::Word(word)) => format!("Photos with “{word}” are left out."),
        Edit::Include(_) => "Included again.".into(),
        Edit::Undo => "Undone.".into(),
        Edit::Redo => "Redone.".into(),
    }
}

impl Store {
    /// One that comes while another is applied waits its turn.
    pub fn edit(self, edit: Edit) {
        self.picking.set(None);
        let is_editing = untrack(|| self.is_busy() && self.purpose.get() == Stage::Correcting);
        if !is_editing && untrack(|| self.is_at_long_work()) {
            return self.fail(Failure::Other(
                "Events cannot be changed just now. Wait for the job under way, or cancel it.".into(),
            ));
        }
        if is_editing {
            return self.waiting_edits.write_value().push_back(edit);
        }
        self.waiting_edits.set_value([edit].into());
        self.start(Stage::Correcting, async move {
            while let Some(edit) = self.waiting_edits.try_update_value(|edits| edits.pop_front()).flatten() {
                let said = outcome(&edit);
                self.show_events(self.ask(Change::Edit(edit), &[]).await?).await?;
                self.said.set(Some(said));
            }
            self.purpose.set(Stage::Classifying);
            self.find_types().await
        });
    }

    pub fn start_merging(self) {
        let row = self.details.read_untracked().as_ref().map(|details| details.row.clone());
        self.start_picking(row.map(|row| Picking::Merge { kept: row.key, name: row.name }));
    }

    pub fn start_picking(self, picking: Option<Picking>) {
        self.compared.set(None);
        self.said.set(None);
        self.picking.set(picking);
        super::browser::focus("event-list");
    }

    pub fn finish_picking(self, picking: Picking, event: u32) {
        spawn_local(async move {
            let Some(other) = self.ask_aside(GetKey(event, None)).await else { return };
            self.edit(match picking {
                Picking::Merge { kept, .. } => Edit::Merge { kept, other },
                Picking::Move(photos) => Edit::Move { photos, to: Some(other) },
            });
        });
    }
}
