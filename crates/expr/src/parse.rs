//! From text to a tree.

use crate::{FUNCTIONS, Function, Locale, Result, Value, did_you_mean, invalid};

/// Trees are walked by recursion, so their depth is bounded.
const MAX_DEPTH: usize = 200;

/// A parsed expression.
#[derive(Debug, Clone)]
pub struct Expr(pub(crate) Node);

#[derive(Debug, Clone)]
pub(crate) enum Node {
    Constant(Value),
    /// A name with the members that follow it, as in `intro.end`.
    Name(Vec<String>),
    Slot(usize),
    List(Vec<Node>),
    Get(Box<[Node; 2]>),
    Not(Box<Node>),
    Binary(Operator, Box<[Node; 2]>),
    Choice(Box<[Node; 3]>),
    Call(&'static Function, Vec<Node>, Locale),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

const UNARY: u8 = 7;

/// Spelling and binding strength. Longer spellings come before their prefixes.
const OPERATORS: &[(&str, Operator, u8)] = &[
    ("||", Operator::Or, 1),
    ("&&", Operator::And, 2),
    ("===", Operator::Equal, 3),
    ("!==", Operator::Unequal, 3),
    ("==", Operator::Equal, 3),
    ("!=", Operator::Unequal, 3),
    ("<=", Operator::AtMost, 4),
    (">=", Operator::AtLeast, 4),
    ("<", Operator::Less, 4),
    (">", Operator::Greater, 4),
    ("+", Operator::Add, 5),
    ("-", Operator::Subtract, 5),
    ("**", Operator::Power, 8),
    ("^", Operator::Power, 8),
    ("*", Operator::Multiply, 6),
    ("/", Operator::Divide, 6),
    ("%", Operator::Remainder, 6),
];

impl Expr {
    /// Parses a whole text as one expression. `{{ }}` inside it groups, as parentheses do.
    pub fn parse(source: &str) -> Result<Self> {
        Self::parse_until(source, "").map(|(expr, _)| expr)
    }

    /// Parses one expression followed by `close` (or by the end, if that is empty), and returns the rest.
    pub(crate) fn parse_until<'a>(source: &'a str, close: &str) -> Result<(Self, &'a str)> {
        let mut parser = Parser { rest: source, depth: 0 };
        let node = parser.expression()?;
        if close.is_empty() && !parser.rest.trim().is_empty() {
            return parser.expected("an operator");
        }
        parser.expect(close)?;
        Ok((Self(node), parser.rest))
    }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).inspect(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { self.expected(&format!("`{token}`")) }
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        match self.rest.trim().chars().take(20).collect::<String>() {
            found if found.is_empty() => invalid(format!("expected {what} at the end")),
            found => invalid(format!("expected {what} at `{found}`")),
        }
    }

