//! Suspects that leave the motion alone and change the coordinates it is written in.

use super::replay::{Path, Paths, Witness};
use super::suspects::Suspect;
use super::{Kind, UNEXPLAINED};
use crate::log::Motion;
use crate::study::identify::roundest;
use crate::vector::AXIS_NAMES;

/// Nearer to 1 than this, a factor is more likely a wrong constant than a unit.
const LEAST_UNIT_FACTOR: f64 = 1.5;

/// `logged[i] = factor * signs[i] * true[sources[i]] + offset[i]`.
#[derive(Clone, Copy)]
struct Change {
    sources: [usize; 3],
    signs: [f64; 3],
    /// Whether the factor and the offset are fitted, or are 1 and 0.
    scales: bool,
    shifts: bool,
}

const NO_CHANGE: Change =
    Change { sources: [0, 1, 2], signs: [1.0; 3], scales: false, shifts: false };

impl Change {
    fn turn(&self, vector: [f64; 3]) -> [f64; 3] {
        [0, 1, 2].map(|axis| self.signs[axis] * vector[self.sources[axis]])
    }

    /// The changed path nearest to the log by least squares, with its factor and offset.
    fn apply(&self, witness: &Witness, path: &Path) -> (Path, f64, [f64; 3]) {
        let pairs: Vec<Motion> = witness
            .rows
            .iter()
            .zip(path)
            .filter_map(|(row, motion)| Some([row.position, self.turn((*motion)?[0])]))
            .collect();
        let centre = |side: usize| {
            [0, 1, 2].map(|axis| {
                if self.shifts {
                    pairs.iter().map(|pair| pair[side][axis]).sum::<f64>() / pairs.len() as f64
                } else {
                    0.0
                }
            })
        };
        let centres = [centre(0), centre(1)];
        let columns = witness.case.log.position;
        let product = |a: usize, b: usize| -> f64 {
            let terms = pairs.iter().flat_map(|pair| {
                columns.axes().map(move |axis| {
                    (pair[a][axis] - centres[a][axis]) * (pair[b][axis] - centres[b][axis])
                })
            });
            terms.sum()
        };
        let factor = if self.scales { product(0, 1) / product(1, 1) } else { 1.0 };
        let offset = [0, 1, 2].map(|axis| centres[0][axis] - factor * centres[1][axis]);
        let changed = |motion: Motion| {
            let [position, velocity] =
                motion.map(|vector| self.turn(vector).map(|value| value * factor));
            [[0, 1, 2].map(|axis| position[axis] + offset[axis]), velocity]
        };
        (path.iter().map(|motion| motion.map(changed)).collect(), factor, offset)
    }
}

