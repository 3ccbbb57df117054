//! Writes out the calls of a program's own functions.

use oddsworks_core::error::Result;

use super::jumps::Exit;
use super::{Division, Lowerer, Value};
use crate::check::Scope;
use crate::ir::Statement;
use crate::syntax::{self, Body, ExprKind, Function, StatementKind};

/// The function that is being written out, or else the program.
#[derive(Default)]
pub struct Frame<'a> {
    pub scope: Option<&'a Scope<'a>>,
    pub call: usize,
    /// The names of the open comprehensions.
    pub entries: Vec<(&'a str, Value)>,
    /// The way out of the function, and then of each open loop.
    pub exits: Vec<Exit<'a>>,
}

impl<'a> Lowerer<'a, '_> {
    #[inline(never)]
    pub(super) fn call_for_value(
        &mut self,
        name: &'a str,
        expr: &'a syntax::Expr<'a>,
    ) -> Result<Value> {
        let Some((function, scope)) = self.scopes.functions.get(name) else {
            return self.builtin(name, expr);
        };
        let value = self.call(function, scope, expr)?.map(|value| Value { at: expr.at, ..value });
        let help = "end it with a line like: return total\nor call it on a line of its own";
        value.ok_or_else(|| self.error(expr.at, format!("`{name}` returns nothing"), help))
    }

    pub(super) fn call_as_statement(&mut self, expr: &'a syntax::Expr<'a>) -> Result<()> {
        let ExprKind::Call(name) = expr.kind else { unreachable!("the parser read a call") };
        match self.scopes.functions.get(name) {
            Some((function @ Function { body: Body::Block(_), .. }, scope)) => {
                let value = self.call(function, scope, expr)?;
                value.into_iter().for_each(|value| _ = self.hold_value(value, Self::hold));
                Ok(())
            }
            _ => {
                let help = format!("keep its value, like: x = {}", self.quote(expr.span));
                Err(self.error(
                    expr.at,
                    format!("`{name}` changes nothing, so this line does nothing"),
                    help,
                ))
            }
        }
    }

    fn call(
        &mut self,
        function: &'a Function<'a>,
        scope: &'a Scope<'a>,
        expr: &'a syntax::Expr<'a>,
    ) -> Result<Option<Value>> {
        let args = self.args(&expr.args)?;
        let call = self.call_at(expr.at, 0);
        let outside = std::mem::replace(
            &mut self.frame,
            Frame { scope: Some(scope), call, ..Frame::default() },
        );
        let caller = std::mem::replace(&mut self.call, call);
        self.pass_arguments(function, args)?;
        let division = match (&function.body, self.division) {
            (Body::Block(_), _) | (_, Division::Rounds) => Division::Rounds,
            _ => Division::ExactInValue,
        };
        let result = self.dividing(division, |lowerer| match &function.body {
            Body::Expr(body) => lowerer.expression(body).map(Some),
            Body::Block(body) => lowerer.body(function, body),
        })?;
        self.flow.forget(call);
        (self.frame, self.call) = (outside, caller);
        Ok(result)
    }

    #[inline(never)]
    fn pass_arguments(&mut self, function: &'a Function<'a>, args: Vec<Value>) -> Result<()> {
        // A variable can stand for an argument only where nothing in the call could change it.
        let is_pure = self.scopes.pure.contains(function.name.text);
        for (&name, value) in function.arguments.iter().zip(args) {
            if is_pure {
                let value = self.hold_value(value, Self::share);
                self.bind((self.call, name.text), value);
            } else {
                self.assign(name, value)?;
            }
        }
        Ok(())
    }

    /// Lowers the statements of a `function`, and gives what they return.
    #[inline(never)]
    fn body(
        &mut self,
        function: &'a Function<'a>,
        body: &'a [syntax::Statement<'a>],
    ) -> Result<Option<Value>> {
        let returns =
            |statement: &&syntax::Statement| matches!(statement.kind, StatementKind::Return(_));
        if let Some((last, before)) = body.split_last()
            && let StatementKind::Return(Some(result)) = &last.kind
            && !syntax::Statement::all(before).any(|statement| returns(&statement))
        {
            self.statements(before)?;
            let result = self.expression(result)?;
            return Ok(Some(self.noted(last.span, "", result)));
        }
        let exit = self.exit(false);
        self.frame.exits.push(exit);
        let (mut block, ()) = self.nested(|lowerer| lowerer.statements(body))?;
        let exit = self.frame.exits.pop().expect("the function's own");
        self.flow.join(exit.left.clone());
        let key = (self.call, "");
        let result = self.read_variable(key);
        if result.is_none() && self.variables.contains_key(&key) {
            let message = format!("`{}` may end without returning a value", function.name.text);
            return Err(self.error(function.name.at, message, "end it with a line like: return 0"));
        }
        if exit.close(&mut block, self.site(function.name.at)) {
            // The solver then need not keep the result of the last call.
            self.block
                .extend(result.iter().flat_map(|result| result.term.inputs()).filter_map(blank));
        }
        self.block.extend(block);
        Ok(result)
    }
}

/// A statement that empties the variable `name`.
fn blank(name: &crate::ir::Expr) -> Option<Statement> {
    use crate::ir::Expr;
    let value = if name.is_list() { Expr::list([], name.at) } else { Expr::number(0, name.at) };
    Some(Statement::Set { slot: name.reads().next()?, value })
}
