"""The base of the generated replies."""

from collections.abc import Iterator
from typing import Any

from pydantic import (
    BaseModel,
    ConfigDict,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)

CREDENTIALS = {"token", "secret", "cdp_url"}


class Reply(BaseModel):
    """A reply comes after its action, so it is never refused, whatever a later release of the service puts in it.

    An unknown field or value is kept as it came, and a missing field is None.
    """

    model_config = ConfigDict(extra="allow", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _fill_in_missing(cls, given: Any) -> Any:
        required = (field.alias or name for name, field in cls.model_fields.items() if field.is_required())
        return dict.fromkeys(required) | given if isinstance(given, dict) else given

    @field_validator("*", mode="wrap")
    @classmethod
    def _keep_unknown(cls, value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        try:
            return validate(value)
        except ValidationError:
            return value

    def __repr_args__(self) -> Iterator[tuple[str | None, Any]]:
        fields = super().__repr_args__()
        return ((name, value) for name, value in fields if value is not None and name not in CREDENTIALS)
