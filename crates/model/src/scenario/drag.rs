//! The law of drag and its constants, as given and as resolved.

use std::fmt;

use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize, Serializer};
use strum::{Display, IntoStaticStr, VariantArray};
use truearc_message::names::find_by_name;

use super::values::PerAxis;
use crate::rule::{Rate, Rule};
use crate::vector::{Components, IntoVector};

/// A law of motion. Below, `a` is gravity, `w` the wind, `b` the share of velocity kept after one
/// second, and `k = -ln b`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Display, IntoStaticStr, VariantArray,
)]
#[serde(into = "&'static str")]
#[strum(serialize_all = "kebab-case")]
pub enum Law {
    /// `v' = a`: no drag.
    None,
    /// `v' = a - k (v - w)`: what `v *= b^dt; v += a dt` converges to, as most engines do.
    Linear,
    /// `v' = a - k b^t (v - w)`: a drag that dies away. Its solution is the formula with Ei.
    Fading,
    /// `v' = a - k b^t v0`: only the launch velocity decays, as knockback does.
    Launch,
    /// `v' = a - (k + c |v - w|) (v - w)`: air resistance.
    Quadratic,
    /// `v' = a - d sign(v)` on each axis: a constant deceleration, as `move_toward` gives.
    Brake,
}

impl Law {
    /// Whether the wind appears in the law's equation.
    pub fn feels_wind(self) -> bool {
        matches!(self, Self::Linear | Self::Fading | Self::Quadratic)
    }
}

/// A [`Law`] and its constants, or an engine and its own damping number.
///
/// ```
/// use truearc::Drag;
///
/// let half_kept_each_second = Drag::linear().retain(0.5);
/// let sideways_only = Drag::linear().rate_per_axis([4.0, 0.0]);
/// let air = Drag::quadratic(0.05);
/// let as_in_jolt = Drag::engine("jolt".parse()?, 0.2);
/// # Ok::<(), truearc::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Drag(#[doc(hidden)] pub DragTable);

/// A law and its constants, or an engine and its own damping number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default, expecting = "a [drag] table")]
#[serde(bound(deserialize = "C: Deserialize<'de> + Default"))]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(rename = "Drag", bound = "C: schemars::JsonSchema + Default + Serialize")
)]
pub struct DragTable<C = f64> {
    /// none, linear, fading, launch, quadratic or brake.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(serialize_with = "write_name", deserialize_with = "read_law")]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub(crate) law: Option<Law>,
    /// The share of velocity kept after one second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) retain: Option<PerAxis>,
    /// The decay rate, -ln(retain).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rate: Option<PerAxis>,
    /// For the quadratic law.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) coefficient: Option<C>,
    /// For the brake law.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) deceleration: Option<PerAxis>,
    /// In place of a law: a rule, for its continuous limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(serialize_with = "write_name", deserialize_with = "read_rule")]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub engine: Option<Rule>,
    /// The engine's own number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damping: Option<f64>,
    /// The frame rate that a per-step number was tuned at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub engine_hz: Option<f64>,
}

/// One number, or rows of an airspeed and the coefficient there.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number, or rows such as [[200, 0.0004], [350, 0.0012]]")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Coefficient {
    Constant(f64),
    BySpeed(Vec<[f64; 2]>),
}

impl Default for Coefficient {
    fn default() -> Self {
        Self::Constant(0.0)
    }
}

impl<C> DragTable<C> {
    #[inline(always)]
    pub fn with_coefficient<D>(&self, coefficient: Option<D>) -> DragTable<D> {
        let Self { law, retain, rate, coefficient: _, deceleration, engine, damping, engine_hz } =
            *self;
        DragTable { law, retain, rate, coefficient, deceleration, engine, damping, engine_hz }
    }
}

impl DragTable<Coefficient> {
    /// The drag with only the constant part of its coefficient, which for a table is zero.
    #[inline(always)]
    pub fn constant_part(&self) -> DragTable {
        self.with_coefficient(self.coefficient.as_ref().map(|it| match it {
            Coefficient::Constant(coefficient) => *coefficient,
            Coefficient::BySpeed(_) => 0.0,
        }))
    }

    #[inline]
    pub fn by_speed(&self) -> Option<&[[f64; 2]]> {
        let Some(Coefficient::BySpeed(rows)) = &self.coefficient else { return None };
        Some(rows)
    }
}

impl From<Drag> for DragTable<Coefficient> {
    #[inline]
    fn from(Drag(drag): Drag) -> Self {
        drag.with_coefficient(drag.coefficient.map(Coefficient::Constant))
    }
}

