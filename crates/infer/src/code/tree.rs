//! A fix, parsed.

#[derive(Clone, Debug)]
pub enum Expr {
    /// As it was written, so that no digit changes.
    Number(String),
    Name(String),
    /// A vector's component on an axis.
    Part(String, usize),
    Negated(Box<Expr>),
    Binary(Box<Expr>, char, Box<Expr>),
    Call(String, Vec<Expr>),
}

#[derive(Clone, Debug)]
pub enum Statement {
    /// With the operator of `+=` and its kin.
    Assign(Expr, Option<char>, Expr),
    IfLess(Expr, Expr, Vec<Statement>),
    Call(Expr),
    /// With the line's remark, which may be empty.
    EndOfLine(String),
}

impl Expr {
    pub fn binary(left: Self, operator: char, right: Self) -> Self {
        Self::Binary(left.into(), operator, right.into())
    }

    pub fn call<const N: usize>(function: &str, arguments: [Self; N]) -> Self {
        Self::Call(function.into(), arguments.into())
    }

    /// Whether it reads a variable whose name passes the test.
    pub fn reads(&self, test: &dyn Fn(&str) -> bool) -> bool {
        match self {
            Self::Number(_) => false,
            Self::Name(name) | Self::Part(name, _) => test(name),
            Self::Negated(inner) => inner.reads(test),
            Self::Binary(left, _, right) => left.reads(test) || right.reads(test),
            Self::Call(_, arguments) => arguments.iter().any(|it| it.reads(test)),
        }
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.reads(&|it| it == name)
    }

    pub fn is_constant(&self) -> bool {
        !self.reads(&|_| true)
    }

    pub fn is_zero(&self) -> bool {
        match self {
            Self::Number(text) => text.parse() == Ok(0.0),
            Self::Binary(left, '*' | '/', _) => left.is_zero(),
            _ => false,
        }
    }

    /// With each operand replaced.
    pub fn map(&self, mut each: impl FnMut(&Self) -> Option<Self>) -> Option<Self> {
        Some(match self {
            Self::Negated(inner) => Self::Negated(each(inner)?.into()),
            Self::Binary(left, operator, right) => {
                Self::binary(each(left)?, *operator, each(right)?)
            }
            Self::Call(function, arguments) => {
                Self::Call(function.clone(), arguments.iter().map(each).collect::<Option<_>>()?)
            }
            leaf => leaf.clone(),
        })
    }
}

impl Statement {
    pub fn mentions(&self, name: &str) -> bool {
        match self {
            Self::Assign(target, _, value) => target.mentions(name) || value.mentions(name),
            Self::IfLess(left, right, body) => {
                left.mentions(name)
                    || right.mentions(name)
                    || body.iter().any(|it| it.mentions(name))
            }
            Self::Call(call) => call.mentions(name),
            Self::EndOfLine(_) => false,
        }
    }

    pub fn assigns(&self, name: &str) -> bool {
        match self {
            Self::Assign(target, ..) => target.mentions(name),
            Self::IfLess(.., body) => body.iter().any(|it| it.assigns(name)),
            _ => false,
        }
    }
}
