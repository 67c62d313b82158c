"""Tools, calls and results in the shapes of the model APIs."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from ._errors import TabyardError
from ._messages import Answer
from .replies import Function

Shape: TypeAlias = Literal["anthropic", "openai", "openai-chat"]

# Under 5 MB also in base64. A picture that an API refuses fails every later turn of its conversation.
MAX_PICTURE_BYTES = 3_700_000


def tool_in(shape: Shape, tool: Function) -> dict[str, Any]:
    named = {"name": tool.name, "description": tool.description}
    # Strict mode would need every field to be required.
    function = named | {"parameters": tool.input_schema, "strict": False}
    match shape:
        case "anthropic":
            return named | {"input_schema": tool.input_schema}
        case "openai":
            return {"type": "function"} | function
        case "openai-chat":
            return {"type": "function", "function": function}
    raise ValueError(f'The shape is "anthropic", "openai" or "openai-chat", not {shape!r}.')


@dataclass
class ToolCall:
    shape: Shape
    id: str
    name: str
    arguments: object

    @classmethod
    def read(cls, call: object) -> "ToolCall":
        match field(call, "type"):
            case "tool_use":
                return cls("anthropic", field(call, "id"), field(call, "name"), field(call, "input"))
            case "function_call":
                return cls("openai", field(call, "call_id"), field(call, "name"), field(call, "arguments"))
            case "function":
                function = field(call, "function")
                return cls("openai-chat", field(call, "id"), field(function, "name"), field(function, "arguments"))
        raise ValueError("Give a tool_use block, a function_call item, or one of a chat message's tool_calls.")

    @property
    def takes_picture(self) -> bool:
        return self.shape != "openai-chat"

    def result(self, text: str, *, failed: bool, picture: Answer | None = None) -> dict[str, Any]:
        if picture and len(picture.content) > MAX_PICTURE_BYTES:
            text, picture = without_picture(text, "It is too large. Take one of a smaller part, or as jpeg."), None
        content = self._with_picture(text, picture) if picture else text
        match self.shape:
            case "anthropic":
                return {"type": "tool_result", "tool_use_id": self.id, "content": content, "is_error": failed}
            case "openai":
                return {"type": "function_call_output", "call_id": self.id, "output": content}
            case "openai-chat":
                return {"role": "tool", "tool_call_id": self.id, "content": content}

    def _with_picture(self, text: str, picture: Answer) -> list[dict[str, Any]]:
        media_type, data = picture.headers.get("content-type", "image/png"), base64.b64encode(picture.content).decode()
        if self.shape == "anthropic":
            source = {"type": "base64", "media_type": media_type, "data": data}
            return [{"type": "text", "text": text}, {"type": "image", "source": source}]
        image = {"type": "input_image", "image_url": f"data:{media_type};base64,{data}", "detail": "auto"}
        return [{"type": "input_text", "text": text}, image]


def field(item: object, name: str) -> Any:
    return item.get(name) if isinstance(item, Mapping) else getattr(item, name, None)


def error_as_text(error: TabyardError) -> str:
    """In the service's own form. `rest` is what followed these lines there, such as candidates or the page."""
    return f"error: {error.code}\ndetail: {error.detail}\neffect: {error.effect}{getattr(error.problem, 'rest', '')}"


def without_picture(text: str, why: str) -> str:
    return f"note: The picture is left out. {why}\n{text}"
