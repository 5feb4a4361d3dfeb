"""Module definitions: KEGG's DEFINITION syntax as a tree that prints back.

    definition := step (" " step)*               spaces split the steps first
    step       := complex ("," complex)*
    complex    := "--" | "-"? atom (("+" | "-") atom)*
    atom       := KO | module id | "(" sequence ("," sequence)* ")"
    sequence   := complex (" " complex)*         inside brackets the comma binds loosest

A part after `-` is optional, and `--` is a step with no known KO.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NoReturn

from pathloom.model.errors import PathloomError

MAX_DEPTH = 40
_TOKEN = re.compile(r"--|\w+|\s+|.")
_ORTHOLOG = re.compile(r"[Kk]\d{5}")


@dataclass(frozen=True)
class Gene:
    """A KO."""

    id: str

    def __str__(self) -> str:
        return self.id


@dataclass(frozen=True)
class Gap:
    """A step with no known KO."""

    def __str__(self) -> str:
        return "--"


@dataclass(frozen=True)
class Optional:
    """A part that the module can do without."""

    part: Node

    def __str__(self) -> str:
        return f"-{_bracketed(self.part)}"


@dataclass(frozen=True)
class AnyOf:
    """Alternatives."""

    parts: tuple[Node, ...]

    def __str__(self) -> str:
        return "(" + ",".join(map(str, self.parts)) + ")"


@dataclass(frozen=True)
class AllOf:
    """Steps in a row, or the subunits of a complex."""

    parts: tuple[Node, ...]
    is_complex: bool = False

    def __str__(self) -> str:
        if not self.is_complex:
            return " ".join(step_text(part) for part in self.parts)
        signed = (str(p) if isinstance(p, Optional) else f"+{_bracketed(p)}" for p in self.parts)
        return "".join(signed).removeprefix("+")


type Node = Gene | Gap | Optional | AnyOf | AllOf


def step_text(node: Node) -> str:
    """The node written as one step."""
    return f"({node})" if isinstance(node, AllOf) and not node.is_complex else str(node)


def _bracketed(node: Node) -> str:
    return str(node) if isinstance(node, Gene | AnyOf) else f"({node})"


def walk(node: Node) -> Iterator[Node]:
    """The node and everything below it."""
    yield node
    if isinstance(node, Optional):
        yield from walk(node.part)
    elif isinstance(node, AnyOf | AllOf):
        for part in node.parts:
            yield from walk(part)


def parse_definitions(definitions: Mapping[str, str]) -> dict[str, AllOf]:
    """Each module as its steps, with the modules that it names written out in place."""
    trees: dict[str, AllOf] = {}
    ids = {id_.upper(): id_ for id_ in definitions}

    def resolve(word: str, path: tuple[str, ...]) -> AllOf | None:
        id_ = word if word in definitions else ids.get(word.upper())
        if id_ is None:
            return None
        if id_ in path:
            cycle = " -> ".join((*path[path.index(id_) :], id_))
            raise PathloomError(
                f"Module {id_} is defined through itself: {cycle}. Break the cycle."
            )
        if len(path) > MAX_DEPTH:
            raise PathloomError(f"Module {path[0]} nests modules more than {MAX_DEPTH} deep.")
        if id_ not in trees:
            parser = _Parser(id_, definitions[id_], lambda name: resolve(name, (*path, id_)))
            trees[id_] = parser.definition()
        return trees[id_]

    for id_ in definitions:
        resolve(id_, ())
    return {id_: trees[id_] for id_ in definitions}


class _Parser:
    """Recursive descent over one definition."""

    def __init__(self, module: str, text: str, resolve: Callable[[str], AllOf | None]) -> None:
        self.module, self.text, self.resolve = module, text, resolve
        self.tokens = [*_tokens(text), ("", len(text))]
        self.at = self.depth = 0

    def definition(self) -> AllOf:
        steps = self.separated(" ", lambda: _any_of(self.separated(",", self.complex)))
        if self.next:
            self.fail("a space, a comma, + or the end")
        return AllOf(steps)

    def complex(self) -> Node:
        if self.take("--"):
            return Gap()
        parts = [Optional(self.atom()) if self.take("-") else self.atom()]
        while self.next in ("+", "-"):
            sign = self.next
            self.take(sign)
            parts.append(Optional(self.atom()) if sign == "-" else self.atom())
        return parts[0] if len(parts) == 1 else AllOf(tuple(parts), is_complex=True)

    def atom(self) -> Node:
        word = self.next
        if word == "(" and self.depth < MAX_DEPTH:
            self.take(word)
            self.depth += 1
            choices = self.separated(",", lambda: _all_of(self.separated(" ", self.complex)))
            self.depth -= 1
            if not self.take(")"):
                self.fail("a closing bracket")
            return _any_of(choices)
        node = Gene(word.upper()) if _ORTHOLOG.fullmatch(word) else self.resolve(word)
        if node is None:
            self.fail("a KO, a known module or an opening bracket")
        self.take(word)
        return _all_of(node.parts) if isinstance(node, AllOf) else node

    def separated(self, separator: str, part: Callable[[], Node]) -> tuple[Node, ...]:
        parts = [part()]
        while self.take(separator):
            parts.append(part())
        return tuple(parts)

    @property
    def next(self) -> str:
        return self.tokens[self.at][0]

    def take(self, token: str) -> bool:
        found = self.next == token
        self.at += found
        return found

    def fail(self, expected: str) -> NoReturn:
        token, place = self.tokens[self.at]
        found = repr(token) if token else "the end"
        after = f", after {self.text[max(0, place - 30) : place]!r}" if place else ""
        raise PathloomError(
            f"Module {self.module}: expected {expected} but found {found} "
            f"at character {place + 1} of its definition{after}."
        )


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    """Tokens and their places. White space is a token only where it can split two steps."""
    for match in _TOKEN.finditer(text):
        start, end = match.span()
        if not match[0].isspace():
            yield match[0], start
        elif start and end < len(text) and text[start - 1] not in "(,+" and text[end] not in "),+":
            yield " ", start


def _any_of(parts: tuple[Node, ...]) -> Node:
    return parts[0] if len(parts) == 1 else AnyOf(parts)


def _all_of(parts: tuple[Node, ...]) -> Node:
    return parts[0] if len(parts) == 1 else AllOf(parts)
