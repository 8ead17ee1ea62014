//! The overview: charts of the listed events, and their series by year.

use leptos::{html::Div, prelude::*};

use super::{browser, store::Store, widgets::Legend};
use crate::{
    import::{counted, grouped_digits},
    plot::Bars,
    view::SeriesRow,
    worker::questions::GetTrends,
};

#[component]
pub fn TrendsPanel() -> impl IntoView {
    let (store, measured, width) = (Store::current(), NodeRef::<Div>::new(), RwSignal::new(0));
    let measure = move || measured.get_untracked().iter().for_each(|element| width.set(element.client_width() as u32));
    Effect::new(move || measured.get().iter().for_each(|element| browser::on_resize(element, measure)));
    let answer = store.answer_to(move || {
        Some(GetTrends(store.query.get(), Some(width.get()).filter(|&width| width > 0)?, store.theme.get()))
    });
    // The SVG holds only numbers and dates of our own, never a user's text.
    let figure = |(bars, svg): (Bars, String)| {
        let entries = Signal::stored(bars.legend());
        view! { <figure class="wide"><figcaption>{bars.title}</figcaption><div inner_html=svg></div><Legend entries /></figure> }
    };
    let body = move || {
        let (trends, charts) = answer.get()?;
        let left_out = (trends.off_the_chart > 0).then(|| {
            format!("{} with no date or a far-off one not charted over time.", counted(trends.off_the_chart, "event"))
        });
        Some(view! {
            {trends.charts.into_iter().zip(charts).map(figure).collect_view()}
            <p class="hint">{left_out}</p>
            {(!trends.series.is_empty()).then(|| view! { <SeriesTable years=trends.years rows=trends.series /> })}
        })
    };
    view! { <div class="panel" role="tabpanel" aria-label="Overview" tabindex="0"><div class="charts" node_ref=measured>{body}</div></div> }
}

#[component]
fn SeriesTable(years: Vec<i16>, rows: Vec<SeriesRow>) -> impl IntoView {
    let store = Store::current();
    let row = |SeriesRow { name, editions }| {
        let most = editions.iter().flatten().map(|&(_, photos)| photos).max().unwrap_or(1);
        let cell = |(edition, year): (Option<(u32, usize)>, &i16)| {
            let button = edition.map(|(event, photos)| {
                view! {
                    <button aria-label=format!("{name} {year}: {}", counted(photos, "photo"))
                        aria-pressed=move || (store.selected.get() == Some(event)).to_string()
                        style=("--shade", format!("{:.0}%", 10.0 + 30.0 * (photos as f64 / most as f64).sqrt()))
                        on:click=move |click| store.pick(Some(event), click.shift_key())
                    >{grouped_digits(photos)}</button>
                }
            });
            view! { <td>{button}</td> }
        };
        let cells = editions.into_iter().zip(&years).map(cell).collect_view();
        view! { <tr><th scope="row" dir="auto">{name}</th>{cells}</tr> }
    };
    view! {
        <h2>"Series by year"<span class="hint">" Photos of each edition"</span></h2>
        <div class="scrolls-across" tabindex="0">
            <table class="confusion series" aria-label="Series by year">
                <tr><td></td>{years.iter().map(|&year| view! { <th scope="col">{year}</th> }).collect_view()}</tr>
                {rows.into_iter().map(row).collect_view()}
            </table>
        </div>
    }
}
