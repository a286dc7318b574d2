"""The statements of one generated function."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from yoromeki.engines.code import Binding, Code, call, chain
from yoromeki.engines.dialect import Dialect
from yoromeki.engines.forms import Form
from yoromeki.engines.names import Names
from yoromeki.engines.routines import Routine, Write
from yoromeki.engines.schedule import Block, Schedule
from yoromeki.ir import expr as x
from yoromeki.ir.expr import FALSE, TRUE, ZERO, Expr
from yoromeki.model.vocabulary import NOBODY, Type

Known = frozenset[Expr]  # the tests that hold where a piece of code is reached
_OPPOSITES = {"==": "!=", "<": ">=", ">": "<="}


class Body:
    def __init__(self, routine: Routine, names: Names, dialect: Dialect) -> None:
        self._routine, self._names, self._dialect, self._plan = routine, names, dialect, names.plan
        self._forms, self._namer = self._plan.forms, names.namer()
        taken = [one for one in routine.takes if isinstance(one, Expr)]
        taken += [self._plan.functions.player] * bool(routine.loop)
        self.locals = {one: self._namer.fresh(names.word_for(one)) for one in taken}
        self._roots = [*routine.roots]
        self._roots += (index for write in routine.writes for index in self._forms[write.target].args)
        nodes = list(x.walk(self._roots, args=lambda expr: self._forms[expr].args))
        calls = {one for one in nodes if self._forms[one].op == "call"}
        calls = {one for one in calls if not self._plan.functions[one].is_constant}
        self._schedule = Schedule(self._roots, self._forms, self._plan.labels, calls)
        compared = [one.args[0] for one in nodes if one.op == "equal" and one.args[1].op == "const"]
        self._compared_again = {one for one in compared if compared.count(one) > 1}

    def lines(self) -> list[str]:
        routine, dialect = self._routine, self._dialect
        if routine.loop:
            return self._loop(self._schedule.looping(routine.results[0], self._plan.functions.player))
        if routine.returns == "value":
            return self._block(
                self._schedule.returning(routine.results[0], has_or=dialect.has_or), frozenset()
            )
        lines = [*self._defining(self._schedule.together(self._roots).locals), *self._writes()]
        results = [(one, self._code(one)) for one in routine.results]
        if routine.returns == "names":
            return lines + dialect.naming([*zip(routine.names, (code for _, code in results), strict=True)])
        return lines + (dialect.listing(results) if routine.returns == "values" else [])

    def _defining(self, exprs: Iterable[Expr]) -> Iterator[str]:
        for expr in exprs:
            code, name = self._code(expr), self._namer.fresh(*self._names.words_for(expr))
            if expr in self._plan.labels:
                yield from self._names.remark(self._plan.labels[expr].definition)
            yield from self._dialect.define(name, expr, code)
            self.locals[expr] = name

    def _block(self, block: Block | None, known: Known) -> list[str]:
        lines: list[str] = []
        while block and block.value:
            lines += self._defining(block.locals)
            if not block.then:
                return lines + self._dialect.returning(self._code(block.value, self._routine.type, known))
            test = block.value if block.value.kind == "bool" else x.some(block.value)
            lines += self._dialect.branch(self._test(test, known), self._block(block.then, known | {test}))
            block, known = block.otherwise, known | {x.not_(test)}
        return lines

    def _loop(self, top: Block) -> list[str]:
        dialect, loop, (body,) = self._dialect, self._routine.loop, self._routine.results
        assert top.then
        before, inside = [*self._defining(top.locals)], [*self._defining(top.then.locals)]
        player = self.locals[self._plan.functions.player]
        if loop != "sum":
            found, otherwise = (
                self._code(one) for one in ((TRUE, FALSE) if loop == "any" else (FALSE, TRUE))
            )
            inside += dialect.branch(
                self._test(body if loop == "any" else x.not_(body)), dialect.returning(found)
            )
            return [*before, *dialect.for_each_seat(player, inside), *dialect.returning(otherwise)]
        total, is_guarded = self._namer.fresh("total"), self._form(body).op == "if" and body.args[2] is ZERO
        adding = dialect.store(total, self._code(body.args[1] if is_guarded else body), "+=")
        inside += dialect.branch(self._test(body.args[0]), adding) if is_guarded else adding
        before += dialect.define(total, ZERO, Code("0"), changes=True)
        return [*before, *dialect.for_each_seat(player, inside), *dialect.returning(Code(total))]

    def _reads(self, expr: Expr) -> set[Expr]:
        """The variables that the code of this expression reads from the state."""
        form = self._form(expr)
        own = (
            {*self._plan.functions[expr].reads}
            if form.op == "call"
            else {expr}
            if form.op == "var"
            else set()
        )
        if form.op == "item":
            own = {expr} if expr in self._plan.kept else {*self._plan.lists[form.name]}
        return own.union(*map(self._reads, form.args))

    def _writes(self) -> Iterator[str]:
        """Updates happen all at once, so none is made while another has still to read the old value."""
        pending = list(self._routine.writes)
        while pending:
            ready: list[Write] = []
            parts = {write: (*self._forms[write.target].args, write.when, write.value) for write in pending}
            reads = {write: set().union(*map(self._reads, parts[write])) for write in pending}
            while free := [
                write
                for write in pending
                if all(write.changes.isdisjoint(reads[other]) for other in pending if other is not write)
            ]:
                ready.append(next((one for one in free if ready and one.when is ready[-1].when), free[0]))
                pending.remove(ready[-1])
            for when, writes in groupby(ready, lambda write: write.when):
                lines = [line for write in writes for line in self._store(write)]
                yield from lines if when is TRUE else self._dialect.branch(self._test(when), lines)
            if pending:
                stale = (part for write in pending for part in reversed(parts[write]) if self._reads(part))
                yield from self._defining([next(stale)])

    def _store(self, write: Write) -> list[str]:
        form, kind = self._forms[write.target], self._names.type_of(write.target)
        target = self._item(form, frozenset()) if form.args else self._names.variable(write.target)
        value = self._form(write.value)
        if value.op in self._dialect.updating and len(value.args) == 2 and value.args[0] is write.target:
            sign, other = self._dialect.updating[value.op], self._code(value.args[1])
            return self._dialect.store(
                target, Code(f"~{other.at(Binding.ATOM)}") if value.op == "minus" else other, sign
            )
        return self._dialect.store(target, self._code(write.value, kind))

    def _form(self, expr: Expr) -> Form:
        return Form("local", name=self.locals[expr]) if expr in self.locals else self._forms[expr]

    def _item(self, form: Form, known: Known) -> str:
        index = self._code(form.args[0], None, known)
        return f"{self._dialect.field('s', self._names.lists[form.name])}[{index.text}]"

    def _test(self, expr: Expr, known: Known = frozenset()) -> Code:
        return self._code(expr, None, known, is_test=True)

    def _code(
        self, expr: Expr, kind: Type | None = None, known: Known = frozenset(), *, is_test: bool = False
    ) -> Code:
        """`kind` tells a suit or a seat from a number. Of a test, only the truth counts."""
        form, names, dialect = self._form(expr), self._names, self._dialect
        op, args = form.op, form.args
        match op:
            case "local":
                return Code(form.name)
            case "symbol":
                return Code(dialect.constant_name(form.name))
            case "const":
                return names.constant(expr, kind)
            case "given":
                return dialect.given(form.values[0], expr)
            case "var":
                return Code(names.variable(expr))
            case "item":
                return Code(self._item(form, known))
            case "lookup":
                index = self._code(args[0], None, known)
                index = dialect.place(index) if args[0].kind == "set" else index
                return Code(f"{names.table(expr, form)}[{index.text}]")
            case "call":
                return self._call(expr, known)
            case "if":
                then = self._code(args[1], kind := kind or names.type_of(expr), known | {args[0]})
                otherwise = self._code(args[2], kind, known | {x.not_(args[0])})
                return dialect.choice(self._test(args[0], known), then, otherwise)
            case "and" | "or":
                operands = []
                for arg in args:
                    operands.append(self._code(arg, None, known, is_test=is_test))
                    known |= {arg if op == "and" else x.not_(arg)}
                return chain(dialect.signs[op], operands, Binding[op.upper()])
            case "not" if self._form(args[0]).op in ("equal", "less", "some"):
                return self._comparison(args[0], known, holds=False, is_test=True)
            case "not":
                return dialect.negated(self._test(args[0], known))
            case "equal" | "less" | "some":
                return self._comparison(expr, known, holds=True, is_test=is_test)
            case "maximum" if (
                args[1] is ZERO and args[0].low == NOBODY and x.not_(x.is_(args[0], NOBODY)) in known
            ):
                return self._code(args[0], kind, known)
        codes = [self._code(arg, None, known) for arg in args]
        return dialect.of_sets(op, codes) if args[0].kind == "set" else dialect.of_numbers(op, codes, args)

    def _comparison(self, expr: Expr, known: Known, *, holds: bool, is_test: bool) -> Code:
        dialect, args = self._dialect, expr.args
        if expr.op == "some":
            sets = args[0].args if self._form(args[0]).op == "intersection" else args
            return dialect.meeting(
                [self._code(one, None, known) for one in sets], holds=holds, is_test=is_test
            )
        sign = "==" if expr.op == "equal" else "<"
        if sign == "<" and args[0].op == "const":
            sign, args = ">", args[::-1]
        kind = self._names.type_of(args[0]) or self._names.type_of(args[1])
        left, right = (self._code(arg, kind, known) for arg in args)
        sign = sign if holds else _OPPOSITES[sign]
        return dialect.compared(left, sign, right, args[0], again=args[0] in self._compared_again)

    def _call(self, expr: Expr, known: Known) -> Code:
        functions, names = self._plan.functions, self._names
        if (function := functions[expr]).is_constant:
            return Code(names.function(function))
        pairs = zip(function.parameters, functions.arguments(expr), strict=True)
        arguments = [self._code(value, names.type_of(parameter), known) for parameter, value in pairs]
        return call(names.function(function), *[Code("s")] * bool(function.reads), *arguments)
