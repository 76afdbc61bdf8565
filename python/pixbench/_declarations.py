"""The decorators with which a file declares its variants and algorithms."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar, get_args

Function = TypeVar("Function", bound=Callable[..., Any])
PixelType = Literal["u8", "s8", "u16", "s16", "u32", "s32", "f16", "f32", "f64", "c64"]
Role = Literal["tuned", "peer", "baseline"]
GpuLibrary = Literal["cupy", "torch"]
ParamValue = int | float | str | Sequence[float]


class Decline(Exception):
    """Raise this, with the reason, for a case that a function does not support."""


class Shape(NamedTuple):
    """The pixel type and the size of an input or output."""

    type: PixelType
    planes: int
    height: int
    width: int


@dataclass(frozen=True)
class Tolerance:
    """How much an output pixel may differ from the reference's. The allowances add up."""

    absolute: float = 0
    input_share: float = 0
    """A share of the largest magnitude in the input."""
    relative: float = 0
    """A share of the expected pixel's magnitude plus the 99th percentile of its output's."""
    outliers: float = 0
    """The share of pixels that may be beyond the allowance."""


@dataclass(frozen=True)
class Variant:
    name: str
    function: Callable[..., Any]
    idea: str
    role: str
    types: Sequence[str] = ()
    parallel: bool = True
    interleaved: bool = False
    gpu: str | None = None
    requires: Sequence[str] = ()
    knobs: Mapping[str, Sequence[int | str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Algorithm:
    name: str
    reference: Variant
    summary: str
    types: Sequence[PixelType]
    planes: int
    revision: int
    tolerance: Tolerance
    inputs: Sequence[str]
    defaults: Mapping[str, ParamValue]
    ranges: Mapping[str, Sequence[float] | Sequence[str]]
    params: Sequence[Mapping[str, ParamValue]]
    outputs: Callable[..., Shape | Sequence[Shape]] | None

    def as_declared(self, params: Mapping[str, Any]) -> dict[str, Any]:
        """The protocol has no booleans or tuples, and its lists hold only reals."""
        values = dict(params)
        for name, default in self.defaults.items():
            if isinstance(default, bool):
                values[name] = bool(values[name])
            elif isinstance(default, list | tuple):
                given = values[name]
                is_whole = all(isinstance(each, int) for each in default) and all(
                    each % 1 == 0 for each in given
                )
                items = [int(each) for each in given] if is_whole else given
                values[name] = tuple(items) if isinstance(default, tuple) else items
        return values


# A notebook may run a cell twice, so a name that is taken twice is refused only in a worker.
variants: list[Variant] = []
algorithms: list[Algorithm] = []


def parameters_of(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except ValueError:
        # A function in C may not say what it takes, and then gets every keyword.
        return {"keywords": inspect.Parameter("keywords", inspect.Parameter.VAR_KEYWORD)}


def takes_keyword(function: Callable[..., Any], name: str) -> bool:
    parameters = parameters_of(function)
    return name in parameters or any(each.kind == each.VAR_KEYWORD for each in parameters.values())


def _first_paragraph(function: Callable[..., Any]) -> str:
    text = inspect.getdoc(function) if inspect.isfunction(inspect.unwrap(function)) else ""
    return " ".join((text or "").split("\n\n")[0].split())


def _require_among(argument: str, values: Sequence[object], choices: Any) -> None:
    for value in values:
        if value not in get_args(choices):
            raise ValueError(f"{argument} takes {', '.join(get_args(choices))}, not {value!r}")


def _as_list(names: Sequence[Any]) -> list[Any]:
    return [names] if isinstance(names, str) else list(names)


def variant(
    name: str,
    *,
    types: Sequence[PixelType] = (),
    role: Role = "tuned",
    idea: str | None = None,
    parallel: bool = True,
    interleaved: bool = False,
    gpu: GpuLibrary | None = None,
    requires: Sequence[str] = (),
    knobs: Mapping[str, Sequence[int | str]] | None = None,
) -> Callable[[Function], Function]:
    """Declares a function as the variant `algorithm/backend/schedule`, and leaves it unchanged.

    It gets each input as a read-only array of shape (planes, height, width), and the algorithm's
    parameters as keywords. It returns its output or a tuple of them, unless it has a parameter
    `out`, which it fills instead.

    Args:
        types: the pixel types that it supports. By default, all of its algorithm's.
        role: `peer` for another library's code, or `baseline` for a simple one to compare with.
        idea: one sentence for the reports. By default, the start of the docstring.
        parallel: False if it always runs on one thread.
        interleaved: True for arrays of shape (height, width, planes).
        gpu: the library whose arrays it gets, on a GPU.
        requires: the modules without which it is skipped.
        knobs: keywords that `--knob` sets and `tune` searches, with their values. The first is
            the default.
    """
    if not isinstance(name, str) or name.count("/") != 2:
        raise ValueError(f"a variant needs a name such as 'median/mine/sorted', not {name!r}")
    _require_among("types", _as_list(types), PixelType)
    _require_among("role", [role], Role)
    _require_among("gpu", [gpu] if gpu else [], GpuLibrary)

    def declare(function: Function) -> Function:
        if unread := [each for each in knobs or {} if not takes_keyword(function, each)]:
            raise TypeError(f"{name} has the knob {unread[0]}, and no parameter of that name")
        variants.append(
            Variant(
                name,
                function,
                _first_paragraph(function) if idea is None else idea,
                role,
                _as_list(types),
                parallel,
                interleaved,
                gpu,
                _as_list(requires) + ([gpu] if gpu else []),
                knobs or {},
            )
        )
        return function

    return declare


def _read_signature(function: Callable[..., Any]) -> tuple[list[str], dict[str, ParamValue]]:
    """Returns the names of a reference's inputs, and the defaults of its parameters."""
    inputs = []
    defaults: dict[str, ParamValue] = {}
    for name, each in inspect.signature(function).parameters.items():
        if name == "out" or each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            continue
        if each.default is each.empty and each.kind != each.KEYWORD_ONLY:
            inputs.append(name)
        elif isinstance(each.default, int | float | str | list | tuple):
            defaults[name] = each.default
            if each.annotation in (float, "float") and isinstance(each.default, int):
                defaults[name] = float(each.default)
        else:
            raise TypeError(
                f"the parameter {name} needs a number, a string or a list as its default"
            )
    if not inputs:
        raise TypeError("a reference needs an input, which is a parameter without a default")
    return inputs, defaults


def algorithm(
    name: str,
    *,
    types: Sequence[PixelType],
    planes: int = 0,
    tolerance: Tolerance | float = 0,
    ranges: Mapping[str, Sequence[float] | Sequence[str]] | None = None,
    params: Sequence[Mapping[str, ParamValue]] = (),
    outputs: Callable[..., Shape | Sequence[Shape]] | None = None,
    summary: str | None = None,
    revision: int = 1,
) -> Callable[[Function], Function]:
    """Declares an algorithm, whose reference is the function, and leaves that unchanged.

    The function's parameters without defaults are the inputs, and the others are what `--set` sets.

    Args:
        types: the pixel types of its inputs.
        planes: the number of planes that it needs, or 0 for any.
        tolerance: how far a variant's pixels may be from the reference's. A number is absolute.
        ranges: for a parameter, its least and greatest value, or the strings that it may be.
        params: the sets of parameters to check and time. By default, only the defaults.
        outputs: returns the outputs' shapes, given the input's and the parameters as keywords.
            Without it, they are learnt from what the reference returns, and a reference that has
            `out` gets one array like its input.
        summary: one sentence for the reports. By default, the start of the docstring.
        revision: raise this when the output changes, so that old and new times are not compared.
    """
    if not isinstance(name, str) or "/" in name:
        raise ValueError(f"an algorithm needs a name without a slash, not {name!r}")
    _require_among("types", _as_list(types), PixelType)

    def declare(function: Function) -> Function:
        inputs, defaults = _read_signature(function)
        for named in (ranges or {}, *params):
            if unknown := sorted(named.keys() - defaults.keys()):
                raise ValueError(f"the reference of {name} has no parameter {unknown[0]}")
        for key, default in defaults.items():
            others = [*(ranges or {}).get(key, ()), *(each.get(key) for each in params)]
            if isinstance(default, int) and any(isinstance(each, float) for each in others):
                defaults[key] = float(default)
        idea = "The specification, in Python."
        reference = Variant(f"{name}/reference/naive", function, idea, "reference", parallel=False)
        variants.append(reference)
        algorithms.append(
            Algorithm(
                name,
                reference,
                _first_paragraph(function) if summary is None else summary,
                _as_list(types),
                planes,
                revision,
                tolerance if isinstance(tolerance, Tolerance) else Tolerance(tolerance),
                inputs,
                defaults,
                ranges or {},
                params,
                outputs,
            )
        )
        return function

    return declare
