"""Code for calls of subroutines."""

import contextlib
from collections.abc import Iterator

from machines.illiac4.languages.glypnir.emitter import ALL, MODE
from machines.illiac4.languages.glypnir.expressions.base import Base
from machines.illiac4.languages.glypnir.tree import BOOLEAN, Expression, Variable


class Calls(Base):
    def call(self, expression: Expression, mask: str) -> None:
        """Arguments are passed by value, and all are worked out before any is stored. The link goes in ACAR0."""
        subroutine = expression.subroutine
        assert subroutine
        masks = {parameter: ALL if parameter in self.routed else mask for parameter in subroutine.parameters}
        with contextlib.ExitStack() as stack:
            held = {
                parameter: stack.enter_context(self._argument(parameter, argument, masks[parameter]))
                for parameter, argument in zip(subroutine.parameters, expression.operands, strict=True)
            }
            for parameter, place in held.items():
                if parameter.in_rows:
                    self.enable(masks[parameter])
                    self.emit(f"LDA {place}", f"STA {self.names[parameter]}")
                else:
                    self.load(0, place)
                    self.store(0, self.names[parameter])
        with self.own_mode():
            self.load(0, mask)
            self.store(0, MODE)
            self.emit(f"SLIT(0) ={self.names[subroutine]}", "EXCHL(0) $ICR")
            self.marks[subroutine.scope].returns.append(self.mark())
            self.enabled = None

    @contextlib.contextmanager
    def _argument(self, parameter: Variable, argument: Expression, mask: str) -> Iterator[str]:
        """A temporary that holds its value."""
        if parameter.in_rows:
            self.in_pes(argument, mask)
            with self.temporary(in_memory=True) as row:
                self.emit(f"STA {row}")
                yield row
            return
        if parameter.is_reference:
            self._refer_to(argument)
        elif parameter.type == BOOLEAN:
            self.pattern(argument, mask)
        else:
            self.in_cu(argument)
        with self.kept() as word:
            yield word

    def _refer_to(self, argument: Expression) -> None:
        """Put a vector's last subscript and address in ACAR0."""
        vector = argument.variable
        assert vector
        name = self.names[vector]
        if vector.length is None:
            self.load(0, name)
        else:
            self.emit(f"LIT(0) 0,{vector.length - 1},{'ROWOF' if vector.per_pe else 'WORDOF'}({name})")

    def _result_of(self, call: Expression, mask: str) -> Expression:
        """Make the call, and give the variable that then holds its value."""
        assert call.subroutine and call.subroutine.result
        self.call(call, mask if call.per_pe else self.mode)
        return call.subroutine.result.access(call.token)
