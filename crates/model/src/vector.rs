//! Vectors in and out, by way of arrays, so that no vector crate's version is part of the API.

use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub};

#[doc(hidden)]
pub const AXIS_NAMES: [&str; 3] = ["x", "y", "z"];

/// `f32` or `f64`. The trait is sealed, and what its hidden supertrait offers is not part of the API.
pub trait Scalar: Copy + Into<f64> + sealed::Arithmetic {}

impl Scalar for f32 {}
impl Scalar for f64 {}

/// A vector of 1 to 3 `f32` or `f64` components: an array, or any type that converts to and from
/// one, as those of glam, nalgebra and mint do. `A` is that array, and is always inferred. The trait is
/// sealed, and what its hidden supertrait offers is not part of the API.
///
/// ```
/// use truearc::Scenario;
///
/// let scenario = Scenario::builder()
///     .position([0.0, 10.0])
///     .velocity(glam::Vec2::new(12.0, 8.0))
///     .gravity(nalgebra::Vector2::new(0.0, -10.0))
///     .duration(1.0)
///     .build()?;
/// let position: glam::DVec2 = scenario.state_at(1.0)?.position_as();
/// assert_eq!(position, glam::DVec2::new(12.0, 13.0));
/// # Ok::<(), truearc::Error>(())
/// ```
pub trait Vector<A>: Copy + sealed::Convert<A> {
    /// The type of one component.
    type Scalar: Scalar;
}

/// What a builder takes as a vector: any [`Vector`], or a slice or `Vec` of `f32` or `f64`, such as a
/// getter returns. The trait is sealed.
///
/// ```
/// use truearc::Scenario;
///
/// let fall = Scenario::builder().gravity(vec![0.0, -9.81]).duration(1.0).build()?;
/// let windy = fall.to_builder().wind(fall.gravity()).build()?;
/// assert_eq!(windy.wind(), [0.0, -9.81]);
/// # Ok::<(), truearc::Error>(())
/// ```
pub trait IntoVector<A>: sealed::Listing<A> {}

impl<A, V: sealed::Listing<A>> IntoVector<A> for V {}

impl<A, V: Vector<A>> sealed::Listing<A> for V {
    #[inline]
    fn listed(self) -> ([f64; 3], usize) {
        (self.widen(), V::DIMENSIONS)
    }
}

macro_rules! lists {
    ($($list:ty),*) => {$(
        impl<S: Scalar> sealed::Listing<sealed::AnyLength> for $list {
            fn listed(self) -> ([f64; 3], usize) {
                (std::array::from_fn(|axis| self.get(axis).map_or(0.0, |&value| value.into())), self.len())
            }
        }
    )*};
}

lists!(&[S], Vec<S>, &Vec<S>);

#[doc(hidden)]
pub mod sealed {
    use super::*;

    #[doc(hidden)]
    pub struct AnyLength;

    #[doc(hidden)]
    pub trait Listing<A> {
        /// The first three components, and how many there are.
        fn listed(self) -> ([f64; 3], usize);
    }

    #[doc(hidden)]
    pub trait Arithmetic:
        Sized
        + PartialOrd
        + Add<Output = Self>
        + Sub<Output = Self>
        + Mul<Output = Self>
        + Div<Output = Self>
        + Neg<Output = Self>
        + AddAssign
        + MulAssign
    {
        const EPSILON: f64;
        fn nearest(value: f64) -> Self;
    }

    #[doc(hidden)]
    pub trait Convert<A> {
        const DIMENSIONS: usize;
        fn widen(self) -> [f64; 3];
        fn narrow(components: [f64; 3]) -> Self;
    }
}

impl sealed::Arithmetic for f32 {
    const EPSILON: f64 = f32::EPSILON as f64;
    #[inline]
    fn nearest(value: f64) -> Self {
        value as f32
    }
}

impl sealed::Arithmetic for f64 {
    const EPSILON: f64 = f64::EPSILON;
    #[inline]
    fn nearest(value: f64) -> Self {
        value
    }
}

// One impl for each array, not one generic over `[T; N]`: a nalgebra vector also converts to an
// array of arrays, which would leave `T` ambiguous.
macro_rules! vectors {
    ($([$scalar:ty; $n:literal]),*) => {$(
        impl<V: Copy + Into<[$scalar; $n]> + From<[$scalar; $n]>> Vector<[$scalar; $n]> for V {
            type Scalar = $scalar;
        }

        impl<V: Into<[$scalar; $n]> + From<[$scalar; $n]>> sealed::Convert<[$scalar; $n]> for V {
            const DIMENSIONS: usize = $n;

            #[inline]
            fn widen(self) -> [f64; 3] {
                let array: [$scalar; $n] = self.into();
                std::array::from_fn(|axis| array.get(axis).map_or(0.0, |&value| value.into()))
            }

            #[inline]
            fn narrow(components: [f64; 3]) -> Self {
                Self::from(std::array::from_fn(|axis| components[axis] as $scalar))
            }
        }
    )*};
}

