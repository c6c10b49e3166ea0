"""desk token and mcp"""

from typing import Annotated

import typer

from desk.cli.output import Json, note, print_json, print_table, start

app, token = typer.Typer(), typer.Typer(help="Tokens for the API and MCP.", no_args_is_help=True)
app.add_typer(token, name="token")
ReadOnly = Annotated[bool, typer.Option("--read-only", help="Allow nothing that changes the desk or spends money.")]


@token.command()
def create(name: str, read_only: ReadOnly = False, as_json: Json = False) -> None:
    """Create a token and print it. It is not shown again."""
    start()
    from desk.actions.tokens import NewToken, create_token

    issued = create_token(NewToken(name=name, read_only=read_only))
    if as_json:
        print_json(issued)
    else:
        print(issued.token)
        note("Keep it now: only its hash is stored.")


@token.command("list")
def list_(as_json: Json = False) -> None:
    """List the tokens."""
    start()
    from desk.actions.tokens import list_tokens
    from research.core import words

    if as_json:
        print_json(list_tokens())
        return
    rows = (
        (
            each.name,
            "revoked" if each.revoked_at else "read and write" if each.can_write else "read",
            words.day(each.created_at, year=True),
        )
        for each in list_tokens()
    )
    print_table(("Token", "Access", "Created"), rows, text_columns=3)


@token.command()
def revoke(name: str, as_json: Json = False) -> None:
    """Stop a token from working, at once."""
    start()
    from desk.actions.tokens import revoke_token

    revoke_token(name)
    if as_json:
        print_json({"name": name, "revoked": True})
    else:
        print("Revoked.")


@app.command()
def mcp(read_only: ReadOnly = False) -> None:
    """Serve MCP over standard input and output."""
    start()
    from desk.api.mcp_server import build_server
    from desk.worker.in_process import work_in_this_process

    work_in_this_process()
    build_server(can_write=not read_only).run("stdio")