/// `correct` holds each loop's path without any bug.
pub fn suspects(witness: &Witness, correct: &Paths) -> Vec<Suspect> {
    let columns = witness.case.log.position;
    let mut suspects = Vec::new();
    let mut add =
        |change: Change, kind: Kind, describe: &dyn Fn(f64, [f64; 3]) -> (String, String)| {
            let changed: Vec<_> = correct
                .iter()
                .map(|(stepping, path)| (*stepping, change.apply(witness, path)))
                .collect();
            let best =
                changed.iter().min_by(|a, b| witness.miss(&a.1.0).total_cmp(&witness.miss(&b.1.0)));
            let Some(&(_, (_, factor, offset))) = best else { return };
            // A fitted number must make a difference, or it only soaks up what rounding left.
            let matters = match kind {
                Kind::Offset => {
                    columns.distance(offset, [0.0; 3]) > witness.noise + UNEXPLAINED * witness.error
                }
                _ => !change.scales || factor > 0.0 && factor.ln().abs() > LEAST_UNIT_FACTOR.ln(),
            };
            if matters {
                let (finding, help) = describe(roundest(factor, factor * 2e-4), offset);
                suspects.push(Suspect::new(
                    kind,
                    finding,
                    help,
                    changed.into_iter().map(|(stepping, (path, ..))| (stepping, path)).collect(),
                ));
            }
        };
    let axes_flag = |change: &Change| {
        let target = |axis: usize| {
            format!(
                "{}{}",
                if change.signs[axis] < 0.0 { "-" } else { "" },
                AXIS_NAMES[change.sources[axis]]
            )
        };
        format!("--axes {}", columns.axes().map(target).collect::<Vec<_>>().join(","))
    };
    let scale_flag = |factor: f64| format!("--scale {}", roundest(1.0 / factor, 1e-6 / factor));

    add(Change { scales: true, ..NO_CHANGE }, Kind::UnitFactor, &|factor, _| {
        (
            format!(
                "a unit factor: the log's lengths are {factor} times the scenario's{}",
                unit_pair(factor)
            ),
            format!("write the scenario in the game's units, or pass {}", scale_flag(factor)),
        )
    });
    for axis in columns.axes() {
        let flip = Change {
            signs: [0, 1, 2].map(|other| if other == axis { -1.0 } else { 1.0 }),
            ..NO_CHANGE
        };
        let name = AXIS_NAMES[axis];
        let rewrite = "write the scenario in the game's coordinates";
        add(flip, Kind::FlippedAxis, &|_, _| {
            (
                format!("the {name} axis is flipped"),
                format!("{rewrite}, or pass {}", axes_flag(&flip)),
            )
        });
        // With its origin free, an axis that never moves is its own mirror image.
        if witness.rows.iter().any(|row| row.position[axis] != witness.rows[0].position[axis]) {
            add(Change { shifts: true, ..flip }, Kind::FlippedAxis, &|_, _| {
                (
                    format!(
                        "the {name} axis is flipped, and measured from another origin, as on a screen"
                    ),
                    rewrite.into(),
                )
            });
            add(Change { scales: true, shifts: true, ..flip }, Kind::FlippedAxis, &|factor, _| {
                (
                    format!(
                        "the {name} axis is flipped, and there is a unit factor of {factor}, as in pixels on a screen"
                    ),
                    rewrite.into(),
                )
            });
        }
        for other in columns.axes().filter(|&other| other > axis) {
            let mut swap = NO_CHANGE;
            swap.sources.swap(axis, other);
            let finding = format!("the {name} and {} axes are swapped", AXIS_NAMES[other]);
            add(swap, Kind::SwappedAxes, &|_, _| {
                (finding.clone(), format!("{rewrite}, or pass {}", axes_flag(&swap)))
            });
            add(Change { scales: true, ..swap }, Kind::SwappedAxes, &|factor, _| {
                (
                    format!("{finding}, and there is a unit factor of {factor}"),
                    format!("{rewrite}, or pass {} {}", axes_flag(&swap), scale_flag(factor)),
                )
            });
        }
    }
    add(Change { shifts: true, ..NO_CHANGE }, Kind::Offset, &|_, offset| {
        let parts: Vec<String> = columns
            .axes()
            .map(|axis| roundest(offset[axis], witness.noise + 1e-3 * witness.error).to_string())
            .collect();
        (
            format!("the whole path is moved by ({})", parts.join(", ")),
            "check the scenario's `position`, and which point of the body is logged".into(),
        )
    });
    suspects
}

fn unit_pair(factor: f64) -> String {
    let units = [
        (100.0, "centimetres"),
        (1000.0, "millimetres"),
        (1.0 / 0.3048, "feet"),
        (1.0 / 0.0254, "inches"),
    ];
    let is_near = |ratio: f64| (ratio - 1.0).abs() < 2e-3;
    let pair = |(per_metre, unit): (f64, &str)| match factor {
        _ if is_near(factor / per_metre) => Some(format!(", as {unit} are to metres")),
        _ if is_near(factor * per_metre) => Some(format!(", as metres are to {unit}")),
        _ => None,
    };
    units.into_iter().find_map(pair).unwrap_or_default()
}
