"""A tool is a typed function. Its schema comes from its signature, its description from its docstring."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_type_hints

from pydantic import BaseModel, ValidationError, create_model

from research.core.errors import DeskError
from research.core.shapes import Shape, explain
from researchers.engine.llm.types import ToolSpec


@dataclass(frozen=True)
class Tool:
    spec: ToolSpec
    arguments: type[BaseModel]
    function: Callable[..., str]

    @classmethod
    def of(cls, function: Callable[..., str], context: object) -> "Tool":
        """`context` is the function's first argument. The model supplies the rest."""
        hints = get_type_hints(function, include_extras=True)
        fields: dict[str, Any] = {
            name: (hints[name], ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in list(inspect.signature(function).parameters.items())[1:]
        }
        arguments = create_model(function.__name__, __base__=Shape, **fields)
        spec = ToolSpec(function.__name__, " ".join((function.__doc__ or "").split()), schema_of(arguments))
        return cls(spec, arguments, lambda **given: function(context, **given))

    def call(self, arguments: str) -> str:
        """A bad argument or a failure goes back to the model as text."""
        try:
            return self.function(**dict(self.arguments.model_validate_json(arguments or "{}")))
        except ValidationError as error:
            return f"Bad arguments. {explain(error, exact_names=True)}"
        except DeskError as error:
            return f"The tool failed: {error}"


def schema_of(shape: type[BaseModel]) -> dict[str, Any]:
    """Compact and self-contained: titles cost tokens, and small models stumble over references."""
    schema = shape.model_json_schema()
    definitions = schema.pop("$defs", {})

    def compact(node: Any, names: bool = False) -> Any:
        if isinstance(node, list):
            return [compact(each) for each in node]
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            node = definitions[node["$ref"].rpartition("/")[2]] | {k: v for k, v in node.items() if k != "$ref"}
        return {
            key: compact(value, key == "properties" and not names)
            for key, value in node.items()
            if names or not (key == "title" or (key == "default" and value in (None, [], "")))
        }

    compacted: dict[str, Any] = compact(schema)
    compacted.pop("description", None)
    return compacted
