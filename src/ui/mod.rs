//! The page. Components draw and ask; they work nothing out.

mod app;
mod browser;
mod canvas;
mod comparison;
mod details;
mod dialogs;
mod door;
mod dropped;
mod editing;
mod event_list;
mod exports;
mod file_input;
mod filters;
mod gestures;
mod header;
mod keeping;
mod keys;
mod landing;
mod map;
mod mapping;
mod navigation;
mod notices;
mod rehearsal;
mod report;
mod scores;
mod settings;
mod sharing;
mod store;
mod thumbnails;
mod timeline;
mod training;
mod trends;
mod widgets;
mod work;
mod workspace;

pub use door::open_door;

pub fn mount() {
    leptos::mount::mount_to_body(app::App);
    door::say_ready();
}
