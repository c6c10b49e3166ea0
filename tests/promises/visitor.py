"""Read a desk as its owner and an agent would, in a process of its own. It names no model and no table.

Standard input is {"token": ..., "get": [path], "post": [path]}; standard output, each path's status and body.
"""

import json
import sys

OWNER = {"username": "morgan", "password": "a fictional passphrase"}


def visit(token, get, post=()):
    from django.test import Client

    client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {token}"})
    assert client.post("/accounts/login/", OWNER).status_code == 302, "The owner's password no longer works"
    replies = {path: client.get(path, follow=True) for path in get}
    replies |= {path: client.post(path, follow=True) for path in post}
    return {path: [reply.status_code, reply.text] for path, reply in replies.items()}


if __name__ == "__main__":
    from desk.startup import start

    start()
    print(json.dumps(visit(**json.load(sys.stdin))))
