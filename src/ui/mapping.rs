//! Asks what the columns of a table are.

use leptos::prelude::*;

use super::store::Store;
use crate::{
    import::{Column, Hints, ImportError, Preview},
    pipeline::Failure,
};

const SEPARATORS: [(&str, &str); 6] =
    [("", "Find out"), (" ", "Spaces"), (",", "Commas"), (";", "Semicolons"), ("|", "Bars"), ("/", "Slashes")];

#[component]
pub fn ColumnMapping() -> impl IntoView {
    let store = Store::current();
    move || match store.failure.get()? {
        Failure::Import(ImportError { preview: Some(preview), file, .. }) => {
            Some(view! { <Mapping file preview=*preview /> })
        }
        _ => None,
    }
}

#[component]
fn Mapping(file: String, preview: Preview) -> impl IntoView {
    let (store, Preview { header, rows, guess }) = (Store::current(), preview);
    let earlier = store.hints.get_value();
    let (fields, date_format) = (RwSignal::new(guess), RwSignal::new(earlier.date_format.unwrap_or_default()));
    let tag_separator = RwSignal::new(None);
    let choice = move |(cell, name): (usize, String)| {
        let choose = move |event| {
            let field = Column::named(&event_target_value(&event));
            fields.update(|fields| {
                fields.iter_mut().filter(|own| **own == field).for_each(|own| *own = None);
                fields[cell] = field;
            });
        };
        let option = move |(field, label): (Option<Column>, &'static str)| {
            view! { <option value=field.map_or("", Column::usual_name) prop:selected=move || fields.read()[cell] == field>{label}</option> }
        };
        let options =
            [(None, "Not used")].into_iter().chain(Column::CHOOSABLE.map(|(field, label)| (Some(field), label)));
        view! { <th scope="col"><label><span>{name}</span><select on:change=choose>{options.map(option).collect_view()}</select></label></th> }
    };
    let choices = header.iter().cloned().enumerate().map(choice).collect_view();
    let read = move |_| {
        store.dialog.set(None);
        store.read_again(|hints: &mut Hints| {
            hints
                .columns
                .extend(fields.get_untracked().into_iter().zip(header.clone()).filter(|(_, name)| !name.is_empty()));
            hints.date_format = Some(date_format.get_untracked()).filter(|format| !format.trim().is_empty());
            hints.tag_separator = tag_separator.get_untracked();
        });
    };
    view! {
        <div class="mapping">
            <p>"These are the first rows of "<b>{file}</b>". Say what each column holds."</p>
            <div class="scrolls-across" tabindex="0">
                <table><thead><tr>{choices}</tr></thead><tbody>{rows.into_iter().map(super::widgets::table_row).collect_view()}</tbody></table>
            </div>
            <div class="mapping-foot">
                <label>"Date format"<input placeholder="Find out" aria-describedby="date-codes" bind:value=date_format /></label>
                <label>"Between tags"
                    <select on:change=move |event| tag_separator.set(event_target_value(&event).chars().next())>
                        {SEPARATORS.map(|(mark, label)| view! { <option value=mark>{label}</option> })}
                    </select>
                </label>
                <button class="primary" on:click=read>"Read the file"</button>
            </div>
            <p class="hint" id="date-codes">"In a date format, %Y is the year, %m the month, %d the day, %H the hour, %M the minute and %S the second."</p>
        </div>
    }
}
