//! Bar charts as SVG.

use plotters::{coord::Shift, prelude::*, style::text_anchor::HPos};

use super::chart::{Inks, rgb};
use crate::{
    import::grouped_digits,
    plot::{Bars, Theme, round_numbers},
};

/// Stacked. With `has_heading` the title and the legend are drawn too, for a figure that stands alone.
pub fn bar_chart(bars: &Bars, size: (u32, u32), has_heading: bool, theme: Theme) -> String {
    let mut svg = String::new();
    draw(&SVGBackend::with_string(&mut svg, size).into_drawing_area(), bars, has_heading, theme)
        .expect("drawing into a string cannot fail");
    svg
}

/// One above the other, each with its heading.
pub fn bar_figure(charts: &[Bars]) -> String {
    const SIZE: (u32, u32) = (900, 280);
    let mut svg = String::new();
    let whole = SVGBackend::with_string(&mut svg, (SIZE.0, SIZE.1 * charts.len() as u32)).into_drawing_area();
    let drawn = whole
        .split_evenly((charts.len(), 1))
        .iter()
        .zip(charts)
        .try_for_each(|(area, bars)| draw(area, bars, true, Theme::Light));
    drawn.expect("drawing into a string cannot fail");
    drop(whole);
    svg
}

fn draw(
    area: &DrawingArea<SVGBackend, Shift>,
    bars: &Bars,
    has_heading: bool,
    theme: Theme,
) -> Result<(), Box<dyn std::error::Error>> {
    let (inks, size, (_, origin)) = (Inks::of(theme), area.dim_in_pixel(), area.get_base_pixel());
    let top = if has_heading { inks.heading(area, &bars.title, &bars.legend(), theme)? } else { 10 };
    let totals = (0..bars.labels.len()).map(|bar| bars.stacks.iter().map(|stack| stack.counts[bar]).sum::<u32>());
    let highest = totals.max().unwrap_or(0).max(1);
    let step = round_numbers().find(|step| highest <= 4 * step).unwrap_or(highest);
    let (count, ceiling) = (bars.labels.len().max(1) as f64, highest.next_multiple_of(step));
    let mut chart = ChartBuilder::on(area)
        .margin(12)
        .margin_top(top)
        .margin_left(56)
        .margin_bottom(28)
        .build_cartesian_2d(0.0..count, 0..ceiling)?;
    for level in (0..=ceiling).step_by(step as usize) {
        chart.draw_series([PathElement::new([(0.0, level), (count, level)], inks.grid)])?;
        area.draw_text(
            &grouped_digits(level as usize),
            &inks.text(HPos::Right),
            (48, chart.backend_coord(&(0.0, level)).1 - origin),
        )?;
    }
    let widest = bars.labels.iter().map(|label| label.chars().count()).max().unwrap_or(0) as f64;
    let stride = (count * (7.5 * widest + 14.0) / f64::from(size.0 - 68)).ceil().max(1.0) as usize;
    for (bar, label) in bars.labels.iter().enumerate() {
        let (left, mut floor) = (bar as f64, 0);
        for stack in bars.stacks.iter().filter(|stack| stack.counts[bar] > 0) {
            let corners = [(left + 0.1, floor), (left + 0.9, floor + stack.counts[bar])];
            chart.draw_series([Rectangle::new(corners, rgb(theme.colour(stack.ink)).filled())])?;
            floor += stack.counts[bar];
        }
        if bar % stride == 0 {
            area.draw_text(
                label,
                &inks.text(HPos::Center),
                (chart.backend_coord(&(left + 0.5, 0)).0, size.1 as i32 - 13),
            )?;
        }
    }
    Ok(())
}