    fn deeper(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            invalid(format!("the expression is more than {MAX_DEPTH} steps deep"))
        } else {
            Ok(())
        }
    }

    fn expression(&mut self) -> Result<Node> {
        let depth = self.depth;
        self.deeper()?;
        let mut node = self.binary(0)?;
        if self.eat("?") {
            let yes = self.expression()?;
            self.expect(":")?;
            node = Node::Choice(Box::new([node, yes, self.expression()?]));
        }
        self.depth = depth;
        Ok(node)
    }

    fn binary(&mut self, weakest: u8) -> Result<Node> {
        let depth = self.depth;
        self.deeper()?;
        let mut left = if self.eat("-") {
            Node::Binary(Operator::Subtract, Box::new([Node::Constant(0.0.into()), self.binary(UNARY)?]))
        } else if self.eat("!") {
            Node::Not(Box::new(self.binary(UNARY)?))
        } else if self.eat("+") {
            self.binary(UNARY)?
        } else {
            self.postfix()?
        };
        while let Some(&(token, operator, strength)) =
            OPERATORS.iter().find(|(token, ..)| self.rest.trim_start().starts_with(token))
            && strength >= weakest
        {
            self.eat(token);
            self.deeper()?;
            let right = self.binary(if operator == Operator::Power { strength } else { strength + 1 })?;
            left = Node::Binary(operator, Box::new([left, right]));
        }
        self.depth = depth;
        Ok(left)
    }

    fn postfix(&mut self) -> Result<Node> {
        let mut node = self.atom()?;
        loop {
            self.deeper()?;
            if self.eat("[") {
                node = Node::Get(Box::new([node, self.expression()?]));
                self.expect("]")?;
            } else if self.eat(".") {
                let member = self.word();
                match &mut node {
                    _ if member.is_empty() => return self.expected("a name"),
                    Node::Name(path) => path.push(member.into()),
                    _ => node = Node::Get(Box::new([node, Node::Constant(member.to_owned().into())])),
                }
            } else {
                self.depth -= 1;
                return Ok(node);
            }
        }
    }

    fn atom(&mut self) -> Result<Node> {
        for (open, close) in [("(", ")"), ("{{", "}}")] {
            if self.eat(open) {
                let node = self.expression()?;
                return self.expect(close).map(|()| node);
            }
        }
        if self.eat("[") {
            return self.items("]").map(Node::List);
        }
        self.rest = self.rest.trim_start();
        match self.rest.chars().next() {
            Some(quote @ ('\'' | '"')) => self.text(quote),
            Some('0'..='9' | '.') => self.number(),
            Some(first) if first.is_alphabetic() || first == '_' => self.name(),
            _ => self.expected("a value"),
        }
    }

    fn items(&mut self, close: &str) -> Result<Vec<Node>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return self.expected(&format!("`,` or `{close}`"));
            }
            items.push(self.expression()?);
        }
        Ok(items)
    }

    fn text(&mut self, quote: char) -> Result<Node> {
        let mut text = String::new();
        let mut chars = self.rest[1..].chars();
        while let Some(next) = chars.next() {
            match next {
                _ if next == quote => {
                    self.rest = chars.as_str();
                    return Ok(Node::Constant(text.into()));
                }
                '\\' => text.extend(chars.next().map(|escaped| if escaped == 'n' { '\n' } else { escaped })),
                _ => text.push(next),
            }
        }
        invalid(format!("a text opens with {quote} and never closes"))
    }

    fn number(&mut self) -> Result<Node> {
        let digits = |text: &str| text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
        let mut end = digits(self.rest);
        if let Some(exponent) = self.rest[end..].strip_prefix(['e', 'E']) {
            let unsigned = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            if digits(unsigned) > 0 {
                end = self.rest.len() - unsigned.len() + digits(unsigned);
            }
        }
        let Ok(value) = self.rest[..end].parse::<f64>() else { return self.expected("a number") };
        self.rest = &self.rest[end..];
        Ok(Node::Constant(value.into()))
    }

    fn word(&mut self) -> &'a str {
        self.take(self.rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(self.rest.len()))
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    /// The length of an id such as `lower-third` in `lower-third.end`, whose hyphen is not a minus sign.
    fn hyphenated_id(&self) -> Option<usize> {
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && !"_-".contains(c))?;
        let (id, member) = (&self.rest[..end], self.rest[end..].strip_prefix('.')?);
        let (head, _) = id.split_once('-')?;
        let times = ["start", "end", "duration"];
        (times.iter().any(|time| member.starts_with(time)) && !times.contains(&head)).then_some(end)
    }

    fn name(&mut self) -> Result<Node> {
        let name = match self.hyphenated_id() {
            Some(length) => self.take(length),
            None => self.word(),
        };
        if self.eat("(") {
            let Some(function) = FUNCTIONS.iter().find(|function| function.name() == name) else {
                let near = did_you_mean(name, FUNCTIONS.iter().map(Function::name));
                return invalid(format!("unknown function `{name}`{near}"));
            };
            let arguments = self.items(")")?;
            if !function.takes(arguments.len()) {
                return invalid(format!("`{}` cannot take {} arguments", function.usage, arguments.len()));
            }
            return Ok(Node::Call(function, arguments, Locale::default()));
        }
        Ok(Node::Constant(match name {
            "true" => Value::Bool(true),
            "false" => Value::Bool(false),
            "null" => Value::Null,
            "PI" => std::f64::consts::PI.into(),
            "TAU" => std::f64::consts::TAU.into(),
            "E" => std::f64::consts::E.into(),
            _ => return Ok(Node::Name(vec![name.into()])),
        }))
    }
}
