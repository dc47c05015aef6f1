//! Which expressions are vectors, and their arithmetic on one axis.

use super::tree::Expr;

const VECTORS: [&str; 13] = [
    "p",
    "v",
    "n",
    "old",
    "anchor",
    "point",
    "wind",
    "surface_velocity",
    "spin",
    "target",
    "forward",
    "acceleration",
    "sprite.position",
];

pub struct Vectors {
    pub axes: Vec<usize>,
    /// The variables that hold one.
    pub names: Vec<String>,
}

impl Vectors {
    pub fn new(present: [bool; 3]) -> Self {
        let axes: Vec<usize> = (0..3).filter(|&axis| present[axis]).collect();
        let names = VECTORS.iter().filter(|&&it| axes.len() > if it == "spin" { 2 } else { 1 });
        Self { names: names.map(ToString::to_string).collect(), axes }
    }

    pub fn is_vector(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Number(_) | Expr::Part(..) => false,
            Expr::Name(name) => self.names.contains(name),
            Expr::Negated(inner) => self.is_vector(inner),
            Expr::Binary(left, _, right) => self.is_vector(left) || self.is_vector(right),
            Expr::Call(function, arguments) => match &**function {
                "vec" => true,
                "dot" | "length" => false,
                _ => arguments.iter().any(|it| self.is_vector(it)),
            },
        }
    }

    /// A scalar is the same on every axis, and any function but `cross` acts on each axis alone.
    pub fn part(&self, expr: &Expr, axis: usize) -> Option<Expr> {
        match expr {
            _ if !self.is_vector(expr) => Some(expr.clone()),
            Expr::Name(name) => Some(Expr::Part(name.clone(), axis)),
            Expr::Call(function, parts) if function == "vec" => {
                let part = parts.get(self.axes.iter().position(|&it| it == axis)?)?;
                (parts.len() == self.axes.len() && !self.is_vector(part)).then(|| part.clone())
            }
            Expr::Call(function, arguments) if function == "cross" => {
                let [spin, v] = &arguments[..] else { return None };
                let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
                let term = |i, j| Some(Expr::binary(self.part(spin, i)?, '*', self.part(v, j)?));
                // In a plane, the spin is about the axis that is not there.
                if self.is_vector(spin) != (self.axes.len() == 3) {
                    None
                } else if !self.axes.contains(&next) {
                    term(next, last)
                } else if !self.axes.contains(&last) {
                    let turned = Expr::Negated(spin.clone().into());
                    Some(Expr::binary(turned, '*', self.part(v, next)?))
                } else {
                    Some(Expr::binary(term(next, last)?, '-', term(last, next)?))
                }
            }
            _ => expr.map(|it| self.part(it, axis)),
        }
    }

    /// A function in terms of simpler ones, for a language that lacks it.
    pub fn written_out(&self, function: &str, arguments: &[Expr]) -> Option<Expr> {
        let binary = |left: &Expr, operator, right: &Expr| {
            Expr::binary(left.clone(), operator, right.clone())
        };
        Some(match (function, arguments) {
            ("lerp", [from, to, weight]) => {
                binary(from, '+', &binary(&binary(to, '-', from), '*', weight))
            }
            // This form ends on the target exactly.
            ("move_toward", [from, to, most]) => {
                let above = Expr::call("max", [binary(from, '-', most), to.clone()]);
                Expr::call("min", [above, binary(from, '+', most)])
            }
            ("round", [value]) => {
                Expr::call("floor", [binary(value, '+', &Expr::Number("0.5".into()))])
            }
            ("length", [value]) if !self.is_vector(value) => Expr::call("abs", [value.clone()]),
            ("length", [v]) => Expr::call("sqrt", [Expr::call("dot", [v.clone(), v.clone()])]),
            ("dot", [left, right]) if !self.is_vector(left) && !self.is_vector(right) => {
                binary(left, '*', right)
            }
            ("dot", [left, right]) => {
                let terms =
                    self.axes.iter().map(|&axis| self.part(&binary(left, '*', right), axis));
                terms.reduce(|sum, term| Some(Expr::binary(sum?, '+', term?)))??
            }
            _ => return None,
        })
    }
}
