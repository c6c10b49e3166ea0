"""Read-only tools over what the desk knows. Each records what it showed. None can order, fetch a page or run code."""
