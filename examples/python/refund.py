"""Signs in to the example shop and refunds an order. docs/agents.md says how to generate the client and run this."""

import os
import re
import sys
from typing import TypeVar

from tabyard_client import AuthenticatedClient
from tabyard_client.api.sessions import close_session, get_timeline, open_session
from tabyard_client.api.tools import click, type_
from tabyard_client.models import ClickBody, OpenSessionBody, Problem, TypeBody

Reply = TypeVar("Reply")


def ok(reply: Reply | Problem | None) -> Reply:
    if reply is None:
        sys.exit("The reply has a status that the OpenAPI document does not list.")
    if isinstance(reply, Problem):
        sys.exit(f"{reply.error}: {reply.detail}")
    return reply


client = AuthenticatedClient(os.environ.get("TABYARD_URL", "http://127.0.0.1:8080"), token=os.environ["TABYARD_TOKEN"])
session = ok(open_session.sync(client=client, body=OpenSessionBody(url=sys.argv[1]))).session_id
try:
    ok(type_.sync(session, client=client, body=TypeBody(element="User", text="clerk")))
    ok(type_.sync(session, client=client, body=TypeBody(element="Password", text="Oolong+42")))
    orders = ok(click.sync(session, client=client, body=ClickBody(element="Sign in")))

    # Every row has a Refund button, so this one is named by its id.
    refund = re.search(r"Copper kettle.*\[(el_\d+)\]", orders.snapshot)[1]
    print(ok(click.sync(session, client=client, body=ClickBody(element=refund))).snapshot)
finally:
    ok(close_session.sync(session, client=client))

print(*(step.tool for step in ok(get_timeline.sync(session, client=client)).steps))
