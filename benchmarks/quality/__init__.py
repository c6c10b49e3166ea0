"""How often the desk is right. Each module here has `measure(bench) -> Iterable[Result]`, and is found by its name."""
