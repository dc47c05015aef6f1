//! Reads the notation in which fixes are written.

use truearc_model::vector::AXIS_NAMES;

use super::tree::{Expr, Statement};

/// No fix comes near these. They bound the recursion, and the growth of what is written out.
const MOST_BYTES: usize = 2000;
const MOST_DEPTH: usize = 8;

/// None if the text is not in the notation.
pub fn parse(text: &str) -> Option<Vec<Statement>> {
    let mut parser = Parser { rest: (text.len() <= MOST_BYTES).then_some(text)?, depth: 0 };
    parser.block().filter(|_| parser.rest.is_empty())
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start_matches(' ');
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.eat(token).then_some(())
    }

    fn take_while(&mut self, mut test: impl FnMut(char) -> bool) -> &'a str {
        let text = self.rest.trim_start_matches(' ');
        let taken;
        (taken, self.rest) = text.split_at(text.find(|it| !test(it)).unwrap_or(text.len()));
        taken
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let inner = if self.depth <= MOST_DEPTH { read(self) } else { None };
        self.depth -= 1;
        inner
    }

    fn block(&mut self) -> Option<Vec<Statement>> {
        let (mut block, mut is_apart) = (Vec::new(), true);
        loop {
            if self.eat("#") {
                block.push(Statement::EndOfLine(self.take_while(|it| it != '\n').into()));
            } else if self.eat("\n") {
                block.push(Statement::EndOfLine(String::new()));
            } else if self.rest.is_empty() || self.rest.starts_with('}') {
                return Some(block);
            } else if !self.eat(";") {
                block.push(self.statement().filter(|_| is_apart)?);
                is_apart = false;
                continue;
            }
            is_apart = true;
        }
    }

    fn statement(&mut self) -> Option<Statement> {
        if self.eat("if ") {
            let (left, (), right) = (self.sum()?, self.expect("<")?, self.sum()?);
            let ((), body, ()) = (self.expect("{")?, self.nested(Self::block)?, self.expect("}")?);
            return Some(Statement::IfLess(left, right, body));
        }
        match self.operand()? {
            call @ Expr::Call(..) => Some(Statement::Call(call)),
            target @ (Expr::Name(_) | Expr::Part(..)) => {
                let operator = self.operator("+-*/");
                self.expect("=")?;
                Some(Statement::Assign(target, operator, self.sum()?))
            }
            _ => None,
        }
    }

    fn operator(&mut self, among: &str) -> Option<char> {
        among.chars().find(|it| self.eat(&it.to_string()))
    }

    fn chain(&mut self, operators: &str, next: fn(&mut Self) -> Option<Expr>) -> Option<Expr> {
        let mut left = next(self)?;
        while let Some(operator) = self.operator(operators) {
            left = Expr::binary(left, operator, next(self)?);
        }
        Some(left)
    }

    fn sum(&mut self) -> Option<Expr> {
        self.nested(|it| it.chain("+-", |it| it.chain("*/", Self::operand)))
    }

    fn operand(&mut self) -> Option<Expr> {
        if self.eat("-") {
            return Some(Expr::Negated(self.nested(Self::operand)?.into()));
        } else if self.eat("(") {
            return self.sum().filter(|_| self.eat(")"));
        }
        let is_number = self.rest.starts_with(|it: char| it.is_ascii_digit());
        let mut last = ' ';
        let word = self.take_while(|it| {
            let follows_exponent = std::mem::replace(&mut last, it) == 'e' && is_number;
            it.is_ascii_alphanumeric() || "_.".contains(it) || follows_exponent && "+-".contains(it)
        });
        if is_number {
            return word.parse::<f64>().ok().map(|_| Expr::Number(word.into()));
        } else if word.split('.').any(str::is_empty) {
            return None;
        } else if self.eat("(") {
            let mut arguments = Vec::new();
            while !self.eat(")") {
                if !arguments.is_empty() {
                    self.expect(",")?;
                }
                arguments.push(self.sum()?);
            }
            return Some(Expr::Call(word.into(), arguments));
        }
        let part = word.rsplit_once('.').and_then(|(name, axis)| {
            Some(Expr::Part(name.into(), AXIS_NAMES.iter().position(|it| *it == axis)?))
        });
        Some(part.unwrap_or_else(|| Expr::Name(word.into())))
    }
}
