//! The page. Components draw and ask; they work nothing out.

mod app;
mod browser;
mod comparison;
mod details;
mod dropped;
mod event_list;
mod file_input;
mod landing;
mod notices;
mod reasons;
mod report;
mod scores;
mod settings;
mod store;
mod thumbnails;
mod timeline;
mod training;
mod widgets;
mod work;
mod workspace;

pub fn mount() {
    leptos::mount::mount_to_body(app::App);
}
