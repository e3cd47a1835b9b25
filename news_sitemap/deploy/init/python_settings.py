"""Reads a Python file of settings without running it, since running it could do anything."""

import ast
import warnings
from itertools import chain
from pathlib import Path

from ...values.errors import NewsSitemapError
from .repository import bytes_if_any

COMPUTED = object()  # A value that only running the file would give.


class PythonSettings:
    """The settings in a file, and in the files beside it that it imports them from."""

    def __init__(self, file: Path) -> None:
        self._folder = file.parent
        self._seen: set[Path] = set()
        self._statements: dict[str, list[ast.stmt]] = {}  # For each name, those that still affect its value.
        self._read(file)

    def __contains__(self, name: str) -> bool:
        return name in self._statements

    def value(self, name: str) -> object:
        """The setting's value, COMPUTED, or None if it is not set."""
        match self._statements.get(name):
            case None:
                return None
            case [ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value)]:
                return _literal(value)
        return COMPUTED

    def item(self, name: str, key: str) -> object:
        """Like `value`, for one key of a dict. The dict's other values may be computed."""
        found: object = None
        for node in chain.from_iterable(map(ast.walk, self._statements.get(name, ()))):
            match node:
                case ast.Dict(keys, values):
                    for written, value in zip(keys, values, strict=True):
                        if written and _literal(written) == key:  # `**more` has no key.
                            found = _literal(value)
                case ast.keyword(word, value) if word == key:
                    found = _literal(value)
                case ast.Assign([ast.Subscript(slice=ast.Constant(word))], value) if word == key:
                    found = _literal(value)
        return found

    def mentions(self, name: str, word: str) -> bool:
        """Whether a string or a name in the setting's value contains the word."""
        return any(word in ast.dump(statement) for statement in self._statements.get(name, ()))

    def _read(self, file: Path) -> None:
        if file in self._seen:
            return
        self._seen.add(file)
        try:
            with warnings.catch_warnings(action="ignore"):  # Such as "\d" in a string, which Python accepts.
                self._follow(ast.parse(bytes_if_any(file), file).body, certain=True)
        except (SyntaxError, ValueError) as error:
            raise NewsSitemapError(f"Python cannot read {file}: {error}. Fix: correct the file.") from None
        except (RecursionError, MemoryError):
            raise NewsSitemapError(f"{file} is nested too deeply. Fix: simplify the file.") from None

    def _follow(self, nodes: list[ast.stmt], certain: bool) -> None:
        """`certain` is false inside an `if` or the like, where an assignment may not replace the last one."""
        for node in nodes:
            match node:
                case ast.ImportFrom(str(module), names):
                    if any(each.name == "*" for each in names):
                        self._read(self._folder / f"{module.replace('.', '/')}.py")
                    for each in names:
                        self._statements[each.asname or each.name] = [node]
                case ast.If() | ast.Try() | ast.With() | ast.For():
                    for block in (node, *getattr(node, "handlers", ())):
                        self._follow([*block.body, *getattr(block, "orelse", ())], certain=False)
                case ast.Assign() | ast.AnnAssign() | ast.AugAssign() | ast.Expr():
                    self._note(node, certain)

    def _note(self, statement: ast.stmt, certain: bool) -> None:
        nodes = list(ast.walk(statement))
        used = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
        for node in nodes:
            match node:
                case ast.Name(name, ast.Store()):
                    if certain and name not in used and not isinstance(statement, ast.AugAssign):
                        self._statements[name] = []
                    self._statements.setdefault(name, []).append(statement)
                case ast.Subscript(ast.Name(name), ctx=ast.Store()) | ast.Call(
                    ast.Attribute(ast.Name(name), "append" | "extend" | "insert" | "update")
                ):
                    self._statements.setdefault(name, []).append(statement)


def _literal(node: ast.expr) -> object:
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        return COMPUTED
