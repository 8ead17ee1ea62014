//! Charts as SVG.

use plotters::{
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use crate::plot::Theme;

const SIZE: (u32, u32) = (380, 190);

/// A score against the values tried, which are spaced evenly, with one marked.
pub fn score_curve(points: &[(f64, f64)], marked: usize, theme: Theme) -> String {
    let mut svg = String::new();
    draw_score_curve(&mut svg, points, marked, theme).expect("drawing into a string cannot fail");
    svg
}

fn draw_score_curve(
    svg: &mut String,
    points: &[(f64, f64)],
    marked: usize,
    theme: Theme,
) -> Result<(), Box<dyn std::error::Error>> {
    let colour = |colour: crate::plot::Colour| RGBColor(colour.rgb()[0], colour.rgb()[1], colour.rgb()[2]);
    let (line, grid, soft) = (
        colour(theme.event(0, false)),
        colour(theme.paper().towards(theme.ink(), 30)),
        colour(theme.paper().towards(theme.ink(), 176)),
    );
    let (low, high) =
        points.iter().fold((1.0f64, 0.0f64), |(low, high), &(_, score)| (low.min(score), high.max(score)));
    let step = [0.005, 0.01, 0.02, 0.05, 0.1].into_iter().find(|step| high - low <= 4.0 * step).unwrap_or(0.25);
    let levels = (low / step).floor().min((high / step).ceil() - 1.0) as i32..=(high / step).ceil() as i32;
    let (last, level) = (points.len().max(2) as f64 - 1.0, |count: i32| f64::from(count) * step);
    let area = SVGBackend::with_string(svg, SIZE).into_drawing_area();
    let mut chart = ChartBuilder::on(&area)
        .margin(12)
        .margin_left(48)
        .margin_bottom(28)
        .build_cartesian_2d(0.0..last, level(*levels.start())..level(*levels.end()))?;
    // Plotters' own axes measure text through the DOM, which a worker lacks.
    let text = |across| ("sans-serif", 14).into_font().color(&soft).pos(Pos::new(across, VPos::Center));
    for score in levels.clone().map(level) {
        chart.draw_series([PathElement::new([(0.0, score), (last, score)], grid)])?;
        area.draw_text(&format!("{score:.3}"), &text(HPos::Right), (40, chart.backend_coord(&(0.0, score)).1))?;
    }
    for (index, (value, _)) in points.iter().enumerate() {
        area.draw_text(
            &value.to_string(),
            &text(HPos::Center),
            (chart.backend_coord(&(index as f64, low)).0, SIZE.1 as i32 - 12),
        )?;
    }
    let spaced = || points.iter().enumerate().map(|(index, &(_, score))| (index as f64, score));
    chart.draw_series(LineSeries::new(spaced(), line.stroke_width(2)))?;
    chart.draw_series(spaced().map(|point| Circle::new(point, 3, line.filled())))?;
    chart.draw_series(
        spaced().skip(marked).take(1).map(|point| Circle::new(point, 6, colour(theme.event(1, false)).filled())),
    )?;
    Ok(area.present()?)
}
