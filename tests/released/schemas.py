"""As much of JSON Schema draft 7 as pixbench's schemas use. Any other keyword is an error."""

import functools
import os
import pathlib
import re

from support import is_number, load

TYPES = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "null": (type(None),),
}
NO_RULES = {"$schema", "$comment", "title", "description", "default", "definitions", "then", "else"}


@functools.cache
def schema_in(file):
    return load(pathlib.Path(os.environ["PIXBENCH_SCHEMAS"]) / file)


def misfits(value, file, schema=None, place=""):
    """Lists the places where `value` breaks today's schema `file`, or the part `schema` of it."""
    schema = schema_in(file) if schema is None else schema
    if isinstance(schema, bool):
        return [] if schema else [f"{place} is not allowed"]
    found = []
    fields = value if isinstance(value, dict) else {}

    def descend(key, part):
        found.extend(misfits(value[key], file, part, f"{place}/{key}"))

    def fits(part):
        return not misfits(value, file, part)

    for keyword, rule in schema.items():
        holds = True
        match keyword:
            case "$ref":
                other, _, pointer = rule.partition("#")
                part = functools.reduce(dict.get, pointer.split("/")[1:], schema_in(other or file))
                found += misfits(value, other or file, part, place)
            case "properties":
                for key in fields.keys() & rule.keys():
                    descend(key, rule[key])
            case "additionalProperties":
                for key in fields.keys() - schema.get("properties", {}).keys():
                    descend(key, rule)
            case "items":
                items = value if isinstance(value, list) else []
                parts = rule if isinstance(rule, list) else [rule] * len(items)
                for index, part in enumerate(parts[: len(items)]):
                    descend(index, part)
            case "if":
                branch = schema.get("then" if fits(rule) else "else", True)
                found += misfits(value, file, branch, place)
            case "allOf":
                holds = all(map(fits, rule))
            case "anyOf":
                holds = any(map(fits, rule))
            case "not":
                holds = not fits(rule)
            case "type":
                names = [rule] if isinstance(rule, str) else rule
                holds = any(type(value) in TYPES[name] for name in names)
            case "const":
                holds = value == rule
            case "enum":
                holds = value in rule
            case "required":
                holds = not isinstance(value, dict) or value.keys() >= set(rule)
            case "pattern":
                holds = not isinstance(value, str) or re.search(rule, value)
            case "minLength":
                holds = not isinstance(value, str) or len(value) >= rule
            case "minItems":
                holds = not isinstance(value, list) or len(value) >= rule
            case "maxItems":
                holds = not isinstance(value, list) or len(value) <= rule
            case "minimum":
                holds = not is_number(value) or value >= rule
            case "exclusiveMinimum":
                holds = not is_number(value) or value > rule
            case "maximum":
                holds = not is_number(value) or value <= rule
            case _ if keyword not in NO_RULES:
                raise NotImplementedError(f"schemas.py lacks the keyword {keyword} of {file}")
        if not holds:
            found.append(f"{place} breaks {keyword}: {rule}")
    return found