vectors!([f32; 1], [f32; 2], [f32; 3], [f64; 1], [f64; 2], [f64; 3]);

/// One to three numbers, padded with zeros. Validation refuses a `len` past three.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "Vec<f64>", into = "Vec<f64>")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline, extend("minItems" = 1, "maxItems" = 3)))]
pub struct Components {
    pub values: [f64; 3],
    pub len: usize,
}

impl Components {
    #[inline]
    pub fn of<A>(vector: impl IntoVector<A>) -> Self {
        let (values, len) = vector.listed();
        Self { values, len }
    }

    pub fn as_slice(&self) -> &[f64] {
        &self.values[..self.len.min(3)]
    }

    pub fn is_unset(&self) -> bool {
        self.len == 0
    }

    pub fn or_zeros(given: &Option<Self>, len: usize) -> &[f64] {
        given.as_ref().map_or(&[0.0; 3][..len.min(3)], Self::as_slice)
    }
}

impl TryFrom<&[f64]> for Components {
    type Error = String;

    fn try_from(list: &[f64]) -> Result<Self, String> {
        let len = list.len();
        if !(1..=3).contains(&len) {
            return Err(format!("a vector has 1, 2 or 3 components, not {len}"));
        }
        let mut values = [0.0; 3];
        values[..len].copy_from_slice(list);
        Ok(Self { values, len })
    }
}

impl TryFrom<Vec<f64>> for Components {
    type Error = String;

    fn try_from(list: Vec<f64>) -> Result<Self, String> {
        list.as_slice().try_into()
    }
}

impl From<Components> for Vec<f64> {
    fn from(components: Components) -> Self {
        components.as_slice().to_vec()
    }
}

#[doc(hidden)]
#[inline]
pub fn dot<F: Scalar>(a: [F; 3], b: [F; 3]) -> F {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[doc(hidden)]
#[inline]
pub fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    std::array::from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}

/// The Euclidean length, without overflow or underflow in between.
#[doc(hidden)]
#[inline(always)]
pub fn length([x, y, z]: [f64; 3]) -> f64 {
    #[cold]
    fn out_of_range(x: f64, y: f64, z: f64) -> f64 {
        libm::hypot(libm::hypot(x, y), z)
    }
    match x * x + y * y + z * z {
        squared @ 1e-280..=f64::MAX => squared.sqrt(),
        _ if x == 0.0 && y == 0.0 && z == 0.0 => 0.0,
        _ => out_of_range(x, y, z),
    }
}

/// `a + scale * b`.
#[doc(hidden)]
#[inline]
pub fn add_scaled<F: Scalar>(a: [F; 3], scale: F, b: [F; 3]) -> [F; 3] {
    [a[0] + b[0] * scale, a[1] + b[1] * scale, a[2] + b[2] * scale]
}

#[doc(hidden)]
#[inline]
pub fn difference<F: Scalar>(a: [F; 3], b: [F; 3]) -> [F; 3] {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

/// The unit vector along `vector`, unless it is zero.
#[doc(hidden)]
#[inline(always)]
pub fn direction(vector @ [x, y, z]: [f64; 3]) -> Option<[f64; 3]> {
    let length = length(vector);
    (length > 0.0).then_some([x / length, y / length, z / length])
}

#[doc(hidden)]
#[inline]
pub fn largest_component(vector: [f64; 3]) -> f64 {
    vector[0].abs().max(vector[1].abs()).max(vector[2].abs())
}

/// The axis that `vector` lies on, if it has exactly one component that is not zero.
#[doc(hidden)]
pub fn only_axis(vector: [f64; 3]) -> Option<usize> {
    let mut axes = (0..3).filter(|&axis| vector[axis] != 0.0);
    axes.next().filter(|_| axes.next().is_none())
}

/// One to three components, with zeros for the rest.
#[doc(hidden)]
pub fn padded(components: &[f64]) -> nalgebra::Vector3<f64> {
    nalgebra::Vector3::from_fn(|axis, _| components.get(axis).copied().unwrap_or(0.0))
}
