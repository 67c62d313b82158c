"""Signs in to the example shop and refunds an order. It needs `pip install clients/python`, and TABYARD_TOKEN."""

import os
import sys

from tabyard import Tabyard, TabyardError

client = Tabyard(os.environ.get("TABYARD_URL", "http://127.0.0.1:8080"))
try:
    with client.open(sys.argv[1]) as page:
        page.type("User", "clerk")
        page.type("Password", "Oolong+42")
        page.click("Sign in")
        # Every row has a Refund button, so this one is named by its row.
        print(page.click("Refund", within="Copper kettle").snapshot)
    print(*(step.tool for step in page.steps()))
except TabyardError as error:
    sys.exit(f"{error.code}: {error.detail}")
