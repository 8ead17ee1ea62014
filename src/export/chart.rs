//! Charts as SVG.

use plotters::{
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use crate::plot::{Colour, Ink, Legend, Theme};

const SIZE: (u32, u32) = (380, 190);

pub(super) fn rgb(colour: Colour) -> RGBColor {
    let [red, green, blue] = colour.rgb();
    RGBColor(red, green, blue)
}

/// For grids and labels. Plotters' own axes measure text through the DOM, which a worker lacks.
pub(super) struct Inks {
    pub grid: RGBColor,
    soft: RGBColor,
}

impl Inks {
    pub fn of(theme: Theme) -> Self {
        Self { grid: rgb(theme.shade(30)), soft: rgb(theme.shade(176)) }
    }

    pub fn text(&self, across: HPos) -> TextStyle<'_> {
        ("sans-serif", 14).into_font().color(&self.soft).pos(Pos::new(across, VPos::Center))
    }

    /// Draws the paper, a title and a legend, and gives the height that they take.
    pub fn heading(
        &self,
        area: &DrawingArea<SVGBackend, plotters::coord::Shift>,
        title: &str,
        legend: &Legend,
        theme: Theme,
    ) -> Result<u32, Box<dyn std::error::Error>> {
        area.fill(&rgb(theme.paper()))?;
        let style = ("sans-serif", 18).into_font().color(&rgb(theme.text())).pos(Pos::new(HPos::Left, VPos::Center));
        area.draw_text(title, &style, (12, 18))?;
        let (mut x, mut y) = (12, if legend.is_empty() { 22 } else { 42 });
        for (ink, name) in legend {
            let width = if name.is_empty() { 12 } else { 28 + 6 * name.chars().count() as i32 };
            if x + width > area.dim_in_pixel().0 as i32 {
                (x, y) = (12, y + 18);
            }
            area.draw(&Circle::new((x + 4, y), 4, rgb(theme.colour(*ink)).filled()))?;
            area.draw_text(&printable(name), &self.text(HPos::Left), (x + 13, y))?;
            x += width;
        }
        Ok(y as u32 + 20)
    }
}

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
    let (line, inks) = (rgb(theme.colour(Ink::BLUE)), Inks::of(theme));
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
    for score in levels.clone().map(level) {
        chart.draw_series([PathElement::new([(0.0, score), (last, score)], inks.grid)])?;
        area.draw_text(&format!("{score:.3}"), &inks.text(HPos::Right), (40, chart.backend_coord(&(0.0, score)).1))?;
    }
    for (index, (value, _)) in points.iter().enumerate() {
        area.draw_text(
            &value.to_string(),
            &inks.text(HPos::Center),
            (chart.backend_coord(&(index as f64, low)).0, SIZE.1 as i32 - 12),
        )?;
    }
    let spaced = || points.iter().enumerate().map(|(index, &(_, score))| (index as f64, score));
    chart.draw_series(LineSeries::new(spaced(), line.stroke_width(2)))?;
    chart.draw_series(spaced().map(|point| Circle::new(point, 3, line.filled())))?;
    chart.draw_series(
        spaced().skip(marked).take(1).map(|point| Circle::new(point, 6, rgb(theme.colour(Ink::AMBER)).filled())),
    )?;
    Ok(area.present()?)
}

/// XML cannot hold control characters.
pub(super) fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || ['\u{fffe}', '\u{ffff}'].contains(&letter), " ")
}
