"""The one error that a call raises."""

from typing import Any

from .replies import ActReply, Effect, ErrorCode, Problem


class TabyardError(Exception):
    """A call failed. Branch on `code`, and read `effect` before acting again."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(f"{problem.error}: {problem.detail} (effect: {problem.effect})")
        self.problem = problem
        """All that the service said, such as `observed_url` or `required_scope`."""
        self.code: ErrorCode = problem.error
        self.detail = problem.detail
        self.effect: Effect = problem.effect
        """With "none" the page was certainly not touched. With "started" the action may have happened."""
        self.status = problem.status
        """The HTTP status: 200 for a batch with a failed command, and 0 if no reply came."""
        self.retry_after_s = problem.retry_after_s
        self.page = problem.page
        self.candidates = problem.candidates or []
        self.results = problem.results or []
        self.writes = problem.writes or []

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.problem,)


def own_problem(code: ErrorCode, detail: str, effect: Effect, status: int = 0, **more: Any) -> Problem:
    """A problem for a failure that the service did not put as one."""
    fields = {"type": "about:blank", "title": code, "success": False, "status": status}
    return Problem.model_validate(fields | {"error": code, "detail": detail, "effect": effect} | more)


def batch_error(reply: ActReply) -> TabyardError:
    """Its effect is the whole batch's, since the commands before the failed one have happened."""
    results = reply.results or []
    effect: Effect = "none" if results and all(result.effect == "none" for result in results) else "started"
    page = reply.model_dump(exclude={"success", "results"}, warnings=False)
    more: dict[str, Any] = {"results": results, "page": page}
    for number, result in enumerate(results):
        if not result.success:
            more |= {"candidates": result.candidates, "writes": result.writes, "value": result.value}
            detail = f"commands[{number}] ({result.action}): {result.detail}"
            return TabyardError(own_problem(result.error or "stopped", detail, effect, 200, **more))
    return TabyardError(own_problem("stopped", "The batch did not run to its end.", effect, 200, **more))