fn write_name<S: Serializer>(
    name: &Option<impl fmt::Display>,
    output: S,
) -> Result<S::Ok, S::Error> {
    name.as_ref().map(ToString::to_string).serialize(output)
}

fn read_law<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Law>, D::Error> {
    let name = String::deserialize(input)?;
    find_by_name("law", &name, Law::VARIANTS.iter().copied(), Law::into)
        .map(Some)
        .map_err(de::Error::custom)
}

fn read_rule<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Rule>, D::Error> {
    Rule::deserialize(input).map(Some)
}

impl Drag {
    #[inline]
    fn of(law: Law) -> Self {
        Self(DragTable { law: Some(law), ..DragTable::default() })
    }

    /// No drag.
    pub fn none() -> Self {
        Self::of(Law::None)
    }

    /// [`Law::Linear`]. Give it a `retain` or a `rate`.
    #[inline]
    pub fn linear() -> Self {
        Self::of(Law::Linear)
    }

    /// [`Law::Fading`]. Give it a `retain` or a `rate`.
    pub fn fading() -> Self {
        Self::of(Law::Fading)
    }

    /// [`Law::Launch`]. Give it a `retain` or a `rate`.
    pub fn launch() -> Self {
        Self::of(Law::Launch)
    }

    /// [`Law::Quadratic`]. A `rate` adds a linear part.
    pub fn quadratic(coefficient: f64) -> Self {
        Self(DragTable { coefficient: Some(coefficient), ..Self::of(Law::Quadratic).0 })
    }

    /// [`Law::Brake`], the same on every axis.
    pub fn brake(deceleration: f64) -> Self {
        Self(DragTable { deceleration: Some(PerAxis::All(deceleration)), ..Self::of(Law::Brake).0 })
    }

    /// [`Law::Brake`], with one deceleration for each axis.
    pub fn brake_per_axis<A>(deceleration: impl IntoVector<A>) -> Self {
        let deceleration = Some(PerAxis::Each(Components::of(deceleration)));
        Self(DragTable { deceleration, ..Self::of(Law::Brake).0 })
    }

    /// The law that `engine` tends to, with its own `damping` number, as its step shrinks.
    pub fn engine(engine: Rule, damping: f64) -> Self {
        Self(DragTable { engine: Some(engine), damping: Some(damping), ..DragTable::default() })
    }

    /// The law that an engine tends to whose drag is fixed and takes no number, as `minecraft`'s is.
    pub fn fixed(engine: Rule) -> Self {
        Self(DragTable { engine: Some(engine), ..DragTable::default() })
    }

    /// The frame rate that a per-step damping number was tuned at. `per-step` and `ode` need it.
    pub fn engine_hz(self, hz: f64) -> Self {
        Self(DragTable { engine_hz: Some(hz), ..self.0 })
    }

    /// The share of velocity kept after one second: more than 0, and at most 1.
    #[inline]
    pub fn retain(self, share: f64) -> Self {
        Self(DragTable { retain: Some(PerAxis::All(share)), ..self.0 })
    }

    /// [`Drag::retain`], with one share for each axis.
    pub fn retain_per_axis<A>(self, shares: impl IntoVector<A>) -> Self {
        Self(DragTable { retain: Some(PerAxis::Each(Components::of(shares))), ..self.0 })
    }

    /// The decay rate, `-ln(retain)`.
    #[inline]
    pub fn rate(self, rate: f64) -> Self {
        Self(DragTable { rate: Some(PerAxis::All(rate)), ..self.0 })
    }

    /// [`Drag::rate`], with one rate for each axis.
    pub fn rate_per_axis<A>(self, rates: impl IntoVector<A>) -> Self {
        Self(DragTable { rate: Some(PerAxis::Each(Components::of(rates))), ..self.0 })
    }
}

/// A validated drag, whichever way it was given. An axis that the scenario lacks copies the first.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Resistance {
    pub law: Law,
    pub rates: [Rate; 3],
    pub coefficient: f64,
    pub deceleration: [f64; 3],
}

impl Resistance {
    pub const NONE: Self =
        Self { law: Law::None, rates: [Rate::ZERO; 3], coefficient: 0.0, deceleration: [0.0; 3] };

    /// The rate, if it is the same on every axis.
    pub fn common_rate(&self) -> Option<Rate> {
        self.rates.iter().all(|rate| *rate == self.rates[0]).then_some(self.rates[0])
    }

    /// Whether the constants add up to no drag at all.
    pub fn is_nil(&self) -> bool {
        self.coefficient == 0.0
            && self.deceleration == [0.0; 3]
            && self.rates.iter().all(|rate| rate.approximate() == 0.0)
    }
}
