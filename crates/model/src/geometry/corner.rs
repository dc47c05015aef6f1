//! Which faces act when a point, or an upright box, is exactly at a corner.
//!
//! Solids that touch are one solid. Around the corner each fills whole orthants, so the faces that
//! act are those between a solid orthant and a free one. That leaves out the faces inside a seam.

use std::array::from_fn;

/// A face that is square to an axis, and the sign of its normal along it.
pub type Face = (usize, i8);
/// A sign on each axis. Zero stands for both.
pub type Signs = [i8; 3];

/// The solids that meet at one point, each as the faces that pass through the point.
pub struct Corner(pub Vec<Vec<Face>>);

impl Corner {
    fn is_solid(&self, way: Signs) -> bool {
        let orthants = (0..8).map(|code| from_fn::<i8, 3, _>(|axis| 1 - 2 * (code >> axis & 1)));
        orthants.filter(|orthant| (0..3).all(|axis| orthant[axis] * way[axis] >= 0)).all(
            |orthant| {
                self.0.iter().any(|faces| faces.iter().all(|&(axis, sign)| orthant[axis] == -sign))
            },
        )
    }

    /// The faces that a body moving this `way` runs into: those on each least set of axes whose
    /// crossing takes it into the solid. At an outer corner that is all of them.
    pub fn struck(&self, way: Signs) -> Vec<Face> {
        if !self.is_solid(way) {
            return Vec::new();
        }
        let enters = |set: u8| {
            self.is_solid(from_fn(|axis| if set >> axis & 1 == 1 { way[axis] } else { -way[axis] }))
        };
        let is_least =
            |&set: &u8| enters(set) && !(1..set).any(|part| part & set == part && enters(part));
        let crossed = (1..8).filter(is_least).fold(0, |all, set| all | set);
        // A face that ends here is not met by a body that is moving past its end.
        let is_met = |&set: &u8| enters(set | (7 & !crossed));
        let met = (1..8).filter(is_least).filter(is_met).reduce(|all, set| all | set);
        let crossed = met.unwrap_or(crossed);
        (0..3).filter(|&axis| crossed >> axis & 1 == 1).map(|axis| (axis, -way[axis])).collect()
    }

    /// The faces that a body moving this `way` can rest on. Along an axis that it does not move on,
    /// it is about to go where it is `pushed`, unless a face holds it. The axis `first` is settled
    /// first, so that a body on the very edge of a ledge stands on it.
    pub fn bearing(&self, way: Signs, pushed: Signs, first: usize) -> Vec<Face> {
        let mut heading: Signs =
            from_fn(|axis| if way[axis] == 0 { pushed[axis] } else { way[axis] });
        for faces in &self.0 {
            if let [(axis, sign)] = faces[..]
                && way[axis] == 0
            {
                heading[axis] = sign;
            }
        }
        let mut bearing = Vec::new();
        for axis in (first..first + 3).map(|axis| axis % 3).filter(|&axis| way[axis] == 0) {
            let is_solid =
                |sign: i8| self.is_solid(from_fn(|i| if i == axis { sign } else { heading[i] }));
            if let Some(sign) = [1, -1].into_iter().find(|&sign| is_solid(-sign) && !is_solid(sign))
            {
                heading[axis] = sign;
                bearing.push((axis, sign));
            }
        }
        if self.is_solid(heading) {
            bearing.extend(self.cornering(way, heading));
        }
        bearing
    }

    /// In an inner corner no face holds the body by itself. These are the fewest that do so
    /// together, on the axes that it does not move on.
    fn cornering(&self, way: Signs, heading: Signs) -> Vec<Face> {
        let turned = |set: u8| (0..3).filter(move |&axis| set >> axis & 1 == 1);
        let frees = |&set: &u8| {
            let back = from_fn(|axis| heading[axis] * if set >> axis & 1 == 1 { -1 } else { 1 });
            turned(set).all(|axis| way[axis] == 0) && !self.is_solid(back)
        };
        let least = (1..8).filter(frees).min_by_key(|set| set.count_ones());
        least.into_iter().flat_map(turned).map(|axis| (axis, -heading[axis])).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOP_LEFT: [Face; 2] = [(0, -1), (1, 1)];
    const TOP_RIGHT: [Face; 2] = [(0, 1), (1, 1)];

    #[test]
    fn an_outer_corner_has_two_faces_and_a_seam_has_one() {
        let (alone, seam) =
            (Corner(vec![TOP_LEFT.into()]), Corner(vec![TOP_LEFT.into(), TOP_RIGHT.into()]));
        assert_eq!(alone.struck([1, -1, 0]), TOP_LEFT);
        assert_eq!(alone.struck([0, -1, 0]), []);
        assert_eq!(seam.struck([1, -1, 0]), [(1, 1)]);
        assert_eq!(seam.struck([0, -1, 0]), [(1, 1)]);
        assert_eq!(seam.struck([1, 0, 0]), []);
        assert_eq!(seam.bearing([1, 0, 0], [0, -1, 0], 1), [(1, 1)]);
        assert_eq!(alone.bearing([-1, 0, 0], [0, -1, 0], 1), []);
        assert_eq!(alone.bearing([0, 0, 0], [1, -1, 0], 1), [(1, 1)]);
    }

    #[test]
    fn a_landing_at_the_end_of_a_wall_meets_only_the_floor() {
        let corner = Corner(vec![vec![(1, 1)], vec![(0, 1), (2, -1)]]);
        assert_eq!(corner.struck([1, -1, 1]), [(1, 1)]);
    }

    #[test]
    fn an_inner_corner_of_tiles_bears_a_point_that_is_pushed_into_it() {
        let corner = Corner(vec![TOP_LEFT.into(), TOP_RIGHT.into(), vec![(0, -1), (1, -1)]]);
        assert_eq!(corner.bearing([0, 0, 0], [1, -1, 0], 1), TOP_LEFT);
    }

    #[test]
    fn a_point_does_not_slip_under_a_box_that_stands_on_the_floor() {
        let corner = Corner(vec![vec![(1, 1)], vec![(0, -1), (1, -1)]]);
        assert_eq!(corner.struck([1, 0, 0]), [(0, -1)]);
    }
}
