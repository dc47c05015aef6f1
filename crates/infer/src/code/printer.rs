//! Writes a fix in a dialect. Each function gives None for what makes no sense, such as a vector in a condition.

use truearc_model::vector::AXIS_NAMES;

use super::dialect::Dialect;
use super::tree::{Expr, Statement};
use super::vectors::Vectors;

/// How tightly an expression binds.
const SUM: u8 = 0;
const PRODUCT: u8 = 1;
const SIGNED: u8 = 2;
const ATOM: u8 = 3;

/// The lines of a fix, for a game that has the axes `present`.
pub fn print(fix: &[Statement], dialect: &Dialect, present: [bool; 3]) -> Option<Vec<String>> {
    let mut printer =
        Printer { fix, dialect, vectors: Vectors::new(present), temporaries: Vec::new() };
    printer.block(fix)
}

struct Printer<'a> {
    fix: &'a [Statement],
    dialect: &'a Dialect,
    vectors: Vectors,
    temporaries: Vec<String>,
}

impl Printer<'_> {
    /// What makes a vector, if the language has one with just the game's axes.
    fn constructor(&self) -> Option<&'static str> {
        self.dialect.constructor.filter(|_| matches!(self.vectors.axes[..], [0, 1] | [0, 1, 2]))
    }

    fn block(&mut self, block: &[Statement]) -> Option<Vec<String>> {
        let Dialect { comment, end, indent, condition: [before, after, close], .. } = *self.dialect;
        let (mut lines, mut line_start) = (Vec::<String>::new(), 0);
        for (at, statement) in block.iter().enumerate() {
            match statement {
                Statement::Assign(target, operator, value) => {
                    let declaration = self.declaration(block, at).unwrap_or_default();
                    self.assign(&mut lines, declaration, target, *operator, value)?;
                }
                Statement::IfLess(left, right, body) => {
                    let (left, right) = (self.scalar(left)?, self.scalar(right)?);
                    lines.push(format!("{before}{left} < {right}{after}"));
                    let body = self.block(body).filter(|it| !it.is_empty())?;
                    lines.extend(body.iter().map(|line| format!("{indent}{line}")));
                    lines.extend((!close.is_empty()).then(|| close.into()));
                }
                Statement::Call(Expr::Call(function, arguments)) => {
                    lines.push(format!("{function}({}){end}", self.list(arguments)?));
                }
                Statement::Call(_) => return None,
                Statement::EndOfLine(remark) => {
                    match &mut lines[line_start..] {
                        _ if remark.is_empty() => {}
                        [only] => *only += &format!("  {comment} {remark}"),
                        _ => lines.insert(line_start, format!("{comment} {remark}")),
                    }
                    line_start = lines.len();
                }
            }
        }
        Some(lines)
    }

    /// A variable is the fix's own if the fix works it out before any other use, and then uses it.
    /// One that is given a plain number is the game's.
    fn declaration(&mut self, block: &[Statement], at: usize) -> Option<&'static str> {
        let Statement::Assign(Expr::Name(name), None, value) = &block[at] else { return None };
        let later = &block[at + 1..];
        let first = self.fix.iter().find(|it| it.mentions(name))?;
        let is_first = std::ptr::eq(first, &block[at])
            || matches!(first, Statement::IfLess(.., body) if std::ptr::eq(&body[..], block));
        if !is_first || value.mentions(name) || self.temporaries.contains(name) {
            return None;
        } else if self.vectors.is_vector(value) {
            self.vectors.names.push(name.clone());
        }
        let is_state = ["p", "v", "dt"].contains(&&**name) || name.contains('.');
        if is_state || value.is_constant() || !later.iter().any(|it| it.mentions(name)) {
            return None;
        }
        self.temporaries.push(name.clone());
        Some(self.dialect.declarations[usize::from(later.iter().any(|it| it.assigns(name)))])
    }

    fn assign(
        &mut self,
        lines: &mut Vec<String>,
        declaration: &str,
        target: &Expr,
        operator: Option<char>,
        value: &Expr,
    ) -> Option<()> {
        let is_scaled = matches!(operator, Some('*' | '/'));
        let text = if !self.vectors.is_vector(target) {
            self.scalar(value)?
        } else if let Some(whole) = self.property(target, value).filter(|_| operator.is_none()) {
            whole
        } else if self.constructor().is_none() {
            let value = self.hoisted(lines, target, value)?;
            for axis in self.vectors.axes.clone() {
                let (target, part) =
                    (self.vectors.part(target, axis)?, self.vectors.part(&value, axis)?);
                if operator.is_none() || is_scaled || !part.is_zero() {
                    self.assign(lines, declaration, &target, operator, &part)?;
                }
            }
            return Some(());
        } else if is_scaled || self.vectors.is_vector(value) {
            self.text(value, SUM)?
        } else {
            self.constructed(value)?
        };
        let (name, end) = (self.text(target, SUM)?, self.dialect.end);
        lines.push(match operator {
            None => format!("{declaration}{name} = {text}{end}"),
            Some(operator) if self.dialect.has_compound_assignment => {
                format!("{name} {operator}= {text}{end}")
            }
            Some(operator) => {
                let whole = Expr::binary(target.clone(), operator, value.clone());
                format!("{name} = {}{end}", self.text(&whole, SUM)?)
            }
        });
        Some(())
    }

    /// A new value for a property in a 3D game that is logged on two axes. C# cannot set a part of one.
    fn property(&self, target: &Expr, value: &Expr) -> Option<String> {
        let is_property = matches!(target, Expr::Name(name) if name.contains('.'));
        let constructor =
            self.dialect.constructor.filter(|_| is_property && self.constructor().is_none())?;
        let parts = (0..3).map(|axis| {
            self.vectors.part(if self.vectors.axes.contains(&axis) { value } else { target }, axis)
        });
        self.call(&constructor.replace('#', "3"), &parts.collect::<Option<Vec<_>>>()?)
    }

    /// Moves to temporaries what mixes the axes of `target`, since they change one at a time.
    fn hoisted(&mut self, lines: &mut Vec<String>, target: &Expr, expr: &Expr) -> Option<Expr> {
        let stem = match expr {
            _ if !expr.reads(&|name| target.mentions(name)) => return Some(expr.clone()),
            Expr::Call(function, _) if function == "dot" => "along",
            Expr::Call(function, _) if function == "length" => "magnitude",
            Expr::Call(function, _) if function == "cross" => "across",
            Expr::Part(..) => "before",
            _ => return expr.map(|it| self.hoisted(lines, target, it)),
        };
        let mut names =
            std::iter::once(stem.to_owned()).chain((2..).map(|count| format!("{stem}{count}")));
        let name = names.find(|name| {
            !self.temporaries.contains(name) && !self.fix.iter().any(|it| it.mentions(name))
        })?;
        self.temporaries.push(name.clone());
        if self.vectors.is_vector(expr) {
            self.vectors.names.push(name.clone());
        }
        let temporary = Expr::Name(name);
        self.assign(lines, self.dialect.declarations[0], &temporary, None, expr)?;
        Some(temporary)
    }

    fn scalar(&self, expr: &Expr) -> Option<String> {
        self.text(expr, SUM).filter(|_| !self.vectors.is_vector(expr))
    }

    fn list(&self, items: &[Expr]) -> Option<String> {
        Some(items.iter().map(|it| self.text(it, SUM)).collect::<Option<Vec<_>>>()?.join(", "))
    }

    fn constructed(&self, expr: &Expr) -> Option<String> {
        let parts = self.vectors.axes.iter().map(|&axis| self.vectors.part(expr, axis));
        self.call(self.constructor()?, &parts.collect::<Option<Vec<_>>>()?)
    }

    fn call(&self, spelling: &str, arguments: &[Expr]) -> Option<String> {
        let spelling = spelling.replace('#', &self.vectors.axes.len().to_string());
        let Some(method) = spelling.strip_prefix('.') else {
            return Some(format!("{spelling}({})", self.list(arguments)?));
        };
        Some(match arguments.split_first()? {
            // Rust finds no method on a number of unknown type.
            (first, _) if first.is_constant() && !self.vectors.is_vector(first) => {
                format!("f32::{}({})", method.trim_end_matches("()"), self.list(arguments)?)
            }
            (first, []) => format!("{}.{method}", self.text(first, ATOM)?),
            (first, rest) => format!("{}.{method}({})", self.text(first, ATOM)?, self.list(rest)?),
        })
    }

    /// In brackets, if it binds less tightly than `needed`.
    fn text(&self, expr: &Expr, needed: u8) -> Option<String> {
        let is_vector = |it: &Expr| self.vectors.is_vector(it);
        let (text, binding) = match expr {
            Expr::Number(digits) => {
                let suffix = self.dialect.suffixes[usize::from(digits.contains(['.', 'e']))];
                (format!("{digits}{suffix}"), ATOM)
            }
            Expr::Name(name) if name == "dt" => (self.dialect.dt.into(), ATOM),
            Expr::Name(name) => (name.clone(), ATOM),
            Expr::Part(name, axis) => {
                let is_split = self.constructor().is_none() && self.temporaries.contains(name);
                (format!("{name}{}{}", if is_split { '_' } else { '.' }, AXIS_NAMES[*axis]), ATOM)
            }
            Expr::Negated(inner) => (format!("-{}", self.text(inner, ATOM)?), SIGNED),
            // No engine adds a number to a vector, or divides one by a vector.
            Expr::Binary(left, '+' | '-', right) if is_vector(left) != is_vector(right) => {
                (self.constructed(expr)?, ATOM)
            }
            Expr::Binary(left, operator @ ('*' | '/'), right)
                if is_vector(right) && (*operator == '/' || is_vector(left)) =>
            {
                (self.constructed(expr)?, ATOM)
            }
            Expr::Binary(left, operator, right) => {
                let own = if matches!(operator, '+' | '-') { SUM } else { PRODUCT };
                (
                    format!("{} {operator} {}", self.text(left, own)?, self.text(right, own + 1)?),
                    own,
                )
            }
            Expr::Call(function, arguments) => {
                let table = if !arguments.iter().any(is_vector) {
                    self.dialect.functions
                } else if self.constructor().is_some() && arguments.iter().take(2).all(is_vector) {
                    self.dialect.vector_functions
                } else {
                    &[]
                };
                match table.iter().find(|it| it.0 == function) {
                    Some((_, spelling)) => (self.call(spelling, arguments)?, ATOM),
                    None if is_vector(expr) => (self.constructed(expr)?, ATOM),
                    None => {
                        return self.text(&self.vectors.written_out(function, arguments)?, needed);
                    }
                }
            }
        };
        Some(if binding < needed { format!("({text})") } else { text })
    }
}
