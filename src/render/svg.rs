//! Charts as SVG.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;
use truearc_message::error::{Error, Result};
use truearc_message::text::significant;

use super::chart::{Chart, Colour, Point, Style};
use super::text::printable;

type Drawn = std::result::Result<(), Box<dyn std::error::Error>>;

const SIZE: (u32, u32) = (880, 460);
const LEGEND_WIDTH: u32 = 170;
const FONT: &str = "sans-serif";

/// The part of the segment from `a` to `b` that lies in the box.
fn clip(a: Point, b: Point, [x, y]: &[Range<f64>; 2]) -> Option<[Point; 2]> {
    let (mut enter, mut exit) = (0.0_f64, 1.0_f64);
    for (from, change, range) in [(a.0, b.0 - a.0, x), (a.1, b.1 - a.1, y)] {
        if !change.is_finite() || (change == 0.0 && !range.contains(&from)) {
            return None;
        }
        if change != 0.0 {
            let (first, second) = ((range.start - from) / change, (range.end - from) / change);
            (enter, exit) = (enter.max(first.min(second)), exit.min(first.max(second)));
        }
    }
    let at = |share: f64| {
        if share == 1.0 { b } else { (a.0 + share * (b.0 - a.0), a.1 + share * (b.1 - a.1)) }
    };
    (enter <= exit).then(|| [at(enter), at(exit)])
}

impl Chart {
    /// The visible runs of a line, without points too close together to tell apart.
    fn strokes(&self, points: &[Point]) -> Vec<Vec<Point>> {
        let [x, y] = &self.ranges;
        let is_near = |a: Point, b: Point| {
            (a.0 - b.0).abs() < (x.end - x.start) / 150.0
                && (a.1 - b.1).abs() < (y.end - y.start) / 100.0
        };
        let mut strokes: Vec<Vec<Point>> = Vec::new();
        for [a, b] in points.windows(2).filter_map(|pair| clip(pair[0], pair[1], &self.ranges)) {
            match strokes.last_mut().filter(|stroke| stroke.last() == Some(&a)) {
                Some(stroke) => {
                    if stroke.len() > 1
                        && is_near(stroke[stroke.len() - 2], b)
                        && (b.1 - a.1) * (a.1 - stroke[stroke.len() - 2].1) >= 0.0
                    {
                        stroke.pop();
                    }
                    stroke.push(b);
                }
                None => strokes.push(vec![a, b]),
            }
        }
        strokes
    }

    fn draw(&self, area: &DrawingArea<SVGBackend<'_>, Shift>) -> Drawn {
        let (area, legend) = area.split_horizontally(SIZE.0 - LEGEND_WIDTH);
        let [x, y] = self.ranges.clone();
        let mut builder = ChartBuilder::on(&area);
        builder
            .caption(printable(&self.title), (FONT, 20))
            .margin(12)
            .x_label_area_size(44)
            .y_label_area_size(70);
        let mut chart = builder.build_cartesian_2d(x.clone(), y.clone())?;
        let across = |x: &f64| {
            self.logarithmic_from
                .map_or_else(|| significant(*x, 7), |from| significant(from * libm::exp2(*x), 3))
        };
        let up = |y: &f64| {
            self.logarithmic_from.map_or_else(
                || significant(if self.counts_down { -y } else { *y }, 7),
                |_| significant(libm::pow(10.0, *y), 2),
            )
        };
        let mut mesh = chart.configure_mesh();
        mesh.x_desc(&self.labels[0])
            .y_desc(&self.labels[1])
            .x_label_formatter(&across)
            .y_label_formatter(&up);
        mesh.x_labels(if self.logarithmic_from.is_some() { 6 } else { 11 });
        mesh.max_light_lines(0)
            .bold_line_style(RGBColor(228, 228, 228))
            .label_style((FONT, 15))
            .draw()?;

        let mut row = 50;
        for series in &self.series {
            let Colour(red, green, blue) = series.colour;
            let colour = RGBColor(red, green, blue);
            let stroke = colour.stroke_width(series.width);
            let has_line = matches!(series.style, Style::Line | Style::DottedLine);
            let (radius, dot) =
                if series.style == Style::Rings { (5, stroke) } else { (3, colour.filled()) };
            if has_line {
                chart.draw_series(
                    self.strokes(&series.points)
                        .into_iter()
                        .map(|points| PathElement::new(points, stroke)),
                )?;
            }
            if series.style == Style::Filled {
                let visible =
                    |point: &Point| (point.0.clamp(x.start, x.end), point.1.clamp(y.start, y.end));
                let outline: Vec<Point> = series.points.iter().map(visible).collect();
                chart.draw_series([Polygon::new(outline.clone(), dot)])?;
                chart.draw_series([PathElement::new(outline, WHITE)])?;
            }
            let has_dots = !matches!(series.style, Style::Line | Style::Filled);
            let visible = series
                .points
                .iter()
                .filter(|point| has_dots && x.contains(&point.0) && y.contains(&point.1));
            chart.draw_series(visible.map(|&point| Circle::new(point, radius, dot)))?;
            if series.label.is_empty() {
                continue;
            }
            if has_line {
                legend.draw(&PathElement::new([(0, row), (22, row)], stroke))?;
            }
            if has_dots {
                legend.draw(&Circle::new((11, row), radius, dot))?;
            }
            if series.style == Style::Filled {
                legend.draw(&Rectangle::new([(0, row - 6), (22, row + 6)], dot))?;
            }
            legend.draw(&Text::new(printable(&series.label), (28, row - 6), (FONT, 16)))?;
            row += 22;
        }
        Ok(())
    }
}

/// An SVG image of the charts, one above another.
///
/// # Errors
///
/// Under WebAssembly, where nothing is drawn.
pub fn svg(charts: &[Chart]) -> Result<String> {
    // There plotters measures text in a web page, which a worker and Node lack.
    if cfg!(target_family = "wasm") {
        return Err(Error::unsupported("plots are not drawn under WebAssembly; use the command"));
    }
    let mut text = String::new();
    let mut draw = || -> Drawn {
        let root = SVGBackend::with_string(&mut text, (SIZE.0, SIZE.1 * charts.len() as u32))
            .into_drawing_area();
        root.fill(&WHITE)?;
        for (chart, area) in charts.iter().zip(root.split_evenly((charts.len(), 1))) {
            chart.draw(&area)?;
        }
        Ok(root.present()?)
    };
    draw().map_err(|error| Error::invalid(format!("cannot draw the plot: {error}")))?;
    Ok(text)
}
